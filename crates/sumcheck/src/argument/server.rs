//! The server's arithmetic in each stage.
//!
//! Each machine does it on its own pieces, and the lead gathers the results. Only the lead has a
//! transcript: a worker takes the same steps in [`Server::assist`], and is told the challenges.

use std::{
    collections::{BTreeMap, HashMap, hash_map::Entry},
    sync::OnceLock,
};

use hs_core::{Error, rng::Stream};
use hs_curve::{
    G1Affine, G1Projective, Scalar, Weight, msm_repeating_vartime, msm_vartime, traits::*,
};
use hs_query::crew::{Crew, joined};
use rayon::prelude::*;

use super::{
    placement::{Piece, Placed},
    shape::Wire,
    stages::{Evaluations, Secrets, Stages, Vectors},
    summing::Total,
    witness::{Challenges, Held, Witness},
};
use crate::{
    commitment::{Opened, OpeningKey},
    grid::{self, Multiples, SignedStrand},
    multilinear::dot,
    sumcheck::{self, Batch, Rounds},
};

/// The index of a signing, and its `M` and `Λ`.
type SignedPoints = (usize, [G1Projective; 2]);

/// What a machine has of the signings.
pub(crate) trait Signings: Sync {
    fn key(&self, signing: usize) -> &OpeningKey;
    fn holds(&self, signing: usize) -> bool;
    /// A strand of one that it holds.
    fn strand(&self, signing: usize, strand: usize) -> Result<SignedStrand, Error>;
}

pub(crate) struct Server<'a> {
    stages: &'a Stages,
    pub witness: Witness<'a>,
    signings: &'a dyn Signings,
    coins: Stream,
    /// The blind of each block of each column of advice, on each own piece.
    blinds: HashMap<(Wire, usize), Vec<Scalar>>,
    /// That of the sum-check, once it has run.
    point: Vec<Scalar>,
}

impl<'a> Server<'a> {
    pub fn new(
        stages: &'a Stages,
        witness: Witness<'a>,
        signings: &'a dyn Signings,
        coins: Stream,
    ) -> Self {
        Self { stages, witness, signings, coins, blinds: HashMap::new(), point: vec![] }
    }

    /// All that a worker does.
    pub fn assist(&mut self) -> Result<(), Error> {
        for stage in 0..3 {
            self.advise(stage, Challenges::default())?;
            self.commit(stage)?;
        }
        let rounds = self.stages.rounds();
        self.sum_check(&mut |prover| {
            for _ in 0..rounds {
                prover.polynomial();
                prover.bind(Scalar::ZERO);
            }
            Ok(())
        })?;
        self.open(Scalar::ZERO).map(drop)
    }

    fn crew(&self) -> Crew<'a> {
        self.witness.knowledge.crew
    }

    /// The pieces of a frame that this machine has.
    fn own(&self, placed: &'a Placed) -> Vec<&'a Piece> {
        let holds = |signing| self.signings.holds(signing);
        placed.pieces.iter().filter(|it| it.signing.map_or(self.crew().leads(), holds)).collect()
    }

    /// What one own piece adds to its opening, and its `M` and `Λ` if it is signed.
    fn open_piece(
        &self,
        (index, piece): (usize, &Piece),
        weight: Scalar,
        columns: &[(Wire, Scalar)],
        strands: &[(usize, Scalar)],
    ) -> Result<(Opened, Option<SignedPoints>), Error> {
        let by_block = piece.by_block(&self.point);
        let blind = |&(wire, weight): &(Wire, Scalar)| {
            Some(weight * dot(self.blinds.get(&(wire, index))?, &by_block))
        };
        let (mut blind, mut signed): (Scalar, _) = (columns.iter().filter_map(blind).sum(), None);
        if let Some(signing) = piece.signing {
            let held = strands.iter().map(|&(strand, _)| self.signings.strand(signing, strand));
            let (points, own) =
                grid::combine(&held.collect::<Result<Vec<_>, _>>()?, strands, &by_block);
            (blind, signed) = (blind + own, Some((signing, points)));
        }
        let column =
            |&(wire, own): &(Wire, Scalar)| (self.witness.column(wire, index), weight * own);
        let (columns, weights): (Vec<_>, Vec<_>) = columns.iter().map(column).unzip();
        let vector = sumcheck::fold(&columns, &weights, piece.layout, &by_block);
        Ok((Opened { vector, blind: weight * blind }, signed))
    }
}

