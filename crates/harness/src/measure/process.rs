//! The benchmark's end of a worker.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use hs_report::record::Case;
use serde::de::DeserializeOwned;

use super::Failure;
use super::worker::{REPLY, Round, Visit};

/// Tells a copy of this program which of the selected cases it is to measure.
pub(super) const WORKER: &str = "HS_BENCH_WORKER";

/// A running worker. Dropping it ends the process.
pub(super) struct Process {
    case: Case,
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Process {
    /// `command` starts this program, which is to measure the selected case number `index`.
    pub fn start(mut command: Command, index: usize, case: Case) -> Result<Self, Failure> {
        command.arg("--bench").env(WORKER, index.to_string());
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child =
            child.map_err(|e| format!("cannot run {:?}: {e}", command.get_program()))?;
        let replies = BufReader::new(child.stdout.take().expect("it is piped"));
        Ok(Self { case, child, replies })
    }

    pub fn visit(&mut self, visit: &Visit) -> Result<Round, Failure> {
        let (input, line) =
            (self.child.stdin.as_mut().expect("it is piped"), serde_json::to_string(visit)?);
        // If the worker has died, waiting for its reply says how.
        let _ = input.write_all((line + "\n").as_bytes());
        self.reply()
    }

    pub fn reply<T: DeserializeOwned>(&mut self) -> Result<T, Failure> {
        for line in (&mut self.replies).split(b'\n') {
            if let Some(message) = line?.strip_prefix(REPLY.as_bytes()) {
                return Ok(serde_json::from_slice(message)?);
            }
        }
        let (case, status) = (&self.case, self.child.wait()?);
        Err(format!("{case}: the measurement failed ({status}); nothing was written").into())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
