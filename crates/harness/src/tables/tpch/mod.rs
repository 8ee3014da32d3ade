//! The tables and the 22 queries of TPC-H, a benchmark of the Transaction Processing Performance
//! Council. The queries are worded as DuckDB's `tpch` extension words them.
//!
//! ```
//! use hs_harness::tables::tpch;
//!
//! assert!(tpch::sql(14).contains("l_partkey = p_partkey"));
//! let tables = tpch::tables(14, 6000)?;
//! let names: Vec<_> = tables.iter().map(|(name, _)| *name).collect();
//! assert_eq!(names, ["part", "lineitem"]);
//! # Ok::<(), hs_query::Error>(())
//! ```

mod field;
mod schema;

use hs_query::{Error, Table, limits};

use self::field::Reader;
use self::schema::Generator;

macro_rules! queries {
    ($($number:literal)*) => { [$(include_str!(concat!("queries/q", $number, ".sql"))),*] };
}

const QUERIES: [&str; 22] = queries!(
    "01" "02" "03" "04" "05" "06" "07" "08" "09" "10" "11"
    "12" "13" "14" "15" "16" "17" "18" "19" "20" "21" "22"
);

/// The queries that are standard workloads.
pub const MEASURED: [u8; 12] = [1, 3, 4, 5, 6, 7, 8, 10, 12, 14, 18, 19];

/// The n at which the scale suite runs them: the scale factors 0.01 and 0.1.
pub const SIZES: [usize; 2] = [60_000, 600_000];

/// The name of a query's workload, in results and in `HS_BENCH_ONLY`.
pub fn workload(number: u8) -> String {
    format!("tpch-q{number}")
}

/// The text of a query.
///
/// # Panics
///
/// `number` is not from 1 to 22.
pub fn sql(number: u8) -> &'static str {
    assert!((1..=22).contains(&number), "TPC-H has the queries 1 to 22, and no query {number}");
    QUERIES[usize::from(number) - 1]
}

/// The tables that a query reads, by name, each with only the columns that it reads.
///
/// The scale factor is `n` / 6,000,000, so `lineitem` has about `n` rows. Ranges, keys and the
/// specification's sets of labels are declared. Other text is hidden, unless the query matches or
/// orders it and its labels are few enough to be public.
///
/// # Errors
///
/// `n` is 0, or more than a table may have.
///
/// # Panics
///
/// `number` is not from 1 to 22.
pub fn tables(number: u8, n: usize) -> Result<Vec<(&'static str, Table)>, Error> {
    if n > limits::ROWS {
        return Err(Error::OverLimit { what: "rows", allowed: limits::ROWS as u64 });
    }
    let reader = Reader { sql: sql(number), public: public_text(number) };
    let generator = Generator::new(n);
    let all = [
        ("region", generator.region(&reader)),
        ("nation", generator.nation(&reader)),
        ("supplier", generator.supplier(&reader)),
        ("customer", generator.customer(&reader)),
        ("part", generator.part(&reader)),
        ("partsupp", generator.partsupp(&reader)),
        ("orders", generator.orders(&reader)),
        ("lineitem", generator.lineitem(&reader)),
    ];
    let read = all.into_iter().filter(|(_, columns)| !columns.is_empty());
    read.map(|(name, columns)| Ok((name, Table::new(columns)?))).collect()
}

/// The free text that a query orders, or reads with `LIKE` or `substring`.
fn public_text(number: u8) -> &'static [&'static str] {
    match number {
        2 | 21 => &["s_name"],
        9 => &["p_name"],
        13 => &["o_comment"],
        16 => &["s_comment"],
        20 => &["p_name", "s_name"],
        22 => &["c_phone"],
        _ => &[],
    }
}

#[cfg(test)]
mod tests {
    use hs_query::Kind;

    use super::*;

    #[test]
    fn the_first_row_is_that_of_dbgen() {
        // At scale factor 0.01: 17|24710.35|0.04|0.02|N|O|1996-03-13
        let [(_, table)] = &tables(1, 60_000).unwrap()[..] else { panic!("it reads one table") };
        let cells: Vec<_> = (0..7).map(|column| table.cells(column).values()[0]).collect();
        assert_eq!(cells, [17, 2_471_035, 4, 2, 1, 1, 9568]);
        assert_eq!(table.schema().rows(), 60_175);
    }

    #[test]
    fn every_column_that_a_query_names_is_generated_and_no_other() {
        let prefixes = ["r_", "n_", "s_", "c_", "p_", "ps_", "o_", "l_"];
        let aliases = ["l_year", "o_year", "c_count", "c_orders"];
        for number in 1..=22 {
            let tables = tables(number, 3000).unwrap();
            let columns = tables.iter().flat_map(|(_, table)| table.schema().columns());
            let mut generated: Vec<_> = columns.map(|column| column.name.as_str()).collect();
            let mut named: Vec<_> = field::words(sql(number))
                .filter(|word| prefixes.iter().any(|prefix| word.starts_with(prefix)))
                .filter(|word| !aliases.contains(word))
                .collect();
            generated.sort_unstable();
            named.sort_unstable();
            named.dedup();
            assert_eq!(generated, named, "query {number}");
        }
    }

    #[test]
    fn a_key_fills_its_range_and_a_foreign_key_shares_it() {
        let tables = tables(3, 6000).unwrap();
        let [customer, orders, lineitem] = [0, 1, 2].map(|index| &tables[index].1);
        for (table, foreign) in [(customer, (orders, 1)), (orders, (lineitem, 0))] {
            let (key, foreign) =
                (&table.schema().columns()[0], &foreign.0.schema().columns()[foreign.1]);
            assert!(key.unique && !foreign.unique);
            assert_eq!(table.cells(0).values().last(), Some(&key.max));
            assert_eq!((foreign.min, foreign.max), (1, key.max));
        }
    }

    #[test]
    fn free_text_is_public_only_where_the_query_needs_it() {
        let phones = |number| {
            let tables = tables(number, 600).unwrap();
            let mut columns = tables.iter().flat_map(|(_, table)| table.schema().columns());
            columns.find(|column| column.name == "c_phone").unwrap().kind.clone()
        };
        assert_eq!(phones(10), Kind::Text);
        assert!(matches!(phones(22), Kind::Category(labels) if labels.len() == 15));
    }

    #[test]
    fn the_least_scale_is_cut_short_and_a_size_that_does_not_exist_is_refused() {
        assert_eq!(tables(5, 7).unwrap().last().unwrap().1.schema().rows(), 7);
        assert_eq!(tables(5, 0), Err(Error::EmptyTable));
        assert!(matches!(tables(5, usize::MAX), Err(Error::OverLimit { .. })));
    }
}
