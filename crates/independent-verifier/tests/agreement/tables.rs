//! `sumcheck`, for queries and programs on a table.

use std::collections::BTreeSet;

use hs_core::{BigInt, Encoding, Keys, Limits, Program, Scheme, rng::seeded};
use hs_independent_verifier::{Checked, Question, TableClaim, verify_table};
use hs_query::{
    Answer, BigRational, Cells, Column, Kind, Query, Schema, SignedTable, Table, TableId,
    TableProof, TableScheme, TableVerifier, Value,
    implement::{Claimed, attempt_forgery},
};
use hs_sql::Statement;
use hs_sumcheck::Sumcheck;

use crate::{
    alter,
    queries::{self, BONUS, CITY, HOURS, PAY},
    restate,
    shape::Shape,
    sumcheck::{CHECKS, LONG, sparse},
};

const NAME: &[u8] = b"staff";
const ROWS: usize = 7;

struct Server {
    scheme: Sumcheck,
    keys: Keys<Sumcheck>,
    signed: SignedTable<Sumcheck>,
}

impl Server {
    /// The key's range holds no column's, since it does not apply to tables.
    fn new(table: &Table) -> Self {
        let (scheme, limits) = (Sumcheck::default(), Limits::new(2 * table.schema().rows(), 0..=1));
        let keys = scheme.keygen(&limits, &mut seeded(1)).unwrap();
        let signed = scheme.sign_table(&keys.signing, NAME, table, &mut seeded(2)).unwrap();
        Self { scheme, keys, signed }
    }

    fn answer(&self, sql: &str) -> (Query, Answer) {
        let query = compile(sql, self.signed.id().schema());
        let answer = query.evaluate(self.signed.table()).unwrap();
        (query, answer)
    }

    /// What the prover makes of a claim, whether or not it is true.
    fn prove(&self, claimed: Claimed) -> Vec<u8> {
        let key = &self.keys.evaluation;
        attempt_forgery(&self.scheme, key, &[&self.signed], claimed, &mut seeded(3))
            .unwrap()
            .to_bytes()
    }

    fn claim(id: &TableId, claimed: Claimed) -> TableClaim {
        let question = match claimed {
            Claimed::Query(query, answer) => Question::Query(restate::reduction(query, answer)),
            Claimed::Program(program, result) => {
                Question::Program(restate::program(program), result.to_vec())
            }
        };
        TableClaim { tables: vec![restate::table(id.name(), id.schema())], question }
    }

    /// The independent verdict, which the library's must match.
    fn verdict_on(&self, id: &TableId, claimed: Claimed, proof: &[u8]) -> Checked {
        let (scheme, key) = (&self.scheme, &self.keys.verifying);
        let verdict = verify_table(&[&key.to_bytes()], proof, &Self::claim(id, claimed));
        let library = TableProof::from_bytes(proof).and_then(|proof| match claimed {
            Claimed::Query(query, answer) => {
                scheme.verify_query(key, id.name(), query, answer, &proof)
            }
            Claimed::Program(program, result) => {
                scheme.verify_table_program(key, id, program, result, &proof)
            }
        });
        assert_eq!(verdict.is_ok(), library.is_ok(), "{verdict:?} but {library:?}");
        verdict
    }

    fn verdict(&self, claimed: Claimed, proof: &[u8]) -> Checked {
        self.verdict_on(self.signed.id(), claimed, proof)
    }

    /// Returns the shape that both verifiers accepted a proof of.
    fn accepts(&self, sql: &str) -> Shape {
        let (query, answer) = self.answer(sql);
        let claimed = Claimed::Query(&query, &answer);
        assert_eq!(self.verdict(claimed, &self.prove(claimed)), Ok(()), "{sql}");
        Shape::of(&query, &answer)
    }

    fn accepts_program(&self, program: &Program) {
        let result = self.signed.table().run(program).unwrap();
        let claimed = Claimed::Program(program, &result);
        assert_eq!(self.verdict(claimed, &self.prove(claimed)), Ok(()), "{program:?}");
    }
}

fn compile(sql: &str, schema: &Schema) -> Query {
    Statement::compile(sql, "staff", schema).expect(sql).query().clone()
}

/// The file with its unauthenticated `question` replaced, as a forger would.
fn relabelled(proof: &[u8], question: hs_core::Fingerprint) -> Vec<u8> {
    let proof = TableProof::<Sumcheck>::from_bytes(proof).unwrap();
    let (certificate, witness) = (proof.certificate().clone(), proof.witness().clone());
    TableProof::<Sumcheck>::from_parts(proof.key_fingerprint(), question, certificate, witness)
        .to_bytes()
}

/// The gates that direct frames have too.
const GATES: [&str; 6] = ["advice", "fold", "key-powers", "linear", "product", "public"];

#[test]
fn accepts_queries_without_groups() {
    let server = Server::new(&queries::table(ROWS));
    for sql in queries::WITHOUT_GROUPS {
        assert_eq!(server.accepts(sql).summed(), [ROWS]);
    }
}

