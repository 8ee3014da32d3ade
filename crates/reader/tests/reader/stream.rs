//! Input that is longer than the reader's window, endless, or broken off.

use std::io::{self, Read};

use hs_reader::{Error, Limit, Limits, MAX_ROW_BYTES, Request};

use crate::{error, read};

#[test]
fn rows_and_lines_survive_the_moving_window() {
    // With 67 bytes a row, the pieces end at every place in a row, between `\r` and `\n` too.
    let rows = 300_000;
    let row = |value| format!("\"é{:47}\r\ny\",{value:010}\r\n", "");
    assert_eq!(row(0).len(), 67);
    let text: String = (0..rows).map(row).collect();
    let text = format!("note,v\r\n{text}");
    let table = read(&text, &Request::numbers(["v"]));
    assert!(table.columns[0].values.iter().copied().eq(0..rows));
    assert!(table.lines.iter().copied().eq((2..).step_by(2).take(rows as usize)));
}

#[test]
fn the_last_cell_can_settle_the_mark() {
    let text = format!("v;w\n{}0,5;", "1,250;x\n".repeat(200_000));
    let table =
        hs_reader::read(text.as_bytes().chain(&b"\xe9"[..]), &Request::numbers(["v"])).unwrap();
    assert_eq!((table.columns[0].scale, &table.columns[0].values[199_999..]), (2, &[125, 50][..]));
}

#[test]
fn each_limit_admits_its_number_and_no_more() {
    let text = "a,b\n1,2\n\n3,4\n";
    let set = |limit, most: usize| {
        let mut request = Request::numbers(["a", "b"]);
        match limit {
            Limit::Bytes => request.limits.bytes = most as u64,
            Limit::Rows => request.limits.rows = most,
            Limit::Lines => request.limits.lines = most,
            Limit::Columns => request.limits.columns = most,
            _ => request.limits.values = most,
        }
        request
    };
    let needs = [
        (Limit::Bytes, 13),
        (Limit::Rows, 2),
        (Limit::Lines, 4),
        (Limit::Columns, 2),
        (Limit::Values, 4),
    ];
    for (limit, needed) in needs {
        assert_eq!(read(text, &set(limit, needed)).values(), [1, 3, 2, 4]);
        let error = error(text, &set(limit, needed - 1));
        assert!(
            matches!(error, Error::OverLimit { limit: passed, .. } if passed == limit),
            "{error}"
        );
    }
}

#[test]
fn an_endless_stream_stops() {
    let mut request = Request::default();
    let outcome = hs_reader::read(io::repeat(b'\n'), &request);
    assert!(matches!(outcome, Err(Error::OverLimit { limit: Limit::Lines, .. })));
    request.limits = Limits::LARGE;
    let outcome = hs_reader::read(b"v\n1\n".chain(io::repeat(b'7')), &request);
    assert!(matches!(outcome, Err(Error::RowTooLong { line: 3 })));
}

#[test]
fn a_row_may_be_as_long_as_its_limit() {
    let text = |bytes: usize| format!("v,note\n1,{}\n2,y\n", "x".repeat(bytes - 2));
    let request = Request::numbers(["v"]);
    assert_eq!(read(&text(MAX_ROW_BYTES), &request).values(), [1, 2]);
    assert!(matches!(error(&text(MAX_ROW_BYTES + 1), &request), Error::RowTooLong { line: 2 }));
}

#[test]
fn a_failed_read_is_no_short_table() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::ConnectionReset.into())
        }
    }
    for rows in [3, 300_000] {
        let outcome =
            hs_reader::read("12345\n".repeat(rows).as_bytes().chain(Broken), &Request::default());
        assert!(matches!(outcome, Err(Error::Io(_))));
    }
}
