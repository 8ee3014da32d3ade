//! `sumcheck`, for queries on several tables, reports and calendars.

use std::collections::BTreeSet;

use ciborium::Value as Cbor;
use hs_core::{Encoding, Keys, Limits, Scheme, rng::seeded};
use hs_independent_verifier::{Checked, Question, TableClaim, verify_table};
use hs_query::{
    Answer, BigRational, Cells, Column, Kind, Query, SignedTable, Table, TableProof, TableScheme,
    TableVerifier, Value,
    implement::{Claimed, attempt_forgery},
};
use hs_sql::{Source, Statement};
use hs_sumcheck::Sumcheck;

use crate::{alter, restate, shape::Shape, sumcheck::CHECKS};

const TWO: &str = "SELECT sum(amount * rate) FROM sales JOIN sellers ON seller = id";
const THREE: &str = "SELECT name, sum(amount * tax) FROM sales JOIN sellers ON seller = id \
    JOIN regions ON region = code GROUP BY name";
/// Its tables have one schema, so only the certificates tell them apart.
const TWINS: &str = "SELECT sum(amount) - (SELECT sum(amount) FROM refunds) FROM sales";
const REPORT: &str = "SELECT seller, sum(amount) FROM sales GROUP BY seller; \
    SELECT id FROM sellers WHERE rate > 8; SELECT max(tax) FROM regions";

fn number(name: &str, max: i64) -> Column {
    Column::new(name, Kind::Number(0), 0..=max)
}

fn key(name: &str) -> Column {
    Column { unique: true, ..number(name, 9) }
}

fn sales(amounts: [i64; 5]) -> Table {
    let sellers: Cells = [Some(1), Some(1), Some(4), None, Some(7)].into_iter().collect();
    Table::new(vec![
        (Column { nullable: true, ..number("seller", 9) }, sellers),
        (number("amount", 99), amounts.to_vec().into()),
    ])
    .unwrap()
}

fn sellers() -> Table {
    Table::new(vec![
        (key("id"), vec![4, 1, 2].into()),
        (number("rate", 9), vec![3, 2, 5].into()),
        (number("region", 9), vec![8, 6, 6].into()),
    ])
    .unwrap()
}

fn regions() -> Table {
    let names = Cells::from(vec![0, 1]).labelled(vec!["east".into(), "west".into()]);
    Table::new(vec![
        (key("code"), vec![6, 8].into()),
        (Column::new("name", Kind::Text, 0..=0), names),
        (number("tax", 9), vec![2, 7].into()),
    ])
    .unwrap()
}

/// Each kind of date, at two times: 1969-12-31 23:59:59 and 2024-02-29 13:45:10. The strands of
/// `last` follow all their calendars.
fn events() -> Table {
    let seconds = [-1, 1_709_214_310];
    let dated = |name, kind, cells: Cells| (Column::covering(name, kind, &cells), cells);
    let (bare, days) = dated("bare", Kind::Date, vec![-1, 19_782].into());
    Table::new(vec![
        dated("due", Kind::Date, [None, Some(19_782)].into_iter().collect()),
        (Column { calendar: false, ..bare }, days),
        dated("seen", Kind::Timestamp, seconds.to_vec().into()),
        dated("fine", Kind::FineTimestamp, seconds.map(|it| it * 1_000_000 + 7).to_vec().into()),
        (number("last", 9), vec![3, 4].into()),
    ])
    .unwrap()
}

/// Some tables under one key.
struct Server {
    scheme: Sumcheck,
    keys: Keys<Sumcheck>,
    signed: Vec<(&'static str, SignedTable<Sumcheck>)>,
}

/// All that a verifier is given, but for the key.
#[derive(Clone)]
struct Case {
    names: Vec<&'static str>,
    query: Query,
    answer: Answer,
    proof: Vec<u8>,
}

impl Server {
    fn new() -> Self {
        Self::of(vec![
            ("regions", regions()),
            ("sellers", sellers()),
            ("sales", sales([10, 20, 30, 40, 50])),
            ("refunds", sales([1, 2, 3, 4, 5])),
        ])
    }

