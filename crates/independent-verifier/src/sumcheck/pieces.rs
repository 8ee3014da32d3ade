//! "Parts": where the pieces of the summed frames lie, and which of them share an opening.

use std::{cmp::Reverse, ops::Range};

use bls12_381::Scalar;

use super::{Layout, Signing, eq, log, powers};
use crate::shape::Shape;

/// Some rows of a summed frame, under one key.
pub struct Piece {
    /// The signing that has its key. In a table's frame, that is its own part.
    pub signing: usize,
    pub layout: Layout,
    /// How many rows the pieces before it have.
    first_row: usize,
    /// `a_p`.
    slot: usize,
}

impl Piece {
    /// `v_p`.
    fn variables(&self) -> usize {
        log(self.layout.rows)
    }

    /// `ω_p`.
    pub fn weight(&self, r_f: &[Scalar]) -> Scalar {
        eq(self.slot, &r_f[self.variables()..])
    }

    /// The coordinates that give its `L_j`.
    pub fn block<'a>(&self, r_f: &'a [Scalar]) -> &'a [Scalar] {
        &r_f[self.layout.variables()..self.variables()]
    }
}

/// A frame's pieces and its stretch. A direct frame has no pieces.
pub struct Placed {
    pub pieces: Vec<Piece>,
    pub stretch: Range<usize>,
}

impl Placed {
    /// Each frame of the shape.
    pub fn frames(shape: &Shape, signings: &[Signing]) -> Vec<Self> {
        let key_variables = |signing: usize| signings[signing].layout.key_variables;
        let host = (0..signings.len()).min_by_key(|&it| Reverse(key_variables(it))).unwrap_or(0);
        let mut frames = Vec::new();
        for frame in &shape.frames {
            let mut layouts = Vec::new();
            if frame.table.is_some() {
                let all = signings.iter().enumerate();
                let parts = all.filter(|(_, it)| Some(it.table) == frame.table);
                layouts.extend(parts.map(|(signing, it)| (signing, it.layout)));
                layouts.retain(|(_, layout)| layout.rows > 0);
            } else if !frame.is_direct {
                let layout = Layout { rows: frame.size, key_variables: key_variables(host) };
                layouts.push((host, layout));
            }
            frames.push(Self::end_to_end(layouts));
        }

        let m = frames.iter().map(Self::block_variables).fold(0, usize::max);
        for frame in frames.iter_mut().filter(|frame| !frame.pieces.is_empty()) {
            let start = m - frame.block_variables();
            frame.stretch = start..start + frame.stretch.len();
        }
        frames
    }

    /// A frame of these pieces, whose stretch starts with the first round.
    fn end_to_end(layouts: Vec<(usize, Layout)>) -> Self {
        let (mut pieces, mut first_row) = (Vec::new(), 0);
        for (signing, layout) in layouts {
            pieces.push(Piece { signing, layout, first_row, slot: 0 });
            first_row += layout.rows;
        }
        let mut falling = Vec::from_iter(&mut pieces);
        falling.sort_by_key(|piece| Reverse(piece.variables()));
        let mut places = 0;
        for piece in falling {
            piece.slot = places >> piece.variables();
            places += 1 << piece.variables();
        }
        Self { pieces, stretch: 0..log(places) }
    }

    /// `m_f`.
    fn block_variables(&self) -> usize {
        self.pieces.iter().map(|piece| piece.layout.variables()).fold(0, usize::max)
    }

    /// The rounds that the blocks of one of its pieces take.
    pub fn block_rounds(&self, piece: &Piece) -> Range<usize> {
        self.stretch.start..self.stretch.start + piece.layout.variables()
    }

    /// `ones` and `numbers` at `r_f`, from a run of rows for each bit of each piece's size.
    pub fn counting(&self, r_f: &[Scalar]) -> (Scalar, Scalar) {
        let (mut ones, mut numbers) = (Scalar::zero(), Scalar::zero());
        for piece in &self.pieces {
            let (r_p, mut start) = (&r_f[..piece.variables()], 0);
            for k in (0..=r_p.len()).rev().filter(|k| (piece.layout.rows >> k) & 1 == 1) {
                let weight = piece.weight(r_f) * eq(start >> k, &r_p[k..]);
                let bits = powers(2.into()).zip(&r_p[..k]);
                let within: Scalar = bits.map(|(place, r_t)| place * r_t).sum();
                ones += weight;
                numbers += weight * (Scalar::from((piece.first_row + start) as u64) + within);
                start += 1 << k;
            }
        }
        (ones, numbers)
    }
}

/// The openings of a proof, in order.
pub struct Openings {
    /// For each opening: a signing that has its key, and the rounds of its longest block.
    pub spans: Vec<(usize, Range<usize>)>,
    /// For each frame, the opening of each piece.
    pub of_pieces: Vec<Vec<usize>>,
}

impl Openings {
    pub fn new(frames: &[Placed], signings: &[Signing]) -> Self {
        let key = |signing: usize| signings[signing].key.fingerprint;
        let mut spans: Vec<(usize, Range<usize>)> = Vec::new();
        let mut of_pieces = vec![vec![]; frames.len()];
        for (frame, own) in frames.iter().zip(&mut of_pieces) {
            for piece in &frame.pieces {
                let rounds = frame.block_rounds(piece);
                let shared = spans.iter().position(|(signing, others)| {
                    key(*signing) == key(piece.signing) && others.end == rounds.end
                });
                own.push(shared.unwrap_or(spans.len()));
                match shared {
                    Some(index) => spans[index].1.start = spans[index].1.start.min(rounds.start),
                    None => spans.push((piece.signing, rounds)),
                }
            }
        }
        Self { spans, of_pieces }
    }
}
