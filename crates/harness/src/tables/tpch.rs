//! TPC-H's table `lineitem`, and its queries 1 and 6 with the specification's default constants.

use hs_query::{Cells, Column, Error, Kind};
use tpchgen::{distribution::Distributions, generators::LineItemGenerator, text::TextPool};

pub(super) const Q1: &str = "
    SELECT l_returnflag, l_linestatus,
        sum(l_quantity) AS sum_qty,
        sum(l_extendedprice) AS sum_base_price,
        sum(l_extendedprice * (1 - l_discount)) AS sum_disc_price,
        sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)) AS sum_charge,
        avg(l_quantity) AS avg_qty,
        avg(l_extendedprice) AS avg_price,
        avg(l_discount) AS avg_disc,
        count(*) AS count_order
    FROM t
    WHERE l_shipdate <= DATE '1998-12-01' - INTERVAL '90' DAY
    GROUP BY l_returnflag, l_linestatus
    ORDER BY l_returnflag, l_linestatus";

pub(super) const Q6: &str = "
    SELECT sum(l_extendedprice * l_discount) AS revenue
    FROM t
    WHERE l_shipdate >= DATE '1994-01-01'
        AND l_shipdate < DATE '1994-01-01' + INTERVAL '1' YEAR
        AND l_discount BETWEEN 0.06 - 0.01 AND 0.06 + 0.01
        AND l_quantity < 24";

/// At scale factor 1.
const ROWS: usize = 6_001_215;
const RETURN_FLAGS: [&str; 3] = ["A", "N", "R"];
const STATUSES: [&str; 2] = ["F", "O"];

/// The first `rows` rows at scale factor 1, in the seven columns that the two queries read.
pub(super) fn lineitem(rows: usize) -> Result<Vec<(Column, Cells)>, Error> {
    if rows > ROWS {
        return Err(Error::OverLimit { what: "rows of lineitem", allowed: ROWS as u64 });
    }
    // Only the comments come from the pool of text. The usual one, of 300 MB, would count towards
    // a scheme's memory.
    let distributions = Distributions::static_default();
    let text = TextPool::new(4096, distributions);
    let items =
        LineItemGenerator::new_with_distributions_and_text_pool(1.0, 1, 1, distributions, &text);

    let rank = |labels: &[&str], label: &str| {
        labels.iter().position(|known| *known == label).expect("TPC-H has no other label") as i64
    };
    let mut columns: [Vec<i64>; 7] = std::array::from_fn(|_| Vec::with_capacity(rows));
    for item in items.iter().take(rows) {
        let cells = [
            item.l_quantity,
            item.l_extendedprice.0,
            item.l_discount.0,
            item.l_tax.0,
            rank(&RETURN_FLAGS, item.l_returnflag),
            rank(&STATUSES, item.l_linestatus),
            item.l_shipdate.to_unix_epoch().into(),
        ];
        columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(cell));
    }

    let category = |labels: &[&str]| Kind::Category(labels.iter().map(|&l| l.into()).collect());
    // The ranges are the specification's. Shipping runs from 1992-01-02 to 1998-12-01.
    let described = [
        Column::new("l_quantity", Kind::Number(0), 1..=50),
        Column::new("l_extendedprice", Kind::Number(2), 0..=10_500_000),
        Column::new("l_discount", Kind::Number(2), 0..=10),
        Column::new("l_tax", Kind::Number(2), 0..=8),
        Column::new("l_returnflag", category(&RETURN_FLAGS), 0..=2),
        Column::new("l_linestatus", category(&STATUSES), 0..=1),
        Column::new("l_shipdate", Kind::Date, 8036..=10_561),
    ];
    let described = described.into_iter().zip(columns.map(Cells::from));
    Ok(described.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_row_is_that_of_dbgen() {
        // 17|21168.23|0.04|0.02|N|O|1996-03-13
        let cells: Vec<_> = lineitem(1).unwrap().iter().map(|(_, c)| c.values()[0]).collect();
        assert_eq!(cells, [17, 2_116_823, 4, 2, 1, 1, 9568]);
    }
}
