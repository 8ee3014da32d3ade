//! What the fuzz targets and the property tests run. Each function takes any bytes, and panics
//! only if the library would have misbehaved.

use std::collections::HashMap;

use hs_core::envelope::{Header, kind};
use hs_core::{Encoding, Keys, Limits, Scheme, rng};
use hs_reader::{Column, Table};
use hs_schemes::Visitor;

use crate::error::Result;
use crate::function::Question;
use crate::kind::{SIGNED_TABLE, TABLE_PREPARED, TABLE_PROOF};
use crate::manifest::Manifest;
use crate::programs::files::{Proved, Signed};
use crate::programs::steps;
use crate::source::Source;

fn small_table(columns: usize) -> Table {
    let column = |(index, values): (usize, &[i64; 3])| {
        Column::new(format!("c{index}"), index as u32, values.to_vec())
    };
    let values = [[3, -1, 2], [1, 0, -3], [2, 2, 1]];
    Table::new(values.iter().take(columns).enumerate().map(column).collect())
}

/// Parses a function, then builds and finishes it on tables of one to three columns.
pub fn expression(data: &[u8]) {
    let Ok(question) = Question::new(&String::from_utf8_lossy(data)) else { return };
    let weights = Column::new("w", 1, vec![5, 0, -20]);
    for (columns, weights) in (1..=3).flat_map(|count| [(count, None), (count, Some(&weights))]) {
        let table = small_table(columns);
        let manifest = Manifest::new("fuzz", &table).unwrap();
        let Ok(plan) = question.clone().weighted(weights.cloned()).plan(&manifest, 2) else {
            continue;
        };
        let outputs = plan.programs.iter().map(|program| program.evaluate(&table.values()));
        if let Ok(outputs) = outputs.collect::<Result<Vec<_>, _>>() {
            let value = plan.finish.answer(&outputs.concat()).unwrap().value;
            assert!(value.padded().bytes().filter(u8::is_ascii_digit).count() >= 17);
        }
    }
}

type Check = Box<dyn Fn(&Header, &[u8]) -> Result<()>>;

/// An honest run of every preset, in which a file under test takes the place of its honest twin.
pub struct Decoders {
    /// The honest files, to seed a fuzzer with.
    pub files: Vec<Vec<u8>>,
    checks: HashMap<hs_core::Fingerprint, Check>,
}

impl std::fmt::Debug for Decoders {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Decoders").finish_non_exhaustive()
    }
}

impl Decoders {
    /// Generates the same files each time, for the presets whose names pass `wanted`.
    pub fn new(wanted: impl Fn(&str) -> bool) -> Decoders {
        struct Wanted<F>(F, Decoders);

        impl<F: Fn(&str) -> bool> Visitor for Wanted<F> {
            fn visit<S: Scheme>(&mut self, scheme: S) {
                if self.0(&format!("{}/{}", S::NAME, scheme.describe().preset)) {
                    self.1.add(&scheme).unwrap();
                }
            }
        }

        let mut wanted = Wanted(wanted, Decoders { files: Vec::new(), checks: HashMap::new() });
        hs_schemes::for_each(&mut wanted);
        wanted.1
    }

    /// Decodes the file and goes on to use it. Says whether that ended in a valid proof.
    pub fn accepts(&self, file: &[u8]) -> bool {
        let Ok(header) = Source::new(file).map(|it| it.header().clone()) else { return false };
        self.checks.get(&header.key).is_some_and(|check| check(&header, file).is_ok())
    }
}

/// The file with its checksum made right, as a forger would and a fuzzer never could.
pub fn resealed(mut file: &[u8]) -> Option<Vec<u8>> {
    let header = Header::read(&mut file).ok()?;
    let body: ciborium::Value = ciborium::from_reader(file).ok()?;
    let mut sealed = Vec::new();
    header.write(&mut sealed, &body).ok()?;
    Some(sealed)
}

impl Decoders {
    fn add<S: Scheme>(&mut self, scheme: &S) -> Result<()> {
        let (table, mut rng) = (small_table(1), rng::seeded(1));
        let keys = scheme.keygen(&Limits::new(3, -3..=3).allow_insecure(), &mut rng)?;
        let manifest = Manifest::new("fuzz", &table)?;
        let dataset =
            scheme.sign(&keys.signing, manifest.id().name(), &table.values(), &mut rng)?;
        let signed = Signed { manifest, dataset };
        let question = Question::new("variance")?;
        let (proof, _) = steps::eval(scheme, &keys.evaluation, &signed, &question)?;
        self.files.extend([
            keys.signing.to_bytes(),
            keys.evaluation.to_bytes(),
            keys.verifying.to_bytes(),
            signed.to_bytes(),
            signed.dataset.to_bytes(),
            proof.to_bytes(),
            proof.proofs[0].to_bytes(),
            steps::prepare(scheme, &keys.verifying, &signed.manifest, &question)?.to_bytes(),
        ]);
        let fingerprint = keys.verifying.fingerprint();
        let honest = Honest { scheme: scheme.clone(), keys, table, signed, question, proof };
        self.checks.insert(fingerprint, Box::new(move |header, file| honest.check(header, file)));
        Ok(())
    }
}

struct Honest<S: Scheme> {
    scheme: S,
    keys: Keys<S>,
    table: Table,
    signed: Signed<S>,
    question: Question,
    proof: Proved<S>,
}

