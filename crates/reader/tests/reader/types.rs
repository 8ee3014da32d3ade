//! Labels, booleans, decimal places and NULLs.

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
fn labels_that_would_be_garbled_stop() {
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

#[test]
fn only_public_labels_are_limited_in_number() {
    let many = |count| (0..count).fold("k\n".to_owned(), |text, at| text + &format!("n{at:05}\n"));
    let mut public = Request::default();
    public.public_categories = vec!["k".into()];
    for (request, count, are_public) in
        [(&public, MAX_LABELS, true), (&labels("k"), MAX_LABELS + 9, false)]
    {
        let table = read(&many(count), request);
        assert!(table.values().into_iter().eq(0..count as i64));
        assert_eq!(table.columns[0].has_public_labels, are_public);
    }
    assert_eq!(fault(&many(MAX_LABELS + 1), &public), (MAX_LABELS + 2, Fault::TooManyLabels));
}

#[test]
fn booleans_are_true_or_false_in_any_case() {
    let mut request = Request::default();
    request.booleans = vec!["ok".into()];
    let table = read("ok\ntrue\nFALSE\n True \n", &request);
    assert_eq!((&table.columns[0].kind, table.values()), (&Kind::Boolean, vec![1, 0, 1]));
    for cell in ["1", "yes", "t"] {
        assert_eq!(fault(&format!("ok\ntrue\n{cell}\n"), &request), (3, Fault::NotABoolean));
    }

    let text = "ok,v\ntrue,1\n,2\nNA,4\nfalse,9\n";
    assert!(matches!(fault(text, &request), (3, Fault::Missing { .. })));
    request.missing = Missing::Keep;
    let table = read(text, &request);
    assert_eq!((table.values(), &table.columns[0].nulls), (vec![1, 0, 0, 0], &vec![1, 2]));
}

#[test]
fn columns_come_by_type_and_allow_nulls_just_if_those_are_kept() {
    let text = "ok,at,open,k,v\ntrue,1970-01-03,p,a,7\nfalse,1970-01-04,q,b,9\n";
    let mut request = labels("k");
    (request.columns, request.public_categories) = (vec!["v".into()], vec!["open".into()]);
    (request.dates, request.booleans) = (vec!["at".into()], vec!["ok".into()]);
    for missing in [request.missing, Missing::Skip, Missing::Keep] {
        request.missing = missing;
        let columns = read(text, &request).columns;
        assert!(columns.iter().map(|column| &column.name).eq(["v", "k", "open", "at", "ok"]));
        assert!(columns.iter().all(|column| column.has_public_labels == (column.name == "open")));
        assert!(columns.iter().all(|column| column.allows_nulls == (missing == Missing::Keep)));
    }
}

#[test]
fn written_places_and_rounding_do_not_follow_from_the_values() {
    for (cells, round, scale, written) in [
        ("1.50\n2.00", None, 1, 2),
        ("1.00\n2", None, 0, 2),
        ("1\n2", None, 0, 0),
        ("1.50e1\n25e-3", None, 3, 3),
        ("1.5000\n2", Some(2), 1, 2),
        ("1.2345\n2", Some(2), 2, 2),
        ("1.5\n2", Some(4), 1, 1),
    ] {
        let mut request = Request::default();
        request.options.round = round;
        let table = read(&format!("v\n{cells}\n"), &request);
        let found = (table.columns[0].scale, table.columns[0].written_places, table.rounded);
        assert_eq!(found, (scale, written, round), "{cells}");
    }
}
