//! How a preset looks: its scheme's colour, a marker, and dashes if it is insecure or unreviewed.

use super::svg::MARKERS;
use crate::record::Preset;
use crate::text::clipped;

/// The style sheet of every plot, with the colours that the page's tables share.
pub(crate) const STYLE: &str = include_str!("plot.css");

/// How many colours the style sheet has, `c0` onwards.
const COLOURS: usize = 9;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stroke {
    Solid,
    Unreviewed,
    Insecure,
}

#[derive(Clone)]
pub(crate) struct Style {
    pub label: String,
    /// The label cut to fit a legend. The cut spares the mark at its end.
    pub short_label: String,
    /// The preset's place in the legend.
    pub position: usize,
    pub colour: usize,
    pub shape: usize,
    pub stroke: Stroke,
}

impl Style {
    /// The style of `preset` in a report on `presets`.
    pub fn of(preset: &Preset, presets: &[Preset]) -> Self {
        let before = || presets.iter().take_while(|other| other.name() != preset.name());
        let siblings = before().filter(|other| other.scheme == preset.scheme).count();
        let schemes = presets.chunk_by(|a, b| a.scheme == b.scheme);
        let scheme = schemes.take_while(|same| same[0].scheme != preset.scheme).count();
        let stroke = match preset.unreviewed {
            _ if preset.is_insecure() => Stroke::Insecure,
            Some(_) => Stroke::Unreviewed,
            None => Stroke::Solid,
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
        }
    }

    /// Its classes in the style sheet.
    pub fn classes(&self) -> String {
        let stroke = match self.stroke {
            Stroke::Solid => "",
            Stroke::Unreviewed => " unreviewed",
            Stroke::Insecure => " insecure",
        };
        format!("c{}{stroke}", self.colour)
    }
}
