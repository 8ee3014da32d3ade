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
}

/// Pairs `(slot, weight)`, ascending.
type Weights = Vec<(usize, BigInt)>;

pub fn verify(case: &Case) -> Checked {
    let d: usize = case.limits.number("degree")?;
    let (min, max) = (case.limits.number("min")?, case.limits.number("max")?);
    let mut entries = case.witness.list(Ok)?.into_iter();
    let (mut proved, mut values) = (BTreeMap::new(), Vec::<BigInt>::new());

    for needed in needed_values(&case.claim.program) {
        let (mut value, mut vectors) = (BigInt::ZERO, BTreeMap::<usize, Weights>::new());
        for (monomial, c) in needed.0 {
            match monomial.first() {
                None => value += c,
                Some(&Variable::Product(i)) => value += c * &values[i] * &values[i + 1],
                Some(&Variable::Slot(i)) => vectors.entry(monomial.len()).or_default().push((i, c)),
            }
        }
        for (l, vector) in vectors {
            require(l <= d, "limits")?;
            let gcd = vector.iter().fold(BigInt::ZERO, |gcd, (_, c)| gcd.gcd(c));
            let factor = gcd * vector[0].1.signum();
            let weights: Weights = vector.into_iter().map(|(i, c)| (i, c / &factor)).collect();
            if !proved.contains_key(&weights) {
                require(proved.len() < 4, "limits")?;
                let [tag, sums] = entries.next().ok_or("length")?.fields(["tag", "sums"])?;
                let sums = sums.list(Item::big_integer)?;
                require(sums.len() == d, "length")?;
                for (l, sum) in (1..).zip(&sums) {
                    let (lo, hi) = sum_interval(&weights, l, min, max);
                    require(lo <= *sum && *sum <= hi && hi - lo < order(), "sum range")?;
                }
                let message: Vec<_> = sums.iter().map(|s| G1::generator() * scalar(s)).collect();
                case.lhs.verify(tag.g1()?, &weights, &message)?;
                proved.insert(weights.clone(), sums);
            }
            value += factor * &proved[&weights][l - 1];
        }
        values.push(value);
    }
    require(entries.next().is_none(), "length")?;
    // The outputs are needed last, and the result has one number for each.
    require(values.ends_with(&case.claim.result), "result")
}

/// The needed values in order, in which each monomial is 1, a power of one slot, or one product.
fn needed_values(program: &Program) -> Vec<Polynomial<Variable>> {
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
        match gate {
            Gate::Input(slot) => Polynomial::variable(Variable::Slot(*slot)),
            Gate::Linear { terms, constant } => Polynomial::linear(terms, *constant, values),
            Gate::Product(left, right) if local => values[*left].times(&values[*right]),
            Gate::Product(left, right) => {
                needed.extend([values[*left].clone(), values[*right].clone()]);
                Polynomial::variable(Variable::Product(needed.len() - 2))
            }
        }
    });
    [needed, outputs].concat()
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
