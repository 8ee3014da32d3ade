//! Each tuned kernel beside the library call that it replaces, on one thread and in one run.
//!
//! ```text
//! kernels.pair("G1 fixed-base batch, 100,000 points", Some(12.0), || {
//!     let scalars = …;
//!     let tuned = Side::time("FixedBase::mul", 100_000, || table.mul(&scalars));
//!     (tuned, Side::time("blst multiplication", 1, || generator * scalars[0]))
//! });
//! ```

mod curve;
mod gvw15;
mod lattice;
mod sumcheck;

use std::env;
use std::error::Error;
use std::ffi::OsString;
use std::process::ExitCode;

use hs_harness::measure::{blank_results, is_cargo_bench, time_each};
use hs_report::{Results, replace_files};
use hs_text::units;
use serde::Serialize;

/// One way of doing a job.
#[derive(Debug, Serialize)]
pub struct Side {
    name: String,
    ns_per_item: f64,
}

impl Side {
    /// Times `work`, one run of which handles `items` items. The two sides of a pair may differ in
    /// `items`, so that a slow peer can take a sample of the job.
    pub fn time<O>(name: &str, items: usize, work: impl FnMut() -> O) -> Self {
        Self { name: name.into(), ns_per_item: time_each(items, work) }
    }
}

#[derive(Debug, Serialize)]
struct Pair {
    name: String,
    tuned: Side,
    library: Side,
    speedup: f64,
    target: Option<f64>,
}

/// The pairs measured so far.
#[derive(Debug)]
pub struct Kernels {
    /// If there are any, only pairs with one of these in their name run.
    filters: Vec<String>,
    pairs: Vec<Pair>,
}

impl Kernels {
    /// Measures one pair, unless it is filtered out. `measure` does its own set-up and returns the
    /// tuned side first. `target` is the least speed-up that the kernel should reach.
    pub fn pair(
        &mut self,
        name: &str,
        target: Option<f64>,
        measure: impl FnOnce() -> (Side, Side),
    ) {
        let is_named = |filter: &String| name.to_lowercase().contains(&filter.to_lowercase());
        if self.filters.is_empty() || self.filters.iter().any(is_named) {
            let (tuned, library) = measure();
            let speedup = library.ns_per_item / tuned.ns_per_item;
            let pair = Pair { name: name.into(), tuned, library, speedup, target };
            eprintln!("{}", pair.row());
            self.pairs.push(pair);
        }
    }
}

impl Pair {
    fn row(&self) -> String {
        let side = |side: &Side| format!("{} | {}", side.name, units::duration(side.ns_per_item));
        let target = self.target.map_or("–".into(), |target| {
            format!("{target}×, {}", if self.speedup >= target { "met" } else { "**missed**" })
        });
        let (tuned, library) = (side(&self.tuned), side(&self.library));
        format!(
            "| {} | {tuned} | {library} | {}× | {target} |",
            self.name,
            units::number(self.speedup)
        )
    }
}

/// Runs the pairs named on the command line, or all, and writes `kernels.md` and `kernels.json`.
pub fn main() -> ExitCode {
    let filters: Vec<_> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_part = ["HS_BENCH_ONLY", "HS_BENCH_BITS", "HS_BENCH_ROUNDS", "HS_BENCH_COUNT"]
        .into_iter()
        .any(|name| variable(name).is_some())
        || variable("HS_BENCH_SUITE").is_some_and(|suite| suite != "default");
    if !is_cargo_bench() || (is_part && filters.is_empty()) {
        eprintln!("The kernels run only under `cargo bench`, with the whole default suite.");
        return ExitCode::SUCCESS;
    }
    match run(filters) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

fn run(filters: Vec<String>) -> Result<(), Box<dyn Error>> {
    hs_core::cpu::check()?;
    let is_changed = variable("HS_BENCH_THREADS").or(variable("HS_CPU")).is_some();
    let is_complete = filters.is_empty() && cfg!(feature = "bf11") && !is_changed;
    let usual = if is_complete { "results" } else { "target/bench" };
    let folder = crate::root().join(variable("HS_BENCH_OUT").unwrap_or(usual.into()));
    replace_files(&folder, &[])?;

    let run = blank_results("kernels", crate::root());
    let mut kernels = Kernels { filters, pairs: Vec::new() };
    rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| {
        curve::run(&mut kernels);
        lattice::run(&mut kernels);
        gvw15::run(&mut kernels);
        sumcheck::run(&mut kernels);
    });
    if kernels.pairs.is_empty() {
        return Err(format!("no kernel has any of {:?} in its name", kernels.filters).into());
    }
    Ok(replace_files(&folder, &files(&run, &kernels.pairs)?)?)
}

fn files(run: &Results, pairs: &[Pair]) -> serde_json::Result<[(String, String); 2]> {
    let Results { commit, date, machine, pairing_ns, .. } = run;
    let json = serde_json::json!({
        "format": 1, "commit": commit, "date": date, "machine": machine,
        "pairing_ns": pairing_ns, "kernels": pairs,
    });
    let rows: Vec<_> = pairs.iter().map(Pair::row).collect();
    let markdown = format!(
        "# Kernels\n\n\
         Each tuned kernel beside the call that it replaces: median time for one item, on one \
         thread.\n\n\
         Commit {commit}, {date}, on {machine}. One pairing took {}.\n\n\
         | job | tuned | time | in place of | time | speed-up | target |\n\
         |---|---|--:|---|--:|--:|---|\n{}\n",
        units::duration(*pairing_ns),
        rows.join("\n"),
    );
    let json = serde_json::to_string_pretty(&json)? + "\n";
    Ok([("kernels.md".into(), markdown), ("kernels.json".into(), json)])
}
