//! The verifier of a query's proof in format version 1. **It has no prover.**
//!
//! [`Query::argument`](hs_query::v1::Query::argument) says what is shown. One sum-check shows all the
//! sums of all the groups:
//!
//! ```text
//! Σ_groups (Π ω of the group's digits)·Σ_a λ^a·S_a = Σ_rows filter·(Π ψ)·Σ_a λ^a·F_a
//! ```
//!
//! `ψ` gives a row the random weight `ω` of one digit of its key. Distinct keys are distinct
//! monomials in the `ω`, so the equation fixes every sum and leaves no group out.
//!
//! 1. Hide the sums that the answer lacks, require the checks on them, and commit.
//! 2. Draw `λ` and the weights `ω`.
//! 3. Extend the row circuit to the summand on the right.
//! 4. Sum-check, down to the summand's value at one point.
//! 5. Hide each form's value there, and run the summand on those.
//! 6. Open one random combination of the forms.
//!
//! `docs/schemes/sumcheck-v1.md` has each step in full.

use std::{array::from_fn, collections::BTreeMap};

use hs_core::{Error, Rejection, envelope};
use hs_curve::{Scalar, reduce, signed, traits::*};
use hs_query::{
    Input, MISSING, Strands, TableProof,
    v1::{Argument, Check, KeyDigit, Statement, Step},
};

use crate::{
    Sumcheck,
    circuit::{Circuit, Gate},
    grid::Combination,
    multilinear::{eq, powers},
    parameters::{Layout, variables_for},
    proof::{Ending, Replay, Replayed},
    secrets::{Lengths, Party, Secret},
    sumcheck,
    table::subject,
    transcript::Context,
};

/// A linear form in the strands: one column of the sum-check.
enum Form {
    Input(Input),
    /// `ψ` for one digit of one key.
    Weighted(KeyDigit, Box<[Scalar; MISSING + 1]>),
}

pub(crate) fn replay<'a>(
    statement: &Statement<'a, Sumcheck>,
    proof: &'a TableProof<Sumcheck>,
) -> Result<Replayed<'a>, Error> {
    let Statement { key, table, query, groups, .. } = *statement;
    let (layout, rows) = (key.material().layout(key.info().limits())?, table.schema().rows());
    Rejection::Certificate.unless(rows <= layout.rows)?;
    let argument = query.argument(groups)?;
    let context = Context {
        key: key.fingerprint(),
        signings: vec![(subject(key.fingerprint(), table), proof.certificate())],
        circuit: argument.digest(),
        result: envelope::digest(&groups),
    };
    let mut verifier = Replay::new(vec![key.material()], context, proof.witness())?;
    let ending = read(&mut verifier, &argument, layout.fitted(rows))?;
    verifier.finish(ending)
}

/// The whole argument, on strands of this layout.
fn read(
    verifier: &mut Replay<'_>,
    argument: &Argument<'_>,
    layout: Layout,
) -> Result<Ending, Error> {
    let (digits, rounds) = (argument.query().key_digits(), variables_for(layout.rows));

    // Step 1. The summand's shape does not depend on its coefficients.
    let steps = require_conditions(verifier, argument)?;
    let (outline, inputs) = summand(argument, Scalar::ONE, digits.len());
    let products = outline.gates().iter().filter(|gate| matches!(gate, Gate::Product(..))).count();
    let secrets = rounds * outline.degree() + inputs.len() + digits.len() + products;
    verifier.commit(Lengths { openings: 1, secrets, points: 2, variables: layout.variables })?;

    // Steps 2 and 3: the weights come after the sums are fixed.
    let lambda = verifier.challenge();
    let weighted = |digit| Form::Weighted(digit, Box::new(from_fn(|_| verifier.challenge())));
    let forms = inputs.into_iter().map(Form::Input).chain(digits.iter().copied().map(weighted));
    let forms: Vec<_> = forms.collect();
    let (circuit, _) = summand(argument, lambda, digits.len());

    // Steps 4 and 5.
    let claim = weighted_sums(argument, &steps, lambda, &forms);
    let (claim, point) = sumcheck::rounds_of(verifier, claim, rounds, circuit.degree(), None)?;
    let values = forms.iter().map(|_| verifier.hide(None)).collect::<Result<Vec<_>, _>>()?;
    let mut wires: Vec<Secret> = Vec::new();
    for gate in circuit.gates() {
        wires.push(match gate {
            Gate::Input(form) => values[*form],
            Gate::Linear(terms) => terms.iter().map(|&(c, operand)| wires[operand] * c).sum(),
            Gate::Product(left, right) => product(verifier, wires[*left], wires[*right])?,
        });
    }
    verifier.require_zero(wires[wires.len() - 1] - claim);

    // Step 6: one opening serves every form.
    let mix: Vec<_> = powers(verifier.challenge()).take(forms.len()).collect();
    let (point, block_point) = point.split_at(layout.variables);
    let (layout_of_strands, mut strands) =
        (Strands::of(argument.query().schema()), BTreeMap::<usize, Scalar>::new());
    for (form, weight) in forms.iter().zip(&mix) {
        for (strand, coefficient) in form.strands(&layout_of_strands) {
            *strands.entry(strand).or_default() += weight * coefficient;
        }
    }
    let by_block = &eq(block_point)[..layout.blocks()];
    let (signed, _) = Combination::send(verifier, strands.into_iter().collect(), by_block, None)?;
    let value = values.iter().zip(&mix).map(|(&value, &weight)| value * weight).sum();
    Ok(Ending::of_one(signed, vec![], (point, value), None))
}

