//! A join of two tables that one key signed. They have one schema, so only their names and their
//! certificates tell them apart.

use hs_core::{Encoding, Keys, Limits, rng::seeded};
use hs_query::{
    Answer, Cells, Column, Comparison, Error, Kind, Query, Schema, SignedTable, Statistic, Table,
    TableProof, TableScheme,
    implement::{Claimed, attempt_forgery},
    relation::{Aggregate, Block, Expr, Grouping, Item, Measure, Op, Origin, Request},
};

use super::cases::lies;
use crate::conformance::{Failure, Outcome, ensure, refused};

const ID: usize = 0;
const BOSS: usize = 1;
const TEAM: usize = 2;
const PAY: usize = 3;
const NAMES: [&[u8]; 2] = [b"staff", b"bosses"];

/// The key runs from `first`. Some bosses are missing, some repeat, and some are nobody's key.
fn table(first: i64) -> Result<Table, Error> {
    let cells =
        |cell: &dyn Fn(i64) -> Option<i64>| (first..first + 11).map(cell).collect::<Cells>();
    let person = |name| Column::new(name, Kind::Number(0), 0..=20);
    let teams = Kind::Category(["east", "north", "south"].map(String::from).into());
    Table::new(vec![
        (Column { unique: true, ..person("id") }, cells(&Some)),
        (
            Column { nullable: true, ..person("boss") },
            cells(&|id| (id % 4 != 3).then_some(id * id % 19)),
        ),
        (Column::new("team", teams, 0..=2), cells(&|id| Some(id % 2 * 2))),
        (Column::new("pay", Kind::Number(0), 0..=99), cells(&|id| Some((id * 37 + first) % 100))),
    ])
}

/// `SELECT b.team, count(*), sum(a.pay * b.pay) FROM a JOIN b ON a.boss = b.id GROUP BY b.team`
fn query(schema: &Schema) -> Result<Query, Error> {
    let (staff, bosses, groups) = (0, 1, 2);
    let item = |id| Item { id, origin: Origin::Table(id), left_on: None };
    let aggregate =
        |measure, arguments| Aggregate { measure, arguments, filter: None, distinct: false };
    let product = Op::Product.of([Expr::Column(staff, PAY), Expr::Column(bosses, PAY)]);
    let joined = [Expr::Column(staff, BOSS), Expr::Column(bosses, ID)];
    let block = Block {
        from: vec![item(staff), item(bosses)],
        filter: Some(Op::Compare(Comparison::Equal).of(joined)),
        grouping: Some(Grouping {
            id: groups,
            keys: vec![Expr::Column(bosses, TEAM)],
            aggregates: vec![
                aggregate(Measure::CountRows, vec![]),
                aggregate(Measure::Of(Statistic::Sum), vec![product]),
            ],
            having: None,
        }),
        outputs: (0..3).map(|column| Expr::Column(groups, column)).collect(),
    };
    let request = Request { block, ..Request::default() };
    Query::of_requests(&[schema.clone(), schema.clone()], &[request], &[])
}

/// A key pair, the two tables of [`NAMES`] and a third that it signed, and the join.
struct Server<'a, S: TableScheme> {
    scheme: &'a S,
    keys: Keys<S>,
    signed: [SignedTable<S>; 3],
    query: Query,
}

impl<'a, S: TableScheme> Server<'a, S> {
    fn new(scheme: &'a S) -> Outcome<Self> {
        let keys = scheme.keygen(&Limits::new(64, -1..=1).allow_insecure(), &mut seeded(1))?;
        let sign = |name: &[u8], first| -> Outcome<_> {
            Ok(scheme.sign_table(&keys.signing, name, &table(first)?, &mut seeded(2))?)
        };
        let signed = [sign(NAMES[0], 0)?, sign(NAMES[1], 3)?, sign(b"other", 5)?];
        let query = query(signed[0].id().schema())?;
        Ok(Self { scheme, keys, signed, query })
    }

    fn prove(&self, tables: [usize; 2]) -> Outcome<(Answer, TableProof<S>)> {
        let (key, signed) = (&self.keys.evaluation, tables.map(|index| &self.signed[index]));
        Ok(self.scheme.eval_tables(key, &signed, &self.query, &mut seeded(3))?)
    }

    fn verify(&self, answer: &Answer, proof: &TableProof<S>) -> Result<(), hs_core::Error> {
        self.scheme.verify_tables(&self.keys.verifying, &NAMES, &self.query, answer, proof)
    }
}

/// A join is proved, and no false answer to it passes.
pub fn joins<S: TableScheme>(scheme: &S) -> Result<(), Failure> {
    let server = Server::new(scheme)?;
    let Server { keys, signed: [staff, bosses, _], query, .. } = &server;
    let (answer, proof) = server.prove([0, 1])?;
    ensure(query.is_true(&[staff.table(), bosses.table()], &answer), "it gave a wrong answer")?;
    server.verify(&answer, &TableProof::from_bytes(&proof.to_bytes())?)?;

    for (name, lie) in lies(&query.rows(&answer)?) {
        let lie = Answer::new(&lie);
        refused(server.verify(&lie, &proof), name)?;
        let claimed = Claimed::Query(query, &lie);
        let forged =
            attempt_forgery(scheme, &keys.evaluation, &[staff, bosses], claimed, &mut seeded(4));
        let verdict = forged.and_then(|proof| server.verify(&lie, &proof));
        refused(verdict, format_args!("a proof of {name}"))?;
    }
    Ok(())
}

/// No table of a join can be swapped for another that the same key signed, or left out.
pub fn swapped_tables<S: TableScheme>(scheme: &S) -> Result<(), Failure> {
    let server = Server::new(scheme)?;
    let (answer, proof) = server.prove([0, 1])?;
    let with = |certificates: &[S::TableCertificate], witnesses: &[S::TableWitness]| {
        let (key, question) = (proof.key_fingerprint(), proof.question());
        TableProof::<S>::of_tables(key, question, certificates.into(), witnesses.into())
    };
    server.verify(&answer, &with(proof.certificates(), proof.witnesses())?)?;

    for (tables, what) in [
        ([1, 0], "the tables in each other's place"),
        ([0, 0], "one table in both places"),
        ([2, 1], "another table in the first place"),
        ([0, 2], "another table in the second place"),
    ] {
        let (other_answer, other) = server.prove(tables)?;
        ensure(other_answer != answer, format_args!("it gave the same answer for {what}"))?;
        refused(server.verify(&other_answer, &other), what)?;
        let certified = with(proof.certificates(), other.witnesses())?;
        let verdict = server.verify(&other_answer, &certified);
        refused(verdict, format_args!("{what}, under the right certificates"))?;
    }
    refused(server.verify(&answer, &proof.about(0)), "a proof about one of two tables")?;
    let surplus = with(proof.certificates(), &[proof.witnesses(), proof.witnesses()].concat());
    refused(surplus.and_then(|it| server.verify(&answer, &it)), "surplus witnesses")
}
