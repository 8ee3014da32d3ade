//! The server's opening of a commitment.

use hs_core::{Error, rng::Stream};
use hs_curve::{G1Affine, G1Projective, Scalar, Weight, msm_vartime, traits::*};
use rayon::prelude::*;

use super::{Opened, OpeningKey, last};
use crate::multilinear::dot;

impl OpeningKey {
    /// The quotients `Q_1…Q_m` at `point`, each under a blind from `coins`, and then the point
    /// `Q' = [ρ − Σ ρ_k·(τ_k − r_k)]₁`, which makes the blinds cancel.
    pub fn open(
        &self,
        Opened { mut vector, blind }: Opened,
        point: &[Scalar],
        coins: &mut Stream,
    ) -> Result<Vec<G1Projective>, Error> {
        let mut quotients = Vec::with_capacity(point.len());
        for r in point {
            let pairs = vector.as_chunks().0;
            let quotient: Vec<_> = pairs.iter().map(|[even, odd]| odd - even).collect();
            vector = pairs.iter().zip(&quotient).map(|([even, _], q)| even + q * r).collect();
            quotients.push(quotient);
        }
        let blinds: Vec<_> = point.iter().map(|_| Scalar::random(&mut *coins)).collect();
        let commit = |(quotient, &blind): (&Vec<Scalar>, &Scalar)| {
            self.commit(quotient.len().ilog2() as usize, quotient, blind)
        };
        let each = quotients.par_iter().zip(&blinds).with_max_len(1);
        let mut points = each.map(commit).collect::<Result<Vec<_>, Error>>()?;

        let mut bases = last(&self.trapdoor, point.len())?;
        let mut weights: Vec<_> = blinds.iter().map(|&blind| Weight::from(-blind)).collect();
        bases.push(G1Affine::generator());
        weights.push((blind + dot(&blinds, point)).into());
        points.push(msm_vartime(&bases, &weights));
        Ok(points)
    }
}
