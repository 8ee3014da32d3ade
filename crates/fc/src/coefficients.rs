//! Sums of coefficients by position, kept as numbers until one MSM turns them into a point.

use hs_core::Error;
use hs_curve::{Point, PointTable, Scalar, Weight, traits::*};
use rayon::prelude::*;

use crate::{convolution::convolve, ntt::SERIAL};

/// A vector of scalars: a flat array if it is expected to be dense, else a list.
///
/// [`add`](Self::add) the terms, then [`finish`](Self::finish) it before reading.
#[derive(Clone, Debug)]
pub struct Coefficients(Form);

#[derive(Clone, Debug)]
enum Form {
    Dense(Vec<Scalar>),
    Sparse(Vec<(usize, Scalar)>),
}

impl Coefficients {
    /// How many entries [`new`](Self::new) makes room for.
    pub fn capacity(len: usize, terms: usize) -> usize {
        if terms > len / 8 { len } else { terms }
    }

    /// The zero vector of length `len`, ready for about `terms` additions.
    pub fn new(len: usize, terms: usize) -> Self {
        Self(if Self::capacity(len, terms) == len {
            Form::Dense(rayon::iter::repeat_n(Scalar::ZERO, len).with_min_len(SERIAL).collect())
        } else {
            Form::Sparse(Vec::with_capacity(terms))
        })
    }

    /// Adds `value` at `position`, which must be below the length.
    #[inline]
    pub fn add(&mut self, position: usize, value: Scalar) {
        match &mut self.0 {
            Form::Dense(values) => values[position] += value,
            Form::Sparse(terms) => terms.push((position, value)),
        }
    }

    /// Adds `f[p]·z[q]` at `centre − p + q`, for all `p` and `q`, in quasi-linear time.
    /// No position of `f` may be above `centre`.
    pub fn add_correlation(&mut self, f: &Self, z: &[Scalar], centre: usize) {
        /// Up to this many terms of `f`, multiplying out beats three transforms.
        const FEW: usize = 3;
        let Some(last) = f.iter().next_back().map(|(p, _)| p) else { return };
        let first = f.iter().next().map_or(last, |(p, _)| p);
        if f.iter().nth(FEW * (1 + (last - first) / z.len().max(1))).is_none() {
            for (p, c) in f.iter() {
                let non_zero = z.iter().enumerate().filter(|(_, z)| **z != Scalar::ZERO);
                non_zero.for_each(|(q, z)| self.add(centre - p + q, c * z));
            }
            return;
        }
        let mut reversed = vec![Scalar::ZERO; last - first + 1];
        f.iter().for_each(|(p, c)| reversed[last - p] = c);
        let sums = convolve(&reversed, z);
        match &mut self.0 {
            Form::Dense(values) => {
                let values = values[centre - last..][..sums.len()].par_iter_mut();
                values.zip(sums).with_min_len(SERIAL).for_each(|(value, sum)| *value += sum);
            }
            Form::Sparse(terms) => terms.extend((centre - last..).zip(sums)),
        }
    }

    /// Merges the terms at equal positions.
    #[must_use]
    pub fn finish(mut self) -> Self {
        if let Form::Sparse(terms) = &mut self.0 {
            terms.par_sort_unstable_by_key(|&(position, _)| position);
            terms.dedup_by(|next, kept| {
                let same = next.0 == kept.0;
                if same {
                    kept.1 += next.1;
                }
                same
            });
        }
        self
    }

    /// An upper bound on the number of non-zero entries.
    pub fn size(&self) -> usize {
        match &self.0 {
            Form::Dense(values) => values.len(),
            Form::Sparse(terms) => terms.len(),
        }
    }

    /// The non-zero entries as `(position, value)`, ascending.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (usize, Scalar)> {
        let (values, terms) = match &self.0 {
            Form::Dense(values) => (&values[..], &[][..]),
            Form::Sparse(terms) => (&[][..], &terms[..]),
        };
        let entries = values.iter().copied().enumerate().chain(terms.iter().copied());
        entries.filter(|(_, value)| *value != Scalar::ZERO)
    }

    /// `Σ self[p]·table[start + p]`.
    pub fn combine<P: Point>(
        &self,
        table: &PointTable<P>,
        start: usize,
    ) -> Result<P::Curve, Error> {
        self.combine_except(table, start, usize::MAX)
    }

    /// The same over every `p` but `withheld`, in a table that leaves that point out.
    pub fn combine_except<P: Point>(
        &self,
        table: &PointTable<P>,
        start: usize,
        withheld: usize,
    ) -> Result<P::Curve, Error> {
        let term = |position: usize, value: Scalar| {
            if position == withheld || value == Scalar::ZERO {
                return (0, Weight::default());
            }
            (start + position - usize::from(position > withheld), value.into())
        };
        match &self.0 {
            Form::Dense(values) => table.combine_vartime(values, |p, &value| term(p, value)),
            Form::Sparse(terms) => table.combine_vartime(terms, |_, &(p, value)| term(p, value)),
        }
    }
}

#[cfg(test)]
mod tests {
    use hs_core::rng::{Rng, seeded};
    use hs_curve::signed;

    use super::*;

    #[test]
    fn correlations_match_the_double_loop_in_both_forms() {
        let mut rng = seeded(1);
        for (terms, expected) in [0, 1, 3, 40].into_iter().flat_map(|t| [(t, 0), (t, 1000)]) {
            let mut f = Coefficients::new(50, expected);
            (0..terms)
                .for_each(|_| f.add(rng.next_u64() as usize % 50, signed(rng.next_u64() as i64)));
            let f = f.finish();
            let z: Vec<_> = (0..30).map(|_| signed(rng.next_u64() as i64 >> 50)).collect();

            let (mut out, mut plain) = (Coefficients::new(90, expected), [Scalar::ZERO; 90]);
            for centre in [49, 60] {
                out.add_correlation(&f, &z, centre);
                for (p, c) in f.iter() {
                    z.iter().enumerate().for_each(|(q, z)| plain[centre - p + q] += c * z);
                }
            }
            let plain = plain.into_iter().enumerate().filter(|(_, value)| *value != Scalar::ZERO);
            assert!(out.finish().iter().eq(plain), "{terms} terms");
        }
    }
}
