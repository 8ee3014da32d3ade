//! Columns that have types.

use std::sync::Arc;

use arrow_array::types::{Float16Type, Int8Type, Int32Type};
use arrow_array::*;
use arrow_ipc::CompressionType;
use arrow_schema::{DataType, Field, Schema};
use hs_reader::{Error, Fault, Kind, Looks, Missing, Request};
use parquet::basic::{Compression, Encoding};
use parquet::file::properties::{WriterProperties, WriterVersion};

use crate::write::{self, batch, column, lone};
use crate::{all_with, error, fault, read, same_as_csv};

const STAFF: &str = "team,pay,age,hired,seen,remote\n\
                     red,10.5,30,2024-01-31,2024-01-31 10:00:00,true\n\
                     ,-2.25,41,2024-02-29,,false\n\
                     blue,,7,,1969-12-31 23:59:59,\n";

pub fn staff() -> RecordBatch {
    let teams: DictionaryArray<Int8Type> = [Some("red"), None, Some("blue")].into_iter().collect();
    let seen = vec![Some(1_706_695_200_000_000_000), None, Some(-1_000_000_000)];
    batch([
        column("team", teams),
        column("pay", Float64Array::from(vec![10.5, -2.25, f64::NAN])),
        column("age", UInt8Array::from(vec![30, 41, 7])),
        column("hired", Date32Array::from(vec![Some(19_753), Some(19_782), None])),
        column("seen", TimestampNanosecondArray::from(seen)),
        column("remote", BooleanArray::from(vec![Some(true), Some(false), None])),
    ])
}

fn labels(labels: &[&str]) -> Kind {
    Kind::Category(labels.iter().map(|label| label.to_string()).collect())
}

#[test]
fn every_format_and_codec_gives_the_columns_of_the_csv_file() {
    let (staff, csv) = (staff(), STAFF.as_bytes());
    let mut files = vec![write::gzip(csv), write::zstd(csv)];
    files.push([write::gzip(&csv[..50]), write::gzip(&csv[50..])].concat());
    for codec in [None, Some(CompressionType::LZ4_FRAME), Some(CompressionType::ZSTD)] {
        files.extend([write::arrow_file(&staff, codec), write::arrow_stream(&staff, codec)]);
    }
    let (gzip, zstd) =
        (Compression::GZIP(Default::default()), Compression::ZSTD(Default::default()));
    for codec in [Compression::UNCOMPRESSED, Compression::SNAPPY, Compression::LZ4_RAW, gzip, zstd]
    {
        let second = WriterProperties::builder().set_writer_version(WriterVersion::PARQUET_2_0);
        let second = second.set_compression(codec).set_dictionary_enabled(false);
        files.extend([write::parquet(&staff, codec), write::parquet_with(&staff, second)]);
    }
    files.push(write::gzip(files.last().unwrap()));

    let mut some = Request::numbers(["age", "2"]);
    (some.public_categories, some.missing) = (vec!["TEAM".into()], Missing::Skip);
    for file in files {
        same_as_csv(&file, STAFF, &Request::all());
        same_as_csv(&file, STAFF, &some);
        assert_eq!(read(&file, &some).skipped, 2);
    }
    let in_memory = RecordBatchIterator::new([Ok(staff.clone())], staff.schema());
    let table = hs_reader::read_arrow(in_memory, &Request::all()).unwrap();
    assert_eq!(table.columns, read(csv, &Request::all()).columns);
}

#[test]
fn text_stays_text_and_only_null_is_missing() {
    let texts = vec![Some("12"), Some("NA"), None, Some(""), Some(" Total"), Some("e\u{301}")];
    let arrays: [ArrayRef; 4] = [
        Arc::new(StringArray::from(texts.clone())),
        Arc::new(LargeStringArray::from(texts.clone())),
        Arc::new(StringViewArray::from(texts.clone())),
        Arc::new(texts.into_iter().collect::<DictionaryArray<Int32Type>>()),
    ];
    for array in arrays {
        let table = batch([("v", array)]);
        let delta = WriterProperties::builder().set_dictionary_enabled(false);
        let delta = write::parquet_with(&table, delta.set_encoding(Encoding::DELTA_BYTE_ARRAY));
        for file in [write::arrow_file(&table, None), delta] {
            let found = &read(&file, &Request::all()).columns[0];
            assert_eq!(found.kind, labels(&["", " Total", "12", "NA", "é"]));
            assert_eq!(found.nulls, [2]);
            let declared = all_with(|options| options.missing_values = vec!["na".into()]);
            assert_eq!(read(&file, &declared).columns[0].nulls, [1, 2]);
        }
    }
    let digits = lone(StringArray::from(vec!["1", "2"]));
    assert_eq!(read(&digits, &Request::all()).columns[0].kind, labels(&["1", "2"]));
}

