//! What proving a query would take and show, before any key is at hand.

use hs_core::Verifiable;
use hs_sumcheck::{Cost, Sumcheck};

use crate::answer::Answer;
use crate::backend;
use crate::error::{Error, Result};
use crate::plan::{Outcome, Work};
use crate::question::Question;
use crate::signer::SignedTable;
use crate::tables::Tables;

/// What a proof would take and show. It is for the server, as nothing in it is proved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The places, among the given tables, of those whose manifests the proof would hold.
    pub tables: Vec<usize>,
    /// A sentence for each stage of the proof.
    pub stages: Vec<String>,
    /// The answer, with what its proof would [reveal](Answer::revealed).
    pub answer: Answer,
    /// An estimate under `sumcheck`, for a key of the default size. Other schemes have none.
    pub cost: Option<Cost>,
}

impl Question {
    /// Explains a query about typed tables. It works out the answer, and proves nothing.
    pub fn explain(&self, signed: &[&SignedTable]) -> Result<Explanation> {
        let (tables, plan) = Tables::read_by(self, signed)?;
        let Some(cells) = tables.cells()? else {
            return Err(Error::NeedsTables("a query is explained by its stages".into()));
        };
        let Work::Query(query) = &plan.work else {
            return Err(Error::Undefined("this function is a program, which has no stages".into()));
        };
        let first = tables.first();
        let answer = query.evaluate_tables(&cells)?;
        let cost = match first.scheme() {
            Sumcheck::SCHEME => Some(Sumcheck::default().cost(query, &answer)),
            _ => None,
        };
        let privacy = backend::of(first.scheme(), first.manifest())?.privacy();
        Ok(Explanation {
            tables: plan.reads().to_vec(),
            stages: query.stages(&tables.names()),
            cost: cost.transpose().map_err(backend::refusal)?,
            answer: plan.shown(&Outcome::Rows(answer), privacy, &tables.manifests())?,
        })
    }
}
