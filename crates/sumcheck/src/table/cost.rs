//! What a proof will cost, before it is made.

use hs_core::{Error, Limits};
use hs_query::{Answer, Query};

use crate::{
    Sumcheck,
    argument::{
        Stages,
        placement::{Signer, Signing},
        shape::Gate,
        shape_of,
    },
    keys::CHUNK,
    parameters::Layout,
    secrets::Lengths,
    witness::{POINT_BYTES, SCALAR_BYTES},
};

/// In one pairing's time: products of a sum-check, numbers of advice committed, and points read by a
/// verifier. They give the TPC-H workloads to within a factor of 2, on one thread under `avx2`.
const PRODUCTS_PER_PAIRING: u64 = 120_000;
const ADVICE_PER_PAIRING: u64 = 1_300;
/// And the entries of each opening after the first.
const OPENED_PER_PAIRING: u64 = 130;
const POINTS_PER_PAIRING: u64 = 12;

/// The size of a proof, and a rough guess of its times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// The bytes of its messages. A file adds the answer, and each table's description and certificate.
    pub proof_bytes: u64,
    /// The most numbers that the server commits to.
    pub advice: u64,
    /// Those of the sum-check.
    pub rounds: usize,
    /// That of the sum-check.
    pub degree: usize,
    /// The server's time on one thread, in pairings. Few rows that pass a filter make it less.
    pub eval_pairings: u64,
    /// The verifier's.
    pub verify_pairings: u64,
}

impl Sumcheck {
    /// That of proving `answer`, under keys for over 8,192 rows. `parts` has each part's table, a
    /// number for its key, and its rows.
    pub fn cost(
        &self,
        query: &Query,
        answer: &Answer,
        parts: &[[usize; 3]],
    ) -> Result<Cost, Error> {
        let rows = parts.iter().map(|part| part[2]).fold(1 << 20, usize::max);
        let layout = Layout::of_key(&Limits::new(rows, 0..=1))?;
        let signing = |&[table, signing, rows]: &[usize; 3]| Signing {
            table,
            rows,
            signer: Signer { signing, layout },
        };
        let (signings, host) =
            (Vec::from_iter(parts.iter().map(signing)), Signer { signing: 0, layout });
        let stages = Stages::new(shape_of(query.plan(), &query.results(answer)?), &signings, host);
        let (shape, counter) = (&stages.shape, stages.counted()?);

        let (mut advice, mut products) = (0, 0);
        for node in stages.needed.iter().map(|&wire| &shape.nodes[wire]) {
            let frame = &shape.frames[node.frame];
            advice += if let Gate::Advice = node.gate { frame.size as u64 } else { 0 };
            products += (frame.size * shape.nodes[frame.total].degree) as u64;
        }
        let pads = counter.early + counter.lengths.secrets + 1;
        let chunks = pads.div_ceil(CHUNK);
        let Lengths { points, openings, variables, .. } = counter.lengths;
        let points = 2 * chunks + points + variables + 2 * openings;
        let scalars = counter.lengths.secrets + pads + chunks + 3;
        let opened: u64 = stages.openings[1..].iter().map(|it| 1 << it.rounds.len()).sum();
        Ok(Cost {
            proof_bytes: (points * POINT_BYTES + scalars * SCALAR_BYTES) as u64,
            advice,
            rounds: stages.rounds(),
            degree: stages.degree,
            eval_pairings: 10
                + (opened / OPENED_PER_PAIRING)
                + products / PRODUCTS_PER_PAIRING
                + advice / ADVICE_PER_PAIRING,
            verify_pairings: 6
                + 2 * query.schemas().len() as u64
                + 6 * openings as u64
                + parts.len() as u64
                + points as u64 / POINTS_PER_PAIRING,
        })
    }
}