#[test]
fn a_column_that_is_asked_for_as_another_type_is_read_as_it_is_spelled() {
    let table = batch([
        column("price", StringArray::from(vec![" $1.50", "NA"])),
        column("code", Int16Array::from(vec![7, -7])),
        column("day", Int32Array::from(vec![20240131, 20240229])),
        column("paid", BooleanArray::from(vec![true, false])),
    ]);
    let file = write::arrow_file(&table, None);
    let mut request = Request::all();
    (request.columns, request.dates) = (vec!["price".into()], vec!["day".into()]);
    request.categories = vec!["code".into(), "paid".into()];
    same_as_csv(
        &file,
        "price,code,day,paid\n$1.50,7,20240131,true\nNA,-7,20240229,false",
        &request,
    );
    let not_a_number = Fault::NotANumber { may_be_units: false, column: Looks::Labels };
    assert_eq!(fault(&file, &Request::numbers(["paid"])), (1, "true".into(), not_a_number));
}

#[test]
fn a_float_is_its_own_shortest_decimal() {
    type Half = <Float16Type as ArrowPrimitiveType>::Native;
    let csv = "v\n0.1\n-2.7\n1000\n0\n";
    same_as_csv(&lone(Float64Array::from(vec![0.1, -2.7, 1e3, -0.0])), csv, &Request::all());
    same_as_csv(&lone(Float32Array::from(vec![0.1, -2.7, 1e3, -0.0])), csv, &Request::all());
    let halves = [0.1, -2.7, 1e3, 0.0].map(Half::from_f64);
    same_as_csv(&lone(Float16Array::from(halves.to_vec())), csv, &Request::all());
}

#[test]
fn a_float_that_does_not_fit_says_how_many_places_do() {
    let file = lone(Float64Array::from(vec![0.1 + 0.2, 1234.5]));
    let misfit = Fault::TooLargeAtScale { scale: 17, other_line: 1, fitting: 14 };
    assert_eq!(fault(&file, &Request::all()), (2, "1234.5".into(), misfit));
    let rounded = read(&file, &all_with(|options| options.round_columns = vec![("v".into(), 14)]));
    assert_eq!((rounded.values(), rounded.rounded), (vec![3, 12345], Some(14)));

    let tiny = lone(Float64Array::from(vec![5e-324, 99.5]));
    assert_eq!(fault(&tiny, &Request::all()), (1, "5e-324".into(), Fault::TooFine { fitting: 16 }));
    let huge = lone(Float64Array::from(vec![1e-300, 1e300]));
    assert_eq!(fault(&huge, &Request::all()), (2, "1e300".into(), Fault::TooLarge));
}

#[test]
fn nan_is_missing_and_infinity_is_no_number() {
    let file = lone(Float32Array::from(vec![1.0, f32::NAN, f32::NEG_INFINITY]));
    assert_eq!(fault(&file, &Request::default()).2, Fault::Missing { may_be_units: false });
    assert!(
        matches!(fault(&file, &Request::all()), (3, text, Fault::NotANumber { .. }) if text == "-inf")
    );
    let declared = all_with(|options| options.missing_values = vec!["-inf".into()]);
    assert_eq!(read(&file, &declared).columns[0].nulls, [1, 2]);
}

#[test]
fn a_run_of_nines_stops_as_in_text() {
    let file = lone(Float64Array::from(vec![12.0, -9999.0, 15.5]));
    assert_eq!(fault(&file, &Request::all()), (2, "-9999".into(), Fault::MayBeMissing));
    let missing = all_with(|options| options.missing_values = vec!["-9999".into()]);
    assert_eq!(read(&file, &missing).columns[0].nulls, [1]);
    let literal = all_with(|options| options.literals = vec!["-9999".into()]);
    assert_eq!(read(&file, &literal).values(), [120, -99_990, 155]);
}

#[test]
fn whole_numbers_and_decimals_are_exact() {
    let wide = [150, -20].map(<types::Decimal256Type as ArrowPrimitiveType>::Native::from);
    let decimals: [ArrayRef; 4] = [
        Arc::new(Decimal32Array::from(vec![150, -20]).with_precision_and_scale(9, 2).unwrap()),
        Arc::new(Decimal64Array::from(vec![150, -20]).with_precision_and_scale(18, 2).unwrap()),
        Arc::new(Decimal128Array::from(vec![150, -20]).with_precision_and_scale(38, 2).unwrap()),
        Arc::new(Decimal256Array::from(wide.to_vec()).with_precision_and_scale(70, 2).unwrap()),
    ];
    for array in decimals {
        same_as_csv(&lone(array), "v\n1.50\n-0.20\n", &Request::all());
    }
    let ends = lone(Int64Array::from(vec![i64::MIN, i64::MAX]));
    assert_eq!(read(&ends, &Request::all()).values(), [i64::MIN, i64::MAX]);
    let past = lone(UInt64Array::from(vec![1, u64::MAX]));
    assert_eq!(fault(&past, &Request::all()), (2, u64::MAX.to_string(), Fault::TooLarge));
}

