//! Key tables: flat byte strings of points, decoded only where they are read.

use std::{fmt, marker::PhantomData};

use group::Group;
use hs_core::{
    Error,
    cpu::{self, Level},
    progress::Stage,
    wire::Bytes,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use zeroize::Zeroize;

use crate::{LANES, Point, Weight, decode::decode, field::Coordinate, msm};

/// Uncompressed points, end to end.
///
/// A point is checked to be on the curve when it is read, which costs about one addition. It is
/// not checked to be in the subgroup, which costs about two hundred: tables are for keys, and
/// whoever could alter a verifier's key could as well replace it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct PointTable<P: Point> {
    bytes: Bytes,
    #[serde(skip)]
    point: PhantomData<P>,
}

impl<P: Point> PointTable<P> {
    /// The table of these points.
    pub fn new(points: &[P]) -> Self {
        Self::from_batches(points.len(), 1024, |start, count| points[start..][..count].to_vec())
    }

    /// Fills a table in parallel from `points(start, count)`.
    pub(crate) fn from_batches(
        len: usize,
        batch: usize,
        points: impl Fn(usize, usize) -> Vec<P> + Sync,
    ) -> Self {
        let mut bytes = vec![0; len * P::TABLE_BYTES];
        bytes.par_chunks_mut(batch * P::TABLE_BYTES).enumerate().for_each(|(index, out)| {
            let points = points(index * batch, out.len() / P::TABLE_BYTES);
            for (out, point) in out.chunks_exact_mut(P::TABLE_BYTES).zip(points) {
                out.copy_from_slice(point.to_uncompressed().as_ref());
            }
        });
        Self { bytes: Bytes(bytes), point: PhantomData }
    }

    /// The number of points.
    pub fn len(&self) -> usize {
        self.bytes.0.len() / P::TABLE_BYTES
    }

    /// Whether it has no points.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Refuses a table that does not hold exactly `len` points, as its key's limits call for.
    pub fn check_len(&self, len: usize) -> Result<(), Error> {
        if Some(self.bytes.0.len()) != len.checked_mul(P::TABLE_BYTES) {
            return Err(Error::Malformed("a key table does not match the key's limits".into()));
        }
        Ok(())
    }

    fn encoding(&self, index: usize) -> Result<&[u8], Error> {
        let encoding = self.bytes.0.chunks_exact(P::TABLE_BYTES).nth(index);
        encoding.ok_or_else(|| Error::Malformed("a key table is too short".into()))
    }

    /// The point at `index`.
    pub fn get(&self, index: usize) -> Result<P, Error> {
        let mut encoding = P::Uncompressed::default();
        encoding.as_mut().copy_from_slice(self.encoding(index)?);
        // Under the flag of a compressed point, blst would ignore the second half.
        let is_uncompressed = encoding.as_ref()[0] & 0x80 == 0;
        Option::from(P::from_uncompressed_unchecked(&encoding))
            .filter(|_| is_uncompressed)
            .ok_or_else(|| Error::Malformed("a point of the key is not on the curve".into()))
    }

    /// All the points.
    pub fn points(&self) -> Result<Vec<P>, Error> {
        self.select(&Vec::from_iter(0..self.len()))
    }

    /// The points at `indices`, read in parallel.
    pub fn select(&self, indices: &[usize]) -> Result<Vec<P>, Error> {
        const PER_TASK: usize = 512;
        let mut points = vec![P::identity(); indices.len()];
        let tasks = indices.par_chunks(PER_TASK).zip(points.par_chunks_mut(PER_TASK));
        tasks.try_for_each(|(indices, points)| self.read(cpu::level(), indices, points))?;
        Ok(points)
    }

    fn read(&self, level: Level, indices: &[usize], points: &mut [P]) -> Result<(), Error> {
        let generator = P::generator();
        let (x, y) = generator.xy();
        let b = y.square().sub(&x.square().mul(x));
        for (indices, points) in indices.chunks(LANES).zip(points.chunks_mut(LANES)) {
            let mut encodings = [&[][..]; LANES];
            for (encoding, &index) in encodings.iter_mut().zip(indices) {
                *encoding = self.encoding(index)?;
            }
            if !points.as_mut_array().is_some_and(|all| decode(level, encodings, &b, all)) {
                for (point, &index) in points.iter_mut().zip(indices) {
                    *point = self.get(index)?;
                }
            }
        }
        Ok(())
    }

