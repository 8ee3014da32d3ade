//! Random queries on random tables, with no cryptography.

use hs_core::rng::seeded;
use hs_sql::Cell;

use super::shell::{self, Rows};
use crate::{
    database::Database,
    faults::Faults,
    random::{Asked, Random, seeds},
};

#[derive(Default)]
struct Tally {
    faults: Faults,
    answered: usize,
    empty: usize,
}

impl Tally {
    /// Asks the queries in reports of so many `statements`.
    fn compare(&mut self, seed: u64, database: &Database, queries: &[Asked], statements: usize) {
        let cut_and_whole = |it: &Asked| [format!("{} {}", it.ranked, it.cut), it.ranked.clone()];
        let theirs = shell::run(database, &Vec::from_iter(queries.iter().flat_map(cut_and_whole)));
        let theirs = theirs.as_chunks().0.chunks(statements);
        for (report, theirs) in queries.chunks(statements).zip(theirs) {
            let sql = Vec::from_iter(report.iter().map(|asked| asked.sql.as_str())).join("; ");
            self.faults.check(&format!("seed {seed}: {sql}"), || {
                let Some(statement) = database.within_limits(&sql) else { return };
                let (query, tables) = (statement.query(), database.read_by(&statement));
                let answer = query.evaluate_with(&tables, &mut seeded(seed)).unwrap();
                let results = statement.results(&answer).unwrap();
                assert_eq!(results.len(), report.len());
                for (ours, [cut, whole]) in results.iter().zip(theirs) {
                    assert!(is_allowed(ours, cut, whole), "{}", shell::both(ours, cut));
                    *(if ours.is_empty() { &mut self.empty } else { &mut self.answered }) += 1;
                }
                assert!(query.is_true(&tables, &answer), "it denies its own answer");
            });
        }
    }

    fn assert_all_agree(self, least_answered: usize) {
        let Self { faults, answered, empty } = self;
        faults.assert_none();
        assert!(empty > 5 && answered > least_answered, "{empty} empty results, {answered} others");
    }
}

/// In the place of one of DuckDB's rows, ours may have any that ties with it.
fn is_allowed(ours: &[Vec<Cell>], cut: &Rows, whole: &Rows) -> bool {
    let mut unused = whole.clone();
    let take = |(ours, theirs): (&Vec<Cell>, &Vec<String>)| {
        let fits = |row: &Vec<String>| row[0] == theirs[0] && shell::rows_agree(ours, &row[1..]);
        unused.iter().position(fits).map(|index| unused.remove(index)).is_some()
    };
    ours.len() == cut.len() && ours.iter().zip(cut).all(take)
}

#[test]
#[ignore = "needs duckdb"]
fn statistics_of_one_table() {
    let sizes = [(1, 1), (2, 2), (7, 4), (16, 1), (33, 4), (64, 3)];
    let mut tally = Tally::default();
    for (seed, &(rows, labels)) in seeds(6).zip(sizes.iter().cycle()) {
        let mut random = Random::new(seed);
        let database = Database::of(random.table(rows, labels));
        let queries: Vec<_> = (0..80).map(|_| random.statistics()).collect();
        tally.compare(seed, &database, &queries, 1);
    }
    tally.assert_all_agree(250);
}

fn on_several_tables(seed_count: u64, statements: usize) {
    let sizes = [[5, 7, 4], [8, 3, 12], [1, 2, 1], [6, 6, 6], [2, 16, 5], [17, 9, 1]];
    let mut tally = Tally::default();
    for (seed, &rows) in seeds(seed_count).zip(sizes.iter().cycle()) {
        let mut random = Random::new(seed);
        let database = random.tables(rows);
        let queries: Vec<_> = (0..90).map(|_| random.query()).collect();
        tally.compare(seed, &database, &queries, statements);
    }
    tally.assert_all_agree(45 * seed_count as usize);
}

#[test]
#[ignore = "needs duckdb"]
fn queries_on_several_tables() {
    on_several_tables(12, 1);
}

#[test]
#[ignore = "needs duckdb"]
fn reports_on_several_tables() {
    on_several_tables(2, 3);
}
