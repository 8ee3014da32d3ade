//! Files with two readings. Each stops, and its advice leads to either one.

use hs_reader::{Kind, Table};

use super::{Purpose, Request, follow, gives, read, read_quietly, stops};

fn labels(table: &Table) -> Vec<&str> {
    let column = &table.columns[0];
    let Kind::Category(labels) = &column.kind else { panic!("{column:?}") };
    let label = |(row, place): (usize, &i64)| match column.nulls.contains(&row) {
        true => "NULL",
        false => labels[*place as usize].as_str(),
    };
    column.values.iter().enumerate().map(label).collect()
}

#[test]
fn a_far_off_run_of_nines_is_a_number_or_missing() {
    for (cell, spelled, as_data) in [
        ("-9999", " -9999", vec![21, -9999, 8]),
        ("99", " 99", vec![21, 99, 8]),
        ("-999.0", "=-999.0", vec![21, -999, 8]),
        ("-99,9", "=-99,9", vec![210, -999, 80]),
        ("(999)", "='(999)'", vec![21, -999, 8]),
    ] {
        let text = format!("site;depth\na;21\nb;{cell}\nc;8\n");
        let follow = |flags, advice: String| follow(&text, flags, &advice).values();
        assert_eq!(follow("--column 2", format!("--literal{spelled}")), as_data);
        assert_eq!(
            follow("--column 2", format!("--missing{spelled} with --skip-missing")),
            [21, 8]
        );
        assert_eq!(follow("--column 2 --keep-missing", format!("--missing{spelled}")), [21, 0, 8]);
    }
    gives("v\n3\n-9999.0\n", "--literal=-9999", 0, &[3, -9999]);
    stops("v\n3\n-9999\n", "--literal -9999 --missing -9999.0", &["both"]);
}

#[test]
fn nothing_hides_a_run_of_nines() {
    stops("flow\n40000\n-9999\n7\n", "", &["line 3", "--literal"]);
    stops("v\n2\n-9999\n-9999.9\n", "", &["line 3", "--literal"]);
    stops("v\n2\n-999.9\n", "--round 0", &["line 3", "--literal=-999.9"]);
    stops("v\n2%\n999%\n", "--percent fraction", &["line 3", "--literal"]);
    stops("v\n2\n9999\n-999\n", "--literal 9999", &["line 4", "--literal -999"]);
    gives("mark\n71\n99\n64\n", "", 0, &[71, 99, 64]);
    gives("price\n9.99\n1.5\n", "", 2, &[999, 150]);
    gives("price\n990\n15\n", "", 0, &[990, 15]);
}

#[test]
fn a_weight_cannot_be_missing() {
    let weights = read_quietly(&b"w\n1\n999\n"[..], &Request::default(), Purpose::Weights);
    let message = weights.unwrap_err().to_string();
    assert!(message.contains("--literal 999") && !message.contains("--missing"), "{message}");
}

#[test]
fn na_and_its_kin_are_labels_or_missing() {
    for (cell, spelled) in
        [("NA", " NA"), ("None", " None"), ("-", "=-"), ("\\N", "='\\N'"), ("—", "='—'")]
    {
        let (text, flags) = (format!("land\nPE\n{cell}\n"), "--category land --keep-missing");
        assert_eq!(labels(&follow(&text, flags, &format!("--literal{spelled}"))), ["PE", cell]);
        assert_eq!(labels(&follow(&text, flags, &format!("--missing{spelled}"))), ["PE", "NULL"]);
    }
    let both =
        read("element\nNa\nNA\n", "--category element --literal Na --missing NA --keep-missing");
    assert_eq!(labels(&both.unwrap()), ["Na", "NULL"]);
    // Among numbers it can only be missing.
    let flags = "--category land --column v --literal NA --skip-missing";
    assert_eq!(read("land,v\nNA,4\nPE,NA\n", flags).unwrap().values(), [4, 0]);
}

#[test]
fn a_first_zero_unlike_the_rest_is_a_name_or_data() {
    for (text, values) in
        [("0\n3.5\n8.25\n", vec![350, 825]), ("0\n170\n165\n182\n", vec![170, 165, 182])]
    {
        for flags in ["", "--column 1"] {
            assert_eq!(follow(text, flags, "--header").values(), values);
            assert_eq!(follow(text, flags, "--no-header").values(), [&[0], &values[..]].concat());
        }
    }
    gives("0\n3\n8\n1\n", "", 0, &[0, 3, 8, 1]);
    gives("0.0\n3.5\n8.5\n", "", 1, &[0, 35, 85]);
}

