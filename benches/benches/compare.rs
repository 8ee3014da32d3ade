//! Compares the schemes, and writes the report.

fn main() -> std::process::ExitCode {
    hs_benches::suites::benchmark().main()
}
