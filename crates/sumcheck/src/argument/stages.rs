//! The messages that prove a shape, for either party.
//!
//! 1. Fix the advice that depends on no challenge. Draw `β`, `γ` and `λ`.
//! 2. Fix the advice that depends on those. Draw `α` and `ρ`.
//! 3. One sum-check runs over all frames that are not direct, side by side, down to one point.
//! 4. Hide each committed column's value there, and run the gates on those.
//! 5. Open one random combination of those columns, in a share for each key and length of block.
//!
//! A direct frame fixes its advice as secrets, and any other as commitments. For a longest frame of
//! `n` rows and a degree `d`, the sum-check sends `d·log n` scalars.

use std::collections::BTreeMap;

use hs_core::Error;
use hs_curve::{G1Affine, G1Projective, Scalar, signed, traits::*};

use super::{
    placement::{Opens, Placed, Signer, Signing, place},
    shape::{Challenge, FrameId, Gate, Rows, Shape, Wire},
    walk::{Value, Walk},
    witness::Challenges,
};
use crate::{
    commitment::Opened,
    grid::{Combination, SignedSum},
    multilinear::{SplitEq, powers},
    proof::{Ending, Opening},
    secrets::{Counter, Lengths, Party, Secret},
    sumcheck::{self, Rounds},
};

/// Each committed column's value at the sum-check's point.
pub(crate) type Evaluations = BTreeMap<Wire, Scalar>;

/// All that both parties know before the first message.
pub(crate) struct Stages {
    pub shape: Shape,
    pub needed: Vec<Wire>,
    pub placed: Vec<Placed>,
    pub openings: Vec<Opens>,
    pub degree: usize,
}

/// The server's part in each step.
pub(crate) trait Secrets {
    /// Works out the advice of a stage.
    fn advise(&mut self, stage: usize, challenges: Challenges) -> Result<(), Error>;
    /// A column of advice in a direct frame.
    fn numbers(&self, wire: Wire) -> Vec<Scalar>;
    /// The commitments to a stage's advice: by column, by piece and by block.
    fn commit(&mut self, stage: usize) -> Result<Vec<G1Projective>, Error>;
    /// Runs `rounds` on its arithmetic, and gives each committed column's value at their point.
    fn sum_check(
        &mut self,
        rounds: &mut dyn FnMut(&mut dyn Rounds) -> Result<(), Error>,
    ) -> Result<Evaluations, Error>;
    /// All that is opened at that point, with the columns weighed by the powers of `mix`.
    fn open(&self, mix: Scalar) -> Result<Vectors, Error>;
}

/// What the server needs for step 5.
pub(crate) struct Vectors {
    /// One for each opening.
    pub opened: Vec<Opened>,
    /// `M` and `Λ` of each signing that has rows.
    pub signed: BTreeMap<usize, [G1Projective; 2]>,
}

impl Stages {
    /// Those of a finished shape on these parts. The advice of other frames is under `host`.
    pub fn new(shape: Shape, signings: &[Signing], host: Signer) -> Self {
        let (placed, openings) = place(&shape, signings, host);
        let degrees = placed.iter().map(|it| shape.nodes[shape.frames[it.frame].total].degree);
        let degree = degrees.fold(1, usize::max);
        Self { needed: shape.needed(), shape, placed, openings, degree }
    }

    pub fn rounds(&self) -> usize {
        self.placed.iter().map(|placed| placed.rounds.end).fold(0, usize::max)
    }

    /// The party that has counted every message.
    pub fn counted(&self) -> Result<Counter, Error> {
        let mut counter = Counter::default();
        Run::new(&mut counter, self, None).all(Lengths::default())?;
        counter.lengths.openings = self.openings.len();
        counter.lengths.variables = self.openings.iter().map(|it| it.rounds.len()).sum();
        Ok(counter)
    }

    /// Where a column's frame is in the sum-check, unless it is direct.
    pub fn place_of(&self, wire: Wire) -> Option<&Placed> {
        self.placed.iter().find(|placed| placed.frame == self.shape.frame_of(wire))
    }

