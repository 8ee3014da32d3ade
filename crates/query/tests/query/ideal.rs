//! An ideal scheme: it decides an [`Argument`] of format version 1 over the integers.

use std::{array::from_fn, collections::BTreeMap};

use hs_query::{
    Gate, MISSING, Strands, Table,
    v1::{Argument, Check, Step},
};
use num_bigint::BigInt;
use num_traits::{Signed, Zero};

/// Each row's value in every strand, as `docs/schemes/sumcheck.md` lays them out.
fn strands(table: &Table) -> Vec<Vec<i64>> {
    let mut rows = vec![vec![1]; table.schema().rows()];
    for (index, column) in table.schema().columns().iter().enumerate() {
        let digits = format!("{:x}", column.max.abs_diff(column.min)).len();
        for (row, strands) in rows.iter_mut().enumerate() {
            let cell = table.cells(index).get(row);
            strands.push(cell.unwrap_or(0));
            strands.extend(column.nullable.then_some(i64::from(cell.is_some())));
            let offset = cell.map_or(0, |cell| cell.abs_diff(column.min));
            for position in 0..digits {
                strands
                    .extend((1..16).map(|step| i64::from(offset >> (4 * position) & 15 >= step)));
            }
        }
    }
    rows
}

fn apply(form: Vec<(usize, i64)>, row: &[i64]) -> i64 {
    form.into_iter().map(|(strand, coefficient)| coefficient * row[strand]).sum()
}

fn wires(argument: &Argument<'_>, row: &[i64]) -> Vec<BigInt> {
    let (layout, mut wires) = (&Strands::of(argument.query().schema()), Vec::<BigInt>::new());
    for gate in argument.circuit().gates() {
        wires.push(match gate {
            Gate::Input(input) => apply(input.form(layout).unwrap(), row).into(),
            Gate::Linear(terms) => terms.iter().map(|(c, wire)| c * &wires[*wire]).sum(),
            Gate::Product(left, right) => &wires[*left] * &wires[*right],
        });
    }
    wires
}

/// The sums of the terms for each key that a row has, by the key's digits.
fn sums(argument: &Argument<'_>, table: &Table) -> BTreeMap<Vec<usize>, Vec<BigInt>> {
    let (layout, circuit) = (Strands::of(table.schema()), argument.circuit());
    let key_digits = argument.query().key_digits();
    let padding = wires(argument, &vec![0; layout.count()]);
    assert!(padding.iter().all(Zero::is_zero), "a row past the last counts");

    let mut sums = BTreeMap::new();
    for row in strands(table) {
        assert_eq!(row.len(), layout.count());
        let wires = wires(argument, &row);
        for (wire, value) in wires.iter().enumerate() {
            let bounds = circuit.bounds(wire);
            assert!(bounds.lo <= *value && *value <= bounds.hi, "{value} is not in {bounds:?}");
        }
        let itself: [i64; MISSING + 1] = from_fn(|digit| digit as i64);
        let forms = key_digits.iter().map(|it| layout.digit_form(it.column, it.position, &itself));
        let key: Vec<_> = forms.map(|form| apply(form, &row) as usize).collect();
        let weight = argument.filter().map_or(1.into(), |filter| wires[filter].clone());
        let totals = sums.entry(key).or_insert(vec![BigInt::ZERO; argument.terms().len()]);
        for (total, &term) in totals.iter_mut().zip(argument.terms()) {
            *total += &weight * &wires[term];
        }
    }
    sums
}

/// Values of all steps with which the argument holds, if there are any.
pub fn satisfy(argument: &Argument<'_>, table: &Table) -> Option<Vec<BigInt>> {
    let (query, sums) = (argument.query(), sums(argument, table));
    let (mut unlisted, mut values) = (sums, Vec::new());
    for group in argument.answer() {
        let digits: Vec<_> = query.key_digits().iter().map(|digit| digit.of(&group.key)).collect();
        values
            .extend(unlisted.remove(&digits).unwrap_or(vec![BigInt::ZERO; argument.terms().len()]));
    }
    assert!(values.iter().all(|sum| sum.bits() < query.bits()), "a sum could wrap");

    let is_complete = unlisted.values().flatten().all(Zero::is_zero);
    let agrees =
        |(step, sum): (&Step, &BigInt)| *step == Step::Hidden || *step == Step::Known(sum.clone());
    let sums_hold = is_complete && argument.steps().iter().zip(&values).all(agrees);
    let checks_hold = (0..values.len()).all(|step| passes(argument, step, &values[step]));
    if sums_hold && checks_hold { complete(argument, values) } else { None }
}

/// Works out the remaining steps. For a hidden one, it tries what a cheating prover might.
fn complete(argument: &Argument<'_>, mut values: Vec<BigInt>) -> Option<Vec<BigInt>> {
    let passes_last =
        |values: &[BigInt]| passes(argument, values.len() - 1, &values[values.len() - 1]);
    while let Some(step) = argument.steps().get(values.len()) {
        values.push(match step {
            Step::Known(value) => value.clone(),
            Step::Linear(terms) => terms.iter().map(|(c, step)| c * &values[*step]).sum(),
            Step::Product(left, right) => &values[*left] * &values[*right],
            Step::Hidden => {
                let guesses = [2, -1, 1, 0].map(|guess| [&values[..], &[guess.into()]].concat());
                let mut allowed = guesses.into_iter().filter(|values| passes_last(values));
                return allowed.find_map(|values| complete(argument, values));
            }
        });
        if !passes_last(&values) {
            return None;
        }
    }
    Some(values)
}

fn passes(argument: &Argument<'_>, index: usize, value: &BigInt) -> bool {
    argument.checks().iter().all(|check| match *check {
        Check::Zero(step) => step != index || value.is_zero(),
        Check::NotZero(step) => step != index || !value.is_zero(),
        Check::NotNegative { step, bits } => {
            step != index || (!value.is_negative() && value.bits() <= bits)
        }
    })
}
