//! The forms in which a plain table of numbers is saved.

use super::{follow, gives, read, stops};

const CLEAN: &str = "item,día,kg\n\"nuts, salted\",1,2.5\nrice,2,-10.25\ntea,3,7\n";
const KG: [i64; 3] = [250, -1025, 700];

#[test]
fn saved_forms_give_the_clean_result_by_name_and_by_number() {
    let semicolons = "item;día;kg\nnuts, salted;1;2,5\nrice;2;-10,25\ntea;3;7\n";
    let forms = [
        CLEAN.to_owned(),
        semicolons.to_owned(),
        semicolons.replace(';', "\t"),
        format!("sep=;\n{semicolons}"),
        format!("Stock, May 2026\n\n{semicolons}"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n\n  \n,,\n"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace("kg", " KG "),
        CLEAN.replace("2.5", "+25e-1").replace("-10.25", "−1.025E+01").replace('7', " \"7.000\""),
        CLEAN.replace("rice", "\"ri\nce \"\"x\"\"\"").replace("tea", "5\" tea"),
        format!("Stock\n{CLEAN}"),
        format!("Stock, 2026\n{CLEAN}"),
        format!("Stock,,\n,,\nGoods,,Amounts\n{CLEAN}"),
        format!("# Exported: 2026-01-02\n# Rows: 3\n{CLEAN}"),
        format!("```csv\n{CLEAN}```\n"),
    ];
    for form in forms {
        gives(&form, "--column kg", 2, &KG);
        gives(&form, "--column 3", 2, &KG);
    }
}

#[test]
fn encodings_keep_accented_names() {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
        text.encode_utf16().flat_map(unit).collect()
    };
    let marked = format!("\u{feff}{CLEAN}");
    for form in [utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes)] {
        gives(form, "--column DÍA", 0, &[1, 2, 3]);
    }
    gives(CLEAN.replace('í', "i\u{301}"), "--column DÍA", 0, &[1, 2, 3]);
    let latin: Vec<u8> = CLEAN.chars().map(|latin| latin as u8).collect();
    for (form, advice) in [
        (utf16(CLEAN, u16::to_le_bytes), "--encoding utf-16le"),
        (utf16(CLEAN, u16::to_be_bytes), "--encoding utf-16be"),
        (latin, "--encoding windows-1252"),
    ] {
        for flags in ["--column DÍA", "--column 2"] {
            assert_eq!(follow(&form, flags, advice).values(), [1, 2, 3]);
        }
    }
    gives(b"\x95\x5c\n5\n", "--column 表 --encoding shift_jis", 0, &[5]);
    gives("\u{feff}вес\n5\n", "--column вес --encoding windows-1251", 0, &[5]);
    stops(b"\x7fELF\x02\0", "", &["binary file"]);
}

#[test]
fn a_bad_byte_stops_only_where_it_is_chosen() {
    let text = b"Caf\xe9s\n\nowner,cups,ann\xe9e,till\nNo\xebl,4,1,\xa35\nIn\xe8s,7,2,\xa36\n";
    gives(text, "--column cups", 0, &[4, 7]);
    let labels = follow(text, "--category owner", "--encoding windows-1252").columns.remove(0);
    assert_eq!(labels.kind, hs_reader::Kind::Category(vec!["Inès".into(), "Noël".into()]));
    assert_eq!(follow(text, "--column till", "--encoding windows-1252").values(), [5, 6]);

    let cyrillic = b"k,v\n\xca\xe8\xe5\xe2,1\n";
    let labels = follow(cyrillic, "--category k", "--encoding windows-1251").columns.remove(0);
    assert_eq!(labels.kind, hs_reader::Kind::Category(vec!["Киев".into()]));
}

#[test]
fn one_column_needs_no_flag() {
    for text in ["1.5\n2\n", "v\n1.5\n2\n", "v\n1,5\n2\n", "Trial run\nv\n1.5\n\n2", "v;\n1,5;\n2;"]
    {
        gives(text, "", 1, &[15, 20]);
    }
    gives("Trial\n\"\"\nv\n1.5\n2\n", "", 1, &[15, 20]);
    gives("v\n1,5\n2,5\n", "--column v", 1, &[15, 25]);
    stops(CLEAN, "", &["--column", "\"día\""]);
}

