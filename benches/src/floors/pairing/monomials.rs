//! How many monomials each output has, found without the schemes' own code.

use std::collections::HashMap;
use std::convert::Infallible;

use hs_core::Program;
use hs_core::program::Algebra;

/// The monomials of one output. In every workload they have one degree.
pub(super) struct Part {
    pub degree: f64,
    pub terms: f64,
    /// The distance from the first position `i₀ + i₁·n + …` to the last, plus one.
    pub span: f64,
    /// The largest coefficient, and the sum of them all.
    pub largest: f64,
    pub total: f64,
}

pub(super) fn parts(program: &Program) -> Vec<Part> {
    let Ok(outputs) = program.run(&mut Monomials);
    let n = program.inputs() as f64;
    let part = |output: Polynomial| {
        let positions = output.keys().map(|m| m.iter().rev().fold(0.0, |p, &i| p * n + i as f64));
        Part {
            degree: output.keys().map(Vec::len).max().unwrap_or(0) as f64,
            terms: output.len() as f64,
            span: 1.0 + positions.clone().fold(0.0, f64::max) - positions.fold(f64::MAX, f64::min),
            largest: output.values().copied().fold(0.0, f64::max),
            total: output.values().sum(),
        }
    };
    outputs.into_iter().map(part).collect()
}

type Polynomial = HashMap<Vec<usize>, f64>;

struct Monomials;

impl Algebra for Monomials {
    type Value = Polynomial;
    type Error = Infallible;

    fn input(&mut self, slot: usize) -> Result<Polynomial, Infallible> {
        Ok([(vec![slot], 1.0)].into())
    }

    fn linear(&mut self, terms: &[(i64, &Polynomial)], _: i64) -> Result<Polynomial, Infallible> {
        let mut sum = Polynomial::new();
        for &(factor, polynomial) in terms {
            for (monomial, c) in polynomial {
                *sum.entry(monomial.clone()).or_default() += factor as f64 * c;
            }
        }
        Ok(sum)
    }

    fn product(&mut self, left: &Polynomial, right: &Polynomial) -> Result<Polynomial, Infallible> {
        let mut product = Polynomial::new();
        for ((a, x), (b, y)) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
            let mut monomial = [&a[..], b].concat();
            monomial.sort_unstable();
            *product.entry(monomial).or_default() += x * y;
        }
        Ok(product)
    }
}
