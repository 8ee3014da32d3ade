//! Expressions over decimal columns as programs over their scaled integers.
//!
//! Every part of an expression becomes a public fraction times an integer wire, so scales and
//! common factors stay out of the circuit. A proof is about the exact program built here: the
//! rules of this file are part of the file format.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use hs_core::Program;
use hs_core::program::{Builder, Wire};
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

use super::Inputs;
use super::exact::power_of_ten;
use super::expression::{Expr, Series};
use crate::limits;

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

/// A program with one output for each expression, and the fraction that turns each output into
/// the expression's value.
pub fn lower(expressions: &[Expr], inputs: &Inputs) -> Result<(Program, Vec<BigRational>)> {
    let unit = |scale| BigRational::new(BigInt::one(), power_of_ten(scale));
    let mut lowering = Lowering {
        inputs,
        units: inputs.columns.iter().map(|column| unit(column.scale)).collect(),
        weight_unit: unit(inputs.weights.map_or(0, |weights| weights.scale)),
        builder: Builder::new(),
        sums: HashMap::new(),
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
    /// What 1 in each chosen column is worth.
    units: Vec<BigRational>,
    weight_unit: BigRational,
    builder: Builder,
    /// A sum inside a sum is the same in every row, and is built once.
    sums: HashMap<*const Expr, Term>,
}

fn check_bits(bits: u64) -> Result<()> {
    let most = limits::CONSTANT_BITS;
    ensure!(bits <= most, "a constant in the function grows past {most} bits");
    Ok(())
}

fn bits(number: &BigRational) -> u64 {
    number.numer().bits().max(number.denom().bits())
}

impl Lowering<'_> {
    fn term(&mut self, expression: &Expr, row: usize) -> Result<Term> {
        let term = match expression {
            Expr::Number(number) => Term::constant(number.clone()),
            Expr::Count => Term::constant(BigInt::from(self.inputs.rows).into()),
            Expr::Cell(series, at) => self.cell(*series, at.unwrap_or(row))?,
            Expr::Sum(inner) => self.sum(inner)?,
            Expr::Add(parts) => {
                let terms = parts.iter().map(|part| self.term(part, row)).collect::<Result<_>>()?;
                self.add(terms)?
            }
            Expr::Multiply(parts) => self.multiply(parts, row)?,
            Expr::Negate(inner) => {
                let Term { factor, wire } = self.term(inner, row)?;
                Term { factor: -factor, wire }
            }
            Expr::Invert(inner) => {
                // The parser admits only divisors of degree 0, which have no wire.
                let divisor = self.term(inner, row)?.factor;
                ensure!(!divisor.is_zero(), "the function divides by zero");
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
        Ok(if term.factor.is_zero() { Term::constant(term.factor) } else { term })
    }

    fn cell(&mut self, series: Series, row: usize) -> Result<Term> {
        let rows = self.inputs.rows;
        ensure!(
            row < rows,
            "the function reads row {row}, but the rows run from 0 to {}",
            rows - 1
        );
        Ok(match series {
            Series::Column(index) => {
                let slot = self.inputs.columns[index].index * rows + row;
                Term { factor: self.units[index].clone(), wire: Some(self.builder.input(slot)) }
            }
            Series::Weights => {
                let weights = self.inputs.weights.context("the function needs --weights")?;
                Term::constant(&self.weight_unit * BigInt::from(weights.values[row]))
            }
        })
    }

    fn sum(&mut self, inner: &Expr) -> Result<Term> {
        if let Some(known) = self.sums.get(&std::ptr::from_ref(inner)) {
            return Ok(known.clone());
        }
        let terms =
            (0..self.inputs.rows).map(|row| self.term(inner, row)).collect::<Result<_>>()?;
        let sum = self.add(terms)?;
        self.sums.insert(inner, sum.clone());
        Ok(sum)
    }

    fn multiply(&mut self, parts: &[Expr], row: usize) -> Result<Term> {
        let mut product = self.term(&parts[0], row)?;
        for part in &parts[1..] {
            let Term { factor, wire } = self.term(part, row)?;
            product.factor *= factor;
            check_bits(bits(&product.factor))?;
            product.wire = match (product.wire, wire) {
                (Some(left), Some(right)) => Some(self.builder.mul(left, right)),
                (left, right) => left.or(right),
            };
        }
        Ok(product)
    }

    /// One linear gate. The greatest common divisor of the factors stays outside it.
    fn add(&mut self, terms: Vec<Term>) -> Result<Term> {
        let mut constant = BigRational::zero();
        for term in terms.iter().filter(|term| term.wire.is_none()) {
            constant += &term.factor;
            check_bits(bits(&constant))?;
        }
        let wired = terms.iter().filter_map(|term| Some((&term.factor, term.wire?)));
        if wired.clone().next().is_none() {
            return Ok(Term::constant(constant));
        }
        let (mut numerator, mut denominator) = constant.clone().into_raw();
        for (factor, _) in wired.clone() {
            if !numerator.is_one() {
                numerator = numerator.gcd(factor.numer());
            }
            if denominator != *factor.denom() {
                denominator = denominator.lcm(factor.denom());
                check_bits(denominator.bits())?;
            }
        }
        let coefficient = |factor: &BigRational| {
            (factor.numer() / &numerator * (&denominator / factor.denom())).to_i64().context(
                "over a common denominator, the function's coefficients do not fit 64 bits",
            )
        };
        let wired = wired.map(|(factor, wire)| Ok((coefficient(factor)?, wire)));
        let wire = self.builder.linear(wired.collect::<Result<Vec<_>>>()?, coefficient(&constant)?);
        Ok(Term { factor: BigRational::new(numerator, denominator), wire: Some(wire) })
    }
}
