//! Facts of the machine, the checkout and this process.

use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, SystemTime};
use std::{env, fs, thread};

use blstrs::{G1Affine, G1Projective, G2Affine, G2Projective};
use group::Group;
use hs_report::Results;
use hs_report::record::Machine;

use super::stopwatch::{Effort, time};

const UNKNOWN: &str = "unknown";

/// Whether `cargo bench` started this process. `cargo test --all-targets` also starts benchmark
/// targets, and they should then do nothing.
pub fn is_cargo_bench() -> bool {
    let has = |flag: &str| env::args_os().any(|argument| argument == flag);
    has("--bench") && !has("--test") && !has("--list")
}

/// Results with no rows yet, which name this machine, this moment and the commit at `root`, and
/// hold a first measurement of P.
pub fn blank_results(suite: &str, root: &Path) -> Results {
    let rustc = env::var("RUSTC").unwrap_or_else(|_| "rustc".into());
    let rustc = output_of(&rustc, &["--version"], root).unwrap_or_else(|| UNKNOWN.into());
    let cpu = proc_field("/proc/cpuinfo", "model name")
        .or_else(|| output_of("sysctl", &["-n", "machdep.cpu.brand_string"], root))
        .unwrap_or_else(|| env::consts::ARCH.into());
    let rustc = rustc.split(" (").next().unwrap_or_default();
    let machine = Machine::new(&cpu, cores() as u32, rustc);
    let date = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    Results::new(suite, &commit(root), &date, machine, pairing_ns())
}

/// The commit, with `-dirty` if tracked files differ from it in more than what a run writes.
fn commit(root: &Path) -> String {
    let Some(hash) = output_of("git", &["rev-parse", "HEAD"], root) else { return UNKNOWN.into() };
    let status = ["status", "--porcelain", "--untracked-files=no", ":!results", ":!README.md"];
    let is_dirty = output_of("git", &status, root).is_some_and(|changes| !changes.is_empty());
    if is_dirty { hash + "-dirty" } else { hash }
}

pub(super) fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// The median of a few pairings, now.
pub(super) fn pairing_ns() -> f64 {
    let p = G1Affine::from(G1Projective::generator().double());
    let q = G2Affine::from(G2Projective::generator().double());
    let effort = Effort { samples: 7, min_time: Duration::ZERO, max_time: Duration::MAX };
    let pairing = |()| blstrs::pairing(black_box(&p), black_box(&q));
    let Ok(timing) = time(effort, || (), pairing, |_| Ok::<_, std::convert::Infallible>(()));
    timing.median_ns
}

/// The most memory that this process has had resident. Only Linux tells.
pub(super) fn peak_memory_bytes() -> Option<u64> {
    let field = proc_field("/proc/self/status", "VmHWM")?;
    Some(field.strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
}

fn proc_field(file: &str, name: &str) -> Option<String> {
    let text = fs::read_to_string(file).ok()?;
    let mut fields = text.lines().filter_map(|line| line.split_once(':'));
    fields.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim().into())
}

fn output_of(program: &str, arguments: &[&str], folder: &Path) -> Option<String> {
    let output = Command::new(program).args(arguments).current_dir(folder).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
}
