//! What proving a query would take and show, before any key is at hand.

use hs_core::Verifiable;
use hs_sumcheck::{Cost, Sumcheck};

use crate::answer::Answer;
use crate::backend;
use crate::chain::Dataset;
use crate::error::{Error, Result};
use crate::plan::{Outcome, Work};
use crate::question::Question;
use crate::server::Server;

/// What a proof would take and show. It is for the server, as nothing in it is proved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// Those that the proof would be about.
    pub datasets: Vec<Dataset>,
    /// A sentence for each stage of the proof.
    pub stages: Vec<String>,
    /// The answer, with what its proof would [reveal](Answer::revealed).
    pub answer: Answer,
    /// An estimate under `sumcheck`, for a key of the default size. Other schemes have none.
    pub cost: Option<Cost>,
}

impl Server<'_> {
    /// Explains a query about typed tables. It works out the answer, and proves nothing.
    pub fn explain(&self, question: &Question) -> Result<Explanation> {
        let (tables, plan) = self.planned(question)?;
        let Some(cells) = tables.cells()? else {
            return Err(Error::NeedsTables("a query is explained by its stages".into()));
        };
        let Work::Query(query) = &plan.work else {
            return Err(Error::Undefined("this function is a program, which has no stages".into()));
        };
        let answer = query.evaluate_parts(&cells)?;
        let signer = |key| tables.datasets.iter().position(|it| it.key == key).unwrap_or(0);
        let parts =
            tables.parts.iter().map(|it| [it.table, signer(it.about.key), it.about.manifest.rows]);
        let cost = (tables.parts[0].about.scheme == Sumcheck::SCHEME)
            .then(|| Sumcheck::default().cost(query, &answer, &Vec::from_iter(parts)));
        Ok(Explanation {
            stages: query.stages(&tables.names()),
            cost: cost.transpose().map_err(backend::refusal)?,
            answer: plan.shown(
                &Outcome::Rows(answer),
                tables.backend()?.privacy(),
                &tables.manifests,
            )?,
            datasets: tables.datasets,
        })
    }
}