#[test]
fn quotes_that_join_rows_are_ditto_marks_or_one_cell() {
    let text = "farm,eggs\nHill,30\n\",12\n\",9\nDale,4\n";
    stops(text, "--column eggs", &["lines 3 to 4"]);
    assert_eq!(follow(text, "--column eggs", "--quote none").values(), [30, 12, 9, 4]);
    assert_eq!(follow(text, "--column eggs", "--quote double").values(), [30, 9, 4]);
    let words = "farm,hen\nHill,Ada\n\",Bea\n\",Cleo\n";
    assert_eq!(labels(&follow(words, "--category hen", "--quote none")), ["Ada", "Bea", "Cleo"]);
    let one = "farm,eggs\nHill,30\n\",12\nDale,4\n";
    assert_eq!(follow(one, "--column eggs", "--quote none").values(), [30, 12, 4]);
    gives("farm,eggs\n\"Hill,\nupper\",30\n", "--column eggs", 0, &[30]);
    gives("farm,eggs\n'Hill, upper',30\n", "--column eggs --quote single", 0, &[30]);

    let table = follow(one, "--category farm --quote none", "--literal='\"'");
    assert_eq!(labels(&table), ["Hill", "\"", "Dale"]);
}

#[test]
fn a_percentage_is_points_or_a_fraction() {
    let text = "rate\n0\n2.5%\n-30 %\n(1%)\n";
    stops(text, "", &["line 3"]);
    for (advice, scale) in [("--percent points", 1), ("--percent fraction", 3)] {
        let table = follow(text, "", advice);
        assert_eq!((table.columns[0].scale, table.values()), (scale, vec![0, 25, -300, -10]));
    }
}

#[test]
fn an_empty_row_among_nulls_is_a_row_or_none() {
    let flags = "--column v --keep-missing";
    for (text, null) in [("v\n1\n\n2\n", 1), ("v,w\n1,1\n,\n2,2\n\n", 1), ("v,w\n1,1\n2,2\n,\n", 2)]
    {
        let kept = follow(text, flags, "--empty-rows keep");
        assert_eq!((kept.rows(), &kept.columns[0].nulls), (3, &vec![null]));
        assert_eq!(follow(text, flags, "--empty-rows skip").values(), [1, 2]);
        gives(text, "--column v", 0, &[1, 2]);
    }
    gives("v\n1\n2\n\n", flags, 0, &[1, 2]);
    assert_eq!(read("v\n1\n\"\"\nNA\n", flags).unwrap().columns[0].nulls, [1, 2]);
}

#[test]
fn dates_in_doubt_get_each_format_that_fits() {
    let text = "day\n02/03/1970\n01/02/1970\n";
    assert_eq!(follow(text, "--date day", "--date-format '%d/%m/%Y'").values(), [60, 31]);
    assert_eq!(follow(text, "--date day", "--date-format '%m/%d/%Y'").values(), [33, 1]);
    let short = follow(
        "day\n01/02/70 10:00\n01/31/70 10:00\n",
        "--date day",
        "--date-format '%m/%d/%y %H:%M'",
    );
    assert_eq!(short.values(), [122_400, 2_628_000]);
    let (two, flags) = ("a,b\n02/03/1970,13.01.70\n", "--date a --date b --date-format %d/%m/%Y");
    assert_eq!(follow(two, flags, "--date-format '%d.%m.%y'").values(), [60, 12]);

    let unknown = "day\n1970-01-02\n0000-00-00\n";
    stops(unknown, "--date day", &["line 3", "--date-format"]);
    assert_eq!(follow(unknown, "--date day --skip-missing", "--missing 0000-00-00").values(), [1]);
    stops("day\n2026-01-05T10:00[Asia/Tokyo]\n", "--date day", &["zone", "offset"]);
    stops("v\n1\n", "--date-format %d/%m/%Y", &["none is chosen"]);
}

#[test]
fn advice_on_a_word_fits_its_column_and_the_flags_given() {
    let text = "Staff\n\nteam,hired,pay\nlab,1970-01-02,inf\nshop,1970-01-03,4\nlab,1970-01-04,6\n";
    let message = |flags| read(text, flags).unwrap_err().to_string();
    assert!(message("--column team").contains("--category"));
    assert_eq!(labels(&read(text, "--category team").unwrap()), ["lab", "shop", "lab"]);
    assert!(message("--column hired").contains("--date"));
    gives(text, "--date hired", 0, &[1, 2, 3]);
    let advice = message("--column pay --skip-missing");
    assert!(!["--category", "--date", "--keep-missing"].iter().any(|it| advice.contains(it)));
    assert_eq!(follow(text, "--column pay --skip-missing", "--missing inf").values(), [4, 6]);
}
