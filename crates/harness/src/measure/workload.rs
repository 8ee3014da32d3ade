//! The programs that are measured, and their seeded data.

use std::ops::RangeInclusive;

use hs_core::program::{Builder, Wire};
use hs_core::{Error, Program};

use crate::data::seeded;

/// A family of programs, one for each size n.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Workload {
    /// `Σ wᵢ·xᵢ` over n values, with seeded 8-bit weights.
    WeightedSum,
    /// `Σ xᵢ²` and `(Σ xᵢ)²` over n values.
    Variance,
    /// `Σ xᵢ·yᵢ` and `Σ xᵢ · Σ yᵢ` over two columns of n values, with `y` after `x`.
    Covariance,
    /// `Σ xᵢ³`, `Σ xᵢ² · Σ xᵢ` and `(Σ xᵢ)³` over n values.
    ThirdMoment,
    /// `x₀·x₁·…·xₙ`, multiplied from the left so that n is the depth, on values from 1 to 3.
    Deep,
    /// `Σ cᵢⱼ·xᵢ·xⱼ` over all `i ≤ j < n`: a product gate and a seeded 8-bit coefficient for each.
    Dense,
    /// [`Variance`](Self::Variance) on 32-bit values.
    Variance32,
}

impl Workload {
    pub(super) const ALL: [Self; 7] = [
        Self::WeightedSum,
        Self::Variance,
        Self::Covariance,
        Self::Dense,
        Self::Variance32,
        Self::ThirdMoment,
        Self::Deep,
    ];

    /// The name in results and in `HS_BENCH_ONLY`.
    pub fn name(self) -> &'static str {
        match self {
            Self::WeightedSum => "weighted-sum",
            Self::Variance => "variance",
            Self::Covariance => "covariance",
            Self::ThirdMoment => "third-moment",
            Self::Deep => "deep",
            Self::Dense => "dense",
            Self::Variance32 => "variance-32",
        }
    }

    /// The range of the values, unless an [`Entry`](super::Entry) or `HS_BENCH_BITS` changes it.
    pub fn range(self) -> RangeInclusive<i64> {
        match self {
            Self::Deep => 1..=3,
            Self::Variance32 => 0..=u32::MAX.into(),
            _ => 0..=255,
        }
    }

    /// How many values are signed at size `n`.
    pub fn values(self, n: usize) -> usize {
        match self {
            Self::Covariance => n.saturating_mul(2),
            Self::Deep => n.saturating_add(1),
            _ => n,
        }
    }

    /// The program at size `n`.
    ///
    /// # Errors
    ///
    /// `n` is 0, or too large for a [`Program`].
    pub fn program(self, n: usize) -> Result<Program, Error> {
        let size = if self == Self::Dense { n.saturating_mul(n) } else { self.values(n) };
        if n == 0 || size > Program::MAX_SIZE {
            return Err(Error::InvalidProgram(format!("{} has no size {n}", self.name())));
        }
        match self {
            Self::WeightedSum => Program::weighted_sum(&seeded("weights", n, &(0..=255))),
            Self::Variance | Self::Variance32 => Program::variance(n),
            Self::Dense => circuit(n, dense),
            Self::Covariance => circuit(self.values(n), covariance),
            Self::ThirdMoment => circuit(n, third_moment),
            Self::Deep => circuit(self.values(n), |b, x| {
                vec![x[1..].iter().fold(x[0], |product, &factor| b.mul(product, factor))]
            }),
        }
    }
}

fn circuit(
    inputs: usize,
    outputs: fn(&mut Builder, &[Wire]) -> Vec<Wire>,
) -> Result<Program, Error> {
    let mut builder = Builder::new();
    let inputs: Vec<_> = (0..inputs).map(|slot| builder.input(slot)).collect();
    let outputs = outputs(&mut builder, &inputs);
    builder.build(outputs)
}

fn products(b: &mut Builder, left: &[Wire], right: &[Wire]) -> Vec<Wire> {
    left.iter().zip(right).map(|(&left, &right)| b.mul(left, right)).collect()
}

fn covariance(b: &mut Builder, columns: &[Wire]) -> Vec<Wire> {
    let (x, y) = columns.split_at(columns.len() / 2);
    let xy = products(b, x, y);
    let (sum_x, sum_y) = (b.sum(x.to_vec()), b.sum(y.to_vec()));
    vec![b.sum(xy), b.mul(sum_x, sum_y)]
}

fn dense(b: &mut Builder, x: &[Wire]) -> Vec<Wire> {
    let pairs = (0..x.len()).flat_map(|j| (0..=j).map(move |i| (i, j)));
    let monomials: Vec<_> = pairs.map(|(i, j)| b.mul(x[i], x[j])).collect();
    let coefficients = seeded("coefficients", monomials.len(), &(1..=255));
    vec![b.linear(coefficients.into_iter().zip(monomials), 0)]
}

fn third_moment(b: &mut Builder, x: &[Wire]) -> Vec<Wire> {
    let squares = products(b, x, x);
    let cubes = products(b, &squares, x);
    let (sum, sum_of_squares) = (b.sum(x.to_vec()), b.sum(squares));
    vec![b.sum(cubes), b.mul(sum_of_squares, sum), b.pow(sum, 3)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn programs_compute_what_their_names_say() {
        let run = |workload: Workload, n, values: &[i64], expected: &[i64]| {
            let outputs = workload.program(n).unwrap().evaluate(values).unwrap();
            assert_eq!(outputs, expected.iter().map(|&y| y.into()).collect::<Vec<_>>());
        };
        run(Workload::Variance, 3, &[1, 2, 3], &[14, 36]);
        run(Workload::Covariance, 2, &[1, 2, 3, 4], &[11, 21]);
        run(Workload::ThirdMoment, 3, &[1, 2, 3], &[36, 84, 216]);
        run(Workload::Deep, 4, &[2, 3, 1, 3, 2], &[36]);
        run(Workload::WeightedSum, 2, &[0, 1], &seeded("weights", 2, &(0..=255))[1..]);
        let c = seeded("coefficients", 3, &(1..=255));
        run(Workload::Dense, 2, &[2, 3], &[4 * c[0] + 6 * c[1] + 9 * c[2]]);
        assert_eq!(Workload::Deep.program(8).unwrap().depth(), 8);
        assert!(Workload::Deep.program(0).is_err());
    }

    #[test]
    fn a_smaller_dataset_is_a_prefix_of_a_larger_one_and_fills_its_range() {
        let large = seeded("values", 5000, &(0..=255));
        assert_eq!(seeded("values", 20, &(0..=255)), large[..20]);
        assert_eq!((large.iter().min(), large.iter().max()), (Some(&0), Some(&255)));
        let deep = seeded("values", 100, &Workload::Deep.range());
        assert_eq!((deep.iter().min(), deep.iter().max()), (Some(&1), Some(&3)));
    }
}
