//! A program's outputs as coefficients by degree and position.

use std::convert::Infallible;

use hs_core::{Error, Program, program::Algebra};
use hs_curve::{Scalar, signed, traits::*};
use hs_fc::Coefficients;

use crate::parameters::Parameters;

/// The most terms that expanding one program may add or multiply.
const MAX_WORK: usize = 1 << 26;

/// Entry `δ` holds the coefficients of degree `δ`, by position from 0. Dense parts, such as the
/// square of a sum, are flat arrays.
pub(crate) type Polynomial = Vec<Coefficients>;

/// Checks the program against the key, counts the work, and only then expands.
pub(crate) fn expand(parameters: Parameters, program: &Program) -> Result<Vec<Polynomial>, Error> {
    parameters.admit(program)?;
    program.run(&mut Count { parameters, work: 0 })?;
    let Ok(outputs) = program.run(&mut Expand(parameters));
    Ok(outputs)
}

/// The number of terms of each degree in a sum, from those of its operands.
fn sum_sizes<T>(terms: &[(i64, &Vec<T>)], size: impl Fn(&T) -> usize) -> Vec<usize> {
    let mut sizes = vec![0_usize; terms.iter().map(|(_, parts)| parts.len()).max().unwrap_or(1)];
    sizes[0] = 1;
    for (_, parts) in terms {
        sizes.iter_mut().zip(*parts).for_each(|(sum, part)| *sum = sum.saturating_add(size(part)));
    }
    sizes
}

/// The same for a product.
fn product_sizes<T>(left: &[T], right: &[T], size: impl Fn(&T) -> usize) -> Vec<usize> {
    let mut sizes = vec![0_usize; left.len() + right.len() - 1];
    for (a, left) in left.iter().enumerate() {
        for (b, right) in right.iter().enumerate() {
            sizes[a + b] = sizes[a + b].saturating_add(size(left).saturating_mul(size(right)));
        }
    }
    sizes
}

/// Bounds the number of terms on each wire, and adds up the work.
struct Count {
    parameters: Parameters,
    work: usize,
}

impl Count {
    fn charge(&mut self, mut sizes: Vec<usize>) -> Result<Vec<usize>, Error> {
        for (degree, size) in sizes.iter_mut().enumerate() {
            let len = self.parameters.stride(degree);
            self.work = self.work.saturating_add(Coefficients::capacity(len, *size).max(*size));
            *size = len.min(*size);
        }
        if self.work > MAX_WORK {
            let reason = format!("expanding it into monomials takes more than {MAX_WORK} steps");
            return Err(Error::InvalidProgram(reason));
        }
        Ok(sizes)
    }
}

impl Algebra for Count {
    type Value = Vec<usize>;
    type Error = Error;

    fn input(&mut self, _slot: usize) -> Result<Vec<usize>, Error> {
        Ok(vec![0, 1])
    }

    fn linear(
        &mut self,
        terms: &[(i64, &Vec<usize>)],
        _constant: i64,
    ) -> Result<Vec<usize>, Error> {
        self.charge(sum_sizes(terms, |&size| size))
    }

    fn product(&mut self, left: &Vec<usize>, right: &Vec<usize>) -> Result<Vec<usize>, Error> {
        self.charge(product_sizes(left, right, |&size| size))
    }
}

struct Expand(Parameters);

/// The non-zero terms of one degree, with each monomial's sorted slots end to end.
struct Terms {
    degree: usize,
    slots: Vec<usize>,
    values: Vec<Scalar>,
}

impl Terms {
    fn iter(&self) -> impl Iterator<Item = (&[usize], &Scalar)> {
        let monomial = |index| &self.slots[index * self.degree..][..self.degree];
        self.values.iter().enumerate().map(move |(index, value)| (monomial(index), value))
    }
}

impl Expand {
    fn zero(&self, sizes: Vec<usize>) -> Polynomial {
        let part = |(degree, size)| Coefficients::new(self.0.stride(degree), size);
        sizes.into_iter().enumerate().map(part).collect()
    }

    fn terms(&self, polynomial: &Polynomial) -> Vec<Terms> {
        let part = |(degree, part): (usize, &Coefficients)| {
            let mut terms = Terms { degree, slots: vec![], values: vec![] };
            for (position, value) in part.iter() {
                terms.slots.extend((0..degree).map(|l| position / self.0.stride(l) % self.0.slots));
                terms.values.push(value);
            }
            terms
        };
        polynomial.iter().enumerate().map(part).collect()
    }

    /// The position of the product of two monomials: their slots merged, the largest first.
    #[inline]
    fn position<'a>(&self, mut left: &'a [usize], mut right: &'a [usize]) -> usize {
        let mut position = 0;
        loop {
            let larger = if left.last() >= right.last() { &mut left } else { &mut right };
            let Some(slot) = larger.split_off_last() else { return position };
            position = position * self.0.slots + slot;
        }
    }

    /// Multiplies out. A square takes each unordered pair of terms once.
    fn multiply(&self, left: &[Terms], right: &[Terms], square: bool) -> Polynomial {
        let mut out = self.zero(product_sizes(left, right, |terms| terms.values.len()));
        for (index, (a, x)) in left.iter().flat_map(Terms::iter).enumerate() {
            let others = right.iter().flat_map(Terms::iter);
            let mut add =
                |b: &[usize], value| out[a.len() + b.len()].add(self.position(a, b), value);
            if square {
                add(a, x.square());
                let twice = x.double();
                others.take(index).for_each(|(b, y)| add(b, twice * y));
            } else {
                others.for_each(|(b, y)| add(b, x * y));
            }
        }
        out.into_iter().map(Coefficients::finish).collect()
    }
}

impl Algebra for Expand {
    type Value = Polynomial;
    type Error = Infallible;

    fn input(&mut self, slot: usize) -> Result<Polynomial, Infallible> {
        let mut out = self.zero(vec![0, 0]);
        out[1].add(slot, Scalar::ONE);
        Ok(out)
    }

    fn linear(
        &mut self,
        terms: &[(i64, &Polynomial)],
        constant: i64,
    ) -> Result<Polynomial, Infallible> {
        let mut out = self.zero(sum_sizes(terms, Coefficients::size));
        out[0].add(0, signed(constant));
        for &(factor, polynomial) in terms {
            let factor = signed(factor);
            for (sum, part) in out.iter_mut().zip(polynomial) {
                part.iter().for_each(|(position, value)| sum.add(position, factor * value));
            }
        }
        Ok(out.into_iter().map(Coefficients::finish).collect())
    }

    fn product(&mut self, left: &Polynomial, right: &Polynomial) -> Result<Polynomial, Infallible> {
        Ok(self.multiply(&self.terms(left), &self.terms(right), false))
    }

    fn square(&mut self, value: &Polynomial) -> Result<Polynomial, Infallible> {
        let terms = self.terms(value);
        Ok(self.multiply(&terms, &terms, true))
    }
}
