//! The report as one HTML file that needs no network.
//!
//! Every table and plot is in the markup. The script only hides what the reader did not choose,
//! and reorders rows, so no name from a results file is ever handled as code.

use std::collections::BTreeSet;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::document::{Block, Document, Section, TITLE};
use crate::plot::{Figure, STYLE, colour_class};
use crate::table::{Cell, Facets, Table};
use crate::text::xml;
use crate::units;
use crate::view::View;

const PAGE_STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
const METHOD: &str = include_str!("method.md");
/// A text cell longer than this may wrap.
const LONG_TEXT: usize = 15;

pub(crate) fn page(document: &Document, all: &View) -> String {
    let provenance =
        join(&document.provenance, |line| format!("<p class=\"aside\">{}</p>", xml(line)));
    let links = join(document.sections(), |s| format!("<a href=\"#{}\">{}</a>", s.id, s.title));
    let overview = join(&document.overview, |s| section(s, all));
    let measurements = join(&document.measurements, |s| section(s, all));
    let (choices, method) = (choices(all), method());
    format!(
        r##"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{TITLE}</title>
<style>
{STYLE}{PAGE_STYLE}</style>
</head>
<body>
<header>
<h1>{TITLE}</h1>
{provenance}<nav>{links}<a href="#method">Method and bias</a></nav>
</header>
<main>
{overview}<div id="measurements">
<form id="choices" hidden>{choices}</form>
{measurements}</div>
<section id="method">{method}</section>
</main>
<script>
{SCRIPT}</script>
</body>
</html>
"##
    )
}

fn join<T>(items: impl IntoIterator<Item = T>, draw: impl Fn(T) -> String) -> String {
    items.into_iter().map(|item| draw(item) + "\n").collect()
}

/// The page on method and bias, with its headings one level down.
fn method() -> String {
    let lower = |level: HeadingLevel| HeadingLevel::try_from(level as usize + 1).unwrap_or(level);
    let events = Parser::new_ext(METHOD, Options::ENABLE_TABLES).map(|event| match event {
        Event::Start(Tag::Heading { level, id, classes, attrs }) => {
            Event::Start(Tag::Heading { level: lower(level), id, classes, attrs })
        }
        Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(lower(level))),
        event => event,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

fn choices(view: &View) -> String {
    let select = |name: &str, options: Vec<(String, String)>, chosen: Option<String>| {
        let options = join(options, |(value, label)| {
            let selected = if chosen.as_ref() == Some(&value) { " selected" } else { "" };
            format!("<option value=\"{}\"{selected}>{}</option>", xml(&value), xml(&label))
        });
        format!("<label>{name} <select name=\"{name}\">{options}</select></label>")
    };
    let named = |name: &&str| (name.to_string(), name.to_string());
    let all = || [(String::new(), "all".to_string())].into_iter();
    let sizes: BTreeSet<_> = view.results.cases().map(|case| case.n).collect();
    let sizes = sizes.iter().map(|&n| (n.to_string(), units::count(n)));
    let threads = view.threads.iter().map(|threads| (threads.to_string(), threads.to_string()));
    let reference = view.reference();
    [
        select(
            "workload",
            view.workloads.iter().map(named).collect(),
            reference.map(|r| r.0.into()),
        ),
        select("operation", all().chain(view.operations.iter().map(named)).collect(), None),
        select("n", all().chain(sizes).collect(), reference.map(|r| r.1.to_string())),
        select("threads", threads.collect(), reference.map(|r| r.2.to_string())),
    ]
    .concat()
}

fn attributes(facets: &Facets) -> String {
    let Facets { workload, operation, n, threads } = facets.clone();
    let (n, threads) = (n.map(|n| n.to_string()), threads.map(|threads| threads.to_string()));
    [("workload", workload), ("operation", operation), ("n", n), ("threads", threads)]
        .into_iter()
        .filter_map(|(name, value)| Some(format!(" data-{name}=\"{}\"", xml(&value?))))
        .collect()
}

fn section(section: &Section, all: &View) -> String {
    let Section { id, title, introduction, blocks } = section;
    let blocks = join(blocks, |block| match block {
        Block::Text(facets, text) => format!("<p{}>{}</p>", attributes(facets), xml(text)),
        Block::Table(content) => table(content, all),
        Block::Figure(content) => figure(content),
        Block::Folded(summary, tables) => {
            format!(
                "<details><summary>{summary}</summary>{}</details>",
                join(tables, |t| table(t, all))
            )
        }
    });
    format!(
        "<section id=\"{id}\"><h2>{title}</h2><p>{introduction}</p>\n{blocks}\
         <p class=\"nothing\" hidden>No rows for this choice of workload, n and threads.</p>\
         </section>"
    )
}

fn figure(figure: &Figure) -> String {
    let legend = join(figure.legend(), |style| {
        let sample =
            format!("<svg class=\"hs-plot\" viewBox=\"0 0 32 14\">{}</svg>", style.sample());
        format!("<li>{sample}{}</li>", xml(&style.label))
    });
    let panels = join(&figure.panels, |panel| {
        format!("<div{}>{}</div>", attributes(&panel.facets), panel.to_inline_svg())
    });
    format!(
        "<figure{}><figcaption>{}</figcaption><ul class=\"legend\">{legend}</ul>\
         <div class=\"panels\">{panels}</div></figure>",
        attributes(&figure.facets),
        xml(&figure.title),
    )
}

fn table(table: &Table, all: &View) -> String {
    let numeric: Vec<_> = (0..table.columns.len()).map(|i| table.is_numeric(i)).collect();
    let head = table.columns.iter().zip(&numeric).map(|(name, &numeric)| {
        let class = if numeric { " class=\"num\"" } else { "" };
        format!("<th scope=\"col\"{class}><button type=\"button\">{}</button></th>", xml(name))
    });
    let rows = join(&table.rows, |(facets, cells)| {
        let cells =
            cells.iter().zip(&numeric).map(|(content, &numeric)| cell(content, numeric, all));
        format!("<tr{}>{}</tr>", attributes(facets), cells.collect::<String>())
    });
    let caption = match table.title.as_str() {
        "" => String::new(),
        title => format!("<caption>{}</caption>", xml(title)),
    };
    format!(
        "<div class=\"table\"{}><table>{caption}<thead><tr>{}</tr></thead><tbody>\n{rows}</tbody>\
         </table></div>",
        attributes(&table.facets),
        head.collect::<String>(),
    )
}

fn cell(cell: &Cell, numeric: bool, all: &View) -> String {
    let (class, text) = match &cell.preset {
        Some(preset) => {
            let mark = preset.mark().map(|mark| format!(" <mark>{mark}</mark>"));
            let (colour, name) =
                (colour_class(&preset.scheme, &all.presets), [&*preset.scheme, &*preset.preset]);
            (
                "",
                format!(
                    "<i class=\"{colour}\"></i>{}{}",
                    xml(&name.join("/")),
                    mark.unwrap_or_default()
                ),
            )
        }
        None if numeric => (" class=\"num\"", xml(&cell.text)),
        None if cell.text.len() > LONG_TEXT => (" class=\"long\"", xml(&cell.text)),
        None => ("", xml(&cell.text)),
    };
    let value = cell.value.map(|value| format!(" data-value=\"{}\"", value as f32));
    let aside = cell.aside.as_ref().map(|aside| format!(" <small>{}</small>", xml(aside)));
    format!("<td{class}{}>{text}{}</td>", value.unwrap_or_default(), aside.unwrap_or_default())
}
