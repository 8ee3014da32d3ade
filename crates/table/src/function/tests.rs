use hs_core::Program;
use hs_query::Number;
use hs_reader::{Column, Table};
use num_bigint::BigInt;
use num_rational::BigRational;
use proptest::prelude::*;

use super::fraction::unit;
use super::{Call, Finish};
use crate::error::Result;
use crate::seeded;
use crate::signer::describe;

fn column(name: &str, scale: u32, values: &[i64]) -> Column {
    Column::new(name, scale, values.to_vec())
}

fn plan(function: &str, table: &Table, weights: Option<&Column>) -> Result<(Vec<Program>, Finish)> {
    Call::new(function)?.weighted(weights.cloned()).lowered(&describe("t", table, &[], false)?.0, 2)
}

fn compute(function: &str, columns: &[Column], weights: Option<&Column>) -> Result<Number> {
    let table = Table::new(columns.to_vec());
    let (programs, finish) = plan(function, &table, weights)?;
    let outputs = programs.iter().map(|program| program.evaluate(&table.values()));
    Ok(finish.of_outputs(&outputs.collect::<Result<Vec<_>, _>>()?.concat())?.value)
}

/// 1.5, 2.5, −1 and 4
fn x() -> Column {
    column("x", 1, &[15, 25, -10, 40])
}

/// 0.25, 0, 1 and −2
fn y() -> Column {
    column("y", 2, &[25, 0, 100, -200])
}

#[test]
fn statistics_are_exact() {
    let fraction = |function, columns: &[Column], weights| {
        compute(function, columns, weights).unwrap().fraction().unwrap()
    };
    let weights = column("w", 1, &[5, 10, 0, 25]);
    assert_eq!(fraction("sum", &[x()], None), "7/1");
    assert_eq!(fraction("MEAN", &[x()], None), "7/4");
    assert_eq!(fraction("variance", &[x()], None), "53/12");
    assert_eq!(fraction("pvariance", &[x()], None), "53/16");
    assert_eq!(fraction("weighted-sum", &[x()], Some(&weights)), "53/4");
    assert_eq!(fraction("weighted_mean", &[x()], Some(&weights)), "53/16");
    assert_eq!(fraction("covariance", &[x(), y()], None), "-39/16");
    assert_eq!(fraction("pstdev", &[column("x", 0, &[2, 4, 4, 4, 5, 5, 7, 9])], None), "2/1");
    assert_eq!(fraction("correlation", &[x(), column("y", 0, &[-3, -5, 2, -8])], None), "-1/1");
}

#[test]
fn roots_are_rounded_to_twenty_digits() {
    let stdev = |scale, values| compute("stdev", &[column("x", scale, values)], None).unwrap();
    assert_eq!(stdev(0, &[0, 2]).padded(), "1.4142135623730950488");
    assert_eq!(stdev(0, &[0, 2]).fraction(), None);
    assert_eq!(stdev(9, &[0, 1]).padded(), "0.00000000070710678118654752440");
    // Cancellation would leave a float with no correct digit here.
    assert_eq!(stdev(0, &[i64::MAX - 2, i64::MAX - 1, i64::MAX]).to_string(), "1");
    let correlation = compute("correlation", &[x(), y()], None).unwrap();
    assert!(correlation.padded().starts_with("-0.9055"), "{correlation}");
}

#[test]
fn polynomials_work_on_the_unscaled_values() {
    for (function, expected) in [
        ("x[0]*x[1] + 3*sum(x^2)", "321/4"),
        ("x[0] + 1", "5/2"),
        ("-x[3]^2", "-16/1"),
        ("2 - x[3] - 1", "-3/1"),
        ("x[3] / 2 * 0.5", "1/1"),
        ("(x[0] + x[1])**3 * x[2]^0", "64/1"),
        ("sum((x - sum(x)/n)^2) / (n - 1)", "53/12"),
    ] {
        assert_eq!(compute(function, &[x()], None).unwrap().fraction().unwrap(), expected);
    }
}

#[test]
fn large_constants_stay_out_of_the_program() {
    let values: Vec<i64> = (1..=2000).collect();
    let (table, weights) = (Table::new(vec![column("x", 0, &values)]), column("w", 0, &values));
    let constant = BigRational::new(BigInt::from(9).pow(640), BigInt::from(7).pow(704));
    for (term, weights, sum) in [("x", None, 2_001_000u64), ("w*x", Some(&weights), 2_668_667_000)]
    {
        let function = format!("sum({term}*(9^64)^10/(7^64)^11)");
        let programs = |function: &str| plan(function, &table, weights).unwrap().0;
        assert_eq!(programs(&function), programs(&format!("sum({term})")));
        let value = compute(&function, &table.columns, weights).unwrap();
        assert_eq!(value.rational().unwrap(), &constant * BigInt::from(sum));
    }
}

