//! The server's arithmetic in each stage.

use std::collections::{BTreeMap, HashMap, hash_map::Entry};

use hs_core::{Error, rng::Stream};
use hs_curve::{G1Projective, Scalar, Weight, msm_repeating_vartime, msm_vartime, traits::*};
use rayon::prelude::*;

use super::{
    shape::{Gate, Wire},
    stages::{Evaluations, Placed, Secrets, Stages},
    witness::{Challenges, Held, Witness},
};
use crate::{
    circuit::{self, Circuit, cone},
    commitment::{Opened, OpeningKey},
    grid::{Multiples, SignedStrand},
    multilinear::dot,
    parameters::Layout,
    sumcheck::{self, Batch, Column, Rounds, Sum},
};

/// Gives a strand by the number of its table and its own.
pub(crate) type StrandSource<'a> = &'a (dyn Fn(usize, usize) -> Result<SignedStrand, Error> + Sync);

pub(crate) struct Server<'a> {
    stages: &'a Stages,
    pub witness: Witness<'a>,
    key: &'a OpeningKey,
    strands: StrandSource<'a>,
    coins: Stream,
    /// The blind of each block of each column of advice.
    blinds: HashMap<Wire, Vec<Scalar>>,
}

/// A frame's total, ready for the sum-check.
struct Prepared<'a> {
    circuit: Circuit,
    /// The same where all rows are real.
    interior: Option<Circuit>,
    /// The circuit's inputs. The first is `live`.
    wires: Vec<Wire>,
    columns: Vec<Column<'a>>,
    /// The columns that are multiples of `live`, and so need no sum-check of their own.
    constants: HashMap<Wire, Scalar>,
}

impl<'a> Server<'a> {
    pub fn new(
        stages: &'a Stages,
        witness: Witness<'a>,
        key: &'a OpeningKey,
        strands: StrandSource<'a>,
        coins: Stream,
    ) -> Self {
        Self { stages, witness, key, strands, coins, blinds: HashMap::new() }
    }

    /// What only the server knows makes the circuit smaller: its secrets are constants, and so are
    /// digits that no cell needs.
    fn prepare(&self, placed: &Placed) -> Prepared<'_> {
        let (witness, shape) = (&self.witness, &self.stages.shape);
        let frame = &shape.frames[placed.frame];
        let mut terms = HashMap::new();
        let gates = cone([frame.total, frame.live], |wire| {
            shape.nodes[wire]
                .gate
                .operands()
                .into_iter()
                .filter(|&it| shape.frame_of(it) == placed.frame)
                .collect()
        });
        terms.extend(gates.iter().filter_map(|&wire| Some((wire, witness.terms(wire)?))));

        // Ones and row numbers go on past the real rows of a hidden frame.
        let live = witness.column(frame.live);
        let has_numbers =
            gates.iter().any(|&wire| matches!(shape.nodes[wire].gate, Gate::Ones | Gate::Numbers));
        let is_solid =
            live.constant() == Some(Scalar::ONE) && (!has_numbers || live.rows() == frame.size);
        let constant = |&wire: &Wire| {
            let is_input =
                !terms.contains_key(&wire) && !matches!(shape.nodes[wire].gate, Gate::Product(..));
            (is_solid && is_input && wire != frame.live)
                .then(|| Some((wire, witness.column(wire).constant()?)))?
        };
        let constants: HashMap<_, _> = gates.par_iter().filter_map(constant).collect();

        let (mut circuit, mut at) = (Circuit::default(), HashMap::new());
        for &wire in &gates {
            let gate = match (terms.get(&wire), constants.get(&wire), &shape.nodes[wire].gate) {
                (Some(terms), ..) => {
                    circuit::Gate::Linear(terms.iter().map(|(c, it)| (*c, at[it])).collect())
                }
                (_, Some(&constant), _) => circuit::Gate::Linear(vec![(constant, at[&frame.live])]),
                (.., Gate::Product(left, right)) => circuit::Gate::Product(at[left], at[right]),
                _ => circuit::Gate::Input(wire),
            };
            at.insert(wire, circuit.push(gate));
        }

        let mut wires = vec![frame.live];
        let circuit = circuit.simplified(at[&frame.total], None).numbered(&mut wires);
        let interior = is_solid.then(|| circuit.simplified(circuit.gates().len() - 1, Some(0)));
        let columns = wires.iter().map(|&wire| witness.column(wire)).collect();
        Prepared { circuit, interior, wires, columns, constants }
    }
}

