//! The flag that settles each of the reader's errors and doubts.

use std::fmt::Display;

use hs_reader::{Error, Fault, Limit, Note};
use hs_schemes::FOR_TABLES;
use hs_table::limits::TYPED;

/// What a table is read for, which decides the flags at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Data,
    /// Weights line up with signed rows, so none may be missing.
    Weights,
}

/// The flags that say what a missing cell does.
const ON_MISSING: &str = "--skip-missing to leave such rows out, or --keep-missing to sign NULLs";

const OTHER_TYPE: &str = "choose labels with --category and dates with --date; or ";

/// The message for a table that is past `most`, with the keys that would read more.
pub fn with_larger(error: &dyn Display, limit: Limit, most: u64, purpose: Purpose) -> String {
    let larger = match limit {
        Limit::Bytes => TYPED.bytes,
        Limit::Rows => TYPED.rows as u64,
        Limit::Lines => TYPED.lines as u64,
        Limit::Values => TYPED.values as u64,
        _ => most,
    };
    match purpose == Purpose::Data && larger > most {
        true => format!("{error}; keys from --scheme {} take up to {larger}", FOR_TABLES[0]),
        false => error.to_string(),
    }
}

pub fn with_error(error: &Error, purpose: Purpose) -> String {
    let advice = match error {
        Error::Cell { line, text, fault, .. } => {
            return with_fault(error, *line, text, fault, purpose);
        }
        Error::OverLimit { limit, most, .. } => return with_larger(error, *limit, *most, purpose),
        Error::RowTooLong { .. } => "give --quote none if quotes are plain text".into(),
        Error::StrayQuote { .. } => {
            "mend the file, or give --quote none if quotes are plain text".into()
        }
        Error::EscapedQuote { .. } => "if so give --escape '\\', or else mend the line".into(),
        Error::TwoDelimiters { .. } => "give --delimiter".into(),
        Error::OneNumberOrSeveral { separator: ' ', .. } => {
            "for one give --decimal point or --decimal comma, for several give --delimiter space"
                .into()
        }
        Error::OneNumberOrSeveral { .. } => {
            "for one give --decimal comma (or --decimal point if commas group thousands), for \
             several give --delimiter comma"
                .into()
        }
        Error::SpacedColumns { .. } => "give --delimiter whitespace".into(),
        Error::Width { line, cells, expected } if cells < expected => {
            format!("give --short-rows if only its last cells are absent, or {}", leave_out(*line))
        }
        Error::Width { line, .. } => format!("{UNQUOTED}, or {}", leave_out(*line)),
        Error::ShortHeader { .. } => {
            format!("give --row-names if each row starts with its name, or else {UNQUOTED}")
        }
        Error::HeaderOrData { .. } => "give --header or --no-header".into(),
        Error::MoreHeader { line, .. } => {
            format!("leave them out with --skip-lines {line}, or give --header if they are data")
        }
        Error::RepeatedHeader { line } => leave_out(*line),
        Error::Totals { line, .. } => {
            format!("leave it out with --skip-lines {line}, or give --keep-totals if it is data")
        }
        Error::NoneChosen { .. } if purpose == Purpose::Weights => {
            "choose with --weights-column".into()
        }
        Error::NoneChosen { .. } => {
            "choose with --column, or for queries also with --category and --date".into()
        }
        _ => return error.to_string(),
    };
    format!("{error}; {advice}")
}

const UNQUOTED: &str =
    "put quotes around cells that hold the delimiter, check --delimiter and --decimal";

fn leave_out(line: usize) -> String {
    format!("leave the line out with --skip-lines {line}")
}

fn with_fault(error: &Error, line: usize, text: &str, fault: &Fault, purpose: Purpose) -> String {
    let advice = match (fault, purpose) {
        (Fault::Missing { may_be_units } | Fault::NotANumber { may_be_units }, _) => {
            let first = match (fault, purpose) {
                (_, Purpose::Weights) => "mend it".into(),
                (Fault::Missing { .. }, _) => format!("give {ON_MISSING}"),
                _ => {
                    // At the top of a table, the whole column may be of another type.
                    let retype = if line <= 2 { OTHER_TYPE } else { "" };
                    format!(
                        "{retype}mend it, or if it stands for no value {}",
                        declare_missing(text)
                    )
                }
            };
            let if_not_data = if *may_be_units { "is a row of units" } else { "is no row of data" };
            format!("{first}; if this {if_not_data}, {}", leave_out(line))
        }
        (Fault::WrongMark { .. }, _) => "mend it or check --decimal".into(),
        (Fault::MixedMarks { .. }, _) => {
            "mend the file so that one --decimal fits every cell".into()
        }
        (Fault::AmbiguousMark { .. }, _) => "give --decimal point or --decimal comma".into(),
        (Fault::MixedUnits { .. }, _) => "mend the file so that the column has one unit".into(),
        (Fault::TooFine, _) => "give --round".into(),
        (Fault::TooLargeAtScale { .. }, _) => "give --round with fewer places".into(),
        (Fault::Undecodable, _) => "check --encoding, or mend it".into(),
        (Fault::NotIsoDate { fitting: Some(format) }, _) => {
            format!("give --date-format '{format}' if that is its form")
        }
        (Fault::NotIsoDate { .. }, _) => "mend it, or give its form with --date-format".into(),
        (Fault::DayOrMonth { day_first, month_first }, _) => {
            format!("give --date-format '{day_first}' or --date-format '{month_first}'")
        }
        (Fault::NotInDateFormat { .. }, _) => "mend it or check --date-format".into(),
        _ => return error.to_string(),
    };
    format!("{error}; {advice}")
}

pub fn with_note(note: &Note, purpose: Purpose) -> String {
    let advice = match note {
        Note::NotUtf8 { .. } => "give --encoding if the file has another".into(),
        Note::Sentinel { text, .. } | Note::LabelMayBeMissing { text, .. }
            if purpose == Purpose::Data =>
        {
            format!("if so {}", declare_missing(text))
        }
        Note::ZeroMayBeName { .. } => "give --header or --no-header".into(),
        Note::QuoteSpansRows { .. } => "give --quote none if quotes are plain text".into(),
        _ => return note.to_string(),
    };
    format!("{note}; {advice}")
}

/// The cell is someone else's text, so it is spelled out only where pasting it into a shell is safe.
fn declare_missing(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || ".,-+/_".contains(c);
    let is_quotable = |c: char| is_plain(c) || " #*?:()<>%".contains(c);
    let value = match text {
        _ if text.len() > 40 || !text.chars().all(is_quotable) => " TEXT".into(),
        _ if !text.chars().all(is_plain) => format!("='{text}'"),
        _ if text.starts_with('-') && text.parse::<i64>().is_err() => format!("={text}"),
        _ => format!(" {text}"),
    };
    format!("give --missing{value} with --skip-missing or --keep-missing")
}
