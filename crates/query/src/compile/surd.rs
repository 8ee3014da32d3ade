//! Numbers that may have square roots in them: their arithmetic, signs and rounding.

use std::collections::BTreeSet;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::quotient::{Quantity, Quotient, Sign};
use crate::{
    Bounds, Error, Wire,
    circuit::{Builder, ONE, ZERO, small},
};

/// A fraction plus square roots. It is NULL if a guard of any part is 0.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Surd {
    pub plain: Quotient,
    pub roots: Vec<Quotient>,
}

impl From<Quotient> for Surd {
    fn from(number: Quotient) -> Self {
        match number.root {
            true => Self { plain: Quotient::constant(Zero::zero()), roots: vec![number] },
            false => Self { plain: number, roots: vec![] },
        }
    }
}

impl Surd {
    pub fn null() -> Self {
        Quotient::new(One::one(), ZERO, ONE, &[ZERO]).into()
    }

    pub fn negated(self) -> Self {
        let roots = self.roots.into_iter().map(Quotient::negated).collect();
        Self { plain: self.plain.negated(), roots }
    }

    pub fn guards(&self) -> BTreeSet<Wire> {
        self.roots.iter().chain([&self.plain]).flat_map(|part| &part.guards).copied().collect()
    }

    /// It as one fraction or one root.
    pub fn single(&self) -> Result<Quotient, Error> {
        match &self.roots[..] {
            [] => Ok(self.plain.clone()),
            [root] if self.plain.top == ZERO => {
                Ok(Quotient { guards: self.guards(), ..root.clone() })
            }
            [_] => Err(Error::UnroundedRoot),
            _ => Err(Error::SeveralRoots),
        }
    }
}

impl Builder<Quantity> {
    /// 1 if `wire` passes `test`, with no gate where its bounds decide that.
    pub(super) fn test(&mut self, test: Sign, wire: Wire) -> Wire {
        if let Some(constant) = self.as_constant(wire) {
            return if test.holds(&constant) { ONE } else { ZERO };
        }
        let Bounds { lo, hi } = self.bounds(wire);
        match test {
            Sign::NotNegative if !lo.is_negative() => ONE,
            Sign::Zero if lo.is_positive() => ZERO,
            _ if hi.is_negative() => ZERO,
            Sign::Zero if lo.is_zero() && *hi <= One::one() => self.not(wire),
            _ => self.outcome(test, wire),
        }
    }

    /// 1 where `bit` is 0.
    pub(super) fn not(&mut self, bit: Wire) -> Wire {
        let opposite = self.sub(ONE, bit);
        self.boolean(opposite)
    }

    /// 1 if none of the `guards` is 0.
    pub(super) fn defined(&mut self, guards: &BTreeSet<Wire>) -> Wire {
        let bits: Vec<_> = guards.iter().map(|&guard| self.not_zero(guard)).collect();
        self.product(bits)
    }

    pub(super) fn not_zero(&mut self, wire: Wire) -> Wire {
        let zero = self.test(Sign::Zero, wire);
        self.not(zero)
    }

    /// 1 if `wire` is at least 0, and otherwise −1.
    fn signum(&mut self, wire: Wire) -> Wire {
        let natural = self.test(Sign::NotNegative, wire);
        self.linear([(2.into(), natural), ((-1).into(), ONE)])
    }

    /// `wire·sign`, which the caller knows not to be negative.
    fn magnitude(&mut self, wire: Wire, sign: Wire) -> Wire {
        let magnitude = self.mul(wire, sign);
        self.natural(magnitude)
    }

    /// A numerator and a positive denominator of `number` over the magnitude of its unit. They are
    /// 0 and 1 where `defined` is 0.
    pub(super) fn fraction(&mut self, number: &Quotient, defined: Wire) -> [Wire; 2] {
        let sign = self.signum(number.bottom);
        let top = self.product([number.top, sign, defined]);
        let top = self.scale(number.unit.numer().signum(), top);
        if number.bottom == ONE {
            return [top, ONE];
        }
        let bottom = self.magnitude(number.bottom, sign);
        let (bottom, undefined) = (self.mul(bottom, defined), self.not(defined));
        [top, self.sum([bottom, undefined])]
    }

    /// The same, of `number` itself.
    fn whole_fraction(&mut self, number: &Quotient, defined: Wire) -> [Wire; 2] {
        let [top, bottom] = self.fraction(number, defined);
        let (numerator, denominator) = number.unit.abs().into_raw();
        [self.scale(numerator, top), self.scale(denominator, bottom)]
    }

    pub(super) fn add(&mut self, a: Surd, b: Surd) -> Result<Surd, Error> {
        let roots = [a.roots, b.roots].concat();
        if roots.len() > 2 {
            return Err(Error::SeveralRoots);
        }
        let guards = &a.plain.guards | &b.plain.guards;
        let plain = match (a.plain.top, b.plain.top) {
            (ZERO, _) => b.plain,
            (_, ZERO) => a.plain,
            _ => self.plus(a.plain, b.plain)?,
        };
        Ok(Surd { plain: Quotient { guards, ..plain }, roots })
    }

    pub(super) fn multiply(&mut self, a: Surd, b: Surd) -> Result<Surd, Error> {
        let parts = |it: &Surd| {
            let parts = [&it.plain].into_iter().chain(&it.roots);
            parts.filter(|part| part.top != ZERO).cloned().collect::<Vec<_>>()
        };
        let guards = &a.guards() | &b.guards();
        let mut product = Surd::from(Quotient { guards, ..Quotient::constant(Zero::zero()) });
        for left in parts(&a) {
            for right in parts(&b) {
                let part = self.times(left.clone(), right)?;
                product = self.add(product, part.into())?;
            }
        }
        Ok(product)
    }

