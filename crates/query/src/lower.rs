//! A query as [`Program`]s, for the schemes that know no tables.

use hs_core::{Program, Rejection, program};
use num_bigint::BigInt;

use crate::{
    Answer, Error, Gate, Input, Obstacle, Query, Wire, circuit::ONE, compile::Tally, plan::Type,
};

impl Query {
    /// Programs with at most `most_outputs` outputs each, on the dataset that is the table's
    /// columns one after another. Their outputs, in order, are what [`Self::answer_from`] takes.
    ///
    /// Only sums of polynomials in columns without missing cells lower, and **the verifier learns
    /// those sums**. The programs grow with the rows, so authenticate a schema that came with a
    /// proof first.
    pub fn lower(&self, most_outputs: usize) -> Result<Vec<Program>, Error> {
        if self.plan().outputs.iter().any(|output| output.kind == Type::Truth) {
            return Err(Error::NotAProgram(Obstacle::Claim));
        }
        self.plan().tally.lower(most_outputs)
    }

    /// The number of outputs that those programs would have together.
    pub fn lowered_outputs(&self) -> usize {
        self.plan().tally.varying().count()
    }

    /// The answer, given the outputs of all the programs that [`Self::lower`] made.
    pub fn answer_from(&self, outputs: &[BigInt]) -> Result<Answer, hs_core::Error> {
        Ok(self.plan().answer_from_sums(self.plan().tally.sums_from(outputs)?))
    }
}

impl Tally {
    pub fn lower(&self, most_outputs: usize) -> Result<Vec<Program>, Error> {
        let obstacles = [
            (!self.keys.is_empty(), Obstacle::Groups),
            (self.filter != ONE, Obstacle::Filter),
            (!self.ranks.is_empty(), Obstacle::OrderStatistic),
            (self.varying().next().is_none(), Obstacle::NoCell),
        ];
        if let Some((_, obstacle)) = obstacles.into_iter().find(|obstacle| obstacle.0) {
            return Err(Error::NotAProgram(obstacle));
        }
        let wires: Vec<_> = self.varying().map(|(_, wire)| wire).collect();
        wires.chunks(most_outputs.max(1)).map(|terms| self.program(terms)).collect()
    }

    /// The sum of each term, given the outputs of all the programs.
    pub fn sums_from(&self, outputs: &[BigInt]) -> Result<Vec<BigInt>, hs_core::Error> {
        let is_lowered = self.keys.is_empty() && self.ranks.is_empty();
        Rejection::ResultCount.unless(is_lowered && outputs.len() == self.varying().count())?;
        let constants = self.terms.iter().map(|term| self.rows.gates.as_constant(term.wire));
        let mut sums: Vec<_> =
            constants.map(|each| each.unwrap_or_default() * self.rows.schema.rows()).collect();
        for ((term, _), output) in self.varying().zip(outputs) {
            Rejection::ResultOutOfRange.unless(self.terms[term].bounds.contains(output))?;
            sums[term] = output.clone();
        }
        Ok(sums)
    }

    fn program(&self, terms: &[Wire]) -> Result<Program, Error> {
        let refuse = Error::NotAProgram;
        let (circuit, moved) = self.rows.gates.circuit.pruned(terms.iter().copied());
        let rows = self.rows.schema.rows();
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
                    Gate::Input(Input::Live) => one,
                    Gate::Input(Input::Value(column))
                        if !self.rows.schema.columns()[*column].nullable =>
                    {
                        b.input(column * rows + row)
                    }
                    Gate::Input(_) => return Err(refuse(Obstacle::TestsCells)),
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
    pub fn varying(&self) -> impl Iterator<Item = (usize, Wire)> {
        let wires = self.terms.iter().map(|term| term.wire).enumerate();
        wires.filter(|&(_, wire)| self.rows.gates.as_constant(wire).is_none())
    }
}
