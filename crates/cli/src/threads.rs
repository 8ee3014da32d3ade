//! Starting the threads that the schemes work on.

use std::error::Error;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::terminal::message;

/// Starts rayon's threads, which it would otherwise do on first use, with a panic if it cannot.
/// Failing that, the calling thread does all the work for as long as the returned pool lives.
pub fn start() -> Option<ThreadPool> {
    let error = ThreadPoolBuilder::new().build_global().err()?;
    // An error without a cause says that the threads are running already.
    let cause = error.source()?;
    message(format_args!(
        "warning: cannot start threads ({cause}), so only one will work; set RAYON_NUM_THREADS to \
         a smaller number"
    ));
    ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().ok()
}
