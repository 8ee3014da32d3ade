//! Zip archives, which are read if they are xlsx or ods workbooks.

use std::io::{self, Cursor};

use zip::ZipArchive;

use super::Unpacked;
use super::format::SAVE_AGAIN;
use super::guard::{contained, damaged};
use crate::error::Error;
use crate::request::Request;
use crate::sheet::{self, Ods, Xlsx};
use crate::table::Table;

const FORMAT: &str = "zip";
/// The library holds an xlsx file's texts and styles in memory, at many times their size. Real ones
/// pack to a tenth or a thirtieth, so one that is both large and far more tightly packed is refused.
const LARGE_PART_BYTES: u64 = 16 << 20;
const TIGHTEST_PACKING: u64 = 100;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub fn read(file: &[u8], request: &Request) -> Result<Table, Error> {
    let mut archive = contained(FORMAT, || ZipArchive::new(Cursor::new(file)))?;
    let has = |part| archive.index_for_name(part).is_some();
    let is_ods = has("mimetype") && has("content.xml");
    if has("xl/workbook.bin") || has("encrypted-package") {
        let what = "an xlsb workbook, or one with a password";
        return Err(Error::OtherFormat { what, remedy: SAVE_AGAIN });
    }
    if !is_ods && (!has("[Content_Types].xml") || has("word/document.xml")) {
        return Err(NO_WORKBOOK);
    }
    measure(&mut archive, is_ods, request)?;

    if !is_ods {
        let settings = text_of(&mut archive, "xl/workbook.xml")?;
        return sheet::read(Xlsx::open(file, &settings)?, request);
    }
    if !text_of(&mut archive, "mimetype")?.contains("opendocument.spreadsheet") {
        return Err(NO_WORKBOOK);
    }
    if text_of(&mut archive, "META-INF/manifest.xml")?.contains("encryption-data") {
        return Err(Error::OtherFormat { what: "a workbook with a password", remedy: SAVE_AGAIN });
    }
    sheet::read(Ods::new(archive), request)
}

const NO_WORKBOOK: Error = Error::OtherFormat {
    what: "a zip archive that is no xlsx or ods workbook",
    remedy: "take the table out of it",
};

/// Unpacks every part to nowhere. That also tests its checksum, which a reader that stops at the
/// last cell would never reach.
fn measure(archive: &mut Archive, is_ods: bool, request: &Request) -> Result<(), Error> {
    let (mut claimed, mut unpacked) = (Unpacked::new(request), Unpacked::new(request));
    for index in 0..archive.len() {
        claimed.add(contained(FORMAT, || archive.by_index_raw(index).map(|part| part.size()))?)?;
    }
    for index in 0..archive.len() {
        let part = contained(FORMAT, || archive.by_index(index))?;
        let is_held = !is_ods && part.name_raw().ends_with(b".xml");
        let plausible = part.compressed_size().saturating_mul(TIGHTEST_PACKING);
        if unpacked.add_all(part, FORMAT)? > plausible.max(LARGE_PART_BYTES) && is_held {
            let cause = format!("a part unpacks to over {TIGHTEST_PACKING} times its size");
            return Err(damaged("xlsx", cause));
        }
    }
    Ok(())
}

/// A part, which is empty if it is not there.
fn text_of(archive: &mut Archive, name: &str) -> Result<String, Error> {
    let Some(index) = archive.index_for_name(name) else { return Ok(String::new()) };
    let part = contained(FORMAT, || archive.by_index(index))?;
    contained(FORMAT, || io::read_to_string(part))
}