impl Secrets for Server<'_> {
    fn advise(&mut self, stage: usize, challenges: Challenges) -> Result<(), Error> {
        self.witness.challenges = Challenges(self.crew().shared(challenges.0)?);
        Ok(self.witness.advise(stage)?)
    }

    fn numbers(&self, wire: Wire) -> Vec<Scalar> {
        let shape = &self.stages.shape;
        self.witness.column(wire, 0).scalars(0..shape.frames[shape.frame_of(wire)].size)
    }

    fn commit(&mut self, stage: usize) -> Result<Vec<G1Projective>, Error> {
        // By key: the bases for each length of block, and each block with its blind.
        let (mut bases, mut blocks) = (HashMap::new(), BTreeMap::<usize, Vec<_>>::new());
        for (wire, placed) in self.stages.advice(stage) {
            let real = self.witness.pieces(placed.frame);
            for (index, piece) in self.own(placed).into_iter().enumerate() {
                let (key, layout) = (self.stages.openings[piece.opening].key, piece.layout);
                let count = real[index].len().min(layout.block_len());
                let kind = (key, layout.variables, count.next_power_of_two());
                if let Entry::Vacant(entry) = bases.entry(kind) {
                    entry.insert(self.signings.key(key).bases(kind.1, kind.2)?);
                }
                let blinds =
                    Vec::from_iter((0..layout.blocks()).map(|_| Scalar::random(&mut self.coins)));
                for (first, &blind) in (0..).step_by(layout.block_len()).zip(&blinds) {
                    let rows = first.min(real[index].len())..real[index].len().min(first + count);
                    let place = (wire, piece.first + first);
                    blocks.entry(key).or_default().push((place, index, rows, kind, blind));
                }
                self.blinds.insert((wire, index), blinds);
            }
        }

        let mut points = Vec::new();
        for (key, blocks) in blocks {
            let base = self.signings.key(key).blinding_base()?.to_curve();
            let blinds = Vec::from_iter(blocks.iter().map(|block| block.4));
            let blinded =
                blocks.into_par_iter().zip(Multiples::of(base, blinds.len()).times(&blinds));
            points.par_extend(blinded.map(|((place, index, rows, kind, _), blind)| {
                let held = &self.witness.advice[&place.0][index];
                (place, blind + committed(held, rows, &bases[&kind]))
            }));
        }
        let mut points = self.crew().gathered(points, joined)?;
        points.sort_unstable_by_key(|&(place, _)| place);
        Ok(points.into_iter().map(|(_, point)| point).collect())
    }

    fn sum_check(
        &mut self,
        rounds: &mut dyn FnMut(&mut dyn Rounds) -> Result<(), Error>,
    ) -> Result<Evaluations, Error> {
        let Stages { placed, degree, .. } = self.stages;
        let own = Vec::from_iter(placed.iter().map(|placed| self.own(placed)));
        let total = |(placed, own): (_, &Vec<_>)| Total::new(&self.witness, placed, own);
        let (totals, lost) = (Vec::from_iter(placed.iter().zip(&own).map(total)), OnceLock::new());
        let sums =
            placed.iter().zip(&totals).map(|(placed, it)| (placed.rounds.clone(), it.stack()));
        let mut batch = Batch::new(sums.collect(), *degree, self.crew(), &lost);
        rounds(&mut batch)?;
        if let Some(lost) = lost.get() {
            return Err(lost.clone().into());
        }
        self.point = batch.point().to_vec();
        Ok(totals.iter().flat_map(|total| &total.inputs).copied().zip(batch.values()).collect())
    }

    fn open(&self, mix: Scalar) -> Result<Vectors, Error> {
        let stages = self.stages;
        let all = stages.opened(self.crew().shared(mix)?);
        let (mut opened, mut signed) = (BTreeMap::<usize, Opened>::new(), Vec::new());
        for placed in &stages.placed {
            let own = all.iter().filter(|it| stages.shape.frame_of(it.0) == placed.frame);
            let columns = Vec::from_iter(own.copied());
            let strands = stages.strands(placed.frame, &columns, self.witness.challenges);
            for piece in self.own(placed).into_iter().enumerate() {
                let weight = placed.weight(piece.1, &self.point);
                let (block, points) = self.open_piece(piece, weight, &columns, &strands)?;
                opened.entry(piece.1.opening).or_default().add(&block);
                signed.extend(points);
            }
        }

        let (mut opened, signed) = self.crew().gathered((opened, signed), |mut all, more| {
            more.0.iter().for_each(|(&index, more)| all.0.entry(index).or_default().add(more));
            (all.0, joined(all.1, more.1))
        })?;
        // There is an opening even where nothing is committed.
        let nothing = || Opened { vector: vec![Scalar::ZERO], blind: Scalar::ZERO };
        let opened =
            (0..stages.openings.len()).map(|it| opened.remove(&it).unwrap_or_else(nothing));
        Ok(Vectors { opened: opened.collect(), signed: signed.into_iter().collect() })
    }
}

/// The commitment to these `rows` of a column, without its blind.
fn committed(held: &Held, rows: std::ops::Range<usize>, bases: &[G1Affine]) -> G1Projective {
    let bases = &bases[..rows.len()];
    let weights: Vec<_> = match held {
        _ if rows.is_empty() => return G1Projective::identity(),
        Held::Wide(numbers) => return msm_repeating_vartime(bases, &numbers[rows]),
        Held::Short(integers, _) => integers[rows].iter().map(|&it| Weight::from(it)).collect(),
        Held::Small(digits) => digits[rows].iter().map(|&it| Weight::from(i64::from(it))).collect(),
    };
    msm_vartime(bases, &weights)
}
