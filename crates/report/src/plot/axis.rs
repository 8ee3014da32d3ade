//! Where values fall along an axis, and where its ticks go.

use hs_text::units;
use serde::Serialize;

use crate::text::clipped;

/// The width of one character of a tick label, in pixels, with some room.
const CHARACTER_WIDTH: f64 = 7.0;
/// Space between the ends of the horizontal axis and the outermost points.
const INSET: f64 = 22.0;

#[derive(Clone, Serialize)]
#[serde(untagged)]
pub(crate) enum Horizontal {
    /// A logarithmic axis with this name.
    Log(&'static str),
    /// Evenly spaced commits; `x` is an index into them.
    Commits(Vec<String>),
}

impl Horizontal {
    /// The name of the place `x`.
    pub fn label(&self, x: f64) -> String {
        match self {
            Self::Log(_) => units::count(x as u64),
            Self::Commits(commits) => clipped(&commits[x as usize], 8),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Log(name) => name,
            Self::Commits(_) => "commit, oldest first",
        }
    }
}

#[derive(Clone, Copy, Serialize)]
pub(crate) enum Unit {
    #[serde(rename = "ns")]
    Nanoseconds,
    #[serde(rename = "bytes")]
    Bytes,
    #[serde(rename = "P")]
    Pairings,
}

impl Unit {
    pub fn format(self, value: f64) -> String {
        match self {
            Self::Nanoseconds => units::duration(value),
            Self::Bytes => units::bytes(value.round() as u64),
            Self::Pairings => format!("{} P", units::number(value)),
        }
    }

    /// A round value without its trailing zeros.
    fn tick(self, value: f64) -> String {
        let text = self.format(value);
        match text.split_once(' ') {
            Some((number, unit)) if number.contains('.') => {
                format!("{} {unit}", number.trim_end_matches('0').trim_end_matches('.'))
            }
            _ => text,
        }
    }
}

pub(super) struct Axis {
    transform: fn(f64) -> f64,
    /// The transformed values at the two ends.
    values: (f64, f64),
    pixels: (f64, f64),
    /// Positions in pixels, and labels.
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    /// Ticks stand at the measured values, but for those whose labels would collide.
    pub fn horizontal(
        kind: &Horizontal,
        xs: impl Iterator<Item = f64>,
        from: f64,
        to: f64,
    ) -> Self {
        let mut xs: Vec<_> = xs.collect();
        xs.sort_by(f64::total_cmp);
        xs.dedup();
        let transform = match kind {
            Horizontal::Log(_) => f64::log10,
            Horizontal::Commits(_) => std::convert::identity,
        };
        let values = (transform(xs[0]), transform(xs[xs.len() - 1]));
        let pixels = (from + INSET, to - INSET);
        let mut axis = Self { transform, values, pixels, ticks: Vec::new() };
        let mut free_below = f64::INFINITY;
        for &x in xs.iter().rev() {
            let label = kind.label(x);
            let half = (label.chars().count() + 1) as f64 * CHARACTER_WIDTH / 2.0;
            let centre = axis.at(x);
            if centre + half <= free_below {
                free_below = centre - half;
                axis.ticks.push((centre, label));
            }
        }
        axis
    }

    /// A logarithmic axis from one round value to another.
    pub fn vertical(unit: Unit, ys: impl Iterator<Item = f64>, from: f64, to: f64) -> Self {
        let (low, high) = ys.fold((f64::MAX, 0f64), |(low, high), y| (low.min(y), high.max(y)));
        let decades = (high / low).log10();
        let steps: &[f64] = if decades < 2.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let stride = (decades / 9.0) as usize + 1;
        let powers = (low.log10().floor() as i32 - 1..).step_by(stride).map(|e| 10f64.powi(e));
        let mut round: Vec<f64> = Vec::new();
        for value in powers.flat_map(|power| steps.iter().map(move |step| step * power)) {
            if value <= low {
                round.clear();
            }
            round.push(value);
            if value > high {
                break;
            }
        }
        let values = (round[0].log10(), round[round.len() - 1].log10());
        let mut axis =
            Self { transform: f64::log10, values, pixels: (from, to), ticks: Vec::new() };
        axis.ticks = round.iter().map(|&y| (axis.at(y), unit.tick(y))).collect();
        axis
    }

    /// The pixel at which `value` falls.
    pub fn at(&self, value: f64) -> f64 {
        let (low, high) = self.values;
        let share = if high > low { ((self.transform)(value) - low) / (high - low) } else { 0.5 };
        self.pixels.0 + share * (self.pixels.1 - self.pixels.0)
    }
}
