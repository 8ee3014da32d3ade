//! Arrow's own file and stream formats, of which the first is also called Feather.

use std::io::Cursor;

use arrow_array::RecordBatchReader;
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_ipc::{root_as_footer, root_as_message};

use super::Unpacked;
use super::guard::{contained, damaged, each_contained};
use crate::error::Error;
use crate::request::Request;
use crate::table::Table;
use crate::typed::{Choice, read_arrays};

const FORMAT: &str = "Arrow";
/// It stands before each message's length.
const MARKER: &[u8] = &[0xff; 4];

pub fn read_file(file: &[u8], request: &Request) -> Result<Table, Error> {
    request.check_without_sheets()?;
    let mut unpacked = Unpacked::new(request);
    let footer = footer(file).ok_or_else(|| damaged(FORMAT, "it has no footer"))?;
    let footer = contained(FORMAT, || root_as_footer(footer))?;
    for block in [footer.dictionaries(), footer.recordBatches()].into_iter().flatten().flatten() {
        let header_bytes = i64::from(block.metaDataLength());
        let header = part(file, block.offset(), header_bytes)?;
        let body = part(file, block.offset() + header_bytes, block.bodyLength())?;
        let message = header.strip_prefix(MARKER).unwrap_or(header).get(4..).unwrap_or_default();
        // Blocks may overlap, and the library copies each.
        let stored = (header.len() + body.len()) as u64;
        unpacked.add(unpacked_size(message, body)?.max(stored))?;
    }
    read(contained(FORMAT, || FileReader::try_new(Cursor::new(file), None))?, request)
}

pub fn read_stream(stream: &[u8], request: &Request) -> Result<Table, Error> {
    request.check_without_sheets()?;
    let mut unpacked = Unpacked::new(request);
    // The library takes a stream that breaks off between two batches for a whole one.
    let mut rest = stream;
    loop {
        let prefix = rest.strip_prefix(MARKER).and_then(<[u8]>::split_first_chunk);
        let (length, after) = prefix.ok_or_else(|| damaged(FORMAT, "its end is not marked"))?;
        match (i32::from_le_bytes(*length), after) {
            (0, []) => break,
            (0, _) => return Err(damaged(FORMAT, "more follows its end")),
            (length, _) => {
                let message = part(after, 0, length.into())?;
                let body_bytes = contained(FORMAT, || root_as_message(message))?.bodyLength();
                let body = part(after, length.into(), body_bytes)?;
                unpacked.add(unpacked_size(message, body)?)?;
                rest = &after[message.len() + body.len()..];
            }
        }
    }
    read(contained(FORMAT, || StreamReader::try_new(stream, None))?, request)
}

fn read(batches: impl RecordBatchReader, request: &Request) -> Result<Table, Error> {
    let schema = batches.schema();
    let choice = Choice::new(&schema, request)?;
    let chosen = each_contained(FORMAT, batches).map(|batch| choice.arrays(&batch?));
    read_arrays(chosen, &choice, request)
}

fn footer(file: &[u8]) -> Option<&[u8]> {
    let (before, length) = file.strip_suffix(b"ARROW1")?.split_last_chunk()?;
    before.get(before.len().checked_sub(u32::from_le_bytes(*length) as usize)?..)
}

fn part(bytes: &[u8], offset: i64, length: i64) -> Result<&[u8], Error> {
    let inside =
        || bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?);
    inside().ok_or_else(|| damaged(FORMAT, "a part lies past its end"))
}

/// A compressed buffer starts with its true size, or with -1, and the library holds it to that.
fn unpacked_size(message: &[u8], body: &[u8]) -> Result<u64, Error> {
    let message = contained(FORMAT, || root_as_message(message))?;
    let of_dictionary = || message.header_as_dictionary_batch()?.data();
    let Some(batch) = message.header_as_record_batch().or_else(of_dictionary) else { return Ok(0) };
    let mut size = 0u64;
    for buffer in batch.buffers().into_iter().flatten() {
        let stored = part(body, buffer.offset(), buffer.length())?;
        let prefix = stored.first_chunk().filter(|_| batch.compression().is_some());
        let claimed = prefix.and_then(|prefix| u64::try_from(i64::from_le_bytes(*prefix)).ok());
        size = size.saturating_add(claimed.unwrap_or(stored.len() as u64));
    }
    Ok(size)
}
