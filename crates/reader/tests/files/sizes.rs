//! Files that are small until they are unpacked.

use std::sync::Arc;

use arrow_array::{DictionaryArray, Int8Array, Int64Array, NullArray, StringArray};
use arrow_ipc::CompressionType;
use hs_reader::{Error, Limit, Limits, Request};
use parquet::basic::Compression;
use parquet::file::metadata::{ParquetMetaDataReader, ParquetMetaDataWriter};
use parquet::file::properties::WriterProperties;

use crate::write::{self, batch, column};
use crate::{error, read};

const MOST_BYTES: u64 = 50_000;

#[track_caller]
fn unpacks_too_large(file: &[u8]) {
    let mut request = Request::all();
    read(file, &request);
    request.limits.bytes = MOST_BYTES;
    assert!((file.len() as u64) < MOST_BYTES);
    let found = error(file, &request);
    assert!(matches!(found, Error::UnpacksTooLarge { most: MOST_BYTES }), "{found}");
}

/// The file, with a footer that says that every column unpacks to one byte.
fn understated(file: Vec<u8>) -> Vec<u8> {
    let footer = ParquetMetaDataReader::new().parse_and_finish(&bytes::Bytes::from(file.clone()));
    let mut footer = footer.unwrap().into_builder();
    let mut groups = footer.take_row_groups();
    for chunk in groups.iter_mut().flat_map(|group| group.columns_mut()) {
        *chunk = chunk.clone().into_builder().set_total_uncompressed_size(1).build().unwrap();
    }
    let (footer, mut file) = (footer.set_row_groups(groups).build(), file);
    ParquetMetaDataWriter::new(&mut file, &footer).finish().unwrap();
    file
}

#[test]
fn the_limit_on_bytes_holds_for_what_a_file_unpacks_to() {
    let text = "v\n".to_owned() + &"12345678\n".repeat(10_000);
    unpacks_too_large(&write::gzip(text.as_bytes()));
    unpacks_too_large(&write::zstd(text.as_bytes()));
    write::workbooks(&text).iter().for_each(|file| unpacks_too_large(file));

    let zeros = batch([column("v", Int64Array::from(vec![0; 10_000]))]);
    unpacks_too_large(&write::arrow_file(&zeros, Some(CompressionType::LZ4_FRAME)));
    unpacks_too_large(&write::arrow_stream(&zeros, Some(CompressionType::ZSTD)));
    for codec in [Compression::ZSTD(Default::default()), Compression::GZIP(Default::default())] {
        let plain = WriterProperties::builder().set_dictionary_enabled(false);
        let file = write::parquet_with(&zeros, plain.set_compression(codec));
        unpacks_too_large(&file);
        unpacks_too_large(&understated(file));
    }
}

#[test]
fn a_text_counts_each_time_that_it_is_repeated() {
    let long = "x".repeat(1000);
    let entries = Arc::new(StringArray::from(vec![long.as_str()]));
    let table = batch([column("v", DictionaryArray::new(Int8Array::from(vec![0; 100]), entries))]);
    unpacks_too_large(&write::arrow_file(&table, None));
    unpacks_too_large(&write::parquet(&table, Compression::SNAPPY));
    let repeated = r#"<table:table-row table:number-rows-repeated="100">"#;
    let rows = write::ods_rows(&long).replace("<table:table-row>", repeated);
    unpacks_too_large(&write::ods(&(write::ods_rows("name") + &rows)));
}

#[test]
fn rows_that_take_no_room_are_counted_before_they_are_read() {
    let endless = write::arrow_stream(&batch([column("v", NullArray::new(1 << 28))]), None);
    assert!(matches!(
        error(&endless, &Request::all()),
        Error::OverLimit { limit: Limit::Rows, .. }
    ));
    let (file, mut request) = (write::lone(NullArray::new(11)), Request::all());
    request.limits.values = 10;
    assert!(matches!(error(&file, &request), Error::OverLimit { limit: Limit::Values, .. }));
    request.limits.rows = 10;
    assert!(matches!(error(&file, &request), Error::OverLimit { limit: Limit::Rows, .. }));
}

#[test]
fn a_sheet_is_measured_before_it_is_written_out() {
    let repeated = |rows: u64, columns: u64| {
        write::ods(&format!(
            r#"<table:table-row table:number-rows-repeated="{rows}"><table:table-cell
               table:number-columns-repeated="{columns}" office:value-type="float"
               office:value="1"/></table:table-row>"#
        ))
    };
    let far_off = write::xlsx_rows("v\n1\n<c r=\"XFD1048576\"><v>2</v></c>");
    let mut request = Request::all();
    request.limits = Limits::LARGE;
    for (file, words) in [
        (write::xlsx(&far_off), "reaches to XFD1048576, past the limit of 268435456 cells"),
        (repeated(1_000_000, 1000), "reaches to ALL1000000, past the limit of 268435456 cells"),
        (repeated(1 << 60, 1), "40000000 rows"),
        (repeated(1, 1 << 60), "16384 columns"),
    ] {
        let found = error(&file, &request).to_string();
        assert!(found.contains(words), "{found}");
    }
}

#[test]
fn an_xlsx_file_is_not_packed_more_tightly_than_any_real_one() {
    let found = error(&write::xlsx(&"<row/>".repeat(3 << 20)), &Request::all());
    assert!(found.to_string().contains("over 100 times its size"), "{found}");
}
