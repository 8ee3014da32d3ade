//! The four operations of a [`TableScheme`] on one query.

use hs_core::{Encoding, Error, Keys, Limits, VerifyingKey, rng};
use hs_query::{
    Answer, Query, ServedPart, SignedTable, Table, TableId, TablePart, TableProof, TableScheme,
    crew::Crew,
};

use super::family::width;
use super::floor::Operation;
use super::meter::Meter;
use super::stopwatch::Timing;
use super::subject::{Facts, IN_ORDER, Stop, Subject, accepted, keep_first};
use super::table_family::{Split, TableInstance};

/// A part of a table, or a whole one.
struct Part {
    table: usize,
    signer: usize,
    name: String,
    cells: Table,
}

pub(super) struct QueryCase<S: TableScheme> {
    scheme: S,
    instance: TableInstance,
    parts: Vec<Part>,
    limits: Limits,
    /// The seed of the next signing or proof, so that none is repeated.
    draws: u64,
    keys: Option<Vec<Keys<S>>>,
    signed: Option<Vec<SignedTable<S>>>,
    /// Ties are settled at random, so an answer goes with its own proof. That is as a verifier
    /// gets it: decoded from its bytes.
    proved: Option<(Answer, TableProof<S>)>,
}

impl<S: TableScheme> QueryCase<S> {
    pub fn new(scheme: S, instance: TableInstance) -> Self {
        let parts = split(&instance);
        let rows = parts.iter().map(|part| part.cells.schema().rows());
        Self {
            // A table's schema takes the place of the key's range.
            limits: Limits::new(rows.max().unwrap_or(1), 0..=1).allow_insecure(),
            scheme,
            instance,
            parts,
            draws: 0,
            keys: None,
            signed: None,
            proved: None,
        }
    }

    fn keygen(&mut self, meter: Meter) -> Result<Option<Timing>, Stop> {
        meter.run(
            || rng::seeded(0),
            |mut rng| {
                let keygen = |_| self.scheme.keygen(&self.limits, &mut rng);
                (0..self.instance.split.signers).map(keygen).collect::<Result<Vec<_>, _>>()
            },
            |keys| keep_first(&mut self.keys, keys?),
        )
    }

    fn sign(&mut self, meter: Meter) -> Result<Option<Timing>, Stop> {
        let keys = self.keys.as_ref().expect(IN_ORDER);
        let sign_all = |mut rng| -> Result<Vec<_>, Error> {
            let sign = |Part { signer, name, cells, .. }: &Part| {
                self.scheme.sign_table(&keys[*signer].signing, name.as_bytes(), cells, &mut rng)
            };
            self.parts.iter().map(sign).collect()
        };
        meter.run(
            || next_rng(&mut self.draws),
            sign_all,
            |signed| keep_first(&mut self.signed, signed?),
        )
    }

    fn eval(&mut self, meter: Meter) -> Result<Option<Timing>, Stop> {
        let (keys, signed) = self.keys.as_ref().zip(self.signed.as_ref()).expect(IN_ORDER);
        let (scheme, query, asked) = (&self.scheme, &self.instance.query, asked(&self.parts, keys));
        let served = self.parts.iter().zip(signed);
        let served = served.map(|(part, signed)| {
            ServedPart::new(part.table, &keys[part.signer].evaluation, signed)
        });
        let served = Vec::from_iter(served);
        let tables: Vec<_> = self.instance.tables.iter().map(|(_, table)| table).collect();
        let check = |output: Result<(Answer, TableProof<S>), Error>| {
            let (answer, proof) = output?;
            if !query.is_true(&tables, &answer) {
                return Err(Stop::Failed("eval's answer is not the plain evaluator's".into()));
            }
            let proof = accepted(TableProof::from_bytes(&proof.to_bytes()))?;
            accepted(scheme.verify_parts(&asked, query, &answer, &proof))?;
            keep_first(&mut self.proved, (answer, proof))
        };
        meter.run(
            || next_rng(&mut self.draws),
            |mut rng| scheme.eval_parts(&served, query, Crew::Alone, &mut rng),
            check,
        )
    }

