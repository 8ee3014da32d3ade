//! Figures as SVG: the one renderer of the files, the report's page and the secrecy page.
//!
//! The page's script hides the lines that the reader did not choose, and zooms in on the rest.
//! For that, each line names its preset in `data-preset`, and each tick and point keeps its
//! [places](super::axis) in `data-at`.

use super::axis::{Axis, Tick};
use super::{Figure, Horizontal, Line, Panel, STYLE, Stroke, Style};
use crate::estimate::{Basis, Estimate};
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

/// Outlines around the origin: circle, square, triangle, diamond, wedge, cross.
pub(super) const MARKERS: [&str; 6] = [
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0z",
    "m-3.2-3.2h6.4v6.4h-6.4z",
    "m0-4.4l4.2 7.4h-8.4z",
    "m0-4.6l4.2 4.6l-4.2 4.6l-4.2-4.6z",
    "m0 4.4l4.2-7.4h-8.4z",
    "m-1.4-4.2h2.8v2.8h2.8v2.8h-2.8v2.8h-2.8v-2.8h-2.8v-2.8h2.8z",
];

/// Where a figure is shown.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Medium {
    /// On its own, with its style sheet and a background in light and in dark.
    File,
    /// In the page, with panels that fit a phone and every tick that a zoom could need.
    Page,
}

impl Medium {
    /// `markup` that depends on the zoom. The page leaves it out, since its script sets it.
    fn unless_zoomed(self, markup: String) -> String {
        if self == Self::File { markup } else { String::new() }
    }
}

impl Figure {
    pub fn to_svg(&self, medium: Medium) -> String {
        let columns = if matches!(self.panels.len(), 1 | 2 | 4) { 2 } else { 3 };
        let width = columns as f64 * PANEL_WIDTH;
        let is_wide = self.panels.len() == 1 && medium == Medium::File;
        let legend = self.legend();
        let longest = legend.iter().map(|style| style.short_label.chars().count()).max();
        let key_width = 50.0 + 6.4 * longest.unwrap_or(0) as f64;
        let legend_columns = ((width / key_width) as usize).max(1);
        let legend_top = TITLE_HEIGHT + self.panels.len().div_ceil(columns) as f64 * PANEL_HEIGHT;
        let height =
            legend_top + (legend.len().div_ceil(legend_columns) + 1) as f64 * LEGEND_HEIGHT;

        let mut svg = format!(
            "{SIGNATURE} role=\"img\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\">\n<title>{}</title>\n<style>{}</style>\n\
             <rect class=\"paper\" width=\"{width}\" height=\"{height}\"/>\n{}\n",
            xml(&self.title),
            if medium == Medium::File { STYLE } else { "" },
            text("heading", 12.0, 24.0, &clipped(&self.title, 38 * columns)),
        );
        for (i, panel) in self.panels.iter().enumerate() {
            let (column, row) = ((i % columns) as f64, (i / columns) as f64);
            let at = (column * PANEL_WIDTH, TITLE_HEIGHT + row * PANEL_HEIGHT);
            let body = panel.draw(if is_wide { width } else { PANEL_WIDTH }, medium);
            svg += &(group("class=\"panel\"", &moved_to(at), &body) + "\n");
        }
        for (i, style) in legend.iter().enumerate() {
            let (column, row) = ((i % legend_columns) as f64, (i / legend_columns) as f64);
            let x = 12.0 + column * (width / legend_columns as f64).floor();
            let marker = group("", &moved_to((16.0, 7.0)), &style.marker());
            let sample = style.line("M0 7L32 7", &marker);
            let key = sample + &text("", 38.0, 11.0, &style.short_label);
            let y = legend_top + 6.0 + row * LEGEND_HEIGHT;
            svg += &group("class=\"key\"", &moved_to((x, y)), &key);
        }
        let mut points = self.panels.iter().flat_map(|p| &p.lines).flat_map(|line| &line.points);
        if points.any(|(_, y)| y.basis == Basis::Borrowed) {
            let meaning = "‡ has few rounds, and borrows its bar from other times.";
            svg += &text("tick", 12.0, height - 4.0, meaning);
        }
        svg + "\n</svg>\n"
    }
}

