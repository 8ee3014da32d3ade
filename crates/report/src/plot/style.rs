//! How a preset looks: its scheme's colour, a marker, and dashes if it is insecure or unreviewed.

use serde::Serialize;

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

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stroke {
    Solid,
    Unreviewed,
    Insecure,
}

#[derive(Clone, Serialize)]
pub(crate) struct Style {
    pub label: String,
    /// The label cut to fit a legend. The cut spares the mark at its end.
    pub short_label: String,
    /// The preset's place in the legend.
    #[serde(skip)]
    pub position: usize,
    #[serde(skip)]
    pub colour: usize,
    #[serde(skip)]
    pub shape: usize,
    #[serde(skip)]
    pub stroke: Stroke,
    classes: String,
    marker: &'static str,
}

impl Style {
    /// The style of `preset` in a report on `presets`.
    pub fn of(preset: &Preset, presets: &[Preset]) -> Self {
        let before = || presets.iter().take_while(|other| other.name() != preset.name());
        let siblings = before().filter(|other| other.scheme == preset.scheme).count();
        let schemes = presets.chunk_by(|a, b| a.scheme == b.scheme);
        let scheme = schemes.take_while(|same| same[0].scheme != preset.scheme).count();
        let (stroke, class) = match preset.unreviewed {
            _ if preset.is_insecure() => (Stroke::Insecure, " insecure"),
            Some(_) => (Stroke::Unreviewed, " unreviewed"),
            None => (Stroke::Solid, ""),
        };
        // Shapes differ between schemes too, for print without colour.
        let (colour, shape) = (scheme % COLOURS, (scheme + siblings) % MARKERS.len());
        let name = clipped(&format!("{}/{}", preset.scheme, preset.preset), 30);
        let mark = preset.mark().map(|mark| format!(" ({})", clipped(&mark, 60)));
        Self {
            label: preset.label(),
            short_label: name + &mark.unwrap_or_default(),
            position: before().count(),
            colour,
            shape,
            stroke,
            classes: format!("c{colour}{class}"),
            marker: MARKERS[shape],
        }
    }

    /// A piece of the line, 32 by 14 pixels, for a legend.
    pub(super) fn sample(&self) -> String {
        self.draw(&[(0.0, 7.0), (32.0, 7.0)], "", &self.marker_at(16.0, 7.0, &self.label))
    }

    pub(super) fn marker_at(&self, x: f64, y: f64, tooltip: &str) -> String {
        let (shape, tooltip) = (self.marker, xml(tooltip));
        format!(
            "<path class=\"marker\" d=\"M{x:.1} {y:.1}{shape}\"><title>{tooltip}</title></path>"
        )
    }

    /// A line through `points`, with the path `bars` and the elements `markers` over it.
    pub(super) fn draw(&self, points: &[(f64, f64)], bars: &str, markers: &str) -> String {
        let line: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1} {y:.1}")).collect();
        let dashes = if self.stroke == Stroke::Insecure { " stroke-dasharray=\"6 4\"" } else { "" };
        format!(
            "<g class=\"{}\"><title>{}</title><path class=\"line\" d=\"M{}\"{dashes}/>\
             <path class=\"bars\" d=\"{bars}\"/>{markers}</g>",
            self.classes,
            xml(&self.label),
            line.join("L"),
        )
    }
}
