//! Bounds on the work of computing an output exactly, which follow from the query alone.

use hs_query::{Query, Value};

use crate::{Error, error::over_limit, limits, output::Output};

/// Refuses an output whose numbers could grow past the [`limits`].
pub(crate) fn check(output: &Output, query: &Query) -> Result<(), Error> {
    if bits(output, query) > limits::OUTPUT_BITS as u64 {
        return Err(over_limit("bits in the numbers of one output", limits::OUTPUT_BITS).into());
    }
    terms(output, query).map(drop)
}

/// About the bits of the longest fraction that evaluating `output` can meet.
fn bits(output: &Output, query: &Query) -> u64 {
    let parts = output.parts().into_iter().map(|part| bits(part, query));
    match output {
        Output::Constant(Value::Number(number)) => number.numer().bits() + number.denom().bits(),
        Output::Key(_) => 256,
        Output::Aggregate(index) => query.value_bits(*index),
        Output::Sum(_) | Output::Product(_) => parts.sum(),
        _ => parts.max().unwrap_or(0),
    }
}

/// The most terms in the numerator and in the denominator of a number that has square roots.
type Terms = (usize, usize);

/// The terms of `output`, or nothing if it has no roots. `(√a + √b) / (1 + √c)` has `(2, 2)`.
fn terms(output: &Output, query: &Query) -> Result<Option<Terms>, Error> {
    let parts = output.parts().into_iter().map(|part| terms(part, query));
    let parts = parts.collect::<Result<Vec<_>, _>>()?;
    let with_roots = parts.iter().flatten().copied();
    let found = match output {
        Output::Aggregate(index) => query.is_root(*index).then_some((1, 1)),
        _ if parts.iter().all(Option::is_none) => None,
        // A comparison takes a difference. All the rational parts make one term.
        Output::Sum(_) | Output::Compare(..) => {
            let rational = usize::from(parts.contains(&None));
            Some(with_roots.fold((rational, 1), |(a, b): Terms, (c, d)| {
                (a.saturating_mul(d).saturating_add(c.saturating_mul(b)), b.saturating_mul(d))
            }))
        }
        Output::Product(_) => {
            with_roots.reduce(|(a, b), (c, d)| (a.saturating_mul(c), b.saturating_mul(d)))
        }
        Output::Reciprocal(_) => parts[0].map(|(top, bottom)| (bottom, top)),
        _ => None,
    };
    let count = found.map_or(0, |(top, bottom)| top.saturating_mul(bottom));
    if count > limits::ROOT_TERMS {
        let what = "terms in one output, with its sums of square roots multiplied out";
        return Err(over_limit(what, limits::ROOT_TERMS).into());
    }
    // Each pair of terms is divided once, at a cost of about the square of their bits.
    if count > 1 && count as u64 * bits(output, query) > limits::ROOT_BITS as u64 {
        let what = "bits in one output, with its sums of square roots multiplied out";
        return Err(over_limit(what, limits::ROOT_BITS).into());
    }
    Ok(found)
}