impl Panel {
    fn draw(&self, width: f64, medium: Medium) -> String {
        let right = width - RIGHT;
        let points = || self.lines.iter().flat_map(|line| &line.points);
        let across = Axis::horizontal(&self.horizontal, points().map(|p| p.0), LEFT, right);
        let ends = points().flat_map(|(_, y)| [y.low, y.high]);
        let up = Axis::vertical(self.unit, ends, self.spare_decades, BOTTOM, TOP);

        let mut svg = text("title", LEFT, TOP - 10.0, &clipped(&self.title, 36));
        svg += &text("tick middle", (LEFT + right) / 2.0, BOTTOM + 33.0, self.horizontal.name());
        svg += &up.draw("up", medium, |pixel, label| {
            let label = text("tick end", LEFT - 6.0, 4.0, label);
            ((0.0, pixel), format!("<path class=\"grid\" d=\"M{LEFT} 0H{right}\"/>{label}"))
        });
        svg += &across.draw("across", medium, |pixel, label| {
            let label = text("tick middle", 0.0, BOTTOM + 16.0, label);
            ((pixel, 0.0), format!("<path class=\"grid\" d=\"M0 {TOP}V{BOTTOM}\"/>{label}"))
        });
        svg.extend(self.lines.iter().map(|line| self.draw_line(line, &across, &up, medium)));
        format!(
            "<svg class=\"hs-plot\" role=\"img\" aria-label=\"{}\" width=\"{width}\" \
             height=\"{PANEL_HEIGHT}\" viewBox=\"0 0 {width} {PANEL_HEIGHT}\">{svg}</svg>",
            xml(&self.title)
        )
    }

    fn draw_line(&self, line: &Line, across: &Axis, up: &Axis, medium: Medium) -> String {
        let (mut path, mut points) = (Vec::new(), String::new());
        for &(x, y) in &line.points {
            let place = self.horizontal.place(x);
            let [low, mid, high] = [y.low, y.mid, y.high].map(f64::log10);
            let at = (across.pixel(place), up.pixel(mid));
            let mut body = format!("<title>{}</title>", xml(&self.tooltip(line, x, y)));
            if y.low < y.high {
                let [below, above] = [low, high].map(|end| up.pixel(end) - at.1);
                let bar = format!("M-3 {below:.1}h6m-3 0V{above:.1}m-3 0h6");
                body += &format!("<path class=\"bars\" d=\"{}\"/>", medium.unless_zoomed(bar));
            }
            if y.basis == Basis::Borrowed {
                body += &text("tick", 5.0, -3.0, y.basis.mark());
            }
            let places = format!("data-at=\"{place:.3} {low:.3} {mid:.3} {high:.3}\"");
            body += &line.style.marker();
            points += &group(&places, &medium.unless_zoomed(moved_to(at)), &body);
            path.push(format!("{:.1} {:.1}", at.0, at.1));
        }
        line.style.line(&medium.unless_zoomed(format!("M{}", path.join("L"))), &points)
    }

    fn tooltip(&self, line: &Line, x: f64, y: Estimate) -> String {
        let format = |value| self.unit.format(value);
        let range = if y.low < y.high { format!(" ({})", y.range(format)) } else { String::new() };
        let kind = match self.horizontal {
            Horizontal::Log(_) => "n =",
            Horizontal::Commits(_) => "commit",
        };
        let (label, x) = (&line.style.label, self.horizontal.label(x));
        format!("{label} at {kind} {x}: {}{range}", format(y.mid))
    }
}

impl Axis {
    /// `tick` gives the position and the content of a tick, from its pixel and its label.
    fn draw(
        &self,
        class: &str,
        medium: Medium,
        tick: impl Fn(f64, &str) -> ((f64, f64), String),
    ) -> String {
        let ticks =
            if medium == Medium::File { self.legible() } else { self.ticks.iter().collect() };
        let drawn = ticks.into_iter().map(|Tick { place, room, label }| {
            let (at, body) = tick(self.pixel(*place), label);
            let data = format!("data-at=\"{place:.3}\" data-room=\"{room}\"");
            group(&data, &medium.unless_zoomed(moved_to(at)), &body)
        });
        let ((from, to), drawn) = (self.pixels, drawn.collect::<String>());
        format!("<g class=\"{class}\" data-pixels=\"{from} {to}\">{drawn}</g>")
    }
}

impl Style {
    fn marker(&self) -> String {
        format!("<path class=\"marker\" d=\"{}\"/>", MARKERS[self.shape])
    }

    /// A line along `path`, with the elements `points` over it.
    fn line(&self, path: &str, points: &str) -> String {
        let dashes = if self.stroke == Stroke::Insecure { " stroke-dasharray=\"6 4\"" } else { "" };
        format!(
            "<g class=\"{}\" data-preset=\"{}\"><title>{}</title>\
             <path class=\"line\" d=\"{path}\"{dashes}/>{points}</g>",
            self.classes(),
            self.position,
            xml(&self.label),
        )
    }
}

fn group(attributes: &str, transform: &str, body: &str) -> String {
    format!("<g {attributes}{transform}>{body}</g>")
}

fn moved_to((x, y): (f64, f64)) -> String {
    format!(" transform=\"translate({x:.1} {y:.1})\"")
}

fn text(class: &str, x: f64, y: f64, text: &str) -> String {
    format!("<text class=\"{class}\" x=\"{x:.0}\" y=\"{y:.0}\">{}</text>", xml(text))
}
