//! Polynomials over the integers, multiplied out.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_traits::Zero;

use crate::curve::order;

/// The coefficient, never 0, of each monomial. A monomial lists its variables in ascending order.
#[derive(Clone)]
pub struct Polynomial<V>(pub BTreeMap<Vec<V>, BigInt>);

impl<V: Clone + Ord> Polynomial<V> {
    pub fn sum(terms: impl IntoIterator<Item = (Vec<V>, BigInt)>) -> Self {
        let mut sum = BTreeMap::<_, BigInt>::new();
        for (mut monomial, c) in terms {
            monomial.sort();
            *sum.entry(monomial).or_default() += c;
        }
        sum.retain(|_, c| !c.is_zero());
        Self(sum)
    }

    pub fn variable(variable: V) -> Self {
        Self::sum([(vec![variable], 1.into())])
    }

    /// The value of a linear gate, given those of the earlier gates.
    pub fn linear(terms: &[(i64, usize)], constant: i64, values: &[Self]) -> Self {
        let terms = terms.iter().flat_map(|&(c, operand)| values[operand].scaled(c.into()));
        Self::sum(terms.chain([(vec![], constant.into())]))
    }

    pub fn scaled(&self, factor: BigInt) -> impl Iterator<Item = (Vec<V>, BigInt)> {
        self.0.iter().map(move |(monomial, c)| (monomial.clone(), c * &factor))
    }

    pub fn times(&self, other: &Self) -> Self {
        Self::sum(self.0.iter().flat_map(|(left, c)| {
            other.scaled(c.clone()).map(|(right, c)| ([left.clone(), right].concat(), c))
        }))
    }

    /// The same modulo `r`.
    pub fn reduced(self) -> Self {
        Self::sum(self.0.into_iter().map(|(monomial, c)| (monomial, c % order())))
    }

    /// The constant term, and the rest.
    pub fn split(&self) -> (BigInt, Self) {
        let mut rest = self.clone();
        (rest.0.remove(&vec![]).unwrap_or_default(), rest)
    }
}
