//! A table as signed strands.

use std::fmt;

use hs_core::{Error, KeyInfo, SigningKey, envelope, progress::Stage, rng::Seed, wire::ByteArray};
use hs_curve::{G1Affine, Multiplier, PointTable, Scalar, WideSum, reduce, traits::*};
use hs_lhs::dataset_key;
use hs_query::{Input, Kind, LIVE, MISSING, Strands, Table, label_number};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use crate::{
    Sumcheck,
    certificate::{self, Certificate, Subject},
    grid::{self, SignedStrand},
    multilinear::multipliers,
    parameters::Layout,
};

/// What the server holds beside a table. No verifier may see it.
#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    /// Gives every blind.
    pub(crate) seed: ByteArray<32>,
    /// Each `M`, strand by strand.
    pub(crate) commitments: PointTable<G1Affine>,
    /// Each `Λ`, in the same order.
    pub(crate) tags: PointTable<G1Affine>,
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("State").field("commitments", &self.commitments).finish_non_exhaustive()
    }
}

/// The blind of each block of a strand.
fn blinds(seed: &ByteArray<32>, strand: usize, blocks: usize) -> Vec<Scalar> {
    let mut stream = Seed::derive("hs 1 sumcheck blinds", &[&seed.0]).stream("", strand as u64);
    (0..blocks).map(|_| Scalar::random(&mut stream)).collect()
}

pub(crate) fn sign(
    key: &SigningKey<Sumcheck>,
    layout: Layout,
    subject: Subject,
    seed: &Seed,
    table: &Table,
) -> (Certificate, State) {
    let (info, key) = (key.info(), key.material());
    let (blocks, blinding) = (layout.blocks(), ByteArray(seed.bytes("sumcheck blinds")));
    let strands = Strands::of(table.schema());
    let basis = key.commitment.basis(layout.variables);
    let ready = Zeroizing::new(multipliers(&basis));

    let numbers =
        |c| table.cells(c).labels().par_iter().map(|it| reduce(&label_number(it))).collect();
    let labels: Vec<Vec<_>> = (0..table.schema().columns().len()).map(numbers).collect();

    let stage = Stage::start("committing", blocks as u64);
    let block = |j: usize| {
        let first = j * layout.block_len();
        let len = layout.block_len().min(layout.rows - first);
        stage.advance(1);
        evaluate_block(table, (&strands, &labels), first, &basis[..len], &ready)
    };
    let by_block: Vec<_> = (0..blocks).into_par_iter().map(block).collect();
    drop(stage);

    let mut exponents = Zeroizing::new(vec![Scalar::ZERO; strands.count() * blocks]);
    exponents.par_chunks_mut(blocks.max(1)).enumerate().for_each(|(s, exponents)| {
        for (j, blind) in blinds(&blinding, s, blocks).into_iter().enumerate() {
            exponents[j] = by_block[j][s] + blind * *key.commitment.h;
        }
    });

    let z = dataset_key(seed);
    let (commitments, tags) = grid::sign(&key.lhs, &z, &exponents, blocks);
    let [commitments, tags] = [commitments, tags].map(|points| PointTable::new(&points));
    let state = State { seed: blinding, commitments, tags };
    (Certificate::new(&key.lhs, &z, subject, state.seal(info, &table.digest())), state)
}

/// `Σ basis[i]·strand[first + i]` for every strand. `ready` is the basis as multipliers, and
/// `labels` has the number of each hidden label.
fn evaluate_block(
    table: &Table,
    (strands, labels): (&Strands, &[Vec<Scalar>]),
    first: usize,
    basis: &[Scalar],
    ready: &[Multiplier],
) -> Zeroizing<Vec<Scalar>> {
    let (schema, rows) = (table.schema(), first..first + basis.len());
    let mut sums = Zeroizing::new(vec![Scalar::ZERO; strands.count()]);
    sums[LIVE] = basis.iter().sum();
    for (c, column) in schema.columns().iter().enumerate() {
        let (cells, digits) = (table.cells(c), strands.digits(c));
        sums[strands.value(c)] = match column.kind {
            Kind::Text => {
                let cells =
                    rows.clone().zip(basis).filter_map(|(row, it)| Some((cells.get(row)?, it)));
                cells.map(|(rank, weight)| labels[c][rank as usize] * weight).sum()
            }
            _ => WideSum::dot(ready, &cells.values()[rows.clone()]),
        };
        if column.nullable {
            let present = rows.clone().zip(basis).filter(|&(row, _)| cells.get(row).is_some());
            sums[strands.present(c)] = present.map(|(_, weight)| weight).sum();
        }
        for &field in hs_query::Field::signed(column) {
            let mut values = vec![0; rows.len()];
            Input::Field(c, field).read(table, first, &mut values);
            sums[strands.field(c, field)] = WideSum::dot(ready, &values);
        }
        for position in 0..digits.count() {
            // One addition per row. Step `t` is then the sum of the buckets from `t` up.
            let mut buckets = Zeroizing::new([Scalar::ZERO; MISSING + 1]);
            for (row, weight) in rows.clone().zip(basis) {
                buckets[digits.at(cells.get(row), position)] += weight;
            }
            let mut at_least = Scalar::ZERO;
            for (step, bucket) in strands.steps(c, position).zip(&buckets[1..MISSING]).rev() {
                at_least += bucket;
                sums[step] = at_least;
            }
        }
    }
    sums
}

impl State {
    /// The digest of all that the server holds, given that of the cells.
    pub(crate) fn seal(&self, key: &KeyInfo, cells: &[u8; 32]) -> [u8; 32] {
        certificate::seal("hs 1 sumcheck table seal", key, [cells, &envelope::digest(self)])
    }

    /// Decodes one strand.
    pub(crate) fn strand(
        &self,
        strands: &Strands,
        layout: Layout,
        strand: usize,
    ) -> Result<SignedStrand, Error> {
        let blocks = layout.blocks();
        let points = |table: &PointTable<G1Affine>| {
            table.check_len(strands.count() * blocks)?;
            (strand * blocks..(strand + 1) * blocks).map(|index| table.get(index)).collect()
        };
        match (points(&self.commitments), points(&self.tags)) {
            (Ok::<_, Error>(commitments), Ok(tags)) => {
                Ok(SignedStrand { commitments, tags, blinds: blinds(&self.seed, strand, blocks) })
            }
            _ => Err(Error::Malformed("the table's commitments or tags are not sound".into())),
        }
    }
}
