//! Points, scalars and pairing equations.

use bls12_381::{
    G1Affine, G1Projective, G2Affine, G2Projective, Gt, Scalar,
    hash_to_curve::{ExpandMsgXmd, HashToCurve},
    multi_miller_loop,
};
use num_bigint::BigInt;
use num_integer::Integer;

use crate::{
    Checked,
    file::{Item, SHAPE},
    require,
};

pub type G1 = G1Projective;
pub type G2 = G2Projective;

/// `r`.
pub fn order() -> BigInt {
    BigInt::from_signed_bytes_le(&(-Scalar::one()).to_bytes()) + 1
}

pub fn scalar(integer: &BigInt) -> Scalar {
    let mut limbs = integer.mod_floor(&order()).to_u64_digits().1.into_iter();
    Scalar::from_raw(std::array::from_fn(|_| limbs.next().unwrap_or(0)))
}

/// Big-endian, and reduced.
pub fn decode_scalar(mut bytes: [u8; 32]) -> Checked<Scalar> {
    bytes.reverse();
    Scalar::from_bytes(&bytes).into_option().ok_or("scalar")
}

pub fn hash_to_g1(message: &[u8], tag: &str) -> G1 {
    <G1 as HashToCurve<ExpandMsgXmd<sha2::Sha256>>>::hash_to_curve([message], tag.as_bytes())
}

/// Requires `Σ e(left) = Σ e(right)`.
pub fn equation(left: &[(G1, G2)], right: &[(G1, G2)], name: &'static str) -> Checked {
    let terms = left.iter().copied().chain(right.iter().map(|&(p, q)| (-p, q)));
    let terms: Vec<_> = terms.map(|(p, q)| (G1Affine::from(p), G2Affine::from(q).into())).collect();
    let terms: Vec<_> = terms.iter().map(|(p, q)| (p, q)).collect();
    require(multi_miller_loop(&terms).final_exponentiation() == Gt::identity(), name)
}

impl<'a> Item<'a> {
    /// A point of a proof. `from_compressed` checks the subgroup.
    pub fn g1(self) -> Checked<G1> {
        G1Affine::from_compressed(self.array()?).into_option().map(G1::from).ok_or("point")
    }

    pub fn g2(self) -> Checked<G2> {
        G2Affine::from_compressed(self.array()?).into_option().map(G2::from).ok_or("point")
    }

    /// An entry of a key's table.
    pub fn g1_at(self, index: usize) -> Checked<G1> {
        let point = G1Affine::from_uncompressed_unchecked(self.entry(index)?).into_option();
        point.filter(|point| point.is_on_curve().into()).map(G1::from).ok_or("key point")
    }

    pub fn g2_at(self, index: usize) -> Checked<G2> {
        let point = G2Affine::from_uncompressed_unchecked(self.entry(index)?).into_option();
        point.filter(|point| point.is_on_curve().into()).map(G2::from).ok_or("key point")
    }

    fn entry<const N: usize>(self, index: usize) -> Checked<&'a [u8; N]> {
        self.bytes()?.as_chunks().0.get(index).ok_or(SHAPE)
    }
}
