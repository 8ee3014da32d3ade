//! `sumcheck`. Each file follows one section of `docs/schemes/sumcheck.md`.

mod ending;
mod forms;
mod pieces;
mod program;
mod query;
mod replay;
mod v1;
mod value;

use std::collections::BTreeSet;

use bls12_381::Scalar;
use ciborium::Value;
use num_bigint::BigInt;

use self::{ending::Ending, replay::Replay};
use crate::{
    Checked, DatasetClaim, Files, Kind, Part, Program, Question, Table, TableClaim, check_result,
    file::{File, Item, digest, hash, integer},
    lhs::Lhs,
    require,
    shape::Shape,
};

/// The least `k` with `2^k ≥ n`.
fn log(n: usize) -> usize {
    n.next_power_of_two().trailing_zeros() as usize
}

/// `eq(i, r)`, for an `i` below `2^r.len()`.
fn eq(i: usize, r: &[Scalar]) -> Scalar {
    let factor = |(k, r_k): (usize, &Scalar)| match (i >> k) & 1 {
        1 => *r_k,
        _ => Scalar::one() - r_k,
    };
    r.iter().enumerate().map(factor).product()
}

/// `1, x, x², …`
fn powers(x: Scalar) -> impl Iterator<Item = Scalar> {
    std::iter::successors(Some(Scalar::one()), move |power| Some(power * x))
}

/// How the certified rows are cut into blocks.
#[derive(Clone, Copy)]
pub struct Layout {
    /// `n`.
    rows: usize,
    /// `b`.
    key_variables: usize,
}

impl Layout {
    fn new(limits: Item, rows: usize) -> Checked<Self> {
        let most_rows: usize = limits.number("max-values")?;
        require(rows <= most_rows && most_rows <= 1 << 30, "rows")?;
        let mut width: usize = limits.number("outputs")?;
        if limits.field("width")?.unless_null().is_some() {
            width = width.max(limits.number("width")?);
        }
        let key_variables =
            log(most_rows.max(width)).min(14).max(log(most_rows).saturating_sub(10));
        Ok(Self { rows, key_variables })
    }

    /// `b'`.
    fn variables(self) -> usize {
        self.key_variables.min(log(self.rows))
    }

    /// `J`.
    fn blocks(self) -> usize {
        self.rows.div_ceil(1 << self.variables())
    }
}

/// The dataset, or a part of a table, as the verifier states it.
struct Stated<'a> {
    table: usize,
    key: &'a File,
    /// The dataset digest or the table digest.
    digest: [u8; 32],
    rows: usize,
}

/// The same, once its certificate holds.
pub struct Signing<'a> {
    table: usize,
    key: &'a File,
    layout: Layout,
    lhs: Lhs,
}

/// What a proof is about, as the digests that start its transcript.
struct Statement<'a> {
    /// The context of the subject.
    context: &'static str,
    signed: &'a [Stated<'a>],
    circuit: [u8; 32],
    result: [u8; 32],
}

/// A program on a dataset, once the common checks hold.
pub fn verify_dataset(files: &Files, dataset: [u8; 32], claim: &DatasetClaim) -> Checked {
    let rows = claim.length.ok_or("open-ended")? as usize;
    require(rows > 0, "rows")?;
    let statement = Statement {
        context: "hs 1 sumcheck dataset",
        signed: &[Stated { table: 0, key: &files.keys[0], digest: dataset, rows }],
        circuit: claim.program.digest(),
        result: result_digest(&claim.result),
    };
    let [certificate, witness] = files.proof.body().tuple()?;
    verify(&[certificate], witness, &statement, |replay, signings| {
        program::argue(replay, signings[0].layout, &claim.program, &claim.result, &[(0, 0)])
    })
}

/// A program on a table, or a query on some.
pub fn verify_table(
    files: &Files,
    asked: Item,
    certificates: &[Item],
    witness: Item,
    TableClaim { tables, question }: &TableClaim,
) -> Checked {
    let signed = stated_parts(files, tables)?;
    let statement = |circuit, result| Statement {
        context: "hs 1 sumcheck table",
        signed: &signed,
        circuit,
        result,
    };
    match question {
        Question::Program(program, result) => {
            require(*asked.array()? == program.digest(), "question")?;
            let schema = only_schema(tables)?;
            let columns = admit_program(signed[0].key, schema, program, result)?;
            let statement = statement(program.digest(), result_digest(result));
            verify(certificates, witness, &statement, |replay, signings| {
                program::argue(replay, signings[0].layout, program, result, &columns)
            })
        }
        Question::Query(reduction) => {
            require(*asked.array()? == reduction.query_digest, "question")?;
            let shape = Shape::read(&reduction.shape)?;
            let statement = statement(reduction.query_digest, reduction.answer_digest());
            verify(certificates, witness, &statement, |replay, signings| {
                query::argue(replay, signings, tables, &shape)
            })
        }
        Question::V1Query(argument) => {
            require(*asked.array()? == argument.query_digest, "question")?;
            let schema = only_schema(tables)?;
            argument.check_keys(schema)?;
            let statement = statement(argument.digest(), argument.answer_digest());
            verify(certificates, witness, &statement, |replay, signings| {
                v1::argue(replay, signings[0].layout, schema, argument)
            })
        }
    }
}