#[test]
fn accepts_queries_with_groups() {
    let server = Server::new(&queries::table(ROWS));
    let shapes = queries::WITH_GROUPS.map(|sql| server.accepts(sql));
    let direct: BTreeSet<_> = shapes.iter().flat_map(|shape| shape.gates(false)).collect();
    assert!(GATES.iter().all(|&gate| direct.contains(gate)), "{direct:?}");
}

#[test]
fn accepts_queries_on_one_row() {
    let server = Server::new(&queries::table(1));
    for sql in [queries::BY_TEAM, queries::BY_CITY, queries::MEDIAN, queries::CUT] {
        server.accepts(sql);
    }
}

/// Each row has a `team` and a `city` of its own, until there are `groups` of them.
fn many_groups(rows: usize, groups: i64) -> Table {
    let key = Cells::from(Vec::from_iter((0..rows as i64).map(|row| row % groups)));
    let pay = Cells::from(Vec::from_iter((0..rows as i64).map(|row| row * row % 13)));
    let cities = (0..groups).map(|city| format!("{city:03}")).collect();
    Table::new(vec![
        (Column::new("team", Kind::Number(0), 0..=groups - 1), key.clone()),
        (Column::new("city", Kind::Text, 0..=0), key.labelled(cities)),
        (Column::new("pay", Kind::Number(0), 0..=15), pay),
    ])
    .unwrap()
}

#[test]
fn accepts_groups_in_summed_frames_with_shorter_blocks() {
    let server = Server::new(&many_groups(300, 150));
    let top = "SELECT city FROM t GROUP BY city HAVING sum(pay) > 3 \
        ORDER BY sum(pay) DESC LIMIT 100 OFFSET 2";
    let by_team = "SELECT team, avg(pay) FROM t GROUP BY team";
    let shapes = [by_team, queries::MEDIANS, top].map(|sql| server.accepts(sql));
    assert_eq!(
        shapes.each_ref().map(Shape::summed),
        [&[150, 300][..], &[150, 300], &[100, 300, 300]]
    );
    let summed: BTreeSet<_> = shapes.iter().flat_map(|shape| shape.gates(true)).collect();
    let mut all = GATES.iter().chain(&["signed", "key-digit", "row-powers"]);
    assert!(all.all(|&gate| summed.contains(gate)), "{summed:?}");
}

#[test]
fn accepts_programs() {
    let server = Server::new(&queries::table(ROWS));
    let (pay, hours) = (PAY * ROWS, HOURS * ROWS);
    server.accepts_program(&sparse(&[hours, hours + 6, hours + 2]));
    server.accepts_program(&sparse(&[pay + 1, hours + 6, pay + 6, hours]));
}

#[test]
fn accepts_several_blocks() {
    let server = Server::new(&many_groups(LONG, 40));
    server.accepts(queries::BY_TEAM);
    // The table has three blocks of advice, and the groups have one that is shorter.
    let having = "SELECT team FROM t GROUP BY team HAVING sum(pay) > 4920";
    assert!(server.accepts(having).summed().ends_with(&[40, LONG]));
}

#[test]
fn rejects_altered_proofs() {
    let server = Server::new(&queries::table(3));
    let (query, answer) = server.answer(queries::TOTAL);
    let claimed = Claimed::Query(&query, &answer);
    let proof = server.prove(claimed);
    assert_eq!(server.verdict(claimed, &alter::resealed(&proof)), Ok(()));

    let refusals: BTreeSet<_> = alter::proofs(&proof)
        .iter()
        .map(|(what, proof)| server.verdict(claimed, proof).expect_err(what))
        .collect();
    let common =
        ["same key", "question", "shape", "length", "point", "Z is the identity", "certificate"];
    assert_eq!(refusals, common.into_iter().chain(CHECKS).collect());
}

#[test]
fn rejects_altered_proofs_with_advice() {
    let server = Server::new(&queries::table(3));
    let (query, answer) = server.answer(queries::BY_CITY);
    let claimed = Claimed::Query(&query, &answer);
    let altered = alter::proofs(&server.prove(claimed));
    // Each element has three variants, so this step meets all three.
    for (what, proof) in altered.iter().step_by(7) {
        server.verdict(claimed, proof).expect_err(what);
    }
}

