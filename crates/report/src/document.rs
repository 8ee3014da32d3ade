//! What the report says, in order. The page and the Markdown file both draw this.

use crate::Results;
use crate::advice::advice;
use crate::figures::Figures;
use crate::plot::{Figure, Unit};
use crate::table::{Facets, Table};
use crate::tables::{presets, sizes, times};
use crate::units;
use crate::view::View;

pub(crate) const TITLE: &str = "Homomorphic signatures compared";
pub(crate) const MARKS: &str = "Insecure presets are marked, and dashed in plots. They show what a \
    construction costs at a size that gives no security: never read them against the secure ones.";

pub(crate) enum Block {
    Text(Facets, String),
    Table(Table),
    Figure(Figure),
    /// Tables too long for Markdown, which the page folds away under a summary.
    Folded(&'static str, Vec<Table>),
}

pub(crate) struct Section {
    pub id: &'static str,
    pub title: &'static str,
    pub introduction: &'static str,
    pub blocks: Vec<Block>,
}

pub(crate) struct Document {
    /// Where and when each suite ran.
    pub provenance: Vec<String>,
    /// The sections that the page's choices do not affect.
    pub overview: Vec<Section>,
    pub measurements: Vec<Section>,
}

/// The runs that a report draws.
pub(crate) struct Runs<'a> {
    /// One run for each commit, oldest first. The last is `main`.
    pub history: &'a [View<'a>],
    pub main: &'a View<'a>,
    pub scale: Option<&'a View<'a>>,
    /// `main` and `scale` together.
    pub all: &'a View<'a>,
}

pub(crate) fn provenance(results: &Results) -> String {
    let machines: Vec<_> = results.machines().map(ToString::to_string).collect();
    let merged = if results.times.iter().any(|row| row.pairing_ns.is_some()) {
        " Merged from several runs, each with its own P."
    } else {
        ""
    };
    format!(
        "Suite {}, commit {}, {}, on {}. One pairing (P) took {}.{merged}",
        results.suite,
        results.short_commit(),
        results.date.split('T').next().unwrap_or_default(),
        machines.join(" and on "),
        units::duration(results.pairing_ns),
    )
}

impl Document {
    pub fn new(runs: &Runs) -> Self {
        let suites = [runs.main].into_iter().chain(runs.scale);
        let provenance = suites.map(|view| provenance(view.results)).collect();
        let keep =
            |sections: Vec<Section>| sections.into_iter().filter_map(Section::pruned).collect();
        Self { provenance, overview: keep(overview(runs)), measurements: keep(measurements(runs)) }
    }

    pub fn sections(&self) -> impl Iterator<Item = &Section> {
        self.overview.iter().chain(&self.measurements)
    }
}

impl Section {
    /// The section without its empty tables, or `None` if nothing is left.
    fn pruned(mut self) -> Option<Self> {
        self.blocks.retain_mut(|block| match block {
            Block::Table(table) => !table.rows.is_empty(),
            Block::Folded(_, tables) => {
                tables.retain(|table| !table.rows.is_empty());
                !tables.is_empty()
            }
            Block::Text(..) | Block::Figure(_) => true,
        });
        (!self.blocks.is_empty()).then_some(self)
    }
}

fn overview(&Runs { all, .. }: &Runs) -> Vec<Section> {
    let text = |text: &str| Block::Text(Facets::default(), text.into());
    let advice = advice(all);
    let advice = if advice.rows.is_empty() {
        text("This run measured no secure preset on a case that could answer the question.")
    } else {
        Block::Table(advice)
    };
    vec![
        Section {
            id: "choose",
            title: "Which scheme should I use?",
            introduction: "For each need, the fastest preset of this run that meets it; of two \
                within 25%, the one with the smaller proof. Insecure and unreviewed presets never \
                qualify. No scheme here hides the data.",
            blocks: vec![advice],
        },
        Section {
            id: "features",
            title: "Features",
            introduction: "What each preset says of itself. Security is an estimate: the lowest \
                over the keys that were measured.",
            blocks: vec![
                Block::Table(presets::features(all)),
                text(MARKS),
                Block::Table(presets::warnings(all)),
            ],
        },
    ]
}