#[test]
fn faults_are_named() {
    let (deep, long) = ("(".repeat(9999) + "x[0]", "x[0]+".repeat(20_000) + "1");
    for (function, words) in [
        ("median", "no function \"median\""),
        ("", "no function"),
        ("x", "needs a row"),
        ("x[4]", "from 0 to 3"),
        ("x[0] x[1]", "character 6"),
        ("x[0] +", "at the end"),
        ("x[0]^1.5", "an exponent"),
        ("x[0]^2^3", "character 7"),
        ("1/x[0]", "cannot divide"),
        ("x[0]/(n-4)", "by zero"),
        ("3", "no signed value"),
        ("x[0] - x[0]", "constant"),
        ("0*x[0]", "constant"),
        ("(x[0]^64)^64", "degree 64"),
        ("((9^64)^64)^64*x[0]", "2048 bits"),
        ("x[0] + 10^30*x[1]", "64 bits"),
        ("covariance", "takes 2 columns"),
        ("weighted-sum", "needs weights"),
        (&deep, "nest 64"),
        (&long, "65536 bytes"),
    ] {
        let message = format!("{:#}", compute(function, &[x()], None).unwrap_err());
        assert!(message.contains(words), "{function:.40}: {message}");
    }
    let fault = |function, columns: &[Column], weights| {
        compute(function, columns, weights).unwrap_err().to_string()
    };
    let (cancelling, short) = (column("w", 0, &[1, -1, 2, -2]), column("w", 0, &[1]));
    assert!(fault("weighted-mean", &[x()], Some(&cancelling)).contains("zero"));
    assert!(fault("weighted-sum", &[x()], Some(&short)).contains("1 weight for 4"));
    assert!(fault("mean", &[x()], Some(&cancelling)).contains("no weights"));
    assert!(fault("mean", &[x(), y()], None).contains("takes 1 column"));
    assert!(fault("stdev", &[column("x", 0, &[1])], None).contains("two rows"));
    assert!(fault("correlation", &[x(), column("y", 0, &[7; 4])], None).contains("constant"));
    let wide = format!("sum({}x)", "x+".repeat(20_000));
    assert!(fault(&wide, &[column("x", 0, &[1; 1000])], None).contains("operations"));
}

/// An expression's text, and its value in each row of `x()` and `y()`.
fn expression() -> impl Strategy<Value = (String, Vec<BigRational>)> {
    let cells = |column: Column| -> Vec<_> {
        column.values.iter().map(|&value| unit(column.scale) * BigInt::from(value)).collect()
    };
    let leaf = prop_oneof![
        Just(("x".to_owned(), cells(x()))),
        Just(("y".to_owned(), cells(y()))),
        (0..4usize).prop_map(move |i| (format!("y[{i}]"), vec![cells(y())[i].clone(); 4])),
        (0..30i64)
            .prop_map(move |c| (format!("{}.{}", c / 10, c % 10), cells(column("", 1, &[c; 4])))),
    ];
    leaf.prop_recursive(3, 12, 2, |inner| {
        (inner.clone(), inner, 0..6).prop_map(|((a, u), (b, v), operation)| {
            let each = |f: fn(&BigRational, &BigRational) -> BigRational| {
                u.iter().zip(&v).map(|(u, v)| f(u, v)).collect()
            };
            match operation {
                0 => (format!("({a} + {b})"), each(|u, v| u + v)),
                1 => (format!("({a} - {b})"), each(|u, v| u - v)),
                2 => (format!("({a} * -{b})"), each(|u, v| -u * v)),
                3 => (format!("({a}^2)"), each(|u, _| u * u)),
                4 => (format!("({a} / n)"), each(|u, _| u / BigInt::from(4))),
                _ => (format!("sum({a})"), vec![u.iter().sum(); 4]),
            }
        })
    })
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn programs_agree_with_plain_fractions((text, rows) in expression()) {
        // The last term keeps the function from being constant and makes it read both columns.
        let value = compute(&format!("sum({text}) + 1001*x[3]*y[2]"), &[x(), y()], None).unwrap();
        prop_assert_eq!(value, Number::from(rows.iter().sum::<BigRational>() + BigInt::from(4004)));
    }

    /// Weights of 1 make every row work its fractions out anew, and must change no gate.
    #[test]
    fn later_rows_get_the_gates_of_the_first((text, _) in expression()) {
        let (table, ones) = (Table::new(vec![x(), y()]), column("w", 0, &[1; 4]));
        let function = |text: &str| format!("sum({text}) + 1001*x[3]*y[2]*w[0]");
        let varying = text.replace('x', "(w*x)").replace(" / n", " / (w*n)");
        let programs = |text| plan(&function(text), &table, Some(&ones)).unwrap().0;
        prop_assert_eq!(programs(&text), programs(&varying));
    }

    #[test]
    fn any_text_is_a_function_or_an_error(text in r"(x\[[0-3]\]|sum\(|[xywn()*/^+ é-]|[0-9.]{1,2}){0,9}") {
        crate::fuzzing::expression(text.as_bytes());
    }
}
