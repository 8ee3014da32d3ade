//! Evaluation: the program, run on the signatures over the integers.

use hs_core::{Error, EvaluationKey, Program, SignedDataset};

use crate::{
    Bf11, NormBounds, Ring, Signature, Witness,
    circuit::{self, Arithmetic},
    flint::Poly,
};

struct Signatures<'a> {
    ring: Ring,
    fresh_bits: u64,
    signatures: &'a [Signature],
}

impl Arithmetic for Signatures<'_> {
    type Element = Poly;

    fn input(&self, slot: usize) -> Result<Poly, Error> {
        self.signatures[slot].unpack(self.ring, self.fresh_bits).map_err(|_| {
            Error::Malformed(format!("the signature at slot {slot} does not fit the key's ring"))
        })
    }

    fn constant(&self, value: i64) -> Poly {
        Poly::constant(self.ring.degree(), value)
    }

    fn add_multiple(&self, sum: &mut Poly, factor: i64, term: &Poly) {
        sum.add_multiple(factor, term);
    }

    fn product(&self, left: &Poly, right: &Poly) -> Poly {
        left.product(right)
    }
}

pub(crate) fn prove(
    key: &EvaluationKey<Bf11>,
    signed: &SignedDataset<Bf11>,
    program: &Program,
) -> Result<Witness, Error> {
    let ring = *key.material();
    NormBounds::new(ring, key.info().limits(), program)?;
    let fresh_bits = u64::from(ring.fresh_bound().ilog2()) + 1;
    let signatures = Signatures { ring, fresh_bits, signatures: signed.signatures() };
    let outputs = circuit::run(&signatures, program, ring, "evaluating")?;
    Ok(Witness(outputs.iter().map(Signature::pack).collect()))
}
