//! The verifier's side of the secrets, and the checks that end every proof.

use hs_core::{Error, Rejection, envelope, rng::Seed};
use hs_curve::{G1Affine, G1Projective, PairingCheck, Scalar, Weight, msm_vartime, traits::*};
use hs_lhs::DatasetVerifier;

use super::{Ending, Opening};
use crate::{
    keys::{CHUNK, Verifier},
    multilinear::powers,
    secrets::{Lengths, Party, Secret},
    transcript::{Context, Transcript},
    witness::{POINT_BYTES, SCALAR_BYTES, Witness, decode_points, decode_scalar, scalar_at},
};

/// A proof being replayed.
pub(crate) struct Replay<'a> {
    /// That of each signing.
    keys: Vec<&'a Verifier>,
    context: Context<'a>,
    witness: &'a Witness,
    transcript: Transcript,
    /// The last challenge, as the proof claims it.
    e: Scalar,
    /// `P` and `A` of each chunk. There are none before `commit`.
    chunks: Vec<[G1Affine; 2]>,
    /// The points not yet read.
    points: std::vec::IntoIter<G1Affine>,
    scalars_read: usize,
    hidden: usize,
    /// `â·b̂ − e·ĉ` of each constraint.
    residues: Vec<Scalar>,
}

/// A replayed proof, of which only the pairings remain to be checked.
pub(crate) struct Replayed<'a> {
    keys: Vec<&'a Verifier>,
    /// For each signing that is read, its key and the digest that its certificate must cover.
    signings: Vec<(DatasetVerifier<'a>, [u8; 32])>,
    /// The source of the coefficients that join equations. It is hashed from the whole proof.
    pub seed: Seed,
    /// Whether `e` is the transcript's and is not zero. A prover that knew it sooner could meet
    /// every other check with any result.
    pub challenge_is_fair: bool,
    /// Whether the responses open the pads and masks.
    pub pads_open: bool,
    /// Whether every constraint holds.
    pub constraints_hold: bool,
    claim: Ending,
    e: Scalar,
    /// The `D` of each opening.
    announcements: Vec<G1Affine>,
    /// Those of each opening in turn.
    quotients: Vec<G1Affine>,
}

impl<'a> Replay<'a> {
    pub fn new(
        keys: Vec<&'a Verifier>,
        context: Context<'a>,
        witness: &'a Witness,
    ) -> Result<Self, Error> {
        Ok(Self {
            keys,
            transcript: Transcript::new(&context),
            context,
            witness,
            e: decode_scalar(&witness.challenge.0)?,
            chunks: vec![],
            points: Default::default(),
            scalars_read: 0,
            hidden: 0,
            residues: vec![],
        })
    }

    fn receive_scalar(&mut self) -> Result<Scalar, Error> {
        let scalar = scalar_at(&self.witness.scalars, self.scalars_read)?;
        self.scalars_read += 1;
        self.transcript.absorb_scalar(&scalar);
        Ok(scalar)
    }

    fn response(&self, index: usize) -> Result<Scalar, Error> {
        scalar_at(&self.witness.responses, index)
    }

    /// Reads the rest of the proof, and does the checks that need no pairing.
    pub fn finish(mut self, claim: Ending) -> Result<Replayed<'a>, Error> {
        let (e, lambda) = (self.e, self.challenge());
        let (linear, constant) = (self.receive_scalar()?, self.receive_scalar()?);
        let announcements =
            claim.openings.iter().map(|_| self.send(None)).collect::<Result<_, _>>()?;
        let challenge_is_fair = self.challenge() == e && !e.is_zero_vartime();

        let weighted = self.residues.iter().zip(powers(lambda).skip(1));
        let residue: Scalar = weighted.map(|(residue, weight)| residue * weight).sum();
        let constraints_hold = residue + self.response(self.hidden)? == e * linear + constant;

        let seed = self.transcript.seed("hs 1 sumcheck check", &[&envelope::digest(self.witness)]);
        let mut signings = Vec::new();
        for (&(subject, certificate), key) in self.context.signings.iter().zip(&self.keys) {
            signings
                .push((key.lhs.for_dataset(&certificate.lhs)?, subject.sealed(&certificate.seal)));
        }
        Ok(Replayed {
            keys: self.keys.clone(),
            signings,
            challenge_is_fair,
            pads_open: self.pads_open(&seed)?,
            constraints_hold,
            seed,
            claim,
            e,
            announcements,
            quotients: decode_points(&self.witness.quotients)?,
        })
    }

    /// Whether `e·P + A = Σ f_i·K_i` for every chunk, joined by 128-bit coefficients.
    fn pads_open(&self, seed: &Seed) -> Result<bool, Error> {
        let (mut coefficients, pads) = (seed.stream("chunks", 0), self.hidden + 1);
        let mut points = self.keys[0].pedersen.points()?;
        let mut weights = vec![Scalar::ZERO; CHUNK + 1];
        for (chunk, commitments) in self.chunks.iter().enumerate() {
            let coefficient = Scalar::from(Weight::challenge(&mut coefficients));
            for (weight, index) in weights[..CHUNK].iter_mut().zip(chunk * CHUNK..pads) {
                *weight -= coefficient * self.response(index)?;
            }
            weights[CHUNK] -= coefficient * self.response(pads + chunk)?;
            points.extend(commitments);
            weights.extend([coefficient * self.e, coefficient]);
        }
        let weights: Vec<_> = weights.into_iter().map(Weight::from).collect();
        Ok(msm_vartime(&points, &weights).is_identity().into())
    }
}

