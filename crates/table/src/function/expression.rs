//! The parser of polynomial expressions.
//!
//! ```text
//! sum     = product { ("+" | "-") product }
//! product = signed { ("*" | "/") signed }
//! signed  = ("+" | "-") signed | atom [ ("^" | "**") integer ]
//! atom    = number | "n" | series [ "[" integer "]" ] | "sum" "(" sum ")" | "(" sum ")"
//! series  = "x" | "y" | "z" | "w"
//! ```

use hs_text::quoted;
use num_bigint::BigInt;
use num_rational::BigRational;

use super::fraction::unit;
use crate::error::{Error, Result};
use crate::limits;

/// A value for every row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Series {
    /// `x`, `y` or `z`: the first, second or third chosen column.
    Column(usize),
    /// `w`: the weights, which are public.
    Weights,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    Number(BigRational),
    /// `n`
    Count,
    /// A series at a given row, or at the row of the enclosing `sum`.
    Cell(Series, Option<usize>),
    /// `sum(...)` over all rows.
    Sum(Box<Expr>),
    Add(Vec<Expr>),
    Multiply(Vec<Expr>),
    Negate(Box<Expr>),
    /// One over something that reads no column.
    Invert(Box<Expr>),
    Power(Box<Expr>, u32),
}

impl Expr {
    pub fn parse(text: &str) -> Result<Expr> {
        let most = limits::EXPRESSION_BYTES;
        if text.len() > most {
            return Err(Error::Limit(format!("an expression may have {most} bytes")));
        }
        let mut parser = Parser { text, rest: text, depth: 0, sums: 0 };
        let expression = parser.sum()?;
        if parser.peek().is_some() {
            return Err(parser.error("expected +, -, *, / or the end"));
        }
        let most = limits::DEGREE;
        if expression.degree() > most {
            return Err(Error::Limit(format!("an expression may have degree {most}")));
        }
        Ok(expression)
    }

    pub fn children(&self) -> &[Expr] {
        match self {
            Expr::Number(_) | Expr::Count | Expr::Cell(..) => &[],
            Expr::Add(parts) | Expr::Multiply(parts) => parts,
            Expr::Sum(inner)
            | Expr::Negate(inner)
            | Expr::Invert(inner)
            | Expr::Power(inner, _) => std::slice::from_ref(inner),
        }
    }

    /// The degree in the signed values, as written.
    pub fn degree(&self) -> u32 {
        let degrees = self.children().iter().map(Expr::degree);
        match self {
            Expr::Cell(Series::Column(_), _) => 1,
            Expr::Multiply(_) => degrees.fold(0, u32::saturating_add),
            Expr::Power(base, exponent) => base.degree().saturating_mul(*exponent),
            _ => degrees.max().unwrap_or(0),
        }
    }

