//! The command line. Each command has its flags and its work in one file.

mod answer;
mod compare;
mod datasets;
mod eval;
mod explain;
mod flags;
mod inspect;
mod keygen;
mod limits;
mod prepare;
mod results;
mod schema;
mod schemes;
mod show;
mod sign;
mod signed;
mod trial;
mod verify;

use anyhow::Result;
use clap::{CommandFactory, Parser};

pub use self::results::Regression;
use crate::terminal;

const EXAMPLES: &str = "\
Examples:
  hs keygen --out keys
  hs sign grades.csv --key keys/signing.key --dataset grades-2026 --column grade --out grades.signed
  hs eval grades.signed --key keys/evaluation.key --function mean --out mean.proof
  hs verify mean.proof --key keys/verifying.key --dataset grades-2026 --function mean

In place of --function, eval and verify take a --query in SQL, which may join several datasets.

Exit codes: 0 success, 1 the proof is not valid, 2 anything else.";

/// Sign a table, let an untrusted machine compute a statistic of it, and check the answer
#[derive(Parser)]
#[command(name = "hs", version, after_help = EXAMPLES)]
pub enum Command {
    Keygen(keygen::Keygen),
    Schema(schema::Schema),
    Sign(sign::Sign),
    Eval(eval::Eval),
    Verify(verify::Verify),
    Explain(explain::Explain),
    Prepare(prepare::Prepare),
    Inspect(inspect::Inspect),
    Compare(compare::Compare),
    Schemes(schemes::Schemes),
    Report(results::Report),
    Diff(results::Diff),
    /// Print a script that completes hs's commands and flags in a shell
    #[command(after_help = "Example:\n  source <(hs completions bash)")]
    Completions {
        /// The shell to write for
        shell: clap_complete::Shell,
    },
    /// One preset's share of `compare`, in a process of its own
    #[command(hide = true)]
    Trial,
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Command::Keygen(keygen) => keygen.run(),
            Command::Schema(schema) => schema.run(),
            Command::Sign(sign) => sign.run(),
            Command::Eval(eval) => eval.run(),
            Command::Verify(verify) => verify.run(),
            Command::Explain(explain) => explain.run(),
            Command::Prepare(prepare) => prepare.run(),
            Command::Inspect(inspect) => inspect.run(),
            Command::Compare(compare) => compare.run(),
            Command::Schemes(schemes) => schemes.run(),
            Command::Report(report) => report.run(),
            Command::Diff(diff) => diff.run(),
            Command::Completions { shell } => {
                // The generator panics on a failed write, so it writes to memory.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Command::command(), "hs", &mut script);
                terminal::print_raw(&script)
            }
            Command::Trial => trial::serve(),
        }
    }
}
