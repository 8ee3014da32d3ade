//! A file's bytes as text with plain line ends.

use anyhow::{Result, bail, ensure};
use encoding_rs::{DecoderResult, Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::limits;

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
    let count = |end: u8| bytes.iter().filter(|byte| **byte == end).count();
    let most = limits::LINES;
    ensure!(count(b'\n').max(count(b'\r')) <= most, "a table may have {most} lines");
    let text = match marked.or_else(|| unmarked_utf16(&bytes)) {
        Some(utf16) if utf16 == UTF_16LE || utf16 == UTF_16BE => transcode(bytes, utf16)?,
        _ => String::from_utf8(bytes).or_else(|not| transcode(not.into_bytes(), WINDOWS_1252))?,
    };
    Ok(with_plain_line_ends(text))
}

/// Works in pieces, since encoding_rs would reserve three times the file for the worst case.
fn transcode(bytes: Vec<u8>, encoding: &'static Encoding) -> Result<String> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (mut text, mut piece, mut rest) = (String::new(), String::with_capacity(1 << 16), &*bytes);
    loop {
        piece.clear();
        let (outcome, read) = decoder.decode_to_string_without_replacement(rest, &mut piece, true);
        rest = &rest[read..];
        let (length, most) = ((text.len() + piece.len()) as u64, limits::TABLE_BYTES);
        ensure!(length <= most, "as UTF-8 the table is over the limit of {most} bytes");
        text += &piece;
        match outcome {
            DecoderResult::InputEmpty => return Ok(text),
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(..) => {
                bail!("the file is damaged or cut short: it is not valid {}", encoding.name())
            }
        }
    }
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
