//! A table that does not know whether it will be Markdown, HTML or LaTeX.

use hs_text::units;
use serde::Serialize;

use crate::estimate::{Basis, Estimate, tie_letters};
use crate::record::{Preset, Time};
use crate::view::Setting;
use crate::words;

/// Beyond this margin, in percent, an interval is too lopsided to be written with ±.
const WIDEST_MARGIN: f64 = 50.0;

/// The choices on the page that something belongs to. `None` belongs to every choice.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Facets {
    pub workload: Option<String>,
    pub n: Option<u64>,
    pub threads: Option<u32>,
    /// A preset's label.
    pub preset: Option<String>,
}

impl Facets {
    pub fn workload(workload: &str) -> Self {
        Self { workload: Some(workload.into()), ..Self::default() }
    }

    pub fn setting(Setting { workload, n, threads }: Setting) -> Self {
        Self { n: Some(n), ..Self::workload(workload).on(threads) }
    }

    pub fn preset(preset: &Preset) -> Self {
        Self { preset: Some(preset.label()), ..Self::default() }
    }

    pub fn on(self, threads: u32) -> Self {
        Self { threads: Some(threads), ..self }
    }
}

/// A remark under a table or a figure, such as why a preset is not in it.
#[derive(Clone, Serialize)]
pub(crate) struct Note {
    /// The label of the preset that it is about.
    pub preset: Option<String>,
    pub text: String,
}

impl Note {
    pub fn general(text: impl Into<String>) -> Self {
        Self { preset: None, text: text.into() }
    }

    pub fn on(preset: &Preset, text: impl Into<String>) -> Self {
        Self { preset: Some(preset.label()), text: text.into() }
    }

    /// One sentence for each remark, after all the presets that it is made of.
    pub fn sentences(notes: &[Self]) -> Vec<String> {
        let sentence = |(i, Self { text, .. }): (usize, &Self)| {
            let is_alike = |other: &&Self| other.text == *text;
            if notes[..i].iter().any(|earlier| is_alike(&earlier)) {
                return None;
            }
            let alike = notes.iter().filter(is_alike);
            let presets: Vec<_> = alike.filter_map(|note| note.preset.as_deref()).collect();
            let subjects = presets.join(", ");
            Some(if presets.is_empty() { text.clone() } else { format!("{subjects}: {text}.") })
        };
        notes.iter().enumerate().filter_map(sentence).collect()
    }
}

#[derive(Serialize)]
pub(crate) struct TextTable {
    pub title: String,
    pub facets: Facets,
    pub columns: Vec<String>,
    pub rows: Vec<(Facets, Vec<Cell>)>,
    pub notes: Vec<Note>,
    /// Whether the rows compete, so that ties within a column are marked.
    pub ranked: bool,
}

impl TextTable {
    pub fn new(title: impl Into<String>, facets: Facets, columns: &[&[&str]]) -> Self {
        let columns = columns.concat().into_iter().map(words::heading).collect();
        let (rows, notes) = (Vec::new(), Vec::new());
        Self { title: title.into(), facets, columns, rows, notes, ranked: false }
    }

    pub fn push(&mut self, facets: Facets, cells: impl IntoIterator<Item = Cell>) {
        self.rows.push((facets, cells.into_iter().collect()));
    }

    /// The notes, after one for each mark that a cell has.
    pub fn all_notes(&self) -> Vec<Note> {
        let cells = self.lines().concat().concat();
        let marks = Basis::MARKS.into_iter().filter(|(mark, _)| cells.contains(mark));
        let marks = marks.map(|(mark, meaning)| Note::general(format!("{mark} {meaning}")));
        marks.chain(self.notes.iter().cloned()).collect()
    }

    /// Adds a row of `head` and `rest`, unless all of `rest` is missing. Says whether it did.
    pub fn push_any<const N: usize>(
        &mut self,
        facets: Facets,
        head: [Cell; N],
        rest: impl IntoIterator<Item = Option<Cell>>,
    ) -> bool {
        let rest: Vec<_> = rest.into_iter().collect();
        let any = rest.iter().any(Option::is_some);
        if any {
            self.push(facets, head.into_iter().chain(rest.into_iter().map(Cell::or_missing)));
        }
        any
    }

    /// Whether a column holds numbers, and so is aligned right.
    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|(_, cells)| cells[column].value.is_some())
    }

    /// Each cell on one line, with the letters of its ties: `6.04 ms ±3% =a`.
    pub fn lines(&self) -> Vec<Vec<String>> {
        let line = |(_, cells): &(_, Vec<Cell>)| cells.iter().map(Cell::line).collect();
        let mut lines: Vec<Vec<_>> = self.rows.iter().map(line).collect();
        for column in (0..self.columns.len()).filter(|_| self.ranked) {
            let estimates: Vec<_> = self.rows.iter().map(|(_, row)| row[column].estimate).collect();
            for (line, letters) in lines.iter_mut().zip(tie_letters(&estimates)) {
                if !letters.is_empty() {
                    line[column] += &format!(" ={letters}");
                }
            }
        }
        lines
    }
}

#[derive(Default, Serialize)]
pub(crate) struct Cell {
    pub text: String,
    /// Lesser text that follows the main text.
    pub aside: Option<String>,
    /// What the cell is sorted by, and exported as.
    pub value: Option<f64>,
    /// The unit of `value`.
    pub unit: Option<&'static str>,
    pub estimate: Option<Estimate>,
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
        Self::text(preset.label())
    }

    pub fn count(count: u64) -> Self {
        Self::number(count as f64, units::count(count))
    }

    /// A figure with its range as the aside.
    pub fn estimate(estimate: Estimate, format: impl Fn(f64) -> String) -> Self {
        let is_lone = estimate.basis == Basis::Samples && estimate.low == estimate.high;
        let range = if is_lone { "no range†".into() } else { estimate.range(&format) };
        Self {
            aside: Some(range),
            estimate: Some(estimate),
            ..Self::number(estimate.mid, format(estimate.mid))
        }
    }

    pub fn median(row: &Time) -> Self {
        Self::estimate(Estimate::of(row), units::duration).unit("ns")
    }

    pub fn bytes(bytes: u64) -> Self {
        Self::number(bytes as f64, units::bytes(bytes)).unit("bytes")
    }

    pub fn bits(bits: u32) -> Self {
        let text = if bits == 0 { "none".into() } else { format!("{bits} bits") };
        Self::number(bits.into(), text).unit("bits")
    }

    pub fn unit(self, unit: &'static str) -> Self {
        Self { unit: Some(unit), ..self }
    }

    pub fn aside(self, aside: impl Into<String>) -> Self {
        Self { aside: Some(aside.into()), ..self }
    }

    /// The cell where there is no room for an aside in smaller type.
    pub fn line(&self) -> String {
        let Self { text, aside, estimate, .. } = self;
        match (estimate, aside) {
            (Some(estimate), _)
                if estimate.low == estimate.high && estimate.basis == Basis::Samples =>
            {
                format!("{text}†")
            }
            (Some(estimate), _) if estimate.margin() <= WIDEST_MARGIN => {
                format!("{text} ±{}%{}", estimate.margin(), estimate.basis.mark())
            }
            (_, Some(aside)) => format!("{text} ({aside})"),
            (_, None) => text.clone(),
        }
    }
}
