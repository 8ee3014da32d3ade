//! Measures any [`Scheme`](hs_core::Scheme) with divan, and writes the report.
//!
//! This is the whole of a benchmark target with `harness = false`:
//!
//! ```no_run
//! use hs_harness::measure::{Benchmark, Entry, Suite};
//!
//! fn run(scheme: impl hs_core::Scheme) -> std::process::ExitCode {
//!     let mut benchmark = Benchmark::new(env!("CARGO_MANIFEST_DIR"));
//!     benchmark.add(Entry::new(scheme).sizes(Suite::Scale, "variance", &[100, 1000]));
//!     benchmark.main()
//! }
//! ```
//!
//! | variable | meaning |
//! |---|---|
//! | `HS_BENCH_SUITE` | `smoke`, `default` or `scale` |
//! | `HS_BENCH_ONLY` | Comma-separated cases `scheme/preset/workload/n`; `*` matches any part |
//! | `HS_BENCH_THREADS` | Comma-separated thread counts; by default 1 and all cores |
//! | `HS_BENCH_MIN_TIME` | Seconds to sample each operation for |
//! | `HS_BENCH_ROUNDS` | Passes over the cases; by default 40 |
//! | `HS_BENCH_BITS` | Bits in each seeded value, from 1 to 63 |
//! | `HS_BENCH_COUNT` | `1` counts instructions under valgrind, and times nothing |
//! | `HS_BENCH_OUT` | The output folder |
//! | `HS_CPU` | The highest [level of kernels](hs_core::cpu) |

mod benchmark;
#[cfg(feature = "tables")]
mod duckdb;
mod entry;
mod family;
mod floor;
mod host;
mod instructions;
mod meter;
mod output;
mod pattern;
mod process;
mod programs;
mod queries;
mod rounds;
mod schedule;
mod selection;
mod settings;
mod standard;
#[cfg(feature = "tables")]
mod standard_tables;
mod stopwatch;
mod subject;
mod table_family;
mod tally;
mod task;
mod worker;

use std::io::{self, Write};

pub use benchmark::Benchmark;
#[cfg(feature = "tables")]
pub use duckdb::time_duckdb;
pub use entry::Entry;
pub use family::Family;
pub use floor::{Case, Floor, Operation};
pub use host::{blank_results, is_cargo_bench};
pub use settings::Suite;
pub use stopwatch::time_each;
pub use table_family::TableFamily;

/// Why a run stopped, in words for the person who started it.
type Failure = Box<dyn std::error::Error + Send + Sync>;

/// A closed pipe is no reason to lose a long run.
fn say(line: &str) {
    let _ = writeln!(io::stdout(), "{line}");
}
