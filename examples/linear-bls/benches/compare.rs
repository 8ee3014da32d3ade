use hs_harness::measure::{Benchmark, Entry};

fn main() -> std::process::ExitCode {
    let mut benchmark = Benchmark::new(env!("CARGO_MANIFEST_DIR"));
    benchmark.add(Entry::new(linear_bls::LinearBls));
    benchmark.main()
}
