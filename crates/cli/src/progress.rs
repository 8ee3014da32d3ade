//! Progress bars on standard error, when that is a terminal.

use std::cell::Cell;
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hs_core::progress::{self, Observer};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A smaller file passes too quickly to deserve a bar.
const LARGE_FILE_BYTES: u64 = 32 << 20;

/// indicatif draws nothing unless standard error is a terminal.
fn bar(name: &str, total: Option<u64>) -> ProgressBar {
    let template = match total {
        Some(_) => "{msg} [{wide_bar}] {percent:>3}%, {eta} left",
        None => "{msg} {decimal_bytes}",
    };
    let style = ProgressStyle::with_template(template).expect("the templates are well formed");
    total
        .map_or_else(ProgressBar::no_length, ProgressBar::new)
        .with_style(style.progress_chars("=> "))
        .with_message(name.to_owned())
        .with_finish(ProgressFinish::AndClear)
}

#[derive(Default)]
struct Bars(Mutex<Option<ProgressBar>>);

impl Bars {
    fn current(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for Bars {
    fn start(&self, name: &str, total: u64) {
        self.current().insert(bar(name, Some(total))).tick();
    }

    fn advance(&self, steps: u64) {
        if let Some(bar) = &*self.current() {
            bar.inc(steps);
        }
    }

    fn finish(&self) {
        self.current().take();
    }
}

/// Runs `work` with a bar for each stage that a scheme reports.
pub fn with_bars<T>(work: impl FnOnce() -> T) -> T {
    if io::stderr().is_terminal() {
        progress::observe(Arc::new(Bars::default()), work)
    } else {
        work()
    }
}

/// Has `write` fill `to` through a buffer and a [`Meter`].
pub fn write_metered(
    to: impl Write,
    write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut buffered = BufWriter::with_capacity(1 << 16, Meter::new(to, "writing", None));
    write(&mut buffered)?;
    Ok(buffered.flush()?)
}

/// A reader or a writer that shows a bar once it has passed many bytes.
pub struct Meter<T> {
    inner: T,
    bar: ProgressBar,
    passed: Rc<Cell<u64>>,
}

impl<T> Meter<T> {
    pub fn new(inner: T, name: &str, length: Option<u64>) -> Meter<T> {
        Meter { inner, bar: bar(name, length), passed: Rc::default() }
    }

    /// The bytes that have passed, for whoever has given the meter away.
    pub fn passed(&self) -> Rc<Cell<u64>> {
        Rc::clone(&self.passed)
    }

    fn count(&mut self, bytes: usize) -> usize {
        self.passed.update(|passed| passed + bytes as u64);
        if self.passed.get() > LARGE_FILE_BYTES {
            self.bar.set_position(self.passed.get());
        }
        bytes
    }
}

impl<R: Read> Read for Meter<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).map(|bytes| self.count(bytes))
    }
}

impl<W: Write> Write for Meter<W> {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        // In pieces, so that the bar moves during a table of many megabytes.
        self.inner.write(&buffer[..buffer.len().min(1 << 22)]).map(|bytes| self.count(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
