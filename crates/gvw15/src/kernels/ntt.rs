//! The number-theoretic transform of `Z_q[X]/(X^N + 1)`.
//!
//! The forward transform halves its blocks until each is one slot, a value at a root of `X^N + 1`:
//!
//! 1. The first stage, which also reads the input.
//! 2. The stages on blocks wider than two vectors, two at a time so that memory is passed over half
//!    as often. If their number is odd, one goes alone.
//! 3. The stages within two vectors, with shuffles between them.
//!
//! The inverse runs them backwards and divides by `N`. Either costs `(N/2)·log₂ N` butterflies of
//! one multiplication each. Residues are reduced on the way only as far as their form needs.

use super::lanes::Lanes;
use super::residues::{Residues, modular_kernel};
use super::{Modulus, Simd};

/// Vectors that one step of a dot product handles, to hide the multiplier's latency.
const UNROLL: usize = 4;

/// Powers of a `2N`-th root of unity in bit-reversed order, as multipliers.
#[derive(Debug)]
struct Twiddles {
    powers: Vec<i64>,
    /// The ratio of each power to `q`.
    ratios: Vec<i64>,
}

impl Twiddles {
    fn new(modulus: &Modulus, root: i64, degree: usize) -> Self {
        let (mut powers, mut ratios) = (vec![0; degree], vec![0; degree]);
        for (exponent, power) in modulus.powers(root).take(degree).enumerate() {
            let at = exponent.reverse_bits() >> (usize::BITS - degree.ilog2());
            [powers[at], ratios[at]] = modulus.multiplier(power);
        }
        Self { powers, ratios }
    }

    /// Twiddles `at·count..(at + 1)·count`, spread over a vector.
    #[inline(always)]
    fn get<L: Lanes>(&self, lanes: L, at: usize, count: usize) -> [L::Vector; 2] {
        if count == 1 {
            return [lanes.splat(self.powers[at]), lanes.splat(self.ratios[at])];
        }
        let start = at * count;
        [lanes.repeat(&self.powers[start..][..count]), lanes.repeat(&self.ratios[start..][..count])]
    }
}

/// The transform for one degree and modulus. The order of its slots depends on the instruction set.
#[derive(Debug)]
pub struct Ntt {
    modulus: Modulus,
    degree: usize,
    forward: Twiddles,
    inverse: Twiddles,
    /// `1/N`.
    scale: [i64; 2],
    /// The weights of a double word's halves: 1 and `2^word_bits`.
    weights: [[i64; 2]; 2],
}

impl Ntt {
    /// Returns `None` unless `degree` is a power of two, at least 4, and `q ≡ 1 (mod 2·degree)`.
    pub fn new(degree: usize, mut modulus: Modulus) -> Option<Self> {
        let (q, order) = (modulus.q as u64, 2 * degree as u64);
        if degree < 4 || !degree.is_power_of_two() || q % order != 1 {
            return None;
        }
        if degree < UNROLL * modulus.simd.width() {
            modulus.simd = Simd::PORTABLE;
        }
        let root = (2..modulus.q)
            .map(|base| modulus.pow(base, q / order))
            .find(|&root| modulus.pow(root, order / 2) == -1)?;
        let word = modulus.centre(1 << modulus.simd.word_bits());
        Some(Self {
            modulus,
            degree,
            forward: Twiddles::new(&modulus, root, degree),
            inverse: Twiddles::new(&modulus, modulus.pow(root, order - 1), degree),
            scale: modulus.multiplier(modulus.pow(degree as i64, q - 2)),
            weights: [modulus.multiplier(1), modulus.multiplier(word)],
        })
    }

    /// Writes the slots of a polynomial whose coefficients lie in `(−q, q)`, in a form that only
    /// [`Self::dot`] reads.
    pub fn forward(&self, coefficients: &[i64], slots: &mut [i64]) {
        assert!(coefficients.len() == self.degree && slots.len() == self.degree);
        forward(&self.modulus, self, coefficients, slots);
    }

    /// Turns slots that are integers in `(−q, q)` into centred coefficients.
    pub fn inverse(&self, slots: &mut [i64]) {
        assert_eq!(slots.len(), self.degree);
        inverse(&self.modulus, self, slots);
    }

    /// Turns slots that are integers in `(−q, q)` into what [`Self::forward`] gives.
    pub(crate) fn make_factor(&self, slots: &mut [i64]) {
        make_factor(&self.modulus, slots);
    }

