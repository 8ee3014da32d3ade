//! The search for two generators with prime resultants.

use std::sync::{
    Mutex, PoisonError,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use hs_core::{progress::Stage, rng::Seed};
use qfall_math::traits::Gcd;
use rayon::prelude::*;

use crate::{
    flint::{Integer, Z},
    ideal::{Generator, resultant},
    params::Ring,
};

/// The first two of the seed's numbered candidates, from `start` on, whose resultants pass a
/// Miller-Rabin round; and the number after the second. Threads change only who tests which.
pub(crate) fn two_generators(ring: Ring, seed: &Seed, start: u64) -> ([Generator; 2], u64) {
    let stage = Stage::start("searching for prime ideals", 2);
    let (fft, small_primes) = (ring.fft(), Z::product_of(&split_primes(ring)));
    let (next, end) = (AtomicU64::new(start), AtomicU64::new(u64::MAX));
    let found = Mutex::new(Vec::new());

    (0..rayon::current_num_threads()).into_par_iter().for_each(|_| {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        for number in numbers.take_while(|&number| number < end.load(Relaxed)) {
            let Some(g) = Generator::draw(ring, &fft, &mut seed.stream("candidate", number)) else {
                continue;
            };
            let p = resultant(g.to_poly());
            if p > 2 && (&small_primes % &p).gcd(&p).is_one() && p.is_strong_probable_prime() {
                let mut found = found.lock().unwrap_or_else(PoisonError::into_inner);
                stage.advance(u64::from(found.len() < 2));
                found.push((number, g));
                found.sort_by_key(|&(number, _)| number);
                if let Some((second, _)) = found.get(1) {
                    end.store(second + 1, Relaxed);
                }
            }
        }
    });
    let mut found = found.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter();
    let first_two = [(); 2].map(|()| found.next().expect("the search ends only with two").1);
    (first_two, end.into_inner())
}

/// The primes below `2N³` that are 1 modulo `2N`. Any other prime divides a resultant only through
/// an ideal of higher degree, which is too rare to sieve for. At this bound, the sieve costs a few
/// percent of the primality tests that remain.
fn split_primes(ring: Ring) -> Vec<u64> {
    let step = 2 * ring.degree();
    let count = ring.degree() * ring.degree();
    // Entry k stands for 1 + k·step.
    let mut prime = vec![true; count];
    for divisor in (3..=(count * step).isqrt()).step_by(2) {
        let halve = |x: usize, _| (x + x % 2 * divisor) / 2;
        let first = (0..step.ilog2()).fold(divisor - 1, halve);
        let proper = if 1 + first * step == divisor { first + divisor } else { first };
        prime.iter_mut().skip(proper).step_by(divisor).for_each(|entry| *entry = false);
    }
    (1..count).filter(|&k| prime[k]).map(|k| (1 + k * step) as u64).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sieve_holds_exactly_the_split_primes() {
        for ring in Ring::all().take(3) {
            let n = ring.degree() as u64;
            let expected = (1..n * n).map(|k| 1 + 2 * n * k).filter(|&x| Z::from(x).is_prime());
            assert_eq!(split_primes(ring), expected.collect::<Vec<_>>());
        }
    }

    #[test]
    fn the_search_finds_what_a_plain_scan_finds() {
        let (ring, seed) = (Ring::try_from(32).unwrap(), Seed::derive("test", &[]));
        let primes: Vec<_> = (0..)
            .filter_map(|i| Generator::draw(ring, &ring.fft(), &mut seed.stream("candidate", i)))
            .filter(|g| resultant(g.to_poly()).is_prime())
            .take(20)
            .collect();
        for threads in [1, 2, 7] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let mut start = 0;
            for expected in primes.chunks(2) {
                let found;
                (found, start) = pool.install(|| two_generators(ring, &seed, start));
                assert!(found.iter().map(Generator::half).eq(expected.iter().map(Generator::half)));
            }
        }
    }
}
