//! Dates, and the forms in which they are written.

use hs_reader::{Error, Fault, Kind, Missing, Request};

use crate::{error, fault, read};

fn dates(format: Option<&str>) -> Request {
    let mut request = Request::default();
    request.dates = vec!["at".into()];
    request.options.date_formats.extend(format.map(str::to_owned));
    request
}

/// A table with these cells in the column `at`.
fn column(cells: &[&str]) -> String {
    cells.iter().fold("at\n".to_owned(), |text, cell| format!("{text}\"{cell}\"\n"))
}

fn in_doubt(formats: &[&str]) -> Fault {
    Fault::DateInDoubt { formats: formats.iter().map(|&format| format.to_owned()).collect() }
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
    assert_eq!(table.values(), [1800, 5]);
    assert_eq!(table.notes, ["the times in column \"at\" were converted to UTC"]);
}

#[test]
fn fractions_of_a_second_are_kept_to_the_microsecond() {
    for cells in [
        ["1970-01-01 00:00:01", "1969-12-31T23:59:59.75", "1970-01-01 00:00:00,000001000"],
        ["1.1.1970 00:00:01", "31.12.1969 23:59:59.75", "1.1.1970 00:00:00.000001"],
    ] {
        let table = read(&column(&cells), &dates(None));
        assert_eq!(table.columns[0].kind, Kind::FineDateTime);
        assert_eq!(table.values(), [1_000_000, -250_000, 1]);
    }
    for (cell, places) in [("13.1.1970 00:00:00", 0), ("13.1.1970 00:00:00.000", 6)] {
        let whole = read(&column(&[cell]), &dates(None)).columns.remove(0);
        assert_eq!((whole.kind, whole.written_places), (Kind::DateTime, places));
    }
    for (cell, time) in [("1/2/1970 00:00:00", "%H:%M:%S"), ("1/2/1970 0:00:00.5", "%H:%M:%S%.f")] {
        let [day_first, month_first] = ["%d/%m/%Y", "%m/%d/%Y"].map(|it| format!("{it} {time}"));
        assert_eq!(fault(&column(&[cell]), &dates(None)).1, in_doubt(&[&day_first, &month_first]));
        assert_eq!(read(&column(&[cell]), &dates(Some(&day_first))).rows(), 1);
    }
}

#[test]
fn the_one_form_that_fits_a_column_is_read_and_named() {
    for (cells, format) in [
        (["1970/02/03", "1970/1/13"], "%Y/%m/%d"),
        (["03.02.1970", "13.01.1970"], "%d.%m.%Y"),
        (["2/3/1970", "1/13/1970"], "%m/%d/%Y"),
        (["3 Feb 1970", "13 JAN 1970"], "%d %b %Y"),
        (["3-Feb-1970", "13-Jan-1970"], "%d-%b-%Y"),
        (["February 3, 1970", "January 13, 1970"], "%B %d, %Y"),
    ] {
        let table = read(&column(&cells), &dates(None));
        assert_eq!((&table.columns[0].kind, table.values()), (&Kind::Date, vec![33, 12]));
        assert_eq!(table.notes, [format!("the dates in column \"at\" were read as {format}")]);
    }
    let times = column(&["1/2/1970 1:05 PM", "1/13/1970 12:00 AM"]);
    assert_eq!(read(&times, &dates(None)).values(), [133_500, 12 * 86_400]);
    // Two forms fit each of these, and give one day.
    assert_eq!(read(&column(&["1 May 1970"]), &dates(None)).values(), [120]);
    assert_eq!(read(&column(&["02/02/1970"]), &dates(None)).values(), [32]);
}

#[test]
fn any_row_can_settle_the_order() {
    let text = format!("at,v\n,1\n{}13/01/1970,\n", "03/02/1970,1\n".repeat(1000));
    let mut request = dates(None);
    request.columns = vec!["v".into()];
    request.missing = Missing::Keep;
    let days = &read(&text, &request).columns[1].values;
    assert_eq!((&days[..2], &days[1000..]), (&[0, 33][..], &[33, 12][..]));
    request.missing = Missing::Skip;
    assert_eq!(read(&text, &request).columns[1].values, [33; 1000]);
}

