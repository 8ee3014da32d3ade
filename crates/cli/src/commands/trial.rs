//! One preset's run through all four steps, for `hs compare`.
//!
//! It has a process to itself, because nothing else can stop a scheme that needs hours or more
//! memory than there is, and because each then starts equally cold.

use std::io::{self, BufWriter, Write};
use std::process::{self, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use hs_core::Security;
use hs_reader::{Column, Table};
use hs_table::{Call, Expected, Keys, Preset, Question, range_of_bits};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::answer;

const OUT_OF_TIME: i32 = 3;

#[derive(Serialize, Deserialize)]
pub struct Trial {
    pub preset: String,
    pub dataset: String,
    pub table: Table,
    pub asked: Asked,
    pub seconds: u64,
}

#[derive(Serialize, Deserialize)]
pub enum Asked {
    Function(String, Option<Column>),
    Query(String),
}

impl Asked {
    pub fn question(&self) -> hs_table::Result<Question> {
        match self {
            Asked::Function(text, weights) => Ok(Call::new(text)?.weighted(weights.clone()).into()),
            Asked::Query(sql) => Question::query(sql),
        }
    }
}

pub const STEPS: [&str; 4] = ["keygen", "sign", "eval", "verify"];
pub const OBJECTS: [&str; 5] =
    ["signing_key", "evaluation_key", "verifying_key", "signed_dataset", "proof"];

#[derive(Serialize, Deserialize)]
pub struct Measured {
    pub security: Security,
    /// In the order of [`STEPS`].
    pub times: [Duration; 4],
    /// In the order of [`OBJECTS`].
    pub sizes: [u64; 5],
    /// The result that the verifier accepted.
    pub result: Value,
}

impl Trial {
    /// The measurements, or the reason why there are none.
    pub fn run_apart(&self) -> Result<Result<Measured, String>> {
        let mut child = crate::launcher::command()?
            .arg("trial")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        if let Some(input) = child.stdin.take() {
            let mut input = BufWriter::new(input);
            serde_json::to_writer(&mut input, self)?;
            input.flush()?;
        }
        let output = child.wait_with_output()?;
        Ok(match output.status.code() {
            Some(0) => serde_json::from_slice(&output.stdout)?,
            Some(OUT_OF_TIME) => Err(format!("it needs over {} s; raise --timeout", self.seconds)),
            _ => Err(format!("it stopped ({}), perhaps for lack of memory", output.status)),
        })
    }
}

/// The child's side of [`Trial::run_apart`]. It keeps its own time, so it ends even as an orphan.
pub fn serve() -> Result<()> {
    let trial: Trial = serde_json::from_reader(io::stdin().lock())
        .map_err(|_| anyhow!("only `hs compare` runs this command"))?;
    let allowed = Duration::from_secs(trial.seconds);
    thread::spawn(move || {
        thread::sleep(allowed);
        process::exit(OUT_OF_TIME);
    });
    let outcome = trial.measure().map_err(|error| format!("{error:#}"));
    crate::terminal::print_raw(&serde_json::to_vec(&outcome)?)
}

fn timed<T>(step: impl FnOnce() -> hs_table::Result<T>) -> Result<(T, Duration)> {
    let start = Instant::now();
    Ok((step()?, start.elapsed()))
}

impl Trial {
    fn measure(&self) -> Result<Measured> {
        let (table, preset) = (&self.table, self.preset.parse::<Preset>()?);
        let (dataset, question) = (&self.dataset, self.asked.question()?);
        let limits =
            preset.limits_for(dataset, table, &question, range_of_bits(table.value_bits()))?;
        let expected = Expected::dataset(dataset);

        // The keys never leave this process, so insecure presets may take part.
        let (keys, keygen) = timed(|| Keys::generate(&preset, &limits.allow_insecure()))?;
        let (signed, sign) = timed(|| keys.signing.sign(dataset, table))?;
        let ((proof, _), eval) = timed(|| keys.evaluation.eval(&signed, &question))?;
        let (accepted, verify) = timed(|| keys.verifying.verify(&proof, &expected, &question))?;
        Ok(Measured {
            security: keys.verifying.info().security().clone(),
            times: [keygen, sign, eval, verify],
            sizes: [
                keys.signing.encoded_len(),
                keys.evaluation.encoded_len(),
                keys.verifying.encoded_len(),
                signed.encoded_len(),
                proof.encoded_len(),
            ],
            result: answer::result_json(&accepted),
        })
    }
}
