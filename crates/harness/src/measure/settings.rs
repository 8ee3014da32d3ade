//! The variables `HS_BENCH_*` and `HS_CPU`.

use std::env::{self, VarError};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use super::Failure;
use super::pattern::Pattern;

pub(super) const VALUE_BITS: RangeInclusive<u32> = 1..=63;
const ROUNDS: RangeInclusive<u32> = 2..=1000;
const MAX_THREADS: usize = 1024;
const MAX_SECONDS: f64 = 86_400.0;

/// A set of cases that is run together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Suite {
    /// A few small cases, to show that everything works.
    Smoke,
    /// The comparison, at n up to 40.
    Default,
    /// Larger n, higher degree and deeper circuits.
    Scale,
}

impl Suite {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Smoke => "smoke",
            Self::Default => "default",
            Self::Scale => "scale",
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Settings {
    pub suite: Option<Suite>,
    pub only: Option<Vec<Pattern>>,
    /// Rising.
    pub threads: Option<Vec<usize>>,
    pub min_time: Option<Duration>,
    pub rounds: Option<u32>,
    pub bits: Option<u32>,
    /// Whether to count instructions in place of timing.
    pub count: bool,
    pub out: Option<PathBuf>,
}

impl Settings {
    pub fn from_env() -> Result<Self, Failure> {
        hs_core::cpu::check()?;
        let suites = [Suite::Smoke, Suite::Default, Suite::Scale];
        Ok(Self {
            suite: variable("HS_BENCH_SUITE", "smoke, default or scale", |text| {
                suites.into_iter().find(|suite| suite.name() == text)
            })?,
            only: variable(
                "HS_BENCH_ONLY",
                "a list such as cft22/*/variance/20,plain/*/*/5",
                |text| text.split(',').map(Pattern::parse).collect(),
            )?,
            threads: variable(
                "HS_BENCH_THREADS",
                "a list such as 1,2, each from 1 to 1024",
                threads,
            )?,
            min_time: variable("HS_BENCH_MIN_TIME", "seconds, from 0 to 86400", |text| {
                let seconds = text.parse().ok().filter(|s| (0.0..=MAX_SECONDS).contains(s));
                seconds.map(Duration::from_secs_f64)
            })?,
            rounds: variable("HS_BENCH_ROUNDS", "from 2 to 1000", |text| {
                text.parse().ok().filter(|rounds| ROUNDS.contains(rounds))
            })?,
            bits: variable("HS_BENCH_BITS", "from 1 to 63", |text| {
                text.parse().ok().filter(|bits| VALUE_BITS.contains(bits))
            })?,
            count: variable("HS_BENCH_COUNT", "1", |text| (text == "1").then_some(()))?.is_some(),
            out: env::var_os("HS_BENCH_OUT").filter(|path| !path.is_empty()).map(PathBuf::from),
        })
    }

    pub fn suite(&self) -> Suite {
        self.suite.unwrap_or(Suite::Default)
    }

    /// Whether the run times all of one suite, as the suite defines it.
    pub fn is_complete(&self) -> bool {
        let is_changed = self.rounds.is_some() || self.bits.is_some() || self.count;
        let is_capped = env::var_os("HS_CPU").is_some_and(|cap| !cap.is_empty());
        self.only.is_none() && self.threads.is_none() && !is_changed && !is_capped
    }
}

fn threads(text: &str) -> Option<Vec<usize>> {
    let count = |part: &str| part.trim().parse().ok().filter(|n| (1..=MAX_THREADS).contains(n));
    let mut counts: Vec<usize> = text.split(',').map(count).collect::<Option<_>>()?;
    counts.sort_unstable();
    counts.dedup();
    Some(counts)
}

/// Reads one variable. An empty one counts as unset.
fn variable<T>(
    name: &str,
    expected: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, Failure> {
    match env::var(name).as_deref().map(str::trim) {
        Ok("") | Err(VarError::NotPresent) => Ok(None),
        Ok(text) => match parse(text) {
            None => Err(format!("{name} is {text:?}, but must be {expected}").into()),
            value => Ok(value),
        },
        Err(error) => Err(format!("{name}: {error}").into()),
    }
}
