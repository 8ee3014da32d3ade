//! Compares two runs row by row.

use std::collections::{BTreeMap, BTreeSet};

use hs_text::units;

use super::bursts::{self, NEGLIGIBLE_PAIRINGS, Noise, Pair, TOLERANCE};
use crate::estimate::Estimate;
use crate::record::{Case, Level, Machine, Time};
use crate::table::{Cell, Facets, TextTable};
use crate::view::View;

/// The least rise in an instruction count that is a regression. Two runs of one build differ by far
/// less, through the seeds of hash tables.
const INSTRUCTION_TOLERANCE: f64 = 1.02;

/// The rows that changed, and how many of each kind both runs have.
pub(super) struct Changes<'a> {
    old: &'a View<'a>,
    new: &'a View<'a>,
    /// Cases whose name is all that they share.
    other_data: BTreeSet<&'a Case>,
    pub worse: TextTable,
    pub better: TextTable,
    pub times: usize,
    pub sizes: usize,
    pub counts: usize,
    /// The noise by which times without an interval were judged, if there were any.
    pub noise: Option<Noise>,
    /// The old and the new level of each time or count that was left out because they differ.
    pub across_levels: Vec<(Level, Level)>,
}

impl<'a> Changes<'a> {
    pub fn between(old: &'a View<'a>, new: &'a View<'a>) -> Self {
        let table = |title| {
            let columns = ["preset", "workload", "n", "measure", "old", "new", "change"];
            TextTable::new(title, Facets::default(), &[&columns])
        };
        let mut changes = Self {
            old,
            new,
            other_data: old.results.cases_with_other_data(new.results),
            worse: table("Regressions"),
            better: table("Improvements"),
            times: 0,
            sizes: 0,
            counts: 0,
            noise: None,
            across_levels: Vec::new(),
        };
        changes.compare_counts();
        changes.compare_times();
        changes.compare_sizes();
        changes.find_refusals();
        changes.find_lost_times();
        changes
    }

    fn compare_counts(&mut self) {
        let new = &self.new.results.instructions;
        let counted: BTreeSet<_> = new.iter().map(|row| &row.case).collect();
        let after: BTreeMap<_, _> = new.iter().map(|row| (row.key(), row)).collect();
        for row in &self.old.results.instructions {
            if !counted.contains(&row.case) || self.other_data.contains(&row.case) {
                continue;
            }
            let measure = format!("{}, instructions", row.operation);
            let Some(&after) = after.get(&row.key()) else {
                self.push(true, &row.case, &measure, ["counted", "lost", ""].map(Cell::text));
                continue;
            };
            if self.crosses_levels(&row.machine, &after.machine) {
                continue;
            }
            let after = after.instructions;
            self.counts += 1;
            let ratio = after as f64 / row.instructions as f64;
            if ratio.max(ratio.recip()) > INSTRUCTION_TOLERANCE {
                let figures =
                    [Cell::count(row.instructions), Cell::count(after), percent(ratio, 1)];
                self.push(ratio > 1.0, &row.case, &measure, figures);
            }
        }
    }

    fn compare_times(&mut self) {
        let mut in_bursts = Vec::new();
        for after in &self.new.results.times {
            let before = self.old.time(&after.case, after.threads, &after.operation);
            let Some(before) = before.filter(|_| !self.other_data.contains(&after.case)) else {
                continue;
            };
            if self.crosses_levels(&before.machine, &after.machine) {
                continue;
            }
            self.times += 1;
            let (old, new) = (self.old.in_pairings(before), self.new.in_pairings(after));
            if before.interval().is_none() || after.interval().is_none() {
                in_bursts.push(Pair::new((self.old, before), (self.new, after)));
            } else if rose(old, new) || rose(new, old) {
                self.push_time(after, old.mid, new.mid);
            }
        }
        if !in_bursts.is_empty() {
            let noise = Noise::between(&in_bursts);
            for pair in bursts::changed(&in_bursts, noise) {
                self.push_time(pair.row, pair.old.median, pair.new.median);
            }
            self.noise = Some(noise);
        }
    }

    /// Whether rows from these machines ran at different levels. If so, it notes that.
    fn crosses_levels(&mut self, old: &Option<Machine>, new: &Option<Machine>) -> bool {
        let old = self.old.results.machine_of(old).level;
        let new = self.new.results.machine_of(new).level;
        let crossing = old.zip(new).filter(|(old, new)| old != new);
        self.across_levels.extend(crossing);
        crossing.is_some()
    }

    fn compare_sizes(&mut self) {
        for row in &self.new.results.sizes {
            let before = self.old.bytes(&row.case, &row.object);
            let Some(before) = before.filter(|_| !self.other_data.contains(&row.case)) else {
                continue;
            };
            self.sizes += 1;
            if row.bytes != before {
                let cell = |b: u64| Cell::number(b as f64, format!("{} B", units::count(b)));
                let change = i128::from(row.bytes) - i128::from(before);
                let change = Cell::number(change as f64, format!("{change:+} B"));
                let figures = [cell(before), cell(row.bytes), change];
                self.push(row.bytes > before, &row.case, &row.object, figures);
            }
        }
    }

    fn find_refusals(&mut self) {
        let counted: BTreeSet<_> = self.old.results.instructions.iter().map(|r| &r.case).collect();
        for row in &self.new.results.skipped {
            if self.old.fewest_threads(&row.case).is_some() || counted.contains(&row.case) {
                let cells = ["measured", "refused", &row.reason].map(Cell::text);
                self.push(true, &row.case, "all", cells);
            }
        }
    }

    /// A run that has a case's sizes has run it, and so must have its times too. It may have chosen
    /// other thread counts.
    fn find_lost_times(&mut self) {
        let sized: BTreeSet<_> = self.new.results.sizes.iter().map(|row| &row.case).collect();
        for case in sized {
            let threads: BTreeSet<_> = self.new.times(case).map(|row| row.threads).collect();
            let lost = self.old.times(case).filter(|row| {
                (threads.is_empty() || threads.contains(&row.threads))
                    && self.new.time(case, row.threads, &row.operation).is_none()
            });
            let lost: BTreeSet<_> = lost.map(|row| row.operation.as_str()).collect();
            if !lost.is_empty() {
                let measure = Vec::from_iter(lost).join(", ");
                self.push(true, case, &measure, ["timed", "timings lost", ""].map(Cell::text));
            }
        }
    }

    fn push_time(&mut self, row: &Time, before: f64, after: f64) {
        let measure = format!("{}, {}", row.operation, units::threads(row.threads));
        let cell = |p: f64| Cell::number(p, format!("{} P", units::number(p)));
        let figures = [cell(before), cell(after), percent(after / before, 0)];
        self.push(after > before, &row.case, &measure, figures);
    }

    fn push(&mut self, is_worse: bool, case: &Case, measure: &str, figures: [Cell; 3]) {
        let preset = Cell::preset(self.new.preset(case));
        let names = [preset, Cell::text(&case.workload), Cell::count(case.n), Cell::text(measure)];
        let table = if is_worse { &mut self.worse } else { &mut self.better };
        table.push(Facets::default(), names.into_iter().chain(figures));
    }
}

/// Both times are in P.
fn rose(old: Estimate, new: Estimate) -> bool {
    let is_large = new.mid > old.mid * TOLERANCE && new.mid - old.mid > NEGLIGIBLE_PAIRINGS;
    is_large && !new.overlaps(old)
}

fn percent(ratio: f64, decimals: usize) -> Cell {
    Cell::number(ratio - 1.0, format!("{:+.decimals$}%", (ratio - 1.0) * 100.0))
}
