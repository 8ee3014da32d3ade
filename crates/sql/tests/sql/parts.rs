//! A table in parts answers as its rows in one table do: under several keys, and on several machines.

use std::{
    sync::{
        Mutex,
        mpsc::{Receiver, Sender, channel},
    },
    thread,
};

use hs_core::{Error, Keys, Limits, Scheme, rng::seeded};
use hs_query::{
    Answer, Column, Kind, Query, Schema, ServedPart, SignedTable, Table, TablePart, TableProof,
    TableScheme, TableVerifier,
    crew::{Crew, Lead, Lost, Workers},
};
use hs_sql::Statement;
use hs_sumcheck::Sumcheck;

use crate::{
    database::Database,
    faults::Faults,
    random::{Random, seeds},
};

const MACHINES: usize = 3;

/// One end of a line between two threads, which breaks after so many messages.
struct Line(Sender<Vec<u8>>, Mutex<(Receiver<Vec<u8>>, usize)>);

impl Line {
    fn pair(lasts: usize) -> [Self; 2] {
        let (there, back) = (channel(), channel());
        [Self(there.0, (back.1, usize::MAX).into()), Self(back.0, (there.1, lasts).into())]
    }

    fn send(&self, message: Vec<u8>) -> Result<(), Lost> {
        self.0.send(message).map_err(|_| Lost("it hung up".into()))
    }

    fn receive(&self) -> Result<Vec<u8>, Lost> {
        let (receiver, left) = &mut *self.1.lock().unwrap();
        *left = left.checked_sub(1).ok_or(Lost("the line broke".into()))?;
        receiver.recv().map_err(|_| Lost("it hung up".into()))
    }
}

impl Lead for Line {
    fn exchange(&self, message: Vec<u8>) -> Result<Vec<u8>, Lost> {
        self.send(message).and_then(|()| self.receive())
    }
}

struct Lines(Vec<Line>);

impl Workers for Lines {
    fn gather(&self) -> Result<Vec<Vec<u8>>, Lost> {
        self.0.iter().map(Line::receive).collect()
    }

    fn reply(&self, reply: Vec<u8>) -> Result<(), Lost> {
        self.0.iter().try_for_each(|line| line.send(reply.clone()))
    }
}

/// A database whose tables are each four parts, of which one is empty and one has a row at most.
struct Split {
    /// The same rows, with the schemas that the parts have together.
    whole: Database,
    keys: [Keys<Sumcheck>; 2],
    /// For each table and part: its key and its machine.
    parts: Vec<Vec<(usize, usize, SignedTable<Sumcheck>)>>,
}

impl Split {
    fn of(Database(mut tables): Database) -> Self {
        let (scheme, mut rng, mut parts) = (Sumcheck::default(), seeded(1), Vec::new());
        let most = tables.iter().map(|it| it.1.schema().rows()).max().unwrap();
        let keys = [most, 4 * most]
            .map(|rows| scheme.keygen(&Limits::new(rows, 0..=1), &mut rng).unwrap());
        for (number, (_, table)) in tables.iter_mut().enumerate() {
            let rows = table.schema().rows();
            let ends = [0, rows / 4, rows / 4, rows / 4 + 1, rows];
            let sign = |part: usize| {
                let (key, cells) =
                    ((number + part / 2) % 2, table.part(ends[part]..ends[part + 1]));
                let signed = scheme.sign_table(&keys[key].signing, &[part as u8], &cells, &mut rng);
                (key, (number + 2 * part + part / 3) % MACHINES, signed.unwrap())
            };
            let own = Vec::from_iter((0..4).map(sign));
            let schema = Schema::of_parts(own.iter().map(|it| it.2.id().schema())).unwrap();
            let cells = (0..schema.columns().len()).map(|it| table.cells(it).clone()).collect();
            *table = Table::of_schema(schema, cells).unwrap();
            parts.push(own);
        }
        Self { whole: Database(tables), keys, parts }
    }

