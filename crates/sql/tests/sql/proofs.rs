//! Random queries from end to end. Only here does a gadget show that it refuses a true answer.

use crate::{
    database::Database,
    faults::Faults,
    random::{Random, seeds},
};

/// Proves and verifies what `draw` gives for each seed.
fn prove_all(first_seed: u64, draw: impl Fn(&mut Random) -> (Database, Vec<String>)) {
    let (mut faults, mut proved) = (Faults::default(), 0);
    for seed in seeds(1).map(|seed| 100 * seed + first_seed) {
        let (database, queries) = draw(&mut Random::new(seed));
        let mut prove = database.prover();
        for sql in queries {
            faults.check(&format!("seed {seed}: {sql}"), || {
                let Some(statement) = database.within_limits(&sql) else { return };
                let answer = prove(&statement).unwrap();
                assert!(statement.query().is_true(&database.read_by(&statement), &answer));
                proved += 1;
            });
        }
    }
    faults.assert_none();
    assert!(proved > 0);
}

fn prove_statistics(rows: usize, labels: usize) {
    prove_all(rows as u64, |random| {
        let database = Database::of(random.table(rows, labels));
        (database, (0..15).map(|_| random.statistics().sql).collect())
    });
}

/// Each text is a report of so many `statements`.
fn prove_joins(rows: [usize; 3], texts: usize, statements: usize) {
    prove_all(rows.iter().sum::<usize>() as u64, |random| {
        let database = random.tables(rows);
        let text = |_| Vec::from_iter((0..statements).map(|_| random.query().sql)).join("; ");
        (database, (0..texts).map(text).collect())
    });
}

#[test]
fn statistics_of_one_row() {
    prove_statistics(1, 1);
}

#[test]
fn statistics_of_three_rows() {
    prove_statistics(3, 2);
}

#[test]
fn statistics_of_eight_rows() {
    prove_statistics(8, 4);
}

#[test]
fn statistics_of_eleven_rows() {
    prove_statistics(11, 3);
}

#[test]
fn joins_of_the_smallest_tables() {
    prove_joins([1, 2, 1], 12, 1);
}

#[test]
fn joins_of_tables_that_fill_their_frames() {
    prove_joins([4, 8, 2], 12, 1);
}

#[test]
fn joins_of_tables_with_padding() {
    prove_joins([7, 3, 12], 12, 1);
}

#[test]
fn reports() {
    prove_joins([3, 5, 4], 3, 3);
}
