//! What of a circuit decides the points of its opening.

use std::collections::BTreeSet;

use super::Source;

/// How many layers a circuit has, and which of them it multiplies. Each list ascends.
#[derive(Debug)]
pub struct Shape {
    /// How many layers follow the inputs. All but the last are *inner*.
    pub layers: usize,
    /// The left factors: each `g` of a pair `(g, h)`.
    pub lefts: Vec<usize>,
    /// The right factors: each `h` of a pair `(g, h)`.
    pub rights: Vec<usize>,
    /// The pairs of layers whose wires are multiplied.
    pub pairs: Vec<(usize, usize)>,
}

impl Shape {
    /// The shape for this many layers, whose terms read these sources.
    pub(super) fn new(layers: usize, sources: impl Iterator<Item = Source>) -> Self {
        let pairs: BTreeSet<_> = sources
            .filter_map(|source| match source {
                Source::Linear(_) => None,
                Source::Quadratic(g, h) => Some((g, h)),
            })
            .collect();
        let (lefts, rights): (BTreeSet<_>, BTreeSet<_>) = pairs.iter().copied().unzip();
        Self {
            layers,
            lefts: Vec::from_iter(lefts),
            rights: Vec::from_iter(rights),
            pairs: Vec::from_iter(pairs),
        }
    }
}
