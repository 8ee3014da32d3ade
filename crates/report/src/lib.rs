//! Turns benchmark results into tables, plots, an offline page, LaTeX and a regression check.
//!
//! [`Results`] is one `results.json`. A [`Report`] draws one or more of them, and a [`Diff`]
//! compares two. Times are compared in **P**, the time of one pairing in the same run.
//!
//! ```
//! use hs_report::record::{Case, Machine, Preset, Time};
//! use hs_report::{Diff, Report, Results};
//!
//! let run = |eval_ns: f64| {
//!     let machine = Machine::new("Some CPU", 2, "rustc 1.95.0");
//!     let mut results = Results::new("smoke", "1a2b3c4", "2026-01-31T12:00:00Z", machine, 1e6);
//!     results.presets.push(Preset::new("mine", "default", 100, "CDH"));
//!     let case = Case::new("mine", "default", "variance", 20);
//!     results.times.push(Time::new(case, 1, "eval", [eval_ns; 3], 30));
//!     results
//! };
//!
//! let out = tempfile::tempdir()?;
//! Report::new(vec![run(8e6)])?.write(out.path())?;
//! assert!(out.path().join("index.html").exists());
//!
//! assert!(Diff::between(&run(8e6), &run(12e6))?.has_regression());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod advice;
mod diff;
mod error;
mod estimate;
mod figures;
mod markdown;
mod merge;
mod output;
mod page;
mod payoff;
mod plot;
pub mod record;
mod report;
mod results;
mod rounds;
mod secrecy;
mod spreadsheet;
mod table;
mod tables;
mod tex;
mod text;
mod view;
mod whole;
mod words;

pub use diff::Diff;
pub use error::Error;
pub use output::replace_files;
pub use report::Report;
pub use results::Results;
pub use rounds::median;
