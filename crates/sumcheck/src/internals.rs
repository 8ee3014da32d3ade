//! The tuned kernels beside their plain versions, for the benchmarks, and the shape of an argument,
//! for the independent verifier. It is no stable interface.

use hs_core::{
    Error,
    rng::{Rng, Seed},
};
use hs_curve::{G1Projective, Scalar, traits::*};
use hs_query::{Answer, Query};
use serde::Serialize;

use crate::{
    argument,
    circuit::Circuit,
    commitment::{self, Opened, OpeningKey},
    multilinear::eq,
    parameters::variables_for,
    sumcheck::{self, Column, Rounds, plain::Plain},
};

/// The shape of the argument that `answer` is that of `query`, as `docs/cddl/sumcheck.cddl` has it.
pub fn shape(query: &Query, answer: &Answer) -> Result<impl Serialize + use<>, Error> {
    Ok(argument::export(&argument::shape_of(query.plan(), &query.results(answer)?)))
}

fn scalars(label: &str, count: usize) -> Vec<Scalar> {
    let mut stream = Seed::derive("hs 1 sumcheck kernels", &[]).stream(label, 0);
    (0..count).map(|_| Scalar::random(&mut stream)).collect()
}

/// The sum-check of `Σ w_i·(L_i·R_i − O_i)` on seeded bytes.
#[derive(Debug)]
pub struct ProductCheck {
    weights: Vec<Scalar>,
    sides: [Vec<i64>; 3],
    challenges: Vec<Scalar>,
}

impl ProductCheck {
    /// The check of this many products.
    pub fn new(rows: usize) -> Self {
        let mut rng = hs_core::rng::seeded(1);
        let [left, right]: [Vec<_>; 2] =
            [(); 2].map(|()| (0..rows).map(|_| i64::from(rng.next_u32() % 256)).collect());
        let out = left.iter().zip(&right).map(|(a, b)| a * b).collect();
        let challenges = scalars("challenges", variables_for(rows));
        Self { weights: scalars("weights", rows), sides: [left, right, out], challenges }
    }

    /// Every round's polynomial, by the scheme's prover.
    pub fn tuned(&self) -> Vec<Scalar> {
        self.run(&mut *sumcheck::prover(&Circuit::weighted_difference(), &self.columns()))
    }

    /// The same, with every entry a scalar, padding included.
    pub fn plain(&self) -> Vec<Scalar> {
        let circuit = Circuit::weighted_difference();
        self.run(&mut Plain::new(&circuit, &self.columns(), self.challenges.len()))
    }

    fn columns(&self) -> [Column<'_>; 4] {
        let [left, right, out] = self.sides.each_ref().map(|side| Column::of_integers(side));
        [Column::of_scalars(&self.weights), left, right, out]
    }

    fn run(&self, prover: &mut dyn Rounds) -> Vec<Scalar> {
        let mut messages = Vec::new();
        for &challenge in &self.challenges {
            messages.extend(prover.polynomial());
            prover.bind(challenge);
        }
        messages
    }
}

/// The opening of one seeded block.
#[derive(Debug)]
pub struct BlockOpening {
    key: OpeningKey,
    /// `[h]₁`, and for each quotient its basis, decoded beforehand for the plain version.
    blinding: G1Projective,
    bases: Vec<Vec<G1Projective>>,
    vector: Vec<Scalar>,
    point: Vec<Scalar>,
    coins: Seed,
}

impl BlockOpening {
    /// The opening of `2^variables` entries.
    pub fn new(variables: usize) -> Self {
        let coins = Seed::derive("hs 1 sumcheck kernels", &[]);
        let (trapdoor, key, _) = commitment::setup(variables, &coins);
        let tau: Vec<_> = trapdoor.tau.iter().map(|tau| **tau).collect();
        let basis = |k| eq(&tau[k..]).iter().map(|x| G1Projective::generator() * x).collect();
        Self {
            key,
            blinding: G1Projective::generator() * *trapdoor.h,
            bases: (1..=variables).map(basis).collect(),
            vector: scalars("vector", 1 << variables),
            point: scalars("point", variables),
            coins,
        }
    }

    /// The blinded quotients, by the scheme's prover.
    pub fn tuned(&self) -> Result<Vec<G1Projective>, Error> {
        let opened = Opened { vector: self.vector.clone(), blind: Scalar::ZERO };
        let mut points = self.key.open(opened, &self.point, &mut self.coins.stream("blinds", 0))?;
        points.truncate(self.point.len());
        Ok(points)
    }

    /// The same, by blstrs's `multi_exp`.
    pub fn plain(&self) -> Vec<G1Projective> {
        let (mut vector, mut coins) = (self.vector.clone(), self.coins.stream("blinds", 0));
        let quotient = |(basis, r): (&Vec<_>, &Scalar)| {
            let quotient: Vec<_> = vector.chunks(2).map(|pair| pair[1] - pair[0]).collect();
            vector =
                vector.iter().step_by(2).zip(&quotient).map(|(even, q)| even + q * r).collect();
            G1Projective::multi_exp(basis, &quotient) + self.blinding * Scalar::random(&mut coins)
        };
        self.bases.iter().zip(&self.point).map(quotient).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kernels_that_are_timed_agree() {
        let (check, opening) = (ProductCheck::new(100), BlockOpening::new(6));
        assert_eq!(check.tuned(), check.plain());
        assert_eq!(opening.tuned().unwrap(), opening.plain());
    }
}
