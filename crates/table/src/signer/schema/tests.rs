use hs_reader::Column as ReadColumn;
use proptest::prelude::*;

use super::*;

fn of_column(column: Column) -> SharedSchema {
    SharedSchema::new(&Schema::new(vec![column], 1).unwrap()).unwrap()
}

#[track_caller]
fn assert_survives(column: Column) {
    let json = serde_json::to_string(&[ColumnDescription::from(&column)]).unwrap();
    let described: Vec<ColumnDescription> = serde_json::from_str(&json).unwrap();
    let schema = of_column(column);
    assert_eq!(SharedSchema::of_descriptions(&described).unwrap(), schema, "{json}");
    assert_eq!(schema.to_string().parse::<SharedSchema>().unwrap(), schema, "{schema}");
}

#[test]
fn the_widest_ranges_and_those_like_markers_survive_as_text() {
    for places in [0, 2, 3, 18, 19, 64] {
        for range in [i64::MIN..=i64::MAX, -9999..=9999, -99..=0, 1234..=2024] {
            assert_survives(Column::new("x", Kind::Number(places), range));
        }
    }
    for kind in [Kind::Date, Kind::Timestamp, Kind::FineTimestamp, Kind::Text, Kind::Boolean] {
        assert_survives(Column::covering("x", kind, &vec![].into()));
    }
}

proptest! {
    #![proptest_config(crate::seeded(128))]

    #[test]
    fn any_range_survives_as_text(ends: [i64; 2], places in 0..=64u32) {
        let (low, high) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
        assert_survives(Column::new("x", Kind::Number(places), low..=high));
        for (kind, bits) in [(Kind::Date, 20), (Kind::Timestamp, 36), (Kind::FineTimestamp, 56)] {
            assert_survives(Column::new("x", kind, low >> (64 - bits)..=high >> (64 - bits)));
        }
    }

    #[test]
    fn any_name_and_label_survive_as_text(name in "(?s).{1,20}", label in "(?s).{0,20}") {
        let labels = vec![hs_reader::label_of(&label)];
        assert_survives(Column::new(name, Kind::Category(labels), 0..=0));
    }
}

#[test]
fn a_table_that_was_read_in_another_way_is_still_held_to_the_schema() {
    let fault = |column: Column, read: ReadColumn| {
        of_column(column).fit(&Table::new(vec![read])).unwrap_err().to_string()
    };
    let whole = || Column::new("x", Kind::Number(0), 0..=9);
    let mut with_null = ReadColumn::new("x", 0, vec![1, 0]);
    with_null.nulls = vec![1];
    assert!(fault(whole(), with_null).starts_with("line 2, column \"x\": NULL is not allowed"));
    assert!(fault(whole(), ReadColumn::new("y", 0, vec![1])).contains("no column \"x\""));
    let dates = Column::new("x", Kind::Date, 0..=9);
    assert!(fault(dates, ReadColumn::new("x", 0, vec![1])).contains("holds dates"));

    let fine = Column::new("x", Kind::Number(64), i64::MIN..=i64::MAX);
    assert!(fault(fine, ReadColumn::new("x", 0, vec![0, i64::MIN])).starts_with("line 2"));
    assert!(fault(whole(), ReadColumn::new("x", 64, vec![0, i64::MAX])).starts_with("line 2"));
}
