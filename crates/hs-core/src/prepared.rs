//! The verifier's precomputation, in memory and saved.

use std::{
    fmt,
    io::{Read, Write},
    sync::OnceLock,
};

use num_bigint::BigInt;
use serde::{Deserialize, Serialize};

use crate::{
    DatasetId, Encoding, Error, Fingerprint, KeyInfo, Program, Proof, Rejection, Scheme,
    VerifyingKey,
    abilities::lacks,
    envelope::{self, Header, kind},
    implement::{Saved, Statement},
    keys::check_same_key,
    program::Interval,
    wire::Bytes,
};

/// A key and a program, with all the work of verification that depends on nothing else.
/// It serves any number of datasets.
///
/// It has an [`Encoding`], so a verifier can save it and later verify from that file alone. The
/// file is small if the scheme is [`amortised`](crate::Description::amortised) and implements
/// [`Compact`](crate::implement::Compact). Otherwise it holds the key and the program.
///
/// **A saved `Prepared` is trusted as the verifying key is.** Whoever can alter it can have any
/// result accepted, and the key fingerprint that it states is no evidence of where it came from.
pub struct Prepared<S: Scheme> {
    key: Fingerprint,
    summary: Summary,
    state: State<S>,
}

/// What the common checks need of the key and the program.
#[derive(Clone, Serialize, Deserialize)]
struct Summary {
    info: KeyInfo,
    /// The program's digest.
    program: Fingerprint,
    /// One more than the last slot that the program reads.
    inputs: usize,
    /// Where each output lies, for any data in the key's range.
    intervals: Vec<Interval>,
}

enum State<S: Scheme> {
    /// Reading a file has no scheme at hand, and leaves `precomputed` to the first verification.
    Whole { key: VerifyingKey<S>, program: Program, precomputed: OnceLock<S::Precomputed> },
    /// Read from a file that has neither the key nor the program.
    Compact(S::Precomputed),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Stored {
    /// The file of the verifying key, and the program.
    Whole(Bytes, Program),
    Compact(Box<Summary>, Saved),
}

impl<S: Scheme> Prepared<S> {
    /// The fingerprint of the key that it was prepared from.
    pub fn key_fingerprint(&self) -> Fingerprint {
        self.key
    }

    /// That key's preset, limits and security.
    pub fn key_info(&self) -> &KeyInfo {
        &self.summary.info
    }

    /// The [`digest`](Program::digest) of the program that it was prepared for.
    pub fn program_digest(&self) -> Fingerprint {
        self.summary.program
    }

    /// That program's [`inputs`](Program::inputs): the length of the shortest dataset it serves.
    pub fn inputs(&self) -> usize {
        self.summary.inputs
    }

    pub(crate) fn new(scheme: &S, key: &VerifyingKey<S>, program: &Program) -> Result<Self, Error> {
        let prepared = Self::admitted(key.clone(), program.clone())?;
        prepared.precomputed(scheme)?;
        Ok(prepared)
    }

    /// Checks the program against the key's common limits, and precomputes nothing yet.
    fn admitted(key: VerifyingKey<S>, program: Program) -> Result<Self, Error> {
        let summary = Summary {
            intervals: key.info().admit(&program)?,
            info: key.info().clone(),
            program: program.digest(),
            inputs: program.inputs(),
        };
        let fingerprint = key.fingerprint();
        let state = State::Whole { key, program, precomputed: OnceLock::new() };
        Ok(Self { key: fingerprint, summary, state })
    }

    fn precomputed(&self, scheme: &S) -> Result<&S::Precomputed, Error> {
        match &self.state {
            State::Compact(precomputed) => Ok(precomputed),
            State::Whole { key, program, precomputed } => match precomputed.get() {
                Some(known) => Ok(known),
                None => {
                    let fresh = scheme.precompute(key, program)?;
                    Ok(precomputed.get_or_init(|| fresh))
                }
            },
        }
    }

    /// The checks common to every verifier (`docs/formats.md`), and then the scheme's own.
    pub(crate) fn verify(
        &self,
        scheme: &S,
        dataset: &DatasetId,
        result: &[BigInt],
        proof: &Proof<S>,
    ) -> Result<(), Error> {
        let Summary { inputs, intervals, .. } = &self.summary;
        // Check 1.
        check_same_key(self.key, proof.key_fingerprint())?;
        // Check 2, as far as it depends on the dataset. `admit` made the rest, and check 4.
        if let Some(length) = dataset.length().filter(|length| length < inputs) {
            return Err(Error::DatasetTooShort { needed: *inputs, length });
        }
        // Check 5. Without it, `y + modulus` would verify.
        Rejection::ResultCount.unless(result.len() == intervals.len())?;
        let in_range = intervals.iter().zip(result).all(|(interval, y)| interval.contains(y));
        Rejection::ResultOutOfRange.unless(in_range)?;

        let statement = Statement { key: self.key, dataset, program: self.summary.program, result };
        scheme.check_proof(&statement, self.precomputed(scheme)?, proof)
    }
}

impl<S: Scheme> Encoding for Prepared<S> {
    fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        let compact = |precomputed| {
            let saved = S::ABILITIES.save.and_then(|save| save(precomputed))?;
            Some(Stored::Compact(self.summary.clone().into(), saved))
        };
        let stored = match &self.state {
            State::Whole { key, program, precomputed } => (precomputed.get().and_then(compact))
                .unwrap_or_else(|| Stored::Whole(Bytes(key.to_bytes()), program.clone())),
            State::Compact(precomputed) => {
                compact(precomputed).expect("a scheme can save what it has loaded")
            }
        };
        Header::new(S::NAME, kind::PREPARED, self.key).write(writer, &stored)
    }

    fn read_from(reader: impl Read) -> Result<Self, Error> {
        match envelope::read(reader, S::NAME, kind::PREPARED)? {
            (fingerprint, Stored::Whole(key, program)) => {
                let key = VerifyingKey::from_bytes(&key.0)?;
                check_same_key(fingerprint, key.fingerprint())?;
                Self::admitted(key, program)
            }
            (key, Stored::Compact(summary, saved)) => {
                summary.info.validate()?;
                let load = S::ABILITIES.load.ok_or_else(|| lacks::<S>("compact saved form"))?;
                Ok(Self { key, summary: *summary, state: State::Compact(load(&saved)?) })
            }
        }
    }
}

impl<S: Scheme> fmt::Debug for Prepared<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prepared")
            .field("key", &self.key)
            .field("program", &self.summary.program)
            .finish_non_exhaustive()
    }
}
