//! A query as [`Program`]s, for the schemes that know no tables.

use hs_core::{Program, program};
use num_bigint::BigInt;

use crate::{
    Answer, Error, Gate, Group, Input, Obstacle, Query, Wire, circuit::ONE, query::Compiled,
};

impl Query {
    /// Programs with at most `most_outputs` outputs each, on the dataset that is the table's
    /// columns one after another. Their outputs, in order, are what [`Self::answer_from`] takes.
    ///
    /// Only sums of polynomials in columns without missing cells lower. The programs grow with
    /// the rows, so authenticate a schema that came with a proof first.
    pub fn lower(&self, most_outputs: usize) -> Result<Vec<Program>, Error> {
        let Compiled { rows, filter, keys, terms, ranks, facts, null_tests, .. } = &*self.compiled;
        let obstacles = [
            (!keys.is_empty(), Obstacle::Groups),
            (*filter != ONE, Obstacle::Filter),
            (!ranks.is_empty(), Obstacle::OrderStatistic),
            (facts.len() > null_tests.len(), Obstacle::Claim),
            (self.shape().sums.len() < terms.len(), Obstacle::TestsCells),
            (
                terms.iter().all(|term| rows.gates.as_constant(term.wire).is_some()),
                Obstacle::NoCell,
            ),
        ];
        if let Some((_, obstacle)) = obstacles.into_iter().find(|obstacle| obstacle.0) {
            return Err(Error::NotAProgram(obstacle));
        }
        let wires: Vec<_> = self.compiled.varying().map(|(_, wire)| wire).collect();
        wires.chunks(most_outputs.max(1)).map(|terms| self.program(terms)).collect()
    }

    /// The number of outputs that those programs would have together.
    pub fn lowered_outputs(&self) -> usize {
        self.compiled.varying().count()
    }

    /// The answer, given the outputs of all the programs that [`Self::lower`] made.
    pub fn answer_from(&self, outputs: &[BigInt]) -> Result<Answer, hs_core::Error> {
        let query = &*self.compiled;
        hs_core::Rejection::ResultCount.unless(outputs.len() == self.lowered_outputs())?;
        let constants = query.terms.iter().map(|term| query.rows.gates.as_constant(term.wire));
        let mut sums: Vec<_> =
            constants.map(|each| each.unwrap_or_default() * self.schema().rows()).collect();
        for ((term, _), output) in query.varying().zip(outputs) {
            sums[term] = output.clone();
        }
        let answer = Answer { groups: vec![Group { sums, ..Group::default() }] };
        self.check_shape(&answer)?;
        Ok(answer)
    }

    fn program(&self, terms: &[Wire]) -> Result<Program, Error> {
        let refuse = Error::NotAProgram;
        let (circuit, moved) = self.compiled.rows.gates.circuit.pruned(terms.iter().copied());
        let rows = self.schema().rows();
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
                        if !self.schema().columns()[*column].nullable =>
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
}

impl Compiled {
    /// The index and the wire of each term that is not the same on every row.
    fn varying(&self) -> impl Iterator<Item = (usize, Wire)> {
        let wires = self.terms.iter().map(|term| term.wire).enumerate();
        wires.filter(|&(_, wire)| self.rows.gates.as_constant(wire).is_none())
    }
}
