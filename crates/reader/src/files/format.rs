//! The kind of a file, by its first bytes.

use std::io::{self, Read};

use super::compressed::Codec;

const HEAD_BYTES: u64 = 512;

pub const UNPACK: &str = "unpack it first";
pub const SAVE_AGAIN: &str = "save it as xlsx, ods or CSV, with no password";

pub enum Format {
    Text,
    Compressed(Codec),
    Parquet,
    ArrowFile,
    ArrowStream,
    Zip,
    Other { what: &'static str, remedy: &'static str },
}

impl Format {
    /// The format, and all of the input again.
    pub fn detect(mut input: impl Read) -> io::Result<(Format, impl Read)> {
        let mut head = Vec::new();
        input.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        Ok((Format::of(&head), io::Cursor::new(head).chain(input)))
    }

    fn of(head: &[u8]) -> Format {
        let other = |what, remedy| Format::Other { what, remedy };
        // Letters alone show nothing: PAR1 is also a gene, and may be the name of a column.
        let is_binary = head.iter().any(|byte| matches!(byte, 0..=8 | 14..=25));
        match head {
            [0x1f, 0x8b, ..] => Format::Compressed(Codec::Gzip),
            // pzstd starts with a frame that is to be skipped.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Format::Compressed(Codec::Zstd)
            }
            [0xff, 0xff, 0xff, 0xff, ..] => Format::ArrowStream,
            _ if !is_binary => Format::Text,
            _ if head.starts_with(b"PAR1") => Format::Parquet,
            _ if head.starts_with(b"ARROW1\0") => Format::ArrowFile,
            _ if head.starts_with(b"PK\x03\x04") => Format::Zip,
            _ if head.starts_with(b"PARE") => other("encrypted Parquet", "decrypt it first"),
            _ if head.starts_with(b"FEA1") => other("Feather 1", "write it as Feather 2"),
            _ if head.starts_with(b"\xd0\xcf\x11\xe0") => {
                other("an xls workbook, or one with a password", SAVE_AGAIN)
            }
            _ if head.starts_with(b"BZh") => other("compressed with bzip2", UNPACK),
            _ if head.starts_with(b"\xfd7zXZ") => other("compressed with xz", UNPACK),
            _ if head.contains(&0) && head.get(257..262) == Some(b"ustar") => {
                other("a tar archive", UNPACK)
            }
            _ => Format::Text,
        }
    }
}
