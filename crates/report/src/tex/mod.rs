//! The folder `tex/`: a file for each table and figure, and a document that includes them all.

mod figure;
mod table;

use crate::advice::advice;
use crate::plot::Figure;
use crate::report::Sources;
use crate::table::{Note, TextTable};
use crate::tables::costs::{Part, costs};
use crate::tables::{levels, linear, presets, published, tpch};
use crate::text::{latex, slug};
use crate::words::{self, Question};
use crate::{figures, payoff};

/// Every LaTeX file starts with this, which is how a later run knows those that it may remove.
pub(crate) const SIGNATURE: &str = "% Written by hs report, which replaces this file.\n";

/// A table or a figure: its file's name without folder or extension, and its source.
type Float = (String, String);

pub(crate) fn files(sources: &Sources) -> Vec<(String, String)> {
    let mut body = format!("\\section{{\\Large {}}}\n", words::TITLE);
    body +=
        &format!("{}\n\n{}\n\n\\textbf{{{}}}\n\n", words::OPENING, words::TERMS, words::WARNING);
    body.extend(sources.provenance.iter().map(|line| latex(line) + "\n\n"));

    let mut files = Vec::new();
    for (question, floats) in sections(sources).into_iter().filter(|(_, floats)| !floats.is_empty())
    {
        body += &format!("\n\\section{{{}}}\n{}\n\n", question.title, latex(question.introduction));
        for (name, source) in floats {
            body += &format!("\\input{{{name}}}\n");
            files.push((format!("tex/{name}.tex"), format!("{SIGNATURE}{source}")));
        }
    }
    let preamble = include_str!("preamble.tex");
    let document = format!("{SIGNATURE}{preamble}\\begin{{document}}\n{body}\\end{{document}}\n");
    files.push(("tex/report.tex".into(), document));
    files.push(("tex/references.bib".into(), include_str!("references.bib").into()));
    files
}

fn sections(sources: &Sources) -> [(Question, Vec<Float>); 10] {
    let view = sources.all;
    let table = |name: &str, caption: &str, table: &TextTable| -> Vec<Float> {
        let float = || (name.into(), table::source(name, caption, table));
        Vec::from_iter((!table.rows.is_empty()).then(float))
    };
    let figure = |figure: Figure| (figure.name.clone(), figure::source(&figure));
    let (mut tables, mut payoffs, mut growth) = (Vec::new(), Vec::new(), Vec::new());
    for setting in view.workloads.iter().filter_map(|workload| view.reference_of(workload)) {
        let cases = view.cases(setting.workload);
        let tried = cases.iter().copied().filter(|case| case.n == setting.n);
        let presets: Vec<_> = tried.map(|case| view.preset(case)).collect();
        for (part, name, what) in [(Part::Times, "times", "Times"), (Part::Sizes, "sizes", "Sizes")]
        {
            let costs = costs(view, setting, &presets, part);
            let name = format!("{name}-{}", slug(setting.workload));
            tables.extend(table(&name, &format!("{what}: {}", costs.title), &costs));
        }
        if cases.iter().any(|case| case.n != setting.n) {
            payoffs.extend(payoff::figure(view, setting.workload, setting.threads).map(figure));
            growth.extend(figures::digest(view, setting.workload, setting.threads).map(figure));
        }
    }
    let published = published::tables(view).into_iter().zip(1..).flat_map(|(content, i)| {
        let caption = format!("Published figures. {}", content.title);
        table(&format!("published-{i}"), &caption, &content)
    });
    let tpch = tpch::tables(view, sources.duckdb);
    let usual = view.representatives();
    let levels = levels::table(sources.main, sources.other_levels, &usual);
    let linear = linear::table(view, &usual);
    [
        (words::SCHEMES, table("schemes", "The schemes", &presets::schemes(view))),
        (words::ADVICE, table("advice", "A preset for each need", &advice(view))),
        (words::COSTS, tables),
        (words::LEVELS, levels.iter().flat_map(|t| table("levels", &t.title, t)).collect()),
        (words::LINEAR, linear.iter().flat_map(|t| table("linear", &t.title, t)).collect()),
        (words::PAYOFF, payoffs),
        (words::GROWTH, growth),
        (words::TPCH, tpch.iter().flat_map(|(name, t)| table(name, &t.title, t)).collect()),
        (words::FEATURES, table("features", "Features", &presets::features(view))),
        (words::PUBLISHED, published.collect()),
    ]
}

/// The notes under a table or a figure.
fn footnotes(notes: &[Note]) -> String {
    let sentences: Vec<_> = Note::sentences(notes).iter().map(|text| latex(text)).collect();
    match sentences.join("\n").as_str() {
        "" => String::new(),
        text => format!("\\par\\smallskip{{\\footnotesize\\raggedright {text}\\par}}\n"),
    }
}
