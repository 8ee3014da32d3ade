//! Queries on one table, with every statistic, claims, roots and numbers of 64 bits.

use hs_query::{Cells, Column, Kind, Table};

use super::{Asked, CUTS, Random};

const ORDERINGS: &[&str] = &["<", "<=", ">", ">="];
const COMPARISONS: &[&str] = &["=", "<>", "<", "<=", ">", ">="];
/// Numbers that DuckDB has exactly.
const EXACT: &[&str] = &[
    "sum(a)",
    "sum(b)",
    "count(c)",
    "count(*)",
    "min(a)",
    "max(b)",
    "quantile_disc(c, 0.5)",
    "max(b) - min(b)",
    "sum(a) * min(c)",
];
/// DuckDB is told that a quotient by 0 is NULL.
const FRACTIONS: &[&str] = &[
    "avg(b)",
    "sum(a * c) / sum(c)",
    "var_pop(a)",
    "avg(a) - avg(c)",
    "median(a) / min(b)",
    "covar_samp(a, b)",
];
const ROOTS: &[&str] =
    &["stddev_samp(a)", "stddev_pop(b)", "-stddev_pop(c)", "stddev_samp(b) * min(a)"];
/// Their products do not fit in a field element.
const WIDE: &[&str] =
    &["avg(wide)", "var_samp(wide)", "stddev_pop(wide)", "sum(wide) / var_pop(a)"];
/// These avoid ties, which floating point would settle by chance.
const ODD: &[&str] = &["0.0000137", "2.5000137", "-1.0000137"];

impl Random {
    /// The values are few, so that there are ties. `wide` takes all 64 bits. `k` has public
    /// labels and `h` hidden ones. In half of the tables, `a`, `b` and `c` have declared ranges.
    pub fn table(&mut self, rows: usize, labels: usize) -> Table {
        let is_declared = self.below(2) == 0;
        let names: Vec<String> =
            ["B", "a", "it's", "é"][..labels].iter().map(|&label| label.into()).collect();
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
        let mut columns = vec![
            column("a", Kind::Number(0), u64::MAX, &|it| it.below(41) - 20),
            column("b", Kind::Number(2), 4, &|it| 25 * it.below(30) - 100),
            column("c", Kind::Number(0), 3, &|it| it.below(3)),
            column("wide", Kind::Number(0), 8, &wide),
            column("k", Kind::Category(names.clone()), 5, &|it| it.below(labels as u64)),
            column("d", Kind::Date, 6, &|it| 19_780 + it.below(5)),
            column("s", Kind::Timestamp, u64::MAX, &|it| 1_709_164_800 + 1800 * it.below(4)),
            column("f", Kind::Boolean, 4, &|it| it.below(2)),
        ];
        let (text, cells) = column("h", Kind::Text, 5, &|it| it.below(labels as u64));
        columns.push((text, cells.labelled(names)));
        if is_declared {
            for ((column, _), range) in columns.iter_mut().zip([(-20, 20), (-100, 625), (0, 2)]) {
                (column.min, column.max) = range;
            }
        }
        Table::new(columns).unwrap()
    }

    /// A column, and constants in, between and beyond its values.
    fn test(&mut self) -> String {
        let (column, constants): (_, &[_]) = match self.below(11) {
            8 => return self.truth_test().into(),
            9 | 10 => return self.text_test(),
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
        let operator = self.pick(COMPARISONS);
        match self.below(7) {
            0 | 1 => format!("{column} {not} BETWEEN {one} AND {other}"),
            2 => format!("{column} {not} IN ({one}, {other})"),
            3 => format!("{column} IS {not} NULL"),
            4 => format!("{one} {operator} {column}"),
            _ => format!("{column} {operator} {one}"),
        }
    }

    fn truth_test(&mut self) -> &'static str {
        self.pick(&["f", "NOT f", "f = FALSE", "f <> TRUE", "f IS NULL", "f > FALSE"])
    }