    /// Writes the centred slots of `Σ leftᵢ·rightᵢ` for two runs of transformed polynomials.
    pub fn dot(&self, left: &[i64], right: &[i64], sum: &mut [i64]) {
        assert!(left.len() == right.len() && sum.len() == self.degree);
        dot(&self.modulus, self, left, right, sum);
    }
}

/// The stage that splits each of `blocks` blocks in two.
#[inline(always)]
fn single_stage<R: Residues, const FORWARD: bool>(
    field: R,
    table: &Twiddles,
    data: &mut [i64],
    blocks: usize,
) {
    let (lanes, width, size) = (field.lanes(), R::Lanes::WIDTH, data.len() / blocks);
    for (block, at) in data.chunks_exact_mut(size).zip(blocks..) {
        let (w, (low, high)) = (table.get(lanes, at, 1), block.split_at_mut(size / 2));
        for (a, b) in low.chunks_exact_mut(width).zip(high.chunks_exact_mut(width)) {
            let [x, y] = field.butterfly::<FORWARD>([lanes.load(a), lanes.load(b)], w);
            lanes.store(a, x);
            lanes.store(b, y);
        }
    }
}

/// The two stages that split each of `blocks` blocks in four.
#[inline(always)]
fn double_stage<R: Residues, const FORWARD: bool>(
    field: R,
    table: &Twiddles,
    data: &mut [i64],
    blocks: usize,
) {
    let (lanes, width, size) = (field.lanes(), R::Lanes::WIDTH, data.len() / blocks);
    for (block, at) in data.chunks_exact_mut(size).zip(blocks..) {
        let outer = table.get(lanes, at, 1);
        let inner = [table.get(lanes, 2 * at, 1), table.get(lanes, 2 * at + 1, 1)];
        let (low, high) = block.split_at_mut(size / 2);
        let ((a, b), (c, d)) = (low.split_at_mut(size / 4), high.split_at_mut(size / 4));
        let low = a.chunks_exact_mut(width).zip(b.chunks_exact_mut(width));
        let high = c.chunks_exact_mut(width).zip(d.chunks_exact_mut(width));
        for ((a, b), (c, d)) in low.zip(high) {
            let mut v = [lanes.load(a), lanes.load(b), lanes.load(c), lanes.load(d)];
            if FORWARD {
                // All four results are this one plus or minus two products.
                v[0] = field.shrink(v[0]);
                [v[0], v[2]] = field.butterfly::<true>([v[0], v[2]], outer);
                [v[1], v[3]] = field.butterfly::<true>([v[1], v[3]], outer);
            }
            [v[0], v[1]] = field.butterfly::<FORWARD>([v[0], v[1]], inner[0]);
            [v[2], v[3]] = field.butterfly::<FORWARD>([v[2], v[3]], inner[1]);
            if !FORWARD {
                [v[0], v[2]] = field.butterfly::<false>([v[0], v[2]], outer);
                [v[1], v[3]] = field.butterfly::<false>([v[1], v[3]], outer);
            }
            lanes.store(a, v[0]);
            lanes.store(b, v[1]);
            lanes.store(c, v[2]);
            lanes.store(d, v[3]);
        }
    }
}

/// The stages within blocks of two vectors, on two blocks at once.
///
/// A shuffle before each stage brings partners into the same lane. It is not undone after
/// the last, which only permutes the slots.
#[inline(always)]
fn inner_stages<R: Residues, const FORWARD: bool>(field: R, table: &Twiddles, data: &mut [i64]) {
    let (lanes, width, last) = (field.lanes(), R::Lanes::WIDTH, R::Lanes::WIDTH.ilog2());
    let blocks = data.len() / (2 * width);
    for (words, at) in data.chunks_exact_mut(4 * width).zip((blocks..).step_by(2)) {
        let mut pairs = [
            [lanes.load(words), lanes.load(&words[width..])],
            [lanes.load(&words[2 * width..]), lanes.load(&words[3 * width..])],
        ];
        if !FORWARD {
            for x in pairs.as_flattened_mut() {
                *x = field.lift(*x);
            }
        }
        for step in 0..last + 1 {
            let stage = if FORWARD { step } else { last - step };
            for (offset, pair) in pairs.iter_mut().enumerate() {
                if step > 0 {
                    let [x, y] = *pair;
                    *pair = if FORWARD {
                        lanes.zip(x, y, 1 << stage)
                    } else {
                        lanes.unzip(x, y, 2 << stage)
                    };
                }
                let w = table.get(lanes, at + offset, 1 << stage);
                *pair = field.butterfly::<FORWARD>(*pair, w);
            }
        }
        for (words, &x) in words.chunks_exact_mut(width).zip(pairs.as_flattened()) {
            lanes.store(words, if FORWARD { field.slot(x) } else { x });
        }
    }
}

