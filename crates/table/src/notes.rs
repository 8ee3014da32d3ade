//! What a server should know before it hands a proof over. No verifier sees these notes.

use hs_query::{Kind, Query, Table, plan::Type};
use hs_text::quoted;

use crate::answer::Privacy;
use crate::backend;
use crate::error::Result;
use crate::plan::{Capacity, Ending, Plan, Work};
use crate::question::Question;
use crate::signer::SignedTable;

/// Each takes a pass over a column's labels.
const MOST_SLIPS: usize = 5;

impl SignedTable {
    /// Notes on answering `question`: a constant that matches no label, and an exact quotient that
    /// tells more than it seems to. They quote hidden labels.
    pub fn notes(&self, question: &Question) -> Result<Vec<String>> {
        let backend = backend::of(self.scheme(), self.manifest())?;
        let Some(table) = backend.cells(self) else { return Ok(vec![]) };
        let tables = std::slice::from_ref(self.manifest());
        let plan = Plan::new(question, tables, &Capacity::ample(i64::MIN..=i64::MAX), None)?;

        let mut notes = Vec::new();
        if let Ending::Rows(statement) = &plan.ending {
            let labels = statement.select().labels().into_iter();
            notes.extend(
                labels.filter_map(|(column, label)| slip(table, column, label)).take(MOST_SLIPS),
            );
        }
        if let (Privacy::Hiding, Work::Query(query)) = (backend.privacy(), &plan.work)
            && has_exact_quotient(query)
        {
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

/// Whether an output is a fraction whose denominator depends on the cells.
fn has_exact_quotient(query: &Query) -> bool {
    let plan = query.plan();
    let numbers =
        plan.outputs.iter().filter(|output| matches!(output.kind, Type::Number | Type::Root));
    numbers
        .map(|output| plan.group_circuit().bounds(output.bottom))
        .any(|bounds| bounds.lo != bounds.hi)
}
