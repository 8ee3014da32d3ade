//! The cheapest parameters that serve some limits, and the least limits that serve a program.

use std::ops::RangeInclusive;

use hs_core::{Error, Limit, Limits, Program};

use super::shape::{DEGREES, LOG_BASES, MODULUS_BITS, Shape, TRAPDOOR_WIDTHS};
use crate::circuit::Plan;
use crate::kernels::NARROW_BITS;
use crate::{Gvw15, MAX_DATASET_BYTES, Parameters, Preset, SECURITY_BITS};

/// The LWE estimate is for the primal attack. Others can be this many bits cheaper.
pub(super) const LWE_MARGIN: f64 = 3.0;

/// The parameters of a key with these limits.
pub(crate) fn derive(preset: Gvw15, limits: &Limits) -> Result<Parameters, Error> {
    let search = Search::new(preset);
    let shape = search.best(limits).ok_or_else(|| search.refusal(limits))?;
    Parameters::try_from(shape).map_err(|reason| Error::Malformed(reason.into()))
}

/// The limits whose key is the cheapest that serves `program`.
pub(crate) fn limits_for(
    preset: Gvw15,
    program: &Program,
    range: RangeInclusive<i64>,
) -> Result<Limits, Error> {
    let search = Search::new(preset);
    let plain = Limits::for_program(program, range.clone());
    let intervals = program.intervals(range.clone())?;
    let fits = |modulus: u64| intervals.iter().try_for_each(|y| y.check_below(&modulus.into()));
    fits(search.shapes.iter().map(|shape| shape.modulus).max().unwrap_or(0))?;

    // Noise depends on the parameters and they on the budget, so each budget is tried in turn.
    let mut last_plan: Option<(Shape, f64)> = None;
    let mut serves = |shape: Shape| {
        let unbudgeted = Shape { noise_budget: 0, ..shape };
        let noise = match last_plan {
            Some((planned, noise)) if planned == unbudgeted => noise,
            _ => Plan::new(&shape, program, &range, |_| 1).noise(),
        };
        last_plan = Some((unbudgeted, noise));
        noise <= shape.noise_budget as f64 && fits(shape.modulus).is_ok()
    };
    let budgeted = (0..u64::BITS)
        .map(|bits| plain.clone().with_noise_bits(bits))
        .map_while(|limits| Some((search.best(&limits)?, limits)))
        .find(|(shape, _)| serves(*shape));
    // A derived budget need not be a power of two, and so can fit a cheaper key.
    let derived = search.best(&plain).filter(|&shape| serves(shape)).map(|s| (s, plain.clone()));
    let cheapest = budgeted.into_iter().chain(derived).min_by_key(|(shape, _)| cost(shape));
    cheapest.map(|(_, limits)| limits).ok_or_else(|| {
        let too_large = search.best(&plain.clone().with_noise_bits(0)).is_none();
        // A number in the advice must hold for this program. That is known only if it is one of
        // those that a derived budget serves at any size.
        if too_large && search.derived_budget_covers(program, &plain) {
            return search.refusal(&plain);
        }
        let limit = match program.degree() {
            _ if too_large && program.inputs() > 2 => Limit::Values,
            3.. => Limit::Degree,
            _ if program.inputs() > 2 => Limit::Values,
            _ => Limit::Range,
        };
        let reason = format!(
            "the program is too large or amplifies noise too much for {}; lower the number of \
             values, their range or the degree",
            search.promise()
        );
        Error::Unattainable { limit, reason }
    })
}

/// Time and size both follow the size of a signature. Wide moduli multiply more slowly.
fn cost(shape: &Shape) -> u64 {
    shape.signature_bytes() * if shape.modulus_bits() > NARROW_BITS { 5 } else { 4 }
}

/// The largest prime of this many bits that has an NTT of this degree.
fn prime(bits: u32, degree: usize) -> Option<u64> {
    let candidates = (1..(1 << bits) / (2 * degree as u64)).rev();
    candidates.map(|i| i * 2 * degree as u64 + 1).find(|&q| primal_check::miller_rabin(q))
}

struct Search {
    toy: bool,
    /// Cheapest first, each with a hidden trapdoor and no budget yet. The moduli of ring shapes
    /// are still `2^bits − 1`, since finding primes for all would take longer than key generation.
    shapes: Vec<Shape>,
}

impl Search {
    fn new(preset: Gvw15) -> Self {
        if preset == Gvw15::new(Preset::Toy) {
            return Self { toy: true, shapes: vec![Shape::toy(0)] };
        }
        let mut shapes = Vec::new();
        for degree in DEGREES {
            // A larger modulus never allows a narrower trapdoor.
            let mut widths = TRAPDOOR_WIDTHS.peekable();
            for bits in MODULUS_BITS {
                while let Some(&trapdoor_width) = widths.peek() {
                    let shape = Shape {
                        degree,
                        modulus: (1 << bits) - 1,
                        log_base: 1,
                        trapdoor_width,
                        noise_budget: 0,
                        column_proofs: preset.column_proofs(),
                    };
                    if shape.lwe().bits() - LWE_MARGIN >= f64::from(SECURITY_BITS) {
                        shapes.extend(LOG_BASES.map(|log_base| Shape { log_base, ..shape }));
                        break;
                    }
                    widths.next();
                }
            }
        }
        // Among equals, the largest modulus makes SIS hardest and serves the widest results.
        shapes.sort_by_cached_key(|shape| (cost(shape), std::cmp::Reverse(shape.modulus)));
        Self { toy: false, shapes }
    }

