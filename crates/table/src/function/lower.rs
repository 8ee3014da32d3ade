//! Expressions over decimal columns as programs over their scaled integers.
//!
//! Every part of an expression becomes a public fraction times an integer wire, so scales and
//! common factors stay out of the circuit. A proof is about the exact program built here: the
//! rules of this file are part of the file format.
//!
//! Only the row's weight, a bare `w`, can make a fraction differ from row to row. A part without
//! one is *steady*: its fractions are worked out in the first row, and later rows only add gates.

use std::collections::HashMap;
use std::rc::Rc;

use hs_core::Program;
use hs_core::program::{Builder, Wire};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::expression::{Expr, Series};
use super::fraction::{gcd, product, unit};
use super::weights::Weights;
use crate::error::{Error, Result};
use crate::limits;

/// A signed column that a function reads.
pub struct Argument {
    pub index: usize,
    pub scale: u32,
}

pub struct Inputs<'a> {
    pub rows: usize,
    /// `x`, `y` and `z`, as many as the function reads.
    pub columns: Vec<Argument>,
    pub weights: Option<&'a Weights>,
}

/// `factor · wire`, or the constant `factor`.
#[derive(Clone)]
struct Term {
    factor: BigRational,
    wire: Option<Wire>,
}

impl Term {
    fn constant(factor: BigRational) -> Term {
        Term { factor, wire: None }
    }
}

/// The integers of one linear gate.
#[derive(Default)]
struct Linear {
    /// One for each term that has a wire.
    coefficients: Vec<i64>,
    constant: i64,
}

/// What the first row showed of a steady part.
struct Steady {
    first: Term,
    /// Its gate, if it is a chain of `+` and `-`.
    linear: Linear,
}

/// A program with one output for each expression, and the fraction that turns each output into
/// the expression's value.
pub fn lower(expressions: &[Expr], inputs: &Inputs) -> Result<(Program, Vec<BigRational>)> {
    let mut lowering = Lowering {
        inputs,
        weight_unit: unit(inputs.weights.map_or(0, |weights| weights.scale)),
        builder: Builder::new(),
        steady: HashMap::new(),
        steady_factors: HashMap::new(),
    };
    let (mut wires, mut factors) = (Vec::new(), Vec::new());
    for expression in expressions {
        let term = lowering.term(expression, 0)?;
        wires.push(term.wire.ok_or(hs_core::Error::ConstantProgram)?);
        factors.push(term.factor);
    }
    Ok((lowering.builder.build(wires)?, factors))
}

/// The steps that [`lower`] takes, when `expression` is met `times` times.
pub fn operations(expression: &Expr, times: u64, rows: u64) -> u64 {
    let (own, inner_times) = match expression {
        Expr::Sum(_) => (1, rows),
        Expr::Power(_, exponent) => (u64::from(exponent.max(&2).ilog2()), times),
        _ => (1, times),
    };
    let inner = expression.children().iter().map(|child| operations(child, inner_times, rows));
    own * times + inner.sum::<u64>()
}

struct Lowering<'a> {
    inputs: &'a Inputs<'a>,
    weight_unit: BigRational,
    builder: Builder,
    steady: HashMap<*const Expr, Rc<Steady>>,
    /// For a product that is not steady, the product of those of its fractions that are.
    steady_factors: HashMap<*const Expr, BigRational>,
}

fn check_bits(bits: u64) -> Result<()> {
    let most = limits::CONSTANT_BITS;
    if bits > most {
        return Err(Error::Limit(format!("a constant in the function grows past {most} bits")));
    }
    Ok(())
}

fn bits(number: &BigRational) -> u64 {
    number.numer().bits().max(number.denom().bits())
}