modular_kernel! {
    fn forward(field: R, ntt: &Ntt, coefficients: &[i64], slots: &mut [i64]) {
        let (lanes, width) = (field.lanes(), R::Lanes::WIDTH);
        // Step 1. The first stage reads the input, so that its arithmetic hides the wait for memory.
        let w = ntt.forward.get(lanes, 1, 1);
        let (low, high) = slots.split_at_mut(ntt.degree / 2);
        let (first, second) = coefficients.split_at(ntt.degree / 2);
        let to = low.chunks_exact_mut(width).zip(high.chunks_exact_mut(width));
        let from = first.chunks_exact(width).zip(second.chunks_exact(width));
        for ((a, b), (x, y)) in to.zip(from) {
            let pair = [field.lift(lanes.load(x)), field.lift(lanes.load(y))];
            let [x, y] = field.butterfly::<true>(pair, w);
            lanes.store(a, x);
            lanes.store(b, y);
        }
        // Step 2.
        let stages = (ntt.degree / (2 * width)).ilog2();
        if stages.is_multiple_of(2) {
            single_stage::<R, true>(field, &ntt.forward, slots, 2);
        }
        for stage in (2 - stages % 2..stages).step_by(2) {
            double_stage::<R, true>(field, &ntt.forward, slots, 1 << stage);
        }
        // Step 3.
        inner_stages::<R, true>(field, &ntt.forward, slots);
    }
}

modular_kernel! {
    fn inverse(field: R, ntt: &Ntt, slots: &mut [i64]) {
        let (lanes, width) = (field.lanes(), R::Lanes::WIDTH);
        // Step 3, backwards.
        inner_stages::<R, false>(field, &ntt.inverse, slots);
        // Steps 2 and 1, backwards.
        let stages = (ntt.degree / (2 * width)).ilog2();
        for stage in (stages % 2..stages).step_by(2).rev() {
            double_stage::<R, false>(field, &ntt.inverse, slots, 1 << stage);
        }
        if stages % 2 == 1 {
            single_stage::<R, false>(field, &ntt.inverse, slots, 1);
        }
        // Every stage doubled the result.
        let scale = field.splat(ntt.scale);
        for words in slots.chunks_exact_mut(width) {
            lanes.store(words, field.centre(field.mul(lanes.load(words), scale)));
        }
    }
}

modular_kernel! {
    fn make_factor(field: R, slots: &mut [i64]) {
        let lanes = field.lanes();
        for words in slots.chunks_exact_mut(R::Lanes::WIDTH) {
            lanes.store(words, field.slot(field.lift(lanes.load(words))));
        }
    }
}

modular_kernel! {
    fn dot(field: R, ntt: &Ntt, left: &[i64], right: &[i64], sum: &mut [i64]) {
        let (lanes, width, zero) = (field.lanes(), R::Lanes::WIDTH, field.lanes().splat(0));
        let weights = [field.splat(ntt.weights[0]), field.splat(ntt.weights[1])];
        let (step, terms) = (UNROLL * width, left.len() / ntt.degree);
        for (index, sum) in sum.chunks_exact_mut(step).enumerate() {
            let mut totals = [zero; UNROLL];
            for first in (0..terms).step_by(R::LAZY_TERMS) {
                // Add up a run of products, and reduce once for them all.
                let mut wide = [[zero; 2]; UNROLL];
                for term in first..terms.min(first + R::LAZY_TERMS) {
                    let at = term * ntt.degree + index * step;
                    let (left, right) = (&left[at..][..step], &right[at..][..step]);
                    for (vector, wide) in wide.iter_mut().enumerate() {
                        let at = vector * width;
                        let (a, b) = (lanes.load(&left[at..]), lanes.load(&right[at..]));
                        *wide = field.mul_add(*wide, a, b);
                    }
                }
                for (total, wide) in totals.iter_mut().zip(wide) {
                    *total = field.settle(*total, wide, weights);
                }
            }
            for (words, total) in sum.chunks_exact_mut(width).zip(totals) {
                lanes.store(words, field.centre(total));
            }
        }
    }
}
