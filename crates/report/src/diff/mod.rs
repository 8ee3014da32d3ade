//! The regression check between two runs.

mod bursts;
mod changes;
mod conditions;

use std::fmt;

use hs_text::units;

use crate::text::markdown as escaped;
use crate::view::View;
use crate::{Error, Results, markdown};
use changes::Changes;

/// What changed between two runs. `Display` prints it as Markdown that is safe on a terminal.
///
/// These are regressions:
///
/// - an instruction count that rose by more than 2%;
/// - a time whose median, in P, rose by more than 25%, with its interval wholly above the old one.
///   A time without an interval must instead stand out from the noise between neighbouring rows;
/// - any growth in bytes;
/// - a case that was measured and is now refused, or that has lost its timings.
///
/// Other rows that only one run has are counted and not judged, and so are times and counts
/// at different [levels](crate::record::Level).
#[derive(Clone, Debug)]
pub struct Diff {
    regressions: usize,
    text: String,
}

impl Diff {
    /// Compares `new` with `old`.
    ///
    /// # Errors
    ///
    /// The runs have no measurement in common, all their times and counts are at different levels,
    /// or one contradicts itself.
    pub fn between(old: &Results, new: &Results) -> Result<Self, Error> {
        old.check().and(new.check()).map_err(Error::Invalid)?;
        let (old_view, new_view) = (View::new(old), View::new(new));
        let Changes { worse, better, times, sizes, counts, noise, across_levels, .. } =
            Changes::between(&old_view, &new_view);
        if let (0, Some(&(old, new))) = (times + counts, across_levels.first()) {
            return Err(Error::OtherLevel { old, new });
        }
        let (regressions, compared) = (worse.rows.len(), times + sizes + counts);
        if compared == 0 && regressions == 0 {
            return Err(Error::NothingInCommon);
        }

        let verdict = match regressions {
            0 => "No regression".into(),
            1 => "1 regression".into(),
            many => format!("{many} regressions"),
        };
        let side = |run: &Results| {
            format!("{} (P = {})", run.short_commit(), units::duration(run.pairing_ns))
        };
        let (from, to) = (side(old), side(new));
        let mut notes = vec![format!("{verdict} in {compared} measurements, from {from} to {to}.")];
        notes.push(format!("Compared: {counts} instruction counts, {times} times, {sizes} sizes."));
        notes.extend(conditions::differences(old, new));
        if !across_levels.is_empty() {
            let count = across_levels.len();
            notes.push(format!("Measurements not compared, as their HS_CPU differs: {count}."));
        }
        if let Some(noise) = noise {
            let [alone, eight] = [1, 8].map(|rows| (noise.threshold(rows) - 1.0) * 100.0);
            notes.push(format!(
                "Some times have no interval. Given the noise between these runs, one of them \
                 alone counts from +{alone:.0}%, and eight related ones together from +{eight:.0}%."
            ));
        }
        for (name, run) in [("old", old), ("new", new)] {
            let unmatched = run.times.len() + run.sizes.len() + run.instructions.len()
                - compared
                - across_levels.len();
            if unmatched > 0 {
                notes.push(format!("Measurements that only the {name} run has: {unmatched}."));
            }
        }
        let tables = [&worse, &better].into_iter().filter(|table| !table.rows.is_empty());
        let parts = notes.iter().map(|note| escaped(note)).chain(tables.map(markdown::table));
        Ok(Self { regressions, text: parts.collect::<Vec<_>>().join("\n\n") })
    }

    /// Whether anything got slower, larger or impossible.
    pub fn has_regression(&self) -> bool {
        self.regressions > 0
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.text)
    }
}