    /// The parts that a statement reads, as this machine has them, or as one that has all.
    fn served(
        &self,
        statement: &Statement,
        machine: Option<usize>,
    ) -> Vec<ServedPart<'_, Sumcheck>> {
        let mut served = Vec::new();
        for (table, &source) in statement.sources().iter().enumerate() {
            for (key, holder, signed) in &self.parts[source] {
                let part = ServedPart::new(table, &self.keys[*key].evaluation, signed);
                let signed = part.signed.filter(|_| machine.is_none_or(|it| it == *holder));
                served.push(ServedPart { signed, ..part });
            }
        }
        served
    }

    /// Proves it on a crew, whose last line `lasts` for so many messages.
    fn on_a_crew(
        &self,
        statement: &Statement,
        lasts: usize,
    ) -> Result<(Answer, TableProof<Sumcheck>), Error> {
        let (scheme, query) = (Sumcheck::default(), statement.query());
        thread::scope(|scope| {
            let start = |number: usize| {
                let [own, theirs] =
                    Line::pair(if number + 1 == MACHINES { lasts } else { usize::MAX });
                scope.spawn(move || {
                    let (parts, crew) =
                        (self.served(statement, Some(number)), Crew::Worker(number, &theirs));
                    scheme.assist(&parts, query, crew, &mut seeded(number as u64))
                });
                own
            };
            let lines = Lines((1..MACHINES).map(start).collect());
            scheme.eval_parts(
                &self.served(statement, Some(0)),
                query,
                Crew::Lead(&lines),
                &mut seeded(0),
            )
        })
    }

    fn check(&self, statement: &Statement) {
        let (scheme, query): (_, &Query) = (Sumcheck::default(), statement.query());
        let served = self.served(statement, None);
        let verifying = |it: &ServedPart<'_, _>| {
            let keys = self.keys.iter().find(|keys| std::ptr::eq(&keys.evaluation, it.part.key));
            TablePart {
                table: it.part.table,
                key: &keys.unwrap().verifying,
                id: it.part.id.clone(),
            }
        };
        let parts = Vec::from_iter(served.iter().map(verifying));
        let alone = scheme.eval_parts(&served, query, Crew::Alone, &mut seeded(2)).unwrap();
        for (answer, proof) in [alone, self.on_a_crew(statement, usize::MAX).unwrap()] {
            assert!(query.is_true(&self.whole.read_by(statement), &answer));
            scheme.verify_parts(&parts, query, &answer, &proof).unwrap();
        }
    }
}

fn check_all(first_seed: u64, draw: impl Fn(&mut Random) -> (Database, Vec<String>)) {
    let (mut faults, mut proved) = (Faults::default(), 0);
    for seed in seeds(1).map(|seed| 100 * seed + first_seed) {
        let (database, queries) = draw(&mut Random::new(seed));
        let split = Split::of(database);
        for sql in queries {
            faults.check(&format!("seed {seed}: {sql}"), || {
                let Some(statement) = split.whole.within_limits(&sql) else { return };
                split.check(&statement);
                proved += 1;
            });
        }
    }
    faults.assert_none();
    assert!(proved > 0);
}

#[test]
fn random_statistics() {
    check_all(1, |random| {
        (Database::of(random.table(13, 3)), (0..12).map(|_| random.statistics().sql).collect())
    });
}

#[test]
fn random_joins() {
    check_all(2, |random| {
        (random.tables([7, 4, 11]), (0..16).map(|_| random.query().sql).collect())
    });
}

/// `x` is the row's number modulo 97, in parts of one block or of several.
fn numbers(rows: i64) -> Split {
    let cells = Vec::from_iter((0..rows).map(|row| row % 97));
    Split::of(Database::of(
        Table::new(vec![(Column::new("x", Kind::Number(0), 0..=99), cells.into())]).unwrap(),
    ))
}

#[test]
fn rows_that_are_shown_paired_or_ranked() {
    let split = numbers(21);
    for sql in [
        "SELECT x FROM t WHERE x > 3 ORDER BY x % 4 DESC LIMIT 3 OFFSET 2",
        "SELECT x FROM t OFFSET 30",
        "SELECT max(a.x - b.x) FROM t a LEFT JOIN t b ON a.x % 5 = b.x % 7",
        "SELECT x % 3, median(x), min(-x) FILTER (WHERE x > 19) FROM t GROUP BY 1",
    ] {
        split.check(&split.whole.bind(sql).unwrap());
    }
}

#[test]
fn parts_of_several_blocks_and_of_one_row() {
    let split = numbers(23_000);
    split.check(
        &split.whole.bind("SELECT var_pop(x), count(*) FILTER (WHERE x % 2 = 1) FROM t").unwrap(),
    );
}

#[test]
fn a_worker_that_drops_out_at_any_step_leaves_no_proof() {
    let split = numbers(5);
    let statement = split.whole.bind("SELECT sum(x % 2) FROM t").unwrap();
    let attempt =
        |lasts| split.on_a_crew(&statement, lasts).map_err(|error| error.to_string()).err();
    let errors = Vec::from_iter((0..).map_while(attempt));
    assert!(
        errors.len() > 20 && errors.iter().all(|error| error.contains("dropped out")),
        "{errors:?}"
    );
}