impl<S: Scheme> Honest<S> {
    fn check(&self, header: &Header, file: &[u8]) -> Result<()> {
        let Honest { scheme, keys, table, signed, question, proof } = self;
        let eval = |key, signed| Ok(steps::eval(scheme, key, signed, question)?.0);
        let manifest = signed.manifest.clone();
        let mut verifying = keys.verifying.clone();
        let claim: Result<Proved<S>> = match header.kind.as_str() {
            kind::SIGNING_KEY => {
                let key = Encoding::from_bytes(file)?;
                eval(&keys.evaluation, &steps::sign(scheme, &key, "fuzz", table)?)
            }
            kind::EVALUATION_KEY => eval(&Encoding::from_bytes(file)?, signed),
            kind::VERIFYING_KEY => {
                verifying = Encoding::from_bytes(file)?;
                Ok(Proved {
                    manifest,
                    sums: proof.sums.clone(),
                    proofs: proof.proofs.clone(),
                    claim: None,
                })
            }
            SIGNED_TABLE => eval(&keys.evaluation, &Encoding::from_bytes(file)?),
            kind::SIGNED_DATASET => {
                let dataset = Encoding::from_bytes(file)?;
                scheme.check_dataset(&verifying, &manifest.id(), &dataset)?;
                eval(&keys.evaluation, &Signed { manifest, dataset })
            }
            TABLE_PROOF => Ok(Encoding::from_bytes(file)?),
            // It is trusted as a key is, so an altered one may accept anything.
            TABLE_PREPARED => {
                return steps::verify_prepared(scheme, &Encoding::from_bytes(file)?, proof)
                    .map(drop);
            }
            _ => {
                let proofs = vec![Encoding::from_bytes(file)?];
                Ok(Proved { manifest, sums: proof.sums.clone(), proofs, claim: None })
            }
        };
        let claim = claim?;
        steps::verify(scheme, &verifying, &claim, question)?;
        assert!(claim.sums == proof.sums && claim.manifest == proof.manifest, "a forgery passed");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn quick_presets() -> Decoders {
        Decoders::new(|name| {
            name == "bf11/n16" || !name.starts_with("bf11") && !name.starts_with("gvw15")
        })
    }

    fn proofs(decoders: &Decoders) -> Vec<&Vec<u8>> {
        let is_proof = |file: &&Vec<u8>| Header::read(&file[..]).unwrap().kind == TABLE_PROOF;
        decoders.files.iter().filter(is_proof).collect()
    }

    /// The checksum only finds damage. Without its help the scheme must refuse as well.
    fn assert_no_forgery(decoders: &Decoders, proof: &[u8], byte: usize) {
        if let Some(forged) = resealed(&flipped(proof, 8 * byte + byte % 8)) {
            let is_same = authenticated(&forged) == authenticated(proof);
            assert!(is_same || !decoders.accepts(&forged), "byte {byte}");
        }
    }

    /// All of a proof but its claim, which only explains a failure.
    fn authenticated(mut file: &[u8]) -> Option<(Header, Vec<ciborium::Value>)> {
        let header = Header::read(&mut file).ok()?;
        let body: Vec<_> = header.read_body(file).ok()?;
        Some((header, body.into_iter().take(4).collect()))
    }

    fn flipped(file: &[u8], bit: usize) -> Vec<u8> {
        let mut file = file.to_vec();
        file[bit / 8] ^= 1 << (bit % 8);
        file
    }

    #[test]
    fn no_changed_bit_and_no_truncation_of_a_proof_is_accepted() {
        let decoders = quick_presets();
        let proofs = proofs(&decoders);
        assert!(proofs.len() >= 4);
        for proof in proofs {
            assert!(decoders.accepts(proof));
            assert!((0..proof.len()).all(|end| !decoders.accepts(&proof[..end])));
            assert!((0..8 * proof.len()).all(|bit| !decoders.accepts(&flipped(proof, bit))));
            (0..proof.len()).for_each(|byte| assert_no_forgery(&decoders, proof, byte));
        }
    }

    #[test]
    fn nor_of_a_large_proof_at_its_ends_or_between() {
        let decoders = Decoders::new(|name| name.starts_with("gvw15"));
        let proofs = proofs(&decoders);
        assert_eq!(proofs.len(), 4);
        for proof in proofs {
            assert!(decoders.accepts(proof));
            let (len, between) = (proof.len(), proof.len() / 20);
            for byte in (0..140).chain((140..len).step_by(between)).chain(len - 20..len) {
                assert!(!decoders.accepts(&proof[..byte]));
                assert!(!decoders.accepts(&flipped(proof, 8 * byte + byte % 8)));
                assert_no_forgery(&decoders, proof, byte);
            }
        }
    }

    #[test]
    fn altered_files_of_every_kind_prove_nothing_false() {
        let decoders = quick_presets();
        assert!(decoders.files.iter().all(|file| decoders.accepts(file)));
        let files = prop::sample::select(decoders.files.clone());
        proptest!(crate::seeded(400), |(mut file in files, at: prop::sample::Index, byte: u8)| {
            *at.get_mut(&mut file) = byte;
            // `accepts` asserts that whatever verifies has the honest sums and manifest.
            decoders.accepts(&resealed(&file).unwrap_or(file));
        });
    }
}
