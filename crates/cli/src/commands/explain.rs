//! `hs explain`

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::ArgGroup;
use hs_table::{Answer, Cost, Explanation, Server};
use hs_text::{counted, units};
use serde_json::{Value, json};

use super::flags::QueryFlags;
use super::{answer, show, signed};
use crate::terminal::{Fields, listed, print_fields, print_json};

const EXAMPLES: &str = "\
Examples:
  hs explain pay.signed --query 'SELECT team, median(pay) FROM t GROUP BY team'
  hs explain orders.signed lineitem.signed --query-file q3.sql --json

It needs no key and proves nothing. Times are rough, and in P, the time of one pairing: about 1 ms.";

/// Say how a query would be proved, what would become public, and what that would cost
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group(ArgGroup::new("asked").required(true)))]
pub struct Explain {
    /// What `hs sign` wrote for each table or part, or - for standard input
    #[arg(required = true)]
    signed: Vec<PathBuf>,
    /// A TOML file that says whose datasets make which table
    #[arg(long, value_name = "FILE")]
    sources: Option<PathBuf>,
    #[command(flatten)]
    query: QueryFlags,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Explain {
    pub fn run(self) -> Result<()> {
        let inputs = signed::open(&self.signed)?;
        let question = self.query.read()?.context("give --query or --query-file")?;
        let sources = signed::read_sources(self.sources.as_deref())?;
        let tables = signed::read(inputs)?;
        let tables: Vec<_> = tables.iter().collect();
        let server =
            Server { sources: sources.as_ref().map(|it| &it.expected), ..Server::of(&tables) };
        let explanation = server.explain(&question).map_err(|error| {
            signed::blame(error, tables[0].key_fingerprint(), &self.signed, &tables)
        })?;

        let scheme = tables[0].scheme();
        if self.json {
            print_json(&to_json(question.text(), &explanation, scheme))?;
        } else {
            print_fields(fields(&explanation, scheme))?;
        }
        signed::print_notes(&question, &server)
    }
}

fn fields(explanation: &Explanation, scheme: &str) -> Fields {
    let Explanation { stages, answer, cost, datasets, .. } = explanation;
    let mut fields = listed("stages", stages.iter().cloned());
    let shapes = answer.results().into_iter();
    let shapes = shapes
        .map(|(header, rows)| format!("{} of {}", counted(rows.len(), "row"), header.join(", ")));
    fields.extend(listed("answer", shapes));
    fields.extend(answer::caveats(answer, datasets.len()));
    fields.extend(show::sources_fields(datasets));
    match cost {
        Some(cost) => fields.extend(cost_fields(cost)),
        None => fields.push(("cost", format!("not estimated under {scheme}"))),
    }
    fields
}

fn cost_fields(cost: &Cost) -> Fields {
    let time = |pairings| format!("about {} P", units::count(pairings));
    vec![
        (
            "proof",
            format!(
                "about {}, beside the answer and the descriptions",
                units::bytes(cost.proof_bytes)
            ),
        ),
        ("advice", format!("up to {} numbers committed", units::count(cost.advice))),
        ("rounds", format!("{}, of degree up to {}", cost.rounds, cost.degree)),
        ("eval", time(cost.eval_pairings)),
        ("verify", time(cost.verify_pairings) + ", where P is one pairing: about 1 ms"),
    ]
}

fn to_json(query: &str, explanation: &Explanation, scheme: &str) -> Value {
    let Explanation { stages, answer, cost, datasets, .. } = explanation;
    json!({
        "query": query,
        "scheme": scheme,
        "stages": stages,
        "answers": shapes_json(answer),
        "revealed": answer.revealed(),
        "sources": Value::from_iter(datasets.iter().map(show::source_json)),
        "cost": cost.as_ref().map(cost_json),
    })
}

fn shapes_json(answer: &Answer) -> Value {
    let results = answer.results().into_iter();
    results.map(|(header, rows)| json!({ "header": header, "count": rows.len() })).collect()
}

fn cost_json(cost: &Cost) -> Value {
    json!({
        "proof_bytes": cost.proof_bytes,
        "advice": cost.advice,
        "rounds": cost.rounds,
        "degree": cost.degree,
        "eval_pairings": cost.eval_pairings,
        "verify_pairings": cost.verify_pairings,
    })
}
