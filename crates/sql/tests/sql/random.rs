//! Seeded tables and queries.

use hs_core::rng::{Rng, seeded};
use hs_query::{Cells, Column, Kind, Table};

pub struct Random(Box<dyn Rng>);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Box::new(seeded(seed)))
    }

    fn below(&mut self, bound: u64) -> i64 {
        (self.0.next_u64() % bound) as i64
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.below(choices.len() as u64) as usize]
    }

    /// The values are few, so that there are ties. `wide` takes all 64 bits.
    pub fn table(&mut self, rows: usize, labels: usize) -> Table {
        let names = ["B", "a", "it's", "é"][..labels].iter().map(|&label| label.into()).collect();
        let mut column = |name, kind, one_null_in, cell: &dyn Fn(&mut Self) -> i64| {
            let mut draw = |_| (self.below(one_null_in) > 0).then(|| cell(self));
            let cells: Cells = (0..rows).map(&mut draw).collect();
            (Column::covering(name, kind, &cells), cells)
        };
        let wide = |it: &mut Self| match it.below(6) {
            0 => i64::MIN,
            1 => i64::MAX,
            _ => it.0.next_u64() as i64,
        };
        Table::new(vec![
            column("a", Kind::Number(0), u64::MAX, &|it| it.below(41) - 20),
            column("b", Kind::Number(2), 4, &|it| 25 * it.below(30) - 100),
            column("c", Kind::Number(0), 3, &|it| it.below(3)),
            column("wide", Kind::Number(0), 8, &wide),
            column("k", Kind::Category(names), 5, &|it| it.below(labels as u64)),
            column("d", Kind::Date, 6, &|it| 19_780 + it.below(5)),
            column("s", Kind::Timestamp, u64::MAX, &|it| 1_709_164_800 + 1800 * it.below(4)),
        ])
        .unwrap()
    }

    /// A column, and constants in, between and beyond its values.
    fn test(&mut self) -> String {
        let (column, constants): (_, &[_]) = match self.below(8) {
            0 | 1 => ("a", &["0", "-3", "7", "2.5", "-0.5", "20", "1000", "-1000", "NULL"]),
            2 | 3 => ("b", &["0", "1.25", "1.251", "-0.75", "-0.7499", "3", "99999"]),
            4 => (
                "wide",
                &["0", "9223372036854775807", "-9223372036854775808", "9223372036854775808"],
            ),
            5 => ("k", &["'a'", "'B'", "'it''s'", "'é'", "'b'", "''", "'zz'"]),
            6 => (
                "d",
                &[
                    "DATE '2024-02-29'",
                    "DATE '2024-03-01'",
                    "TIMESTAMP '2024-02-28 12:00:00'",
                    "DATE '1900-01-01'",
                ],
            ),
            _ => (
                "s",
                &[
                    "TIMESTAMP '2024-02-29 00:30:00'",
                    "TIMESTAMP '2024-02-29 00:59:59.5'",
                    "DATE '2024-02-29'",
                ],
            ),
        };
        let (one, other, not) =
            (self.pick(constants), self.pick(constants), self.pick(&["", "NOT"]));
        let operator = self.pick(&["=", "<>", "<", "<=", ">", ">="]);
        match self.below(7) {
            0 | 1 => format!("{column} {not} BETWEEN {one} AND {other}"),
            2 => format!("{column} {not} IN ({one}, {other})"),
            3 => format!("{column} IS {not} NULL"),
            4 => format!("{one} {operator} {column}"),
            _ => format!("{column} {operator} {one}"),
        }
    }

    fn condition(&mut self) -> String {
        match self.below(5) {
            0 => format!("{} AND {}", self.test(), self.test()),
            1 => format!("{} OR {}", self.test(), self.test()),
            2 => format!("NOT ({} {} {})", self.test(), self.pick(&["AND", "OR"]), self.test()),
            _ => self.test(),
        }
    }

    fn number(&mut self) -> String {
        let simple = ["a", "b", "c", "a * b", "a * (1 - b) + 0.5", "-a", "b * b - c"];
        match self.below(6) {
            0 => {
                let (test, then) = (self.test(), self.pick(&simple));
                format!("CASE WHEN {test} THEN {then} {} END", self.pick(&["", "ELSE 0", "ELSE b"]))
            }
            _ => self.pick(&simple).into(),
        }
    }

    fn aggregate(&mut self) -> String {
        let of_one = ["count", "sum", "avg", "var_samp", "var_pop", "stddev_samp", "stddev_pop"];
        let of_two = ["covar_samp", "covar_pop", "corr", "regr_slope", "regr_intercept", "regr_r2"];
        let any = ["a", "b", "c", "wide", "k", "d", "s"];
        let call = match self.below(10) {
            0 => self.pick(&["count(*)", "sum(wide)", "count(k)", "count(d)"]).into(),
            1 => format!("{}({})", self.pick(&["min", "max"]), self.pick(&any)),
            2 => {
                let share = self.pick(&["0", "0.25", "0.5", "0.9", "1"]);
                format!("quantile_disc({}, {share})", self.pick(&any))
            }
            // DuckDB cuts the median of decimals to their scale.
            3 => format!("median({})", self.pick(&["a", "c", "k", "d", "s"])),
            4 | 5 => format!("{}({}, {})", self.pick(&of_two), self.number(), self.number()),
            _ => format!("{}({})", self.pick(&of_one), self.number()),
        };
        match self.below(4) {
            0 => format!("{call} FILTER (WHERE {})", self.condition()),
            _ => call,
        }
    }

    fn output(&mut self) -> String {
        let exact = ["sum(a)", "sum(b)", "count(c)", "min(a)", "max(b)", "quantile_disc(c, 0.5)"];
        let rational = ["avg(b)", "sum(a * c) / sum(c)", "var_pop(a)", "avg(a) - avg(c)"];
        match self.below(8) {
            0 => {
                let (left, operator) = (self.pick(&exact), self.pick(&["=", "<>", "<", ">="]));
                format!("{left} {operator} {}", self.pick(&["0", "1", "2", "-20"]))
            }
            // The constants avoid ties, which floating point would settle by chance. DuckDB is
            // told that a quotient by 0 is NULL.
            1 => {
                let (left, operator) = (self.pick(&rational), self.pick(&["<", "<=", ">", ">="]));
                format!("{left} {operator} {}", self.pick(&["0.00137", "2.50137", "-1.00137"]))
            }
            2 => format!("{} * 2 - {}", self.pick(&exact), self.pick(&rational)),
            _ => self.aggregate(),
        }
    }

    /// Its rows have one order under any engine.
    pub fn query(&mut self) -> String {
        let keys = self.pick(&["", "", "k", "c", "d", "b", "k, c", "s, k"]);
        let outputs: Vec<_> = (0..=self.below(3)).map(|_| self.output()).collect();
        let filter =
            if self.below(3) > 0 { format!("WHERE {}", self.condition()) } else { "".into() };
        let body = format!("{} FROM t {filter}", outputs.join(", "));
        if keys.is_empty() {
            return format!("SELECT {body}");
        }
        let having =
            self.pick(&["", "", "HAVING count(*) > 1", "HAVING sum(b) > 2 OR min(c) IS NULL"]);
        let first = self.pick(&["", "", "count(*) DESC,", "sum(b),", "max(c) DESC NULLS FIRST,"]);
        let limit = self.pick(&["", "", "LIMIT 2", "LIMIT 3 OFFSET 1"]);
        format!("SELECT {keys}, {body} GROUP BY {keys} {having} ORDER BY {first} {keys} {limit}")
    }
}
