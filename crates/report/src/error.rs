//! What can go wrong in reading results or writing a report.

use std::io;
use std::path::{Path, PathBuf};

use crate::record::Level;
use crate::text::printable;

/// The format of results that this version writes, and the newest that it reads.
pub(crate) const FORMAT: u64 = 1;

/// Why results could not be read, compared or written. Messages are safe to print on a terminal.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read.
    #[error("cannot read {}: {cause}", shown(path))]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file or folder could not be written.
    #[error("cannot write {}: {cause}", shown(path))]
    Write {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A results file has no content or no rows.
    #[error("{} is empty: it holds no results", shown(path))]
    Empty {
        /// The file.
        path: PathBuf,
    },
    /// A file is not a results file, or contradicts itself.
    #[error("{} is damaged or is not a results file: {}", shown(path), printable(reason))]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// A results file comes from a later version.
    #[error(
        "{} has format {format}, which is newer than this version reads (format {FORMAT}); upgrade",
        shown(path)
    )]
    Newer {
        /// The file.
        path: PathBuf,
        /// The format that it declares.
        format: u64,
    },
    /// Results built in memory contradict themselves, or there are none.
    #[error("the results are not usable: {}", printable(.0))]
    Invalid(String),
    /// Two runs have no measurement in common.
    #[error("the two runs have no measurement in common, so there is nothing to compare")]
    NothingInCommon,
    /// Two runs used different kernels, so their times and counts say nothing of each other.
    #[error(
        "the old run has HS_CPU={old} and the new one HS_CPU={new}, so they are not compared; \
         measure both with HS_CPU={}", old.min(new)
    )]
    OtherLevel {
        /// The level of the old run.
        old: Level,
        /// The level of the new run.
        new: Level,
    },
    /// A README lacks the comments between which the headline stands.
    #[error("the README needs a line `<!-- headline:start -->` and then `<!-- headline:end -->`")]
    NoHeadlineBlock,
    /// None of the runs is of the commit that was asked for.
    #[error("none of the results is of commit {}", printable(.0))]
    NoSuchCommit(String),
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
