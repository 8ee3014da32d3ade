//! Any bytes as the answer to a query. A verifier reads them, and builds a shape from them, before
//! the proof has vouched for anything.

use ciborium::Value;
use hs_core::{Limits, Scheme, VerifyingKey, rng};
use hs_query::{Answer, Cells, Column, Kind, Query, Table, TableProof, TableScheme, TableVerifier};
use hs_sql::Statement;
use hs_sumcheck::Sumcheck;

const NAME: &[u8] = b"fuzz";

/// They have outputs of every type, and each way to tie groups to rows. The last is a report.
const QUERIES: [&str; 7] = [
    "SELECT avg(a), stddev_pop(a), round(avg(a), 1), sum(a) > 2 OR count(k) = 1, median(a) FROM t",
    "SELECT k, b, sum(a) FROM t GROUP BY k, b",
    "SELECT d, s, min(k), 'x' FROM t GROUP BY d, s ORDER BY d DESC",
    "SELECT h, count(*) FROM t GROUP BY h",
    "SELECT h, avg(a) FROM t GROUP BY h HAVING count(*) < 3 ORDER BY 2 DESC LIMIT 2 OFFSET 1",
    "SELECT max(a) FROM t GROUP BY h ORDER BY sum(a)",
    "SELECT h FROM t WHERE a > 0; SELECT x.k, count(*) FROM t x JOIN t y USING (h) GROUP BY 1",
];

fn table() -> Table {
    let labels = |labels: &[&str]| Vec::from_iter(labels.iter().map(|&label| label.to_owned()));
    let category = Column::new("k", Kind::Category(labels(&["east", "west"])), 0..=1);
    let text = Cells::from(vec![0, 1, 2, 0]).labelled(labels(&["blue", "green", "red"]));
    Table::new(vec![
        (Column::new("a", Kind::Number(1), -20..=20), vec![3, -20, 8, 0].into()),
        (
            Column { nullable: true, ..category },
            Cells::from_iter([Some(1), Some(0), None, Some(1)]),
        ),
        (Column::new("h", Kind::Text, 0..=0), text),
        (Column::new("b", Kind::Boolean, 0..=1), vec![0, 1, 1, 0].into()),
        (Column::new("d", Kind::Date, -3..=9), vec![9, -3, 9, 0].into()),
        (Column::new("s", Kind::Timestamp, 0..=15), vec![1, 0, 1, 15].into()),
    ])
    .unwrap()
}

/// Honest proofs of some queries, beside which bytes under test take the place of the answer.
#[derive(Debug)]
pub struct Answers {
    /// The honest inputs, to seed a fuzzer with.
    pub seeds: Vec<Vec<u8>>,
    key: VerifyingKey<Sumcheck>,
    proved: Vec<(Query, Answer, TableProof<Sumcheck>)>,
}

impl Default for Answers {
    fn default() -> Answers {
        let (scheme, table, rng) = (Sumcheck::default(), table(), &mut rng::seeded(1));
        let keys = scheme.keygen(&Limits::new(4, 0..=1), rng).unwrap();
        let signed = scheme.sign_table(&keys.signing, NAME, &table, rng).unwrap();
        let (mut seeds, mut proved) = (Vec::new(), Vec::new());
        for (index, sql) in (0..).zip(QUERIES) {
            let query = Statement::compile(sql, "t", table.schema()).expect(sql).query().clone();
            let (answer, proof) =
                scheme.eval_query(&keys.evaluation, &signed, &query, rng).unwrap();
            let cells = Value::serialized(&answer).unwrap().into_bytes().unwrap();
            seeds.push([vec![index], cells].concat());
            proved.push((query, answer, proof));
        }
        Answers { seeds, key: keys.verifying, proved }
    }
}

impl Answers {
    /// The first byte picks a query, and the rest are the cells. Says whether they make rows.
    pub fn reads(&self, data: &[u8]) -> bool {
        let Some((&index, cells)) = data.split_first() else { return false };
        let (query, honest, proof) = &self.proved[usize::from(index) % self.proved.len()];
        let answer: Answer = Value::Bytes(cells.to_vec()).deserialized().unwrap();
        let verdict = Sumcheck::default().verify_query(&self.key, NAME, query, &answer, proof);
        assert_eq!(verdict.is_ok(), answer == *honest, "{verdict:?}");

        let Ok(results) = query.results(&answer) else { return false };
        assert_eq!(Answer::of_results(&results), answer, "rows have two encodings");
        // Whatever was read must print.
        results.iter().flatten().flatten().for_each(|cell| drop(cell.to_string()));
        true
    }
}