    /// The columns of advice that are committed in a stage, each with its frame.
    pub fn advice(&self, stage: usize) -> impl Iterator<Item = (Wire, &Placed)> {
        self.needed.iter().filter_map(move |&wire| {
            let node = &self.shape.nodes[wire];
            let is_due = node.stage == stage && matches!(node.gate, Gate::Advice);
            Some((wire, self.place_of(wire).filter(|_| is_due)?))
        })
    }

    /// The columns that are opened, each with its power of `mix`.
    pub fn opened(&self, mix: Scalar) -> Vec<(Wire, Scalar)> {
        let is_opened = |&wire: &Wire| {
            self.shape.nodes[wire].gate.is_committed() && self.place_of(wire).is_some()
        };
        self.needed.iter().copied().filter(is_opened).zip(powers(mix)).collect()
    }

    /// For the frame of a table, the weight `c_s` of each strand in its share of the `opened` columns.
    pub fn strands(
        &self,
        frame: FrameId,
        opened: &[(Wire, Scalar)],
        challenges: Challenges,
    ) -> Vec<(usize, Scalar)> {
        let Rows::Table(_, strands) = &self.shape.frames[frame].rows else { return vec![] };
        let mut weights = BTreeMap::<usize, Scalar>::new();
        for (wire, weight) in opened.iter().filter(|it| self.shape.frame_of(it.0) == frame) {
            let form = match self.shape.nodes[*wire].gate {
                Gate::Signed(ref input) => {
                    let form = input.form(strands).expect("a test of text is advice");
                    form.into_iter().map(|(strand, c)| (strand, signed(c))).collect()
                }
                Gate::KeyDigit { column, position, place } => {
                    strands.digit_form(column, position, &challenges.digit_weights(place))
                }
                _ => vec![],
            };
            for (strand, coefficient) in form {
                *weights.entry(strand).or_default() += weight * coefficient;
            }
        }
        weights.into_iter().collect()
    }
}

/// The whole argument. Only the server has its `secrets`.
pub(crate) fn argue(
    party: &mut impl Party,
    stages: &Stages,
    secrets: Option<&mut dyn Secrets>,
) -> Result<Ending, Error> {
    // A party that only counts walks the shape first, so no length is worked out twice.
    let lengths = stages.counted()?.lengths;
    Run::new(party, stages, secrets).all(lengths)
}

struct Run<'a, 's, P> {
    walk: Walk<'a, P>,
    stages: &'a Stages,
    secrets: Option<&'a mut (dyn Secrets + 's)>,
    /// The commitments to the blocks of each column of advice, piece after piece.
    blocks: BTreeMap<Wire, Vec<G1Affine>>,
}