#[test]
fn a_column_that_two_forms_fit_or_none_stops() {
    let stop = |cells: &[&str]| fault(&column(cells), &dates(None));
    assert_eq!(stop(&["1/1/2024", "3/4/2024"]), (2, in_doubt(&["%d/%m/%Y", "%m/%d/%Y"])));
    let other_form = (3, Fault::OtherDateForm { other_line: 2 });
    assert_eq!(stop(&["13/04/2024", "04/13/2024"]), other_form);
    for cell in ["2023-02-29", "2024-13-01", "45123", "2024-01-01 25:00", "soon"] {
        assert_eq!(stop(&[cell]), (2, Fault::NotADate), "{cell}");
        assert_eq!(stop(&["2024-01-01", cell]), other_form, "{cell}");
    }
    assert_eq!(stop(&["2024-01-01 10:00:00.0000005"]).1, Fault::FractionOfSecond);
    let mixed = stop(&["2024-01-01", "2024-01-01T10:00Z"]);
    assert_eq!(mixed, (3, Fault::MixedOffsets { other_line: 2 }));
}

#[test]
fn a_year_of_two_digits_is_read_only_as_told() {
    for given in [None, Some("%m/%d/%Y %H:%M")] {
        let stop = fault(&column(&["04/15/24 10:00"]), &dates(given));
        assert_eq!(stop, (2, in_doubt(&["%m/%d/%y %H:%M"])));
    }
    assert_eq!(fault(&column(&["4-Mar-00"]), &dates(None)).1, in_doubt(&["%d-%b-%y"]));
    assert_eq!(fault(&column(&["24.03.15"]), &dates(None)).1, in_doubt(&["%d.%m.%y", "%y.%m.%d"]));
    assert_eq!(read(&column(&["1/2/70"]), &dates(Some("%d/%m/%y"))).values(), [31]);
    assert_eq!(read(&column(&["1/1/0001"]), &dates(Some("%d/%m/%Y"))).values(), [-719_162]);
}

#[test]
fn a_named_zone_needs_its_offset() {
    for (cell, format) in [
        ("2026-01-05T10:00:00[Asia/Tokyo]", None),
        ("2026-01-05 10:00:00 EST", None),
        ("15/01/2026 10:00 Europe/Paris", None),
        ("15/01/2026 10:00 Europe/Paris", Some("%d/%m/%Y %H:%M %Q")),
    ] {
        assert_eq!(fault(&column(&[cell]), &dates(format)), (2, Fault::NamedZone), "{cell}");
    }
    let both = column(&["1970-01-01T10:00:00+09:00[Asia/Tokyo]"]);
    assert_eq!(read(&both, &dates(None)).values(), [3600]);
}

#[test]
fn a_sixtieth_second_stops_in_every_form() {
    for (cell, format) in [
        ("2016-12-31T23:59:60Z", None),
        ("19600229T060060", None),
        ("13/01/1960 10:00:60", None),
        ("60s 00m 10h 1970-01-01", Some("%Ss %Mm %Hh %F")),
    ] {
        assert_eq!(fault(&column(&[cell]), &dates(format)), (2, Fault::SixtiethSecond), "{cell}");
    }
    assert_eq!(read(&column(&["19600101T060059"]), &dates(None)).values(), [-315_597_541]);
}

#[test]
fn a_given_format_holds_for_a_whole_column_and_is_not_overruled() {
    let day_first = dates(Some("%d/%m/%Y"));
    let table = read(&column(&["02/03/1970", "1/2/1970"]), &day_first);
    assert_eq!((table.values(), table.notes.len()), (vec![60, 31], 0));
    for cell in ["1970-03-02", "2 Mar 1970"] {
        assert_eq!(read(&column(&[cell]), &day_first).values(), [60]);
    }
    for cell in ["1970-03-02", "03/13/1970", "1/2/70", "1/2/1970 10:00"] {
        let stop = fault(&column(&["02/03/1970", cell]), &day_first);
        assert_eq!(stop, (3, Fault::OtherDateForm { other_line: 2 }), "{cell}");
    }
    assert_eq!(fault(&column(&["03/13/1970"]), &day_first).1, in_doubt(&["%m/%d/%Y"]));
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
