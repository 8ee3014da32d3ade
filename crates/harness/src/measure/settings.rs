//! The `HS_BENCH_*` variables.

use std::env::{self, VarError};
use std::path::PathBuf;
use std::time::Duration;

use super::Failure;
use super::selection::Pattern;
use super::stopwatch::Effort;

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
    pub out: Option<PathBuf>,
}

impl Settings {
    pub fn from_env() -> Result<Self, Failure> {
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
            out: env::var_os("HS_BENCH_OUT").filter(|path| !path.is_empty()).map(PathBuf::from),
        })
    }

    /// Whether the run measures all of one suite.
    pub fn is_complete(&self) -> bool {
        self.only.is_none() && self.threads.is_none()
    }

    pub fn effort(&self) -> Effort {
        let (min_ms, max_ms) = if self.suite == Some(Suite::Smoke) { (20, 200) } else { (50, 800) };
        let min_time = self.min_time.unwrap_or(Duration::from_millis(min_ms));
        Effort { samples: 7, min_time, max_time: min_time.max(Duration::from_millis(max_ms)) }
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
