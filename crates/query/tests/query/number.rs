//! Exact numbers and their digits. Python's `decimal` module gave the long expected values.

use hs_query::{BigRational, Number, PairStatistic, Statistic, Sums};

fn fraction(text: &str) -> BigRational {
    text.parse().unwrap()
}

fn number(text: &str) -> Number {
    fraction(text).into()
}

fn root(square: &str) -> Number {
    Number::root(fraction(square))
}

#[test]
fn each_form_is_exact_or_correctly_rounded() {
    let long = "0.000000000931322574615478515625";
    let (nines, one) =
        ("299999999999999999999999/300000000000000000000000", "1.00000000000000000000");
    let (large, threes) = ("10000000000000000000000/3", "3333333333333333333333");
    for (number, printed, padded, short) in [
        (number("0"), "0", "0.0000000000000000000", "0"),
        (number("100"), "100", "100.00000000000000000", "100"),
        (number("-1234567/8"), "-154320.875", "-154320.87500000000000", "-154320.875"),
        (number("1/1073741824"), long, long, long),
        (number("-2/3"), "-0.66666666666666666667", "-0.66666666666666666667", "≈-0.666667"),
        (number(nines), one, one, "≈1.000000"),
        (number(large), threes, threes, "≈3333333333333333333333.33"),
        (root("-9/400"), "-0.15", "-0.15000000000000000000", "-0.15"),
        (root("2/10000"), "0.014142135623730950488", "0.014142135623730950488", "≈0.0141421"),
    ] {
        assert_eq!([number.to_string(), number.padded(), number.short()], [printed, padded, short]);
        assert_eq!(number.is_rounded(), short.starts_with('≈'));
    }
    assert_eq!(format!("{:>6.1}", number("-1/4")), " -0.25");
    assert_eq!((root("-9/4").fraction().unwrap(), root("2").fraction()), ("-3/2".into(), None));
}

#[test]
fn what_cancels_leaves_the_right_digits() {
    let huge = number(&format!("1{}", "0".repeat(400)));
    assert_eq!((&(&root("2") + &huge) + &-huge.clone()).to_string(), "1.4142135623730950488");
    // √(h² + 1) − h is just under 1/(2h).
    let gap = &Number::root(huge.rational().unwrap().pow(2) + fraction("1")) + &-huge.clone();
    assert_eq!((&gap * &huge).to_string(), "0.50000000000000000000");
    assert!(&gap * &huge < number("1/2") && gap > number("0"));
    assert_eq!(gap.reciprocal().unwrap().to_string(), format!("2{}", "0".repeat(400)));
}

#[test]
fn equal_numbers_are_equal_however_they_are_written() {
    let sum = &root("2") + &root("3");
    assert_eq!(&root("8") + &root("2"), root("18"));
    assert_eq!(&sum * &sum, &number("5") + &root("24"));
    assert_eq!(sum.reciprocal().unwrap(), &root("3") + &root("-2"));
    assert_eq!((&sum + &-sum.clone()).reciprocal(), None);
    let ratio = &(&root("-1/2") + &root("-3/4")) * &sum.reciprocal().unwrap();
    assert_eq!((ratio.to_string(), ratio.is_rounded()), ("-0.5".into(), false));
    let negative = (&root("2") + &root("-3")).reciprocal().unwrap();
    assert_eq!(negative.to_string(), "-3.1462643699419723423");
}

#[test]
fn a_statistic_follows_from_its_sums() {
    // x is 1/2, 1 and 2, and y is −3/2, −3 and −4.
    let [x, y, xx, yy, xy] = ["7/2", "-17/2", "21/4", "109/4", "-47/4"].map(fraction);
    let sums = Sums { count: 3, x, y, xx, yy, xy };
    assert_eq!(Statistic::Avg.of(&sums), Some(number("7/6")));
    assert_eq!(Statistic::StddevSamp.of(&sums), Some(root("7/12")));
    assert_eq!(PairStatistic::CovarPop.of(&sums), Some(number("-11/18")));
    assert_eq!(PairStatistic::Corr.of(&sums), Some(root("-121/133")));

    let single = Sums { count: 1, x: fraction("2"), xx: fraction("4"), ..Sums::default() };
    assert_eq!(Statistic::VarPop.of(&single), Some(number("0")));
    assert_eq!((Statistic::VarSamp.of(&single), PairStatistic::Corr.of(&single)), (None, None));
    assert_eq!(Statistic::Sum.of(&Sums::default()), None);

    // Only the sums that a statistic reads need to be those of some data.
    let impossible = Sums { xx: fraction("0"), yy: fraction("0"), ..sums };
    assert_eq!(PairStatistic::CovarPop.of(&impossible), Some(number("-11/18")));
    assert_eq!(Statistic::StddevPop.of(&impossible), None);
    assert_eq!(PairStatistic::Corr.of(&impossible), None);
}
