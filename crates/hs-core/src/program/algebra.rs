//! Running a program on anything that can be added and multiplied.

use super::{Gate, Program};

/// A meaning for each gate: on integers, signatures, norm bounds or polynomials.
pub trait Algebra {
    /// What a wire carries.
    type Value: Clone;
    /// Why a gate can fail.
    type Error;

    /// The value at `slot`. Each slot is asked for once.
    fn input(&mut self, slot: usize) -> Result<Self::Value, Self::Error>;

    /// `constant + Σ coefficient·value`.
    fn linear(
        &mut self,
        terms: &[(i64, &Self::Value)],
        constant: i64,
    ) -> Result<Self::Value, Self::Error>;

    /// `left·right`.
    fn product(
        &mut self,
        left: &Self::Value,
        right: &Self::Value,
    ) -> Result<Self::Value, Self::Error>;

    /// The product of a wire with itself.
    fn square(&mut self, value: &Self::Value) -> Result<Self::Value, Self::Error> {
        self.product(value, value)
    }
}

impl Program {
    /// The outputs in `algebra`. Each value is dropped after its last use.
    pub fn run<A: Algebra>(&self, algebra: &mut A) -> Result<Vec<A::Value>, A::Error> {
        const LIVE: &str = "a value is kept until its last use";
        let mut uses = vec![0_u32; self.gates().len()];
        self.gates().iter().flat_map(Gate::operands).for_each(|operand| uses[operand] += 1);
        self.outputs().iter().for_each(|&output| uses[output] += 1);

        let mut values: Vec<Option<A::Value>> = Vec::with_capacity(uses.len());
        for gate in self.gates() {
            let at = |operand: usize| values[operand].as_ref().expect(LIVE);
            let value = match gate {
                Gate::Input(slot) => algebra.input(*slot),
                Gate::Product(left, right) if left == right => algebra.square(at(*left)),
                Gate::Product(left, right) => algebra.product(at(*left), at(*right)),
                Gate::Linear { terms, constant } => {
                    let terms: Vec<_> =
                        terms.iter().map(|&(c, operand)| (c, at(operand))).collect();
                    algebra.linear(&terms, *constant)
                }
            }?;
            values.push(Some(value));
            for operand in gate.operands() {
                uses[operand] -= 1;
                if uses[operand] == 0 {
                    values[operand] = None;
                }
            }
        }
        let outputs = self.outputs().iter().map(|&output| {
            uses[output] -= 1;
            let value = &mut values[output];
            if uses[output] == 0 { value.take() } else { value.clone() }.expect(LIVE)
        });
        Ok(outputs.collect())
    }
}
