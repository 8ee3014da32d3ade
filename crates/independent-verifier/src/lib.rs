//! A second verifier for the pairing schemes and `sumcheck`, **for tests only**.
//!
//! It is written from `docs/formats.md`, `docs/schemes` and `docs/cddl`, on zkcrypto's
//! `bls12_381`, and shares no code with the library. It checks each equation alone. It is slow,
//! and sets no limit on the work that a program causes. It has no compiler of queries, and starts
//! from the [`Reduction`] of a query and its answer.
//!
//! ```
//! use hs_core::{Encoding, Scheme, rng};
//! use hs_independent_verifier::{DatasetClaim, Gate, Program, verify};
//!
//! let (scheme, sum) = (hs_cft22::Cft22::default(), hs_core::Program::weighted_sum(&[1, 2])?);
//! let keys = scheme.keygen(&scheme.limits_for(&sum, 0..=9)?, &mut rng::system())?;
//! let signed = scheme.sign(&keys.signing, b"digits", &[3, 4], &mut rng::system())?;
//! let (_, proof) = scheme.eval(&keys.evaluation, &signed, &sum)?;
//!
//! let linear = Gate::Linear { terms: vec![(1, 0), (2, 1)], constant: 0 };
//! let claim = DatasetClaim {
//!     name: b"digits".to_vec(),
//!     length: Some(2),
//!     program: Program { gates: vec![Gate::Input(0), Gate::Input(1), linear], outputs: vec![2] },
//!     result: vec![11.into()],
//! };
//! assert_eq!(verify(&keys.verifying.to_bytes(), &proof.to_bytes(), &claim), Ok(()));
//! # Ok::<(), hs_core::Error>(())
//! ```
#![forbid(unsafe_code)]

mod bcfl23;
mod bfkw09;
mod bfl26;
mod cft22;
mod curve;
mod file;
mod layers;
mod lhs;
mod polynomial;
mod power_sums;
mod program;
mod schema;
mod shape;
mod sumcheck;
pub mod v1;

use num_bigint::BigInt;

use crate::{
    file::{File, Item, hash},
    lhs::Lhs,
};
pub use program::{Gate, Program};
pub use schema::{Column, Input, Kind, Schema};
pub use shape::Reduction;

/// A value, or the name of the check that failed.
pub type Checked<T = ()> = Result<T, &'static str>;

/// What a proof must show.
#[derive(Clone, Debug)]
pub struct DatasetClaim {
    /// The dataset's name.
    pub name: Vec<u8>,
    /// The dataset's length, unless it is open-ended.
    pub length: Option<u64>,
    /// The program that was run on it.
    pub program: Program,
    /// One integer per output.
    pub result: Vec<BigInt>,
}

/// What a proof about tables must show.
#[derive(Clone, Debug)]
pub struct TableClaim {
    /// The tables, in the order of the question.
    pub tables: Vec<Table>,
    /// What was asked of them, with the result.
    pub question: Question,
}

/// The identity of a table.
#[derive(Clone, Debug)]
pub struct Table {
    /// Its parts, in order. Nothing here checks that they are all.
    pub parts: Vec<Part>,
}

impl Table {
    fn rows(&self) -> usize {
        self.parts.iter().map(|part| part.schema.rows).sum()
    }
}

/// Some rows of a table that were signed alone.
#[derive(Clone, Debug)]
pub struct Part {
    /// The place of its signer's key among those given.
    pub key: usize,
    /// Its name.
    pub name: Vec<u8>,
    /// Its schema.
    pub schema: Schema,
}

/// A question about tables, with its result.
#[derive(Clone, Debug)]
pub enum Question {
    /// A program on the columns, laid one after another, and its outputs.
    Program(Program, Vec<BigInt>),
    /// A query and its answer.
    Query(Reduction),
    /// The same, for a proof of format version 1.
    V1Query(v1::Argument),
}

/// Verifying keys, and a proof that names one of them.
struct Files {
    keys: Vec<File>,
    proof: File,
}

impl Files {
    /// Check 1 of those common to every verifier.
    fn read(keys: &[&[u8]], proof: &[u8], kind: &str) -> Checked<Self> {
        let keys = keys.iter().map(|key| File::read(key, "verifying-key"));
        let (keys, proof) = (keys.collect::<Checked<Vec<_>>>()?, File::read(proof, kind)?);
        for key in &keys {
            let parts = [key.scheme.as_bytes(), &key.body().digest()];
            require(key.fingerprint == hash("hs 1 key fingerprint", &parts), "key fingerprint")?;
        }
        let is_named =
            |key: &File| proof.scheme == key.scheme && proof.fingerprint == key.fingerprint;
        require(keys.iter().any(is_named), "same key")?;
        Ok(Self { keys, proof })
    }
}

/// What a scheme's own checks start from, once the common ones and the certificate hold.
struct Case<'a> {
    claim: &'a DatasetClaim,
    limits: Item<'a>,
    /// The scheme's part of the verifying key.
    key: Item<'a>,
    lhs: Lhs,
    witness: Item<'a>,
}

