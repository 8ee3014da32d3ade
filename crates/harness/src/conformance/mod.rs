//! The tests that every scheme must pass. [`conformance!`](crate::conformance!) runs them all.
//!
//! Each check picks its programs from the scheme's [`FunctionClass`](hs_core::FunctionClass), and
//! its keys from [`Scheme::limits_for`](hs_core::Scheme::limits_for). All are seeded.

/// Fails the check unless the outcome is this error.
macro_rules! expect {
    ($outcome:expr, $error:pat) => {
        let outcome = $outcome.map(drop);
        let fault = format!("expected {}, got {outcome:?}", stringify!($error));
        ensure(matches!(outcome, Err($error)), fault)?
    };
}

mod correctness;
mod encoding;
mod fixture;
mod programs;
mod soundness;
pub mod tables;
mod tree;

use std::fmt;

pub use correctness::{edge_values, limits, many_datasets, random_programs, reproducibility};
pub use encoding::{encodings, inconsistent_keys};
pub use soundness::{altered_datasets, altered_proofs, wrong_results, wrong_statements};

/// Defines the module `$name`, with one test for each conformance check of `$scheme`.
///
/// ```
/// hs_harness::conformance!(plain, hs_baselines::Plain::default());
/// # fn main() {}
/// ```
#[macro_export]
macro_rules! conformance {
    ($name:ident, $scheme:expr) => {
        mod $name {
            #[allow(unused_imports)]
            use super::*;

            $crate::conformance!(@tests $scheme;
                random_programs edge_values limits many_datasets reproducibility
                wrong_results wrong_statements altered_datasets altered_proofs
                encodings inconsistent_keys);
        }
    };
    (@tests $scheme:expr; $($check:ident)*) => {
        $(
            #[test]
            fn $check() -> ::std::result::Result<(), $crate::conformance::Failure> {
                $crate::conformance::$check(&$scheme)
            }
        )*
    };
}

/// As [`conformance!`](crate::conformance!), with the [checks](crate::conformance::tables) of a
/// [`TableScheme`](hs_query::TableScheme).
///
/// ```
/// hs_harness::table_conformance!(plain_tables, hs_baselines::Plain::default());
/// # fn main() {}
/// ```
#[macro_export]
macro_rules! table_conformance {
    ($name:ident, $scheme:expr) => {
        mod $name {
            #[allow(unused_imports)]
            use super::*;

            $crate::table_conformance!(@tests $scheme;
                honest_answers programs wrong_answers wrong_statements altered_tables encodings
                joins swapped_tables);
        }
    };
    (@tests $scheme:expr; $($check:ident)*) => {
        $(
            #[test]
            fn $check() -> ::std::result::Result<(), $crate::conformance::Failure> {
                $crate::conformance::tables::$check(&$scheme)
            }
        )*
    };
}

/// What a scheme did wrong.
pub struct Failure(String);

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Failure {}

impl From<hs_core::Error> for Failure {
    #[track_caller]
    fn from(error: hs_core::Error) -> Self {
        Self(format!("an honest step failed at {}: {error}", std::panic::Location::caller()))
    }
}

impl From<hs_query::Error> for Failure {
    fn from(error: hs_query::Error) -> Self {
        Self(format!("a table or a query of the suite is refused: {error}"))
    }
}

type Outcome<T = ()> = Result<T, Failure>;

fn ensure(holds: bool, fault: impl fmt::Display) -> Outcome {
    if holds { Ok(()) } else { Err(Failure(fault.to_string())) }
}

fn refused<T>(outcome: Result<T, hs_core::Error>, what: impl fmt::Display) -> Outcome {
    ensure(outcome.is_err(), format_args!("accepted {what}"))
}
