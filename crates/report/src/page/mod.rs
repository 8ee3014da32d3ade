//! The report as one HTML file that needs no network.
//!
//! The markup holds the prose and the controls. Every table and figure travels as JSON, from which
//! the script draws those that the reader chose. It makes nodes and never parses markup, so no
//! name from a results file is handled as code.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use serde_json::{Value, json};

use crate::advice::advice;
use crate::payoff::{self, Payoff};
use crate::plot::{Figure, STYLE, Style};
use crate::record::Preset;
use crate::tables::costs::{Part, costs, over_floor};
use crate::tables::{presets, published};
use crate::text::{printable, xml};
use crate::view::{Setting, View};
use crate::{markdown, words};

/// Each after those that it imports.
const MODULES: [&str; 8] = [
    include_str!("dom.js"),
    include_str!("units.js"),
    include_str!("choice.js"),
    include_str!("presets.js"),
    include_str!("table.js"),
    include_str!("plot.js"),
    include_str!("payoff.js"),
    include_str!("page.js"),
];

pub(crate) struct Page<'a> {
    pub all: &'a View<'a>,
    pub against_n: &'a [Figure],
    pub over_commits: &'a [Figure],
    pub provenance: &'a [String],
    pub links_secrecy: bool,
}

impl Page<'_> {
    pub fn to_html(&self) -> String {
        let open = [words::COSTS, words::ADVICE, words::PAYOFF].map(|question| {
            let words::Question { id, title, introduction } = question;
            let link = if id == words::PAYOFF.id { include_str!("link.html") } else { "" };
            format!(
                "<section id=\"{id}\"><h2>{title}</h2><p>{introduction}</p>{link}\
                 <div class=\"answer\"></div></section>\n"
            )
        });
        let history = (!self.over_commits.is_empty()).then_some(words::HISTORY);
        let folded =
            [words::GROWTH, words::FEATURES, words::REFUSALS, words::PUBLISHED, words::FLOORS];
        let folded = folded.into_iter().chain(history).map(|question| {
            let words::Question { id, title, introduction } = question;
            format!(
                "<details id=\"{id}\"><summary><h2>{title}</h2></summary><p>{introduction}</p>\
                 <div class=\"answer\"></div></details>\n"
            )
        });
        let (secrecy, page, link) = (words::SECRECY, words::SECRECY_PAGE, words::SECRECY_LINK);
        let secrecy = format!("<p>{secrecy} <a href=\"{page}\">{link}</a>.</p>");
        format!(
            include_str!("page.html"),
            title = words::TITLE,
            plot_style = STYLE,
            page_style = include_str!("page.css"),
            opening = words::OPENING,
            terms = words::TERMS,
            warning = words::WARNING,
            summary = html(&markdown::summary(self.all)),
            sections = open.into_iter().chain(folded).collect::<String>(),
            method = html(include_str!("method.md")),
            secrecy = if self.links_secrecy { secrecy.as_str() } else { "" },
            provenance = xml(&self.provenance.join(" ")),
            // Without `<`, no text can end the element.
            data = self.data().to_string().replace('<', "\\u003c"),
            script = script(),
        )
    }

    fn data(&self) -> Value {
        let view = self.all;
        let (everyone, usual): (Vec<_>, _) =
            (view.presets.iter().collect(), view.representatives());
        let preset = |preset: &Preset| {
            json!({
                "name": format!("{}/{}", preset.scheme, preset.preset),
                "mark": preset.mark(),
                "usual": usual.contains(&preset),
                "sendsData": !preset.is_succinct(),
                "style": Style::of(preset, &view.presets),
            })
        };
        // A run without times still has sizes and refusals to show.
        let threads = if view.threads.is_empty() { &[1][..] } else { &view.threads };
        let (mut workloads, mut settings, mut payoffs) = (Vec::new(), Vec::new(), Vec::new());
        for &workload in &view.workloads {
            let sizes = view.sizes_tried(workload);
            for &threads in threads {
                settings.extend(sizes.iter().map(|&n| Setting { workload, n, threads }));
                payoffs.push(Payoff::new(view, workload, threads));
            }
            let (what, usual) = (words::workload(workload), view.reference_n(workload));
            workloads
                .push(json!({ "name": workload, "what": what, "sizes": sizes, "usual": usual }));
        }
        let reference = view.reference();
        let cost_tables = settings.iter().map(|&s| costs(view, s, &everyone, Part::Both));
        let floor_tables = settings.iter().map(|&setting| over_floor(view, setting));
        let refusals = view.workloads.iter().map(|workload| presets::refusals(view, workload));
        let mut data = json!({
            "presets": view.presets.iter().map(preset).collect::<Vec<_>>(),
            "workloads": workloads,
            "threads": threads,
            "usual": {
                "workload": reference.map(|setting| setting.workload),
                "threads": reference.map(|setting| setting.threads),
                "megabits": payoff::MEGABITS_PER_SECOND,
                "queries": payoff::QUERIES,
            },
            "answers": {
                words::COSTS.id: cost_tables.collect::<Vec<_>>(),
                words::ADVICE.id: [advice(view)],
                words::PAYOFF.id: payoffs,
                words::GROWTH.id: self.against_n,
                words::FEATURES.id: [presets::features(view)],
                words::REFUSALS.id: refusals.collect::<Vec<_>>(),
                words::PUBLISHED.id: published::tables(view),
                words::FLOORS.id: floor_tables.collect::<Vec<_>>(),
                words::HISTORY.id: self.over_commits,
            },
        });
        make_printable(&mut data);
        data
    }
}

fn make_printable(value: &mut Value) {
    match value {
        Value::String(text) => *text = printable(text),
        Value::Array(items) => items.iter_mut().for_each(make_printable),
        Value::Object(members) => members.values_mut().for_each(make_printable),
        _ => {}
    }
}

/// The modules as one, since a page opened from a file cannot import.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines());
    let lines = lines.filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}

/// Markdown as HTML, with its headings two levels down.
fn html(markdown: &str) -> String {
    let lower = |level: HeadingLevel| HeadingLevel::try_from(level as usize + 2).unwrap_or(level);
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).map(|event| match event {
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
