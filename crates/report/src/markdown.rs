//! The report's answers as Markdown.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::advice::advice;
use crate::plot::Figure;
use crate::report::Sources;
use crate::table::{Note, TextTable};
use crate::tables::costs::{Part, costs};
use crate::tables::{levels, linear, presets, published, tpch};
use crate::text::markdown as escaped;
use crate::view::View;
use crate::words::{self, Question};
use crate::{figures, payoff};

/// `results.md`: the reference case, and nothing that needs a choice.
pub(crate) fn document(sources: &Sources) -> String {
    let Sources { all: view, main, other_levels, duckdb, provenance, links_secrecy } = *sources;
    let mut parts = vec![format!("# {}", words::TITLE)];
    parts.extend([words::OPENING, words::TERMS].map(String::from));
    parts.push(format!("**{}**", words::WARNING));
    parts.push(
        "[index.html](index.html) has every preset, workload and size, and the method. \
         [results.csv](results.csv) has every figure."
            .into(),
    );
    parts.extend(links_secrecy.then(|| words::SECRECY.into()));

    let mut answer = |question: Question, blocks: Vec<String>| {
        if !blocks.is_empty() {
            parts.push(format!("## {}\n\n{}", question.title, question.introduction));
            parts.extend(blocks);
        }
    };
    let drawn = |figure: Option<Figure>| {
        figure.iter().map(|figure| image(figure, "") + &notes(&figure.notes)).collect()
    };
    let filled =
        |content: TextTable| Vec::from_iter((!content.rows.is_empty()).then(|| table(&content)));
    let usual = view.representatives();
    answer(words::COSTS, headline(view).iter().map(table).collect());
    answer(words::SCHEMES, filled(presets::schemes(view)));
    answer(words::LEVELS, levels::table(main, other_levels, &usual).iter().map(table).collect());
    answer(words::LINEAR, linear::table(view, &usual).iter().map(table).collect());
    answer(words::ADVICE, filled(advice(view)));
    answer(words::PAYOFF, drawn(payoff::reference_figure(view)));
    answer(words::GROWTH, drawn(figures::headline(view)));
    answer(words::TPCH, tpch::tables(view, duckdb).iter().map(|(_, it)| table(it)).collect());
    answer(words::PUBLISHED, published::tables(view).iter().map(table).collect());
    parts.push("## Where was this measured?".into());
    parts.extend(provenance.iter().map(|line| escaped(line)));
    parts.join("\n\n") + "\n"
}

/// The reference case's table, with what a reader must know to read it.
pub(crate) fn summary(view: &View, other_levels: &[View]) -> String {
    let mut parts: Vec<_> = headline(view).iter().map(table).collect();
    parts.push(format!(
        "{} {}",
        words::COSTS.introduction,
        escaped(&words::provenance(view.results))
    ));
    if let Some(levels) = levels::table(view, other_levels, &view.representatives()) {
        parts.push(table(&levels));
    }
    parts.push(words::WARNING.into());
    parts.join("\n\n") + "\n"
}

/// One preset of each scheme on the reference case.
fn headline(view: &View) -> Option<TextTable> {
    Some(costs(view, view.reference()?, &view.representatives(), Part::Both))
}

pub(crate) fn image(figure: &Figure, folder: &str) -> String {
    format!("![{}]({folder}{})", escaped(&figure.title), figure.path())
}

pub(crate) fn table(table: &TextTable) -> String {
    let row = |cells: &[String]| {
        format!("| {} |", cells.iter().map(|cell| escaped(cell)).collect::<Vec<_>>().join(" | "))
    };
    let rule = |column| if table.is_numeric(column) { "--:" } else { "---" }.to_string();

    let mut lines = Vec::new();
    if !table.title.is_empty() {
        lines.push(format!("**{}**\n", escaped(table.title.trim())));
    }
    lines.push(row(&table.columns));
    lines.push(row(&(0..table.columns.len()).map(rule).collect::<Vec<_>>()));
    lines.extend(table.lines().iter().map(|cells| row(cells)));
    lines.join("\n") + &notes(&table.all_notes())
}

/// One paragraph. It starts with a word of ours, so that no name can start a list.
fn notes(notes: &[Note]) -> String {
    match Note::sentences(notes).join(" ").as_str() {
        "" => String::new(),
        text => format!("\n\nNote: {}", escaped(text)),
    }
}

/// Markdown as HTML, with its headings `depth` levels down.
pub(crate) fn to_html(markdown: &str, depth: usize) -> String {
    let lower =
        |level: HeadingLevel| HeadingLevel::try_from(level as usize + depth).unwrap_or(level);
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