/// Checks `claim`, given the files of a verifying key and of a proof.
pub fn verify(key: &[u8], proof: &[u8], claim: &DatasetClaim) -> Checked {
    let files = Files::read(&[key], proof, "proof")?;
    let (key, proof) = (&files.keys[0], &files.proof);
    let ([info, part], [certificate, witness]) = (key.body().tuple()?, proof.body().tuple()?);
    check_common(info, claim)?;

    let length = claim.length.map_or(vec![], |length| length.to_le_bytes().to_vec());
    let parts = [key.scheme.as_bytes(), &key.fingerprint, &claim.name, &length];
    let dataset = hash("hs 1 dataset", &parts);
    let (lhs_key, check): (_, fn(&Case) -> Checked) = match &key.scheme[..] {
        "cft22" => (part.field("lhs")?, cft22::verify),
        "bcfl23" => (part.field("lhs")?, bcfl23::verify),
        "bfl26" => (part.field("lhs")?, bfl26::verify),
        "bfkw09" => {
            let proof = [certificate, witness];
            return bfkw09::verify(part, proof, &dataset, &claim.program, &claim.result);
        }
        "power-sums" => (part, power_sums::verify),
        "sumcheck" => return sumcheck::verify_dataset(&files, dataset, claim),
        _ => return Err("scheme"),
    };
    let lhs = Lhs::certified(lhs_key, certificate, &dataset)?;
    check(&Case { claim, limits: info.field("limits")?, key: part, lhs, witness })
}

/// Checks `claim`, given the files of `sumcheck` verifying keys and of a proof about tables.
pub fn verify_table(keys: &[&[u8]], proof: &[u8], claim: &TableClaim) -> Checked {
    let files = Files::read(keys, proof, "typed-table-proof")?;
    require(files.proof.scheme == "sumcheck", "scheme")?;
    let (asked, first, witness, others) = match files.proof.body().list(Ok)?[..] {
        [asked, first, witness] => (asked, first, witness, vec![]),
        [asked, first, witness, others] => {
            let others = others.list(Item::tuple)?;
            require(!others.is_empty(), "encoding")?;
            (asked, first, witness, others)
        }
        _ => return Err(file::SHAPE),
    };
    let mut certificates = vec![first];
    for [certificate, own_witness] in others {
        require(own_witness.unless_null().is_none(), "witnesses")?;
        certificates.push(certificate);
    }
    sumcheck::verify_table(&files, asked, &certificates, witness, claim)
}

/// As [`verify_table`], for a proof of a query that the `hs` command wrote about tables of one
/// part each. The claim has each dataset's name as a user gives it, and must have the schemas and
/// the answer that the file has.
pub fn verify_command(key: &[u8], proof: &[u8], claim: &TableClaim) -> Checked {
    let files = Files::read(&[key], proof, "table-proof")?;
    require(files.proof.scheme == "sumcheck", "scheme")?;
    let [sources, outcome, certificates, proved, _unauthenticated] = files.proof.body().tuple()?;
    let version = files.proof.version;
    // Where version 2 has a list, version 1 has its only member.
    let members = |list| if version == 1 { Ok(vec![list]) } else { Item::list(list, Ok) };
    let (manifests, certificates) = (members(sources)?, members(certificates)?);
    let [proved] = members(proved)?[..] else { return Err("witnesses") };
    require(manifests.len() == claim.tables.len(), "tables")?;

    let mut signed = claim.clone();
    for (manifest, table) in manifests.into_iter().zip(&mut signed.tables) {
        let [part] = &mut table.parts[..] else { return Err("tables") };
        let name =
            if version == 1 { manifest.after("hs table") } else { manifest.signed_name()? };
        let [dataset, _columns, _rows, _skipped, _edits, schema, ..] = manifest.list(Ok)?[..]
        else {
            return Err("manifest");
        };
        require(dataset.text()?.as_bytes() == part.name, "dataset")?;
        require(schema.digest() == file::digest(&part.schema.encoded()), "schema")?;
        part.name = name;
    }
    let (form, answer) = outcome.choice()?;
    let claimed = match (&claim.question, form) {
        (Question::Query(reduction), "rows") => reduction.answer_digest(),
        (Question::V1Query(argument), "groups") => argument.answer_digest(),
        _ => return Err("question"),
    };
    require(answer.digest() == claimed, "answer")?;

    let [asked, witness] = proved.tuple()?;
    sumcheck::verify_table(&files, asked, &certificates, witness, &signed)
}

/// Checks 2 to 5 of those common to every verifier.
fn check_common(
    info: Item,
    DatasetClaim { length, program, result, .. }: &DatasetClaim,
) -> Checked {
    let limits = info.field("limits")?;
    let end = limits.number::<u64>("max-values")?.min(length.unwrap_or(u64::MAX));
    require(program.is_well_formed(), "program")?;
    require(program.slots().all(|slot| (slot as u64) < end), "slots")?;
    if limits.field("max-coefficient")?.unless_null().is_some() {
        require(program.max_coefficient() <= limits.number("max-coefficient")?, "coefficients")?;
    }
    check_result(info, program, (limits.number("min")?, limits.number("max")?), result)
}

/// Checks 3 to 5, for inputs from `min` to `max`.
fn check_result(
    info: Item,
    program: &Program,
    (min, max): (i64, i64),
    result: &[BigInt],
) -> Checked {
    require(program.depends_on_data(), "constant program")?;
    let intervals = program.intervals(|_| (min.into(), max.into()));
    if let Some(modulus) = info.field("modulus")?.unless_null() {
        let modulus = modulus.big_integer()?;
        require(intervals.iter().all(|(lo, hi)| hi - lo < modulus), "modulus")?;
    }
    require(result.len() == intervals.len(), "result count")?;
    require(intervals.iter().zip(result).all(|((lo, hi), y)| lo <= y && y <= hi), "result range")
}

fn require(holds: bool, check: &'static str) -> Checked {
    holds.then_some(()).ok_or(check)
}
