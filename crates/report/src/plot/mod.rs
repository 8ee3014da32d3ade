//! Line plots on logarithmic axes, drawn as SVG.

mod axis;
mod style;

pub(crate) use axis::{Horizontal, Unit};
pub(crate) use style::{STYLE, Style, colour_class};

use crate::table::Facets;
use crate::text::{clipped, xml};
use axis::Axis;

/// Every SVG file starts with this, which is how a later run knows the plots that it may remove.
pub(crate) const SIGNATURE: &str = "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"hs-plot\"";

const PANEL_WIDTH: f64 = 340.0;
const PANEL_HEIGHT: f64 = 300.0;
/// The edges of the plotting area inside a panel.
const LEFT: f64 = 58.0;
const RIGHT: f64 = PANEL_WIDTH - 14.0;
const TOP: f64 = 30.0;
const BOTTOM: f64 = PANEL_HEIGHT - 44.0;
const TITLE_HEIGHT: f64 = 36.0;
const LEGEND_WIDTH: f64 = 255.0;
const LEGEND_HEIGHT: f64 = 20.0;

/// Panels that share a title and a legend.
pub(crate) struct Figure {
    /// The file's name, without folder or extension.
    pub name: String,
    pub title: String,
    pub facets: Facets,
    pub panels: Vec<Panel>,
}

pub(crate) struct Panel {
    pub title: String,
    pub facets: Facets,
    pub horizontal: Horizontal,
    pub unit: Unit,
    pub lines: Vec<Line>,
}

pub(crate) struct Line {
    pub style: Style,
    /// `(x, y)` by rising `x`, with `y` above zero.
    pub points: Vec<(f64, f64)>,
}

impl Figure {
    /// Drops empty lines and panels, and returns `None` if nothing is left.
    pub fn new(
        name: String,
        title: String,
        facets: Facets,
        mut panels: Vec<Panel>,
    ) -> Option<Self> {
        for panel in &mut panels {
            panel.lines.retain(|line| !line.points.is_empty());
        }
        panels.retain(|panel| !panel.lines.is_empty());
        (!panels.is_empty()).then_some(Self { name, title, facets, panels })
    }

    pub fn path(&self) -> String {
        format!("plots/{}.svg", self.name)
    }

    /// The style of every line, once each.
    pub fn legend(&self) -> Vec<&Style> {
        let lines = self.panels.iter().flat_map(|panel| &panel.lines);
        let mut styles: Vec<_> = lines.map(|line| &line.style).collect();
        styles.sort_by_key(|style| style.position);
        styles.dedup_by(|a, b| a.label == b.label);
        styles
    }

    /// A file that stands alone, with its own background in light and in dark.
    pub fn to_svg(&self) -> String {
        let columns = if matches!(self.panels.len(), 1 | 2 | 4) { 2 } else { 3 };
        let width = columns as f64 * PANEL_WIDTH;
        let legend = self.legend();
        let legend_columns = (width / LEGEND_WIDTH) as usize;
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
            svg += &placed(column * PANEL_WIDTH, TITLE_HEIGHT + row * PANEL_HEIGHT, panel.draw());
        }
        for (i, style) in legend.iter().enumerate() {
            let (column, row) = ((i / legend_rows) as f64, (i % legend_rows) as f64);
            let label = xml(&style.short_label());
            let entry = format!("{}<text x=\"38\" y=\"11\">{label}</text>", style.sample());
            let x = 12.0 + column * (width / legend_columns as f64).floor();
            svg += &placed(x, legend_top + 6.0 + row * LEGEND_HEIGHT, entry);
        }
        svg + "</svg>\n"
    }
}

impl Panel {
    /// An element for a page that has [`STYLE`].
    pub fn to_inline_svg(&self) -> String {
        let (label, body) = (xml(&self.title), self.draw());
        format!(
            "<svg class=\"hs-plot\" role=\"img\" aria-label=\"{label}\" \
             viewBox=\"0 0 {PANEL_WIDTH} {PANEL_HEIGHT}\">{body}</svg>"
        )
    }

    fn draw(&self) -> String {
        let points = || self.lines.iter().flat_map(|line| &line.points);
        let across = Axis::horizontal(&self.horizontal, points().map(|p| p.0), LEFT, RIGHT);
        let up = Axis::vertical(self.unit, points().map(|p| p.1), BOTTOM, TOP);
        let text = |class: &str, x: f64, y: f64, text: &str| {
            format!("<text class=\"{class}\" x=\"{x:.0}\" y=\"{y:.0}\">{}</text>", xml(text))
        };

        let mut svg = text("title", LEFT, TOP - 10.0, &clipped(&self.title, 36));
        let mut grid = String::new();
        for (y, label) in &up.ticks {
            grid += &format!("M{LEFT} {y:.1}H{RIGHT}");
            svg += &text("tick end", LEFT - 6.0, y + 4.0, label);
        }
        for (x, label) in &across.ticks {
            grid += &format!("M{x:.1} {TOP}V{BOTTOM}");
            svg += &text("tick middle", *x, BOTTOM + 16.0, label);
        }
        svg += &text("tick middle", (LEFT + RIGHT) / 2.0, BOTTOM + 33.0, self.horizontal.name());
        svg += &format!("<path class=\"grid\" d=\"{grid}\"/>");
        for line in &self.lines {
            let at: Vec<_> = line.points.iter().map(|&(x, y)| (across.at(x), up.at(y))).collect();
            let values = line.points.iter().map(|&(_, y)| self.unit.format(y));
            let tooltip =
                format!("{}: {}", line.style.label, values.collect::<Vec<_>>().join(", "));
            svg += &line.style.draw(&at, &at, &tooltip);
        }
        svg
    }
}