    pub fn reads(&self, series: Series) -> bool {
        matches!(self, Expr::Cell(read, _) if *read == series)
            || self.children().iter().any(|child| child.reads(series))
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    depth: usize,
    /// How many sums enclose the current place.
    sums: usize,
}

impl<'a> Parser<'a> {
    fn error(&self, problem: &str) -> Error {
        let place = match self.rest.trim_start() {
            "" => "at the end".into(),
            rest => {
                let before = self.text[..self.text.len() - rest.len()].chars().count();
                format!("at character {}, {}", before + 1, quoted(rest))
            }
        };
        Error::Function(format!("cannot read the function: {place}: {problem}"))
    }

    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    fn eat(&mut self, symbol: &str) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.error(&format!("expected {symbol}"))) }
    }

    /// The characters ahead that pass the test, and what follows them.
    fn ahead(&mut self, test: fn(char) -> bool) -> (&'a str, &'a str) {
        self.peek();
        self.rest.split_at(self.rest.find(|c| !test(c)).unwrap_or(self.rest.len()))
    }

    fn nested(&mut self, part: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let most = limits::NESTING;
        if self.depth == most {
            return Err(Error::Limit(format!("an expression may nest {most} deep")));
        }
        self.depth += 1;
        let expression = part(self)?;
        self.depth -= 1;
        Ok(expression)
    }

    fn sum(&mut self) -> Result<Expr> {
        let mut terms = vec![self.product()?];
        loop {
            if self.eat("+") {
                terms.push(self.product()?);
            } else if self.eat("-") {
                terms.push(Expr::Negate(self.product()?.into()));
            } else {
                return Ok(if terms.len() == 1 { terms.remove(0) } else { Expr::Add(terms) });
            }
        }
    }

    fn product(&mut self) -> Result<Expr> {
        let mut factors = vec![self.signed()?];
        loop {
            if self.eat("*") {
                factors.push(self.signed()?);
            } else if self.eat("/") {
                let start = self.rest;
                let divisor = self.signed()?;
                if divisor.degree() > 0 {
                    self.rest = start;
                    return Err(self.error("a polynomial cannot divide by signed values"));
                }
                factors.push(Expr::Invert(divisor.into()));
            } else if factors.len() == 1 {
                return Ok(factors.remove(0));
            } else {
                return Ok(Expr::Multiply(factors));
            }
        }
    }

    fn signed(&mut self) -> Result<Expr> {
        if self.eat("-") {
            return Ok(Expr::Negate(self.nested(Self::signed)?.into()));
        }
        if self.eat("+") {
            return self.nested(Self::signed);
        }
        let base = self.atom()?;
        if !self.eat("^") && !self.eat("**") {
            return Ok(base);
        }
        let exponent = self.integer("an exponent", limits::DEGREE as usize)?;
        Ok(Expr::Power(base.into(), exponent as u32))
    }

    fn integer(&mut self, what: &str, most: usize) -> Result<usize> {
        let (digits, rest) = self.ahead(|c| c.is_ascii_digit() || c == '.');
        let Some(integer) = digits.parse().ok().filter(|integer| *integer <= most) else {
            return Err(self.error(&format!("expected {what}, a whole number from 0 to {most}")));
        };
        self.rest = rest;
        Ok(integer)
    }

    fn bracketed(&mut self) -> Result<Expr> {
        self.expect("(")?;
        let inner = self.nested(Self::sum)?;
        self.expect(")")?;
        Ok(inner)
    }

    fn atom(&mut self) -> Result<Expr> {
        match self.peek() {
            Some('(') => return self.bracketed(),
            Some('0'..='9' | '.') => return self.number(),
            _ => {}
        }
        let (word, rest) = self.ahead(|c| c.is_alphanumeric() || c == '_');
        let series = match word {
            "x" => Series::Column(0),
            "y" => Series::Column(1),
            "z" => Series::Column(2),
            "w" => Series::Weights,
            "n" => {
                self.rest = rest;
                return Ok(Expr::Count);
            }
            "sum" => {
                self.rest = rest;
                self.sums += 1;
                let term = self.bracketed()?;
                self.sums -= 1;
                return Ok(Expr::Sum(term.into()));
            }
            _ => return Err(self.error("expected a number, x, y, z, w, n, sum(...) or a bracket")),
        };
        if !rest.trim_start().starts_with('[') {
            if self.sums == 0 {
                let problem = format!("outside sum(...), {word} needs a row, as in {word}[0]");
                return Err(self.error(&problem));
            }
            self.rest = rest;
            return Ok(Expr::Cell(series, None));
        }
        self.rest = rest;
        self.expect("[")?;
        let row = self.integer("a row", limits::ROWS - 1)?;
        self.expect("]")?;
        Ok(Expr::Cell(series, Some(row)))
    }

    fn number(&mut self) -> Result<Expr> {
        let (text, rest) = self.ahead(|c| c.is_ascii_digit() || c == '.');
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let digits = (text.len() <= 100).then(|| [whole, fraction].concat().parse::<BigInt>().ok());
        let Some(digits) = digits.flatten() else {
            return Err(self.error("expected a decimal number of at most 100 characters"));
        };
        self.rest = rest;
        Ok(Expr::Number(unit(fraction.len() as u32) * digits))
    }
}
