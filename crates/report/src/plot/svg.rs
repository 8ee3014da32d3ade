//! Figures as SVG files.

use super::axis::Axis;
use super::{Figure, Horizontal, Panel, STYLE};
use crate::estimate::Estimate;
use crate::text::{clipped, xml};

/// Every SVG file starts with this, which is how a later run knows the plots that it may remove.
pub(crate) const SIGNATURE: &str = "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"hs-plot\"";

const PANEL_WIDTH: f64 = 340.0;
const PANEL_HEIGHT: f64 = 300.0;
/// The margins of the plotting area inside a panel.
const LEFT: f64 = 58.0;
const RIGHT: f64 = 14.0;
const TOP: f64 = 30.0;
const BOTTOM: f64 = PANEL_HEIGHT - 44.0;
const TITLE_HEIGHT: f64 = 36.0;
const LEGEND_HEIGHT: f64 = 20.0;
/// Points nearer than this, in pixels, would hide each other.
const COINCIDENT: f64 = 3.0;
/// How far apart such points are set, and the most width that they take together.
const DODGE: f64 = 6.0;
const DODGE_WIDTH: f64 = 36.0;

impl Figure {
    /// A file that stands alone, with its own background in light and in dark.
    pub fn to_svg(&self) -> String {
        let columns = if matches!(self.panels.len(), 1 | 2 | 4) { 2 } else { 3 };
        let width = columns as f64 * PANEL_WIDTH;
        let panel_width = if self.panels.len() == 1 { width } else { PANEL_WIDTH };
        let legend = self.legend();
        let longest = legend.iter().map(|style| style.short_label.chars().count()).max();
        let entry_width = 50.0 + 6.4 * longest.unwrap_or(0) as f64;
        let legend_columns = ((width / entry_width) as usize).max(1);
        let legend_rows = legend.len().div_ceil(legend_columns);
        let legend_top = TITLE_HEIGHT + self.panels.len().div_ceil(columns) as f64 * PANEL_HEIGHT;
        let height = legend_top + (legend_rows as f64 + 1.0) * LEGEND_HEIGHT;

        let mut svg = format!(
            "{SIGNATURE} role=\"img\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\">\n<title>{}</title>\n<style>{STYLE}</style>\n\
             <rect class=\"paper\" width=\"{width}\" height=\"{height}\"/>\n\
             <text class=\"heading\" x=\"12\" y=\"24\">{}</text>\n",
            xml(&self.title),
            xml(&clipped(&self.title, 38 * columns)),
        );
        let placed = |x: f64, y: f64, body: String| {
            format!("<g transform=\"translate({x} {y})\">{body}</g>\n")
        };
        for (i, panel) in self.panels.iter().enumerate() {
            let (column, row) = ((i % columns) as f64, (i / columns) as f64);
            let body = panel.draw(panel_width - RIGHT);
            svg += &placed(column * PANEL_WIDTH, TITLE_HEIGHT + row * PANEL_HEIGHT, body);
        }
        for (i, style) in legend.iter().enumerate() {
            let (column, row) = ((i / legend_rows) as f64, (i % legend_rows) as f64);
            let label = xml(&style.short_label);
            let entry = format!("{}<text x=\"38\" y=\"11\">{label}</text>", style.sample());
            let x = 12.0 + column * (width / legend_columns as f64).floor();
            svg += &placed(x, legend_top + 6.0 + row * LEGEND_HEIGHT, entry);
        }
        svg + "</svg>\n"
    }
}

impl Panel {
    fn draw(&self, right: f64) -> String {
        let points = || self.lines.iter().flat_map(|line| &line.points);
        let across = Axis::horizontal(&self.horizontal, points().map(|p| p.0), LEFT, right);
        let ends = points().flat_map(|(_, y)| [y.low, y.high]);
        let up = Axis::vertical(self.unit, ends, BOTTOM, TOP);
        let text = |class: &str, x: f64, y: f64, text: &str| {
            format!("<text class=\"{class}\" x=\"{x:.0}\" y=\"{y:.0}\">{}</text>", xml(text))
        };

        let mut svg = text("title", LEFT, TOP - 10.0, &clipped(&self.title, 36));
        let mut grid = String::new();
        for (y, label) in &up.ticks {
            grid += &format!("M{LEFT} {y:.1}H{right}");
            svg += &text("tick end", LEFT - 6.0, y + 4.0, label);
        }
        for (x, label) in &across.ticks {
            grid += &format!("M{x:.1} {TOP}V{BOTTOM}");
            svg += &text("tick middle", *x, BOTTOM + 16.0, label);
        }
        svg += &text("tick middle", (LEFT + right) / 2.0, BOTTOM + 33.0, self.horizontal.name());
        svg += &format!("<path class=\"grid\" d=\"{grid}\"/>");

        for (index, line) in self.lines.iter().enumerate() {
            let (mut path, mut bars, mut markers) = (Vec::new(), String::new(), String::new());
            for &(x, y) in &line.points {
                let at = (across.at(x) + self.dodge(index, x, up.at(y.mid), &up), up.at(y.mid));
                if y.low < y.high {
                    let (left, low, high) = (at.0 - 3.0, up.at(y.low), up.at(y.high));
                    bars += &format!("M{left:.1} {low:.1}h6m-3 0V{high:.1}m-3 0h6");
                }
                markers +=
                    &line.style.marker_at(at.0, at.1, &self.tooltip(&line.style.label, x, y));
                path.push(at);
            }
            svg += &line.style.draw(&path, &bars, &markers);
        }
        svg
    }

    /// How far to the side a point of the line `index` goes, so that those it coincides with show.
    fn dodge(&self, index: usize, x: f64, pixel: f64, up: &Axis) -> f64 {
        let coincides = |&other: &usize| {
            let mut points = self.lines[other].points.iter();
            points.any(|p| p.0 == x && (up.at(p.1.mid) - pixel).abs() < COINCIDENT)
        };
        let crowd: Vec<_> = (0..self.lines.len()).filter(coincides).collect();
        let (place, count) = (crowd.partition_point(|&other| other < index), crowd.len() as f64);
        (place as f64 - (count - 1.0) / 2.0) * DODGE.min(DODGE_WIDTH / count)
    }

    fn tooltip(&self, label: &str, x: f64, y: Estimate) -> String {
        let format = |value| self.unit.format(value);
        let range = if y.low < y.high { format!(" ({})", y.range(format)) } else { String::new() };
        let place = match self.horizontal {
            Horizontal::Log(_) => "n =",
            Horizontal::Commits(_) => "commit",
        };
        format!("{label} at {place} {}: {}{range}", self.horizontal.label(x), format(y.mid))
    }
}
