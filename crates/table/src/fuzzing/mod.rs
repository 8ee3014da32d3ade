//! What the fuzz targets and the property tests run. Each function takes any bytes, and panics
//! only if the library would have misbehaved.

mod answers;

use std::collections::HashMap;

use hs_core::envelope::Header;
use hs_core::{Fingerprint, rng};
use hs_reader::{Column, Kind, Table};

pub use self::answers::Answers;
use crate::{
    Answer, AnyFile, Bundle, Call, Error, Expected, Keys, Preset, Proof, Question, Result,
    SignOptions, SignedTable, Source,
};

fn small_table(columns: usize) -> Table {
    let column = |(index, values): (usize, &[i64; 3])| {
        Column::new(format!("c{index}"), index as u32, values.to_vec())
    };
    let values = [[3, -1, 2], [1, 0, -3], [2, 2, 1]];
    Table::new(values.iter().take(columns).enumerate().map(column).collect())
}

fn at_one_time() -> SignOptions<'static> {
    SignOptions { signed_at: Some(jiff::Timestamp::UNIX_EPOCH), ..SignOptions::default() }
}

/// Parses a function, then answers it on tables of one to three columns.
pub fn expression(data: &[u8]) {
    let Ok(call) = Call::new(&String::from_utf8_lossy(data)) else { return };
    for call in [call.clone(), call.with_weights(1, vec![5, 0, -20])] {
        for columns in 1..=3 {
            let answer = Question::from(call.clone()).answer("fuzz", &small_table(columns));
            let Ok(Answer::Figure(figure)) = answer else { continue };
            let digits: String =
                figure.value.padded().chars().filter(char::is_ascii_digit).collect();
            let significant = digits.trim_start_matches('0').len();
            assert!(significant >= 20 || figure.value.to_string() == "0", "{digits}");
        }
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

/// An honest run of every preset, in which a file under test takes the place of its honest twin.
#[derive(Debug)]
pub struct Decoders {
    /// The honest files, to seed a fuzzer with.
    pub files: Vec<Vec<u8>>,
    runs: HashMap<Fingerprint, Honest>,
}

impl Decoders {
    /// Generates the same files each time, for the presets whose names pass `wanted`.
    pub fn new(wanted: impl Fn(&str) -> bool) -> Decoders {
        let mut labelled = small_table(2);
        labelled.columns[0].kind = Kind::Category(vec!["a".into(), "b".into()]);
        (labelled.columns[0].values, labelled.columns[1].nulls) = (vec![1, 0, 1], vec![1]);
        labelled.columns[0].has_public_labels = true;
        let mut hidden = small_table(3);
        hidden.columns[0].kind = Kind::Category(vec!["a".into(), "b".into()]);
        hidden.columns[2].kind = Kind::Boolean;
        (hidden.columns[0].values, hidden.columns[2].values) = (vec![1, 0, 1], vec![1, 1, 0]);

        let mut decoders = Decoders { files: Vec::new(), runs: HashMap::new() };
        for preset in Preset::all().iter().filter(|preset| wanted(&preset.to_string())) {
            // Either is a program under any scheme.
            let function = if preset.description().class == hs_core::FunctionClass::Linear {
                "x[0] + 2*x[1] - x[2]"
            } else {
                "sum(x^2) + x[0]"
            };
            decoders.add(preset, small_table(1), Question::function(function)).unwrap();
            if preset.is_typed() {
                let query = Question::query("SELECT c0, avg(c1) FROM t GROUP BY c0");
                decoders.add(preset, labelled.clone(), query).unwrap();
                let query = Question::query(
                    "SELECT c0, sum(c1) FROM t WHERE c2 GROUP BY c0 HAVING count(*) < 3 \
                        ORDER BY 2 DESC LIMIT 1",
                );
                decoders.add(preset, hidden.clone(), query).unwrap();
            }
        }
        decoders
    }

    fn add(&mut self, preset: &Preset, table: Table, question: Result<Question>) -> Result<()> {
        let (question, rng) = (question?, &mut rng::seeded(table.columns.len() as u64));
        let limits = preset.limits_for("fuzz", &table, &question, -3..=3)?;
        let keys = Keys::generate_with(preset, &limits.allow_insecure(), rng)?;
        let signed = keys.signing.sign_with("fuzz", &table, at_one_time(), rng)?;
        let (proof, answer) = keys.evaluation.eval_with(&signed, &question, rng)?;
        self.files.extend([
            keys.signing.to_bytes(),
            keys.evaluation.to_bytes(),
            keys.verifying.to_bytes(),
            signed.to_bytes(),
            proof.to_bytes(),
            keys.verifying.prepare(signed.manifest(), &question)?.to_bytes(),
            Bundle::new(proof.clone(), question.clone(), std::slice::from_ref(&keys.verifying))?
                .to_bytes(),
        ]);
        let honest = Honest { keys, table, signed, question, proof, answer };
        self.runs.insert(honest.proof.key_fingerprint(), honest);
        Ok(())
    }

    /// Decodes the file and goes on to use it. Says whether that ended in a valid proof.
    pub fn accepts(&self, file: &[u8]) -> bool {
        let Ok(source) = Source::new(file) else { return false };
        self.runs.get(&source.header().key).is_some_and(|honest| honest.check(source).is_ok())
    }
}

#[derive(Debug)]
struct Honest {
    keys: Keys,
    table: Table,
    signed: SignedTable,
    question: Question,
    proof: Proof,
    answer: Answer,
}

impl Honest {
    fn check(&self, source: Source) -> Result<()> {
        let Honest { keys, table, signed, question, proof, answer } = self;
        let (expected, rng) = (Expected::dataset("fuzz"), &mut rng::seeded(3));
        let mut verifying = keys.verifying.clone();
        let given = match source.try_into()? {
            AnyFile::SigningKey(key) => {
                let signed = key.sign_with("fuzz", table, at_one_time(), rng)?;
                keys.evaluation.eval_with(&signed, question, rng)?.0
            }
            AnyFile::EvaluationKey(key) => key.eval_with(signed, question, rng)?.0,
            AnyFile::VerifyingKey(key) => {
                verifying = key;
                proof.clone()
            }
            AnyFile::SignedTable(signed) => keys.evaluation.eval_with(&signed, question, rng)?.0,
            AnyFile::Proof(proof) => proof,
            // It is trusted as a key is, so an altered one may accept anything.
            AnyFile::Prepared(prepared) => return prepared.verify(proof, &expected).map(drop),
            AnyFile::Bundle(bundle) => {
                let trusted = [verifying.key_fingerprint()];
                // Its own question may have other names for the outputs.
                bundle.verify(&trusted, &bundle.datasets(), bundle.question())?;
                bundle.proof().clone()
            }
            AnyFile::Other => return Err(Error::Undefined("it proves nothing".into())),
        };
        let accepted = verifying.verify(&given, &expected, question)?;
        assert!(accepted == *answer && given.manifest() == proof.manifest(), "a forgery passed");
        Ok(())
    }
}

#[cfg(test)]
mod tests;
