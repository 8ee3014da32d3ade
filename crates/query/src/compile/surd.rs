//! Numbers of a group that may have square roots in them: their arithmetic, signs and rounding.

use std::collections::BTreeSet;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::{
    Tally,
    quotient::{Quantity, Quotient, Sign},
};
use crate::{
    Bounds, Error, Wire,
    circuit::{ONE, ZERO, small},
};

/// A fraction plus square roots. It is NULL if a guard of any part is 0.
#[derive(Clone, Debug)]
pub(super) struct Surd {
    plain: Quotient,
    roots: Vec<Quotient>,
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

impl Tally {
    /// 1 if `wire` passes `test`, with no gate where its bounds decide that.
    pub(super) fn test(&mut self, test: Sign, wire: Wire) -> Wire {
        let Bounds { lo, hi } = self.groups.circuit.bounds(wire);
        match test {
            Sign::NotNegative if !lo.is_negative() => ONE,
            Sign::Zero if lo.is_positive() => ZERO,
            _ if hi.is_negative() => ZERO,
            Sign::Zero if lo.is_zero() && *hi <= One::one() => self.not(wire),
            _ => self.groups.outcome(test, wire),
        }
    }

    /// 1 where `bit` is 0.
    pub(super) fn not(&mut self, bit: Wire) -> Wire {
        let opposite = self.groups.sub(ONE, bit);
        self.groups.boolean(opposite)
    }

    /// 1 if none of the `guards` is 0.
    pub(super) fn defined(&mut self, guards: &BTreeSet<Wire>) -> Wire {
        let mut defined = ONE;
        for &guard in guards {
            if self.may_be_zero(guard) {
                let zero = self.test(Sign::Zero, guard);
                let nonzero = self.not(zero);
                defined = self.groups.mul(defined, nonzero);
            }
        }
        defined
    }

    /// 1 if `wire` is at least 0, and otherwise −1.
    fn signum(&mut self, wire: Wire) -> Wire {
        let natural = self.test(Sign::NotNegative, wire);
        self.groups.linear([(2.into(), natural), ((-1).into(), ONE)])
    }

    /// `wire·sign`, which the caller knows not to be negative.
    fn magnitude(&mut self, wire: Wire, sign: Wire) -> Wire {
        let magnitude = self.groups.mul(wire, sign);
        self.groups.natural(magnitude)
    }

    /// A numerator and a positive denominator of `number` over the magnitude of its unit. They are
    /// 0 and 1 where `defined` is 0.
    pub(super) fn fraction(&mut self, number: &Quotient, defined: Wire) -> [Wire; 2] {
        let sign = self.signum(number.bottom);
        let top = self.groups.product([number.top, sign, defined]);
        let top = self.groups.scale(number.unit.numer().signum(), top);
        if number.bottom == ONE {
            return [top, ONE];
        }
        let bottom = self.magnitude(number.bottom, sign);
        let (bottom, undefined) = (self.groups.mul(bottom, defined), self.not(defined));
        [top, self.groups.sum([bottom, undefined])]
    }

    /// The same, of `number` itself.
    fn whole_fraction(&mut self, number: &Quotient, defined: Wire) -> [Wire; 2] {
        let [top, bottom] = self.fraction(number, defined);
        let (numerator, denominator) = number.unit.abs().into_raw();
        [self.groups.scale(numerator, top), self.groups.scale(denominator, bottom)]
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
            _ => self.groups.plus(a.plain, b.plain)?,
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
                let part = self.groups.times(left.clone(), right)?;
                product = self.add(product, part.into())?;
            }
        }
        Ok(product)
    }

    /// A wire that has the sign of `number`, unless that is NULL.
    pub(super) fn signed(&mut self, number: &Surd) -> Result<Wire, Error> {
        // A sum of two numbers has the sign of the sum of their squares with their signs.
        let mut square = |number: &Quotient| {
            self.groups.under_root(number.clone()).map(|square| Quotient { root: false, ..square })
        };
        let sum = match (&number.roots[..], number.plain.top) {
            ([], _) => number.plain.clone(),
            ([root], ZERO) => square(root)?,
            ([root], _) => {
                let (a, b) = (square(root)?, square(&number.plain)?);
                self.groups.plus(a, b)?
            }
            ([one, other], ZERO) => {
                let (a, b) = (square(one)?, square(other)?);
                self.groups.plus(a, b)?
            }
            _ => return Err(Error::SeveralRoots),
        };
        let sign = self.signum(sum.bottom);
        let top = self.groups.mul(sum.top, sign);
        Ok(self.groups.scale(sum.unit.numer().signum(), top))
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
        let top = self.groups.mul(top, sign);
        let top = self.groups.linear([(2.into(), top), (1.into(), bottom)]);
        let bottom = self.groups.scale(2, bottom);
        let [top, bottom] = match &roots[..] {
            [] => [top, bottom],
            [root] => {
                let [square, under] = self.whole_fraction(&scaled(root, scale.pow(2))?, defined);
                // a/d + √(b/e) = (a·e + √(b·e·d²)) / (d·e)
                let d_squared = self.groups.mul(bottom, bottom);
                let square = self.groups.product([square, sign, under, d_squared]);
                let parts = [self.groups.mul(top, under), self.floor_root(square)];
                [self.groups.sum(parts), self.groups.mul(bottom, under)]
            }
            _ => return Err(Error::SeveralRoots),
        };
        let top = self.groups.natural(top);
        let circuit = &self.groups.circuit;
        let most = &circuit.bounds(top).hi / circuit.bounds(bottom).lo.clone().max(BigInt::one());
        let magnitude = self.groups.input(Quantity::Floor(top, bottom), Bounds::new(0, most));
        let rounded = self.groups.mul(magnitude, sign);
        Ok(Quotient::new(scale.recip(), rounded, ONE, &[defined]).into())
    }

    /// The square root of the magnitude of `square`, with its sign, rounded down.
    fn floor_root(&mut self, square: Wire) -> Wire {
        let natural = self.test(Sign::NotNegative, square);
        let (negative, sign) = (self.not(natural), self.signum(square));
        // For n ≥ 1, ⌊−√n⌋ = −1 − ⌊√(n − 1)⌋.
        let magnitude = self.magnitude(square, sign);
        let magnitude = self.groups.sub(magnitude, negative);
        let magnitude = self.groups.natural(magnitude);
        let bounds = Bounds::new(0, self.groups.circuit.bounds(magnitude).hi.abs().sqrt());
        let root = self.groups.input(Quantity::FloorRoot(magnitude), bounds);
        let root = self.groups.mul(root, sign);
        self.groups.sub(root, negative)
    }
}
