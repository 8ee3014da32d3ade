//! What the fuzz targets and the property tests run. Each function takes any bytes, and panics
//! only if the library would have misbehaved.

use std::collections::HashMap;

use hs_core::envelope::{Header, kind};
use hs_core::{Encoding, Keys, Limits, Scheme, rng};
use hs_query::TableScheme;
use hs_reader::{Column, Kind, Table};
use hs_schemes::Visitor;

use crate::answer::Outcome;
use crate::error::Result;
use crate::function::Call;
use crate::kind::{SIGNED_TABLE, TABLE_PREPARED, TABLE_PROOF};
use crate::manifest::Manifest;
use crate::programs::files::{Proved, Signed};
use crate::programs::steps;
use crate::question::{Question, Work};
use crate::source::Source;
use crate::{Expected, typed};

fn small_table(columns: usize) -> Table {
    let column = |(index, values): (usize, &[i64; 3])| {
        Column::new(format!("c{index}"), index as u32, values.to_vec())
    };
    let values = [[3, -1, 2], [1, 0, -3], [2, 2, 1]];
    Table::new(values.iter().take(columns).enumerate().map(column).collect())
}

/// Parses a function, then builds and finishes it on tables of one to three columns.
pub fn expression(data: &[u8]) {
    let Ok(call) = Call::new(&String::from_utf8_lossy(data)) else { return };
    let weights = Column::new("w", 1, vec![5, 0, -20]);
    for (columns, weights) in (1..=3).flat_map(|count| [(count, None), (count, Some(&weights))]) {
        let table = small_table(columns);
        let manifest = Manifest::new("fuzz", &table).unwrap();
        let Ok(plan) = call.clone().weighted(weights.cloned()).plan(&manifest, 2) else {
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
    /// Generates the same files each time, for the presets whose names pass `wanted`. Typed tables
    /// count as the preset `tables`.
    pub fn new(wanted: impl Fn(&str) -> bool) -> Decoders {
        struct Wanted<F>(F, Decoders);

        impl<F: Fn(&str) -> bool> Visitor for Wanted<F> {
            fn visit<S: Scheme>(&mut self, scheme: S) {
                if self.0(&format!("{}/{}", S::NAME, scheme.describe().preset)) {
                    self.1.add(&scheme).unwrap();
                }
            }

            fn visit_tables<S: TableScheme>(&mut self, scheme: S) {
                if self.0(&format!("{}/tables", S::NAME)) {
                    self.1.add_typed(&scheme).unwrap();
                }
                self.visit(scheme);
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
        let call = Call::new("variance")?;
        let question = Question::from(call.clone());
        let (proof, _) = steps::eval(scheme, &keys.evaluation, &signed, &question)?;
        self.files.extend([
            keys.signing.to_bytes(),
            keys.evaluation.to_bytes(),
            keys.verifying.to_bytes(),
            signed.to_bytes(),
            signed.dataset.to_bytes(),
            proof.to_bytes(),
            proof.proofs[0].to_bytes(),
            steps::prepare(scheme, &keys.verifying, &signed.manifest, &call)?.to_bytes(),
        ]);
        let fingerprint = keys.verifying.fingerprint();
        let honest = Honest { scheme: scheme.clone(), keys, table, signed, question, proof };
        self.checks.insert(fingerprint, Box::new(move |header, file| honest.check(header, file)));
        Ok(())
    }

    fn add_typed<S: TableScheme>(&mut self, scheme: &S) -> Result<()> {
        let (mut table, rng) = (small_table(2), &mut rng::seeded(2));
        table.columns[0].kind = Kind::Category(vec!["a".into(), "b".into()]);
        (table.columns[0].values, table.columns[1].nulls) = (vec![1, 0, 1], vec![1]);
        let keys = scheme.keygen(&Limits::new(3, -3..=3), rng)?;
        let cells = typed::convert(&table, &[])?;
        let manifest = Manifest::typed("fuzz", &table, cells.schema())?;
        let table = scheme.sign_table(&keys.signing, &manifest.name(), &cells, rng)?;
        let question = Question::query("SELECT c0, avg(c1) FROM t GROUP BY c0")?;
        let (Work::Query(query), ending) = question.work(&manifest)? else { unreachable!() };
        let (groups, proof) = scheme.eval_query(&keys.evaluation, &table, &query, rng)?;
        let (outcome, claim) = (Outcome::Groups(groups), ending.claim());
        let proved = typed::files::Proved { manifest: manifest.clone(), outcome, proof, claim };

        let evaluation = crate::EvaluationKey::read(&keys.evaluation.to_bytes()[..])?;
        let verifying = crate::VerifyingKey::read(&keys.verifying.to_bytes()[..])?;
        let (proof, expected) =
            (crate::Proof::read(&proved.to_bytes()[..])?, Expected::dataset("fuzz"));
        let honest = verifying.verify(&proof, &expected, &question)?;
        self.files.extend([
            verifying.prepare(&manifest, &question)?.to_bytes(),
            typed::files::Signed { manifest, table }.to_bytes(),
            proof.to_bytes(),
        ]);
        let check = move |header: &Header, file: &[u8]| {
            let given = match header.kind.as_str() {
                TABLE_PREPARED => {
                    return crate::Prepared::read(file)?.verify(&proof, &expected).map(drop);
                }
                SIGNED_TABLE => evaluation.eval(&crate::SignedTable::read(file)?, &question)?.0,
                _ => crate::Proof::read(file)?,
            };
            let answer = verifying.verify(&given, &expected, &question)?;
            assert!(answer == honest && given.manifest() == proof.manifest(), "a forgery passed");
            Ok(())
        };
        self.checks.insert(keys.verifying.fingerprint(), Box::new(check));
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
mod tests;
