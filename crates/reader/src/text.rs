//! A stream of bytes as a moving window of whole lines, each ending in `\n`.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::Error;
use crate::limits::{Limit, MAX_ROW_BYTES};
use crate::options::Delimiter;
use crate::request::Request;

const PIECE_BYTES: u64 = 256 << 10;

/// Whether the text has what decoding leaves in place of a bad byte.
pub fn has_bad_byte(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

pub struct Text<'a> {
    decoded: Box<dyn Read + 'a>,
    request: &'a Request,
    /// The start of a line whose end has not come yet.
    unfinished: Vec<u8>,
    window: String,
    /// Bytes of text before the window.
    dropped: usize,
    bytes: u64,
    lines: usize,
    ended: bool,
}

impl<'a> Text<'a> {
    pub fn new(input: impl Read + 'a, request: &'a Request) -> Text<'a> {
        let encoding = request.options.encoding.map_or(encoding_rs::UTF_8, |given| given.0);
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding))
            .bom_override(true)
            .build(input);
        Text {
            decoded: Box::new(decoded),
            request,
            unfinished: Vec::new(),
            window: String::new(),
            dropped: 0,
            bytes: 0,
            lines: 0,
            ended: false,
        }
    }

    /// The text from the offset `at`: more than the longest row, or all that is left.
    pub fn ahead(&mut self, at: usize) -> Result<&str, Error> {
        while !self.ended && self.dropped + self.window.len() <= at + MAX_ROW_BYTES + 1 {
            self.read_piece()?;
            self.check_limits()?;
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

    fn read_piece(&mut self) -> io::Result<()> {
        let bytes = &mut self.unfinished;
        let count = self.decoded.by_ref().take(PIECE_BYTES).read_to_end(bytes)?;
        self.bytes += count as u64;
        self.ended = count == 0;
        if self.ended {
            // DOS ends a file with Ctrl-Z.
            while bytes.pop_if(|byte| *byte == 0x1a).is_some() {}
            bytes.extend((!bytes.is_empty()).then_some(b'\n'));
        }
        // A last `\r` waits for the `\n` that may follow it.
        let settled = bytes.strip_suffix(b"\r").unwrap_or(bytes);
        let whole = settled.iter().rposition(|byte| b"\r\n".contains(byte)).map_or(0, |at| at + 1);

        let mut text = Cow::from(str::from_utf8(&bytes[..whole]).map_err(io::Error::other)?);
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n").into();
        }
        if self.request.options.delimiter == Some(Delimiter::Whitespace) {
            text = text.replace('\t', " ").into();
        }
        self.lines += text.bytes().filter(|byte| *byte == b'\n').count();
        self.window.push_str(&text);
        bytes.drain(..whole);
        Ok(())
    }

    fn check_limits(&self) -> Result<(), Error> {
        let limits = self.request.limits;
        if self.unfinished.len() > MAX_ROW_BYTES + 1 {
            Err(Error::RowTooLong { line: self.lines + 1 })
        } else if self.lines > limits.lines {
            Err(Limit::Lines.passed(limits.lines, None))
        } else if self.bytes > limits.bytes {
            Err(Limit::Bytes.passed(limits.bytes, None))
        } else {
            Ok(())
        }
    }
}
