//! Which of the package's exceptions each error becomes.

use std::fmt::Display;
use std::io;

use hs_core::Error as SchemeError;
use hs_table::Error as Cause;
use pyo3::{PyErr, import_exception};

use crate::advice;

import_exception!(homsig._errors, Error);
import_exception!(homsig._errors, ArgumentError);
import_exception!(homsig._errors, FileError);
import_exception!(homsig._errors, InvalidProof);
import_exception!(homsig._errors, LimitError);
import_exception!(homsig._errors, NameTaken);
import_exception!(homsig._errors, QueryError);
import_exception!(homsig._errors, TableError);
import_exception!(homsig._errors, UnconfirmedSigner);

pub type Result<T> = std::result::Result<T, Failure>;

type Class = fn(String) -> PyErr;

/// An exception that can still be given its context.
pub struct Failure {
    class: Class,
    message: String,
}

impl Failure {
    pub fn new(class: Class, message: impl Display) -> Failure {
        Failure { class, message: message.to_string() }
    }

    pub fn argument(message: impl Display) -> Failure {
        Failure::new(ArgumentError::new_err, message)
    }

    pub fn file(message: impl Display) -> Failure {
        Failure::new(FileError::new_err, message)
    }

    /// Puts what it is about, such as a file's name, before the message.
    pub fn about(self, subject: impl Display) -> Failure {
        Failure { message: format!("{subject}: {}", self.message), ..self }
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> PyErr {
        // Messages quote other people's text.
        (failure.class)(hs_text::safe(&failure.message))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::file(error)
    }
}

impl From<Cause> for Failure {
    fn from(error: Cause) -> Failure {
        Failure::new(class_of(&error), advice::explain(&error))
    }
}

fn class_of(error: &Cause) -> Class {
    match error {
        Cause::Invalid(_) => InvalidProof::new_err,
        Cause::Unconfirmed { .. } => UnconfirmedSigner::new_err,
        Cause::NameTaken(_) | Cause::Followed(_) | Cause::PlaceTaken { .. } => NameTaken::new_err,
        Cause::Table(_) | Cause::Range(_) | Cause::NotUnique { .. } | Cause::Misfit { .. } => {
            TableError::new_err
        }
        Cause::Record { .. } | Cause::WrongKind { .. } | Cause::Altered(_) => FileError::new_err,
        Cause::Limit(_)
        | Cause::OutOfRange { .. }
        | Cause::TooWide { .. }
        | Cause::NeedsTables(_) => LimitError::new_err,
        Cause::Function(_)
        | Cause::FunctionOfSeveral
        | Cause::Query(_)
        | Cause::Plan(_)
        | Cause::Column(_)
        | Cause::Columns { .. }
        | Cause::SameName(_)
        | Cause::Undefined(_)
        | Cause::WeightsMissing(_)
        | Cause::WeightsUnused(_)
        | Cause::WeightCount { .. } => QueryError::new_err,
        Cause::UnknownScheme { .. }
        | Cause::AbsentScheme(_)
        | Cause::WrongKey(_)
        | Cause::Schema(_)
        | Cause::CannotFollow(_)
        | Cause::NoKey { .. }
        | Cause::NoSource { .. }
        | Cause::Parts(_)
        | Cause::SameDataset(_) => ArgumentError::new_err,
        Cause::Scheme(error) => class_of_scheme(error),
        _ => Error::new_err,
    }
}

fn class_of_scheme(error: &SchemeError) -> Class {
    match error {
        SchemeError::Io(_) | SchemeError::Malformed(_) | SchemeError::NewerFormat { .. } => {
            FileError::new_err
        }
        SchemeError::OverLimit { .. }
        | SchemeError::Unattainable { .. }
        | SchemeError::KeyTooLarge { .. }
        | SchemeError::ValueOutOfRange { .. }
        | SchemeError::ResultTooWide { .. }
        | SchemeError::Unsupported { .. } => LimitError::new_err,
        SchemeError::Insecure(_) => ArgumentError::new_err,
        SchemeError::EmptyDataset => TableError::new_err,
        SchemeError::InvalidProgram(_) | SchemeError::ConstantProgram => QueryError::new_err,
        _ => Error::new_err,
    }
}
