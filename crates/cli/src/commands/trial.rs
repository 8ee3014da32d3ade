//! One preset's run through all four steps, for `hs compare`.
//!
//! It has a process to itself, because nothing else can stop a scheme that needs hours or more
//! memory than there is, and because each then starts equally cold.

use std::io::{self, BufWriter, Write};
use std::process::{self, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Result, anyhow};
use hs_core::{Encoding, Scheme, Security, rng};
use serde::{Deserialize, Serialize};

use super::keygen::fitted_limits;
use crate::function::Function;
use crate::presets::{self, Task};
use crate::protocol::{self, Expected, Question};
use crate::table::{Column, Table};

const OUT_OF_TIME: i32 = 3;

#[derive(Serialize, Deserialize)]
pub struct Trial {
    pub preset: String,
    pub table: Table,
    pub function: String,
    pub weights: Option<Column>,
    pub seconds: u64,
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
    pub value: String,
}

impl Trial {
    /// The measurements, or the reason why there are none.
    pub fn run_apart(&self) -> Result<Result<Measured, String>> {
        let mut child = Command::new(env::current_exe()?)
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
    let outcome = presets::run(&trial.preset, &trial).map_err(|error| format!("{error:#}"));
    crate::terminal::print_raw(&serde_json::to_vec(&outcome)?)
}

fn timed<T>(step: impl FnOnce() -> Result<T>) -> Result<(T, Duration)> {
    let start = Instant::now();
    Ok((step()?, start.elapsed()))
}

impl Task for &Trial {
    type Output = Measured;

    fn run<S: Scheme>(self, scheme: &S) -> Result<Measured> {
        let Trial { table, function, weights, .. } = self;
        let function = Function::parse(function)?;
        let question = Question { function, columns: Vec::new(), weights: weights.clone() };
        // The keys never leave this process, so insecure presets may take part.
        let limits = fitted_limits(scheme, table, &question, table.value_bits())?.allow_insecure();
        let expected = Expected { dataset: "compare", count: None, fingerprint: None };

        let (keys, keygen) = timed(|| Ok(scheme.keygen(&limits, &mut rng::system())?))?;
        let (signed, sign) =
            timed(|| protocol::sign(scheme, &keys.signing, expected.dataset, table))?;
        let ((proof, _), eval) =
            timed(|| protocol::eval(scheme, &keys.evaluation, &signed, &question))?;
        let (accepted, verify) =
            timed(|| protocol::verify(scheme, &keys.verifying, &proof, &expected, &question))?;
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
            value: accepted.value.padded(),
        })
    }
}
