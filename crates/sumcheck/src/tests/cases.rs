//! Keys, signed data and statements for the tests to bend.

use std::sync::LazyLock;

use hs_core::{
    BigInt, DatasetId, Error, Keys, Limits, Program, Proof, Scheme, SignedDataset,
    rng::{Seed, seeded},
};
use hs_query::{
    Answer, Query, Select, ServedPart, SignedTable, Table, TablePart, TableProof, TableScheme,
    Value, crew::Crew, implement::Claimed,
};

use super::cheat::{Case, Cheat, Cheater};
use crate::{
    Preset, Sumcheck,
    dataset::Signature,
    program::{Products, count_products},
    proof::{Ending, Replayed},
    scheme, table,
    witness::Witness,
};

pub const SCHEME: Sumcheck = Sumcheck::new(Preset::Default);
/// The rows in a whole block.
pub const BLOCK: usize = 1 << 14;

fn keys(rows: usize) -> Keys<Sumcheck> {
    SCHEME.keygen(&Limits::new(rows, -1000..=1000), &mut seeded(1)).unwrap()
}

pub static SMALL: LazyLock<Keys<Sumcheck>> = LazyLock::new(|| keys(64));
pub static MEDIUM: LazyLock<Keys<Sumcheck>> = LazyLock::new(|| keys(256));
pub static LARGE: LazyLock<Keys<Sumcheck>> = LazyLock::new(|| keys(3 * BLOCK));

pub struct ProgramCase {
    pub keys: &'static Keys<Sumcheck>,
    pub signed: SignedDataset<Sumcheck>,
    pub program: Program,
    pub result: Vec<BigInt>,
    /// Alters the product gates' values before the prover uses them.
    pub alter_products: fn(&mut [Vec<i64>; 3]),
}

impl ProgramCase {
    pub fn new(keys: &'static Keys<Sumcheck>, values: &[i64], program: Program) -> Self {
        let signed = SCHEME.sign(&keys.signing, b"data", values, &mut seeded(2)).unwrap();
        let result = program.evaluate(values).unwrap();
        Self { keys, signed, program, result, alter_products: |_| {} }
    }

    pub fn variance(values: &[i64]) -> Self {
        Self::new(&SMALL, values, Program::variance(values.len()).unwrap())
    }

    /// The server changes what it holds under the same certificate, and claims the result on that.
    pub fn altered(self, change: impl FnOnce(&mut Vec<i64>, &mut Vec<Signature>)) -> Self {
        let old = &self.signed;
        let (mut values, mut signatures) = (old.values().to_vec(), old.signatures().to_vec());
        change(&mut values, &mut signatures);
        let (id, certificate) = (DatasetId::new("data", values.len()), old.certificate().clone());
        let result = self.program.evaluate(&values).unwrap();
        let signed =
            SignedDataset::from_parts(old.key_fingerprint(), id, values, certificate, signatures);
        Self { signed: signed.unwrap(), result, ..self }
    }
}

impl Case for ProgramCase {
    fn argue<'a>(&'a self, cheat: Cheat<'a>) -> (Cheater<'a>, Ending) {
        let started =
            scheme::start(&self.keys.evaluation, &self.signed, &self.program, &self.result);
        let (instance, mut knowledge, prover) = started.unwrap();
        if let Products::Short(sides) = &mut knowledge.products {
            (self.alter_products)(sides);
        }
        let mut cheater = Cheater::new(prover, cheat);
        let claim = instance.argue(&mut cheater, Some(&knowledge)).unwrap();
        (cheater, claim)
    }

    fn replay<T>(&self, witness: &Witness, judge: impl Fn(Replayed<'_>) -> T) -> Result<T, Error> {
        let (key, certificate) = (&self.keys.verifying, self.signed.certificate().clone());
        let proof = Proof::from_parts(key.fingerprint(), certificate, witness.clone());
        let counted = (&self.program, count_products(&self.program));
        scheme::replay(key, self.signed.id(), counted, &self.result, &proof).map(judge)
    }
}

#[derive(Clone)]
pub struct QueryCase {
    pub keys: &'static Keys<Sumcheck>,
    pub signed: SignedTable<Sumcheck>,
    pub query: Query,
    pub answer: Answer,
    /// Stands for the caller's random bytes.
    pub fresh: u8,
}

impl QueryCase {
    pub fn new(keys: &'static Keys<Sumcheck>, table: &Table, select: &Select) -> Self {
        let signed = SCHEME.sign_table(&keys.signing, b"data", table, &mut seeded(2)).unwrap();
        let query = Query::compile(table.schema(), select).unwrap();
        Self { keys, signed, answer: query.evaluate(table).unwrap(), query, fresh: 0 }
    }

    /// The same case with another claimed answer.
    pub fn claiming(&self, change: impl FnOnce(&mut Vec<Vec<Value>>)) -> Self {
        let mut rows = self.query.rows(&self.answer).unwrap();
        change(&mut rows);
        Self { answer: Answer::new(&rows), ..self.clone() }
    }
}

impl Case for QueryCase {
    fn argue<'a>(&'a self, cheat: Cheat<'a>) -> (Cheater<'a>, Ending) {
        let (key, claimed) = (&self.keys.evaluation, Claimed::Query(&self.query, &self.answer));
        let seed = Seed::derive("test", &[&[self.fresh]]);
        let parts = ServedPart::wholes(key, &[&self.signed]);
        let (instance, coins, prover) = table::start(&parts, claimed, &seed, Crew::Alone).unwrap();
        let mut cheater = Cheater::new(prover, cheat);
        let claim = instance.prove(&mut cheater, &parts, None, &coins).unwrap();
        (cheater, claim)
    }

    fn replay<T>(&self, witness: &Witness, judge: impl Fn(Replayed<'_>) -> T) -> Result<T, Error> {
        let (key, certificate) = (&self.keys.verifying, self.signed.certificate().clone());
        let question = self.query.digest();
        let proof =
            TableProof::from_parts(key.fingerprint(), question, certificate, witness.clone());
        let claimed = Claimed::Query(&self.query, &self.answer);
        table::replay(&[TablePart { table: 0, key, id: self.signed.id().clone() }], claimed, &proof)
            .map(judge)
    }
}
