//! Facts of the machine, the checkout and this process.

use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, SystemTime};
use std::{env, fs, thread};

use blstrs::{G1Affine, G1Projective, G2Affine, G2Projective};
use group::Group;
use hs_core::cpu;
use hs_report::Results;
use hs_report::record::{Level, Machine};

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
///
/// # Panics
///
/// As [`time_each`](super::time_each) does, and so under the capturing of `#[test]`.
pub fn blank_results(suite: &str, root: &Path) -> Results {
    let rustc = env::var("RUSTC").unwrap_or_else(|_| "rustc".into());
    let rustc = output_of(&rustc, &["--version"], root).unwrap_or_else(|| UNKNOWN.into());
    let rustc = rustc.split(" (").next().unwrap_or_default();
    let mut machine = Machine::new(&cpu(root), cores() as u32, rustc);
    machine.level = Some(match cpu::level() {
        cpu::Level::Portable => Level::Portable,
        cpu::Level::Avx2 => Level::Avx2,
        cpu::Level::Avx512 => Level::Avx512,
    });
    let date = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    Results::new(suite, &commit(root), &date, machine, pairing_ns())
}

/// The model and its vector extension. A virtual machine may give one model name to processors
/// on which the same code differs severalfold in P.
fn cpu(root: &Path) -> String {
    let model = proc_field("/proc/cpuinfo", "model name")
        .or_else(|| output_of("sysctl", &["-n", "machdep.cpu.brand_string"], root))
        .unwrap_or_else(|| env::consts::ARCH.into());
    match widest_vectors() {
        Some(extension) => format!("{model} with {extension}"),
        None => model,
    }
}

#[cfg(target_arch = "x86_64")]
fn widest_vectors() -> Option<&'static str> {
    let extensions = [
        ("AVX-512 IFMA", is_x86_feature_detected!("avx512ifma")),
        ("AVX-512", is_x86_feature_detected!("avx512f")),
        ("AVX2", is_x86_feature_detected!("avx2")),
    ];
    extensions.into_iter().find_map(|(name, is_present)| is_present.then_some(name))
}

#[cfg(not(target_arch = "x86_64"))]
fn widest_vectors() -> Option<&'static str> {
    None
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
    let effort = Effort::round(Duration::ZERO);
    let pairing = |()| blstrs::pairing(black_box(&p), black_box(&q));
    let Ok(timing) = time(effort, || (), pairing, |_| Ok::<_, std::convert::Infallible>(()));
    timing.median_ns
}

/// The most memory that this process has had resident. Only Linux tells.
pub(super) fn peak_memory_bytes() -> Option<u64> {
    proc_bytes("/proc/self/status", "VmHWM")
}

pub(super) fn resident_bytes() -> Option<u64> {
    proc_bytes("/proc/self/status", "VmRSS")
}

/// The memory that a run can take without swapping, or that of a small laptop where none is told.
pub(super) fn available_bytes() -> u64 {
    proc_bytes("/proc/meminfo", "MemAvailable").unwrap_or(6 << 30)
}

fn proc_bytes(file: &str, name: &str) -> Option<u64> {
    Some(proc_field(file, name)?.strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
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

#[cfg(all(test, target_os = "linux", target_arch = "x86_64"))]
mod tests {
    use super::*;

    #[test]
    fn the_cpu_is_named_with_the_vector_extension_that_the_kernel_lists() {
        let flags = proc_field("/proc/cpuinfo", "flags").unwrap();
        let has = |flag| flags.split(' ').any(|listed| listed == flag);
        let cpu = cpu(Path::new("."));
        assert_eq!(cpu.ends_with(" with AVX-512 IFMA"), has("avx512ifma"), "{cpu}");
        assert_eq!(cpu.contains(" with AVX-512"), has("avx512f"), "{cpu}");
        assert_eq!(cpu.contains(" with AVX"), has("avx2"), "{cpu}");
    }
}
