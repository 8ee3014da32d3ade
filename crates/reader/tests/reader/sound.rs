//! Any bytes give a sound table or an error. The fuzz target includes this file.

use hs_reader::{Column, Delimiter, EmptyRows, Kind, Missing, Percent, Quote, Request};

/// The first two bytes set the request, and the rest is the file.
pub fn table(data: &[u8]) {
    let Some((flags, file)) = data.split_first_chunk() else { return };
    let mut request = request(u16::from_le_bytes(*flags));
    check(file, &request);
    request.all = true;
    check(file, &request);
}

fn check(file: &[u8], request: &Request) {
    let table = match hs_reader::read(file, request) {
        Ok(table) => table,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    assert!(table.rows() > 0 && table.lines.is_sorted_by(|a, b| a < b));
    assert!(request.missing == Missing::Skip || table.skipped == 0);
    assert!(!request.options.skip_lines.is_empty() || table.left_out == 0);
    let chosen = request.columns.len() + request.categories.len() + request.dates.len();
    assert!(table.columns.len() == chosen.max(1) || (request.all && table.columns.len() > chosen));
    for Column { values, scale, kind, nulls, .. } in &table.columns {
        assert_eq!(values.len(), table.rows());
        assert!(*scale == 0 || values.iter().any(|value| value % 10 != 0), "a needless scale");
        assert!(request.missing == Missing::Keep || nulls.is_empty());
        assert!(nulls.is_sorted_by(|a, b| a < b) && nulls.iter().all(|row| values[*row] == 0));
        if let Kind::Category(labels) = kind {
            assert!(labels.is_sorted_by(|a, b| a < b));
            assert!(values.iter().all(|place| (0..labels.len().max(1) as i64).contains(place)));
        }
    }
}

fn request(flags: u16) -> Request {
    let bit = |index: u8| flags >> index & 1 == 1;
    let pair = |index: u8| usize::from(flags >> index & 3);
    let mut request = Request::numbers([&[][..], &["1"], &["v"], &["2", "1"]][pair(0)].to_vec());
    request.missing = [Missing::Stop, Missing::Skip, Missing::Keep, Missing::Keep][pair(2)];
    match pair(4) {
        1 => request.categories.push("2".into()),
        2 => request.categories.push("v".into()),
        3 => request.dates.push("2".into()),
        _ => {}
    }
    let options = &mut request.options;
    (options.header, options.no_header, options.row_names) =
        (pair(6) == 1, pair(6) == 2, pair(6) == 3);
    let delimiters = [b';', b' '].map(|byte| Some(Delimiter::Byte(byte)));
    options.delimiter = [None, delimiters[0], delimiters[1], Some(Delimiter::Whitespace)][pair(8)];
    options.short_rows = bit(10);
    options.round = bit(11).then_some(2);
    options.escape = bit(12).then_some(b'\\');
    options.quote = bit(13).then_some(Quote::None);
    options.skip_lines.extend("2".parse::<hs_reader::Lines>().ok().filter(|_| bit(14)));
    if bit(15) {
        options.missing_values.push("-99".into());
        options.literals.push("NA".into());
        options.date_formats.push("%d.%m.%Y".into());
        (options.percent, options.empty_rows) = (Some(Percent::Fraction), Some(EmptyRows::Keep));
    }
    request
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    proptest! {
        #![proptest_config(Config {
            cases: 3000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn any_text_gives_a_sound_table_or_an_error(
            text in "([0-9]{1,4}|[,;\t\n\"., e-]|\n|[$€%()\\\\\r]|v|é|NA|total|2024-02-29|1.2.2024|99){0,30}",
            flags in any::<[u8; 2]>(),
        ) {
            super::table(&[&flags, text.as_bytes()].concat());
        }
    }
}
