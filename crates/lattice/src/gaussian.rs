use std::fmt;

use rand_core::CryptoRng;

use crate::{Coins, Error, round};

const CELL_BITS: u32 = 12;
const CELLS: usize = 1 << CELL_BITS;

/// Widths from the centre to the end of the support. `exp(−13.4²/2)` is below 2⁻¹²⁹.
const TAIL_CUT: f64 = 13.4;

/// Keeps the whole support exact in a float, and a cell with its offset within 64 bits.
const MAX_WIDTH: f64 = (1u64 << 48) as f64;

/// The domain of [`round`].
const MAX_CENTRE: f64 = (1u64 << 51) as f64;

/// Samples in flight at once. A byte indexes them.
const BATCH: usize = 256;

/// The discrete Gaussian of one width `σ` and any real centre `c`, which gives the integer `k` a
/// probability proportional to `ρ(k − c) = exp(−(k − c)²/2σ²)`.
///
/// # Method
///
/// Rejection sampling from a staircase that lies above `ρ` for every centre. The staircase is cut
/// into 4,096 cells of equal area, so a trial is one table look-up and one comparison. Only when
/// the curve passes through the chosen cell, in about 2% of trials, is `ρ` computed. Widths below 1
/// use plain rejection, which is far slower.
///
/// # Statistical error
///
/// The support covers `13.4·σ` on each side of `c`, which leaves out less than 2⁻¹²⁸ of the mass.
/// Random bits are compared exactly, so the only other error is the rounding of `ρ`: about six
/// units of 2⁻⁵³ in an exponent of at most 90. Each probability in that range is therefore within
/// a factor `1 ± 2⁻⁴³` of the true one. The mean exponent is 1/2, so the statistical distance is
/// below 2⁻⁴⁸ a sample.
#[derive(Clone)]
pub struct DiscreteGaussian {
    sigma: f64,
    staircase: Option<Staircase>,
}

/// Columns of `2^shift` integers each, stacked from cells of height `step`.
#[derive(Clone)]
struct Staircase {
    cells: Box<[Cell; CELLS]>,
    /// `radii[l]` is the distance at which `ρ` falls to `l·step`, or −1 if it never is so high.
    radii: Vec<f64>,
    shift: u32,
    step: f64,
}

#[derive(Clone, Copy)]
struct Cell {
    column: i16,
    level: u16,
}

impl DiscreteGaussian {
    /// Builds the table for the width `sigma`. Keep it: it costs as much as a few thousand samples.
    ///
    /// # Errors
    ///
    /// Unless `0 < sigma ≤ 2⁴⁸`.
    pub fn new(sigma: f64) -> Result<Self, Error> {
        if !(sigma > 0.0 && sigma <= MAX_WIDTH) {
            return Err(Error::Width(sigma));
        }
        Ok(Self { sigma, staircase: (sigma >= 1.0).then(|| Staircase::new(sigma)) })
    }

    /// Fills `out` with independent samples centred on zero.
    pub fn fill<R: CryptoRng>(&self, coins: &mut Coins<R>, out: &mut [i64]) {
        for out in out.chunks_mut(BATCH) {
            self.draw(coins, |_| 0.0, out);
        }
    }

    /// Fills `out` with independent samples, one around each of `centres`.
    ///
    /// # Errors
    ///
    /// If a centre is not a number below 2⁵¹ in magnitude. `out` is then untouched.
    ///
    /// # Panics
    ///
    /// If the slices differ in length.
    pub fn fill_around<R: CryptoRng>(
        &self,
        coins: &mut Coins<R>,
        centres: &[f64],
        out: &mut [i64],
    ) -> Result<(), Error> {
        assert_eq!(centres.len(), out.len(), "one centre for each sample");
        if !centres.iter().fold(true, |valid, c| valid & (c.abs() < MAX_CENTRE)) {
            return Err(Error::Centre);
        }
        for (centres, out) in centres.chunks(BATCH).zip(out.chunks_mut(BATCH)) {
            self.draw(coins, |i| centres[i] - round(centres[i]) as f64, out);
            for (sample, &centre) in out.iter_mut().zip(centres) {
                *sample += round(centre);
            }
        }
        Ok(())
    }

