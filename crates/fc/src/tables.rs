//! Making, reading and summing the tables of a commitment's key.

use hs_core::Error;
use hs_curve::{Compressed, FixedBase, Point, PointTable, Scalar, Weight, traits::*};
use serde::{Deserialize, Deserializer, de};

/// The table of `at(0), …, at(len − 1)` times `base`.
pub fn tabulate<P: Point>(
    base: &FixedBase<P>,
    len: usize,
    at: impl Fn(usize) -> Scalar + Sync,
) -> PointTable<P> {
    base.table_vartime(len, |start| (start..len).map(&at))
}

/// A table of `count` geometric sequences of `len` terms each. `from(run, i)` gives term `i` of a
/// sequence and its ratio.
pub fn geometric_runs<P: Point>(
    base: &FixedBase<P>,
    count: usize,
    len: usize,
    from: impl Fn(usize, usize) -> (Scalar, Scalar) + Sync,
) -> PointTable<P> {
    base.table_vartime(count * len, |start| {
        let from = &from;
        (start / len..count).flat_map(move |run| {
            let skipped = start.saturating_sub(run * len);
            let (first, ratio) = from(run, skipped);
            std::iter::successors(Some(first), move |term| Some(term * ratio)).take(len - skipped)
        })
    })
}

/// `Σ values[i]·bases[i]`.
pub fn commit<P: Point>(bases: &PointTable<P>, values: &[Scalar]) -> Result<P::Curve, Error> {
    bases.combine_vartime(values, |i, &value| (i, Weight::from(value)))
}

/// For `deserialize_with`: a table of whole points on the curve, whose sum is in the subgroup.
///
/// That finds any one point outside the subgroup for an addition a point, where checking each
/// would cost two hundred. Several can be made to cancel, but whoever can do that to a key could as
/// well replace it.
pub fn in_subgroup<'de, D: Deserializer<'de>, P: Point>(
    from: D,
) -> Result<PointTable<P>, D::Error> {
    let table = PointTable::<P>::deserialize(from)?;
    let refusal = de::Error::custom;
    table.check_len(table.len()).map_err(|_| refusal("a key table ends inside a point"))?;
    let sum = table.combine_vartime(&vec![(); table.len()], |index, ()| (index, 1.into()));
    let sum = sum.map_err(|_| refusal("a point of the key is not on the curve"))?;
    let checked = Compressed::<P>::from(sum.to_affine()).decode();
    checked.map_err(|_| refusal("a point of the key is outside its subgroup"))?;
    Ok(table)
}
