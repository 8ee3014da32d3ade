//! What an operation is run under: the clock, or the instruction counter.

use std::hint::black_box;
use std::time::Duration;

use super::stopwatch::{self, Effort, Timing};

/// The function that callgrind is told to count, and to write a count after.
pub(super) const COUNTED: &str = "hs_harness::measure::meter::counted";

#[derive(Clone, Copy)]
pub(super) enum Meter {
    Clock(Effort),
    /// One run inside [`COUNTED`], which gives no timing.
    Counter,
}

impl Meter {
    /// Runs `work` as [`stopwatch::time`] does.
    pub fn run<I, O, E>(
        self,
        mut setup: impl FnMut() -> I,
        mut work: impl FnMut(I) -> O,
        mut check: impl FnMut(O) -> Result<(), E>,
    ) -> Result<Option<Timing>, E> {
        match self {
            Self::Clock(effort) => stopwatch::time(effort, setup, work, check).map(Some),
            Self::Counter => {
                let (mut input, mut output) = (Some(setup()), None);
                counted(&mut || output = input.take().map(&mut work));
                output.map_or(Ok(()), &mut check).map(|()| None)
            }
        }
    }

    /// A meter that takes this many samples, however long they take.
    pub fn at_least(self, samples: u32) -> Self {
        match self {
            Self::Clock(effort) => {
                Self::Clock(Effort { samples, max_time: Duration::MAX, ..effort })
            }
            Self::Counter => Self::Counter,
        }
    }
}

/// It must stay a function of its own in the binary: neither inlined, nor turned into a jump.
#[inline(never)]
fn counted(work: &mut dyn FnMut()) {
    black_box(work)();
    black_box(());
}
