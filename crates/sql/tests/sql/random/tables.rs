//! Three tables to join. Their columns have the same names, and differ in all else.

use hs_query::{Cells, Column, Kind, Table};

use super::Random;
use crate::database::Database;

/// In the order of code points.
const LABELS: [&str; 7] = ["", " ab ", "Ab", "B", "a", "it's", "é"];
/// 2023-12-31, 2024-01-31, 2024-02-29, 2024-03-01, 2024-03-31 and 1969-12-31.
const DAYS: [i64; 6] = [19_722, 19_753, 19_782, 19_783, 19_813, -1];
/// Most times are at midnight, so that they equal dates.
const SECONDS: [i64; 5] = [0, 0, 0, 1800, 86_399];
const MICROSECONDS: [i64; 5] = [0, 0, 0, 250_000, 999_999];

impl Random {
    /// `x`, `y` and `z`, with so many rows. `x.id` is always a declared key.
    pub fn tables(&mut self, rows: [usize; 3]) -> Database {
        let named = ["x", "y", "z"].into_iter().zip(rows);
        Database(named.map(|(name, rows)| (name, self.joinable(rows, name == "x"))).collect())
    }

    fn joinable(&mut self, rows: usize, has_key: bool) -> Table {
        let (scale, first_id) = (self.below(3) as u32, self.below(4) - 1);
        let mut ids: Vec<_> = (first_id..first_id + rows as i64).collect();
        ids.rotate_left(self.below(rows as u64) as usize);
        let (mut id, ids) = self.described("id", Kind::Number(0), ids.into());
        id.unique = has_key || self.one_in(2);

        let (public, hidden) = (self.labels(), self.labels());
        let (public_count, hidden_count) = (public.len() as u64, hidden.len() as u64);
        let mut column = |name, kind, cell: &dyn Fn(&mut Self) -> i64| {
            let has_nulls = name != "n" && !self.one_in(3);
            let draw = |_| (!has_nulls || !self.one_in(4)).then(|| cell(self));
            let cells = (0..rows).map(draw).collect();
            self.described(name, kind, cells)
        };
        let second = |it: &mut Self| it.pick(&DAYS) * 86_400 + it.pick(&SECONDS);
        let mut columns = vec![
            (id, ids),
            column("j", Kind::Number(0), &|it| it.below(5)),
            // Halves, where the scale allows them.
            column("m", Kind::Number(scale), &|it| (it.below(8) - 2) * 10_i64.pow(scale) / 2),
            column("n", Kind::Number(0), &|it| it.below(31) - 15),
            column("p", Kind::Number(2), &|it| 25 * it.below(30) - 300),
            column("k", Kind::Category(public), &|it| it.below(public_count)),
            column("d", Kind::Date, &|it| it.pick(&DAYS)),
            column("s", Kind::Timestamp, &second),
            column("u", Kind::FineTimestamp, &|it| second(it) * 1_000_000 + it.pick(&MICROSECONDS)),
            column("f", Kind::Boolean, &|it| it.below(2)),
        ];
        let (text, cells) = column("h", Kind::Text, &|it| it.below(hidden_count));
        // Where the grammar's subqueries have it, for a UNION with a table.
        columns.insert(6, (text, cells.labelled(hidden)));
        Table::new(columns).unwrap()
    }

    /// All of them, so that two lists are equal, or only some.
    fn labels(&mut self) -> Vec<String> {
        let has_all = self.one_in(3);
        let kept = LABELS.into_iter().filter(|&label| has_all || label == "a" || self.one_in(2));
        kept.map(String::from).collect()
    }

    /// With the range of its type or a narrow one, and with or without a calendar.
    fn described(&mut self, name: &str, kind: Kind, cells: Cells) -> (Column, Cells) {
        let has_range = matches!(kind, Kind::Number(_)) || kind.tick().is_some();
        let mut column = Column::covering(name, kind, &cells);
        column.calendar &= self.one_in(2);
        let present = || (0..cells.values().len()).filter_map(|row| cells.get(row));
        if has_range && self.one_in(2) {
            column.min = present().min().unwrap_or(0) - self.below(3);
            column.max = present().max().unwrap_or(0) + self.below(3);
        }
        (column, cells)
    }
}
