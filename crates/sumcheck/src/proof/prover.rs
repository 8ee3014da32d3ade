//! The prover's side of the secrets.

use hs_core::{
    Error,
    rng::{Seed, Stream},
    wire::ByteArray,
};
use hs_curve::{G1Affine, G1Projective, Scalar, Weight, msm_vartime, normalize, traits::*};
use rayon::prelude::*;

use super::{Ending, Opening};
use crate::{
    commitment::Opened,
    keys::{CHUNK, Server},
    multilinear::powers,
    secrets::{Lengths, Party, Secret},
    transcript::Transcript,
    witness::{Witness, encode_points, encode_scalars},
};

const KNOWN: &str = "the prover knows every value";

/// A value under the commitment `P`, and its mask under `A`.
#[derive(Clone, Copy)]
pub(crate) struct Pad {
    pub pad: Scalar,
    pub mask: Scalar,
}

/// A proof in the making.
pub(crate) struct Prover<'a> {
    /// That of each signing.
    keys: Vec<&'a Server>,
    pub transcript: Transcript,
    coins: Stream,
    /// One for each secret, and last the spare.
    pub pads: Vec<Pad>,
    /// The blinds of each chunk's two commitments. There are none before `commit`.
    pub blinds: Vec<Pad>,
    /// The secrets hidden so far.
    hidden: usize,
    /// For each constraint, the coefficients of `e²`, `e` and 1 in its residue. The first is zero
    /// if it holds.
    pub constraints: Vec<[Scalar; 3]>,
    points: Vec<G1Affine>,
    scalars: Vec<Scalar>,
}

impl<'a> Prover<'a> {
    /// `coins` must be secret, and never meet two different transcripts: two proofs with the same
    /// pads give away every secret.
    pub fn new(keys: Vec<&'a Server>, transcript: Transcript, coins: &Seed) -> Self {
        Self {
            keys,
            transcript,
            coins: coins.stream("pads", 0),
            pads: vec![],
            blinds: vec![],
            hidden: 0,
            constraints: vec![],
            points: vec![],
            scalars: vec![],
        }
    }

    fn draw(&mut self) -> Scalar {
        Scalar::random(&mut self.coins)
    }

    fn draw_pads(&mut self, count: usize) -> Vec<Pad> {
        (0..count).map(|_| Pad { pad: self.draw(), mask: self.draw() }).collect()
    }

    fn send_scalar(&mut self, scalar: Scalar) {
        self.transcript.absorb_scalar(&scalar);
        self.scalars.push(scalar);
    }

    /// Proves every constraint and the claim.
    pub fn finish(mut self, claim: Ending) -> Result<Witness, Error> {
        let blinds = self.announce(&claim)?;
        let e = self.challenge();
        self.respond(claim, &blinds, e)
    }

    /// Sends `t₁`, `t₀` and each `D`, which `e` must not precede. Returns the blind of each `D`.
    pub fn announce(&mut self, claim: &Ending) -> Result<Vec<Scalar>, Error> {
        assert_eq!(self.hidden + 1, self.pads.len(), "an argument hides what its shape says");
        let (lambda, spare) = (self.challenge(), self.pads[self.hidden]);
        let (mut linear, mut constant) = (spare.pad, spare.mask);
        for ([_, of_e, of_one], weight) in self.constraints.iter().zip(powers(lambda).skip(1)) {
            linear += weight * of_e;
            constant += weight * of_one;
        }
        self.send_scalar(linear);
        self.send_scalar(constant);

        let announce = |opening: &Opening| {
            let (blind, h) = (self.draw(), self.keys[opening.key].commitment.blinding_base()?);
            let weights = [opening.value.mask.into(), blind.into()];
            self.send(Some(msm_vartime(&[G1Affine::generator(), h], &weights))).map(|_| blind)
        };
        claim.openings.iter().map(announce).collect()
    }

    /// Answers `e`: with every `f`, and with the opening of each `e·C + D`.
    pub fn respond(
        mut self,
        claim: Ending,
        blinds: &[Scalar],
        e: Scalar,
    ) -> Result<Witness, Error> {
        let pads = self.pads.iter().chain(&self.blinds);
        let responses: Vec<_> = pads.map(|Pad { pad, mask }| e * pad + mask).collect();

        let mut quotients = Vec::new();
        for (Opening { key, point, opened, .. }, blind) in claim.openings.into_iter().zip(blinds) {
            // `D` adds a constant to the vector, which changes no quotient.
            let mut opened = opened.expect(KNOWN);
            opened.vector.iter_mut().for_each(|entry| *entry *= e);
            let opened = Opened { blind: e * opened.blind + blind, ..opened };
            quotients.extend(self.keys[key].commitment.open(opened, &point, &mut self.coins)?);
        }
        Ok(Witness {
            points: encode_points(&self.points),
            scalars: encode_scalars(&self.scalars),
            challenge: ByteArray(e.to_bytes_be()),
            responses: encode_scalars(&responses),
            quotients: encode_points(&normalize(&quotients)),
        })
    }
}

impl Party for Prover<'_> {
    fn constant(&self, value: Scalar) -> Secret {
        Secret { value, mask: Scalar::ZERO }
    }

    fn peek(&self, secret: Secret) -> Option<Scalar> {
        Some(secret.value)
    }

    fn hide(&mut self, value: Option<Scalar>) -> Result<Secret, Error> {
        let (value, index) = (value.expect(KNOWN), self.hidden);
        if self.blinds.is_empty() {
            let mask = self.draw();
            self.pads.push(Pad { pad: -value, mask });
        } else {
            self.send_scalar(value + self.pads[index].pad);
        }
        self.hidden += 1;
        Ok(Secret { value, mask: -self.pads[index].mask })
    }

    fn constrain_sum(&mut self, products: &[[Secret; 2]], c: Secret) {
        let mut residue = [-c.value, -c.mask, Scalar::ZERO];
        for [a, b] in products {
            residue[0] += a.value * b.value;
            residue[1] += a.value * b.mask + b.value * a.mask;
            residue[2] += a.mask * b.mask;
        }
        self.constraints.push(residue);
    }

    fn commit(&mut self, rest: Lengths) -> Result<(), Error> {
        let later = self.draw_pads(rest.secrets + 1);
        self.pads.extend(later);
        self.blinds = self.draw_pads(self.pads.len().div_ceil(CHUNK));

        let bases = self.keys[0].pedersen.points()?;
        let commit = |chunk: &[Pad], blind: &Pad, part: fn(&Pad) -> Scalar| {
            let points = [&bases[..chunk.len()], &bases[CHUNK..]].concat();
            let weights = chunk.iter().chain([blind]).map(|pad| Weight::from(part(pad)));
            msm_vartime(&points, &weights.collect::<Vec<_>>())
        };
        let both = |(chunk, blind)| {
            rayon::join(|| commit(chunk, blind, |p| p.pad), || commit(chunk, blind, |p| p.mask))
        };
        let chunks: Vec<_> = self.pads.par_chunks(CHUNK).zip(&self.blinds).map(both).collect();
        for (pads, masks) in chunks {
            self.send(Some(pads))?;
            self.send(Some(masks))?;
        }
        Ok(())
    }

    fn send(&mut self, point: Option<G1Projective>) -> Result<G1Affine, Error> {
        let point = point.expect(KNOWN).to_affine();
        self.transcript.absorb_point(&point);
        self.points.push(point);
        Ok(point)
    }

    fn challenge(&mut self) -> Scalar {
        self.transcript.challenge()
    }
}
