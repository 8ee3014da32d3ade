//! What the fuzz target runs. It takes any bytes, and panics only if the library misbehaves.

use hs_query::{Cells, Column, Kind, Table};

use crate::Statement;

fn table() -> Table {
    let labels = || vec!["east".into(), "west".into()];
    let columns = [
        ("a", Kind::Number(0), [Some(3), Some(-20), Some(3), Some(0)]),
        ("b", Kind::Number(2), [Some(150), None, Some(i64::MAX), Some(i64::MIN)]),
        ("k", Kind::Category(labels()), [Some(1), Some(0), None, Some(1)]),
        ("d", Kind::Date, [Some(19_000), Some(-3), Some(19_000), None]),
        ("s", Kind::Timestamp, [Some(0), Some(1_700_000_000), Some(59), Some(60)]),
        ("f", Kind::Boolean, [Some(1), None, Some(0), Some(1)]),
        ("h", Kind::Text, [Some(0), Some(1), Some(1), None]),
    ];
    let described = columns.map(|(name, kind, cells)| {
        let cells = Cells::from_iter(cells);
        let cells = if kind == Kind::Text { cells.labelled(labels()) } else { cells };
        (Column::covering(name, kind, &cells), cells)
    });
    Table::new(described.into()).unwrap()
}

/// Compiles a query for a table with every kind of column, and answers it. Says whether it is served.
pub fn statement(data: &[u8]) -> bool {
    let (sql, table) = (String::from_utf8_lossy(data), table());
    let statement = match Statement::compile(&sql, "fuzz", table.schema()) {
        Ok(statement) => statement,
        Err(refusal) => {
            assert!(!refusal.to_string().contains(hs_text::is_unsafe));
            return false;
        }
    };
    // A date may be outside the calendar.
    let Ok(answer) = statement.query().evaluate(&table) else { return false };
    let rows = statement.rows(&answer).unwrap();
    assert!(rows.iter().all(|row| row.len() == statement.header().len()));
    assert!(statement.query().is_true(&[&table], &answer));
    true
}

#[cfg(test)]
mod tests {
    use hs_core::rng::{Rng, seeded};

    use super::statement;

    #[test]
    fn words_shuffled_between_served_queries_cause_no_panic() {
        let seeds = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fuzz/seeds/sql"));
        let mut seeds: Vec<_> =
            seeds.unwrap().map(|it| std::fs::read_to_string(it.unwrap().path()).unwrap()).collect();
        seeds.sort();
        assert!(seeds.iter().all(|sql| statement(sql.as_bytes())));
        let words: Vec<_> = seeds.iter().flat_map(|sql| sql.split_whitespace()).collect();
        let (mut rng, mut served) = (seeded(1), 0);
        for sql in seeds.iter().cycle().take(3000) {
            let mut changed: Vec<_> = sql.split_whitespace().collect();
            let [at, from] = [changed.len(), words.len()].map(|n| rng.next_u32() as usize % n);
            changed[at] = words[from];
            served += usize::from(statement(changed.join(" ").as_bytes()));
        }
        assert!(served > 100, "{served}");
    }
}