impl Lowering<'_> {
    fn known(&self, expression: &Expr) -> Option<&Rc<Steady>> {
        self.steady.get(&std::ptr::from_ref(expression))
    }

    fn term(&mut self, expression: &Expr, row: usize) -> Result<Term> {
        if let Some(known) = self.known(expression) {
            let factor = known.first.factor.clone();
            return Ok(Term { factor, wire: self.wire(expression, row) });
        }
        let mut linear = Linear::default();
        let mut term = match expression {
            Expr::Number(number) => Term::constant(number.clone()),
            Expr::Count => Term::constant(BigInt::from(self.inputs.rows).into()),
            Expr::Cell(series, at) => self.cell(*series, at.unwrap_or(row))?,
            Expr::Sum(inner) => self.sum(inner)?,
            Expr::Add(parts) => {
                let terms = parts.iter().map(|part| self.term(part, row)).collect::<Result<_>>()?;
                self.add(terms, &mut linear)?
            }
            Expr::Multiply(parts) => self.multiply(expression, parts, row)?,
            Expr::Negate(inner) => {
                let Term { factor, wire } = self.term(inner, row)?;
                Term { factor: -factor, wire }
            }
            Expr::Invert(inner) => {
                // The parser admits only divisors of degree 0, which have no wire.
                let divisor = self.term(inner, row)?.factor;
                if divisor.is_zero() {
                    return Err(Error::Undefined("the function divides by zero".into()));
                }
                Term::constant(divisor.recip())
            }
            Expr::Power(base, exponent) => {
                let Term { factor, wire } = self.term(base, row)?;
                check_bits((bits(&factor) - 1) * u64::from(*exponent))?;
                let wire = wire.filter(|_| *exponent > 0);
                let wire = wire.map(|wire| self.builder.pow(wire, *exponent));
                Term { factor: factor.pow(*exponent as i32), wire }
            }
        };
        check_bits(bits(&term.factor))?;
        term.wire = term.wire.filter(|_| !term.factor.is_zero());

        let is_steady = match expression {
            Expr::Cell(Series::Weights, None) => false,
            Expr::Sum(_) => true,
            _ => expression.children().iter().all(|child| self.known(child).is_some()),
        };
        if is_steady {
            self.steady.insert(expression, Rc::new(Steady { first: term.clone(), linear }));
        }
        Ok(term)
    }

    /// The gates of a steady part in a later row, in the order that [`Self::term`] gives them.
    fn wire(&mut self, expression: &Expr, row: usize) -> Option<Wire> {
        let known = Rc::clone(self.known(expression)?);
        let first = known.first.wire?;
        Some(match expression {
            Expr::Cell(Series::Column(index), at) => self.input(*index, at.unwrap_or(row)),
            Expr::Add(parts) => {
                let wires: Vec<_> = parts.iter().filter_map(|part| self.wire(part, row)).collect();
                let Linear { coefficients, constant } = &known.linear;
                self.builder.linear(coefficients.iter().copied().zip(wires), *constant)
            }
            Expr::Multiply(parts) => parts.iter().fold(None, |left, part| {
                let right = self.wire(part, row);
                self.times(left, right)
            })?,
            Expr::Negate(inner) => self.wire(inner, row)?,
            Expr::Power(base, exponent) => {
                let base = self.wire(base, row)?;
                self.builder.pow(base, *exponent)
            }
            // A sum inside a sum is the same in every row, and is built once.
            _ => first,
        })
    }

    fn input(&mut self, argument: usize, row: usize) -> Wire {
        self.builder.input(self.inputs.columns[argument].index * self.inputs.rows + row)
    }

    fn times(&mut self, left: Option<Wire>, right: Option<Wire>) -> Option<Wire> {
        match (left, right) {
            (Some(left), Some(right)) => Some(self.builder.mul(left, right)),
            (left, right) => left.or(right),
        }
    }

    fn cell(&mut self, series: Series, row: usize) -> Result<Term> {
        let last = self.inputs.rows - 1;
        if row > last {
            let reason = format!("the function reads row {row}, but the rows run from 0 to {last}");
            return Err(Error::Undefined(reason));
        }
        Ok(match series {
            Series::Column(index) => Term {
                factor: unit(self.inputs.columns[index].scale),
                wire: Some(self.input(index, row)),
            },
            Series::Weights => {
                let weights = self.inputs.weights.expect("planning has checked the weights");
                let weight = BigInt::from(weights.values[row]).into();
                Term::constant(product(&self.weight_unit, &weight))
            }
        })
    }

    fn sum(&mut self, inner: &Expr) -> Result<Term> {
        let (first, rows) = (self.term(inner, 0)?, self.inputs.rows);
        if self.known(inner).is_none() {
            let later = (1..rows).map(|row| self.term(inner, row));
            let terms = [Ok(first)].into_iter().chain(later).collect::<Result<_>>()?;
            return self.add(terms, &mut Linear::default());
        }
        // Equal fractions are their own greatest common divisor, up to their sign.
        let Some(wire) = first.wire else {
            return Ok(Term::constant(first.factor * BigInt::from(rows)));
        };
        let sign = if first.factor.is_negative() { -1 } else { 1 };
        let later = (1..rows).filter_map(|row| self.wire(inner, row));
        let terms: Vec<_> = [wire].into_iter().chain(later).map(|wire| (sign, wire)).collect();
        Ok(Term { factor: first.factor.abs(), wire: Some(self.builder.linear(terms, 0)) })
    }

    fn multiply(&mut self, whole: &Expr, parts: &[Expr], row: usize) -> Result<Term> {
        let kept = self.steady_factors.get(&std::ptr::from_ref(whole)).cloned();
        let is_kept = kept.is_some();
        let (mut steady, mut varying) = (kept.unwrap_or_else(One::one), BigRational::one());
        let mut wire = None;
        for part in parts {
            let term = self.term(part, row)?;
            wire = self.times(wire, term.wire);
            let factor = match self.known(part) {
                Some(_) if is_kept => continue,
                Some(_) => &mut steady,
                None => &mut varying,
            };
            *factor = product(factor, &term.factor);
            check_bits(bits(factor))?;
        }
        let factor = product(&steady, &varying);
        self.steady_factors.insert(whole, steady);
        Ok(Term { factor, wire })
    }

    /// One linear gate, left in `gate`. The fractions' greatest common divisor stays outside it.
    fn add(&mut self, terms: Vec<Term>, gate: &mut Linear) -> Result<Term> {
        let mut constant = BigRational::zero();
        for term in terms.iter().filter(|term| term.wire.is_none() && !term.factor.is_zero()) {
            constant += &term.factor;
            check_bits(bits(&constant))?;
        }
        let wires: Vec<_> = terms.iter().filter_map(|term| term.wire).collect();
        if wires.is_empty() {
            return Ok(Term::constant(constant));
        }
        let factors = terms.iter().filter(|term| term.wire.is_some()).map(|term| &term.factor);
        let (mut numerator, mut denominator) = constant.clone().into_raw();
        for factor in factors.clone() {
            if !numerator.is_one() {
                numerator = gcd(&numerator, factor.numer());
            }
            if denominator != *factor.denom() {
                denominator *= factor.denom() / gcd(&denominator, factor.denom());
                check_bits(denominator.bits())?;
            }
        }
        let coefficient = |factor: &BigRational| {
            let integer = factor.numer() / &numerator * (&denominator / factor.denom());
            let problem =
                "over a common denominator, the function's coefficients do not fit 64 bits";
            integer.to_i64().ok_or_else(|| Error::Limit(problem.into()))
        };
        gate.coefficients = factors.map(coefficient).collect::<Result<_>>()?;
        gate.constant = coefficient(&constant)?;
        let wire = self.builder.linear(gate.coefficients.iter().copied().zip(wires), gate.constant);
        // A prime of every numerator is in no denominator, so this is in lowest terms.
        Ok(Term { factor: BigRational::new_raw(numerator, denominator), wire: Some(wire) })
    }
}
