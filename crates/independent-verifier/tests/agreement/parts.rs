//! `sumcheck`, for tables in parts under several keys.

use std::collections::BTreeSet;

use hs_core::{Encoding, Keys, Limits, Scheme, rng::seeded};
use hs_independent_verifier::{self as other, Checked, Question, TableClaim, verify_table};
use hs_query::{
    Answer, BigRational, Column, Kind, Query, Schema, ServedPart, SignedTable, Table, TableId,
    TablePart, TableProof, TableScheme, TableVerifier, Value, crew::Crew,
};
use hs_sql::{Source, Statement};
use hs_sumcheck::Sumcheck;

use crate::{alter, joins::reordered, restate, shape::Shape, sumcheck::CHECKS};

/// The most rows under each key. Their blocks have 3, 6, 6 and 14 variables.
const KEY_ROWS: [usize; 4] = [8, 64, 64, 20_000];
const NAMES: [&str; 2] = ["t", "u"];

const TOTAL: &str = "SELECT sum(x) FROM t";
const REMAINDERS: &str = "SELECT sum(x % 7) FROM t";
const PAIRS: &str = "SELECT count(*) FROM t JOIN u ON t.x % 3 = u.x % 4 WHERE t.x > u.x";

/// The key and the number of rows of each part of a table.
type Split<'a> = &'a [(usize, usize)];

/// Its pieces lie in another order than its parts, with padding between them.
const UNEVEN: Split = &[(0, 3), (1, 0), (0, 1), (1, 11), (0, 4), (1, 2)];

/// Tables whose `x` is the row's number modulo 100.
struct Server {
    keys: Vec<Keys<Sumcheck>>,
    /// For each table, the key and the signing of each part.
    tables: Vec<Vec<(usize, SignedTable<Sumcheck>)>>,
}

/// All that a verifier is given, but for the keys.
#[derive(Clone)]
struct Case {
    /// Each part's table, key and identity.
    parts: Vec<(usize, usize, TableId)>,
    query: Query,
    answer: Answer,
    proof: Vec<u8>,
}

impl Server {
    fn new(splits: &[Split]) -> Self {
        let (scheme, rng) = (Sumcheck::default(), &mut seeded(1));
        let last_key = splits.concat().iter().map(|&(key, _)| key).max().unwrap();
        let keygen = |&rows| scheme.keygen(&Limits::new(rows, 0..=1), rng).unwrap();
        let keys = Vec::from_iter(KEY_ROWS[..=last_key].iter().map(keygen));

        let mut tables = Vec::new();
        for (name, split) in NAMES.iter().zip(splits) {
            let rows: usize = split.iter().map(|&(_, rows)| rows).sum();
            let cells = Vec::from_iter((0..=rows as i64).map(|row| row % 100));
            let column = Column::new("x", Kind::Number(0), 0..=99);
            let whole = Table::new(vec![(column, cells.into())]).unwrap();
            let (mut parts, mut start) = (Vec::new(), 0);
            for (index, &(key, rows)) in split.iter().enumerate() {
                let (name, part) = (format!("{name}{index}"), whole.part(start..start + rows));
                let signed = scheme.sign_table(&keys[key].signing, name.as_bytes(), &part, rng);
                parts.push((key, signed.unwrap()));
                start += rows;
            }
            tables.push(parts);
        }
        Self { keys, tables }
    }

    /// An honest case, which both verifiers accept.
    fn prove(&self, sql: &str) -> Case {
        let schemas = Vec::from_iter(self.tables.iter().map(|parts| {
            Schema::of_parts(parts.iter().map(|(_, signed)| signed.id().schema())).unwrap()
        }));
        let sources = NAMES.iter().zip(&schemas).map(|(name, schema)| Source { name, schema });
        let statement = Statement::bind(sql, &Vec::from_iter(sources)).expect(sql);

        let (mut served, mut parts) = (Vec::new(), Vec::new());
        for (table, &source) in statement.sources().iter().enumerate() {
            for (key, signed) in &self.tables[source] {
                served.push(ServedPart::new(table, &self.keys[*key].evaluation, signed));
                parts.push((table, *key, signed.id().clone()));
            }
        }
        let query = statement.query().clone();
        let proved = Sumcheck::default().eval_parts(&served, &query, Crew::Alone, &mut seeded(2));
        let (answer, proof) = proved.expect(sql);
        let case = Case { parts, query, answer, proof: proof.to_bytes() };
        assert_eq!(self.verdict(&case), Ok(()), "{sql}");
        case
    }

    /// The independent verdict, which the library's must match.
    fn verdict(&self, Case { parts, query, answer, proof }: &Case) -> Checked {
        let mut tables = vec![other::Table { parts: vec![] }; query.schemas().len()];
        for (table, key, id) in parts {
            tables[*table].parts.push(restate::part(*key, id.name(), id.schema()));
        }
        let claim =
            TableClaim { tables, question: Question::Query(restate::reduction(query, answer)) };
        let files = Vec::from_iter(self.keys.iter().map(|keys| keys.verifying.to_bytes()));
        let verdict = verify_table(&Vec::from_iter(files.iter().map(Vec::as_slice)), proof, &claim);

        let parts = Vec::from_iter(parts.iter().cloned().map(|(table, key, id)| TablePart {
            table,
            key: &self.keys[key].verifying,
            id,
        }));
        let library = TableProof::from_bytes(proof)
            .and_then(|proof| Sumcheck::default().verify_parts(&parts, query, answer, &proof));
        assert_eq!(verdict.is_ok(), library.is_ok(), "{verdict:?} but {library:?}");
        verdict
    }
}

