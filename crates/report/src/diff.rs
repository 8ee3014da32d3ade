//! The regression check between two runs.

use std::fmt;

use crate::record::{Case, Time};
use crate::table::{Cell, Facets, Table};
use crate::text::markdown as escaped;
use crate::view::View;
use crate::{Error, Results, markdown, units};

/// By how much a time must rise, beyond the spread of its samples, to count.
const TOLERANCE: f64 = 1.25;
/// The same where a row has too few samples to show its spread.
const TOLERANCE_FEW_SAMPLES: f64 = 1.4;
const FEW_SAMPLES: u64 = 3;
/// A change below this, in P, is within the noise of the timer and the caches.
const NEGLIGIBLE_PAIRINGS: f64 = 0.002;

/// What changed between two runs. `Display` prints it as Markdown that is safe on a terminal.
///
/// Times are compared in P. One has regressed when even its fastest new sample is more than 25%
/// above its old median (40% with under three samples), and pairings timed beside it do not show
/// that the whole machine was slow then. Any growth in bytes is a regression, and so is a case that
/// was measured and is now refused. Rows that only one run has are counted and not judged.
#[derive(Clone, Debug)]
pub struct Diff {
    regressions: usize,
    text: String,
}

struct Changes {
    worse: Table,
    better: Table,
    compared: usize,
}

impl Diff {
    /// Compares `new` with `old`.
    ///
    /// # Errors
    ///
    /// The runs have no measurement in common, or one contradicts itself.
    pub fn between(old: &Results, new: &Results) -> Result<Self, Error> {
        old.check().and(new.check()).map_err(Error::Invalid)?;
        let table = |title| {
            let columns = ["preset", "workload", "n", "measure", "old", "new", "change"];
            Table::new(title, Facets::default(), &[&columns])
        };
        let mut changes =
            Changes { worse: table("Regressions"), better: table("Improvements"), compared: 0 };
        let (old_view, new_view) = (View::new(old), View::new(new));
        changes.compare_times(&old_view, &new_view);
        changes.compare_sizes(&old_view, &new_view);
        changes.find_refusals(&old_view, &new_view);
        let Changes { worse, better, compared } = changes;
        let regressions = worse.rows.len();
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
        notes.extend(machines_differ(old, new));
        for (name, run) in [("old", old), ("new", new)] {
            let unmatched = run.times.len() + run.sizes.len() - compared;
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

impl Changes {
    fn compare_times(&mut self, old: &View, new: &View) {
        for after in &new.results.times {
            let Some(before) = old.time(&after.case, after.threads, &after.operation) else {
                continue;
            };
            self.compared += 1;
            let table = if is_slower((new, after), (old, before)) {
                &mut self.worse
            } else if is_slower((old, before), (new, after)) {
                &mut self.better
            } else {
                continue;
            };
            let measure = format!("{}, {}", after.operation, units::threads(after.threads));
            let (before, after_p) = (old.pairings(before), new.pairings(after));
            let cell = |p: f64| Cell::number(p, format!("{} P", units::number(p)));
            let change = after_p / before - 1.0;
            let change = Cell::number(change, format!("{:+.0}%", change * 100.0));
            push(table, new, &after.case, &measure, [cell(before), cell(after_p), change]);
        }
    }

    fn compare_sizes(&mut self, old: &View, new: &View) {
        for row in &new.results.sizes {
            let Some(before) = old.bytes(&row.case, &row.object) else { continue };
            self.compared += 1;
            if row.bytes != before {
                let table = if row.bytes > before { &mut self.worse } else { &mut self.better };
                let cell = |b: u64| Cell::number(b as f64, format!("{} B", units::count(b)));
                let change = i128::from(row.bytes) - i128::from(before);
                let change = Cell::number(change as f64, format!("{change:+} B"));
                push(table, new, &row.case, &row.object, [cell(before), cell(row.bytes), change]);
            }
        }
    }

    fn find_refusals(&mut self, old: &View, new: &View) {
        for row in new.results.skipped.iter().filter(|row| old.fewest_threads(&row.case).is_some())
        {
            let cells = ["measured", "refused", &row.reason].map(Cell::text);
            push(&mut self.worse, new, &row.case, "all", cells);
        }
    }
}

fn push(table: &mut Table, view: &View, case: &Case, measure: &str, figures: [Cell; 3]) {
    let preset = Cell::preset(view.preset(case));
    let names = [preset, Cell::text(&case.workload), Cell::count(case.n), Cell::text(measure)];
    table.push(Facets::default(), names.into_iter().chain(figures));
}

/// Whether `row` is slower than `base` beyond their noise.
fn is_slower((view, row): (&View, &Time), (base_view, base): (&View, &Time)) -> bool {
    let few = row.samples.min(base.samples) < FEW_SAMPLES;
    let tolerance = if few { TOLERANCE_FEW_SAMPLES } else { TOLERANCE };
    let machine_slowdown = (row.drift.unwrap_or(1.0) / base.drift.unwrap_or(1.0)).max(1.0);
    let fastest = row.min_ns / view.results.pairing_ns_of(row) / machine_slowdown;
    let usual = base_view.pairings(base);
    fastest > usual * tolerance && fastest - usual > NEGLIGIBLE_PAIRINGS
}

fn machines_differ(old: &Results, new: &Results) -> Option<String> {
    let listed = |run: &Results| {
        let mut machines: Vec<_> = run.machines().map(ToString::to_string).collect();
        machines.sort();
        machines.join(" and ")
    };
    let (old, new) = (listed(old), listed(new));
    (old != new).then(|| {
        format!(
            "The machines differ: the old run was on {old}, the new one on {new}. P evens out \
             clock speed, but not vector width, caches or the number of cores."
        )
    })
}