impl Party for Replay<'_> {
    fn constant(&self, value: Scalar) -> Secret {
        Secret { value: self.e * value, mask: Scalar::ZERO }
    }

    fn peek(&self, _secret: Secret) -> Option<Scalar> {
        None
    }

    fn hide(&mut self, _value: Option<Scalar>) -> Result<Secret, Error> {
        let padded = if self.chunks.is_empty() { Scalar::ZERO } else { self.receive_scalar()? };
        let value = self.e * padded - self.response(self.hidden)?;
        self.hidden += 1;
        Ok(Secret { value, mask: Scalar::ZERO })
    }

    fn constrain_sum(&mut self, products: &[[Secret; 2]], c: Secret) {
        let products: Scalar = products.iter().map(|[a, b]| a.value * b.value).sum();
        self.residues.push(products - self.e * c.value);
    }

    fn commit(&mut self, rest: Lengths) -> Result<(), Error> {
        let pads = self.hidden + rest.secrets + 1;
        let (chunks, witness) = (pads.div_ceil(CHUNK), self.witness);
        // Before any point is decoded, so that a long proof costs nothing. `finish` reads each
        // opening's further point, and the two further scalars.
        let lengths = [
            (&witness.points, (2 * chunks + rest.points + rest.openings) * POINT_BYTES),
            (&witness.scalars, (rest.secrets + 2) * SCALAR_BYTES),
            (&witness.responses, (pads + chunks) * SCALAR_BYTES),
            (&witness.quotients, (rest.variables + rest.openings) * POINT_BYTES),
        ];
        Rejection::Shape.unless(lengths.iter().all(|(list, length)| list.0.len() == *length))?;

        self.points = decode_points(&witness.points)?.into_iter();
        for _ in 0..chunks {
            let commitments = [self.send(None)?, self.send(None)?];
            self.chunks.push(commitments);
        }
        Ok(())
    }

    fn send(&mut self, _point: Option<G1Projective>) -> Result<G1Affine, Error> {
        let point = self.points.next().ok_or(Rejection::Shape)?;
        self.transcript.absorb_point(&point);
        Ok(point)
    }

    fn challenge(&mut self) -> Scalar {
        self.transcript.challenge()
    }
}

impl Replayed<'_> {
    /// Accepts the proof, or names the cause.
    pub fn check(self) -> Result<(), Error> {
        if self.challenge_is_fair && self.pads_open && self.constraints_hold {
            // The first equation is spared its coefficient, so the longest goes first.
            let mut check = PairingCheck::new(&self.seed);
            self.require_opening(&mut check)?;
            self.require_signature(&mut check)?;
            self.signings
                .iter()
                .for_each(|(lhs, certified)| lhs.require_certified(&mut check, certified));
            if check.holds() {
                return Ok(());
            }
        }
        self.check_certificates()?;
        Err(Rejection::Equation.into())
    }

    /// Checks each certificate alone.
    pub fn check_certificates(&self) -> Result<(), Error> {
        self.signings.iter().try_for_each(|(lhs, certified)| lhs.check_certificate(certified))
    }

    /// Adds the equations that the vector under each `e·C + D − [ŷ]₁` is zero at its point.
    pub fn require_opening(&self, check: &mut PairingCheck) -> Result<(), Error> {
        let mut quotients = &self.quotients[..];
        for (opening, &announcement) in self.claim.openings.iter().zip(&self.announcements) {
            let Opening { key, terms, point, value, .. } = opening;
            let own = quotients.split_off(..=point.len()).ok_or(Rejection::Shape)?;
            let terms = terms.iter().map(|&(commitment, weight)| (commitment, self.e * weight));
            let rest = [(announcement, Scalar::ONE), (G1Affine::generator(), -value.value)];
            self.keys[*key].commitment.require_zero(check, terms.chain(rest), point, own)?;
        }
        Ok(())
    }

    /// Adds the equations that each `M` is the right combination of its signing's commitments.
    pub fn require_signature(&self, check: &mut PairingCheck) -> Result<(), Error> {
        let mut tables = self.claim.signed.iter();
        tables.try_for_each(|it| it.require_signed(check, |signing| &self.signings[signing].0))
    }
}
