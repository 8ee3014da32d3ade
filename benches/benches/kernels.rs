//! Times each tuned kernel beside the library call that it replaces.

fn main() -> std::process::ExitCode {
    hs_benches::kernels::main()
}
