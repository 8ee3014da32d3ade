//! The messages that prove a shape, for either party.
//!
//! 1. Fix the advice that depends on no challenge. Draw `β`, `γ` and `λ`.
//! 2. Fix the advice that depends on those. Draw `α` and `ρ`.
//! 3. One sum-check runs over all frames that are not direct, side by side, down to one point.
//! 4. Hide each committed column's value there, and run the gates on those.
//! 5. Open one random combination of those columns.
//!
//! A direct frame fixes its advice as secrets, and any other as commitments. For a longest frame of
//! `n` rows and a degree `d`, the sum-check sends `d·log n` scalars.

use std::{collections::BTreeMap, ops::Range};

use hs_core::Error;
use hs_curve::{G1Affine, G1Projective, Scalar, signed, traits::*};

use super::{
    shape::{Challenge, FrameId, Gate, Rows, Shape, Wire},
    walk::{Value, Walk},
    witness::Challenges,
};
use crate::{
    commitment::Opened,
    grid::{Combination, SignedStrand},
    multilinear::{SplitEq, counting_at, eq, powers},
    parameters::{Layout, variables_for},
    proof::Ending,
    secrets::{Counter, Lengths, Party, Secret},
    sumcheck::{self, Rounds},
};

/// Each committed column's value at the sum-check's point.
pub(crate) type Evaluations = BTreeMap<Wire, Scalar>;

/// A frame that is in the sum-check.
#[derive(Clone)]
pub(crate) struct Placed {
    pub frame: FrameId,
    pub layout: Layout,
    /// The rounds that bind its variables. Its places end with those of the longest block, so
    /// that one opening serves all frames. Where another variable is 1, it is zero.
    pub rounds: Range<usize>,
}

/// All that both parties know before the first message.
pub(crate) struct Stages {
    pub shape: Shape,
    pub needed: Vec<Wire>,
    pub placed: Vec<Placed>,
    /// Those of the longest block.
    pub variables: usize,
    pub degree: usize,
}

/// The server's part in each step.
pub(crate) trait Secrets {
    /// Works out the advice of a stage.
    fn advise(&mut self, stage: usize, challenges: Challenges);
    /// A column of advice in a direct frame.
    fn numbers(&self, wire: Wire) -> Vec<Scalar>;
    /// The commitments to the blocks of these columns of advice.
    fn commit(&mut self, columns: &[(Wire, Layout)]) -> Result<Vec<G1Projective>, Error>;
    /// Runs `rounds` on its arithmetic, and gives each committed column's value at their point.
    fn sum_check(
        &self,
        rounds: &mut dyn FnMut(&mut dyn Rounds) -> Result<(), Error>,
    ) -> Result<Evaluations, Error>;
    fn strand(&self, table: usize, strand: usize) -> Result<SignedStrand, Error>;
    /// The weighted sum of these columns, with their blocks weighed by `point`. Its blind is that of the advice.
    fn open(&self, columns: &[(Wire, Scalar)], point: &[Scalar]) -> Opened;
}

impl Stages {
    /// Those of a finished shape, under a key of this layout.
    pub fn new(shape: Shape, key: Layout) -> Self {
        let frames = (0..shape.frames.len()).filter(|&frame| !shape.frames[frame].is_direct);
        let variables =
            frames.clone().map(|frame| shape.layout(key, frame).variables).fold(0, usize::max);
        let degrees = frames.clone().map(|frame| shape.nodes[shape.frames[frame].total].degree);
        let place = |frame| {
            let layout = shape.layout(key, frame);
            let first = variables - layout.variables;
            Placed { frame, layout, rounds: first..first + variables_for(layout.rows) }
        };
        let (degree, placed) = (degrees.fold(1, usize::max), frames.map(place).collect());
        Self { needed: shape.needed(), shape, placed, variables, degree }
    }

    pub fn rounds(&self) -> usize {
        self.placed.iter().map(|placed| placed.rounds.end).fold(0, usize::max)
    }

    /// The party that has counted every message.
    pub fn counted(&self) -> Result<Counter, Error> {
        let mut counter = Counter::default();
        Run::new(&mut counter, self, None).all(Lengths::default())?;
        Ok(counter)
    }

    /// Where a column's frame is in the sum-check, unless it is direct.
    pub fn place_of(&self, wire: Wire) -> Option<&Placed> {
        self.placed.iter().find(|placed| placed.frame == self.shape.frame_of(wire))
    }
}