#[test]
fn a_bare_comma_may_split_or_mark() {
    stops("1,5\n2,7\n", "", &["line 1", "--decimal", "--delimiter"]);
    stops("1,5\n2,7\n", "--column 1", &["line 1", "--decimal", "--delimiter"]);
    gives("1,5\n2,7\n", "--decimal comma", 1, &[15, 27]);
    gives("1,5\n2,7\n", "--column 1 --delimiter comma", 0, &[1, 2]);
    gives("1,5\n2,7\n", "--column 2", 0, &[5, 7]);
    gives("a,b\n1,5\n2,7\n", "--column 1", 0, &[1, 2]);
    gives("1,5;2,5\n3,5;4\n", "--column 1", 1, &[15, 35]);
}

#[test]
fn a_bare_space_may_split_or_group() {
    for text in ["a v\n1 500\n2 600\n", "1 500\n2 600\n"] {
        stops(text, "", &["\"1 500\"", "--decimal", "--delimiter space"]);
        gives(text, "--decimal point", 0, &[1500, 2600]);
        gives(text, "--delimiter space --column 2", 0, &[500, 600]);
    }
    gives("v\n1 500\n2 600\n", "", 0, &[1500, 2600]);
    gives("net weight\n1 500\n600\n", "", 0, &[1500, 600]);
}

#[test]
fn a_delimiter_inside_cells_does_not_split_them() {
    let lists = "id,scores\n1,3;4;5\n2,6;7\n";
    gives(lists, "--column id", 0, &[1, 2]);
    assert_eq!(follow(lists, "--column 1", "--delimiter comma").values(), [1, 2]);
    gives("item;price\ntea;$1,5\nrice;$2,5\n", "--column 2", 1, &[15, 25]);
    stops("item;price\ntea;~1,5\nrice;~2,5\n", "--column 2", &["line 2", "not a number"]);
}

#[test]
fn thousands_are_read_only_beyond_doubt() {
    for text in [
        "a,v\nx,\"1,234\"\n",
        "a,v\nx,\"1,234\"\ny,2.5\n",
        "a;v\nx;1.234\n",
        "a;v\nx;1.234\ny;2,5\n",
        "a\tv\n0,5\t1.234\n",
        "v\n1,234\n",
        "v\n1.234\n987\n",
        "v\n1.234\n2.500\n45\n",
    ] {
        stops(text, "--column v", &["line 2", "column \"v\"", "--decimal"]);
    }
    gives("v\n1,234\n", "--decimal point", 0, &[1234]);
    gives("v\n1,234\n", "--decimal comma", 3, &[1234]);
    gives("v\n1.234\n2\n", "", 3, &[1234, 2000]);
    gives("v\n1,234\n0,5\n", "", 3, &[1234, 500]);
    gives("v\n\"1,234\"\n\"2,000.5\"\n", "", 1, &[12340, 20005]);
    gives("a;v\nx;1 234,5\ny;1'000\nz;1.000,5\n", "--column v", 1, &[12345, 10000, 10005]);
    stops("a;v\nx;1.5\ny;2,5\n", "--column v", &["line 3", "line 2"]);
    stops("v\n1.5\n", "--decimal comma", &["line 2", "not a number"]);
}

#[test]
fn cells_that_are_no_numbers_stop_even_with_skip_missing() {
    for cell in [
        "inf", "#DIV/0!", "about 3", "12%%", "$$5", "(-5)", "-$-5", "$", "1 2", "1e", "0x1",
        "1.2.3", "５",
    ] {
        let text = format!("a,v\r\n\r\n\"x\r\ny\",1\r\nz,{cell}\r\n");
        stops(text, "--column v --skip-missing", &["line 5", "column \"v\"", "not a number"]);
    }
}

#[test]
fn missing_cells_stop_or_are_counted() {
    let text = "a,b\n1,\n2,5\nNA,6\n3,NaN\n4,7\n";
    stops(text, "--column b", &["line 2", "--skip-missing"]);
    let table = read(text, "--column b --column a --skip-missing").unwrap();
    assert_eq!((table.values(), table.skipped), (vec![5, 7, 2, 4], 3));
    for headless in ["NA\n1\n2\n", "\"\"\n1\n2\n"] {
        stops(headless, "", &["line 1", "--skip-missing"]);
    }
    stops("x,\ny,1\nz,2\n", "--column 2", &["line 1", "--skip-missing"]);
    stops("v\nNA\n", "--skip-missing", &["no row is left"]);
}