    fn best(&self, limits: &Limits) -> Option<Shape> {
        let sound = |shape: &Shape| {
            shape.modulus as f64 > result_span(limits)
                && shape.sis().is_some_and(|sis| sis.bits() >= f64::from(SECURITY_BITS))
        };
        self.shapes.iter().find_map(|shape| {
            let bytes = u128::from(shape.signature_bytes()) * limits.max_values() as u128;
            let shape = Shape { noise_budget: noise_budget(shape, limits), ..*shape };
            match () {
                () if bytes > MAX_DATASET_BYTES.into() => None,
                () if self.toy => Some(shape),
                () if !sound(&shape) => None,
                () => Some(Shape { modulus: prime(shape.modulus_bits(), shape.degree)?, ..shape })
                    .filter(sound),
            }
        })
    }

    /// Whether the noise of `program` is within the budget that `limits` derive, judged under the
    /// parameters for one value, since none exist for its own size.
    fn derived_budget_covers(&self, program: &Program, limits: &Limits) -> bool {
        self.best(&limits.clone().with_max_values(1)).is_none_or(|shape| {
            let noise = Plan::new(&shape, program, &limits.range(), |_| 1).noise();
            noise <= noise_budget(&shape, limits) as f64
        })
    }

    fn promise(&self) -> String {
        let size = format!("a signed dataset of at most {} GB", MAX_DATASET_BYTES / 1_000_000_000);
        if self.toy { size } else { format!("{SECURITY_BITS} bits of security with {size}") }
    }

    /// Names a limit that is enough to lower, if there is one, and how far.
    fn refusal(&self, limits: &Limits) -> Error {
        type Setter = fn(Limits, u64) -> Limits;
        let knobs: [(Limit, Option<u64>, Setter); 4] = [
            (Limit::Values, Some(limits.max_values() as u64), |l, n| l.with_max_values(n as usize)),
            (Limit::Noise, limits.noise_bits().map(u64::from), |l, n| l.with_noise_bits(n as u32)),
            (Limit::Coefficient, limits.max_coefficient(), Limits::with_max_coefficient),
            (Limit::Degree, Some(limits.degree().into()).filter(|&d| d > 2), |l, n| {
                l.with_degree(n.max(2) as u32)
            }),
        ];
        for (limit, asked, set) in knobs {
            let served = |value| self.best(&set(limits.clone(), value)).is_some();
            let Some(mut too_high) = asked.filter(|_| served(1)) else { continue };
            let mut highest = 1;
            while highest + 1 < too_high {
                let middle = highest.midpoint(too_high);
                *(if served(middle) { &mut highest } else { &mut too_high }) = middle;
            }
            let reason = format!("lower it to {highest}, the most for {}", self.promise());
            return Error::Unattainable { limit, reason };
        }
        let reason = format!("lower it, and perhaps other limits too, for {}", self.promise());
        Error::Unattainable { limit: Limit::Range, reason }
    }
}

/// `base^exponent` for `base ≥ 1`, the same on every machine. It stops far above any budget.
fn power(base: f64, exponent: u32) -> f64 {
    (0..exponent.min(u64::BITS)).fold(1.0, |power, _| (power * base).min(1e30))
}

/// `ν_max/σ`. Without an explicit budget, it serves every weighted sum, every weighted sum of `n`
/// monomials of the key's degree, and a variance.
fn noise_budget(shape: &Shape, limits: &Limits) -> u64 {
    if let Some(bits) = limits.noise_bits() {
        return 1u64.checked_shl(bits).unwrap_or(u64::MAX);
    }
    let (n, magnitude) = (limits.max_values() as f64, limits.magnitude() as f64);
    let gain = |c: u64| c.min(shape.direct_limit()) as f64;
    let mut growth = n.sqrt() * gain(limits.max_coefficient().unwrap_or(u64::MAX));
    if limits.degree() > 1 {
        let monomials = n * power(magnitude + shape.gamma(), limits.degree() - 1);
        growth = growth.max(monomials * gain(limits.max_coefficient().unwrap_or(1)));
        growth = growth.max(n.sqrt() * (n * magnitude + shape.gamma()));
    }
    // The margin covers the rounding of a program's own estimate.
    (growth as u64).saturating_add(1)
}

/// What the modulus must exceed: the widest result of the programs that the budget serves. With an
/// explicit budget, that of a weighted sum, as far as a word allows.
fn result_span(limits: &Limits) -> f64 {
    let (n, magnitude) = (limits.max_values() as f64, limits.magnitude() as f64);
    let weights = n * limits.max_coefficient().unwrap_or(1) as f64;
    let span = limits.range().end().abs_diff(*limits.range().start()) as f64;
    match limits.noise_bits() {
        Some(_) => (weights * span).min((1u64 << 61) as f64),
        None if limits.degree() == 1 => weights * span,
        None => (2.0 * weights * power(magnitude, limits.degree())).max(power(n * magnitude, 2)),
    }
}
