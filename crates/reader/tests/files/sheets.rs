//! Sheets, which go through the rules for text.

use hs_reader::{Error, Fault, Mark, Percent, Request};

use crate::write::{ods, ods_cell, ods_rows, ods_with, workbooks, xlsx, xlsx_rows, xlsx_with};
use crate::{all_with, error, fault, read, same_as_csv};

fn styled(style: usize, value: &str) -> String {
    format!(r#"<c s="{style}"><v>{value}</v></c>"#)
}

#[test]
fn titles_gaps_and_totals_are_as_in_text_and_a_line_is_a_row() {
    for file in workbooks("\n|Takings\n\n|day|net\n|Mon|1250.5\n|Tue|NA\n|Wed|-45\n|Total|1205.5") {
        assert!(matches!(error(&file, &Request::all()), Error::Totals { line: 8, .. }));
        let request = all_with(|options| options.skip_lines = vec!["8".parse().unwrap()]);
        let csv = "Takings,\n,\nday,net\nMon,1250.5\nTue,NA\nWed,-45\n";
        same_as_csv(&file, csv, &request);
        let table = read(&file, &request);
        assert_eq!((table.lines, table.left_out), (vec![5, 6, 7], 1));
    }
    for file in workbooks("a|b\n1|2\n\n3|4\n\n") {
        assert!(matches!(error(&file, &Request::all()), Error::EmptyRow { line: 3 }));
        assert_eq!(read(&file, &Request::numbers(["b"])).values(), [2, 4]);
    }
}

#[test]
fn the_point_of_a_number_is_never_in_doubt_or_misread() {
    let comma = all_with(|options| options.decimal = Some(Mark::Comma));
    for file in workbooks("v|w\n1.234|'2,5\n987|'3,5\n0.10000000000000001|4") {
        assert_eq!(read(&file, &Request::all()).columns[0].values, [1234, 987_000, 100]);
        assert_eq!(read(&file, &comma).columns[0].values, [1234, 987_000, 100]);
    }
    for file in workbooks("v\n1.234\n'1.234,5") {
        assert!(matches!(fault(&file, &Request::all()).2, Fault::MixedMarks { .. }));
        assert_eq!(read(&file, &comma).values(), [1234, 1_234_500]);
    }
}

#[test]
fn dates_times_and_booleans_are_spelled_out() {
    let csv = "day,seen,at,lasted,paid\n2024-01-31,2024-01-31 00:00,14:30:00,36:00:00,true\n";
    let header = "day|seen|at|lasted|paid";
    let cells = [(1, "45322"), (2, "45322"), (3, "0.604166666666667"), (7, "1.5")];
    let cells = cells.map(|(style, value)| styled(style, value)).join("|");
    let file = xlsx(&xlsx_rows(&format!("{header}\n{cells}|<c t=\"b\"><v>1</v></c>")));
    same_as_csv(&file, csv, &Request::all());
    let cells = [
        ods_cell("date", "date-value", "2024-01-31"),
        ods_cell("date", "date-value", "2024-01-31T00:00:00"),
        ods_cell("time", "time-value", "PT14H30M00S"),
        ods_cell("time", "time-value", "PT36H00M00S"),
        ods_cell("boolean", "boolean-value", "true"),
    ];
    same_as_csv(&ods(&ods_rows(&format!("{header}\n{}", cells.join("|")))), csv, &Request::all());
}

#[test]
fn excel_has_two_calendars_and_a_leap_day_in_1900() {
    for (settings, serial, date) in [
        ("", "1", "1900-01-01"),
        ("", "61", "1900-03-01"),
        ("", "45322.99999999999", "2024-02-01"),
        ("", "45322.5", "2024-01-31 12:00"),
        (r#"<workbookPr date1904="1"/>"#, "1", "1904-01-02"),
    ] {
        let rows = xlsx_rows(&format!("day\n{}", styled(1, serial)));
        let file = xlsx_with(settings, &[("Sheet", &rows)]);
        same_as_csv(&file, &format!("day\n{date}\n"), &Request::all());
    }
}

#[test]
fn a_format_shows_percentages_and_codes() {
    let in_xlsx = xlsx(&xlsx_rows(&format!("v\n{}", styled(4, "0.07"))));
    let in_ods = ods(&ods_rows(&format!("v\n{}", ods_cell("percentage", "value", "0.07"))));
    for file in [in_xlsx, in_ods] {
        assert_eq!(fault(&file, &Request::all()), (2, "7%".into(), Fault::Percentage));
        same_as_csv(&file, "v\n7%\n", &all_with(|options| options.percent = Some(Percent::Points)));
    }
    let rows = format!("rate|zip\n{}|{}", styled(5, "7"), styled(6, "2110"));
    same_as_csv(&xlsx(&xlsx_rows(&rows)), "rate,zip\n7,02110\n", &Request::all());
}

#[test]
fn a_formula_without_a_value_stops_if_it_is_chosen_even_as_a_label() {
    let table = |cell: &str| format!("v|name\n1|Ann\n2|{cell}");
    let in_ods = |rest: &str| ods(&ods_rows(&table(&format!("<table:table-cell {rest}"))));
    let failed = r#"calcext:value-type="error"><text:p>#REF!</text:p></table:table-cell>"#;
    let zero = xlsx_rows(&table("<c><f>A1</f><v>0</v></c>"));
    for (file, expected) in [
        (xlsx(&xlsx_rows(&table(r#"<c t="e"><v>#REF!</v></c>"#))), Fault::FormulaError),
        (in_ods(failed), Fault::FormulaError),
        (xlsx(&xlsx_rows(&table("<c><f>A1</f><v/></c>"))), Fault::NoResult),
        (xlsx_with(r#"<calcPr fullCalcOnLoad="1"/>"#, &[("Sheet", &zero)]), Fault::NoResult),
        (in_ods(r#"table:formula="of:=[.A1]"/>"#), Fault::NoResult),
    ] {
        let (line, _, found) = fault(&file, &Request::all());
        assert_eq!((line, found), (3, expected));
        assert_eq!(read(&file, &Request::numbers(["v"])).values(), [1, 2]);
    }
    let saved =
        "v\n<c><f>1-1</f><v>0</v></c>\n<c t=\"e\"><v>#N/A</v></c>\n<c t=\"e\"><v>#NUM!</v></c>";
    let declared = all_with(|options| options.missing_values = vec!["#NUM!".into()]);
    same_as_csv(&xlsx(&xlsx_rows(saved)), "v\n0\nNA\nNA\n", &declared);
}

#[test]
fn several_sheets_with_cells_need_a_name() {
    type Book = fn(&[(&str, &str)]) -> Vec<u8>;
    let in_xlsx = |sheets: &[(&str, &str)]| xlsx_with("", sheets);
    for (book, rows) in [(in_xlsx as Book, xlsx_rows as fn(&str) -> String), (ods_with, ods_rows)] {
        let (blank, one, two) = (rows("|"), rows("v\n1"), rows("v\n2"));
        let named = |name: &str| all_with(|options| options.sheet = Some(name.into()));
        assert_eq!(read(&book(&[("A", &blank), ("B", &one)]), &Request::all()).values(), [1]);
        assert!(matches!(error(&book(&[("A", &blank)]), &Request::all()), Error::Empty));

        let file = book(&[("A", &one), ("Blank", &blank), ("R&amp;D", &two)]);
        let several = error(&file, &Request::all());
        assert!(matches!(several, Error::SeveralSheets { names } if names == ["A", "R&D"]));
        assert_eq!(read(&file, &named("r&d")).values(), [2]);
        assert!(matches!(error(&file, &named("C")), Error::NoSuchSheet { .. }));
        assert!(matches!(error(&file, &named("Blank")), Error::NoRows));
        assert!(matches!(error(b"v\n1\n", &named("A")), Error::NotAWorkbook));
    }
}

#[test]
fn ods_repeats_cells_and_rows_and_has_text_that_is_no_value() {
    let rows = r#"
        <table:table-row table:number-rows-repeated="2">
          <table:table-cell table:number-columns-repeated="2" office:value-type="float"
              office:value="7"><text:p>7.00</text:p></table:table-cell>
          <table:table-cell office:value-type="string">
            <office:annotation><text:p>a comment</text:p></office:annotation>
            <text:p>a<text:s text:c="2"/><text:span>&amp;&#66;</text:span></text:p>
          </table:table-cell>
          <table:covered-table-cell office:value-type="float" office:value="1"/>
          <table:table-cell table:number-columns-repeated="16380"/>
        </table:table-row>
        <table:table-row table:number-rows-repeated="1048573">
          <table:table-cell table:number-columns-repeated="16384"/>
        </table:table-row>"#;
    let file = ods(&(ods_rows("x|y|name") + rows));
    same_as_csv(&file, "x,y,name\n7,7,a  &B\n7,7,a  &B\n", &Request::all());
}
