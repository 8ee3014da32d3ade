//! The `hs` command.
#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    hs_cli::run(std::env::args_os())
}