    fn of(tables: Vec<(&'static str, Table)>) -> Self {
        let (scheme, rng) = (Sumcheck::default(), &mut seeded(1));
        let rows = tables.iter().map(|(_, table)| table.schema().rows()).fold(8, usize::max);
        let keys = scheme.keygen(&Limits::new(rows, 0..=1), rng).unwrap();
        let sign = |(name, table): (&'static str, Table)| {
            (name, scheme.sign_table(&keys.signing, name.as_bytes(), &table, rng).unwrap())
        };
        let signed = tables.into_iter().map(sign).collect();
        Self { scheme, keys, signed }
    }

    fn tables(&self, names: &[&str]) -> Vec<&SignedTable<Sumcheck>> {
        let find = |name: &&str| &self.signed.iter().find(|it| it.0 == *name).unwrap().1;
        names.iter().map(find).collect()
    }

    /// An honest case, which both verifiers accept.
    fn prove(&self, sql: &str) -> Case {
        let sources =
            self.signed.iter().map(|(name, signed)| Source { name, schema: signed.id().schema() });
        let statement = Statement::bind(sql, &sources.collect::<Vec<_>>()).expect(sql);
        let names: Vec<_> = statement.sources().iter().map(|&it| self.signed[it].0).collect();
        let (key, query) = (&self.keys.evaluation, statement.query().clone());
        let (answer, proof) =
            self.scheme.eval_tables(key, &self.tables(&names), &query, &mut seeded(2)).expect(sql);
        let case = Case { names, query, answer, proof: proof.to_bytes() };
        assert_eq!(self.verdict(&case), Ok(()), "{sql}");
        case
    }

    /// The case with what the prover makes of its answer from these tables, true or not.
    fn forge(&self, case: &Case, signed: &[&SignedTable<Sumcheck>]) -> Case {
        let (key, claimed) = (&self.keys.evaluation, Claimed::Query(&case.query, &case.answer));
        let proof = attempt_forgery(&self.scheme, key, signed, claimed, &mut seeded(3)).unwrap();
        Case { proof: proof.to_bytes(), ..case.clone() }
    }

    /// The independent verdict, which the library's must match.
    fn verdict(&self, Case { names, query, answer, proof }: &Case) -> Checked {
        let schemas = query.schemas().iter().cycle();
        let claim = TableClaim {
            tables: names.iter().zip(schemas).map(|(name, it)| restate::table(name, it)).collect(),
            question: Question::Query(restate::reduction(query, answer)),
        };
        let key = &self.keys.verifying;
        let verdict = verify_table(&[&key.to_bytes()], proof, &claim);
        let names: Vec<_> = names.iter().map(|name| name.as_bytes()).collect();
        let library = TableProof::from_bytes(proof)
            .and_then(|proof| self.scheme.verify_tables(key, &names, query, answer, &proof));
        assert_eq!(verdict.is_ok(), library.is_ok(), "{verdict:?} but {library:?}");
        verdict
    }
}

/// The proof with these of its certificates.
pub fn reordered(proof: &[u8], order: &[usize]) -> Vec<u8> {
    let proof = TableProof::<Sumcheck>::from_bytes(proof).unwrap();
    let certificates = order.iter().map(|&it| proof.certificates()[it].clone()).collect();
    let (key, witnesses) = (proof.key_fingerprint(), proof.witnesses().to_vec());
    let proof = TableProof::<Sumcheck>::of_tables(key, proof.question(), certificates, witnesses);
    proof.unwrap().to_bytes()
}

impl Case {
    fn results(&self) -> Vec<Vec<Vec<Value>>> {
        self.query.results(&self.answer).unwrap()
    }

    fn shape(&self) -> Shape {
        Shape::of(&self.query, &self.answer)
    }

    /// The case with the members of its proof's body changed.
    fn with_body(&self, change: impl FnOnce(&mut Vec<Cbor>)) -> Self {
        let (header, mut body) = alter::open(&self.proof);
        change(body.as_array_mut().unwrap());
        Self { proof: alter::seal(&header, &body), ..self.clone() }
    }