    /// Draws one batch, where sample `i` has its centre `centre(i)` in `[−1/2, 1/2]`.
    fn draw<R: CryptoRng>(
        &self,
        coins: &mut Coins<R>,
        centre: impl Fn(usize) -> f64,
        out: &mut [i64],
    ) {
        let Some(staircase) = &self.staircase else {
            for (i, sample) in out.iter_mut().enumerate() {
                *sample = draw_plain(coins, self.sigma, centre(i));
            }
            return;
        };
        match CELL_BITS + staircase.shift {
            ..=16 => staircase.draw::<R, 2>(coins, self.sigma, centre, out),
            17..=32 => staircase.draw::<R, 4>(coins, self.sigma, centre, out),
            _ => staircase.draw::<R, 8>(coins, self.sigma, centre, out),
        }
    }
}

impl fmt::Debug for DiscreteGaussian {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DiscreteGaussian").field("sigma", &self.sigma).finish_non_exhaustive()
    }
}

fn rho(distance: f64, sigma: f64) -> f64 {
    libm::exp(-0.5 * (distance * distance) / (sigma * sigma))
}

/// Rejection from the uniform distribution, for a centre in `[−1/2, 1/2]`.
fn draw_plain<R: CryptoRng>(coins: &mut Coins<R>, sigma: f64, centre: f64) -> i64 {
    let reach = ((TAIL_CUT * sigma) as u64 + 2).next_power_of_two();
    loop {
        let k = (coins.word::<8>() % (2 * reach)) as i64 - reach as i64;
        // ρ(k − c)/ρ(c), since at a tiny width every ρ(k − c) may underflow.
        let excess = k as f64 * (k as f64 - 2.0 * centre);
        if coins.bernoulli(libm::exp(-0.5 * (excess / sigma / sigma))) {
            return k;
        }
    }
}

impl Staircase {
    fn new(sigma: f64) -> Self {
        // Two to four columns to a width: more would put more cells on the curve, and fewer would
        // leave more room above it.
        let shift = (sigma as u64).ilog2().saturating_sub(1);
        let span = (1u64 << shift) as f64;
        let reach = (TAIL_CUT * sigma / span) as i16 + 2;
        let heights: Vec<f64> = (-reach..=reach)
            .map(|column| {
                let first = f64::from(column) * span;
                let nearest = first.max(-(first + span - 1.0));
                rho((nearest - 0.5).max(0.0), sigma)
            })
            .collect();
        // Rounding a column up adds at most one cell.
        let step = heights.iter().sum::<f64>() / (CELLS - heights.len() - 1) as f64;
        let levels = |height: f64| (height / step) as u16 + 1;

        let above_the_peak = levels(1.0);
        let mut cells = Box::new([Cell { column: 0, level: above_the_peak }; CELLS]);
        let mut free = &mut cells[..];
        for (column, &height) in (-reach..).zip(&heights) {
            let stack;
            (stack, free) = free.split_at_mut(levels(height).into());
            for (cell, level) in stack.iter_mut().zip(0..) {
                *cell = Cell { column, level };
            }
        }
        let radii = (0..=above_the_peak + 1)
            .map(|level| f64::from(level) * step)
            .map(|y| if y < 1.0 { sigma * (-2.0 * libm::log(y)).sqrt() } else { -1.0 })
            .collect();
        Self { cells, radii, shift, step }
    }

    /// The integer that `word` proposes, and the level of its cell.
    #[inline(always)]
    fn propose(&self, word: u64) -> (i64, u16) {
        let Cell { column, level } = self.cells[word as usize % CELLS];
        let offset = (word >> CELL_BITS) & ((1 << self.shift) - 1);
        ((i64::from(column) << self.shift) + offset as i64, level)
    }

    /// Whether, at this distance from the centre, the cell is wholly under the curve, and whether
    /// any of it is.
    #[inline(always)]
    fn covered(&self, level: u16, distance: f64) -> (bool, bool) {
        let radii = &self.radii[usize::from(level)..usize::from(level) + 2];
        (distance < radii[1], distance < radii[0])
    }