impl Secrets for Server<'_> {
    fn advise(&mut self, stage: usize, challenges: Challenges) {
        self.witness.challenges = challenges;
        self.witness.advise(stage);
    }

    fn numbers(&self, wire: Wire) -> Vec<Scalar> {
        let shape = &self.stages.shape;
        self.witness.column(wire).scalars(0..shape.frames[shape.frame_of(wire)].size)
    }

    fn commit(&mut self, columns: &[(Wire, Layout)]) -> Result<Vec<G1Projective>, Error> {
        let (mut bases, mut blocks, mut blinds) = (HashMap::new(), Vec::new(), Vec::new());
        for &(wire, layout) in columns {
            let frame = self.stages.shape.frame_of(wire);
            if let Entry::Vacant(entry) = bases.entry(frame) {
                let count = self.witness.rows(frame).min(layout.block_len());
                entry.insert(self.key.bases(layout.variables, count)?);
            }
            let own: Vec<_> =
                (0..layout.blocks()).map(|_| Scalar::random(&mut self.coins)).collect();
            blinds.extend_from_slice(&own);
            self.blinds.insert(wire, own);
            blocks.extend(
                (0..layout.blocks()).map(|block| (wire, frame, block * layout.block_len())),
            );
        }
        if blocks.is_empty() {
            return Ok(vec![]);
        }

        let blinded =
            Multiples::of(self.key.blinding_base()?.to_curve(), blinds.len()).times(&blinds);
        let commit = |(&(wire, frame, first), blind): (&(_, _, usize), G1Projective)| {
            let count = self.witness.rows(frame).saturating_sub(first).min(bases[&frame].len());
            let (rows, bases) = (first..first + count, &bases[&frame][..count]);
            match &self.witness.advice[&wire] {
                _ if count == 0 => blind,
                Held::Wide(numbers) => blind + msm_repeating_vartime(bases, &numbers[rows]),
                Held::Short(integers, _) => {
                    let weights = integers[rows].iter().map(|&integer| Weight::from(integer));
                    blind + msm_vartime(bases, &weights.collect::<Vec<_>>())
                }
                Held::Small(digits) => {
                    let weights = digits[rows].iter().map(|&digit| Weight::from(i64::from(digit)));
                    blind + msm_vartime(bases, &weights.collect::<Vec<_>>())
                }
            }
        };
        Ok(blocks.par_iter().zip(blinded).map(commit).collect())
    }

    fn sum_check(
        &self,
        rounds: &mut dyn FnMut(&mut dyn Rounds) -> Result<(), Error>,
    ) -> Result<Evaluations, Error> {
        let Stages { shape, needed, placed, degree, .. } = self.stages;
        let prepared: Vec<_> = placed.iter().map(|placed| self.prepare(placed)).collect();
        let sums = placed.iter().zip(&prepared).map(|(placed, it)| {
            let (circuit, interior, columns) = (&it.circuit, it.interior.as_ref(), &it.columns[..]);
            (placed.rounds.clone(), Sum { circuit, interior, columns, points: *degree })
        });
        let mut batch = Batch::new(sums, *degree);
        rounds(&mut batch)?;

        let (mut values, mut bound) = (BTreeMap::new(), batch.values().into_iter());
        for Prepared { wires, constants, .. } in &prepared {
            values.extend(wires.iter().copied().zip(bound.by_ref()));
            let live = values[&wires[0]];
            values.extend(constants.iter().map(|(&wire, constant)| (wire, live * constant)));
        }
        // A column that had the secret coefficient 0 was in no round.
        let point = batch.point();
        let left_out = |&wire: &Wire| {
            let is_due = shape.nodes[wire].gate.is_committed() && !values.contains_key(&wire);
            let placed = self.stages.place_of(wire).filter(|_| is_due)?;
            Some((wire, self.witness.column(wire).at(&point[placed.rounds.clone()])))
        };
        let left_out: Vec<_> = needed.par_iter().filter_map(left_out).collect();
        values.extend(left_out);
        Ok(values)
    }

    fn strand(&self, table: usize, strand: usize) -> Result<SignedStrand, Error> {
        (self.strands)(table, strand)
    }

    fn open(&self, columns: &[(Wire, Scalar)], point: &[Scalar]) -> Opened {
        let mut opened =
            Opened { vector: vec![Scalar::ZERO; 1 << self.stages.variables], blind: Scalar::ZERO };
        for placed in &self.stages.placed {
            let by_block = placed.by_block(point);
            let own = columns.iter().filter(|it| self.stages.shape.frame_of(it.0) == placed.frame);
            let blind = |(wire, weight): &(Wire, Scalar)| {
                Some(weight * dot(self.blinds.get(wire)?, &by_block))
            };
            opened.blind += own.clone().filter_map(blind).sum::<Scalar>();

            let (own, weights): (Vec<_>, Vec<_>) =
                own.map(|&(wire, weight)| (self.witness.column(wire), weight)).unzip();
            let block = sumcheck::fold(&own, &weights, placed.layout, &by_block);
            // A commitment to a short block ignores the first variables.
            for (place, sum) in opened.vector.iter_mut().enumerate() {
                *sum += block[place >> placed.rounds.start];
            }
        }
        opened
    }
}
