//! Files that are cut short, altered, or of a kind that is not read.

use arrow_ipc::CompressionType;
use hs_reader::{Error, Request};
use parquet::basic::Compression;

use crate::typed::staff;
use crate::{error, read, write};

fn with_checksums() -> Vec<Vec<u8>> {
    let text = b"v\n1\n20\n300\n";
    let mut files = vec![write::gzip(text), write::zstd(text)];
    files.extend(write::workbooks("v\n1\n20\n300"));
    files
}

fn without_checksums() -> Vec<Vec<u8>> {
    vec![
        write::parquet(&staff(), Compression::UNCOMPRESSED),
        write::arrow_file(&staff(), Some(CompressionType::LZ4_FRAME)),
        write::arrow_stream(&staff(), None),
    ]
}

/// The file with one byte changed, for each byte after those that say what it is.
fn altered(file: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (8..file.len()).map(|at| {
        let mut copy = file.to_vec();
        copy[at] ^= [0x01, 0x80, 0xff][at % 3];
        copy
    })
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_called_damaged() {
    for file in with_checksums().into_iter().chain(without_checksums()) {
        for length in 8..file.len() {
            let found = error(&file[..length], &Request::all());
            assert!(matches!(found, Error::Damaged { .. }), "at {length}: {found}");
        }
    }
}

#[test]
fn under_a_checksum_no_altered_byte_changes_a_value() {
    for file in with_checksums() {
        for copy in altered(&file) {
            if let Ok(table) = hs_reader::read_any(&copy[..], &Request::all()) {
                assert_eq!(table.values(), [1, 20, 300]);
            }
        }
    }
}

#[test]
fn elsewhere_an_altered_byte_gives_an_error_or_a_whole_table() {
    for file in without_checksums() {
        for copy in altered(&file) {
            if let Ok(table) = hs_reader::read_any(&copy[..], &Request::all()) {
                assert!(table.columns.iter().all(|column| column.values.len() == table.rows()));
            }
        }
    }
}

#[test]
fn one_stream_after_another_is_not_read_in_part() {
    let twice = write::arrow_stream(&staff(), None).repeat(2);
    assert!(error(&twice, &Request::all()).to_string().contains("more follows its end"));
}

#[test]
fn other_formats_are_named() {
    for (file, words) in [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0".to_vec(), "xls workbook"),
        (b"\xfd7zXZ\0\0".to_vec(), "xz"),
        (write::gzip(&write::zstd(b"1\n")), "compressed twice"),
        (write::zip(&[("t.csv".into(), "1\n".into())]), "take the table out"),
    ] {
        assert!(error(&file, &Request::all()).to_string().contains(words), "{words}");
    }
}

#[test]
fn text_may_start_with_the_letters_of_a_format() {
    assert_eq!(read(b"PAR1,PAR2\n3,4\n", &Request::numbers(["PAR1"])).values(), [3]);
}
