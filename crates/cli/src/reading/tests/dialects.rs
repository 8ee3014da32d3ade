//! Tables as other programs lay them out.

use super::{gives, read, stops};

#[test]
fn an_index_under_an_empty_corner_has_a_header() {
    for header in [",0", ",7", ",2024"] {
        gives(format!("{header}\n0,3.5\n1,8\n"), "--column 2", 1, &[35, 80]);
    }
    gives(",0,1\n0,3,4\n1,5,6\n", "--column 3", 0, &[4, 6]);
    gives(",0\n0,3.5\n1,8\n", "--column 2 --no-header", 1, &[0, 35, 80]);
    stops(",0\nx,3.5\ny,8\n", "--column 2", &["line 1", "--header"]);
    gives(",4\n1,3\n2,8\n", "--column 2", 0, &[4, 3, 8]);
}

#[test]
fn row_names_need_their_flag() {
    let text = "\"age\"\t\"pulse\"\n\"1\"\t30\t61\n\"2\"\t45\t72\n";
    for text in [text.to_owned(), text.replace("\"1\"", "Ann"), format!("Ward 4\n{text}")] {
        stops(&text, "--column pulse", &["3 cells", "--row-names"]);
        gives(&text, "--column pulse --row-names", 0, &[61, 72]);
        gives(&text, "--column age --row-names", 0, &[30, 45]);
        gives(&text, "--column 3 --row-names", 0, &[61, 72]);
    }
    gives("\"\",\"age\"\n\"1\",30\n", "--column age --row-names", 0, &[30]);
    gives("2023\t2024\na\t5\t6\n", "--column 2024 --row-names", 0, &[6]);
    gives("age\nAnn\t30\nBo\t45\n", "--row-names", 0, &[30, 45]);
    gives(text.replace('\t', " "), "--column age --row-names --delimiter whitespace", 0, &[30, 45]);
}

#[test]
fn backslash_escapes_need_their_flag() {
    for cell in [r#""a \"b\", c""#, r#""5\" nail""#, r#""\"x\", \\""#] {
        let text = format!("id,item,cost\n1,{cell},2.5\n2,\"ok\",4\n3,ok,8\n");
        stops(&text, "--column cost", &["line 2", r"--escape '\'"]);
        gives(&text, r"--column cost --escape \", 1, &[25, 40, 80]);
    }
    let unquoted = "item,cost\na\\, b,2\nc\\\\,3\nd,\\N\n";
    gives(unquoted, "--column cost --escape backslash --skip-missing", 0, &[2, 3]);
    gives("path,cost\n\"C:\\\",2\n", "--column cost", 0, &[2]);
    stops("v\n1\n", "--escape , --delimiter comma", &["different"]);
}

#[test]
fn aligned_columns_need_their_flag() {
    let text = "  hour   wind  place\n     1   12.5  \"Cape Wrath\"  \n\n    13 \t  7.0  Wick\n";
    for flags in ["--column wind", "--column 2"] {
        stops(text, flags, &["--delimiter whitespace"]);
    }
    gives(text, "--column wind --delimiter whitespace", 1, &[125, 70]);
    gives(" 1   5\n22  60\n", "--column 2 --delimiter whitespace", 0, &[5, 60]);
    stops(" 1   5\n22  60\n", "", &["--delimiter whitespace"]);
    stops(
        "a  b  c\n1  2  3\n4     6\n",
        "--column b --delimiter whitespace",
        &["line 3", "2 cells"],
    );
    let with_units = read("mass\n12 kg\n13 kg\n", "").unwrap_err().to_string();
    assert!(!with_units.contains("whitespace"), "{with_units}");
}
