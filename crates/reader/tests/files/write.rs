//! Small files of each format.

use std::io::{Cursor, Write};
use std::sync::Arc;

use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_ipc::CompressionType;
use arrow_ipc::writer::{FileWriter, IpcWriteOptions, StreamWriter};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::{WriterProperties, WriterPropertiesBuilder};
use zip::write::SimpleFileOptions;

pub fn column(name: &str, array: impl Array + 'static) -> (&str, ArrayRef) {
    (name, Arc::new(array))
}

pub fn batch<'a>(columns: impl IntoIterator<Item = (&'a str, ArrayRef)>) -> RecordBatch {
    let nullable = columns.into_iter().map(|(name, array)| (name, array, true));
    RecordBatch::try_from_iter_with_nullable(nullable).unwrap()
}

/// A Parquet file with the one column `v`.
pub fn lone(array: impl Array + 'static) -> Vec<u8> {
    parquet(&batch([column("v", array)]), Compression::SNAPPY)
}

pub fn parquet(batch: &RecordBatch, codec: Compression) -> Vec<u8> {
    parquet_with(batch, WriterProperties::builder().set_compression(codec))
}

pub fn parquet_with(batch: &RecordBatch, settings: WriterPropertiesBuilder) -> Vec<u8> {
    let mut writer = ArrowWriter::try_new(vec![], batch.schema(), Some(settings.build())).unwrap();
    writer.write(batch).unwrap();
    writer.into_inner().unwrap()
}

fn ipc(codec: Option<CompressionType>) -> IpcWriteOptions {
    IpcWriteOptions::default().try_with_compression(codec).unwrap()
}

pub fn arrow_file(batch: &RecordBatch, codec: Option<CompressionType>) -> Vec<u8> {
    let mut writer = FileWriter::try_new_with_options(vec![], &batch.schema(), ipc(codec)).unwrap();
    writer.write(batch).unwrap();
    writer.into_inner().unwrap()
}

/// It has a batch for each half of the rows.
pub fn arrow_stream(batch: &RecordBatch, codec: Option<CompressionType>) -> Vec<u8> {
    let mut writer =
        StreamWriter::try_new_with_options(vec![], &batch.schema(), ipc(codec)).unwrap();
    let half = batch.num_rows() / 2;
    writer.write(&batch.slice(0, half)).unwrap();
    writer.write(&batch.slice(half, batch.num_rows() - half)).unwrap();
    writer.into_inner().unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(vec![], flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zstd(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = zstd::Encoder::new(vec![], 1).unwrap();
    encoder.include_checksum(true).unwrap();
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zip(parts: &[(String, String)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(vec![]));
    for (name, text) in parts {
        archive.start_file(name.as_str(), SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The number formats of the styles 1, 2 and so on in an xlsx file.
const FORMATS: [&str; 7] =
    ["yyyy-mm-dd", "yyyy-mm-dd hh:mm", "hh:mm", "0.0%", "0&quot;%&quot;", "00000", "[h]:mm"];

/// `settings` is XML for the workbook, and each sheet has a name and the XML of its rows.
pub fn xlsx_with(settings: &str, sheets: &[(&str, &str)]) -> Vec<u8> {
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: &str, kind: &str, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="{KINDS}/{kind}" Target="{target}"/>"#)
    };
    let (mut parts, mut listed, mut links) = (Vec::new(), String::new(), String::new());
    for (at, (name, rows)) in sheets.iter().enumerate() {
        let path = format!("worksheets/sheet{at}.xml");
        listed += &format!(r#"<sheet name="{name}" sheetId="{at}" r:id="s{at}"/>"#);
        links += &link(&format!("s{at}"), "worksheet", &path);
        let sheet = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
        parts.push((format!("xl/{path}"), sheet));
    }
    let (mut formats, mut styles) = (String::new(), String::from(r#"<xf numFmtId="0"/>"#));
    for (id, code) in (164..).zip(FORMATS) {
        formats += &format!(r#"<numFmt numFmtId="{id}" formatCode="{code}"/>"#);
        styles += &format!(r#"<xf numFmtId="{id}"/>"#);
    }
    let start = link("w", "officeDocument", "xl/workbook.xml");
    let styles = format!("<numFmts>{formats}</numFmts><cellXfs>{styles}</cellXfs>");
    let others = [
        ("[Content_Types].xml", "<Types/>".to_owned()),
        ("_rels/.rels", format!("<Relationships>{start}</Relationships>")),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
        ("xl/workbook.xml", format!("<workbook>{settings}<sheets>{listed}</sheets></workbook>")),
        ("xl/styles.xml", format!("<styleSheet>{styles}</styleSheet>")),
    ];
    parts.extend(others.map(|(name, text)| (name.to_owned(), text)));
    zip(&parts)
}

pub fn xlsx(rows: &str) -> Vec<u8> {
    xlsx_with("", &[("Sheet", rows)])
}

pub fn ods_with(sheets: &[(&str, &str)]) -> Vec<u8> {
    let table = |(name, rows): &(&str, &str)| {
        format!(r#"<table:table table:name="{name}">{rows}</table:table>"#)
    };
    let tables: String = sheets.iter().map(table).collect();
    zip(&[
        ("mimetype".into(), "application/vnd.oasis.opendocument.spreadsheet".into()),
        ("content.xml".into(), format!("<office:spreadsheet>{tables}</office:spreadsheet>")),
    ])
}

pub fn ods(rows: &str) -> Vec<u8> {
    ods_with(&[("Sheet", rows)])
}

/// The XML of rows in which `|` separates cells. A cell is XML already, a number, or text, which
/// may start with `'`.
fn rows(table: &str, tag: &str, number: fn(&str) -> String, text: fn(&str) -> String) -> String {
    let cell = |cell: &str| match cell.parse::<f64>() {
        _ if cell.starts_with('<') => cell.to_owned(),
        Ok(_) => number(cell),
        Err(_) => text(cell.trim_start_matches('\'')),
    };
    let row =
        |line: &str| format!("<{tag}>{}</{tag}>", line.split('|').map(cell).collect::<String>());
    table.lines().map(row).collect()
}

pub fn xlsx_rows(table: &str) -> String {
    let number = |it: &str| format!("<c><v>{it}</v></c>");
    rows(table, "row", number, |it| format!(r#"<c t="inlineStr"><is><t>{it}</t></is></c>"#))
}

pub fn ods_rows(table: &str) -> String {
    let number = |it: &str| ods_cell("float", "value", it);
    let text = |it: &str| format!("<table:table-cell><text:p>{it}</text:p></table:table-cell>");
    rows(table, "table:table-row", number, text)
}

pub fn ods_cell(holds: &str, attribute: &str, value: &str) -> String {
    format!(r#"<table:table-cell office:value-type="{holds}" office:{attribute}="{value}"/>"#)
}

/// The table, as [`rows`] takes it, in each format.
pub fn workbooks(table: &str) -> [Vec<u8>; 2] {
    [xlsx(&xlsx_rows(table)), ods(&ods_rows(table))]
}
