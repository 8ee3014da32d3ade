//! "Values": what the verifier holds of a column.

use bls12_381::Scalar;

use super::replay::Replay;
use crate::Checked;

#[derive(Clone)]
pub enum Value {
    Known(Scalar),
    /// `Σ a·b` over the pairs, plus one secret.
    Hidden(Vec<(Scalar, Scalar)>, Scalar),
}

impl Value {
    pub fn secret(secret: Scalar) -> Self {
        Self::Hidden(Vec::new(), secret)
    }

    /// `Σ coefficient·operand`.
    pub fn combine(replay: &Replay, terms: &[(Scalar, &Self)]) -> Self {
        let (mut known, mut pairs, mut secret) = (Scalar::zero(), Vec::new(), Scalar::zero());
        for &(coefficient, operand) in terms {
            match operand {
                Self::Known(number) => known += coefficient * number,
                Self::Hidden(its_pairs, its_secret) => {
                    pairs.extend(its_pairs.iter().map(|&(a, b)| (coefficient * a, b)));
                    secret += coefficient * its_secret;
                }
            }
        }
        if terms.iter().all(|(_, operand)| matches!(operand, Self::Known(_))) {
            return Self::Known(known);
        }
        Self::Hidden(pairs, secret + replay.constant(known))
    }

    /// Returns the one secret that the value is. A hidden value is that secret from then on.
    pub fn settle(&mut self, replay: &mut Replay) -> Checked<Scalar> {
        match self {
            Self::Known(number) => Ok(replay.constant(*number)),
            Self::Hidden(pairs, secret) if pairs.is_empty() => Ok(*secret),
            Self::Hidden(..) => {
                let c = replay.hide()?;
                self.require(replay, c);
                *self = Self::secret(c);
                Ok(c)
            }
        }
    }

    /// Requires that it is the secret `s`.
    pub fn require(&self, replay: &mut Replay, s: Scalar) {
        match self {
            Self::Known(number) => replay.constrain_sum(&[], s - replay.constant(*number)),
            Self::Hidden(pairs, secret) => replay.constrain_sum(pairs, s - secret),
        }
    }
}
