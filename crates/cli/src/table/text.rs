//! A file's bytes as text with plain line ends.

use anyhow::{Result, bail};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How other kinds of file begin, which people take for tables.
const FOREIGN: [(&[u8], &str); 7] = [
    (b"PK\x03\x04", "a workbook or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook"),
    (b"\x1f\x8b", "compressed with gzip"),
    (b"%PDF-", "a PDF document"),
    (b"PAR1\x15", "a Parquet file"),
    (b"\xff\xfe\0\0", "in UTF-32"),
    (b"\0\0\xfe\xff", "in UTF-32"),
];

/// Reads UTF-8 or UTF-16, with or without a byte order mark, and anything else as Windows-1252.
pub fn decode(mut bytes: Vec<u8>) -> Result<String> {
    if let Some((_, kind)) = FOREIGN.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        bail!("the file is {kind}; save the table as CSV in UTF-8");
    }
    let (marked, mark_length) = Encoding::for_bom(&bytes).unzip();
    bytes.drain(..mark_length.unwrap_or(0));
    let text = match marked.or_else(|| unmarked_utf16(&bytes)) {
        Some(utf16) if utf16 == UTF_16LE || utf16 == UTF_16BE => {
            match utf16.decode_without_bom_handling_and_without_replacement(&bytes) {
                Some(text) => text.into_owned(),
                None => bail!("the file is damaged or cut short: it is not valid UTF-16"),
            }
        }
        _ => String::from_utf8(bytes).unwrap_or_else(|error| {
            WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned()
        }),
    };
    Ok(with_plain_line_ends(text))
}

/// Digits, delimiters and line ends leave a zero in every other byte of UTF-16.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let units = bytes.chunks_exact(2).take(512);
    let mostly = |zero: usize| {
        let count = units.clone().filter(|unit| unit[zero] == 0 && unit[1 - zero] != 0).count();
        2 * count > units.len()
    };
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|(zero, _)| mostly(*zero)).map(|pair| pair.1)
}

fn with_plain_line_ends(mut text: String) -> String {
    // DOS ends a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\u{1a}').len());
    if text.contains('\r') {
        text = text.replace("\r\n", "\n");
    }
    if text.contains('\r') {
        text = text.replace('\r', "\n");
    }
    text
}
