//! One machine's share of a proof, which runs on threads of its own while Python carries its messages.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};

use hs_table::crew::{Crew, Lead, Lost, Workers};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::failure::{Failure, Result};
use crate::file::{self, File, held};
use crate::prove::{Job, Proved};
use crate::work;

enum Event {
    Message(Vec<u8>),
    Done(std::thread::Result<Result<Option<Box<Proved>>>>),
}

/// The proving threads' end of the line to Python.
struct Line(Sender<Event>, Mutex<Receiver<Vec<Vec<u8>>>>);

fn abandoned<E>(_: E) -> Lost {
    Lost("the proof was abandoned".into())
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Workers for Line {
    fn gather(&self) -> std::result::Result<Vec<Vec<u8>>, Lost> {
        locked(&self.1).recv().map_err(abandoned)
    }

    fn reply(&self, reply: Vec<u8>) -> std::result::Result<(), Lost> {
        self.0.send(Event::Message(reply)).map_err(abandoned)
    }
}

impl Lead for Line {
    fn exchange(&self, message: Vec<u8>) -> std::result::Result<Vec<u8>, Lost> {
        self.reply(message)?;
        Ok(self.gather()?.concat())
    }
}

/// Each draws its own blinds, and serves one attempt. Its work stops soon after it is dropped.
#[pyclass(frozen, module = "homsig._native")]
pub struct Machine {
    incoming: Sender<Vec<Vec<u8>>>,
    events: Mutex<Receiver<Event>>,
    proved: Mutex<Option<Box<Proved>>>,
}

#[pymethods]
impl Machine {
    /// The lead has the `number` 0. It holds the `signed` tables, and those at the `paths`.
    #[new]
    fn new(
        number: usize,
        signed: Vec<File>,
        paths: Vec<PathBuf>,
        job: Job,
        threads: usize,
    ) -> PyResult<Machine> {
        let ((incoming, received), (sender, events)) = (channel(), channel());
        let line = Line(sender.clone(), received.into());
        let share = move || {
            let open = |path: &PathBuf| {
                let table = file::open(path).and_then(|file| held!(file, SignedTable));
                table.map_err(|failure| failure.about(path.display()))
            };
            let tables =
                signed.iter().map(|file| held!(file, SignedTable)).chain(paths.iter().map(open));
            let crew = if number == 0 { Crew::Lead(&line) } else { Crew::Worker(number, &line) };
            Ok(job.run(&tables.collect::<Result<Vec<_>>>()?, crew)?.map(Box::new))
        };
        work::threads(threads)?.spawn(move || {
            // Nobody listens once the proof is abandoned.
            let _ = sender.send(Event::Done(panic::catch_unwind(AssertUnwindSafe(share))));
        });
        Ok(Machine { incoming, events: events.into(), proved: None.into() })
    }

    /// Hands the lead each worker's message, or a worker the lead's.
    fn give(&self, messages: Vec<PyBackedBytes>) {
        // If it has ended, `take` says how.
        let _ = self.incoming.send(messages.iter().map(|message| message.to_vec()).collect());
    }

    /// Waits for its next message. There is none once its share is done.
    fn take(&self, py: Python<'_>) -> PyResult<Option<Vec<u8>>> {
        match py.detach(|| locked(&self.events).recv()) {
            Ok(Event::Message(message)) => Ok(Some(message)),
            Ok(Event::Done(Ok(outcome))) => {
                *locked(&self.proved) = outcome?;
                Ok(None)
            }
            Ok(Event::Done(Err(panic))) => panic::resume_unwind(panic),
            Err(_) => Ok(None),
        }
    }

    /// The lead's result, once its share is done.
    fn proved(&self) -> PyResult<Proved> {
        let proved = locked(&self.proved).take();
        Ok(*proved.ok_or_else(|| Failure::argument("this machine has no proof"))?)
    }
}
