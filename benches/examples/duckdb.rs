//! Times DuckDB on the TPC-H workloads, into `results/duckdb.json`, and redraws `results/`.

fn main() -> std::process::ExitCode {
    hs_harness::measure::time_duckdb(hs_benches::root())
}
