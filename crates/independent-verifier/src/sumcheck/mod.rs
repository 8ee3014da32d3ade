//! `sumcheck`. Each file follows one section of `docs/schemes/sumcheck.md`.

mod ending;
mod forms;
mod program;
mod query;
mod replay;
mod v1;
mod value;

use bls12_381::Scalar;
use ciborium::Value;
use num_bigint::BigInt;

use self::{ending::Ending, replay::Replay};
use crate::{
    Checked, DatasetClaim, Files, Kind, Program, Question, Table, TableClaim, check_result,
    file::{Item, digest, hash, integer},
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
struct Layout {
    /// `n`.
    rows: usize,
    /// `b`.
    key_variables: usize,
}

impl Layout {
    fn new(limits: Item, rows: usize) -> Checked<Self> {
        let most_rows: usize = limits.number("max-values")?;
        require(0 < rows && rows <= most_rows && most_rows <= 1 << 30, "rows")?;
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

/// What a proof is about, as the digests that start its transcript.
struct Statement {
    /// The context of the subject.
    context: &'static str,
    /// The dataset digest or each table digest, with the number of rows.
    signed: Vec<([u8; 32], usize)>,
    circuit: [u8; 32],
    result: [u8; 32],
}

/// A program on a dataset, once the common checks hold.
pub fn verify_dataset(files: &Files, dataset: [u8; 32], claim: &DatasetClaim) -> Checked {
    let rows = claim.length.ok_or("open-ended")? as usize;
    let statement = Statement {
        context: "hs 1 sumcheck dataset",
        signed: vec![(dataset, rows)],
        circuit: claim.program.digest(),
        result: result_digest(&claim.result),
    };
    let [certificate, witness] = files.proof.body().tuple()?;
    verify(files, &[certificate], witness, &statement, |replay, layout| {
        program::argue(replay, layout, &claim.program, &claim.result, &[(0, 0)])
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
    let signed = |Table { name, schema }: &Table| {
        let parts = [b"sumcheck", &files.key.fingerprint[..], name, &digest(&schema.encoded())];
        (hash("hs 1 table", &parts), schema.rows)
    };
    let statement = |circuit, result| Statement {
        context: "hs 1 sumcheck table",
        signed: tables.iter().map(signed).collect(),
        circuit,
        result,
    };
    match question {
        Question::Program(program, result) => {
            require(*asked.array()? == program.digest(), "question")?;
            let schema = only_schema(tables)?;
            let columns = admit_program(files, schema, program, result)?;
            let statement = statement(program.digest(), result_digest(result));
            verify(files, certificates, witness, &statement, |replay, layout| {
                program::argue(replay, layout, program, result, &columns)
            })
        }
        Question::Query(reduction) => {
            require(*asked.array()? == reduction.query_digest, "question")?;
            let shape = Shape::read(&reduction.shape)?;
            let statement = statement(reduction.query_digest, reduction.answer_digest());
            verify(files, certificates, witness, &statement, |replay, layout| {
                query::argue(replay, layout.key_variables, tables, &shape)
            })
        }
        Question::V1Query(argument) => {
            require(*asked.array()? == argument.query_digest, "question")?;
            let schema = only_schema(tables)?;
            argument.check_keys(schema)?;
            let statement = statement(argument.digest(), argument.answer_digest());
            verify(files, certificates, witness, &statement, |replay, layout| {
                v1::argue(replay, layout, schema, argument)
            })
        }
    }
}

fn only_schema(tables: &[Table]) -> Checked<&crate::Schema> {
    let [table] = tables else { return Err("tables") };
    Ok(&table.schema)
}

/// The common checks, as a table has them. Returns each column that is read, with its strand.
fn admit_program(
    files: &Files,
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
    let [info, _] = files.key.body().tuple()?;
    check_result(info, program, (min, max), result)?;
    Ok(read.into_iter().map(|column| (column, schema.value_strand(column))).collect())
}

fn result_digest(result: &[BigInt]) -> [u8; 32] {
    digest(&Value::Array(result.iter().map(integer).collect()))
}

/// Checks the certificates, replays the argument and ends the proof. `argue` gets the layout of the
/// first signing.
fn verify(
    files: &Files,
    certificates: &[Item],
    witness: Item,
    statement: &Statement,
    argue: impl FnOnce(&mut Replay, Layout) -> Checked<Ending>,
) -> Checked {
    require(!certificates.is_empty() && certificates.len() == statement.signed.len(), "tables")?;
    let [info, key] = files.key.body().tuple()?;
    let (mut signings, mut first_messages) = (vec![], vec![("key", files.key.fingerprint)]);
    for (certificate, (signed, rows)) in certificates.iter().zip(&statement.signed) {
        let layout = Layout::new(info.field("limits")?, *rows)?;
        let [lhs_certificate, seal] = certificate.fields(["lhs", "seal"])?;
        let subject = hash(statement.context, &[signed, seal.array::<32>()?]);
        signings.push((layout, Lhs::certified(key.field("lhs")?, lhs_certificate, &subject)?));
        first_messages.extend([("subject", subject), ("certificate", certificate.digest())]);
    }
    first_messages.extend([("circuit", statement.circuit), ("result", statement.result)]);

    let mut replay = Replay::new(first_messages, witness)?;
    let ending = argue(&mut replay, signings[0].0)?;
    ending.check(replay, &signings, key.field("commitment")?)
}
