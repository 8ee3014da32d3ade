//! Running the gates of a shape on secrets, as both parties do.

use hs_core::Error;
use hs_curve::{Scalar, traits::*};

use super::{
    shape::{Gate, Shape, Wire},
    witness::Challenges,
};
use crate::secrets::{Party, Secret};

/// A column's value on one row of a direct frame, or at the sum-check's point.
#[derive(Clone)]
pub(super) enum Value {
    Known(Scalar),
    /// `Σ a·b + c`. The products cost a new secret only if the sum is multiplied again.
    Hidden(Vec<[Secret; 2]>, Secret),
}

impl From<Secret> for Value {
    fn from(secret: Secret) -> Self {
        Self::Hidden(vec![], secret)
    }
}

pub(super) struct Walk<'a, P> {
    pub party: &'a mut P,
    pub challenges: Challenges,
    shape: &'a Shape,
    /// For each column that has been run, a value for each row of a direct frame, or just one.
    values: Vec<Vec<Value>>,
}

impl<'a, P: Party> Walk<'a, P> {
    pub fn new(party: &'a mut P, shape: &'a Shape) -> Self {
        Self {
            party,
            challenges: Challenges::default(),
            shape,
            values: vec![vec![]; shape.nodes.len()],
        }
    }

    pub fn values(&self, wire: Wire) -> &[Value] {
        &self.values[wire]
    }

    /// Sets a column that has no operands.
    pub fn set(&mut self, wire: Wire, values: Vec<Value>) {
        self.values[wire] = values;
    }

    /// Runs a gate that has operands, on so many rows.
    pub fn run(&mut self, wire: Wire, rows: usize) -> Result<(), Error> {
        let gate = &self.shape.nodes[wire].gate;
        let terms = self.challenges.terms(gate).unwrap_or_default();
        for row in 0..rows {
            let value = match *gate {
                Gate::Product(left, right) => {
                    let is_top = self.shape.frame_of(left) != self.shape.frame_of(right);
                    self.product((left, if is_top { 0 } else { row }), (right, row))?
                }
                _ => self.sum(terms.iter().map(|&(c, operand)| (c, &self.values[operand][row]))),
            };
            self.values[wire].push(value);
        }
        Ok(())
    }

    fn product(&mut self, left: (Wire, usize), right: (Wire, usize)) -> Result<Value, Error> {
        match (&self.values[left.0][left.1], &self.values[right.0][right.1]) {
            (Value::Known(factor), other) | (other, Value::Known(factor)) => {
                Ok(self.sum([(*factor, other)]))
            }
            _ => {
                let factors = [self.factor(left)?, self.factor(right)?];
                Ok(Value::Hidden(vec![factors], Secret::default()))
            }
        }
    }

    /// A column's value as one secret, which it is from then on.
    pub fn factor(&mut self, (wire, row): (Wire, usize)) -> Result<Secret, Error> {
        let secret = self.settle(self.values[wire][row].clone())?;
        self.values[wire][row] = secret.into();
        Ok(secret)
    }

    /// `Σ coefficient·value`.
    pub fn sum<'v>(&self, terms: impl IntoIterator<Item = (Scalar, &'v Value)>) -> Value {
        let (mut known, mut hidden) = (Scalar::ZERO, None);
        for (coefficient, value) in terms {
            match value {
                Value::Known(number) => known += coefficient * number,
                Value::Hidden(products, rest) => {
                    let (all, sum): &mut (Vec<_>, Secret) = hidden.get_or_insert_default();
                    all.extend(products.iter().map(|&[a, b]| [a * coefficient, b]));
                    *sum = *sum + *rest * coefficient;
                }
            }
        }
        match hidden {
            Some((products, rest)) => Value::Hidden(products, rest + self.party.constant(known)),
            None => Value::Known(known),
        }
    }

    fn parts(&self, value: Value) -> (Vec<[Secret; 2]>, Secret) {
        match value {
            Value::Known(number) => (vec![], self.party.constant(number)),
            Value::Hidden(products, rest) => (products, rest),
        }
    }

    /// A value as one secret. That is a new one if the value has products in it.
    pub fn settle(&mut self, value: Value) -> Result<Secret, Error> {
        let (products, rest) = self.parts(value);
        if products.is_empty() {
            return Ok(rest);
        }
        let peek = |secret| self.party.peek(secret);
        let terms = products.iter().map(|&[a, b]| Some(peek(a)? * peek(b)?));
        let secret = self.party.hide(terms.chain([peek(rest)]).sum())?;
        self.party.constrain_sum(&products, secret - rest);
        Ok(secret)
    }

    /// Requires that `value` is `expected`.
    pub fn require(&mut self, value: Value, expected: Secret) {
        let (products, rest) = self.parts(value);
        self.party.constrain_sum(&products, expected - rest);
    }
}