impl<'a, 's, P: Party> Run<'a, 's, P> {
    fn new(
        party: &'a mut P,
        stages: &'a Stages,
        secrets: Option<&'a mut (dyn Secrets + 's)>,
    ) -> Self {
        Self { walk: Walk::new(party, &stages.shape), stages, secrets, blocks: BTreeMap::new() }
    }

    fn all(mut self, lengths: Lengths) -> Result<Ending, Error> {
        // Steps 1 and 2. What is hidden before `commit` needs no message.
        for stage in 0..3 {
            for challenge in Challenge::ALL.into_iter().filter(|it| it.stage() == stage) {
                self.walk.challenges.0[challenge as usize] = self.walk.party.challenge();
            }
            if let Some(secrets) = &mut self.secrets {
                secrets.advise(stage, self.walk.challenges)?;
            }
            self.run_direct(stage)?;
            if stage == 0 {
                self.walk.party.commit(lengths)?;
            }
            self.send_advice(stage)?;
        }
        for zero in self.stages.shape.direct_zeros() {
            for value in self.walk.values(zero).to_vec() {
                self.walk.require(value, Secret::default());
            }
        }

        let (claim, point, values) = self.sum_check()?;
        self.run_at(&point, values)?;
        let outside = |placed: &Placed| -> Scalar {
            let others =
                point.iter().enumerate().filter(|(round, _)| !placed.rounds.contains(round));
            others.map(|(_, r)| Scalar::ONE - r).product()
        };
        let share = |placed| (outside(placed), &self.walk.values(self.total(placed.frame))[0]);
        let summand = self.walk.sum(self.stages.placed.iter().map(share));
        self.walk.require(summand, claim);
        self.open(&point)
    }

    fn total(&self, frame: FrameId) -> Wire {
        self.stages.shape.frames[frame].total
    }

    /// Runs one stage's gates of the direct frames, on each of their rows.
    fn run_direct(&mut self, stage: usize) -> Result<(), Error> {
        let Stages { shape, needed, .. } = self.stages;
        for &wire in needed {
            let (node, frame) = (&shape.nodes[wire], &shape.frames[shape.frame_of(wire)]);
            if node.stage != stage || !frame.is_direct {
                continue;
            }
            if let Some(numbers) = self.public(wire) {
                self.walk.set(wire, numbers.into_iter().map(Value::Known).collect());
            } else if node.gate.is_committed() {
                let numbers = self.secrets.as_ref().map(|secrets| secrets.numbers(wire));
                let hide = |row: usize| {
                    self.walk.party.hide(numbers.as_ref().map(|it| it[row])).map(Value::from)
                };
                let hidden = (0..frame.size).map(hide).collect::<Result<_, _>>()?;
                self.walk.set(wire, hidden);
            } else {
                self.walk.run(wire, frame.size)?;
            }
        }
        Ok(())
    }

    /// The entries of a column that the verifier has a list of.
    fn public(&self, wire: Wire) -> Option<Vec<Scalar>> {
        let shape = &self.stages.shape;
        let size = shape.frames[shape.frame_of(wire)].size;
        match &shape.nodes[wire].gate {
            Gate::Public(numbers) => Some(numbers.clone()),
            Gate::Ones => Some(vec![Scalar::ONE; size]),
            Gate::Numbers => Some((0..size as u64).map(Scalar::from).collect()),
            Gate::KeyPowers(exponents) => Some(
                exponents
                    .iter()
                    .map(|&it| self.walk.challenges.power(Challenge::Key, it))
                    .collect(),
            ),
            _ => None,
        }
    }

    /// Sends the commitments to one stage's advice in the other frames.
    fn send_advice(&mut self, stage: usize) -> Result<(), Error> {
        let points = self.secrets.as_mut().map(|secrets| secrets.commit(stage)).transpose()?;
        let mut points = points.into_iter().flatten();
        for (wire, placed) in self.stages.advice(stage) {
            let blocks = placed.pieces.iter().flat_map(|piece| 0..piece.layout.blocks());
            let sent = blocks.map(|_| self.walk.party.send(points.next()));
            self.blocks.insert(wire, sent.collect::<Result<_, _>>()?);
        }
        Ok(())
    }

    /// Step 3. Returns the last claim, its point, and for the server each column's value there.
    fn sum_check(&mut self) -> Result<(Secret, Vec<Scalar>, Option<Evaluations>), Error> {
        // The other frames must make up for the totals of the direct ones.
        let direct = self.stages.shape.frames.iter().filter(|frame| frame.is_direct);
        let totals = direct.flat_map(|frame| self.walk.values(frame.total));
        let owed = self.walk.sum(totals.map(|total| (-Scalar::ONE, total)));
        let (mut claim, mut point) = (self.walk.settle(owed)?, vec![]);

        let (party, rounds, degree) =
            (&mut *self.walk.party, self.stages.rounds(), self.stages.degree);
        let mut reduce = |prover: Option<&mut dyn Rounds>| {
            (claim, point) = sumcheck::rounds_of(party, claim, rounds, degree, prover)?;
            Ok(())
        };
        let values = match &mut self.secrets {
            Some(secrets) => Some(secrets.sum_check(&mut |prover| reduce(Some(prover)))?),
            None => reduce(None).map(|()| None)?,
        };
        Ok((claim, point, values))
    }

    /// Step 4.
    fn run_at(&mut self, point: &[Scalar], values: Option<Evaluations>) -> Result<(), Error> {
        let stages = self.stages;
        let mut tables = BTreeMap::new();
        for &wire in &stages.needed {
            let Some(placed) = stages.place_of(wire) else { continue };
            let (gate, own) = (&stages.shape.nodes[wire].gate, &point[placed.rounds.clone()]);
            let value = if let Gate::Ones | Gate::Numbers = gate {
                let [ones, numbers] = placed.counting_at(point);
                Value::Known(if let Gate::Ones = gate { ones } else { numbers })
            } else if let Some(numbers) = self.public(wire) {
                Value::Known(
                    tables
                        .entry(placed.frame)
                        .or_insert_with(|| SplitEq::new(own))
                        .evaluate(&numbers),
                )
            } else if let Gate::RowPowers = gate {
                Value::Known(sumcheck::powers_at(
                    self.walk.challenges.power(Challenge::Row, 1),
                    own,
                ))
            } else if gate.is_committed() {
                self.walk.party.hide(values.as_ref().map(|values| values[&wire]))?.into()
            } else {
                self.walk.run(wire, 1)?;
                continue;
            };
            self.walk.set(wire, vec![value]);
        }
        Ok(())
    }

    /// Step 5.
    fn open(mut self, point: &[Scalar]) -> Result<Ending, Error> {
        let (stages, mix) = (self.stages, self.walk.party.challenge());
        let columns = stages.opened(mix);
        let vectors = self.secrets.as_ref().map(|secrets| secrets.open(mix)).transpose()?;
        let (opened, sums) = vectors.map(|it| (it.opened, it.signed)).unzip();
        let mut openings = self.shares(&columns, point, opened)?;

        let mut signed = Vec::new();
        for placed in &stages.placed {
            let own = columns.iter().filter(|it| stages.shape.frame_of(it.0) == placed.frame);
            let advice = Vec::from_iter(own.filter_map(|it| Some((self.blocks.get(&it.0)?, it.1))));
            let (mut of_parts, mut first_block) = (Vec::new(), 0);
            for piece in &placed.pieces {
                let (of_piece, by_block) = (placed.weight(piece, point), piece.by_block(point));
                let terms = &mut openings[piece.opening].terms;
                for &(blocks, of_column) in &advice {
                    let weights = by_block.iter().map(|of_block| of_column * of_piece * of_block);
                    terms.extend(blocks[first_block..].iter().copied().zip(weights));
                }
                first_block += by_block.len();

                let Some(signing) = piece.signing else { continue };
                let points = sums.as_ref().map(|sums| sums[&signing]);
                let sum = SignedSum::send(self.walk.party, signing, by_block, points)?;
                terms.push((sum.commitment, of_piece));
                of_parts.push(sum);
            }
            if !of_parts.is_empty() {
                let strands = stages.strands(placed.frame, &columns, self.walk.challenges);
                signed.push(Combination { strands, sums: of_parts });
            }
        }
        Ok(Ending { signed, openings })
    }

    /// Each opening, with its share of the weighted sum of the `columns` and as yet no terms. A share
    /// is hidden, and the last is what the others leave.
    fn shares(
        &mut self,
        columns: &[(Wire, Scalar)],
        point: &[Scalar],
        vectors: Option<Vec<Opened>>,
    ) -> Result<Vec<Opening>, Error> {
        let weighted = columns.iter().map(|&(wire, weight)| (weight, &self.walk.values(wire)[0]));
        let mut rest = self.walk.settle(self.walk.sum(weighted))?;
        let (mut vectors, mut openings) = (vectors.into_iter().flatten(), Vec::new());
        for Opens { key, rounds } in &self.stages.openings {
            let (point, opened) = (point[rounds.clone()].to_vec(), vectors.next());
            let value = if openings.len() + 1 == self.stages.openings.len() {
                rest
            } else {
                let share = opened.as_ref().map(|it| SplitEq::new(&point).evaluate(&it.vector));
                self.walk.party.hide(share)?
            };
            rest = rest - value;
            openings.push(Opening { key: *key, terms: vec![], point, value, opened });
        }
        Ok(openings)
    }
}
