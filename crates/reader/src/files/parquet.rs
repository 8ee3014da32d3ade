//! Parquet files, of which only the chosen columns are unpacked.

use std::sync::Arc;

use arrow_schema::{DataType, Field, Schema, TimeUnit};
use bytes::Bytes;
use flate2::bufread::MultiGzDecoder;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};
use parquet::basic::{Compression, Encoding, Type as Physical};
use parquet::column::page::Page;
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData};
use parquet::file::serialized_reader::SerializedPageReader;

use super::Unpacked;
use super::guard::{contained, damaged, each_contained};
use crate::error::Error;
use crate::request::Request;
use crate::table::Table;
use crate::typed::{Choice, SLICE_ROWS, check_size, plain, read_arrays};

const FORMAT: &str = "Parquet";
/// The most that the texts of one batch may grow to.
const BATCH_BYTES: usize = 256 << 20;

pub fn read(file: Bytes, request: &Request) -> Result<Table, Error> {
    request.check_without_sheets()?;
    let metadata = contained(FORMAT, || load(&file))?;
    let schema = Arc::clone(metadata.schema());
    let choice = Choice::new(&schema, request)?;
    let rows = row_count(metadata.metadata())?;
    check_size(rows, choice.columns.len(), request)?;

    // The library returns columns in the order of the file.
    let mut roots: Vec<_> = choice.columns.iter().map(|column| column.index).collect();
    roots.sort_unstable();
    let mask = ProjectionMask::roots(metadata.parquet_schema(), roots.iter().copied());
    let batch_rows = measure(&file, metadata.metadata(), &mask, request)?;
    let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(file, metadata);
    let builder = builder.with_projection(mask).with_batch_size(batch_rows);

    let mut rows_read = 0;
    let chosen = each_contained(FORMAT, contained(FORMAT, || builder.build())?).map(|batch| {
        let batch = batch?;
        rows_read += batch.num_rows();
        choice.arrays_by(&batch, |index| roots.partition_point(|root| *root < index))
    });
    let table = read_arrays(chosen, &choice, request)?;
    if rows_read == rows { Ok(table) } else { Err(damaged(FORMAT, OTHER_ROWS)) }
}

const OTHER_ROWS: &str = "it has other rows than its footer says";

fn row_count(metadata: &ParquetMetaData) -> Result<usize, Error> {
    let mut counts = metadata.row_groups().iter().map(|group| group.num_rows());
    let total = counts.try_fold(0usize, |sum, count| sum.checked_add(count.try_into().ok()?));
    let agrees = |total: &usize| Ok(*total) == metadata.file_metadata().num_rows().try_into();
    total.filter(agrees).ok_or_else(|| damaged(FORMAT, OTHER_ROWS))
}

/// The footer, with the types in which the columns are best read.
fn load(file: &Bytes) -> parquet::errors::Result<ArrowReaderMetadata> {
    let found = ArrowReaderMetadata::load(file, ArrowReaderOptions::new())?;
    let stored = found.parquet_schema().root_schema().get_fields();
    let fields = found.schema().fields().iter().zip(stored).map(|(field, stored)| {
        let is_spark_time = stored.is_primitive() && stored.get_physical_type() == Physical::INT96;
        let best = match plain(field.data_type()) {
            // A view points into the dictionary, and does not copy a text for every row.
            text if text.is_string() => DataType::Utf8View,
            // In nanoseconds, a year after 2262 would wrap around.
            DataType::Timestamp(_, zone) if is_spark_time => {
                DataType::Timestamp(TimeUnit::Microsecond, zone.clone())
            }
            other => other.clone(),
        };
        Field::clone(field).with_data_type(best)
    });
    let schema = Arc::new(Schema::new(fields.collect::<Vec<_>>()));
    let options = ArrowReaderOptions::new().with_schema(schema);
    ArrowReaderMetadata::try_new(Arc::clone(found.metadata()), options)
}

/// Checks what the chosen columns unpack to, and returns how many rows a batch may have.
fn measure(
    file: &Bytes,
    metadata: &ParquetMetaData,
    mask: &ProjectionMask,
    request: &Request,
) -> Result<usize, Error> {
    let chunks = metadata.row_groups().iter().flat_map(|group| group.columns().iter().enumerate());
    let chunks = chunks.filter(|(leaf, _)| mask.leaf_included(*leaf)).map(|(_, chunk)| chunk);
    let mut claimed = Unpacked::new(request);
    for chunk in chunks.clone() {
        claimed.add(chunk.uncompressed_size().max(0) as u64)?;
    }

    // Nothing holds the pages to what the footer claims.
    let (mut unpacked, mut inflated) = (Unpacked::new(request), Unpacked::new(request));
    let mut longest_shared = 1;
    for chunk in chunks {
        check_codec(file, chunk, &mut inflated)?;
        for page in pages(file, chunk)? {
            let page = page?;
            let bytes = page.buffer().len();
            unpacked.add(bytes as u64)?;
            // The library makes room for the entries before it reads them.
            if page.is_dictionary_page() && page.num_values() as usize > bytes {
                return Err(damaged(FORMAT, "a dictionary has more entries than bytes"));
            }
            // Each text there may repeat the whole of the one before it.
            if page.encoding() == Encoding::DELTA_BYTE_ARRAY {
                longest_shared = longest_shared.max(bytes);
            }
        }
    }
    Ok((BATCH_BYTES / longest_shared).clamp(1, SLICE_ROWS))
}

fn pages(
    file: &Bytes,
    chunk: &ColumnChunkMetaData,
) -> Result<impl Iterator<Item = Result<Page, Error>> + use<>, Error> {
    // The count of rows matters only with an index of pages.
    let open = || SerializedPageReader::new(Arc::new(file.clone()), chunk, 0, None);
    Ok(each_contained(FORMAT, contained(FORMAT, open)?))
}

/// The library unpacks a page to no more than the size in its header, except under gzip.
fn check_codec(
    file: &Bytes,
    chunk: &ColumnChunkMetaData,
    inflated: &mut Unpacked,
) -> Result<(), Error> {
    match chunk.compression() {
        Compression::GZIP(_) => {}
        Compression::BROTLI(_) | Compression::LZO | Compression::LZ4 => {
            return Err(Error::OtherFormat {
                what: "Parquet under Brotli, LZO or Hadoop's LZ4",
                remedy: "write it with Snappy, zstd or gzip",
            });
        }
        _ => return Ok(()),
    }
    let as_stored = chunk.clone().into_builder().set_compression(Compression::UNCOMPRESSED);
    for page in pages(file, &contained(FORMAT, || as_stored.build())?)? {
        let page = page?;
        let start = match page {
            Page::DataPageV2 { is_compressed: false, .. } => continue,
            Page::DataPageV2 { def_levels_byte_len, rep_levels_byte_len, .. } => {
                def_levels_byte_len as usize + rep_levels_byte_len as usize
            }
            _ => 0,
        };
        if let Some(packed) = page.buffer().get(start..).filter(|packed| !packed.is_empty()) {
            inflated.add_all(MultiGzDecoder::new(packed), FORMAT)?;
        }
    }
    Ok(())
}
