//! The `power-sums` baseline.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;

use crate::{
    Case, Checked, Gate, Program,
    curve::{G1, order, scalar},
    file::Item,
    polynomial::Polynomial,
    program::{Interval, scaled},
    require,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Variable {
    Slot(usize),
    /// The product, not local, of the needed values with this index and the next.
    Product(usize),
    /// In the second reading, a shared gate, and the index of its needed value.
    Symbol(usize),
}

/// Pairs `(slot, weight)`, ascending.
type Weights = Vec<(usize, BigInt)>;

/// `factor·(Σ c_i·x_i^power)·Π variables`. With power 0 there is no sum, and no weights.
struct Term {
    factor: BigInt,
    weights: Weights,
    power: usize,
    variables: Vec<Variable>,
}

pub fn verify(case: &Case) -> Checked {
    let d: usize = case.limits.number("degree")?;
    let (min, max) = (case.limits.number("min")?, case.limits.number("max")?);
    let (mut needed, mut vectors) = terms_and_vectors(first_reading(&case.claim.program));
    if vectors.len() > 4 {
        (needed, vectors) = terms_and_vectors(second_reading(&case.claim.program));
        vectors.sort();
    }
    require(vectors.len() <= 4 && needed.iter().flatten().all(|term| term.power <= d), "limits")?;

    let entries = case.witness.list(Ok)?;
    require(entries.len() == vectors.len(), "length")?;
    let mut proved = BTreeMap::new();
    for (entry, weights) in entries.into_iter().zip(vectors) {
        let [tag, sums] = entry.fields(["tag", "sums"])?;
        let sums = sums.list(Item::big_integer)?;
        require(sums.len() == d, "length")?;
        for (l, sum) in (1..).zip(&sums) {
            let (lo, hi) = sum_interval(&weights, l, min, max);
            require(lo <= *sum && *sum <= hi && hi - lo < order(), "sum range")?;
        }
        let message: Vec<_> = sums.iter().map(|s| G1::generator() * scalar(s)).collect();
        case.lhs.verify(tag.g1()?, &weights, &message)?;
        proved.insert(weights, sums);
    }

    let mut values = Vec::<BigInt>::new();
    for terms in needed {
        let value_of = |Term { factor, weights, power, variables }| {
            let sum = if power == 0 { 1.into() } else { proved[&weights][power - 1].clone() };
            variables.iter().fold(factor * sum, |product, variable| match *variable {
                Variable::Product(i) => product * &values[i] * &values[i + 1],
                Variable::Symbol(i) => product * &values[i],
                Variable::Slot(_) => unreachable!("slots went into the weights"),
            })
        };
        values.push(terms.into_iter().map(value_of).sum());
    }
    // The outputs are needed last, and the result has one number for each.
    require(values.ends_with(&case.claim.result), "result")
}

/// Each needed value as terms, and their distinct vectors in order of first use.
fn terms_and_vectors(needed: Vec<Polynomial<Variable>>) -> (Vec<Vec<Term>>, Vec<Weights>) {
    let terms_of = |value: Polynomial<Variable>| {
        // By the variables other than a slot, and by the power of the slot.
        let (mut vectors, mut terms) = (BTreeMap::<_, Weights>::new(), Vec::new());
        for (monomial, factor) in value.0 {
            let power = monomial.iter().filter(|v| matches!(v, Variable::Slot(_))).count();
            let variables = monomial[power..].to_vec();
            match monomial.first() {
                Some(&Variable::Slot(i)) => {
                    vectors.entry((variables, power)).or_default().push((i, factor));
                }
                _ => terms.push(Term { factor, weights: vec![], power, variables }),
            }
        }
        for ((variables, power), vector) in vectors {
            let gcd = vector.iter().fold(BigInt::ZERO, |gcd, (_, c)| gcd.gcd(c));
            let factor = gcd * vector[0].1.signum();
            let weights = vector.into_iter().map(|(i, c)| (i, c / &factor)).collect();
            terms.push(Term { factor, weights, power, variables });
        }
        terms
    };
    let (needed, mut vectors) = (Vec::from_iter(needed.into_iter().map(terms_of)), Vec::new());
    for term in needed.iter().flatten() {
        if term.power > 0 && !vectors.contains(&term.weights) {
            vectors.push(term.weights.clone());
        }
    }
    (needed, vectors)
}

/// The needed values in order, in which each monomial is 1, a power of one slot, or one product.
fn first_reading(program: &Program) -> Vec<Polynomial<Variable>> {
    // Up to two of the slots that each gate reads. With fewer than two, it is local.
    let (mut reads, mut needed) = (Vec::<Vec<usize>>::new(), Vec::new());
    let outputs = program.run(|gate, values: &mut [Polynomial<Variable>]| {
        let mut slots = match gate {
            Gate::Input(slot) => vec![*slot],
            _ => gate.operands().iter().flat_map(|&operand| reads[operand].clone()).collect(),
        };
        slots.dedup();
        slots.truncate(2);
        let local = slots.len() < 2;
        reads.push(slots);
        multiplied_out(gate, values, local, &mut needed)
    });
    [needed, outputs].concat()
}

/// The same, where a power of one slot may also be multiplied by symbols.
fn second_reading(program: &Program) -> Vec<Polynomial<Variable>> {
    #[derive(Clone, Copy, PartialEq)]
    enum Class {
        Number,
        Row(usize),
        Shared,
    }
    let (mut classes, mut needed, mut symbols) = (Vec::new(), Vec::new(), BTreeMap::new());
    let outputs = program.run(|gate, values: &mut [Polynomial<Variable>]| {
        let operands: Vec<Class> =
            gate.operands().iter().map(|&operand| classes[operand]).collect();
        let mut rows: Vec<_> = operands.iter().filter(|c| matches!(c, Class::Row(_))).collect();
        rows.dedup();
        let class = match (gate, &rows[..]) {
            (Gate::Input(slot), _) => Class::Row(*slot),
            (_, [row]) => **row,
            (_, []) if !operands.contains(&Class::Shared) => Class::Number,
            _ => Class::Shared,
        };
        // A row gate sees a symbol in place of each shared operand.
        let mut seen = values.to_vec();
        for operand in gate.operands() {
            if class != Class::Shared && classes[operand] == Class::Shared {
                let index = *symbols.entry(operand).or_insert_with(|| {
                    needed.push(values[operand].clone());
                    needed.len() - 1
                });
                seen[operand] = Polynomial::variable(Variable::Symbol(index));
            }
        }
        classes.push(class);
        multiplied_out(gate, &seen, class != Class::Shared, &mut needed)
    });
    [needed, outputs].concat()
}

/// A gate's polynomial. A product that is not `local` stays one variable, and its factors are needed.
fn multiplied_out(
    gate: &Gate,
    values: &[Polynomial<Variable>],
    local: bool,
    needed: &mut Vec<Polynomial<Variable>>,
) -> Polynomial<Variable> {
    match gate {
        Gate::Input(slot) => Polynomial::variable(Variable::Slot(*slot)),
        Gate::Linear { terms, constant } => Polynomial::linear(terms, *constant, values),
        Gate::Product(left, right) if local => values[*left].times(&values[*right]),
        Gate::Product(left, right) => {
            needed.extend([values[*left].clone(), values[*right].clone()]);
            Polynomial::variable(Variable::Product(needed.len() - 2))
        }
    }
}

/// The range of `Σ c_i·x_i^l`.
fn sum_interval(weights: &Weights, l: u32, min: i64, max: i64) -> Interval {
    let mut powers = [min, 0.clamp(min, max.max(min)), max].map(|x| BigInt::from(x).pow(l));
    powers.sort();
    let [lo, _, hi] = powers;
    let power = (lo, hi);
    let terms = weights.iter().map(|(_, c)| scaled(c, &power));
    terms.fold(Interval::default(), |a, b| (a.0 + b.0, a.1 + b.1))
}
