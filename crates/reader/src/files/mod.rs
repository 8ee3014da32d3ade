//! Reading a file of any kind, which its first bytes show.
//!
//! Text streams through. Any other file is held whole, as it is on disk, and what it unpacks to is
//! measured before any of that is kept. So a damaged file is called so, and not blamed for a cell.

mod compressed;
mod format;
pub mod guard;
mod ipc;
mod parquet;
mod workbook;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytes::Bytes;

use self::format::Format;
use crate::error::Error;
use crate::limits::Limit;
use crate::request::Request;
use crate::table::Table;

/// Reads the columns that `request` asks for from the file at `path`, as [`read_any`] does.
pub fn read_file(path: impl AsRef<Path>, request: &Request) -> Result<Table, Error> {
    let file = File::open(path)?;
    if file.metadata()?.len() > request.limits.bytes {
        return Err(Limit::Bytes.passed(request.limits.bytes, None));
    }
    read_any(file, request)
}

/// Reads the columns that `request` asks for from CSV, Parquet, an Arrow file or stream, xlsx or
/// ods. Each may be compressed with gzip or zstd.
///
/// Parquet and Arrow are read as by [`read_arrow`](crate::read_arrow), and a sheet by the rules for
/// CSV. Their libraries may panic at a damaged file. That is caught, and a panic hook is installed
/// that keeps quiet about it and hands every other panic to the hook that was there before.
pub fn read_any(input: impl Read, request: &Request) -> Result<Table, Error> {
    request.check()?;
    match Format::detect(input)? {
        (Format::Compressed(codec), input) => {
            let packed = whole(input, request)?;
            let (format, input) = Format::detect(codec.unpack(&packed, request)?)?;
            read_unpacked(format, input, request)
        }
        (format, input) => read_unpacked(format, input, request),
    }
}

fn read_unpacked(format: Format, input: impl Read, request: &Request) -> Result<Table, Error> {
    match format {
        Format::Text => crate::read(input, request),
        Format::Parquet => parquet::read(whole(input, request)?, request),
        Format::ArrowFile => ipc::read_file(&whole(input, request)?, request),
        Format::ArrowStream => ipc::read_stream(&whole(input, request)?, request),
        Format::Zip => workbook::read(&whole(input, request)?, request),
        Format::Compressed(_) => {
            Err(Error::OtherFormat { what: "compressed twice", remedy: format::UNPACK })
        }
        Format::Other { what, remedy } => Err(Error::OtherFormat { what, remedy }),
    }
}

fn whole(input: impl Read, request: &Request) -> Result<Bytes, Error> {
    let (most, mut bytes) = (request.limits.bytes, Vec::new());
    if input.take(most.saturating_add(1)).read_to_end(&mut bytes)? as u64 > most {
        return Err(Limit::Bytes.passed(most, None));
    }
    Ok(bytes.into())
}

/// The bytes that a file has been found to unpack to.
struct Unpacked {
    bytes: u64,
    most: u64,
}

impl Unpacked {
    fn new(request: &Request) -> Unpacked {
        Unpacked { bytes: 0, most: request.limits.bytes }
    }

    fn add(&mut self, bytes: u64) -> Result<(), Error> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > self.most {
            Err(Error::UnpacksTooLarge { most: self.most })
        } else {
            Ok(())
        }
    }

    /// Adds all that `decoder` gives, without keeping it, and returns how much that was.
    fn add_all(&mut self, decoder: impl Read, format: &'static str) -> Result<u64, Error> {
        let one_too_many = (self.most - self.bytes).saturating_add(1);
        let mut decoder = io::BufReader::with_capacity(1 << 18, decoder.take(one_too_many));
        let bytes = guard::contained(format, || io::copy(&mut decoder, &mut io::sink()))?;
        self.add(bytes).map(|()| bytes)
    }
}
