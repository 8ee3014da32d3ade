//! Labels and NULLs.

use hs_reader::{Error, Fault, Kind, MAX_LABEL_BYTES, MAX_LABELS, Missing, Request};

use crate::{error, fault, read};

fn labels(column: &str) -> Request {
    let mut request = Request::default();
    request.categories = vec![column.into()];
    request
}

fn category(labels: &[&str]) -> Kind {
    Kind::Category(labels.iter().map(|&label| label.to_owned()).collect())
}

#[test]
fn labels_are_composed_and_ordered_by_code_point() {
    let table = read("k\n😀\né\nb\ne\u{301}\nB\n～\n010\n10\n b \n", &labels("k"));
    assert_eq!(table.columns[0].kind, category(&["010", "10", "B", "b", "é", "～", "😀"]));
    assert_eq!(table.values(), [6, 4, 3, 4, 2, 5, 0, 1, 3]);
}

#[test]
fn a_label_may_be_its_columns_name() {
    for text in ["kind\nx\nkind\ny\n", "kind,v\nx,1\nkind,2\ny,5\n", "kind,w\nx,a\nkind,b\ny,c\n"] {
        assert_eq!(read(text, &labels("kind")).values(), [1, 0, 2], "{text}");
    }
    assert!(matches!(error("a,1\nb,2\nc,5\n", &labels("b")), Error::Column(_)));
    let joined = "kind,v\nx,1\nkind,v\ny,5\n";
    assert!(matches!(error(joined, &labels("kind")), Error::RepeatedHeader { line: 3 }));
}

#[test]
fn without_numbers_or_names_the_header_must_be_stated() {
    let mut request = labels("1");
    assert!(matches!(error("a\nb\n", &request), Error::HeaderOrData { line: 1, .. }));
    request.options.no_header = true;
    assert_eq!(read("a\nb\n", &request).values(), [0, 1]);
    (request.options.header, request.options.no_header) = (true, false);
    assert_eq!(read("a\nb\n", &request).values(), [0]);
}

#[test]
fn labels_that_would_be_garbled_or_too_many_stop() {
    let many = |count| (0..count).fold("k\n".to_owned(), |text, at| text + &format!("n{at:05}\n"));
    assert!(read(&many(MAX_LABELS), &labels("k")).values().into_iter().eq(0..MAX_LABELS as i64));
    assert_eq!(fault(&many(MAX_LABELS + 1), &labels("k")), (MAX_LABELS + 2, Fault::TooManyLabels));
    let long = format!("k\n{}\n", "x".repeat(MAX_LABEL_BYTES + 1));
    assert_eq!(fault(&long, &labels("k")), (2, Fault::LabelTooLong));
    assert_eq!(fault("k\nM\u{fffd}ller\n", &labels("k")), (2, Fault::Undecodable));
    let escaped = "k\n\"a \\\"b\\\" c\"\n";
    assert!(matches!(error(escaped, &labels("k")), Error::EscapedQuote { line: 2 }));
}

#[test]
fn a_no_break_space_in_a_label_is_a_space() {
    let table = read("k\nEl\u{a0}Paso\nEl Paso\n", &labels("k"));
    assert_eq!((&table.columns[0].kind, table.values()), (&category(&["El Paso"]), vec![0, 0]));
}

#[test]
fn missing_cells_stop_skip_or_stay() {
    let text = "at,k,v,void\n1970-01-03,z,,\n,a,-2.5,\n1970-01-02,,4,\n1970-01-05,m,7,\n";
    let mut request = Request::default();
    request.dates = vec!["at".into()];
    (request.columns, request.categories) = (vec!["v".into()], vec!["k".into()]);
    assert!(matches!(fault(text, &request), (2, Fault::Missing { .. })));

    request.missing = Missing::Skip;
    let table = read(text, &request);
    assert_eq!((table.values(), table.skipped), (vec![7, 0, 4], 3));
    assert_eq!(table.columns[1].kind, category(&["m"]));

    request.missing = Missing::Keep;
    request.categories.push("void".into());
    let table = read(text, &request);
    assert_eq!(table.values(), [0, -25, 40, 70, 2, 0, 0, 1, 0, 0, 0, 0, 2, 0, 1, 4]);
    let nulls: Vec<_> = table.columns.iter().map(|column| &column.nulls[..]).collect();
    assert_eq!(nulls, [&[0][..], &[2], &[0, 1, 2, 3], &[1]]);
    assert_eq!(table.skipped, 0);
}