/// The parts, table by table.
fn stated_parts<'a>(files: &'a Files, tables: &[Table]) -> Checked<Vec<Stated<'a>>> {
    let (mut stated, mut seen) = (Vec::new(), BTreeSet::new());
    for (table, Table { parts }) in tables.iter().enumerate() {
        let columns = parts.first().ok_or("tables")?.schema.encoded_columns();
        for Part { key, name, schema } in parts {
            let key = files.keys.get(*key).ok_or("no such key")?;
            require(key.scheme == "sumcheck", "scheme")?;
            require(seen.insert((table, key.fingerprint, name)), "repeated part")?;
            require(schema.encoded_columns() == columns, "columns")?;
            let identity = [b"sumcheck", &key.fingerprint[..], name, &digest(&schema.encoded())];
            let digest = hash("hs 1 table", &identity);
            stated.push(Stated { table, key, digest, rows: schema.rows });
        }
    }
    let first = stated.first().ok_or("tables")?;
    require(first.key.fingerprint == files.proof.fingerprint, "same key")?;
    Ok(stated)
}

/// The schema of the one table, of one part, that a program or a query of version 1 is about.
fn only_schema(tables: &[Table]) -> Checked<&crate::Schema> {
    let [table] = tables else { return Err("tables") };
    let [part] = &table.parts[..] else { return Err("tables") };
    require(part.schema.rows > 0, "rows")?;
    Ok(&part.schema)
}

/// The common checks, as a table has them. Returns each column that is read, with its strand.
fn admit_program(
    key: &File,
    schema: &crate::Schema,
    program: &Program,
    result: &[BigInt],
) -> Checked<Vec<(usize, usize)>> {
    require(program.is_well_formed(), "program")?;
    require(program.slots().all(|slot| slot < schema.columns.len() * schema.rows), "slots")?;
    let mut read: Vec<usize> = program.slots().map(|slot| slot / schema.rows).collect();
    read.dedup();

    let (mut min, mut max) = (0, 0);
    for column in read.iter().map(|&index| &schema.columns[index]) {
        require(!column.nullable, "missing cells")?;
        require(!matches!(column.kind, Kind::Text), "hidden text")?;
        (min, max) = (column.min.min(min), column.max.max(max));
    }
    let [info, _] = key.body().tuple()?;
    check_result(info, program, (min, max), result)?;
    Ok(read.into_iter().map(|column| (column, schema.value_strand(column))).collect())
}

fn result_digest(result: &[BigInt]) -> [u8; 32] {
    digest(&Value::Array(result.iter().map(integer).collect()))
}

/// Checks the certificates, replays the argument and ends the proof.
fn verify(
    certificates: &[Item],
    witness: Item,
    statement: &Statement,
    argue: impl FnOnce(&mut Replay, &[Signing]) -> Checked<Ending>,
) -> Checked {
    require(certificates.len() == statement.signed.len(), "tables")?;
    let mut first_messages = vec![("key", statement.signed[0].key.fingerprint)];
    let mut signings = Vec::new();
    for (certificate, stated) in certificates.iter().zip(statement.signed) {
        let [info, key] = stated.key.body().tuple()?;
        let layout = Layout::new(info.field("limits")?, stated.rows)?;
        let [lhs_certificate, seal] = certificate.fields(["lhs", "seal"])?;
        let subject = hash(statement.context, &[&stated.digest, seal.array::<32>()?]);
        let lhs = Lhs::certified(key.field("lhs")?, lhs_certificate, &subject)?;
        signings.push(Signing { table: stated.table, key: stated.key, layout, lhs });
        first_messages.extend([("subject", subject), ("certificate", certificate.digest())]);
    }
    first_messages.extend([("circuit", statement.circuit), ("result", statement.result)]);

    let mut replay = Replay::new(first_messages, witness)?;
    argue(&mut replay, &signings)?.check(replay, &signings)
}
