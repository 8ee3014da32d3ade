//! The sizes at which the suites run the standard workloads on tables.

use super::settings::Suite;
use super::table_family::TableFamily;
use crate::tables::{TableWorkload, tpch};

pub(super) fn families() -> Vec<TableFamily> {
    let of_one_table = TableWorkload::ALL.into_iter().filter_map(of_one_table);
    of_one_table.chain(tpch::MEASURED.map(of_tpch)).chain(in_parts()).collect()
}

fn in_parts() -> [TableFamily; 2] {
    let family = |name, workload: TableWorkload| {
        TableFamily::new(name, move |n| workload.table(n), move |s| workload.compile(s))
            .one_thread()
    };
    let signers = family("signers-10", TableWorkload::TpchQ1).in_parts(10, 10);
    let parts = family("parts-365", TableWorkload::Variance).in_parts(365, 1);
    [signers.sizes(Suite::Scale, &[600_000]), parts.sizes(Suite::Scale, &[1_000_000])]
}

fn of_one_table(workload: TableWorkload) -> Option<TableFamily> {
    use TableWorkload::*;
    let [smoke, default, scale]: [&[usize]; 3] = match workload {
        Variance | Median => [&[], &[1000], &[10_000, 100_000, 1_000_000]],
        PrivateAverage => [&[5], &[40], &[40, 10_000]],
        TpchQ1Undeclared => [&[], &[1000], &[600_000]],
        Groups4 | Groups1000 | GroupsHaving => [&[], &[], &[100_000]],
        GroupsMedian => [&[], &[1000], &[50_000]],
        // They run with the other queries of TPC-H.
        TpchQ1 | TpchQ6 => return None,
    };
    let (table, compile) = (move |n| workload.table(n), move |s: &_| workload.compile(s));
    let family = TableFamily::new(workload.name(), table, compile);
    Some(
        family.sizes(Suite::Smoke, smoke).sizes(Suite::Default, default).sizes(Suite::Scale, scale),
    )
}

fn of_tpch(number: u8) -> TableFamily {
    let [small, large] = tpch::SIZES;
    let tables = move |n| tpch::tables(number, n);
    let family = TableFamily::in_sql(&tpch::workload(number), tables, tpch::sql(number))
        .sizes(Suite::Scale, &tpch::SIZES);
    // A proof takes seconds, so only one scan and one join show the gain from more threads.
    match number {
        // Other provers' times are published at 240,000 rows.
        1 => family.sizes(Suite::Scale, &[small, 240_000, large]),
        3 => family,
        6 => family.one_thread(),
        _ => family.one_thread().sizes(Suite::Default, &[]),
    }
}
