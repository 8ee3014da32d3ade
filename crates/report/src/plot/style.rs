//! How a preset looks: its scheme's colour, a marker of its own, and dashes if it is marked.

use crate::record::Preset;
use crate::text::{clipped, xml};

/// The style sheet of every plot, with the colours that the page's tables share.
pub(crate) const STYLE: &str = include_str!("plot.css");

/// How many colours the style sheet has, `c0` onwards.
const COLOURS: usize = 9;

/// Outlines around the current point: circle, square, triangle, diamond, wedge, cross.
const MARKERS: [&str; 6] = [
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0z",
    "m-3.2-3.2h6.4v6.4h-6.4z",
    "m0-4.4l4.2 7.4h-8.4z",
    "m0-4.6l4.2 4.6l-4.2 4.6l-4.2-4.6z",
    "m0 4.4l4.2-7.4h-8.4z",
    "m-1.4-4.2h2.8v2.8h2.8v2.8h-2.8v2.8h-2.8v-2.8h-2.8v-2.8h2.8z",
];

/// The class that gives a scheme its colour, by its place among `presets`.
pub(crate) fn colour_class(scheme: &str, presets: &[Preset]) -> String {
    let schemes = presets.chunk_by(|a, b| a.scheme == b.scheme);
    format!("c{}", schemes.take_while(|same| same[0].scheme != scheme).count() % COLOURS)
}

#[derive(Clone)]
pub(crate) struct Style {
    pub label: String,
    /// The preset's place in the legend.
    pub position: usize,
    classes: String,
    marker: &'static str,
}

impl Style {
    /// The style of `preset` in a report on `presets`.
    pub fn of(preset: &Preset, presets: &[Preset]) -> Self {
        let before = || presets.iter().take_while(|other| other.name() != preset.name());
        let siblings = before().filter(|other| other.scheme == preset.scheme).count();
        let dashes = match preset.mark() {
            Some(_) if preset.is_insecure() => " insecure",
            Some(_) => " unreviewed",
            None => "",
        };
        Self {
            label: preset.label(),
            position: before().count(),
            classes: colour_class(&preset.scheme, presets) + dashes,
            marker: MARKERS[siblings % MARKERS.len()],
        }
    }

    /// The label cut to fit a legend. The cut spares the mark at its end.
    pub fn short_label(&self) -> String {
        match self.label.rsplit_once(" (") {
            Some((name, mark)) if mark.len() < 20 => {
                format!("{} ({mark}", clipped(name, 34 - mark.len()))
            }
            _ => clipped(&self.label, 36),
        }
    }

    /// A piece of the line, 32 by 14 pixels, for a legend.
    pub fn sample(&self) -> String {
        self.draw(&[(0.0, 7.0), (32.0, 7.0)], &[(16.0, 7.0)], &self.label)
    }

    pub(super) fn draw(
        &self,
        line: &[(f64, f64)],
        markers: &[(f64, f64)],
        tooltip: &str,
    ) -> String {
        let line: Vec<_> = line.iter().map(|(x, y)| format!("{x:.1} {y:.1}")).collect();
        let markers = markers.iter().map(|(x, y)| format!("M{x:.1} {y:.1}{}", self.marker));
        let dashes =
            if self.classes.ends_with("insecure") { " stroke-dasharray=\"6 4\"" } else { "" };
        format!(
            "<g class=\"{}\"><title>{}</title><path class=\"line\" d=\"M{}\"{dashes}/>\
             <path class=\"marker\" d=\"{}\"/></g>",
            self.classes,
            xml(tooltip),
            line.join("L"),
            markers.collect::<String>(),
        )
    }
}
