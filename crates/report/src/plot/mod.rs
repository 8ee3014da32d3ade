//! Line plots on logarithmic axes, with a bar for each point's uncertainty.
//!
//! A [`Figure`] describes one. `svg` draws it for the screen, and `tex` hands it to pgfplots.

mod axis;
mod style;
mod svg;

pub(crate) use axis::{Horizontal, Unit};
pub(crate) use style::{STYLE, Stroke, Style};
pub(crate) use svg::{Medium, SIGNATURE};

use crate::estimate::Estimate;
use crate::record::Preset;
use crate::table::{Facets, Note};
use crate::words;

/// Panels that share a title and a legend.
pub(crate) struct Figure {
    /// The file's name, without folder or extension.
    pub name: String,
    pub title: String,
    pub facets: Facets,
    pub panels: Vec<Panel>,
    pub notes: Vec<Note>,
}

pub(crate) struct Panel {
    pub title: String,
    pub horizontal: Horizontal,
    pub unit: Unit,
    pub lines: Vec<Line>,
    /// How far up and down the page's controls can move the points.
    pub spare_decades: i32,
}

pub(crate) struct Line {
    pub style: Style,
    /// `(x, y)` by rising `x`, with `y` above zero.
    pub points: Vec<(f64, Estimate)>,
}

impl Figure {
    /// Drops empty lines and panels, and returns `None` if nothing is left.
    pub fn pruned(mut self) -> Option<Self> {
        for panel in &mut self.panels {
            panel.lines.retain(|line| !line.points.is_empty());
        }
        self.panels.retain(|panel| !panel.lines.is_empty());
        (!self.panels.is_empty()).then_some(self)
    }

    /// The figure with the lines and notes of `presets` alone, [`pruned`](Self::pruned).
    pub fn only(mut self, presets: &[&Preset]) -> Option<Self> {
        let labels: Vec<_> = presets.iter().map(|preset| preset.label()).collect();
        for panel in &mut self.panels {
            panel.lines.retain(|line| labels.contains(&line.style.label));
        }
        self.notes.retain(|note| note.preset.as_ref().is_none_or(|label| labels.contains(label)));
        self.pruned()
    }

    pub fn path(&self) -> String {
        format!("plots/{}.svg", self.name)
    }

    /// The style of every line, once each.
    pub fn legend(&self) -> Vec<&Style> {
        let lines = self.panels.iter().flat_map(|panel| &panel.lines);
        let mut styles: Vec<_> = lines.map(|line| &line.style).collect();
        styles.sort_by_key(|style| style.position);
        styles.dedup_by_key(|style| style.position);
        styles
    }
}

impl Panel {
    /// A panel whose horizontal axis is logarithmic and named `axis`.
    pub fn against(axis: &'static str, title: &str, unit: Unit, lines: Vec<Line>) -> Self {
        Self {
            title: words::heading(title),
            horizontal: Horizontal::Log(axis),
            unit,
            lines,
            spare_decades: 0,
        }
    }
}