impl Placed {
    /// The weight of each of its blocks at the sum-check's `point`.
    pub fn by_block(&self, point: &[Scalar]) -> Vec<Scalar> {
        let mut weights = eq(&point[self.rounds.start + self.layout.variables..self.rounds.end]);
        weights.truncate(self.layout.blocks());
        weights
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
    Run::new(party, stages, secrets).all(Lengths { variables: stages.variables, ..lengths })
}

struct Run<'a, 's, P> {
    walk: Walk<'a, P>,
    stages: &'a Stages,
    secrets: Option<&'a mut (dyn Secrets + 's)>,
    /// The commitments to the blocks of each column of advice.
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
                secrets.advise(stage, self.walk.challenges);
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
        let column = |&wire: &Wire| {
            let node = &self.stages.shape.nodes[wire];
            let is_due = node.stage == stage && matches!(node.gate, Gate::Advice);
            Some((wire, self.stages.place_of(wire).filter(|_| is_due)?.layout))
        };
        let columns: Vec<_> = self.stages.needed.iter().filter_map(column).collect();
        let points = self.secrets.as_mut().map(|secrets| secrets.commit(&columns)).transpose()?;
        let mut points = points.into_iter().flatten();
        for (wire, layout) in columns {
            let sent = (0..layout.blocks()).map(|_| self.walk.party.send(points.next()));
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
        let values = match &self.secrets {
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
            let (gate, point) = (&stages.shape.nodes[wire].gate, &point[placed.rounds.clone()]);
            let value = if let Gate::Ones | Gate::Numbers = gate {
                let [ones, numbers] = counting_at(placed.layout.rows, point);
                Value::Known(if let Gate::Ones = gate { ones } else { numbers })
            } else if let Some(numbers) = self.public(wire) {
                Value::Known(
                    tables
                        .entry(placed.frame)
                        .or_insert_with(|| SplitEq::new(point))
                        .evaluate(&numbers),
                )
            } else if let Gate::RowPowers = gate {
                Value::Known(sumcheck::powers_at(
                    self.walk.challenges.power(Challenge::Row, 1),
                    point,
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
        let Stages { shape, needed, placed, variables, .. } = self.stages;
        let is_opened = |&wire: &Wire| {
            shape.nodes[wire].gate.is_committed() && self.stages.place_of(wire).is_some()
        };
        let columns = needed.iter().copied().filter(is_opened);
        let columns: Vec<_> = columns.zip(powers(self.walk.party.challenge())).collect();
        let value = self
            .walk
            .sum(columns.iter().map(|&(wire, weight)| (weight, &self.walk.values(wire)[0])));
        let value = self.walk.settle(value)?;

        let mut opened = self.secrets.as_ref().map(|secrets| secrets.open(&columns, point));
        let (mut tables, mut advice) = (Vec::new(), Vec::new());
        for placed in placed {
            let by_block = placed.by_block(point);
            let own = columns.iter().filter(|column| shape.frame_of(column.0) == placed.frame);
            for (wire, weight) in own.clone() {
                let blocks = self.blocks.get(wire).into_iter().flatten().zip(&by_block);
                advice.extend(blocks.map(|(&block, of_block)| (block, weight * of_block)));
            }

            let Rows::Table(table, strands) = &shape.frames[placed.frame].rows else { continue };
            let mut weights = BTreeMap::<usize, Scalar>::new();
            for (wire, weight) in own {
                let form = match shape.nodes[*wire].gate {
                    Gate::Signed(ref input) => {
                        let form = input.form(strands).expect("a test of text is advice");
                        form.into_iter().map(|(strand, c)| (strand, signed(c))).collect()
                    }
                    Gate::KeyDigit { column, position, place } => strands.digit_form(
                        column,
                        position,
                        &self.walk.challenges.digit_weights(place),
                    ),
                    _ => vec![],
                };
                for (strand, coefficient) in form {
                    *weights.entry(strand).or_default() += weight * coefficient;
                }
            }
            let held = self
                .secrets
                .as_ref()
                .map(|it| weights.keys().map(|&s| it.strand(*table, s)).collect());
            let held: Option<Vec<_>> = held.transpose()?;
            let (sum, blind) = Combination::send(
                self.walk.party,
                weights.into_iter().collect(),
                &by_block,
                held.as_deref(),
            )?;
            if let Some((opened, blind)) = opened.as_mut().zip(blind) {
                opened.blind += blind;
            }
            tables.push((*table, sum));
        }
        Ok(Ending { signed: tables, advice, point: point[..*variables].to_vec(), value, opened })
    }
}