    fn text_test(&mut self) -> String {
        let labels = ["'a'", "'B'", "'it''s'", "'é'", "'b'", "''", "'zz'", "NULL"];
        let not = self.pick(&["", "NOT"]);
        match self.below(5) {
            0 => format!("h IS {not} NULL"),
            1 | 2 => {
                let list: Vec<_> = (0..=self.below(7)).map(|_| self.pick(&labels)).collect();
                format!("h {not} IN ({})", list.join(", "))
            }
            _ => format!("h {} {}", self.pick(&["=", "<>"]), self.pick(&labels)),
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
        let any = ["a", "b", "c", "wide", "k", "d", "s", "f"];
        let call = match self.below(10) {
            0 => self.pick(&["count(*)", "sum(wide)", "count(k)", "count(d)", "count(h)"]).into(),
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

    fn rounded(&mut self) -> String {
        let (places, odd) = (self.pick(&["", ", 0", ", 1", ", 3", ", -1"]), self.pick(ODD));
        let number = match self.below(5) {
            0 | 1 => format!("({}) * {}", self.pick(EXACT), self.pick(&["1", "0.5", "-2.5"])),
            2 => format!("{} + {odd}", self.pick(FRACTIONS)),
            3 => format!("{odd} - ({})", self.pick(ROOTS)),
            _ => format!("{} + {} + {odd}", self.pick(ROOTS), self.pick(FRACTIONS)),
        };
        format!("round({number}{places})")
    }

    fn comparison(&mut self) -> String {
        let (any, ordering, odd) = (self.pick(COMPARISONS), self.pick(ORDERINGS), self.pick(ODD));
        match self.below(10) {
            0 => {
                format!("{} {any} {}", self.pick(EXACT), self.pick(&["0", "1", "2", "-20", "NULL"]))
            }
            1 => format!("{} {any} {}", self.pick(EXACT), self.pick(EXACT)),
            2 => format!("{} {ordering} {odd}", self.pick(FRACTIONS)),
            3 => format!("{} + {odd} {ordering} {}", self.pick(ROOTS), self.pick(FRACTIONS)),
            4 => format!("stddev_samp(a) {ordering} {odd} * stddev_pop(b)"),
            5 => {
                format!("{} {ordering} {}", self.pick(WIDE), self.pick(&["1e18", "-1e18", "3e37"]))
            }
            6 => format!("{} {any} 1", self.rounded()),
            7 => {
                let subjects = self.pick(&[EXACT, FRACTIONS, ROOTS]);
                format!("({}) IS {} NULL", self.pick(subjects), self.pick(&["", "NOT"]))
            }
            _ => self
                .pick(&[
                    "count(*) > 1",
                    "max(f)",
                    "min(k) < 'b'",
                    "max(k) IN ('a', 'é')",
                    "median(d) >= DATE '2024-02-29'",
                    "min(d) < max(s)",
                    "max(wide) > min(wide)",
                    "median(a) BETWEEN -5 AND 5.5",
                ])
                .into(),
        }
    }

    /// A condition on a group with these keys.
    fn claim(&mut self, keys: &[&str]) -> String {
        let connective = self.pick(&["AND", "OR", "OR"]);
        match self.below(6) {
            0 | 1 => format!("{} {connective} {}", self.comparison(), self.comparison()),
            2 => format!("NOT ({} {connective} {})", self.comparison(), self.comparison()),
            3 if keys.contains(&"h") => self.text_test(),
            3 if keys.contains(&"f") => self.truth_test().into(),
            3 if keys.contains(&"c") => "c * count(*) > 1 OR c IS NULL".into(),
            _ => self.comparison(),
        }
    }

    fn output(&mut self, keys: &[&str]) -> String {
        match self.below(10) {
            0..3 => self.claim(keys),
            3 => format!("({}) * 2 - {}", self.pick(EXACT), self.pick(FRACTIONS)),
            4 | 5 => self.rounded(),
            6 => {
                let wide = self.pick(&[WIDE, &["corr(wide, a)"]]);
                let wide = self.pick(wide);
                if self.below(2) == 0 { wide.into() } else { format!("round({wide}, 12)") }
            }
            _ => self.aggregate(),
        }
    }

    fn sort_key(&mut self, keys: &[&'static str]) -> String {
        let key = match self.below(6) {
            0 | 1 if !keys.is_empty() => self.pick(keys).into(),
            2 => self
                .pick(&["avg(a)", "median(c)", "sum(wide)", "max(k)", "min(d)", "sum(a) / sum(c)"])
                .into(),
            3 => self.rounded(),
            4 => format!("({})", self.comparison()),
            _ => self.pick(EXACT).into(),
        };
        let direction = self.pick(&["", "DESC"]);
        format!("{key} {direction} {}", self.pick(&["", "NULLS FIRST", "NULLS LAST"]))
    }

    pub fn statistics(&mut self) -> Asked {
        let group_by = self
            .pick(&["", "", "", "k", "h", "h", "c", "d", "b", "f", "wide", "k, c", "s, h", "f, h"]);
        let keys: Vec<_> = group_by.split_terminator(", ").collect();
        let mut outputs =
            Vec::from_iter(keys.iter().filter(|_| self.below(5) > 0).map(|&key| key.to_owned()));
        let prints_text = outputs.contains(&"h".into());
        outputs.extend((0..=self.below(2)).map(|_| self.output(&keys)));

        let mut body = format!("{} FROM t", outputs.join(", "));
        if self.below(2) == 0 {
            body += &format!(" WHERE {}", self.condition());
        }
        if !keys.is_empty() {
            body += &format!(" GROUP BY {group_by}");
        }
        if self.below(3) == 0 {
            body += &format!(" HAVING {}", self.claim(&keys));
        }
        if keys.is_empty() && self.below(4) > 0 {
            return asked(&body, "", "");
        }

        let cut = self.pick(CUTS);
        // Only the verifier can order hidden text.
        let is_ordered = |key: &&str| *key != "h" || (prints_text && cut.is_empty());
        let ordered: Vec<_> = keys.into_iter().filter(is_ordered).collect();
        let order: Vec<_> = (0..self.below(4)).map(|_| self.sort_key(&ordered)).collect();
        let order_by =
            if order.is_empty() { "".into() } else { format!("ORDER BY {}", order.join(", ")) };
        asked(&body, &order_by, cut)
    }
}

/// `body` runs from after `SELECT` up to `ORDER BY`.
fn asked(body: &str, order_by: &str, cut: &'static str) -> Asked {
    let sql = format!("SELECT {body} {order_by} {cut}");
    let ranked = format!("SELECT dense_rank() OVER ({order_by}), {body} {order_by}");
    Asked { sql, ranked, cut }
}
