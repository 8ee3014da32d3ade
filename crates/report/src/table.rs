//! A table that does not know whether it will be Markdown or HTML.

use crate::record::{Case, Preset, Time};
use crate::units;

/// The choices on the page that something belongs to. `None` belongs to every choice.
#[derive(Clone, Default)]
pub(crate) struct Facets {
    pub workload: Option<String>,
    pub operation: Option<String>,
    pub n: Option<u64>,
    pub threads: Option<u32>,
}

impl Facets {
    pub fn workload(workload: &str) -> Self {
        Self { workload: Some(workload.into()), ..Self::default() }
    }

    pub fn operation(operation: &str) -> Self {
        Self { operation: Some(operation.into()), ..Self::default() }
    }

    pub fn n(case: &Case) -> Self {
        Self { n: Some(case.n), ..Self::default() }
    }

    pub fn on(self, threads: u32) -> Self {
        Self { threads: Some(threads), ..self }
    }
}

pub(crate) struct Table {
    pub title: String,
    pub facets: Facets,
    pub columns: Vec<String>,
    pub rows: Vec<(Facets, Vec<Cell>)>,
}

impl Table {
    pub fn new(title: impl Into<String>, facets: Facets, columns: &[&[&str]]) -> Self {
        let columns = columns.concat().into_iter().map(String::from).collect();
        Self { title: title.into(), facets, columns, rows: Vec::new() }
    }

    pub fn push(&mut self, facets: Facets, cells: impl IntoIterator<Item = Cell>) {
        self.rows.push((facets, cells.into_iter().collect()));
    }

    /// Adds a row of `head` and `rest`, unless all of `rest` is missing.
    pub fn push_any<const N: usize>(
        &mut self,
        facets: Facets,
        head: [Cell; N],
        rest: impl IntoIterator<Item = Option<Cell>>,
    ) {
        let rest: Vec<_> = rest.into_iter().collect();
        if rest.iter().any(Option::is_some) {
            self.push(facets, head.into_iter().chain(rest.into_iter().map(Cell::or_missing)));
        }
    }

    /// Whether a column holds numbers, and so is aligned right and sorted by value.
    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|(_, cells)| cells[column].value.is_some())
    }
}

#[derive(Default)]
pub(crate) struct Cell {
    pub text: String,
    /// Lesser text that follows the main text.
    pub aside: Option<String>,
    /// What the cell is sorted by.
    pub value: Option<f64>,
    /// The preset that the cell names, whose colour it shows.
    pub preset: Option<Preset>,
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn number(value: f64, text: String) -> Self {
        Self { value: Some(value), ..Self::text(text) }
    }

    pub fn or_missing(cell: Option<Self>) -> Self {
        cell.unwrap_or_else(|| Self::text("–"))
    }

    pub fn preset(preset: &Preset) -> Self {
        Self { preset: Some(preset.clone()), ..Self::text(preset.label()) }
    }

    pub fn count(count: u64) -> Self {
        Self::number(count as f64, units::count(count))
    }

    pub fn duration(ns: f64) -> Self {
        Self::number(ns, units::duration(ns))
    }

    pub fn median(row: &Time) -> Self {
        Self::duration(row.median_ns)
    }

    pub fn bytes(bytes: u64) -> Self {
        Self::number(bytes as f64, units::bytes(bytes))
    }

    pub fn ratio(ratio: f64) -> Self {
        Self::number(ratio, format!("{}×", units::number(ratio)))
    }

    pub fn bits(bits: u32) -> Self {
        let text = if bits == 0 { "none".into() } else { format!("{bits} bits") };
        Self::number(bits.into(), text)
    }

    pub fn aside(self, aside: impl Into<String>) -> Self {
        Self { aside: Some(aside.into()), ..self }
    }
}
