//! A query as [`Program`]s, for the schemes that know no tables.

use std::hash::Hash;

use hs_core::{Program, Rejection, program};
use num_bigint::BigInt;

use crate::{
    Answer, Bounds, Error, Gate, Input, Obstacle, Query, Schema, Wire,
    circuit::{Builder, ONE},
    plan::{Quantity, Type},
};

/// The terms that are summed over all rows of one table.
pub(crate) struct Summands<'a, I> {
    pub schema: &'a Schema,
    pub gates: &'a Builder<I>,
    /// What is signed of an input, if that is all it is.
    pub signed: fn(&I) -> Option<&Input>,
    /// Each with the bounds of its sum.
    pub terms: Vec<(Wire, Bounds)>,
}

impl Query {
    /// Programs with at most `most_outputs` outputs each, on the dataset that is the table's
    /// columns one after another. Their outputs, in order, are what [`Self::answer_from`] takes.
    ///
    /// Only sums of polynomials in columns without missing cells lower, and **the verifier learns
    /// those sums**. The programs grow with the rows, so authenticate a schema that came with a
    /// proof first.
    pub fn lower(&self, most_outputs: usize) -> Result<Vec<Program>, Error> {
        self.summands()?.programs(most_outputs)
    }

    /// The number of outputs that those programs would have together.
    pub fn lowered_outputs(&self) -> usize {
        self.summands().map_or(0, |summands| summands.varying().count())
    }

    /// The answer, given the outputs of all the programs that [`Self::lower`] made.
    pub fn answer_from(&self, outputs: &[BigInt]) -> Result<Answer, hs_core::Error> {
        let sums = self.summands().map_err(|_| Rejection::ResultCount)?.sums_from(outputs)?;
        Ok(self.plan().answer_from_sums(sums).map_err(|_| Rejection::ResultOutOfRange)?)
    }

    fn summands(&self) -> Result<Summands<'_, Quantity>, Error> {
        let (plan, refuse) = (self.plan(), |obstacle| Err(Error::NotAProgram(obstacle)));
        let ([schema], [ending], 2) =
            (&plan.schemas[..], &plan.endings[..], plan.used_frames().count())
        else {
            return refuse(Obstacle::Frames);
        };
        let frame = &plan.frames[ending.frame];
        let Some(groups) = frame.groups().filter(|it| it.sources.len() == 1) else {
            return refuse(Obstacle::Frames);
        };
        let obstacles = [
            (ending.outputs.iter().any(|output| output.kind == Type::Truth), Obstacle::Claim),
            (!groups.key.is_empty(), Obstacle::Groups),
            (groups.sources[0].on != ONE, Obstacle::Filter),
            (!groups.ranks.is_empty(), Obstacle::OrderStatistic),
        ];
        if let Some((_, obstacle)) = obstacles.into_iter().find(|obstacle| obstacle.0) {
            return refuse(obstacle);
        }
        let term = |(wire, input): (Wire, &Quantity)| match *input {
            Quantity::Sum(term) => {
                Some((groups.terms[term].1, frame.circuit().bounds(wire).clone()))
            }
            _ => None,
        };
        Ok(Summands {
            schema,
            gates: &plan.frames[0].gates,
            signed: |input| match input {
                Quantity::One => Some(&Input::Live),
                Quantity::Signed(input) => Some(input),
                _ => None,
            },
            terms: frame.inputs().filter_map(term).collect(),
        })
    }
}

impl<I: Clone + Eq + Hash> Summands<'_, I> {
    pub fn programs(&self, most_outputs: usize) -> Result<Vec<Program>, Error> {
        let wires: Vec<_> = self.varying().map(|(_, wire)| wire).collect();
        if wires.is_empty() {
            return Err(Error::NotAProgram(Obstacle::NoCell));
        }
        wires.chunks(most_outputs.max(1)).map(|terms| self.program(terms)).collect()
    }

    /// The sum of each term, given the outputs of all the programs.
    pub fn sums_from(&self, outputs: &[BigInt]) -> Result<Vec<BigInt>, hs_core::Error> {
        Rejection::ResultCount.unless(outputs.len() == self.varying().count())?;
        let constants = self.terms.iter().map(|term| self.gates.as_constant(term.0));
        let mut sums: Vec<_> =
            constants.map(|each| each.unwrap_or_default() * self.schema.rows()).collect();
        for ((term, _), output) in self.varying().zip(outputs) {
            Rejection::ResultOutOfRange.unless(self.terms[term].1.contains(output))?;
            sums[term] = output.clone();
        }
        Ok(sums)
    }

    fn program(&self, terms: &[Wire]) -> Result<Program, Error> {
        let refuse = Error::NotAProgram;
        let (circuit, moved) = self.gates.circuit.pruned(terms.iter().copied());
        let rows = self.schema.rows();
        if rows.saturating_mul(circuit.gates().len()) > Program::MAX_SIZE {
            return Err(refuse(Obstacle::TooLarge));
        }

        let mut b = program::Builder::new();
        let one = b.constant(1);
        let mut summands = vec![Vec::with_capacity(rows); terms.len()];
        let mut wires: Vec<program::Wire> = Vec::new();
        for row in 0..rows {
            wires.clear();
            for gate in circuit.gates() {
                wires.push(match gate {
                    Gate::Input(input) => match (self.signed)(input) {
                        Some(Input::Live) => one,
                        Some(Input::Value(column)) if !self.schema.columns()[*column].nullable => {
                            b.input(column * rows + row)
                        }
                        _ => return Err(refuse(Obstacle::TestsCells)),
                    },
                    Gate::Linear(terms) => {
                        let term =
                            |(c, wire): &(BigInt, Wire)| Some((c.try_into().ok()?, wires[*wire]));
                        let terms: Option<Vec<_>> = terms.iter().map(term).collect();
                        b.linear(terms.ok_or_else(|| refuse(Obstacle::LongConstant))?, 0)
                    }
                    Gate::Product(left, right) => b.mul(wires[*left], wires[*right]),
                });
            }
            summands.iter_mut().zip(terms).for_each(|(all, &term)| all.push(wires[moved[term]]));
        }
        let outputs: Vec<_> = summands.into_iter().map(|summands| b.sum(summands)).collect();
        b.build(outputs).map_err(|error| match error {
            hs_core::Error::ConstantProgram => refuse(Obstacle::NoCell),
            _ => refuse(Obstacle::TooLarge),
        })
    }

    /// The index and the wire of each term that is not the same on every row.
    fn varying(&self) -> impl Iterator<Item = (usize, Wire)> {
        let wires = self.terms.iter().map(|term| term.0).enumerate();
        wires.filter(|&(_, wire)| self.gates.as_constant(wire).is_none())
    }
}
