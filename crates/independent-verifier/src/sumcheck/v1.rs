//! `docs/schemes/sumcheck-v1.md`: the argument of a query in format version 1.

use bls12_381::Scalar;
use num_bigint::BigInt;

use super::{
    Layout,
    ending::{Ending, Opening},
    forms::{Form, MISSING, Weights, digit_form, input_form},
    log, powers,
    replay::Replay,
};
use crate::{
    Checked, Schema,
    curve::{G1, scalar},
    v1::{Argument, Check, RowGate, Step},
};

pub fn argue(
    replay: &mut Replay,
    layout: Layout,
    schema: &Schema,
    argument: &Argument,
) -> Checked<Ending> {
    // Step 1.
    let steps = conditions(replay, argument)?;
    replay.commit()?;

    // Step 2.
    let term_weights: Vec<_> = powers(replay.draw()).take(argument.terms.len()).collect();
    let (mut key_forms, mut group_weights) = (vec![], vec![Scalar::one(); argument.answer.len()]);
    for (index, &column) in argument.keys.iter().enumerate() {
        for position in 0..schema.columns[column].digits() {
            let omega: Weights = std::array::from_fn(|_| replay.draw());
            key_forms.push(digit_form(schema, column, position, &omega));
            for (group, weight) in argument.answer.iter().zip(&mut group_weights) {
                let cell = group.key[index];
                *weight *=
                    omega[cell.map_or(MISSING, |c| schema.columns[column].digit(c, position))];
            }
        }
    }

    // Steps 3 and 4.
    let degrees = degrees(&argument.circuit);
    let term_degree = argument.terms.iter().map(|&term| degrees[term]).max().unwrap_or(0);
    let degree = term_degree + argument.filter.map_or(0, |wire| degrees[wire]) + key_forms.len();
    let sums_of_groups = steps.chunks(argument.terms.len()).map(|sums| dot(sums, &term_weights));
    let claim = group_weights.iter().zip(sums_of_groups).map(|(weight, sum)| weight * sum).sum();
    let (sigma, mut point) = replay.sumcheck(claim, degree, log(layout.rows))?;

    // Step 5.
    let mut forms: Vec<Form> = Vec::new();
    for gate in &argument.circuit {
        if let RowGate::Input(input) = gate {
            forms.push(input_form(schema, *input));
        }
    }
    forms.extend(key_forms);
    let chi: Vec<_> = forms.iter().map(|_| replay.hide()).collect::<Checked<_>>()?;
    let summand = summand(replay, argument, &chi, &term_weights)?;
    replay.is_zero(summand - sigma);

    // Step 6.
    let mu: Vec<_> = powers(replay.draw()).take(forms.len()).collect();
    let mut strands = Vec::new();
    for (form, weight) in forms.iter().zip(&mu) {
        strands.extend(form.iter().map(|(strand, coefficient)| (*strand, coefficient * weight)));
    }
    let block = point.split_off(layout.variables());
    let opening =
        Opening { signing: 0, place: point, offset: G1::identity(), value: dot(&chi, &mu) };
    Ok(Ending::single(strands, block, opening))
}

fn dot(left: &[Scalar], right: &[Scalar]) -> Scalar {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

fn combine(terms: &[(BigInt, usize)], values: &[Scalar]) -> Scalar {
    terms.iter().map(|(coefficient, operand)| scalar(coefficient) * values[*operand]).sum()
}

/// Goes through the steps and the checks, and returns every step.
fn conditions(replay: &mut Replay, argument: &Argument) -> Checked<Vec<Scalar>> {
    let mut values = Vec::new();
    for step in &argument.steps {
        values.push(match step {
            Step::Known(number) => replay.constant(scalar(number)),
            Step::Hidden => replay.hide()?,
            Step::Linear(terms) => combine(terms, &values),
            Step::Product(left, right) => replay.product(values[*left], values[*right])?,
        });
    }
    for check in &argument.checks {
        match *check {
            Check::Zero(step) => replay.is_zero(values[step]),
            Check::NotZero(step) => replay.is_not_zero(values[step])?,
            Check::Bits(step, bits) => replay.has_bits(values[step], bits)?,
        }
    }
    Ok(values)
}

fn degrees(circuit: &[RowGate]) -> Vec<usize> {
    let mut degrees: Vec<usize> = Vec::new();
    for gate in circuit {
        degrees.push(match gate {
            RowGate::Input(_) => 1,
            RowGate::Linear(terms) => terms.iter().map(|term| degrees[term.1]).max().unwrap_or(0),
            RowGate::Product(left, right) => degrees[*left] + degrees[*right],
        });
    }
    degrees
}

/// Runs the row circuit, and then the gates of step 3, on the forms' values `chi`.
fn summand(
    replay: &mut Replay,
    argument: &Argument,
    chi: &[Scalar],
    term_weights: &[Scalar],
) -> Checked<Scalar> {
    let (mut forms, mut wires) = (chi.iter().copied(), Vec::new());
    for gate in &argument.circuit {
        wires.push(match gate {
            RowGate::Input(_) => forms.next().expect("each input has a form"),
            RowGate::Linear(terms) => combine(terms, &wires),
            RowGate::Product(left, right) => replay.product(wires[*left], wires[*right])?,
        });
    }
    let terms: Vec<_> = argument.terms.iter().map(|&term| wires[term]).collect();
    let mut last = dot(&terms, term_weights);
    // The forms that remain are the `ψ`.
    for factor in argument.filter.map(|wire| wires[wire]).into_iter().chain(forms) {
        last = replay.product(last, factor)?;
    }
    Ok(last)
}