fn product(verifier: &mut Replay<'_>, a: Secret, b: Secret) -> Result<Secret, Error> {
    let product = verifier.hide(None)?;
    verifier.constrain(a, b, product);
    Ok(product)
}

/// Makes a secret of each step, and requires each check.
fn require_conditions(
    verifier: &mut Replay<'_>,
    argument: &Argument<'_>,
) -> Result<Vec<Secret>, Error> {
    let mut steps: Vec<Secret> = Vec::with_capacity(argument.steps().len());
    for step in argument.steps() {
        steps.push(match step {
            Step::Known(value) => verifier.constant(reduce(value)),
            Step::Hidden => verifier.hide(None)?,
            Step::Linear(terms) => terms.iter().map(|(c, step)| steps[*step] * reduce(c)).sum(),
            Step::Product(left, right) => product(verifier, steps[*left], steps[*right])?,
        });
    }
    for check in argument.checks() {
        match *check {
            Check::Zero(step) => verifier.require_zero(steps[step]),
            Check::NotZero(step) => {
                let inverse = verifier.hide(None)?;
                verifier.constrain(steps[step], inverse, verifier.constant(Scalar::ONE));
            }
            Check::NotNegative { step, bits } => {
                let mut sum = Secret::default();
                for weight in powers(Scalar::from(2)).take(bits as usize) {
                    let bit = verifier.hide(None)?;
                    verifier.constrain(bit, bit, bit);
                    sum = sum + bit * weight;
                }
                verifier.require_zero(sum - steps[step]);
            }
        }
    }
    Ok(steps)
}

/// `(Σ λ^a·F_a)·filter·Π ψ`, and the inputs that are its first columns. The `ψ` follow them.
fn summand(argument: &Argument<'_>, lambda: Scalar, digits: usize) -> (Circuit, Vec<Input>) {
    let (mut circuit, mut inputs) = (Circuit::default(), Vec::new());
    for gate in argument.circuit().gates() {
        circuit.push(match gate {
            hs_query::Gate::Input(input) => {
                inputs.push(input.clone());
                Gate::Input(inputs.len() - 1)
            }
            hs_query::Gate::Linear(terms) => {
                Gate::Linear(terms.iter().map(|(c, wire)| (reduce(c), *wire)).collect())
            }
            hs_query::Gate::Product(left, right) => Gate::Product(*left, *right),
        });
    }
    let terms = powers(lambda).zip(argument.terms().iter().copied());
    let mut top = circuit.push(Gate::Linear(terms.collect()));
    if let Some(filter) = argument.filter() {
        top = circuit.push(Gate::Product(top, filter));
    }
    for column in inputs.len()..inputs.len() + digits {
        let weight = circuit.push(Gate::Input(column));
        top = circuit.push(Gate::Product(top, weight));
    }
    (circuit, inputs)
}

/// `Σ_groups (Π ω of the group's digits)·Σ_a λ^a·S_a`.
fn weighted_sums(
    argument: &Argument<'_>,
    steps: &[Secret],
    lambda: Scalar,
    forms: &[Form],
) -> Secret {
    let of_terms: Vec<_> = powers(lambda).take(argument.terms().len()).collect();
    let mut total = Secret::default();
    for (g, group) in argument.answer().iter().enumerate() {
        let mut weight = Scalar::ONE;
        for form in forms {
            if let Form::Weighted(digit, omega) = form {
                weight *= omega[digit.of(&group.key)];
            }
        }
        let sums = of_terms.iter().enumerate().map(|(a, &power)| steps[argument.sum(g, a)] * power);
        total = total + sums.sum::<Secret>() * weight;
    }
    total
}

impl Form {
    /// Its coefficient on each strand that it reads.
    fn strands(&self, strands: &Strands) -> Vec<(usize, Scalar)> {
        match self {
            Self::Input(input) => {
                input.form(strands).into_iter().flatten().map(|(s, c)| (s, signed(c))).collect()
            }
            Self::Weighted(digit, omega) => strands.digit_form(digit.column, digit.position, omega),
        }
    }
}