#[test]
fn rejects_false_answers_with_the_old_proof_or_a_new_one() {
    fn number(value: i64) -> Value {
        Value::Number(BigRational::from_integer(value.into()))
    }
    let server = Server::new(&queries::table(ROWS));
    type Lie = fn(&mut Vec<Vec<Value>>);
    let lies: [(&str, Lie); 8] = [
        (queries::TOTAL, |rows| rows[0][0] = number(43)),
        (queries::THRESHOLD, |rows| rows[0][0] = Value::Bool(false)),
        (queries::MEDIAN, |rows| rows[0][0] = number(4)),
        (queries::BY_TEAM, |rows| drop(rows.remove(0))),
        (queries::BY_TEAM, |rows| rows[1][0] = Value::Label("north".into())),
        (queries::BY_CITY, |rows| rows[3][0] = Value::Label("Rome".into())),
        (queries::MEDIANS, |rows| rows[2][1] = number(20)),
        // This group is the one that `OFFSET` skips.
        (queries::CUT, |rows| rows[0] = vec![Value::Label("Bern".into()), number(72)]),
    ];
    for (sql, lie) in lies {
        let (query, answer) = server.answer(sql);
        let honest = server.prove(Claimed::Query(&query, &answer));
        let mut rows = query.rows(&answer).unwrap();
        lie(&mut rows);
        let answer = Answer::new(&rows);
        let claimed = Claimed::Query(&query, &answer);
        assert!(server.verdict(claimed, &honest).is_err(), "{sql}");
        assert!(server.verdict(claimed, &server.prove(claimed)).is_err(), "{sql}");
    }
}

#[test]
fn rejects_another_query_with_the_same_answer() {
    let server = Server::new(&queries::table(ROWS));
    let (query, answer) = server.answer(queries::BY_TEAM);
    let (other, same_answer) = server.answer(&queries::BY_TEAM.replace('3', "2"));
    assert_eq!(answer, same_answer);

    let (proof, claimed) =
        (server.prove(Claimed::Query(&query, &answer)), Claimed::Query(&other, &answer));
    assert_eq!(server.verdict(claimed, &proof), Err("question"));
    assert!(server.verdict(claimed, &relabelled(&proof, other.digest())).is_err());
}

#[test]
fn rejects_another_name_or_schema() {
    let server = Server::new(&queries::table(ROWS));
    let (query, answer) = server.answer(queries::TOTAL);
    let proof = server.prove(Claimed::Query(&query, &answer));

    let columns = query.schema().columns().to_vec();
    let mut rescaled = columns.clone();
    rescaled[BONUS].kind = Kind::Number(2);
    for (name, columns, rows, check) in [
        (&b"stuff"[..], &columns, ROWS, "certificate"),
        (NAME, &rescaled, ROWS, "certificate"),
        (NAME, &columns, ROWS + 1, "certificate"),
        (NAME, &columns, 2 * ROWS + 1, "rows"),
    ] {
        let schema = Schema::new(columns.clone(), rows).unwrap();
        let query = compile(queries::TOTAL, &schema);
        let (id, proof) = (TableId::new(name, &schema), relabelled(&proof, query.digest()));
        assert_eq!(server.verdict_on(&id, Claimed::Query(&query, &answer), &proof), Err(check));
    }
}

/// The prover runs honestly, but on what the signer never put under this certificate.
#[test]
fn rejects_a_proof_from_other_cells() {
    let table = |cells: [i64; 3]| {
        let column = |name| (Column::new(name, Kind::Number(0), 0..=9), cells.to_vec().into());
        Table::new(vec![column("team"), column("pay")]).unwrap()
    };
    let (mut server, other) = (Server::new(&table([1, 2, 3])), table([1, 2, 4]));
    let honest = server.signed.clone();
    let again = server.scheme.sign_table(&server.keys.signing, NAME, &other, &mut seeded(4));
    for (signing, check) in [(&honest, "opening"), (&again.unwrap(), "tag")] {
        let (certificate, state) = (honest.certificate().clone(), signing.state().clone());
        let key = honest.key_fingerprint();
        server.signed = SignedTable::from_parts(key, NAME, other.clone(), certificate, state);
        let (query, answer) = server.answer(queries::TOTAL);
        let claimed = Claimed::Query(&query, &answer);
        assert_eq!(server.verdict(claimed, &server.prove(claimed)), Err(check));
    }
}

#[test]
fn rejects_programs_and_results_that_a_table_does_not_admit() {
    let server = Server::new(&queries::table(ROWS));
    let reading = |last| sparse(&[PAY * ROWS, PAY * ROWS + 1, last]);
    let program = reading(HOURS * ROWS);
    let y = server.signed.table().run(&program).unwrap().remove(0);
    let proof = server.prove(Claimed::Program(&program, std::slice::from_ref(&y)));

    let order: BigInt = server.keys.verifying.info().modulus().unwrap().clone();
    for (program, y, check) in [
        (&program, &y + 1, "challenge"),
        (&program, &y + order, "result range"),
        (&reading(HOURS * ROWS + 1), y.clone(), "challenge"),
        (&reading(BONUS * ROWS), y.clone(), "missing cells"),
        (&reading(CITY * ROWS), y.clone(), "hidden text"),
        (&reading(8 * ROWS), y.clone(), "slots"),
    ] {
        let proof = relabelled(&proof, program.digest());
        assert_eq!(server.verdict(Claimed::Program(program, &[y]), &proof), Err(check));
    }
}
