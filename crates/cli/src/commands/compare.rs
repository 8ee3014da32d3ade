//! `hs compare`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;
use hs_table::{Answer, Call, Preset};
use hs_text::{counted, units};
use serde_json::{Value, json};

use super::flags::{FUNCTION_HELP, QueryFlags, TableFlags, WeightFlags, dataset_of};
use super::trial::{Asked, Measured, OBJECTS, STEPS, Trial};
use super::{answer, show};
use crate::advice;
use crate::terminal::{message, print_json, print_lines, print_table};

const EXAMPLES: &str = "\
Examples:
  hs compare grades.csv --column grade --function variance
  hs compare survey.csv --column height --column weight --function correlation --json
  hs compare pay.csv --column pay --category team --query 'SELECT team, avg(pay) FROM t GROUP BY 1'

Each preset gets the smallest key that fits, runs once with its keys in memory, and has its proof
verified. Nothing is written to disk.";

/// Run every scheme on your own data, and print times, sizes and security
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Compare {
    /// A table in any file that `hs sign` reads, or - for standard input
    data: PathBuf,
    #[arg(long, help = FUNCTION_HELP, default_value = "mean", allow_hyphen_values = true)]
    #[arg(group = "asked")]
    function: String,
    #[command(flatten)]
    query: QueryFlags,
    /// Run only this scheme or scheme/preset; repeat for several
    #[arg(long = "scheme", value_name = "SCHEME")]
    schemes: Vec<String>,
    /// Skip a preset that needs longer than this
    #[arg(long, value_name = "SECONDS", default_value_t = 20)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    weights: WeightFlags,
    #[command(flatten)]
    table: TableFlags,
}

#[derive(Default)]
struct Outcomes {
    measured: Vec<(Preset, Measured)>,
    /// The scheme, its preset and the reason.
    skipped: Vec<(&'static str, Option<String>, String)>,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let presets = self.presets()?;
        Call::new(&self.function)?;
        let query = self.query.read()?;
        let table = self.table.read(&self.data, hs_reader::Limits::LARGE)?;
        let weights = self.weights.read_beside(&self.data, &self.table)?;
        let asked = match query {
            Some(query) => Asked::Query(query.text().into()),
            None => Asked::Function(self.function, weights),
        };
        let (dataset, question) = (dataset_of(&self.data).to_owned(), asked.question()?);
        // Every scheme must prove this.
        let answer = question.answer(&dataset, &table)?;

        let (rows, seconds) = (table.rows(), self.timeout);
        let mut trial = Trial { preset: String::new(), dataset, table, asked, seconds };
        let mut outcomes = Outcomes::default();
        for preset in presets {
            trial.preset = preset.to_string();
            if io::stderr().is_terminal() {
                message(format_args!("running {}", trial.preset));
            }
            match trial.run_apart()? {
                Ok(measured) => {
                    let is_right = measured.result == answer::result_json(&answer);
                    anyhow::ensure!(is_right, "{} proved a wrong result", trial.preset);
                    outcomes.measured.push((preset, measured));
                }
                Err(why) => {
                    let name = preset.description().preset.clone();
                    outcomes.skipped.push((preset.scheme(), Some(name), why));
                }
            }
        }
        for absent in hs_schemes::ABSENT.iter().filter(|_| self.schemes.is_empty()) {
            outcomes.skipped.push((absent.scheme, None, advice::absent(absent)));
        }

        if self.json {
            let asked = match &answer {
                Answer::Figure(it) => json!({ "function": it.function, "columns": it.columns }),
                Answer::Rows(it) => json!({ "query": question.text(), "header": it.header }),
                Answer::Report(_) => json!({ "query": question.text() }),
            };
            let (count, result) = (json!({ "count": rows }), answer::result_json(&answer));
            return print_json(&show::merged([asked, count, result, outcomes.to_json()]));
        }
        match answer.value() {
            None => answer::print(&answer)?,
            Some(_) => print_lines([&*format!("{answer}, from {}", counted(rows, "row")), ""])?,
        }
        outcomes.print()
    }

    fn presets(&self) -> Result<Vec<Preset>> {
        self.schemes.iter().try_for_each(|name| name.parse::<Preset>().map(drop))?;
        let is_wanted = |preset: &&Preset| {
            let names = [preset.scheme().to_owned(), preset.to_string()];
            self.schemes.is_empty()
                || self.schemes.iter().any(|it| names.contains(&it.to_lowercase()))
        };
        Ok(Preset::all().iter().filter(is_wanted).cloned().collect())
    }
}

impl Outcomes {
    fn to_json(&self) -> Value {
        let result = |(preset, measured): &(Preset, Measured)| {
            let nanoseconds = measured.times.map(|time| time.as_nanos() as u64);
            let result = json!({
                "scheme": preset.scheme(),
                "preset": preset.description().preset,
                "caveat": preset.description().caveat,
                "times_ns": Value::from_iter(STEPS.into_iter().zip(nanoseconds)),
                "bytes": Value::from_iter(OBJECTS.into_iter().zip(measured.sizes)),
            });
            show::merged([result, measured.result.clone(), show::security_json(&measured.security)])
        };
        let skipped = self.skipped.iter().map(|(scheme, preset, reason)| {
            json!({ "scheme": scheme, "preset": preset, "reason": reason })
        });
        let results = Value::from_iter(self.measured.iter().map(result));
        json!({ "results": results, "skipped": Value::from_iter(skipped) })
    }

    fn print(&self) -> Result<()> {
        let sizes = ["sign key", "eval key", "verify key", "signed", "proof"];
        let titles = ["preset", "security"].iter().chain(&STEPS).chain(&sizes);
        let mut rows = vec![titles.map(|title| title.to_string()).collect()];
        let mut notes = Vec::new();
        for (preset, Measured { security, times, sizes, .. }) in &self.measured {
            let insecure = security.bits() == 0;
            let mut row = vec![
                preset.to_string(),
                if insecure { "INSECURE".into() } else { security.to_string() },
            ];
            row.extend(times.map(|time| units::duration(time.as_nanos() as f64)));
            row.extend(sizes.map(units::bytes));
            rows.push(row);
            let warnings = insecure.then(|| security.to_string()).into_iter();
            let warnings = warnings.chain(preset.description().caveat.clone());
            notes.extend(warnings.map(|warning| format!("{preset}: {warning}")));
        }
        for (scheme, preset, reason) in &self.skipped {
            let preset = preset.as_ref().map_or(String::new(), |preset| format!("/{preset}"));
            notes.push(format!("skipped {scheme}{preset}: {reason}"));
        }
        print_table(&rows)?;
        let gap = notes.first().map(|_| "");
        print_lines(gap.into_iter().chain(notes.iter().map(String::as_str)))
    }
}