    /// `Σ weight·self[index]` over `(index, weight) = term(k, &items[k])`, in parallel.
    /// A point whose weight is zero is not read, and need not exist.
    pub fn combine_vartime<T: Sync>(
        &self,
        items: &[T],
        term: impl Fn(usize, &T) -> (usize, Weight) + Sync,
    ) -> Result<P::Curve, Error> {
        /// Shorter sums are over before anyone would look at a progress bar.
        const LONG: usize = 100_000;
        let stage = match items.len() {
            LONG.. => Stage::start("summing key elements", items.len() as u64),
            _ => Stage::silent(),
        };
        // Runs are dealt to the tasks in turn, since weights are often zero over long stretches.
        const RUN: usize = 64;
        let tasks = items.len().div_ceil(msm::share(items.len(), |k| term(k, &items[k]).1));
        let task = |first| {
            let most = items.len().div_ceil(tasks) + RUN;
            let (mut indices, mut weights) = (Vec::with_capacity(most), Vec::with_capacity(most));
            let mut seen = 0;
            for (run, chunk) in items.chunks(RUN).enumerate().skip(first).step_by(tasks) {
                seen += chunk.len() as u64;
                for (k, item) in (run * RUN..).zip(chunk) {
                    let (index, weight) = term(k, item);
                    if weight.bits() > 0 {
                        indices.push(index);
                        weights.push(weight);
                    }
                }
            }
            let sum = msm::by_windows(&self.select(&indices)?, &weights);
            stage.advance(seen);
            Ok(sum)
        };
        (0..tasks).into_par_iter().map(task).try_reduce(P::Curve::identity, |a, b| Ok(a + b))
    }
}

impl<P: Point> Zeroize for PointTable<P> {
    fn zeroize(&mut self) {
        self.bytes.zeroize();
    }
}

impl<P: Point> fmt::Debug for PointTable<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PointTable").field("len", &self.len()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use blstrs::{G1Affine, Scalar};
    use group::CurveAffine;

    use super::*;
    use crate::FixedBase;

    #[test]
    fn only_the_points_that_are_read_must_be_sound() {
        let mut table = FixedBase::<G1Affine>::generator(500)
            .table_vartime(500, |start| (start as u64..).map(Scalar::from));
        table.bytes.0[7 * 96 + 50] ^= 1;
        let sum = |skipped| {
            table.combine_vartime(&[(); 500], |k, ()| (k, i64::from(k != skipped).into()))
        };
        assert_eq!(sum(7).unwrap(), G1Affine::generator() * Scalar::from(499 * 250 - 7));
        assert!(matches!(sum(8), Err(Error::Malformed(_))));
        assert!(table.get(500).is_err() && table.get(usize::MAX).is_err());
        assert!(table.check_len(500).is_ok() && table.check_len(499).is_err());
    }

    fn read_all<P: Point>(table: &PointTable<P>, level: Level) -> Option<Vec<P>> {
        let mut points = vec![P::identity(); table.len()];
        table.read(level, &Vec::from_iter(0..table.len()), &mut points).ok().map(|()| points)
    }

    fn reads_like_blst<P: Point>() {
        let table = FixedBase::<P>::generator(20)
            .table_vartime(20, |start| (start as u64 + 1..).map(Scalar::from));
        let agrees = |table: &PointTable<P>| {
            let one_by_one: Option<Vec<_>> = (0..20).map(|i| table.get(i).ok()).collect();
            cpu::levels().all(|level| read_all(table, level) == one_by_one)
        };
        assert!(table.points().is_ok() && agrees(&table));
        for (byte, bit) in (0..P::TABLE_BYTES).flat_map(|byte| [0, 5, 6, 7].map(|bit| (byte, bit)))
        {
            let mut damaged = table.clone();
            damaged.bytes.0[byte % LANES * P::TABLE_BYTES + byte] ^= 1 << bit;
            assert!(agrees(&damaged), "byte {byte}, bit {bit}");
        }
    }

    #[test]
    fn reading_many_points_agrees_with_reading_each() {
        reads_like_blst::<G1Affine>();
        reads_like_blst::<blstrs::G2Affine>();
    }

    #[test]
    fn a_compressed_point_and_one_with_x_zero_are_refused_on_every_path() {
        let compressed = [&G1Affine::generator().to_compressed()[..], &[0; 48]].concat();
        for entry in [compressed, [&[0; 95][..], &[2]].concat()] {
            let mut table = PointTable::new(&[G1Affine::generator(); LANES]);
            table.bytes.0[..96].copy_from_slice(&entry);
            assert!(cpu::levels().all(|level| read_all(&table, level).is_none()));
        }
    }
}