fn measurements(runs: &Runs) -> Vec<Section> {
    let &Runs { history, main, scale, all } = runs;
    let figures = Figures { all };
    let each = |blocks: &dyn Fn(&str) -> Vec<Block>| -> Vec<Block> {
        all.workloads.iter().flat_map(|workload| blocks(workload)).collect()
    };
    let tables = |table: fn(&View, &str) -> Table| each(&|w| vec![Block::Table(table(all, w))]);
    let figure = |figure: Option<Figure>| figure.into_iter().map(Block::Figure);
    let with = |mut blocks: Vec<Block>, last: Block| {
        blocks.push(last);
        blocks
    };

    let medians = each(&|workload| {
        let notes = presets::departures(all, workload).into_iter();
        let notes = notes.map(|note| Block::Text(Facets::workload(workload), note));
        let on = |&threads: &u32| {
            let table = Block::Table(times::medians(all, workload, threads));
            figure(figures.times(main, workload, threads)).chain([table])
        };
        notes.chain(all.threads.iter().flat_map(on)).collect()
    });
    let samples = all.workloads.iter().flat_map(|workload| {
        all.threads.iter().map(|&threads| times::samples(all, workload, threads))
    });
    let floor_terms = all.workloads.iter().map(|workload| times::floor_terms(all, workload));

    vec![
        Section {
            id: "times",
            title: "Times",
            introduction: "The median of each operation, with its 95% interval, or else its \
                fastest and its slowest sample. sign covers the whole dataset, and verify includes prepare.",
            blocks: with(medians, Block::Folded("Every time in full, and in P", samples.collect())),
        },
        Section {
            id: "sizes",
            title: "Sizes",
            introduction: "The bytes that the library writes. Expansion is the signed dataset \
                over the raw data, at one byte a value. Peak memory is that of one process which \
                plays all three parties.",
            blocks: each(&|workload| {
                let table = Block::Table(sizes::sizes(all, workload));
                figure(figures.sizes(main, workload)).chain([table]).collect()
            }),
        },
        Section {
            id: "break-even",
            title: "When a proof beats sending the data",
            introduction: "The n from which a proof of the size shown is smaller than the raw \
                data, at one byte a value; for 64-bit values, divide by 8. An extrapolated n lies \
                beyond the measurements: the proof may grow, or the key may not be buildable there.",
            blocks: each(&|workload| match workload {
                "deep" => Vec::new(),
                _ => vec![Block::Table(sizes::break_even(all, workload))],
            }),
        },
        Section {
            id: "threads",
            title: "Gain from threads",
            introduction: "How many times faster each operation ran than on one thread, with its \
                time on one thread. Short operations have little to gain.",
            blocks: each(&|workload| {
                let many = all.threads.iter().filter(|&&threads| threads > 1);
                many.map(|&t| Block::Table(times::thread_gain(all, workload, t))).collect()
            }),
        },
        Section {
            id: "security",
            title: "Cost against security",
            introduction: "The lattice presets by rising security. A larger ring degree N makes an \
                insecure preset slower, and does not make it secure.",
            blocks: each(&|workload| {
                let table = presets::security_levels(all, workload).map(Block::Table);
                table
                    .into_iter()
                    .chain(figures.ladders(workload).into_iter().map(Block::Figure))
                    .collect()
            }),
        },
        Section {
            id: "scale",
            title: "Scale",
            introduction: "The presets that the scale suite takes to larger n. Its rows are also \
                in the tables of the other sections.",
            blocks: each(&|w| figure(scale.and_then(|s| figures.scale(main, s, w))).collect()),
        },
        Section {
            id: "growth",
            title: "Growth in n",
            introduction: "The exponent e that best fits time = c·n^e over the three largest \
                sizes, beside the one that the algorithm should reach. Fixed costs keep it lower \
                while n is small.",
            blocks: tables(times::growth),
        },
        Section {
            id: "floors",
            title: "Time over floor",
            introduction: "Each time over the price, in the same run, of the primitives that its \
                algorithm cannot avoid. Near 1×, only a faster primitive or another algorithm \
                would help. On several threads the floor is divided among them.",
            blocks: with(
                tables(times::over_floor),
                Block::Folded("What each floor counts", floor_terms.collect()),
            ),
        },
        Section {
            id: "history",
            title: "Over commits",
            introduction: "Median times by the clock, and in P, which evens out the speed of machines.",
            blocks: each(&|workload| {
                let units = [Unit::Nanoseconds, Unit::Pairings].into_iter();
                units.flat_map(|unit| figure(figures.history(history, workload, unit))).collect()
            }),
        },
        Section {
            id: "skipped",
            title: "What a scheme cannot do",
            introduction: "The cases that a scheme refused, in its own words.",
            blocks: vec![Block::Table(presets::skipped(all))],
        },
    ]
}
