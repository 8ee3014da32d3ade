//! Times a closure with divan and returns the figures.
//!
//! divan only prints its results. So one benchmark is registered, which runs whichever closure
//! this thread has lent it, and its printed row is captured and read back.

use std::cell::RefCell;
use std::io::{Read, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use divan::{Bencher, Divan};
use gag::{BufferRedirect, Gag};
use scoped_tls_hkt::scoped_thread_local;
use serde::{Deserialize, Serialize};

/// An operation quicker than this is warmed up by one run and then left to divan's own loop.
/// A slower one is sampled one run at a time, so that no run is wasted and a failure stops it.
const QUICK_NS: f64 = 5e6;

scoped_thread_local!(static mut JOB: for<'a> &'a mut (dyn FnMut(Bencher<'_, '_>) + 'a));

#[divan::bench]
fn operation(bencher: Bencher<'_, '_>) {
    JOB.with(|job| job(bencher));
}

/// How long to sample for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Effort {
    /// Sampling goes on until there are this many samples and `min_time` has passed…
    pub samples: u32,
    pub min_time: Duration,
    /// …but no sample starts after this.
    pub max_time: Duration,
}

impl Effort {
    /// One round of a row: three samples, unless they are slow, and more until `min_time` is up.
    pub fn round(min_time: Duration) -> Self {
        let (least, enough) = (Duration::from_micros(500), Duration::from_millis(20));
        Self { samples: 3, min_time: min_time.max(least), max_time: min_time.max(enough) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Timing {
    pub min_ns: f64,
    pub median_ns: f64,
    pub max_ns: f64,
    pub samples: u64,
}

/// The median time of `work` in nanoseconds, divided by the `items` that one run handles.
///
/// It samples for a tenth of a second, or up to five times within half a second if `work` is slow.
/// What `work` returns is dropped outside the timed region. Standard output is swallowed
/// meanwhile, so this does not work under the capturing of `#[test]`.
///
/// # Panics
///
/// Standard output cannot be redirected to a temporary file.
pub fn time_each<O>(items: usize, mut work: impl FnMut() -> O) -> f64 {
    let (min_time, max_time) = (Duration::from_millis(100), Duration::from_millis(500));
    let effort = Effort { samples: 5, min_time, max_time };
    let Ok(timing) = time(effort, || (), |()| work(), |_| Ok::<_, std::convert::Infallible>(()));
    timing.median_ns / items as f64
}

/// Times `work`. `setup` makes each run's input and `check` takes each run's output, both outside
/// the timed region. The first error from `check` is returned.
pub(super) fn time<I, O, E>(
    effort: Effort,
    mut setup: impl FnMut() -> I,
    mut work: impl FnMut(I) -> O,
    mut check: impl FnMut(O) -> Result<(), E>,
) -> Result<Timing, E> {
    let mut run = |divan: Divan| {
        let mut outcome = Ok(());
        let sink = RefCell::new(|output| {
            if outcome.is_ok() {
                outcome = check(output);
            }
        });
        let timing = run_divan(&divan, &mut |bencher| {
            let timed = |input| Deferred { output: Some(work(input)), sink: &sink };
            bencher.with_inputs(&mut setup).bench_local_values(timed);
        });
        outcome.map(|()| timing)
    };
    let once = || Divan::default().sample_count(1).sample_size(1);

    let start = Instant::now();
    let mut samples = vec![run(once())?.median_ns];
    if samples[0] < QUICK_NS {
        let Effort { samples, min_time, max_time } = effort;
        return run(Divan::default().sample_count(samples).min_time(min_time).max_time(max_time));
    }
    while start.elapsed() < effort.max_time
        && (samples.len() < effort.samples as usize || start.elapsed() < effort.min_time)
    {
        samples.push(run(once())?.median_ns);
    }
    Ok(Timing::of(samples))
}

impl Timing {
    /// Summarises at least one sample.
    fn of(mut ns: Vec<f64>) -> Self {
        ns.sort_by(f64::total_cmp);
        let (median_ns, samples) = (hs_report::median(&ns), ns.len());
        Self { min_ns: ns[0], median_ns, max_ns: ns[samples - 1], samples: samples as u64 }
    }
}

/// Hands an output on when divan drops it, which is after the clock has stopped.
struct Deferred<'a, O> {
    output: Option<O>,
    sink: &'a RefCell<dyn FnMut(O) + 'a>,
}

impl<O> Drop for Deferred<'_, O> {
    fn drop(&mut self) {
        self.output.take().into_iter().for_each(&mut *self.sink.borrow_mut());
    }
}

fn run_divan(divan: &Divan, job: &mut dyn FnMut(Bencher<'_, '_>)) -> Timing {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _guard = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    let _ = std::io::stdout().flush();
    let mut capture = BufferRedirect::stdout().expect("a temporary file can take divan's output");
    // Hides divan's greeting, and ends before the job so that a panic's message is seen.
    let mut hush = Gag::stderr().ok();
    let mut job = |bencher: Bencher<'_, '_>| {
        drop(hush.take());
        job(bencher);
        // Parts the figures from anything that the job printed.
        println!();
    };
    JOB.set(&mut job, || divan.run_benches());

    let mut printed = Vec::new();
    capture.read_to_end(&mut printed).expect("the temporary file is readable");
    let printed = String::from_utf8_lossy(&printed);
    parse(&printed).unwrap_or_else(|| panic!("divan printed no figures:\n{printed}"))
}

/// Reads the last row of `fastest │ slowest │ median │ mean │ samples │ iters`.
fn parse(printed: &str) -> Option<Timing> {
    printed.lines().rev().find_map(|line| {
        let columns: Vec<_> = line.split('│').map(str::trim).collect();
        let &[fastest, slowest, median, _, samples, _] = columns.as_slice() else { return None };
        Some(Timing {
            min_ns: nanoseconds(fastest)?,
            median_ns: nanoseconds(median)?,
            max_ns: nanoseconds(slowest)?,
            samples: samples.parse().ok()?,
        })
    })
}

fn nanoseconds(text: &str) -> Option<f64> {
    let (number, unit) = text.split_once(' ')?;
    let units = [("ns", 1.0), ("µs", 1e3), ("ms", 1e6), ("s", 1e9), ("m", 6e10), ("h", 3.6e12)];
    let (_, scale) = units.into_iter().find(|&(name, _)| name == unit)?;
    // Work that the compiler removed takes "0 ns", and a ratio to zero is of no use.
    Some(((number.parse::<f64>().ok()? * scale * 1e3).round() / 1e3).max(1e-3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_row_that_divan_prints() {
        let printed = "hs_harness          fastest       │ slowest       │ median        │ mean          │ samples │ iters\n\
            ╰─ measure                        │               │               │               │         │\n      \
            ╰─ operation  noise from the job\n\
            447.9 µs      │ 1.5 m         │ 2.004 ms      │ 3 s           │ 17      │ 34\n\n";
        let expected =
            Timing { min_ns: 447_900.0, median_ns: 2_004_000.0, max_ns: 9e10, samples: 17 };
        assert_eq!(parse(printed), Some(expected));
        assert_eq!(parse(&printed.replace("µs", "us")), None);
    }

    #[test]
    fn the_median_of_an_even_count_is_the_midpoint() {
        let expected = Timing { min_ns: 1.0, median_ns: 3.0, max_ns: 9.0, samples: 4 };
        assert_eq!(Timing::of(vec![9.0, 2.0, 1.0, 4.0]), expected);
        assert_eq!(Timing::of(vec![9.0, 1.0, 4.0]).median_ns, 4.0);
    }
}
