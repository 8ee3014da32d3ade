//! Labels, dates and NULLs.

use hs_reader::{Error, Fault, Kind, MAX_LABEL_BYTES, MAX_LABELS, Missing, Note, Request};

use crate::{error, fault, read};

fn labels(column: &str) -> Request {
    let mut request = Request::default();
    request.categories = vec![column.into()];
    request
}

fn dates(format: Option<&str>) -> Request {
    let mut request = Request::default();
    request.dates = vec!["at".into()];
    request.options.date_format = format.map(str::to_owned);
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
fn na_is_a_label_until_declared_missing() {
    let mut request = labels("land");
    request.missing = Missing::Keep;
    let table = read("land\nNA\nZA\n", &request);
    assert_eq!(table.columns[0].kind, category(&["NA", "ZA"]));
    assert!(matches!(table.notes[..], [Note::LabelMayBeMissing { line: 2, .. }]));
    request.options.missing_values = vec!["NA".into()];
    let table = read("land\nNA\nZA\n", &request);
    assert_eq!((&table.columns[0].kind, &table.columns[0].nulls), (&category(&["ZA"]), &vec![0]));
}

#[test]
fn missing_cells_stop_skip_or_stay() {
    let text = "at,k,v,void\n1970-01-03,z,,\n,a,-2.5,\n1970-01-02,,4,\n1970-01-05,m,7,\n";
    let mut request = dates(None);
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
    assert_eq!((table.skipped, table.notes), (0, vec![]));
}

#[test]
fn empty_rows_among_nulls_are_reported() {
    let mut request = Request::numbers(["v"]);
    request.missing = Missing::Keep;
    for text in ["v\n1\n\n2\n\n", "v,w\n1,1\n,\n2,2\n\n"] {
        let table = read(text, &request);
        assert_eq!(
            (table.values(), table.notes),
            (vec![1, 2], vec![Note::EmptyRows { line: 3, count: 1 }])
        );
    }
    assert_eq!(read("v\n1\n\"\"\nNA\n", &request).columns[0].nulls, [1, 2]);
}

#[test]
fn iso_dates_are_days_and_times_are_seconds() {
    let table =
        read("at\n1969-12-31\n2000-02-29\n20240301\n0001-01-01\n9999-12-31\n", &dates(None));
    assert_eq!(table.columns[0].kind, Kind::Date);
    assert_eq!(table.values(), [-1, 11_016, 19_783, -719_162, 2_932_896]);

    let text = "at\n1970-01-02\n1969-12-31 23:59:59\n2001-09-09T01:46:40.000\n1970-01-01 00:01\n";
    let table = read(text, &dates(None));
    assert_eq!(table.columns[0].kind, Kind::DateTime);
    assert_eq!(table.values(), [86_400, -1, 1_000_000_000, 60]);

    let table = read("at\n1970-01-01T02:00:00+01:30\n1970-01-01T00:00:05Z\n", &dates(None));
    assert_eq!(
        (table.values(), table.notes),
        (vec![1800, 5], vec![Note::Utc { column: "at".into() }])
    );
}

#[test]
fn doubtful_dates_stop() {
    let stop = |cell| fault(&format!("at\n2024-01-01\n{cell}\n"), &dates(None)).1;
    let (day_first, month_first) = ("%d/%m/%Y %H:%M".into(), "%m/%d/%Y %H:%M".into());
    assert_eq!(stop("03/04/2024 9:30"), Fault::DayOrMonth { day_first, month_first });
    let (day_first, month_first) = ("%d.%m.%y".into(), "%m.%d.%y".into());
    assert_eq!(stop("03.04.24"), Fault::DayOrMonth { day_first, month_first });
    for (cell, format) in
        [("3/25/2024", "%m/%d/%Y"), ("2024/03/04", "%Y/%m/%d"), ("4-Mar-24", "%d-%b-%y")]
    {
        assert_eq!(stop(cell), Fault::NotIsoDate { fitting: Some(format.into()) });
    }
    for cell in ["2023-02-29", "2024-13-01", "45123", "2024-01-01 25:00", "soon"] {
        assert_eq!(stop(cell), Fault::NotIsoDate { fitting: None }, "{cell}");
    }
    assert_eq!(stop("2024-01-01 10:00:00.5"), Fault::FractionOfSecond);
    assert_eq!(stop("2024-01-01T10:00Z"), Fault::MixedOffsets { other_line: 2 });
}

#[test]
fn a_format_holds_for_a_whole_column() {
    let day_first = dates(Some("%d/%m/%Y"));
    assert_eq!(read("at\n02/03/1970\n1/2/1970\n", &day_first).values(), [60, 31]);
    assert_eq!(read("at\n1970-03-02\n", &day_first).values(), [60]);
    for cell in ["1970-03-02", "03/13/1970", "1/2/70", "1/2/1970 10:00"] {
        let text = format!("at\n02/03/1970\n{cell}\n");
        assert!(matches!(fault(&text, &day_first), (3, Fault::NotInDateFormat { .. })), "{cell}");
    }
    let table = read("at\n1/2/1970 1:05 PM\n", &dates(Some("%m/%d/%Y %I:%M %p")));
    assert_eq!((&table.columns[0].kind, table.values()), (&Kind::DateTime, vec![133_500]));
}

#[test]
fn a_format_that_reads_no_date_is_blamed_and_not_the_cell() {
    for format in ["%m/%Y", "%d/%m/%Y %Z", "%d/%m/%Y %!", "dd/mm/yyyy"] {
        let found = error("at\n03/2024\n", &dates(Some(format)));
        assert!(matches!(&found, Error::BadOption(why) if why.contains(format)), "{found}");
    }
    let advised = dates(Some("%d/%m/%Y %H:%M %z"));
    assert_eq!(read("at\n02/01/1970 01:00 +0100\n", &advised).values(), [86_400]);
}
