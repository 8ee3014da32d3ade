//! What a server should know before it hands a proof over. No verifier sees these notes.

use hs_query::{Kind, Table};
use hs_text::quoted;

use crate::answer::Privacy;
use crate::error::Result;
use crate::plan::Work;
use crate::question::Question;
use crate::server::Server;

/// Each takes a pass over a column's labels.
const MOST_SLIPS: usize = 5;

impl Server<'_> {
    /// Notes on answering `question`: a constant that matches no label, where all parts are at hand,
    /// and an exact quotient that tells more than it seems to. They quote hidden labels. All machines
    /// call it together.
    pub fn notes(&self, question: &Question) -> Result<Vec<String>> {
        if self.crew.is_alone() && self.signed.iter().all(|table| table.manifest().schema.is_none())
        {
            return Ok(vec![]);
        }
        let (tables, plan) = self.planned(question)?;
        let Work::Query(query) = &plan.work else { return Ok(vec![]) };

        let (names, cells) = (tables.names(), tables.cells()?);
        let slips = query.labels().iter().filter_map(|(table, column, label)| {
            let note = slip(&cells.as_ref()?[*table], *column, label)?;
            Some(if names.len() > 1 {
                format!("in {}, {note}", quoted(names[*table]))
            } else {
                note
            })
        });
        let mut notes: Vec<_> = slips.take(MOST_SLIPS).collect();

        if matches!(tables.backend()?.privacy(), Privacy::Hiding) && query.has_exact_quotient() {
            notes.push(
                "an exact average or other quotient often gives away the sum and the count behind it; \
                 a query with round(…, 2) or a comparison shows less"
                    .into(),
            );
        }
        Ok(notes)
    }
}

/// The note on a `label` that a column lacks in all these `parts`.
fn slip(parts: &[&Table], column: usize, label: &str) -> Option<String> {
    let description = &parts[0].schema().columns()[column];
    let lists = match &description.kind {
        Kind::Category(labels) => vec![&labels[..]],
        _ => parts.iter().map(|part| part.cells(column).labels()).collect(),
    };
    if lists.iter().any(|labels| labels.binary_search_by(|known| known.as_str().cmp(label)).is_ok())
    {
        return None;
    }
    // A long constant is cut short, as a distance costs the product of the lengths.
    let wanted: String = label.to_lowercase().chars().take(64).collect();
    let nearest = lists
        .into_iter()
        .flatten()
        .min_by_key(|known| strsim::levenshtein(&wanted, &known.to_lowercase()));
    let nearest = nearest.map_or(String::new(), |it| format!("; the nearest is {}", quoted(it)));
    Some(format!(
        "no row of {} has the label {}{nearest}",
        quoted(&description.name),
        quoted(label)
    ))
}
