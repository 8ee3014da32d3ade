//! A table with every kind of column, and queries that reach every part of a shape.

use hs_query::{Cells, Column, Kind, Table};

pub const PAY: usize = 1;
pub const BONUS: usize = 2;
pub const HOURS: usize = 3;
pub const CITY: usize = 6;

/// Seven rows, repeated or cut to this many.
pub fn table(rows: usize) -> Table {
    // −1 stands for a missing cell.
    let cells = |cells: [i64; 7]| -> Cells {
        cells.into_iter().cycle().take(rows).map(|cell| (cell != -1).then_some(cell)).collect()
    };
    let nullable = |column| Column { nullable: true, ..column };
    let teams = Kind::Category(["east", "north", "west"].map(String::from).into());
    let hours = Column { steps: false, ..Column::new("hours", Kind::Number(0), 5..=60) };
    let cities = ["Bern", "Lima", "Oslo", "Pune"].map(String::from).into();
    Table::new(vec![
        (nullable(Column::new("team", teams, 0..=2)), cells([2, 0, -1, 2, 0, 2, -1])),
        (Column::new("pay", Kind::Number(1), -40..=200), cells([120, -40, 35, 200, 35, 0, 77])),
        (nullable(Column::new("bonus", Kind::Number(0), 0..=16)), cells([16, -1, 3, 0, 9, -1, 3])),
        (hours, cells([40, 5, 60, 38, 20, 41, 12])),
        (Column::new("hired", Kind::Date, 20_000..=20_000), cells([20_000; 7])),
        (Column::new("seen", Kind::Timestamp, 0..=15), cells([3, 1, 4, 1, 5, 9, 2])),
        (Column::new("city", Kind::Text, 0..=0), cells([0, 1, 2, 3, 0, 1, 0]).labelled(cities)),
        (Column::new("remote", Kind::Boolean, 0..=1), cells([1, 0, 1, 1, 0, 1, 1])),
    ])
    .unwrap()
}

pub const TOTAL: &str = "SELECT sum(pay) FROM t";
pub const THRESHOLD: &str = "SELECT avg(pay) >= 6 FROM t";
pub const MEDIAN: &str = "SELECT median(pay) FROM t";
pub const BY_TEAM: &str = "SELECT team, sum(pay) FROM t WHERE pay >= 3 GROUP BY team";
pub const BY_CITY: &str = "SELECT city, count(*) FROM t GROUP BY city";
pub const MEDIANS: &str = "SELECT team, median(pay) FROM t GROUP BY team";
pub const CUT: &str = "SELECT city, sum(hours) FROM t GROUP BY city HAVING sum(hours) > 40 \
    ORDER BY avg(pay) DESC LIMIT 1 OFFSET 1";

pub const WITHOUT_GROUPS: [&str; 7] = [
    TOTAL,
    THRESHOLD,
    MEDIAN,
    "SELECT round(stddev_samp(pay), 2), var_pop(hours), corr(pay, hours) FROM t",
    "SELECT regr_slope(bonus, hours) FROM t \
        WHERE bonus IS NULL OR seen < TIMESTAMP '1970-01-01 00:00:04'",
    "SELECT avg(pay) > 7 OR NOT count(bonus) = 2 AND max(bonus) > 3 FROM t WHERE remote",
    "SELECT count(*), avg(pay) FROM t WHERE city IN ('Bern', 'Oslo', 'Rome')",
];

pub const WITH_GROUPS: [&str; 9] = [
    BY_TEAM,
    BY_CITY,
    MEDIANS,
    CUT,
    // No row counts, so there is no group.
    "SELECT team, sum(pay) FROM t WHERE pay >= 19 AND pay < 19.5 GROUP BY team",
    "SELECT bonus, hired, remote, avg(pay) FROM t GROUP BY bonus, hired, remote",
    "SELECT count(*) FROM t WHERE city <> 'Lima' GROUP BY city, remote",
    "SELECT team, count(bonus) = 2, quantile_disc(bonus, 0.5) > 3 FROM t GROUP BY team",
    "SELECT team FROM t GROUP BY team HAVING count(*) > 2",
];