    /// The part of the cell's height that is under the curve.
    fn covered_part(&self, level: u16, distance: f64, sigma: f64) -> f64 {
        rho(distance, sigma) / self.step - f64::from(level)
    }

    /// Gives each sample one trial, then the rejected ones another, and so on. A loop for each
    /// sample would mispredict a branch at every rejection.
    fn draw<R: CryptoRng, const BYTES: usize>(
        &self,
        coins: &mut Coins<R>,
        sigma: f64,
        centre: impl Fn(usize) -> f64,
        out: &mut [i64],
    ) {
        let mut pending: [u8; BATCH] = std::array::from_fn(|i| i as u8);
        let mut count = out.len();
        while count > 0 {
            let mut rejected = 0;
            for turn in 0..count {
                let i = usize::from(pending[turn % BATCH]);
                let (k, level) = self.propose(coins.word::<BYTES>());
                let distance = (k as f64 - centre(i)).abs();
                let (mut accepted, partly) = self.covered(level, distance);
                if accepted != partly {
                    accepted = self.settle(coins, level, distance, sigma);
                }
                out[i] = k;
                pending[rejected % BATCH] = i as u8;
                rejected += usize::from(!accepted);
            }
            count = rejected;
        }
    }

    #[cold]
    #[inline(never)]
    fn settle<R: CryptoRng>(
        &self,
        coins: &mut Coins<R>,
        level: u16,
        distance: f64,
        sigma: f64,
    ) -> bool {
        coins.bernoulli(self.covered_part(level, distance, sigma))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use chacha20::ChaCha20Rng;
    use rand_core::SeedableRng;

    use super::*;

    /// Sums the chance of acceptance over every cell, which no amount of sampling could resolve.
    #[test]
    fn every_probability_is_within_the_stated_error() {
        for sigma in [1.0, 1.8, 3.999, 4.0, 7.3, 57.6, 64.0, 1e3, 1.3e6, 3e9, MAX_WIDTH] {
            let staircase = Staircase::new(sigma);
            let span = 1u64 << staircase.shift;
            for centre in [-0.5, -0.31, 0.0, 1e-9, 0.25, 0.5] {
                for offset in [0, span / 3, span - 1] {
                    let mut cells = BTreeMap::new();
                    for cell in 0..CELLS as u64 {
                        let (k, level) = staircase.propose(offset << CELL_BITS | cell);
                        let distance = (k as f64 - centre).abs();
                        *cells.entry(k).or_insert(0.0) += match staircase.covered(level, distance) {
                            (true, _) => 1.0,
                            (_, false) => 0.0,
                            _ => staircase.covered_part(level, distance, sigma).clamp(0.0, 1.0),
                        };
                    }
                    let widths = |k: i64| (k as f64 - centre) / sigma;
                    let (&first, &last) =
                        (cells.keys().min().unwrap(), cells.keys().max().unwrap());
                    assert!(widths(first) < -TAIL_CUT && widths(last) > TAIL_CUT);
                    assert_eq!(cells.len() as u64, last.abs_diff(first) / span + 1);
                    for (k, mass) in cells.into_iter().filter(|c| widths(c.0).abs() <= TAIL_CUT) {
                        let error = mass * staircase.step / (-widths(k).powi(2) / 2.0).exp() - 1.0;
                        assert!(error.abs() < 2f64.powi(-44), "σ {sigma}, k {k}: {error:e}");
                    }
                }
            }
        }
    }

    #[test]
    fn the_table_agrees_with_plain_rejection() {
        let mut coins = Coins::new(ChaCha20Rng::seed_from_u64(1));
        let (sigma, centres) = (4.5, vec![0.4; 100_000]);
        let mut fast = vec![0; centres.len()];
        DiscreteGaussian::new(sigma).unwrap().fill_around(&mut coins, &centres, &mut fast).unwrap();
        let plain: Vec<i64> = centres.iter().map(|&c| draw_plain(&mut coins, sigma, c)).collect();
        for k in -15..=15 {
            let [a, b] = [&fast, &plain].map(|v| v.iter().filter(|&&x| x == k).count() as f64);
            assert!((a - b).abs() < 4.5 * (a + b).sqrt(), "{k}: {a} against {b}");
        }
    }
}
