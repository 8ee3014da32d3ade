//! What the page's script chooses from.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::advice::advice;
use crate::estimate::Basis;
use crate::payoff;
use crate::plot::{Figure, Medium, Style};
use crate::record::Preset;
use crate::report::Sources;
use crate::table::TextTable;
use crate::tables::costs::{Part, costs, over_floor};
use crate::tables::{levels, linear, presets, published, tpch};
use crate::text::printable;
use crate::view::{Setting, View, reference_n};
use crate::words::{self, Question};

/// A section, and every table and figure that it can show.
type Answer = (Question, Vec<Value>);

/// The figures, each in a `<template>`.
#[derive(Default)]
pub(super) struct Templates {
    pub markup: String,
    count: usize,
}

impl Templates {
    /// Adds `figure` if it has lines, and returns what the script needs to show it.
    fn add(&mut self, figure: Figure) -> Value {
        self.count += 1;
        let id = format!("figure-{}", self.count);
        let Figure { title, facets, notes, .. } = &figure;
        let block = json!({ "figure": id, "title": title, "facets": facets, "notes": notes });
        if let Some(svg) = figure.pruned().map(|figure| figure.to_svg(Medium::Page)) {
            self.markup += &format!("<template id=\"{id}\">{svg}</template>\n");
        }
        block
    }
}

/// The sections in their order, but for those that could show nothing.
pub(super) fn answers(
    sources: &Sources,
    against_n: Vec<Figure>,
    over_commits: Vec<Figure>,
    templates: &mut Templates,
) -> Vec<Answer> {
    let view = sources.all;
    let (mut settings, mut payoffs) = (Vec::new(), Vec::new());
    for &workload in &view.workloads {
        for &threads in thread_counts(view) {
            let sizes = view.sizes_tried(workload).into_iter();
            settings.extend(sizes.map(|n| Setting { workload, n, threads }));
            let lines = payoff::lines(view, workload, threads).into_iter();
            let mut block = templates.add(payoff::full_figure(view, workload, threads));
            block["lines"] = lines.map(|(style, points)| json!([style.label, points])).collect();
            payoffs.push(block);
        }
    }
    let everyone: Vec<_> = view.presets.iter().collect();
    let mut figures = |all: Vec<Figure>| all.into_iter().map(|f| templates.add(f)).collect();
    let schemes = Some(presets::schemes(view)).filter(|table| !table.rows.is_empty());
    let mut answers = vec![
        (words::COSTS, tables(settings.iter().map(|&s| costs(view, s, &everyone, Part::Both)))),
        (words::SCHEMES, tables(schemes)),
        (words::ADVICE, tables([advice(view)])),
        (words::PAYOFF, payoffs),
        (words::TPCH, tables(tpch::tables(view, sources.duckdb).into_iter().map(|(_, it)| it))),
        (words::LEVELS, tables(levels::table(sources.main, sources.other_levels, &everyone))),
        (words::LINEAR, tables(linear::table(view, &everyone))),
        (words::GROWTH, figures(against_n)),
        (words::FEATURES, tables([presets::features(view)])),
        (words::REFUSALS, tables(view.workloads.iter().map(|w| presets::refusals(view, w)))),
        (words::PUBLISHED, tables(published::tables(view))),
        (words::FLOORS, tables(settings.iter().map(|&setting| over_floor(view, setting)))),
        (words::HISTORY, figures(over_commits)),
    ];
    answers.retain(|(_, blocks)| !blocks.is_empty());
    answers
}

fn tables(tables: impl IntoIterator<Item = TextTable>) -> Vec<Value> {
    tables.into_iter().map(|table| json!(table)).collect()
}

/// A run without times still has sizes and refusals to show.
fn thread_counts<'a>(view: &'a View) -> &'a [u32] {
    if view.threads.is_empty() { &[1] } else { &view.threads }
}

pub(super) fn json(view: &View, answers: Vec<Answer>) -> Value {
    let usual = view.representatives();
    let preset = |preset: &Preset| {
        json!({
            "name": format!("{}/{}", preset.scheme, preset.preset),
            "label": preset.label(),
            "mark": preset.mark(),
            "classes": Style::of(preset, &view.presets).classes(),
            "usual": usual.contains(&preset),
            "sendsData": !preset.is_succinct(),
        })
    };
    let workload = |name: &&str| {
        let (sizes, usual) = (view.sizes_tried(name), reference_n(&view.cases(name)));
        let what = words::WORKLOADS.iter().find(|(known, _)| known == name).map(|(_, what)| what);
        json!({ "name": name, "what": what, "sizes": sizes, "usual": usual })
    };
    let reference = view.reference();
    let mut data = json!({
        "presets": view.presets.iter().map(preset).collect::<Value>(),
        "workloads": view.workloads.iter().map(workload).collect::<Value>(),
        "threads": thread_counts(view),
        "usual": {
            "workload": reference.map(|setting| setting.workload),
            "threads": reference.map(|setting| setting.threads),
            "megabits": payoff::MEGABITS_PER_SECOND,
            "queries": payoff::QUERIES,
        },
        "marks": Basis::MARKS,
    });
    data["answers"] = answers.into_iter().map(|(question, blocks)| (question.id, blocks)).collect();
    let mut defused = BTreeMap::new();
    make_safe(&mut data, &mut defused);
    data["defused"] = json!(Vec::from_iter(defused));
    data
}

/// Drops members that are `None`, since the script tests for their presence. Makes every text
/// printable, and notes the spelling of those that a CSV file must defuse.
fn make_safe(value: &mut Value, defused: &mut BTreeMap<String, String>) {
    match value {
        Value::String(text) => {
            *text = printable(text);
            let field = hs_text::spreadsheet(text);
            if field != *text {
                defused.insert(text.clone(), field);
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| make_safe(item, defused)),
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            members.values_mut().for_each(|member| make_safe(member, defused));
        }
        _ => {}
    }
}
