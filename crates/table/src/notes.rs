//! What a server should know before it hands a proof over. No verifier sees these notes.

use hs_query::{Kind, Table};
use hs_text::quoted;

use crate::answer::Privacy;
use crate::backend;
use crate::error::Result;
use crate::plan::Work;
use crate::question::Question;
use crate::signer::SignedTable;
use crate::tables::Tables;

/// Each takes a pass over a column's labels.
const MOST_SLIPS: usize = 5;

impl SignedTable {
    /// The [notes](Question::notes) on answering `question` about this table alone.
    pub fn notes(&self, question: &Question) -> Result<Vec<String>> {
        question.notes(&[self])
    }
}

impl Question {
    /// Notes on answering it about these tables: a constant that matches no label, and an exact
    /// quotient that tells more than it seems to. They quote hidden labels.
    pub fn notes(&self, signed: &[&SignedTable]) -> Result<Vec<String>> {
        if signed.iter().all(|table| table.manifest().schema.is_none()) {
            return Ok(vec![]);
        }
        let (tables, plan) = Tables::read_by(self, signed)?;
        let (Some(cells), Work::Query(query)) = (tables.cells()?, &plan.work) else {
            return Ok(vec![]);
        };

        let names = tables.names();
        let slips = query.labels().iter().filter_map(|(table, column, label)| {
            let note = slip(cells[*table], *column, label)?;
            Some(if names.len() > 1 {
                format!("in {}, {note}", quoted(names[*table]))
            } else {
                note
            })
        });
        let mut notes: Vec<_> = slips.take(MOST_SLIPS).collect();

        let privacy = backend::choose(tables.first().scheme(), false)?.privacy();
        if matches!(privacy, Privacy::Hiding) && query.has_exact_quotient() {
            notes.push(
                "an exact average or other quotient often gives away the sum and the count behind it; \
                 a query with round(…, 2) or a comparison shows less"
                    .into(),
            );
        }
        Ok(notes)
    }
}

/// The note on a `label` that a column lacks.
fn slip(table: &Table, column: usize, label: &str) -> Option<String> {
    let description = &table.schema().columns()[column];
    let labels = match &description.kind {
        Kind::Category(labels) => labels,
        _ => table.cells(column).labels(),
    };
    labels.binary_search_by(|known| known.as_str().cmp(label)).err()?;
    // A long constant is cut short, as a distance costs the product of the lengths.
    let wanted: String = label.to_lowercase().chars().take(64).collect();
    let nearest =
        labels.iter().min_by_key(|known| strsim::levenshtein(&wanted, &known.to_lowercase()));
    let nearest = nearest.map_or(String::new(), |it| format!("; the nearest is {}", quoted(it)));
    Some(format!(
        "no row of {} has the label {}{nearest}",
        quoted(&description.name),
        quoted(label)
    ))
}
