//! That no two real rows have one key. Otherwise a server could split a group in two.
//!
//! Each row but a *first* names a smaller key, and those are just the keys of all rows but the
//! *last* ones. So the rows form ascending chains, one from each first row, and at most one is first.

use hs_curve::{Scalar, traits::*};

use super::{Int, matching::Side, order::previous};
use crate::argument::shape::{Shape, TOP};

/// Whether a chain of so many `rows` could rise all the way round the field.
pub(crate) fn may_wrap(key: &[Int], rows: usize) -> bool {
    key.iter().any(|part| !Int::fit(&part.bounds.scaled(&rows.into())))
}

/// The server lists the rows by ascending `key`. If that [`may_wrap`], **the caller answers for
/// its bounds**.
pub(crate) fn require_distinct(shape: &mut Shape, key: &[Int]) {
    let frame = key[0].frame;
    if shape.frames[frame].size <= 1 {
        return;
    }
    // A part with one value tells no two rows apart, and bounds alone would decide its sign.
    let key = Vec::from_iter(key.iter().filter(|part| part.bounds.lo < part.bounds.hi));
    assert!(!key.is_empty(), "a frame has no more rows than keys");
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
        Side { on: shape.not(end), key, terms: vec![] }
    };
    let (named, naming) = (side(last, &key), side(first, &smaller));
    shape.require_match("each key but the last is named once", &named, &naming);

    let rises: Vec<_> =
        key.iter().zip(&smaller).map(|(own, other)| shape.int_sub(own, other)).collect();
    shape.require_rising("a row names a smaller key", naming.on, &rises, true);
}

#[cfg(all(test, feature = "prover"))]
mod tests {
    use super::*;
    use crate::{
        argument::{knowledge::Knowledge, shape::Rows},
        tests::forge::{Lie, NONE, broken, inputs, lie},
    };

    /// The hints are the two parts of the key, `first`, `last`, one more, and the smaller key.
    fn keys(high: &'static [u64], low: &'static [u64], lies: &[Lie]) -> Vec<&'static str> {
        let mut shape = Shape::new();
        let frame = shape.frame(Rows::Public, high.len());
        let key = [high, low].map(|part| inputs(&mut shape, frame, part));
        require_distinct(&mut shape, &key);
        broken(shape.finish(), &Knowledge::default(), lies)
    }

    #[test]
    fn no_key_stands_twice() {
        assert_eq!(keys(&[0, 0, 1, 255], &[0, 255, 0, 0], &[]), NONE);
        let twice = |lies: &[Lie]| keys(&[1, 1, 1], &[2, 5, 5], lies);
        assert_eq!(twice(&[]), ["a row names a smaller key"]);
        assert_eq!(twice(&[lie(6, 2).on_row(2)]), ["each key but the last is named once"]);
        assert_eq!(
            twice(&[lie(2, 1).on_row(2), lie(3, 1).on_row(1)]),
            ["at most one key is first"]
        );
        let two_chains = [lie(2, 1).on_row(2), lie(3, 1).on_row(1), lie(4, 2)];
        assert_eq!(twice(&two_chains), ["a bit is 0 or 1"]);
    }
}
