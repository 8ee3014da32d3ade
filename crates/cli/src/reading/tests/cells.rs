//! Cells that are more than a plain number.

use super::{follow, gives, read, stops};

#[test]
fn one_currency_needs_no_flag_and_two_stop() {
    for cells in [
        ["\"$1,300.50\"", "-$20", "0"],
        ["\"R$ 1.300,50\"", "R$ -20", "\"R$ 0,00\""],
        ["\"1 300,50\u{a0}€\"", "−20€", "0 €"],
        ["£1300.5", "(£20)", "£0"],
        ["$ 1300.5", "$ (20.00)", "$0"],
    ] {
        let rows = cells.map(|cell| format!("x,{cell}\n")).concat();
        gives(format!("shop,till\n{rows}"), "--column till", 1, &[13005, -200, 0]);
        gives(format!("shop,till\n{rows}"), "--column 2", 1, &[13005, -200, 0]);
    }
    gives("x,$4\ny,$6\n", "--column 2", 0, &[4, 6]);
    gives("Takings\nshop;till\nx;4,5 €\ny;6 €\n", "--column till", 1, &[45, 60]);
    for other in ["€6", "6", "A$6", "6%"] {
        stops(format!("till\n$4\n{other}\n"), "", &["line 3", "line 2", "\"$\"", "one unit"]);
    }
    stops("till\n1.300 €\n2.400 €\n", "", &["line 2", "--decimal"]);
    stops("till\n$000\n$4\n", "", &["line 2", "units"]);
    assert_eq!(read("till\n¥4\n", "").unwrap().columns[0].unit.as_deref(), Some("¥"));
}

#[test]
fn brackets_negate_unless_they_number_the_columns() {
    gives("day,net\na,80\nb,(12.5)\nc,\"(1,000.5)\"\n", "--column net", 1, &[800, -125, -10005]);
    gives("net\n(3)\n(4)\n9\n", "", 0, &[-3, -4, 9]);
    let numbered = "in,out\n(1),(2)\n5,6\n";
    stops(numbered, "--column out", &["line 2", "--skip-lines 2", "--header"]);
    gives(numbered, "--column out --skip-lines 2", 0, &[6]);
    gives(numbered, "--column out --header", 0, &[-2, 6]);
}

#[test]
fn percentages_do_not_mix_with_plain_numbers() {
    stops("rate\n12%\n0.4\n", "", &["line 3", "\"%\""]);
    stops("rate\n0.4\n12%\n", "", &["line 3", "no sign"]);
    for column in ["50%", "3"] {
        gives("mean,25%,50%\n1.5,2,3\n4,5,6\n", &format!("--column {column}"), 0, &[3, 6]);
    }
}

#[test]
fn a_word_for_missing_is_declared_and_counted() {
    let text = "runner,time\nA,DNF\nB,52\nC,dnf\nD,47\nE,ill\n";
    stops(text, "--column time --skip-missing", &["line 2", "--missing DNF"]);
    stops(text, "--column time --missing DNF", &["line 2", "missing value", "--skip-missing"]);
    for (text, column) in [(text, "time"), (text, "2"), (&text[12..], "2")] {
        let flags = format!("--column {column} --missing DNF --missing ill --skip-missing");
        let table = read(text, &flags).unwrap();
        assert_eq!((table.values(), table.skipped), (vec![52, 47], 3));
    }
    stops("v\n1\nno data\n", "", &["--missing='no data'"]);
    stops("v\n1\n--\n", "", &["--missing=-- "]);
    stops("v\n1\n$(date)\n", "", &["--missing='$(date)'"]);
    stops("v\n1\nit's\n", "", &["--missing TEXT"]);
}

#[test]
fn a_number_for_missing_matches_by_value() {
    for flag in ["--missing -999", "--missing -999.0", "--missing=-999.00"] {
        gives("depth\n3.25\n-999.0\n4\n-999\n", &format!("{flag} --skip-missing"), 2, &[325, 400]);
    }
    let doubtful = "v\n9.999\n2.5\n9999\n";
    stops(doubtful, "--missing 9999 --skip-missing", &["line 2", "--decimal"]);
    gives(doubtful, "--missing 9999 --skip-missing --decimal point", 3, &[9999, 2500]);
}

#[test]
fn what_flags_leave_out_or_round_is_reported() {
    let text = "Trial\nid,v\n,kg\na,1.25\n\nb,2\nc,ill\nd,4\n";
    for (lines, left_out) in [("3,7", 2), ("1,3,7", 2), ("3-7", 4), ("3,7,90-99", 2)] {
        let table = read(text, &format!("--column v --skip-lines {lines}")).unwrap();
        assert_eq!(table.left_out, left_out, "{lines}");
    }
    // Without its header the table has no names, and the rows above the first are still counted.
    assert_eq!(read("id,v\na,1\nb,2\nc,9\n", "--column 2 --skip-lines 1-3").unwrap().left_out, 3);
    assert_eq!(read("1\n2\n7\n", "--skip-lines 1").unwrap().left_out, 1);
    assert_eq!(read("v\n1.25\n2\n", "--round 1").unwrap().rounded, Some(1));
    // Whether rounding changed a value is a fact about the cells.
    assert_eq!(read("v\n1.25\n2\n", "--round 2").unwrap().rounded, Some(2));
    assert_eq!(read("v\n1.25\n2\n", "").unwrap().rounded, None);
}

#[test]
fn the_manuals_example_goes_as_it_says() {
    let repository = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    let file = |path| std::fs::read_to_string(format!("{repository}/{path}")).unwrap();
    let (text, manual) = (file("samples/takings.csv"), file("docs/tables.md"));
    let first = read(&text, "--column net").unwrap_err().to_string();
    assert!(manual.contains(&text) && manual.replace('\n', " ").contains(&first), "{first}");

    let flags = "--column net --missing closed --skip-missing";
    stops(&text, flags, &["--skip-lines 8"]);
    let table = read(&text, &format!("{flags} --skip-lines 8")).unwrap();
    assert_eq!((table.values(), table.skipped, table.left_out), (vec![12505, -451, 9800], 1, 1));
}

#[test]
fn one_column_is_rounded_as_the_advice_says_and_the_others_are_not() {
    let text = "net pay,a=b\n0.30000000000000004,0.125\n1234.5,2.5\n";
    let both = "--column 1 --column 2";
    let table = follow(text, both, "--round 'net pay=14'");
    assert_eq!((table.values(), table.rounded), (vec![3, 12345, 125, 2500], Some(14)));
    // A column's own places override the others', and the fewest are signed.
    let table = read(text, &format!("{both} --round 0 --round a=b=2")).unwrap();
    assert_eq!((table.values(), table.rounded), (vec![0, 1234, 12, 250], Some(0)));
    stops(text, "--column 2 --round 1=2", &["--column='net pay'"]);
    stops(text, "--column 2 --round 2=1 --round a=b=2", &["twice"]);
}