#[test]
fn totals_and_units_stop_until_settled() {
    for last in ["Total,,3", "TOTAL:,6,", "Mean,2,0.1", ",,-0.75", "Total 2026,,1"] {
        let text = format!("{CLEAN}{last}\n");
        stops(&text, "--column kg --skip-missing", &["line 5", "--skip-lines 5", "--keep-totals"]);
        gives(&text, "--column kg --skip-lines 5", 2, &KG);
    }
    stops("v\n4\n5\n6\n15\n", "", &["line 5", "sum of"]);
    gives("v\n4\n5\n6\n15\n", "--keep-totals", 0, &[4, 5, 6, 15]);
    stops("a,v\nWorld,70\nx,10\ny,20\nz,40\n", "--column v", &["line 2", "sum of"]);
    gives("v\n1\n2\n3\n", "", 0, &[1, 2, 3]);
    for units in [",d,g", "text,d,g", ",-,-"] {
        let text = CLEAN.replacen('\n', &format!("\n{units}\n"), 1);
        for column in ["kg", "3"] {
            stops(&text, &format!("--column {column}"), &["line 2", "units", "--skip-lines 2"]);
            gives(&text, &format!("--column {column} --skip-lines 2"), 2, &KG);
        }
    }
    stops("wind speed\nkm/h\n1\n2\n", "", &["line 2", "units"]);
}

#[test]
fn a_first_row_in_doubt_needs_a_flag() {
    for text in
        ["town,2024\na,5\nb,7\n", "0,1\n3.5,5\n4,7\n", "a,1x\nb,5\nc,7\n", "x,1\n2,5\n3,7\n"]
    {
        stops(text, "--column 2", &["line 1", "--header", "--no-header"]);
        gives(text, "--column 2 --header", 0, &[5, 7]);
    }
    for rest in [",costs\n,2024,2025\na,5,6\n", ",area\n,2024,km2\na,5,6\n", "\n,2024\na,5\n"] {
        let text = format!("town,sales{rest}");
        stops(&text, "--column sales", &["--skip-lines 2"]);
        gives(&text, "--column sales --skip-lines 2", 0, &[5]);
    }
    gives("town,sales\na,2024\nb,5\n", "--column sales", 0, &[2024, 5]);
    gives("town,2024\na,5\nb,7\n", "--column 2024", 0, &[5, 7]);
    gives("town,2024\na,5\nb,7\n", "--column 2 --no-header", 0, &[2024, 5, 7]);
    stops("a,1\nb,2\nc,x\nd,4\n", "--column x", &["no column \"x\""]);
}

#[test]
fn rows_of_another_width_and_stray_quotes_stop() {
    stops("a,v\nx,1\ny,2,5\nz,3\n", "--column v", &["line 3", "3 cells"]);
    stops("a,v\nx,1,5\ny,2,5\n", "--column v", &["line 2", "3 cells"]);
    stops("a,v,note\nx,1,\ny,2,5,\nz,3,\n", "--column v", &["line 3", "4 cells"]);
    stops("a,v,note\nx,1,ok\ny,2\n", "--column v", &["line 3", "--short-rows"]);
    gives("a,v,note\nx,1,ok\ny,2\n", "--column v --short-rows", 0, &[1, 2]);
    stops("v,a\n1,\"x\n2,y\n", "--column v", &["line 2", "column 2", "quote"]);
    stops("v,a\n1,\"x\n2,y\n3,\"z\"\n", "--column v", &["line 2", "quote"]);
}

#[test]
fn columns_are_chosen_without_guessing() {
    stops("v,v\n1,2\n", "--column v", &["columns 1 and 2"]);
    gives("v,V\n1,2\n", "--column V", 0, &[2]);
    stops(CLEAN, "--column kg --column 3", &["twice"]);
    stops(CLEAN, "--column mass", &["\"mass\"", "\"kg\""]);
    stops(CLEAN, "--column 0", &["no column 0"]);
    stops("2,1\n5,6\n", "--header --delimiter , --column 2", &["number:1", "number:2"]);
    gives("2,1\n5,6\n", "--header --delimiter , --column name:2", 0, &[5]);
}

#[test]
fn values_keep_every_digit_or_stop() {
    gives("v\n9223372036854775807\n-9223372036854775808\n", "", 0, &[i64::MAX, i64::MIN]);
    gives("v\n0.1234567890123456789\n0e999\n", "", 19, &[1234567890123456789, 0]);
    stops("v\n9223372036854775808\n", "", &["line 2", "64-bit"]);
    stops("v\n1e-999\n", "", &["line 2", "decimal places"]);
    stops("v\n0.30000000000000004\n1234.5\n", "", &["line 3", "line 2", "--round"]);
    gives("v\n0.30000000000000004\n0.25\n-0.35\n0.251\n1e-99", "--round 1", 1, &[3, 2, -4, 3, 0]);
    stops("", "", &["empty"]);
    stops("a,b\n", "--column a", &["no rows"]);
}
