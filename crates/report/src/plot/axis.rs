//! Where values fall along an axis, and where its ticks go.
//!
//! A value's *place* is what pixels are linear in: its logarithm, or the index of a commit.

use hs_text::units;

use crate::text::clipped;

/// The width of one character of a tick label, in pixels, with some room.
const CHARACTER_WIDTH: f64 = 7.0;
/// Half the least distance between two ticks of the vertical axis, in pixels.
const LINE_ROOM: f64 = 9.0;
/// Space between the ends of the horizontal axis and the outermost points.
const INSET: f64 = 22.0;

#[derive(Clone)]
pub(crate) enum Horizontal {
    /// A logarithmic axis with this name.
    Log(&'static str),
    /// Evenly spaced commits; `x` is an index into them.
    Commits(Vec<String>),
}

impl Horizontal {
    /// The name of the value `x`.
    pub fn label(&self, x: f64) -> String {
        match self {
            Self::Log(_) => units::count(x as u64),
            Self::Commits(commits) => clipped(&commits[x as usize], 8),
        }
    }

    pub(super) fn place(&self, x: f64) -> f64 {
        match self {
            Self::Log(_) => x.log10(),
            Self::Commits(_) => x,
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Log(name) => name,
            Self::Commits(_) => "commit, oldest first",
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Unit {
    Nanoseconds,
    Bytes,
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

pub(super) struct Tick {
    pub place: f64,
    /// The pixels that its label needs on either side.
    pub room: f64,
    pub label: String,
}

pub(super) struct Axis {
    /// The places at the two ends.
    ends: (f64, f64),
    pub pixels: (f64, f64),
    /// Every tick that could be shown. Of two that collide, the earlier stays.
    pub ticks: Vec<Tick>,
}

impl Axis {
    /// Ticks stand at the measured values, of which there is at least one.
    pub fn horizontal(
        kind: &Horizontal,
        xs: impl Iterator<Item = f64>,
        from: f64,
        to: f64,
    ) -> Self {
        let mut xs: Vec<_> = xs.collect();
        xs.sort_by(f64::total_cmp);
        xs.dedup();
        let tick = |&x: &f64| {
            let label = kind.label(x);
            let room = (label.chars().count() + 1) as f64 * CHARACTER_WIDTH / 2.0;
            Tick { place: kind.place(x), room, label }
        };
        Self {
            ends: (kind.place(xs[0]), kind.place(xs[xs.len() - 1])),
            pixels: (from + INSET, to - INSET),
            ticks: xs.iter().rev().map(tick).collect(),
        }
    }

    /// A logarithmic axis from one round value to another, with ticks for `spare` more decades at
    /// each end.
    pub fn vertical(
        unit: Unit,
        ys: impl Iterator<Item = f64>,
        spare: i32,
        from: f64,
        to: f64,
    ) -> Self {
        let (low, high) = ys.fold((f64::MAX, 0f64), |(low, high), y| (low.min(y), high.max(y)));
        let (low, high) = (low.log10(), high.log10());
        let decades = low.floor() as i32 - spare..=high.floor() as i32 + 1 + spare;
        let round = [1.0, 5.0, 2.0].map(|step| decades.clone().map(move |e| step * 10f64.powi(e)));
        let tick = |y: f64| Tick { place: y.log10(), room: LINE_ROOM, label: unit.tick(y) };
        let ticks: Vec<_> = round.into_iter().flatten().map(tick).collect();

        let places = || ticks.iter().map(|tick| tick.place);
        let below = places().filter(|&place| place <= low).reduce(f64::max);
        let above = places().filter(|&place| place > high).reduce(f64::min);
        Self { ends: (below.unwrap_or(low), above.unwrap_or(high)), pixels: (from, to), ticks }
    }

    pub fn pixel(&self, place: f64) -> f64 {
        let (low, high) = self.ends;
        let share = if high > low { (place - low) / (high - low) } else { 0.5 };
        self.pixels.0 + share * (self.pixels.1 - self.pixels.0)
    }

    /// The ticks between the ends whose labels have room.
    pub fn legible(&self) -> Vec<&Tick> {
        let mut kept: Vec<&Tick> = Vec::new();
        for tick in self.ticks.iter().filter(|t| (self.ends.0..=self.ends.1).contains(&t.place)) {
            let distance = |other: &Tick| (self.pixel(other.place) - self.pixel(tick.place)).abs();
            if kept.iter().all(|other| distance(other) >= other.room + tick.room) {
                kept.push(tick);
            }
        }
        kept
    }
}