    /// A wire that has the sign of `number`, unless that is NULL.
    pub(super) fn signed(&mut self, number: &Surd) -> Result<Wire, Error> {
        // A sum of two numbers has the sign of the sum of their squares with their signs.
        let mut square = |number: &Quotient| {
            self.under_root(number.clone()).map(|square| Quotient { root: false, ..square })
        };
        let sum = match (&number.roots[..], number.plain.top) {
            ([], _) => number.plain.clone(),
            ([root], ZERO) => square(root)?,
            ([root], _) => {
                let (a, b) = (square(root)?, square(&number.plain)?);
                self.plus(a, b)?
            }
            ([one, other], ZERO) => {
                let (a, b) = (square(one)?, square(other)?);
                self.plus(a, b)?
            }
            _ => return Err(Error::SeveralRoots),
        };
        let sign = self.signum(sum.bottom);
        let top = self.mul(sum.top, sign);
        Ok(self.scale(sum.unit.numer().signum(), top))
    }

    /// `number` to so many decimal `places`: its sign times `⌊|number|·10^places + 1/2⌋`.
    pub(super) fn round(&mut self, number: Surd, places: i32) -> Result<Surd, Error> {
        if places.unsigned_abs() > crate::limits::SCALE {
            let (what, allowed) = ("decimal places", crate::limits::SCALE.into());
            return Err(Error::OverLimit { what, allowed });
        }
        let scale = BigRational::from_integer(10.into()).pow(places);
        let Surd { plain, roots } = &number;
        if roots.is_empty() && plain.bottom == ONE && (&plain.unit * &scale).is_integer() {
            return Ok(number);
        }
        let scaled = |part: &Quotient, by: BigRational| {
            Ok::<_, Error>(Quotient { unit: small(&part.unit * by)?, ..part.clone() })
        };
        let (defined, signed) = (self.defined(&number.guards()), self.signed(&number)?);
        let sign = self.signum(signed);

        // All but the root is `top/bottom`.
        let [top, bottom] = self.whole_fraction(&scaled(plain, scale.clone())?, defined);
        let top = self.mul(top, sign);
        let top = self.linear([(2.into(), top), (1.into(), bottom)]);
        let bottom = self.scale(2, bottom);
        let [top, bottom] = match &roots[..] {
            [] => [top, bottom],
            [root] => {
                let [square, under] = self.whole_fraction(&scaled(root, scale.pow(2))?, defined);
                // a/d + √(b/e) = (a·e + √(b·e·d²)) / (d·e)
                let d_squared = self.mul(bottom, bottom);
                let square = self.product([square, sign, under, d_squared]);
                let parts = [self.mul(top, under), self.floor_root(square)];
                [self.sum(parts), self.mul(bottom, under)]
            }
            _ => return Err(Error::SeveralRoots),
        };
        let top = self.natural(top);
        let magnitude = self.floor(top, bottom);
        let rounded = self.mul(magnitude, sign);
        Ok(Quotient::new(scale.recip(), rounded, ONE, &[defined]).into())
    }

    /// `top` over a `bottom` that is always positive, rounded down.
    pub(super) fn floor(&mut self, top: Wire, bottom: Wire) -> Wire {
        let exactly = self.as_constant(top).map(|it| Bounds::new(it.clone(), it));
        let Bounds { lo, hi } = exactly.as_ref().unwrap_or(self.bounds(top));
        let least = self.as_constant(bottom).unwrap_or_else(|| self.bounds(bottom).lo.clone());
        let least = least.max(BigInt::one());
        let bounds = Bounds::new(lo.div_floor(&least), hi.div_floor(&least));
        match self.as_constant(bottom) {
            _ if bottom == ONE => top,
            Some(_) if bounds.lo == bounds.hi => self.constant(bounds.lo),
            Some(_) => self.input(Quantity::Floor(top, bottom), bounds),
            _ => self.input(Quantity::Floor(top, bottom), bounds.or_zero()),
        }
    }

    /// `number`, rounded down.
    pub(super) fn rounded_down(&mut self, number: &Surd) -> Result<Quotient, Error> {
        let number = number.single()?;
        if number.root {
            return Err(Error::UnroundedRoot);
        }
        if number.bottom == ONE && number.unit.is_integer() {
            return Ok(number);
        }
        let defined = self.defined(&number.guards);
        let [top, bottom] = self.whole_fraction(&number, defined);
        Ok(Quotient::new(One::one(), self.floor(top, bottom), ONE, &[defined]))
    }

    /// The square root of the magnitude of `square`, with its sign, rounded down.
    fn floor_root(&mut self, square: Wire) -> Wire {
        let natural = self.test(Sign::NotNegative, square);
        let (negative, sign) = (self.not(natural), self.signum(square));
        // For n ≥ 1, ⌊−√n⌋ = −1 − ⌊√(n − 1)⌋.
        let magnitude = self.magnitude(square, sign);
        let magnitude = self.sub(magnitude, negative);
        let magnitude = self.natural(magnitude);
        let bounds = Bounds::new(0, self.bounds(magnitude).hi.abs().sqrt());
        let root = self.input(Quantity::FloorRoot(magnitude), bounds);
        let root = self.mul(root, sign);
        self.sub(root, negative)
    }
}
