//! Signing: a Gaussian sample from the polynomials with two given residues.

use hs_core::{
    Error, SigningKey, implement::Signing, progress::Stage, rng::Stream, wire::ByteArray,
};
use hs_lattice::Coins;
use rayon::prelude::*;

use crate::{
    Bf11, Salt, Signature,
    flint::{Poly, Z},
    keys::Trapdoor,
    labels::Labels,
};

/// A draw is too long with probability below 2⁻⁸, so a sound key never uses these up.
const ATTEMPTS: usize = 16;

impl Trapdoor {
    /// A polynomial within `bound` with the residues `value` and `label`, for `0 ≤ label < q`.
    pub(crate) fn sign(&self, value: &Z, label: &Z, bound: &Z, rng: Stream) -> Result<Poly, Error> {
        let Self { ideals, sampler, .. } = self;
        let (c, mut coins) = (sampler.coset(ideals.primes(), value, label), Coins::new(rng));
        // The residues are checked too, because the floats could have rounded to a wrong integer.
        (0..ATTEMPTS)
            .filter_map(|_| sampler.draw(&c, &mut coins))
            .find(|s| ideals.check(s, value, label, bound).is_ok())
            .ok_or_else(|| Error::Malformed("the signing key yields no valid signature".into()))
    }
}

pub(crate) fn sign_values(
    key: &SigningKey<Bf11>,
    signing: &Signing,
    values: &[i64],
) -> Result<(Salt, Vec<Signature>), Error> {
    let (trapdoor, seed) = (key.material(), signing.seed());
    trapdoor.ideals.check_modulus(key.info())?;
    let salt = Salt(ByteArray(seed.bytes("salt")));
    let labels = Labels::new(&trapdoor.ideals, key.fingerprint(), signing.dataset(), &salt);
    let bound = trapdoor.ideals.ring.fresh_bound().into();
    let stage = Stage::start("signing", values.len() as u64);
    let signatures = values.par_iter().enumerate().map(|(slot, &value)| {
        let rng = seed.stream("signature", slot as u64);
        let s = trapdoor.sign(&value.into(), &labels.at(slot), &bound, rng)?;
        stage.advance(1);
        Ok(Signature::pack(&s))
    });
    Ok((salt, signatures.collect::<Result<_, Error>>()?))
}