    fn with_certificates(&self, order: &[usize]) -> Self {
        Self { proof: reordered(&self.proof, order), ..self.clone() }
    }
}

fn whole(value: i64) -> Value {
    Value::Number(BigRational::from_integer(value.into()))
}

#[test]
fn accepts_joins_of_two_and_three_tables() {
    let server = Server::new();
    let two = server.prove(TWO);
    assert_eq!(two.names, ["sales", "sellers"]);
    assert_eq!(two.results(), [[[whole(150)]]]);

    let three = server.prove(&format!("{THREE} ORDER BY 2"));
    assert_eq!(three.names, ["sales", "sellers", "regions"]);
    let row = |name: &str, total| [Value::Label(name.into()), whole(total)];
    assert_eq!(three.results(), [[row("east", 60), row("west", 210)]]);
}

#[test]
fn accepts_outer_joins_pairs_and_subqueries() {
    let server = Server::new();
    for (sql, expected) in [
        ("SELECT count(*) FROM sales LEFT JOIN sellers ON seller = id WHERE rate IS NULL", 2),
        (
            "SELECT count(*) FROM sales s JOIN refunds r USING (seller) WHERE s.amount > 9 * r.amount",
            5,
        ),
        ("SELECT sum(rate) FROM sellers WHERE id IN (SELECT seller FROM sales)", 5),
        (TWINS, 135),
    ] {
        assert_eq!(server.prove(sql).results(), [[[whole(expected)]]], "{sql}");
    }
}

#[test]
fn accepts_tables_with_blocks_of_different_lengths() {
    // The sizes are no powers of two, so `ones` and `numbers` have several runs.
    let column = |rows: i64, keys| Cells::from(Vec::from_iter((0..rows).map(|row| row % keys)));
    let long =
        vec![(number("seller", 149), column(300, 150)), (number("amount", 9), column(300, 7))];
    let server = Server::of(vec![("sales", Table::new(long).unwrap()), ("sellers", sellers())]);
    let shapes = [
        TWO,
        "SELECT sum(amount * rate) FROM sellers JOIN sales ON seller = id",
        "SELECT max(total) FROM (SELECT sum(amount) AS total FROM sales GROUP BY seller)",
        "SELECT sum(id) FROM (SELECT id FROM sellers UNION ALL SELECT rate FROM sellers)",
    ]
    .map(|sql| server.prove(sql).shape());
    for summed in [true, false] {
        let gates: BTreeSet<_> = shapes.iter().flat_map(|shape| shape.gates(summed)).collect();
        assert!(gates.contains("ones") && gates.contains("numbers"), "{summed}: {gates:?}");
    }
}

#[test]
fn accepts_calendar_fields() {
    let server = Server::of(vec![("events", events())]);
    let fields = |column: &str, functions: &[&str]| {
        let sums = functions.iter().map(|function| format!("sum({function}({column})), "));
        let case =
            server.prove(&format!("SELECT {}sum(last) FROM events", String::from_iter(sums)));
        (case.results().remove(0).remove(0), case.shape().calendar_fields())
    };
    let functions = ["year", "month", "day", "dayofyear", "dayofweek", "hour", "minute"];
    let (row, read) = fields("due", &functions[..5]);
    assert_eq!((row, read.len()), ([2024, 2, 29, 60, 4, 7].map(whole).to_vec(), 5));
    for column in ["seen", "fine"] {
        let (row, read) = fields(column, &functions);
        assert_eq!((row, read.len()), ([3993, 14, 60, 425, 7, 36, 104, 7].map(whole).to_vec(), 7));
    }
    assert_eq!(fields("bare", &["year"]), (vec![whole(3993), whole(7)], BTreeSet::new()));

    let days = server.prove("SELECT count(*) FROM events WHERE CAST(seen AS DATE) = bare");
    assert_eq!(days.results(), [[[whole(2)]]]);
    assert!(days.shape().calendar_fields().contains("days"));
}

#[test]
fn accepts_a_report_until_any_of_its_statements_changes() {
    let server = Server::new();
    let case = server.prove(REPORT);
    assert_eq!(Vec::from_iter(case.results().iter().map(Vec::len)), [4, 0, 1]);

    type Lie = fn(&mut Vec<Vec<Vec<Value>>>);
    let lies: [Lie; 3] = [
        |results| drop(results[0].pop()),
        |results| results[1].push(vec![whole(2)]),
        |results| results[2][0][0] = whole(2),
    ];
    for lie in lies {
        let mut results = case.results();
        lie(&mut results);
        let lying = Case { answer: Answer::of_results(&results), ..case.clone() };
        assert!(server.verdict(&lying).is_err(), "{results:?}");
        let forged = server.forge(&lying, &server.tables(&case.names));
        assert!(server.verdict(&forged).is_err(), "{results:?}");
    }
}

#[test]
fn the_answer_to_a_report_counts_the_rows_of_all_statements_but_the_last() {
    let case = Server::new()
        .prove("SELECT name FROM regions WHERE code = 6; SELECT count(*) > 1 FROM sales");
    let cells = Cbor::serialized(&case.answer).unwrap();
    assert_eq!(cells, Cbor::Bytes(b"\x01\x64east\xf5".to_vec()));
}

#[test]
fn rejects_false_answers_to_joins() {
    let server = Server::new();
    for sql in [TWO, THREE] {
        let case = server.prove(sql);
        let mut results = case.results();
        *results[0][0].last_mut().unwrap() = whole(61);
        let lying = Case { answer: Answer::of_results(&results), ..case };
        assert!(server.verdict(&lying).is_err(), "{sql}");
        assert!(server.verdict(&server.forge(&lying, &server.tables(&lying.names))).is_err());
    }
}

#[test]
fn rejects_altered_proofs() {
    let server = Server::new();
    // Each element has three variants, so these steps meet all three.
    for (sql, step) in [(TWINS, 1), (TWO, 31), (THREE, 61)] {
        let case = server.prove(sql);
        let refusal = |(what, proof): (String, Vec<u8>)| {
            server.verdict(&Case { proof, ..case.clone() }).expect_err(&what)
        };
        let altered = alter::proofs(&case.proof).into_iter().step_by(step);
        let refusals: BTreeSet<_> = altered.map(refusal).collect();
        if step == 1 {
            let mut checks = CHECKS.iter().chain(&["certificate", "tables", "witnesses"]);
            assert!(checks.all(|check| refusals.contains(check)), "{refusals:?}");
        }
    }
}

#[test]
fn rejects_swapped_certificates_and_tables() {
    let server = Server::new();
    assert_eq!(
        server.verdict(&server.prove(THREE).with_certificates(&[0, 2, 1])),
        Err("certificate")
    );

    let case = server.prove(TWINS);
    let swapped = case.with_certificates(&[1, 0]);
    assert_eq!(server.verdict(&swapped), Err("certificate"));
    assert_eq!(server.verdict(&case.with_certificates(&[0, 0])), Err("certificate"));
    let names = vec!["refunds", "sales"];
    assert_eq!(server.verdict(&Case { names: names.clone(), ..case.clone() }), Err("certificate"));
    assert_eq!(server.verdict(&Case { names: names.clone(), ..swapped }), Err("challenge"));

    // A true answer about the tables in the other order.
    let reversed = Case { answer: Answer::new(&[vec![whole(-135)]]), ..case };
    let reversed = server.forge(&reversed, &server.tables(&names));
    assert_eq!(server.verdict(&Case { names, ..reversed.clone() }), Ok(()));
    assert_eq!(server.verdict(&reversed), Err("certificate"));
    assert_eq!(server.verdict(&reversed.with_certificates(&[1, 0])), Err("challenge"));
}

/// The prover runs honestly, but for one table on the cells and tags of the other.
#[test]
fn each_table_has_its_own_equation() {
    let server = Server::new();
    let case = Case { answer: Answer::new(&[vec![whole(0)]]), ..server.prove(TWINS) };
    let honest = server.tables(&case.names);
    for (own, other) in [(0, 1), (1, 0)] {
        let borrowed = SignedTable::from_parts(
            honest[own].key_fingerprint(),
            case.names[own],
            honest[other].table().clone(),
            honest[own].certificate().clone(),
            honest[other].state().clone(),
        );
        let mut signed = honest.clone();
        signed[own] = &borrowed;
        assert_eq!(server.verdict(&server.forge(&case, &signed)), Err("tag"));
    }
}

#[test]
fn rejects_a_wrong_number_of_certificates_names_or_witnesses() {
    let server = Server::new();
    let case = server.prove(TWINS);
    for order in [&[0][..], &[0, 1, 1]] {
        let certified = case.with_certificates(order);
        let names = Vec::from_iter(order.iter().map(|&it| case.names[it]));
        assert_eq!(server.verdict(&certified), Err("tables"));
        assert_eq!(server.verdict(&Case { names: names.clone(), ..case.clone() }), Err("tables"));
        assert_eq!(server.verdict(&Case { names, ..certified }), Err("frames"));
    }
    let two_witnesses = case.with_body(|body| {
        let witness = body[2].clone();
        body[3].as_array_mut().unwrap()[0].as_array_mut().unwrap()[1] = witness;
    });
    assert_eq!(server.verdict(&two_witnesses), Err("witnesses"));

    let alone = server.prove("SELECT sum(amount) FROM sales");
    let empty_list = alone.with_body(|body| body.push(Cbor::Array(vec![])));
    assert_eq!(server.verdict(&empty_list), Err("encoding"));
}