#[test]
fn times_of_every_unit_are_kept_to_the_microsecond() {
    let (whole, fine) = ("v\n1970-01-01 00:00:05\n", "v\n1970-01-01 00:00:05.25\n");
    for (file, csv) in [
        (lone(TimestampSecondArray::from(vec![5])), whole),
        (lone(TimestampMillisecondArray::from(vec![5_000])), whole),
        (lone(TimestampMicrosecondArray::from(vec![5_250_000])), fine),
        (lone(TimestampNanosecondArray::from(vec![5_250_000_000])), fine),
        (lone(Date64Array::from(vec![-86_400_000])), "v\n1969-12-31\n"),
    ] {
        same_as_csv(&file, csv, &Request::all());
    }
    let zoned = lone(TimestampMillisecondArray::from(vec![5_000]).with_timezone("Asia/Tokyo"));
    same_as_csv(&zoned, whole, &Request::all());
    assert!(read(&zoned, &Request::all()).notes[0].contains("UTC"));
    let clock = lone(Time64MicrosecondArray::from(vec![52_200_000_000, 1_500_000]));
    assert_eq!(read(&clock, &Request::all()).columns[0].kind, labels(&["00:00:01.5", "14:30:00"]));

    let finer = lone(TimestampNanosecondArray::from(vec![0, 1]));
    let shown = "1970-01-01 00:00:00.000000001".into();
    assert_eq!(fault(&finer, &Request::all()), (2, shown, Fault::FractionOfSecond));
    for far in
        [lone(TimestampSecondArray::from(vec![i64::MAX])), lone(Date32Array::from(vec![i32::MIN]))]
    {
        assert_eq!(fault(&far, &Request::all()).2, Fault::OutsideCalendar);
    }
}

#[test]
fn a_column_of_nulls_keeps_its_type_if_it_has_one() {
    let no_entries: DictionaryArray<Int8Type> = [None::<&str>; 2].into_iter().collect();
    let table = batch([
        column("a", NullArray::new(2)),
        column("b", Int32Array::from(vec![None, None])),
        column("c", TimestampSecondArray::from(vec![None, None])),
        column("d", no_entries),
    ]);
    for file in [write::arrow_file(&table, None), write::parquet(&table, Compression::SNAPPY)] {
        let found = read(&file, &Request::all()).columns;
        assert!(found.iter().all(|column| column.nulls == [0, 1] && column.values == [0, 0]));
        let kinds: Vec<_> = found.into_iter().map(|column| column.kind).collect();
        assert_eq!(kinds, [labels(&[]), Kind::Number, Kind::DateTime, labels(&[])]);
    }
}

#[test]
fn the_unnamed_index_of_a_data_frame_is_read_only_if_it_is_chosen() {
    let numbers = || Int64Array::from(vec![4, 9]);
    let table = batch([column("v", numbers()), column("__index_level_0__", numbers())]);
    let (file, mut request) = (write::arrow_file(&table, None), Request::all());
    assert_eq!(read(&file, &Request::default()).columns.len(), 1);
    assert_eq!(read(&file, &request).columns.len(), 1);
    assert!(read(&file, &request).notes[0].contains("index"));
    request.columns = vec!["__index_level_0__".into()];
    assert_eq!(read(&file, &request).columns.len(), 2);
}

#[test]
fn a_type_that_cannot_be_signed_matters_only_if_it_is_chosen() {
    let table = batch([
        column("list", ListArray::from_iter_primitive::<Int32Type, _, _>([Some([Some(1)])])),
        column("bytes", BinaryArray::from(vec![&b"\xff"[..]])),
        column("span", DurationSecondArray::from(vec![5])),
        column("v", Int8Array::from(vec![3])),
    ]);
    for file in [write::arrow_file(&table, None), write::parquet(&table, Compression::SNAPPY)] {
        assert_eq!(read(&file, &Request::numbers(["v"])).values(), [3]);
        for (request, words) in [
            (Request::all(), "\"list\" has the type List,"),
            (Request::numbers(["bytes"]), "\"bytes\" has the type Binary,"),
            (Request::numbers(["span"]), "\"span\" has the type Duration,"),
        ] {
            assert!(error(&file, &request).to_string().contains(words));
        }
    }
    let extension = std::collections::HashMap::from([(
        "ARROW:extension:name".to_owned(),
        "pandas.period".to_owned(),
    )]);
    let schema = Schema::new(vec![Field::new("v", DataType::Int64, true).with_metadata(extension)]);
    let periods = RecordBatch::try_new(schema.into(), vec![Arc::new(Int64Array::from(vec![648]))]);
    let file = write::parquet(&periods.unwrap(), Compression::SNAPPY);
    assert!(error(&file, &Request::all()).to_string().contains("pandas.period"));
}

#[test]
fn rows_count_as_lines_across_batches() {
    let table = batch([column("v", Int32Array::from_iter_values(1..=10_000))]);
    let request = all_with(|options| options.skip_lines = vec!["2-9999".parse().unwrap()]);
    for file in [write::arrow_stream(&table, None), write::parquet(&table, Compression::SNAPPY)] {
        let found = read(&file, &request);
        assert_eq!((found.values(), found.left_out), (vec![1, 10_000], 9_998));
        assert_eq!(found.lines, [1, 10_000]);
    }
    assert!(matches!(error(&lone(Int8Array::from_iter_values([])), &request), Error::NoRows));
}
