//! The regression check between two runs.

mod judge;

use std::fmt;

use crate::record::Case;
use crate::table::{Cell, Facets, Table};
use crate::text::markdown as escaped;
use crate::view::View;
use crate::{Error, Results, markdown, units};
use judge::Noise;

/// What changed between two runs. `Display` prints it as Markdown that is safe on a terminal.
///
/// Times are compared in P. One has regressed when its median and its fastest sample both rose by
/// more than 25%, its fastest sample is above the old median, and the rise stands out from the
/// noise between the two runs, alone or together with related rows. Any growth in bytes is a
/// regression, and so is a case that was measured and is now refused. Rows that only one run has
/// are counted and not judged.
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
        let noise = changes.compare_times(&old_view, &new_view);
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
        let [alone, eight] = [1, 8].map(|rows| (noise.threshold(rows) - 1.0) * 100.0);
        notes.push(format!(
            "Given the noise between these runs, one time alone counts from +{alone:.0}%, and \
             eight related times together from +{eight:.0}%."
        ));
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
    /// Returns the noise between the runs.
    fn compare_times(&mut self, old: &View, new: &View) -> Noise {
        let pairs = judge::pairs(old, new);
        let reversed: Vec<_> = pairs.iter().map(|pair| pair.reversed()).collect();
        let noise = Noise::between(&pairs);
        self.compared += pairs.len();
        for (table, judged) in [(&mut self.worse, &pairs), (&mut self.better, &reversed)] {
            let verdicts = pairs.iter().zip(judge::slower(judged, noise));
            for (pair, _) in verdicts.filter(|&(_, changed)| changed) {
                let (row, before, after) = (pair.row, pair.old.median, pair.new.median);
                let measure = format!("{}, {}", row.operation, units::threads(row.threads));
                let cell = |p: f64| Cell::number(p, format!("{} P", units::number(p)));
                let change = after / before - 1.0;
                let change = Cell::number(change, format!("{:+.0}%", change * 100.0));
                push(table, new, &row.case, &measure, [cell(before), cell(after), change]);
            }
        }
        noise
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