impl Case {
    fn shape(&self) -> Shape {
        Shape::of(&self.query, &self.answer)
    }

    /// The case with these of its parts, in the verifier's list and in the proof alike.
    fn with_parts(&self, order: &[usize]) -> Self {
        let parts = order.iter().map(|&it| self.parts[it].clone()).collect();
        Self { parts, proof: reordered(&self.proof, order), ..self.clone() }
    }
}

fn number(value: i64) -> Answer {
    Answer::new(&[vec![Value::Number(BigRational::from_integer(value.into()))]])
}

#[test]
fn accepts_empty_single_and_uneven_parts() {
    let splits: [Split; 4] =
        [UNEVEN, &[(1, 0), (0, 5), (0, 0)], &[(0, 1), (1, 1), (0, 1)], &[(1, 8), (1, 7), (1, 8)]];
    for split in splits {
        let rows: usize = split.iter().map(|&(_, rows)| rows).sum();
        let total = (0..rows as i64).sum();
        assert_eq!(Server::new(&[split]).prove(TOTAL).answer, number(total), "{split:?}");
    }
}

#[test]
fn accepts_advice_on_a_table_in_parts() {
    let case = Server::new(&[UNEVEN]).prove(REMAINDERS);
    assert_eq!(case.answer, number(63));
    assert_eq!(case.shape().summed()[0], 21);
    assert!(case.shape().gates(true).contains("advice"));
}

#[test]
fn accepts_a_part_of_several_blocks_beside_short_ones() {
    let rows = 16_384 + 3;
    let case = Server::new(&[&[(0, 5), (3, rows), (3, 2)]]).prove(REMAINDERS);
    assert_eq!(case.answer, number((0..rows as i64 + 7).map(|row| row % 100 % 7).sum()));
}

#[test]
fn accepts_a_hidden_frame_under_the_host() {
    // The host is key 2, which ties with key 1 and has no rows. The frame is several of its blocks.
    let server = Server::new(&[&[(0, 7), (2, 0), (1, 64), (1, 60), (1, 33)]]);
    let case = server.prove("SELECT max(total) FROM (SELECT sum(x) AS total FROM t GROUP BY x)");
    assert_eq!(case.answer, number(126));
    assert!(case.shape().summed().contains(&100), "{:?}", case.shape().summed());
}

#[test]
fn accepts_a_join_that_pairs_the_rows_of_parts() {
    let case = Server::new(&[UNEVEN, &[(1, 1), (0, 0), (0, 5), (1, 3)]]).prove(PAIRS);
    let pairs = (0..21).flat_map(|t| (0..9).filter(move |u| t % 3 == u % 4 && t > *u));
    assert_eq!(case.answer, number(pairs.count() as i64));
    let gates = case.shape().gates(true);
    assert!(gates.contains("numbers") && gates.contains("row-powers"), "{gates:?}");
}

#[test]
fn rejects_altered_proofs_and_answers() {
    let server = Server::new(&[&[(0, 1), (1, 0), (1, 2)]]);
    let case = server.prove(TOTAL);
    assert_eq!(server.verdict(&Case { answer: number(4), ..case.clone() }), Err("challenge"));
    let refusal = |(what, proof): (String, Vec<u8>)| {
        server.verdict(&Case { proof, ..case.clone() }).expect_err(&what)
    };
    let refusals: BTreeSet<_> = alter::proofs(&case.proof).into_iter().map(refusal).collect();
    let mut checks = CHECKS.iter().chain(&["same key", "certificate", "tables", "witnesses"]);
    assert!(checks.all(|check| refusals.contains(check)), "{refusals:?}");
}

#[test]
fn rejects_another_list_of_parts() {
    let server = Server::new(&[&[(0, 2), (1, 2), (1, 0), (0, 2)]]);
    let case = server.prove(TOTAL);
    for (order, verdict) in [
        (&[0, 1, 2, 3][..], Ok(())),
        (&[0, 1, 2], Err("frames")),
        (&[0, 1, 3], Err("challenge")),
        (&[0, 1, 2, 0], Err("repeated part")),
        (&[3, 1, 2, 0], Err("challenge")),
        (&[1, 0, 2, 3], Err("same key")),
    ] {
        assert_eq!(server.verdict(&case.with_parts(order)), verdict, "{order:?}");
    }

    // A part with no rows enters no opening, and still needs its own signer's certificate.
    let mut foreign = case.clone();
    foreign.parts[2].1 = 0;
    assert_eq!(server.verdict(&foreign), Err("certificate"));

    let mut wider = case;
    let schema = Schema::new(vec![Column::new("x", Kind::Number(0), 0..=100)], 2).unwrap();
    wider.parts[3].2 = TableId::new("t3", &schema);
    assert_eq!(server.verdict(&wider), Err("columns"));
}
