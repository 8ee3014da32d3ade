//! Where each frame, and each part of a table, lies in the one sum-check.
//!
//! A frame is made of *pieces*: one for each part of a table that has rows, and just one for any
//! other frame. Each is padded to a power of two. They lie end to end from the longest down, so each
//! starts at a multiple of its length, and its own variables are the frame's first.
//!
//! Parts of 3, 8 and 1 rows lie at 8, 0 and 12, in a frame of 16 places. At a point `r`, a column is
//! then `Σ weight·(its piece at the first coordinates of r)`, where a piece's weight is `eq` of its
//! position and the other coordinates.

use std::{cmp::Reverse, ops::Range};

use hs_curve::{Scalar, traits::*};

use super::shape::{FrameId, Rows, Shape};
use crate::{
    multilinear::{counting_at, eq},
    parameters::{Layout, variables_for},
};

/// A signer's key.
#[derive(Clone, Copy)]
pub(crate) struct Signer {
    /// The first signing under it.
    pub signing: usize,
    pub layout: Layout,
}

/// A part of a table.
#[derive(Clone, Copy)]
pub(crate) struct Signing {
    pub table: usize,
    pub rows: usize,
    pub signer: Signer,
}

/// A frame that is in the sum-check.
pub(crate) struct Placed {
    pub frame: FrameId,
    /// The rounds that bind its variables. The places of its longest block end with those of the
    /// longest of all, so that one opening serves many frames. Where another variable is 1, it is zero.
    pub rounds: Range<usize>,
    /// In the order of their rows.
    pub pieces: Vec<Piece>,
}

pub(crate) struct Piece {
    /// The signing, if it is a part of a table.
    pub signing: Option<usize>,
    pub layout: Layout,
    /// The number of its first row.
    pub first: usize,
    /// The place of that row in the sum-check.
    pub position: usize,
    /// The rounds that bind its own variables. Those of a block come first.
    pub rounds: Range<usize>,
    /// The opening that vouches for it. Its advice is under that one's key.
    pub opening: usize,
}

/// The pieces under one key whose blocks end with one round are opened together.
#[derive(Clone)]
pub(crate) struct Opens {
    /// The first signing under that key.
    pub key: usize,
    /// The rounds of the longest of those blocks.
    pub rounds: Range<usize>,
}

/// Places the frames that are not direct. One that is no table's has its advice under `host`.
pub(super) fn place(
    shape: &Shape,
    signings: &[Signing],
    host: Signer,
) -> (Vec<Placed>, Vec<Opens>) {
    let pieces_of = |frame: FrameId| match shape.frames[frame].rows {
        Rows::Table(table, _) => {
            let parts =
                signings.iter().enumerate().filter(|(_, it)| it.table == table && it.rows > 0);
            parts
                .map(|(index, it)| (Some(index), it.signer, it.signer.layout.fitted(it.rows)))
                .collect()
        }
        _ => vec![(None, host, host.layout.fitted(shape.frames[frame].size))],
    };
    let frames = (0..shape.frames.len()).filter(|&frame| !shape.frames[frame].is_direct);
    let frames = Vec::from_iter(frames.map(|frame| (frame, pieces_of(frame))));
    let block =
        |pieces: &[(_, _, Layout)]| pieces.iter().map(|it| it.2.variables).fold(0, usize::max);
    let longest = frames.iter().map(|(_, pieces)| block(pieces)).fold(0, usize::max);

    let (mut placed, mut openings) = (Vec::new(), Vec::new());
    for (frame, parts) in frames {
        let (start, mut first, mut pieces) = (longest - block(&parts), 0, Vec::new());
        for (signing, signer, layout) in parts {
            let opening = share(&mut openings, signer.signing, start..start + layout.variables);
            let rounds = start..start + variables_for(layout.rows);
            pieces.push(Piece { signing, layout, first, position: 0, rounds, opening });
            first += layout.rows;
        }
        let (mut by_length, mut end) = (Vec::from_iter(&mut pieces), 0);
        by_length.sort_by_key(|piece| Reverse(piece.rounds.len()));
        for piece in by_length {
            (piece.position, end) = (end, end + (1 << piece.rounds.len()));
        }
        placed.push(Placed { frame, rounds: start..start + variables_for(end), pieces });
    }
    if openings.is_empty() {
        openings.push(Opens { key: host.signing, rounds: 0..0 });
    }
    (placed, openings)
}

/// The opening for a block with these `rounds` under this `key`, which is new if none will do.
fn share(openings: &mut Vec<Opens>, key: usize, rounds: Range<usize>) -> usize {
    let found = openings.iter().position(|it| (it.key, it.rounds.end) == (key, rounds.end));
    let index = found.unwrap_or_else(|| {
        openings.push(Opens { key, rounds: rounds.clone() });
        openings.len() - 1
    });
    openings[index].rounds.start = openings[index].rounds.start.min(rounds.start);
    index
}

impl Placed {
    /// That of one of its pieces, at the sum-check's `point`.
    pub fn weight(&self, piece: &Piece, point: &[Scalar]) -> Scalar {
        let factor = |round: usize| match piece.position >> (round - self.rounds.start) & 1 {
            1 => point[round],
            _ => Scalar::ONE - point[round],
        };
        (piece.rounds.end..self.rounds.end).map(factor).product()
    }

    /// The values at `point` of the columns that have 1 and its number on each row.
    pub fn counting_at(&self, point: &[Scalar]) -> [Scalar; 2] {
        let mut sums = [Scalar::ZERO; 2];
        for piece in &self.pieces {
            let [ones, numbers] = counting_at(piece.layout.rows, &point[piece.rounds.clone()]);
            let weight = self.weight(piece, point);
            sums[0] += weight * ones;
            sums[1] += weight * (numbers + ones * Scalar::from(piece.first as u64));
        }
        sums
    }
}

impl Piece {
    /// The weight within it of each of its blocks, at the sum-check's `point`.
    pub fn by_block(&self, point: &[Scalar]) -> Vec<Scalar> {
        let mut weights = eq(&point[self.rounds.start + self.layout.variables..self.rounds.end]);
        weights.truncate(self.layout.blocks());
        weights
    }
}