    fn verify(&self, meter: Meter) -> Result<Option<Timing>, Stop> {
        let (keys, (answer, proof)) = self.keys.as_ref().zip(self.proved.as_ref()).expect(IN_ORDER);
        let (TableInstance { tables, compile, .. }, asked) =
            (&self.instance, asked(&self.parts, keys));
        let verify = |()| {
            let query: Query = compile(tables).map_err(Error::InvalidProgram)?;
            self.scheme.verify_parts(&asked, &query, answer, proof)
        };
        meter.run(|| (), verify, accepted)
    }
}

impl<S: TableScheme> Subject for QueryCase<S> {
    fn operations(&self) -> &'static [Operation] {
        &[Operation::Keygen, Operation::Sign, Operation::Eval, Operation::Verify]
    }

    fn run(&mut self, operation: Operation, meter: Meter) -> Result<Option<Timing>, Stop> {
        match operation {
            Operation::Keygen => self.keygen(meter),
            Operation::Sign => self.sign(meter),
            Operation::Eval => self.eval(meter),
            Operation::Verify => self.verify(meter),
            Operation::Prepare | Operation::VerifyPrepared => unreachable!("it is not listed"),
        }
    }

    fn forget(&mut self) {
        (self.keys, self.signed, self.proved, self.draws) = (None, None, None, 0);
    }

    fn facts(&self) -> Facts {
        let (keys, signed) = self.keys.as_ref().zip(self.signed.as_ref()).expect(IN_ORDER);
        let (_, proof) = self.proved.as_ref().expect(IN_ORDER);
        // Those of one signer.
        let keys = &keys[0];
        let sizes = [
            ("signing_key", keys.signing.encoded_len()),
            ("evaluation_key", keys.evaluation.encoded_len()),
            ("verifying_key", keys.verifying.encoded_len()),
            ("signed_dataset", signed.iter().map(Encoding::encoded_len).sum()),
            ("proof", proof.encoded_len()),
        ];
        let schemas = || self.instance.tables.iter().map(|(_, table)| table.schema());
        let columns = schemas().flat_map(|schema| schema.columns());
        Facts {
            sizes: sizes.map(|(object, bytes)| (object.into(), bytes)).into(),
            limits: self.limits.clone(),
            security_bits: keys.verifying.info().security().bits(),
            values: schemas().map(|it| it.rows() as u64 * it.columns().len() as u64).sum(),
            value_bits: columns.map(|column| width(&(column.min..=column.max))).max().unwrap_or(1),
            note: None,
        }
    }
}

fn split(instance: &TableInstance) -> Vec<Part> {
    let (Split { parts, signers }, mut all) = (instance.split, Vec::new());
    for (table, (name, whole)) in instance.tables.iter().enumerate() {
        let end = |part: usize| whole.schema().rows() * part / parts;
        all.extend((0..parts).map(|part| {
            let (name, cells) = match parts {
                1 => (name.to_string(), whole.clone()),
                _ => (format!("{name} {part}"), whole.part(end(part)..end(part + 1))),
            };
            Part { table, signer: part % signers, name, cells }
        }));
    }
    all
}

/// The parts as a verifier names them.
fn asked<'a, S: TableScheme>(
    parts: &[Part],
    keys: &'a [Keys<S>],
) -> Vec<TablePart<'a, VerifyingKey<S>>> {
    let part = |Part { table, signer, name, cells }: &Part| TablePart {
        table: *table,
        key: &keys[*signer].verifying,
        id: TableId::new(name, cells.schema()),
    };
    parts.iter().map(part).collect()
}

fn next_rng(draws: &mut u64) -> rng::Stream {
    *draws += 1;
    rng::seeded(*draws)
}
