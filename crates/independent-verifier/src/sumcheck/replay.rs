//! "The transcript" and "Secrets": the verifier's one pass over a witness.
//!
//! A secret is held as the plain scalar `ŝ = e·s − a`.

use std::{sync::LazyLock, vec::IntoIter};

use bls12_381::{G1Affine, Scalar};
use merlin::Transcript;

use super::powers;
use crate::{
    Checked,
    curve::{G1, decode_scalar, hash_to_g1},
    file::Item,
    require,
};

const CHUNK: usize = 64;

/// `K_0…K_64`. The keys list them too; hashing them here shows that nobody chose them.
static PEDERSEN: LazyLock<[G1; CHUNK + 1]> = LazyLock::new(|| {
    let tag = "HS-V01-PAD-with-BLS12381G1_XMD:SHA-256_SSWU_RO_";
    std::array::from_fn(|i| hash_to_g1(&(i as u64).to_be_bytes(), tag))
});

/// The elements of a byte string that holds them end to end.
fn elements<const N: usize>(item: Item) -> Checked<Vec<[u8; N]>> {
    let (whole, rest) = item.bytes()?.as_chunks();
    require(rest.is_empty(), "length")?;
    Ok(whole.to_vec())
}

/// `from_compressed` checks the subgroup.
fn decode_point(bytes: [u8; 48]) -> Checked<G1> {
    G1Affine::from_compressed(&bytes).into_option().map(G1::from).ok_or("point")
}

pub struct Replay {
    transcript: Transcript,
    points: IntoIter<[u8; 48]>,
    scalars: IntoIter<[u8; 32]>,
    e: Scalar,
    /// `f_0…f_S`.
    responses: Vec<Scalar>,
    /// Each `g_c`.
    blinds: Vec<Scalar>,
    quotients: Vec<[u8; 48]>,
    /// How many secrets have been hidden.
    hidden: usize,
    /// Each `(P_c, A_c)`, and nothing before *commit*.
    chunks: Vec<(G1, G1)>,
    residues: Vec<Scalar>,
}

/// What the last two equations need of a finished replay.
pub struct Finished {
    pub e: Scalar,
    /// Each `D_g`.
    pub masks: Vec<G1>,
    pub quotients: Vec<G1>,
}

