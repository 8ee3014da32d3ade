//! Stored keys of the preset `powers`, which is **our own unreviewed variant**. None is generated.
//!
//! Its secrets are `αᵢ = s·aⁱ`, `βᵢ = t·bⁱ` and `γ_k = u·c^k`, so that a ratio depends only on the
//! difference of its indices. That changes how cross terms are named, and no equation. Such a key
//! cannot be converted as it is read, since the default naming takes `n²/4` times as many points.

use hs_curve::Scalar;
use hs_fc::{
    Coefficients,
    circuit::{Source, Wires},
};

use crate::parameters::Parameters;

/// How many distinct values a ratio takes.
pub(crate) fn ratios(slots: usize) -> usize {
    2 * slots - 1
}

/// The name of `α_to/α_from`.
pub(crate) fn ratio(slots: usize, from: usize, to: usize) -> usize {
    slots - 1 + to - from
}

/// Adds the cross terms of `terms` to `sums`. Named by differences, they are a correlation.
pub(crate) fn add_cross_terms(
    sums: &mut Coefficients,
    parameters: Parameters,
    wires: &Wires,
    source: Source,
    terms: impl Iterator<Item = ((usize, usize), Scalar)>,
) {
    let stride = parameters.ratios();
    let mut f = Coefficients::new(usize::MAX, 0);
    terms.for_each(|((i, j), c)| f.add(i * stride + j, c));
    sums.add_correlation(&f.finish(), &wires.tensor(source, stride), parameters.withheld());
}
