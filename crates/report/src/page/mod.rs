//! The report as one HTML file that needs no network.
//!
//! The markup holds the prose, the controls, and every figure as SVG in a template. Every table
//! travels as JSON. The script shows those that the reader chose. It makes nodes and never parses
//! markup, so no name from a results file is handled as code.

mod data;

use crate::markdown;
use crate::plot::{self, Figure};
use crate::report::Sources;
use crate::text::xml;
use crate::words::{self, Question};

pub(crate) const STYLE: &str = include_str!("page.css");

/// Each after those that it imports.
const MODULES: [&str; 9] = [
    include_str!("dom.js"),
    include_str!("units.js"),
    include_str!("choice.js"),
    include_str!("presets.js"),
    include_str!("csv.js"),
    include_str!("table.js"),
    include_str!("plot.js"),
    include_str!("payoff.js"),
    include_str!("page.js"),
];

/// The sections that are never folded.
const OPEN: [&str; 4] = [words::COSTS.id, words::SCHEMES.id, words::ADVICE.id, words::PAYOFF.id];

pub(crate) fn to_html(
    sources: &Sources,
    against_n: Vec<Figure>,
    over_commits: Vec<Figure>,
) -> String {
    let mut templates = data::Templates::default();
    let answers = data::answers(sources, against_n, over_commits, &mut templates);
    let sections: String = answers.iter().map(|(question, _)| section(question)).collect();
    format!(
        include_str!("page.html"),
        title = words::TITLE,
        plot_style = plot::STYLE,
        page_style = STYLE,
        opening = words::OPENING,
        terms = words::TERMS,
        warning = words::WARNING,
        summary = markdown::to_html(&markdown::summary(sources.main, sources.other_levels), 2),
        sections = sections,
        method = markdown::to_html(include_str!("method.md"), 2),
        secrecy = markdown::to_html(if sources.links_secrecy { words::SECRECY } else { "" }, 0),
        provenance = xml(&sources.provenance.join(" ")),
        templates = templates.markup,
        // Without `<`, no text can end the element.
        data = data::json(sources.all, answers).to_string().replace('<', "\\u003c"),
        script = script(),
    )
}

fn section(Question { id, title, introduction }: &Question) -> String {
    let link = if *id == words::PAYOFF.id { include_str!("link.html") } else { "" };
    let content = format!("<p>{introduction}</p>{link}<div class=\"answer\"></div>");
    if OPEN.contains(id) {
        format!("<section id=\"{id}\"><h2>{title}</h2>{content}</section>\n")
    } else {
        format!("<details id=\"{id}\"><summary><h2>{title}</h2></summary>{content}</details>\n")
    }
}

/// The modules as one, since a page opened from a file cannot import.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines());
    let lines = lines.filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}
