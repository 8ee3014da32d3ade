//! Whatever a CSV writer wrote is read back.

use hs_reader::{Kind, Request};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::read;

proptest! {
    #![proptest_config(Config {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_dialect_reads_back_what_was_written(
        // An odd last digit fixes the scale, and two places are never taken for thousands.
        cents in prop::collection::vec((-99_999_999i64..99_999_999).prop_map(|v| 2 * v + 1), 1..30),
        label in "r[p-z ,;\t\"\n]{0,6}s",
        delimiter in prop::sample::select(&b",;\t"[..]),
        line_end in prop::sample::select(&["\n", "\r\n", "\r"][..]),
        mark in prop::sample::select(&[".", ","][..]),
        (quote_all, header, title, escaped) in any::<(bool, bool, bool, bool)>(),
    ) {
        let style = if quote_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
        let mut format = csv::WriterBuilder::new();
        format.delimiter(delimiter).quote_style(style).double_quote(!escaped);
        let mut writer = format.from_writer(vec![]);
        if header {
            writer.write_record(["label", "amount"]).unwrap();
        }
        for value in &cents {
            let sign = if *value < 0 { "-" } else { "" };
            let cell = format!("{sign}{}{mark}{:02}", value.abs() / 100, value.abs() % 100);
            writer.write_record([&label, &cell]).unwrap();
        }
        let body = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let text = format!("{}{body}", if title { "Takings\n" } else { "" }).replace('\n', line_end);

        let mut request = Request::numbers(["2"]);
        request.categories = vec!["1".into()];
        request.options.escape = escaped.then_some(b'\\');
        let table = read(&text, &request);
        prop_assert_eq!((table.columns[0].scale, &table.columns[0].values), (2, &cents));
        prop_assert_eq!(&table.columns[1].kind, &Kind::Category(vec![label]));
    }
}
