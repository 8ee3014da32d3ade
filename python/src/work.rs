//! Long work, which runs on other threads while Python's waits without the GIL.
//!
//! The waiting thread wakes now and then to draw progress and to run Python's signal handlers. If
//! one raises, as that of Ctrl-C does, the call ends at once. The abandoned work unwinds when it
//! next reports progress.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use hs_core::progress::{self, Observer, Stage};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::failure::{self, Failure, Result};

const TICK: Duration = Duration::from_millis(50);
/// That of a main thread, which the limits on nesting in queries assume.
const STACK_BYTES: usize = 8 << 20;

/// A function that draws progress, from a stage's name, the steps done and the steps in all.
pub type Draw<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// Runs `work`. Its panic is resumed on this thread.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    draw: Draw,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let watch = Arc::new(Watch::default());
    let (sender, receiver) = mpsc::channel();
    let observer = Arc::clone(&watch);
    threads(0)?.spawn(move || {
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| progress::observe(observer, work)));
        // Nobody listens once the work is abandoned.
        let _ = sender.send(outcome);
    });
    match wait(py, receiver, &watch, draw) {
        Ok(Ok(result)) => Ok(result?),
        Ok(Err(panic)) => panic::resume_unwind(panic),
        Err(interruption) => {
            watch.is_abandoned.store(true, Relaxed);
            Err(interruption)
        }
    }
}

/// Runs `work` as a stage of unknown length, unless the call has been abandoned.
pub fn stage<T>(name: &str, work: impl FnOnce() -> T) -> T {
    let _stage = Stage::start(name, 0);
    work()
}

/// Each call has a pool of its own. A lasting one would have no threads in the child of a `fork`,
/// which would then wait for ever. A `count` of 0 is as many as there are cores.
pub fn threads(count: usize) -> Result<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build().map_err(|error| {
        let message =
            format!("cannot start threads ({error}); set RAYON_NUM_THREADS to a smaller number");
        Failure::new(failure::LimitError::new_err, message)
    })
}

fn wait<T: Send>(
    py: Python<'_>,
    mut receiver: Receiver<T>,
    watch: &Watch,
    draw: Draw,
) -> PyResult<T> {
    loop {
        // Only a unique reference to it may cross into the closure.
        let receiver = &mut receiver;
        if let Ok(outcome) = py.detach(move || receiver.recv_timeout(TICK)) {
            return Ok(outcome);
        }
        py.check_signals()?;
        let innermost = watch.stages().last().cloned();
        if let (Some(draw), Some((name, total))) = (draw, innermost) {
            draw.call1((name, watch.done.load(Relaxed).min(total), total))?;
        }
    }
}

#[derive(Default)]
struct Watch {
    /// The name and the steps of each stage under way, the outermost first.
    stages: Mutex<Vec<(String, u64)>>,
    /// The steps done in the innermost.
    done: AtomicU64,
    is_abandoned: AtomicBool,
}

impl Watch {
    fn stages(&self) -> MutexGuard<'_, Vec<(String, u64)>> {
        self.stages.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stop_if_abandoned(&self) {
        if self.is_abandoned.load(Relaxed) {
            // Unlike a panic, this prints nothing.
            panic::resume_unwind(Box::new(()));
        }
    }
}

impl Observer for Watch {
    fn start(&self, name: &str, total: u64) {
        self.stop_if_abandoned();
        self.done.store(0, Relaxed);
        self.stages().push((name.to_owned(), total));
    }

    fn advance(&self, steps: u64) {
        self.stop_if_abandoned();
        self.done.fetch_add(steps, Relaxed);
    }

    fn finish(&self) {
        self.stages().pop();
    }
}
