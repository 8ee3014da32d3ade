//! What the fuzz targets and the property tests run. Each function takes any bytes, and panics
//! only if the command would have misbehaved.

use std::collections::HashMap;

use anyhow::Result;
use hs_core::envelope::{Header, kind};
use hs_core::{Encoding, Keys, Limits, Scheme, rng};

use crate::files::{SIGNED_TABLE, SignedTable, TABLE_PROOF, TableProof};
use crate::function::Function;
use crate::manifest::Manifest;
use crate::presets::{self, Task};
use crate::protocol::{self, Expected, Question};
use crate::table::{Column, Options, Purpose, Request, Selector, Table};

/// The first byte sets the flags, and the rest is the file.
pub fn table(data: &[u8]) {
    let Some((&flags, bytes)) = data.split_first() else { return };
    let bit = |index: u8| flags >> index & 1 == 1;
    let columns: &[&str] = [&[][..], &["1"], &["v"], &["2", "1"]][usize::from(flags & 3)];
    let columns: Vec<Selector> = columns.iter().map(|&column| column.into()).collect();
    let options = Options {
        header: bit(2),
        no_header: !bit(2) && bit(3),
        short_rows: bit(4),
        round: bit(5).then_some(2),
        delimiter: bit(6).then_some(b';'),
        ..Options::default()
    };
    let purpose = Purpose::Data { skip_missing: bit(7) };
    let request = Request { columns: &columns, options: &options, purpose };
    let Ok(table) = Table::parse(bytes.to_vec(), &request) else { return };
    assert!(table.rows() > 0 && table.lines.is_sorted_by(|a, b| a < b));
    assert!(bit(7) || table.skipped == 0);
    assert_eq!(table.columns.len(), columns.len().max(1));
    for Column { values, scale, .. } in &table.columns {
        assert_eq!(values.len(), table.rows());
        assert!(*scale == 0 || values.iter().any(|value| value % 10 != 0), "a needless scale");
    }
}

fn small_table(columns: usize) -> Table {
    let column = |(index, values): (usize, &[i64; 3])| Column {
        name: format!("c{index}"),
        scale: index as u32,
        values: values.to_vec(),
    };
    let values = [[3, -1, 2], [1, 0, -3], [2, 2, 1]];
    let columns = values.iter().take(columns).enumerate().map(column).collect();
    Table { columns, skipped: 0, lines: vec![1, 2, 3] }
}

/// Parses a function, then builds and finishes it on tables of one to three columns.
pub fn expression(data: &[u8]) {
    let Ok(function) = Function::parse(&String::from_utf8_lossy(data)) else { return };
    let weights = Column { name: "w".into(), scale: 1, values: vec![5, 0, -20] };
    for (columns, weights) in (1..=3).flat_map(|count| [(count, None), (count, Some(&weights))]) {
        let table = small_table(columns);
        let manifest = Manifest::new("fuzz", &table).unwrap();
        let Ok(plan) = function.plan(&manifest, &[], weights, 2) else { continue };
        let outputs = plan.programs.iter().map(|program| program.evaluate(&table.values()));
        if let Ok(outputs) = outputs.collect::<Result<Vec<_>, _>>() {
            let value = plan.finish(&outputs.concat()).unwrap();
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
        let mut decoders = Decoders { files: Vec::new(), checks: HashMap::new() };
        for name in presets::all().iter().map(presets::Preset::name).filter(|name| wanted(name)) {
            presets::run(&name, &mut decoders).unwrap();
        }
        decoders
    }

    /// Decodes the file and goes on to use it. Says whether that ended in a valid proof.
    pub fn accepts(&self, file: &[u8]) -> bool {
        let Ok(header) = Header::read(file) else { return false };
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

impl Task for &mut Decoders {
    type Output = ();

    fn run<S: Scheme>(self, scheme: &S) -> Result<()> {
        let (table, mut rng) = (small_table(1), rng::seeded(1));
        let keys = scheme.keygen(&Limits::new(3, -3..=3).allow_insecure(), &mut rng)?;
        let manifest = Manifest::new("fuzz", &table)?;
        let dataset =
            scheme.sign(&keys.signing, manifest.id().name(), &table.values(), &mut rng)?;
        let signed = SignedTable { manifest, dataset };
        let function = Function::parse("variance")?;
        let question = Question { function, columns: Vec::new(), weights: None };
        let (proof, _) = protocol::eval(scheme, &keys.evaluation, &signed, &question)?;
        self.files.extend([
            keys.signing.to_bytes(),
            keys.evaluation.to_bytes(),
            keys.verifying.to_bytes(),
            signed.to_bytes(),
            signed.dataset.to_bytes(),
            proof.to_bytes(),
            proof.proofs[0].to_bytes(),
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
    signed: SignedTable<S>,
    question: Question,
    proof: TableProof<S>,
}

impl<S: Scheme> Honest<S> {
    fn check(&self, header: &Header, file: &[u8]) -> Result<()> {
        let Honest { scheme, keys, table, signed, question, proof } = self;
        let eval = |key, signed| Ok(protocol::eval(scheme, key, signed, question)?.0);
        let manifest = signed.manifest.clone();
        let mut verifying = keys.verifying.clone();
        let claim: Result<TableProof<S>> = match header.kind.as_str() {
            kind::SIGNING_KEY => {
                let key = Encoding::from_bytes(file)?;
                eval(&keys.evaluation, &protocol::sign(scheme, &key, "fuzz", table)?)
            }
            kind::EVALUATION_KEY => eval(&Encoding::from_bytes(file)?, signed),
            kind::VERIFYING_KEY => {
                verifying = Encoding::from_bytes(file)?;
                Ok(TableProof { manifest, sums: proof.sums.clone(), proofs: proof.proofs.clone() })
            }
            SIGNED_TABLE => eval(&keys.evaluation, &Encoding::from_bytes(file)?),
            kind::SIGNED_DATASET => {
                let dataset = Encoding::from_bytes(file)?;
                scheme.check_dataset(&verifying, &manifest.id(), &dataset)?;
                eval(&keys.evaluation, &SignedTable { manifest, dataset })
            }
            TABLE_PROOF => Ok(Encoding::from_bytes(file)?),
            _ => {
                let proofs = vec![Encoding::from_bytes(file)?];
                Ok(TableProof { manifest, sums: proof.sums.clone(), proofs })
            }
        };
        let claim = claim?;
        let expected = Expected { dataset: "fuzz", count: None, fingerprint: None };
        protocol::verify(scheme, &verifying, &claim, &expected, question)?;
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
            assert!(forged == proof || !decoders.accepts(&forged), "byte {byte}");
        }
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