impl Replay {
    /// It takes `S` from the number of responses. [`Self::finish`] checks that the argument had as
    /// many secrets, so nothing here relies on a formula for `S`.
    pub fn new(first_messages: Vec<(&'static str, [u8; 32])>, witness: Item) -> Checked<Self> {
        let [points, scalars, challenge, responses, quotients] =
            witness.fields(["points", "scalars", "challenge", "responses", "quotients"])?;
        let mut responses: Vec<Scalar> =
            elements(responses)?.into_iter().map(decode_scalar).collect::<Checked<_>>()?;
        let chunk_count = responses.len().div_ceil(CHUNK + 1);
        let blinds = responses.split_off(responses.len() - chunk_count);
        require(chunk_count > 0 && responses.len().div_ceil(CHUNK) == chunk_count, "length")?;

        let mut transcript = Transcript::new(b"hs sumcheck 1");
        for (label, message) in first_messages {
            transcript.append_message(label.as_bytes(), &message);
        }
        Ok(Self {
            transcript,
            points: elements(points)?.into_iter(),
            scalars: elements(scalars)?.into_iter(),
            e: decode_scalar(*challenge.array()?)?,
            responses,
            blinds,
            quotients: elements(quotients)?,
            hidden: 0,
            chunks: Vec::new(),
            residues: Vec::new(),
        })
    }

    pub fn read_point(&mut self) -> Checked<G1> {
        let bytes = self.points.next().ok_or("length")?;
        self.transcript.append_message(b"point", &bytes);
        decode_point(bytes)
    }

    fn read_scalar(&mut self) -> Checked<Scalar> {
        let bytes = self.scalars.next().ok_or("length")?;
        self.transcript.append_message(b"scalar", &bytes);
        decode_scalar(bytes)
    }

    pub fn draw(&mut self) -> Scalar {
        let mut bytes = [0; 64];
        self.transcript.challenge_bytes(b"challenge", &mut bytes);
        bytes.reverse();
        Scalar::from_bytes_wide(&bytes)
    }

    pub fn constant(&self, c: Scalar) -> Scalar {
        self.e * c
    }

    pub fn hide(&mut self) -> Checked<Scalar> {
        let f = *self.responses.get(self.hidden).ok_or("length")?;
        self.hidden += 1;
        let padded = if self.chunks.is_empty() { Scalar::zero() } else { self.read_scalar()? };
        Ok(self.e * padded - f)
    }

    /// `a·b = c`.
    pub fn constrain(&mut self, a: Scalar, b: Scalar, c: Scalar) {
        self.constrain_sum(&[(a, b)], c);
    }

    /// `Σ a·b = c`.
    pub fn constrain_sum(&mut self, pairs: &[(Scalar, Scalar)], c: Scalar) {
        let products: Scalar = pairs.iter().map(|(a, b)| a * b).sum();
        self.residues.push(products - self.e * c);
    }

    pub fn product(&mut self, a: Scalar, b: Scalar) -> Checked<Scalar> {
        let c = self.hide()?;
        self.constrain(a, b, c);
        Ok(c)
    }

    pub fn is_zero(&mut self, a: Scalar) {
        self.constrain_sum(&[], a);
    }

    pub fn is_not_zero(&mut self, a: Scalar) -> Checked {
        let inverse = self.hide()?;
        self.constrain(a, inverse, self.constant(Scalar::one()));
        Ok(())
    }

    pub fn has_bits(&mut self, a: Scalar, bits: usize) -> Checked {
        let mut sum = Scalar::zero();
        for weight in powers(2.into()).take(bits) {
            let bit = self.hide()?;
            self.constrain(bit, bit, bit);
            sum += weight * bit;
        }
        self.is_zero(sum - a);
        Ok(())
    }

    pub fn commit(&mut self) -> Checked {
        for _ in 0..self.blinds.len() {
            let chunk = (self.read_point()?, self.read_point()?);
            self.chunks.push(chunk);
        }
        Ok(())
    }

    /// Returns the last claim, and the point.
    pub fn sumcheck(
        &mut self,
        mut claim: Scalar,
        degree: usize,
        rounds: usize,
    ) -> Checked<(Scalar, Vec<Scalar>)> {
        let mut point = Vec::new();
        for _ in 0..rounds {
            let mut values: Vec<_> = (0..degree).map(|_| self.hide()).collect::<Checked<_>>()?;
            values.insert(0, claim - values.first().ok_or("degree")?);
            let coordinate = self.draw();
            claim = interpolate(&values, coordinate);
            point.push(coordinate);
        }
        Ok((claim, point))
    }

    /// Steps 2 to 5 of the end of every proof.
    pub fn finish(mut self, openings: usize) -> Checked<Finished> {
        let lambda = self.draw();
        let (t1, t0) = (self.read_scalar()?, self.read_scalar()?);
        let masks = (0..openings).map(|_| self.read_point()).collect::<Checked<_>>()?;
        let all_read = self.points.len() == 0 && self.scalars.len() == 0;
        require(all_read && self.responses.len() == self.hidden + 1, "length")?;

        let e = self.e;
        require(self.draw() == e && e != Scalar::zero(), "challenge")?;

        let weighted = powers(lambda).skip(1).zip(&self.residues).map(|(weight, r)| weight * r);
        let spare = self.responses[self.hidden];
        require(weighted.sum::<Scalar>() + spare == e * t1 + t0, "constraints")?;

        let responses = self.responses.chunks(CHUNK).zip(&self.blinds);
        for ((pads, masks), (f, g)) in self.chunks.iter().zip(responses) {
            let opened: G1 = PEDERSEN.iter().zip(f).map(|(k, f)| k * f).sum();
            require(pads * e + masks == opened + PEDERSEN[CHUNK] * g, "pads")?;
        }
        let quotients = self.quotients.into_iter().map(decode_point).collect::<Checked<_>>()?;
        Ok(Finished { e, masks, quotients })
    }
}

/// The value at `x` of the polynomial that is `values[t]` at each `t`, by Lagrange's formula.
fn interpolate(values: &[Scalar], x: Scalar) -> Scalar {
    let nodes = || (0..values.len() as u64).map(Scalar::from);
    let basis = |t: Scalar| {
        let others_at = |x: Scalar| nodes().filter(|&u| u != t).map(|u| x - u).product::<Scalar>();
        others_at(x) * others_at(t).invert().expect("the nodes are distinct")
    };
    nodes().zip(values).map(|(t, y)| basis(t) * y).sum()
}
