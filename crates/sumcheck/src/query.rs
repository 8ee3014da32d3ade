//! The argument for a query: sums by group, and conditions on those that stay hidden.
//!
//! [`Query::argument`](hs_query::Query::argument) says what to show, free of any field. One
//! sum-check shows all the sums of all the groups:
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
//! `docs/schemes/sumcheck.md` has each step in full. For `n` rows and a summand of degree `d`, the
//! sum-check sends `d·log n` scalars, and the prover runs the summand about `d·n` times.

use std::{array::from_fn, collections::BTreeMap};

use hs_core::{BigInt, Error};
use hs_curve::{Scalar, reduce, signed, traits::*};
use hs_query::{Argument, Check, Digits, Input, KeyDigit, MISSING, Step, Strands, Table};

use crate::{
    circuit::{Circuit, Gate},
    commitment::Opened,
    grid::{Combination, SignedStrand},
    multilinear::{eq, powers},
    parameters::{Layout, variables_for},
    proof::Ending,
    secrets::{Party, Secret, Shape},
    sumcheck::{self, Column},
};

/// What only the prover knows.
pub(crate) struct Knowledge<'a> {
    pub table: &'a Table,
    /// The value of each of the argument's steps.
    pub steps: Vec<BigInt>,
    /// Gives a strand by its number.
    pub strand: &'a (dyn Fn(usize) -> Result<SignedStrand, Error> + Sync),
}

/// A linear form in the strands: one column of the sum-check.
enum Form {
    Input(Input),
    /// `ψ` for one digit of one key.
    Weighted(KeyDigit, Box<[Scalar; MISSING + 1]>),
}

/// The whole argument, for either party, on strands of this layout.
pub(crate) fn argue(
    party: &mut impl Party,
    argument: &Argument<'_>,
    layout: Layout,
    knowledge: Option<&Knowledge<'_>>,
) -> Result<Ending, Error> {
    let shape = argument.query().shape();
    let (digits, rounds) = (&shape.key_digits, variables_for(layout.rows));

    // Step 1. The summand's shape does not depend on its coefficients.
    let steps = require_conditions(party, argument, knowledge.map(|k| &k.steps[..]))?;
    let (outline, inputs) = summand(argument, Scalar::ONE, digits.len());
    let secrets = rounds * outline.degree() + inputs.len() + digits.len() + outline.products();
    party.commit(Shape { secrets, points: 2, variables: layout.variables })?;

    // Steps 2 and 3: the weights come after the sums are fixed.
    let lambda = party.challenge();
    let weighted = |digit| Form::Weighted(digit, Box::new(from_fn(|_| party.challenge())));
    let forms = inputs.into_iter().map(Form::Input).chain(digits.iter().copied().map(weighted));
    let forms: Vec<_> = forms.collect();
    let (circuit, _) = summand(argument, lambda, digits.len());

    // Steps 4 and 5.
    let claim = weighted_sums(argument, &steps, lambda, &forms);
    let columns = knowledge.map(|k| Vec::from_iter(forms.iter().map(|form| form.column(k.table))));
    let reduced = sumcheck::reduce(party, claim, rounds, &circuit, columns.as_deref())?;
    let values = reduced.hide(party, 0..forms.len())?;
    let output = circuit.run(party, &values)?;
    party.require_zero(output - reduced.claim);

    // Step 6: one opening serves every form.
    let mix: Vec<_> = powers(party.challenge()).take(forms.len()).collect();
    let (point, block_point) = reduced.point.split_at(layout.variables);
    let by_block = &eq(block_point)[..layout.blocks()];
    let mut strands = BTreeMap::<usize, Scalar>::new();
    for (form, weight) in forms.iter().zip(&mix) {
        for (strand, coefficient) in form.strands(&shape.strands) {
            *strands.entry(strand).or_default() += weight * coefficient;
        }
    }
    let held = knowledge.map(|k| strands.keys().map(|&s| (k.strand)(s)).collect());
    let held: Option<Vec<_>> = held.transpose()?;
    let strands = strands.into_iter().collect();
    let (signed, blind) = Combination::send(party, strands, by_block, held.as_deref())?;

    let vector = columns.map(|columns| sumcheck::fold(&columns, &mix, layout, by_block));
    Ok(Ending {
        signed,
        advice: vec![],
        point: point.to_vec(),
        value: values.iter().zip(&mix).map(|(&value, &weight)| value * weight).sum(),
        opened: vector.zip(blind).map(|(vector, blind)| Opened { vector, blind }),
    })
}

/// Makes a secret of each step, and requires each check.
fn require_conditions(
    party: &mut impl Party,
    argument: &Argument<'_>,
    values: Option<&[BigInt]>,
) -> Result<Vec<Secret>, Error> {
    let mut steps: Vec<Secret> = Vec::with_capacity(argument.steps().len());
    for (index, step) in argument.steps().iter().enumerate() {
        steps.push(match step {
            Step::Known(value) => party.constant(reduce(value)),
            Step::Hidden => party.hide(values.map(|values| reduce(&values[index])))?,
            Step::Linear(terms) => terms.iter().map(|(c, step)| steps[*step] * reduce(c)).sum(),
            Step::Product(left, right) => party.times(steps[*left], steps[*right])?,
        });
    }
    for check in argument.checks() {
        match *check {
            Check::Zero(step) => party.require_zero(steps[step]),
            Check::NotZero(step) => party.require_nonzero(steps[step])?,
            Check::NotNegative { step, bits } => {
                party.require_natural(steps[step], bits as usize)?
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
                inputs.push(*input);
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
    for (g, group) in argument.answer().groups.iter().enumerate() {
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
                input.form(strands).iter().map(|&(s, c)| (s, signed(c))).collect()
            }
            Self::Weighted(digit, omega) => strands.digit_form(digit.column, digit.position, omega),
        }
    }

    /// Its value on each row.
    fn column<'a>(&'a self, table: &'a Table) -> Column<'a> {
        let (rows, columns) = (table.schema().rows(), table.schema().columns());
        match self {
            Self::Input(input) => {
                let bound = match *input {
                    Input::Value(c) => {
                        columns[c].min.unsigned_abs().max(columns[c].max.unsigned_abs())
                    }
                    _ => 1,
                };
                Column::short(rows, bound, |start, out| input.read(table, start, out))
            }
            Self::Weighted(KeyDigit { column, position, .. }, omega) => {
                let (digits, cells) = (Digits::of(&columns[*column]), table.cells(*column));
                Column::long(rows, move |start, out| {
                    for (row, out) in (start..).zip(out) {
                        *out = omega[digits.at(cells.get(row), *position)];
                    }
                })
            }
        }
    }
}
