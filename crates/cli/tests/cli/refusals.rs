//! What a proof cannot show without showing more is refused, with advice that works.

use serde_json::json;

use crate::parties::{Parties, SMALL, TABLE};

#[test]
fn hidden_labels_have_no_order_in_a_proof() {
    let parties = Parties::with_table(TABLE, "--column rain --category plot");
    let ordering = [
        ("SELECT count(*) FROM t WHERE plot < 'p'", "2"),
        ("SELECT max(plot) FROM t", "west"),
        ("SELECT plot FROM t GROUP BY plot ORDER BY plot LIMIT 1", "east, low"),
    ];
    for (sql, _) in ordering {
        let refusal = parties.eval_query(sql).fails(2, "use =, <> or IN, order by something else");
        refusal.fails(2, "--public-category");
        assert!(!parties.server.path("proof").exists());
    }
    for (sql, first) in [
        ("SELECT count(*) FROM t WHERE plot IN ('east, low', 'north')", "2"),
        ("SELECT plot FROM t GROUP BY plot ORDER BY sum(rain) LIMIT 1", "south"),
        ("SELECT plot FROM t GROUP BY plot ORDER BY plot DESC", "west"),
    ] {
        assert_eq!(parties.answered(sql)["rows"][0], json!([first]), "{sql}");
    }
    parties.sign("--column rain --public-category plot");
    for (sql, cell) in ordering {
        assert_eq!(parties.answered(sql)["rows"], json!([[cell]]), "{sql}");
    }
}

#[test]
fn a_root_plus_a_number_must_be_rounded() {
    let parties = Parties::with_table(TABLE, "--column rain");
    let refusal = parties.eval_query("SELECT avg(rain) + stddev(rain) FROM t");
    refusal.fails(2, "put it in round(…, 6), or select the parts");
    let rounded = parties.answered("SELECT round(avg(rain) + stddev(rain), 6) FROM t");
    assert_eq!(rounded["rows"], json!([["3.851587"]]));
    let parts = parties.answered("SELECT avg(rain), stddev(rain) FROM t");
    assert!(parts["rows"][0][1].as_str().unwrap().starts_with("2.101586702153"), "{parts}");
}

#[test]
fn several_roots_must_each_be_rounded() {
    let parties = Parties::with_table(TABLE, "--column rain --column yield");
    for sum in ["stddev(rain) + stddev(yield)", "round(stddev(rain) + stddev(yield), 6)"] {
        parties.eval_query(&format!("SELECT {sum} FROM t")).fails(2, "put each in round(…, 6)");
    }
    let sql = "SELECT round(stddev(rain), 6) + round(stddev(yield), 6), \
        stddev(rain) < stddev(yield) FROM t";
    assert_eq!(parties.answered(sql)["rows"], json!([["130.188472", true]]));
}

#[test]
fn a_program_reads_no_column_that_allows_nulls() {
    let parties = Parties::new(SMALL);
    parties.sign("--column rain --keep-missing");
    parties.try_eval("'x[3]'").fails(2, "may have NULLs").fails(2, "sign with --skip-missing");
    parties.sign("--column rain --skip-missing");
    assert_eq!(parties.proved("'x[3]'")["exact"], "4/1");
}
