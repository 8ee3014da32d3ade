//! Random queries from end to end. Only here does a gadget show that it refuses a true answer.

use hs_core::{Error, Limits, Scheme, rng::seeded};
use hs_query::{Answer, Query, Table, TableScheme, TableVerifier};
use hs_sumcheck::Sumcheck;

use crate::random::{Random, seeds, within_limits};

/// Signs `table`. The result proves a query, and gives the answer if that verifies.
pub fn prover(table: &Table) -> impl FnMut(&Query) -> Result<Answer, Error> + use<> {
    let (scheme, mut rng) = (Sumcheck::default(), seeded(1));
    let keys = scheme.keygen(&Limits::new(table.schema().rows(), 0..=1), &mut rng).unwrap();
    let signed = scheme.sign_table(&keys.signing, b"t", table, &mut rng).unwrap();
    move |query| {
        let (answer, proof) = scheme.eval_query(&keys.evaluation, &signed, query, &mut rng)?;
        scheme.verify_query(&keys.verifying, b"t", query, &answer, &proof).map(|()| answer)
    }
}

fn prove_random_queries(rows: usize, labels: usize) {
    for seed in seeds(1) {
        let mut random = Random::new(100 * seed + rows as u64);
        let table = random.table(rows, labels);
        let mut prove = prover(&table);
        for _ in 0..15 {
            let sql = random.query().sql();
            let Some(statement) = within_limits(&sql, &table) else { continue };
            let query = statement.query();
            let answer = prove(query).unwrap_or_else(|error| panic!("seed {seed}: {sql}: {error}"));
            let solution = query.solve(&table, &query.rows(&answer).unwrap()).unwrap();
            assert_eq!(solution.answer(), answer, "seed {seed}: {sql}");
        }
    }
}

#[test]
fn on_one_row() {
    prove_random_queries(1, 1);
}

#[test]
fn on_three_rows() {
    prove_random_queries(3, 2);
}

#[test]
fn on_eight_rows() {
    prove_random_queries(8, 4);
}

#[test]
fn on_eleven_rows() {
    prove_random_queries(11, 3);
}
