//! Figures in pgfplots.

use super::footnotes;
use crate::estimate::Basis;
use crate::plot::{Figure, Line, Panel, Stroke, Style, Unit};
use crate::text::{clipped, latex};

/// The light colours of `plot.css`, and marks like its markers.
const COLOURS: [u32; 9] =
    [0x767676, 0x009e73, 0x0072b2, 0xd55e00, 0xcc79a7, 0xe69f00, 0x1b1f24, 0x56b4e9, 0x882255];
const MARKS: [&str; 6] = ["*", "square*", "triangle*", "diamond*", "pentagon*", "oplus*"];

pub(super) fn source(figure: &Figure) -> String {
    let size = match figure.panels.len() {
        1 => "width=0.62\\linewidth, height=0.28\\linewidth",
        _ => "width=0.235\\linewidth, height=0.2\\linewidth",
    };
    let panels: Vec<_> = figure.panels.iter().map(|content| panel(content, size)).collect();
    let legend: Vec<_> = figure.legend().into_iter().map(legend_entry).collect();
    format!(
        "\\begin{{figure}}\n\\centering\\scriptsize\n{}\n\\par\\smallskip\n{}\n\\par\n{}\
         \\caption{{{}}}\\label{{fig:{}}}\n\\end{{figure}}\n",
        panels.join("\n"),
        legend.join("\\quad\n"),
        footnotes(&figure.notes),
        latex(&figure.title),
        figure.name,
    )
}

fn panel(panel: &Panel, size: &str) -> String {
    let (unit, divisor) = match panel.unit {
        Unit::Nanoseconds => ("ms", 1e6),
        Unit::Bytes => ("bytes", 1.0),
        Unit::Pairings => ("P", 1.0),
    };
    let plot = |line: &Line| {
        let points = line.points.iter().map(|&(x, y)| {
            let y = y.over(divisor);
            let (above, below) = (y.high - y.mid, y.mid - y.low);
            format!("  ({x},{:.5e}) += (0,{above:.5e}) -= (0,{below:.5e})\n", y.mid)
        });
        let bars = match panel.unit {
            Unit::Bytes => "",
            _ => ", error bars/.cd, y dir=both, y explicit, error bar style={solid}",
        };
        let borrowed = line.points.iter().filter(|(_, y)| y.basis == Basis::Borrowed);
        let marks = borrowed.map(|(x, y)| {
            format!("\\node[right] at (axis cs:{x},{:.5e}) {{\\tiny\\ddag}};\n", y.mid / divisor)
        });
        let marks: String = marks.collect();
        let (options, points) = (options(&line.style), points.collect::<String>());
        format!("\\addplot[{options}{bars}] coordinates {{\n{points}}};\n{marks}")
    };
    format!(
        "\\begin{{tikzpicture}}\n\\begin{{loglogaxis}}[scale only axis, {size}, grid=major,\n  \
         grid style={{black!12}}, max space between ticks=22,{}\n  \
         title={{{} ({unit})}}, title style={{yshift=-1.5ex}}, xlabel={{{}}}]\n\
         {}\\end{{loglogaxis}}\n\\end{{tikzpicture}}",
        ticks(panel),
        latex(&clipped(&panel.title, 36)),
        panel.horizontal.name(),
        panel.lines.iter().map(plot).collect::<String>(),
    )
}

/// Over a short range pgfplots would print fractional powers of ten, so ticks are named there.
fn ticks(panel: &Panel) -> String {
    let points = || panel.lines.iter().flat_map(|line| &line.points);
    let span = |values: Vec<f64>| {
        values.iter().copied().fold(0.0, f64::max) / values.into_iter().fold(f64::MAX, f64::min)
    };
    let mut options = String::new();
    if span(points().map(|p| p.0).collect()) < 100.0 {
        let mut sizes: Vec<_> = points().map(|p| p.0 as u64).collect();
        sizes.sort_unstable();
        sizes.dedup();
        let list = sizes.iter().map(u64::to_string).collect::<Vec<_>>().join(",");
        options += &format!(" xtick={{{list}}}, xticklabels={{{list}}},");
    }
    if span(points().map(|p| p.1.mid).collect()) < 100.0 {
        options += " log plot exponent style/.style={/pgf/number format/precision=1},";
    }
    options
}

fn options(style: &Style) -> String {
    let [_, red, green, blue] = COLOURS[style.colour].to_be_bytes();
    let (stroke, fill) = match style.stroke {
        Stroke::Solid => ("solid", ""),
        Stroke::Unreviewed => ("densely dotted", ""),
        Stroke::Insecure => ("dashed", ", fill=white"),
    };
    format!(
        "color={{rgb,255:red,{red};green,{green};blue,{blue}}}, semithick, {stroke}, mark={}, \
         mark size=1.6pt, mark options={{solid{fill}}}",
        MARKS[style.shape],
    )
}

fn legend_entry(style: &Style) -> String {
    format!(
        "\\mbox{{\\tikz[baseline=-0.6ex]\\draw[{}, mark indices={{2}}] \
         plot coordinates {{(0,0) (0.3,0) (0.6,0)}}; {}}}",
        options(style),
        latex(&style.short_label),
    )
}
