//! That no two real rows have one key. Otherwise a server could split a group in two.
//!
//! Each row but a *first* names a smaller key, and those are just the keys of all rows but the
//! *last* ones. So the rows form ascending chains, one from each first row, and at most one is first.

use hs_curve::{Scalar, traits::*};

use super::{Int, matching::Side, order::previous};
use crate::argument::shape::{Shape, TOP};

/// The server lists the rows by ascending `key`.
pub(crate) fn require_distinct(shape: &mut Shape, key: &[Int]) {
    let frame = key[0].frame;
    let first = shape.bit(frame, |_, rows| rows.map(|row| row == 0).collect());
    let last = shape
        .bit(frame, move |witness, rows| rows.map(|row| row + 1 == witness.rows(frame)).collect());
    let any = shape.bit(TOP, move |witness, _| vec![witness.rows(frame) > 0]);
    let none = shape.linear(TOP, [(-Scalar::ONE, any)]);
    shape.require_sum("at most one key is first", [first, none]);

    let key: Vec<_> = key.iter().map(|part| shape.compact(part)).collect();
    let smaller: Vec<_> = key.iter().map(|part| previous(shape, part)).collect();
    let mut side = |end, key: &[Int]| {
        let key = key.iter().map(|part| shape.residue(part)).collect();
        Side { on: shape.not(end), key, terms: vec![shape.live(frame)] }
    };
    let (named, naming) = (side(last, &key), side(first, &smaller));
    shape.require_match("each key but the last is named once", &named, &naming);

    let rises: Vec<_> =
        key.iter().zip(&smaller).map(|(own, other)| shape.int_sub(own, other)).collect();
    shape.require_rising("a row names a smaller key", naming.on, &rises, true);
}
