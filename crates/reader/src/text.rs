//! A stream of bytes as a moving window of whole lines, each ending in `\n`.

use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::Error;
use crate::foreign;
use crate::limits::{Limit, Limits, MAX_ROW_BYTES};
use crate::options::Delimiter;
use crate::request::Request;

const PIECE_BYTES: u64 = 256 << 10;

pub struct Text<'a> {
    decoded: Box<dyn Read + 'a>,
    encoding: &'static Encoding,
    limits: Limits,
    tabs_are_spaces: bool,
    /// The start of a line whose end has not come yet.
    unfinished: Vec<u8>,
    window: String,
    /// Bytes of text before the window.
    dropped: usize,
    lines: usize,
    ended: bool,
    first_legacy_line: Option<usize>,
}

impl<'a> Text<'a> {
    pub fn open(
        input: impl Read + 'a,
        request: &Request,
        progress: impl FnMut(u64) + 'a,
    ) -> Result<Text<'a>, Error> {
        let mut input = Counted { input, progress, taken: 0, most: request.limits.bytes };
        let mut head = Vec::new();
        input.by_ref().take(1024).read_to_end(&mut head)?;
        if let Some(kind) = foreign::kind(&head) {
            return Err(Error::NotText { kind });
        }
        let marked = Encoding::for_bom(&head).map(|(encoding, _)| encoding);
        let given = request.options.encoding.map(|given| given.0).or_else(|| unmarked_utf16(&head));
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(given)
            .bom_override(true)
            .strip_bom(true)
            .utf8_passthru(given.is_none())
            .build(Cursor::new(head).chain(input));
        Ok(Text {
            decoded: Box::new(decoded),
            encoding: marked.or(given).unwrap_or(UTF_8),
            limits: request.limits,
            tabs_are_spaces: request.options.delimiter == Some(Delimiter::Whitespace),
            unfinished: Vec::new(),
            window: String::new(),
            dropped: 0,
            lines: 0,
            ended: false,
            first_legacy_line: None,
        })
    }

    /// The text from the offset `at`: more than the longest row, or all that is left.
    pub fn ahead(&mut self, at: usize) -> Result<&str, Error> {
        while !self.ended && self.dropped + self.window.len() <= at + MAX_ROW_BYTES + 1 {
            self.read_piece()?;
        }
        Ok(&self.window[at - self.dropped..])
    }

    /// Lets go of the text before `at`, once there is enough of it to be worth moving the rest.
    pub fn forget_before(&mut self, at: usize) {
        if at - self.dropped > 4 * MAX_ROW_BYTES {
            self.window.drain(..at - self.dropped);
            self.dropped = at;
        }
    }

    /// The first line that was read as Windows-1252 for want of being UTF-8.
    pub fn first_legacy_line(&self) -> Option<usize> {
        self.first_legacy_line
    }

    fn read_piece(&mut self) -> Result<(), Error> {
        let mut bytes = std::mem::take(&mut self.unfinished);
        self.ended = self.decoded.by_ref().take(PIECE_BYTES).read_to_end(&mut bytes)? == 0;
        if self.ended {
            self.close_last_line(&mut bytes)?;
        }
        // A last `\r` waits for the `\n` that may follow it.
        let settled = bytes.strip_suffix(b"\r").unwrap_or(&bytes);
        let whole = settled.iter().rposition(|byte| b"\r\n".contains(byte)).map_or(0, |at| at + 1);
        self.append(&with_plain_line_ends(&bytes[..whole]));
        bytes.drain(..whole);
        self.unfinished = bytes;

        if self.unfinished.len() > MAX_ROW_BYTES + 1 {
            Err(Error::RowTooLong { line: self.lines + 1 })
        } else if self.lines > self.limits.lines {
            Err(Limit::Lines.passed(self.limits.lines, None))
        } else if (self.dropped + self.window.len()) as u64 > self.limits.bytes.saturating_add(1) {
            Err(Limit::Bytes.passed(self.limits.bytes, None))
        } else {
            Ok(())
        }
    }

    fn close_last_line(&self, line: &mut Vec<u8>) -> Result<(), Error> {
        if self.encoding != UTF_8 && line.ends_with("\u{fffd}".as_bytes()) {
            return Err(Error::CutShort { encoding: self.encoding.name() });
        }
        // DOS ends a file with Ctrl-Z.
        while line.pop_if(|byte| *byte == 0x1a).is_some() {}
        if !line.is_empty() {
            line.push(b'\n');
        }
        Ok(())
    }

    fn append(&mut self, lines: &[u8]) {
        match str::from_utf8(lines) {
            Ok(text) => self.push(text),
            // Spreadsheets on Windows save this way, and such files are read without an option.
            Err(_) => {
                for line in lines.split_inclusive(|byte| *byte == b'\n') {
                    let encoding = if str::from_utf8(line).is_ok() { UTF_8 } else { WINDOWS_1252 };
                    if encoding != UTF_8 {
                        self.first_legacy_line.get_or_insert(self.lines + 1);
                    }
                    self.push(&encoding.decode_without_bom_handling(line).0);
                }
            }
        }
    }

    fn push(&mut self, text: &str) {
        self.lines += text.bytes().filter(|byte| *byte == b'\n').count();
        if self.tabs_are_spaces {
            self.window.push_str(&text.replace('\t', " "));
        } else {
            self.window.push_str(text);
        }
    }
}

/// Digits, delimiters and line ends leave a zero in every other byte of UTF-16.
fn unmarked_utf16(head: &[u8]) -> Option<&'static Encoding> {
    let units = head.chunks_exact(2);
    let mostly = |zero: usize| {
        let count = units.clone().filter(|unit| unit[zero] == 0 && unit[1 - zero] != 0).count();
        2 * count > units.len()
    };
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|(zero, _)| mostly(*zero)).map(|pair| pair.1)
}

fn with_plain_line_ends(bytes: &[u8]) -> Vec<u8> {
    if !bytes.contains(&b'\r') {
        return bytes.to_vec();
    }
    let mut pieces = bytes.split(|byte| *byte == b'\r');
    let mut plain = pieces.next().unwrap_or_default().to_vec();
    for piece in pieces {
        plain.push(b'\n');
        plain.extend_from_slice(piece.strip_prefix(b"\n").unwrap_or(piece));
    }
    plain
}

/// Reports the bytes taken, and fails past the limit.
struct Counted<R, F> {
    input: R,
    progress: F,
    taken: u64,
    most: u64,
}

impl<R: Read, F: FnMut(u64)> Read for Counted<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.taken += count as u64;
        if self.taken > self.most {
            return Err(io::Error::other(Limit::Bytes.passed(self.most, None)));
        }
        (self.progress)(self.taken);
        Ok(count)
    }
}
