//! The one transcript from which every challenge comes.

use hs_core::{Fingerprint, envelope, rng::Seed};
use hs_curve::{G1Affine, Scalar};

use crate::certificate::{Certificate, Subject};

/// Raise the version whenever any message changes.
const PROTOCOL: &[u8] = b"hs sumcheck 1";

/// All that is public before the first message.
pub(crate) struct Context<'a> {
    /// That of the first signing. Each subject covers its own.
    pub key: Fingerprint,
    /// Each signing that is read. The challenges depend on the data only through the certificates.
    pub signings: Vec<(Subject, &'a Certificate)>,
    /// The digest of the program or the query.
    pub circuit: [u8; 32],
    /// The digest of the whole public result.
    pub result: [u8; 32],
}

/// A Merlin transcript, with our labels.
#[derive(Clone)]
pub(crate) struct Transcript(merlin::Transcript);

impl Transcript {
    pub fn new(context: &Context<'_>) -> Self {
        let mut transcript = merlin::Transcript::new(PROTOCOL);
        transcript.append_message(b"key", context.key.as_bytes());
        for &(subject, certificate) in &context.signings {
            transcript.append_message(b"subject", &subject.sealed(&certificate.seal));
            transcript.append_message(b"certificate", &envelope::digest(certificate));
        }
        transcript.append_message(b"circuit", &context.circuit);
        transcript.append_message(b"result", &context.result);
        Self(transcript)
    }

    pub fn absorb_point(&mut self, point: &G1Affine) {
        self.0.append_message(b"point", &point.to_compressed());
    }

    pub fn absorb_scalar(&mut self, scalar: &Scalar) {
        self.0.append_message(b"scalar", &scalar.to_bytes_be());
    }

    pub fn challenge(&mut self) -> Scalar {
        let mut bytes = [0; 64];
        self.0.challenge_bytes(b"challenge", &mut bytes);
        Scalar::from_be_bytes_mod_order(&bytes)
    }

    /// A seed that depends on all that was absorbed and on `more`. The transcript stays as it is.
    pub fn seed(&self, purpose: &str, more: &[&[u8]]) -> Seed {
        let mut state = [0; 32];
        self.0.clone().challenge_bytes(b"seed", &mut state);
        Seed::derive(purpose, &[&[&state[..]], more].concat())
    }
}
