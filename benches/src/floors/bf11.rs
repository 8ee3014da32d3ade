//! The floors of BF11, priced with FLINT's own operations on operands of the typical size.

use std::hint::black_box;

use hs_core::program::Gate;
use hs_core::rng::{self, Rng};
use hs_harness::measure::{Case, Floor, Operation, time_each};
use hs_lattice::{Coins, Complex, DiscreteGaussian, ETA, Fft};
use qfall_math::integer::{PolyOverZ, Z};
use qfall_math::integer_mod_q::Zq;
use qfall_math::traits::{Gcd, Pow, SetCoefficient};

const EULER_GAMMA: f64 = 0.577_215_664_9;

pub(super) fn state(case: &Case, operation: Operation, floor: &mut Floor<'_>) {
    let ring = Ring(case.preset.trim_start_matches('n').parse().expect("presets are named for N"));
    floor.grows_as(if operation == Operation::Keygen { 0.0 } else { 1.0 });
    match operation {
        Operation::Keygen => ring.keygen(floor),
        Operation::Sign => ring.sign(case.values.len(), floor),
        Operation::Eval => ring.eval(case, floor),
        Operation::VerifyPrepared => ring.verify(case, floor),
        // `prepare` runs the program on norms of a word or two.
        _ => word_products(terms(case) + products(case), floor),
    }
}

#[derive(Clone, Copy)]
struct Ring(usize);

impl Ring {
    /// A resultant is the product of `N` slots, each a complex normal of mean square `N³/3`.
    fn prime_bits(self) -> usize {
        let n = self.0 as f64;
        (n * ((n.powi(3) / 3.0).ln() - EULER_GAMMA) / 2.0 / 2f64.ln()) as usize
    }

    fn prime_limbs(self) -> usize {
        self.prime_bits().div_ceil(64)
    }

    /// The bits of `σ`.
    fn signature_bits(self) -> usize {
        let n = self.0 as f64;
        (1.05 * ETA * n.powi(3) * (n.ln() + 2.0) / 3.0).log2() as usize + 1
    }

    /// The work of the median search. A run over few seeds can fall well to either side of it.
    fn keygen(self, floor: &mut Floor<'_>) {
        // The median of the sum of two waiting times, in means of one.
        const MEDIAN_OF_TWO: f64 = 1.678;
        // Baillie-PSW on each winner: one exponentiation, and a Lucas chain worth two.
        const CONFIRMATIONS: usize = 2 * 3;
        let (n, bits) = (self.0, self.prime_bits());
        let sieve_bound = 2 * n.pow(3);
        // By Mertens' theorem, one sieved candidate in this many is prime.
        let odds = bits as f64 * 2f64.ln() / (EULER_GAMMA.exp() * (sieve_bound as f64).ln());
        let tests = MEDIAN_OF_TWO * odds;
        floor.add(tests as usize + CONFIRMATIONS, &format!("{bits}-bit exponentiation"), || {
            let modulus = integer(bits - 1, 0) * 2 + 1;
            let two = Zq::from((2, &modulus));
            time_each(1, || two.pow(&modulus).expect("the exponent is positive"))
        });

        let split = (1..sieve_bound).step_by(2 * n).filter(|&l| Z::from(l as u64).is_prime());
        let split: Vec<f64> = split.map(|l| l as f64).collect();
        let survival: f64 = split.iter().map(|l| (1.0 - 1.0 / l).powi(n as i32)).product();
        let candidates = (tests / survival) as usize;
        floor.add(candidates, &format!("squarings of a resultant, N = {n}"), || {
            let levels = 1..=n.ilog2();
            let halves: Vec<_> =
                levels.map(|k| polynomial(n >> k, (bits << k) / (2 * n))).collect();
            time_each(1, || halves.iter().chain(&halves).for_each(|h| drop(black_box(h * h))))
        });
        floor.add(candidates, &format!("gcd with the sieve's primes, N = {n}"), || {
            let primes = integer(split.iter().map(|l| l.log2()).sum::<f64>() as usize, 0);
            let resultants: Vec<_> = (1..=64).map(|seed| integer(bits, seed)).collect();
            time_each(64, || resultants.iter().for_each(|p| drop(black_box(primes.gcd(p)))))
        });
        // The powers of both roots, and w/pq: N products, and N quotients of twice the size.
        self.modular_products((2 + 4) * n, floor);
    }

    fn sign(self, values: usize, floor: &mut Floor<'_>) {
        let n = self.0;
        floor.add(values * n, "normal, and discrete Gaussian around it", || {
            let gaussian = DiscreteGaussian::new(ETA).expect("η is a valid width");
            let (mut coins, mut reals, mut out) =
                (Coins::new(rng::seeded(0)), [0.0; 512], [0; 512]);
            time_each(512, || {
                coins.fill_normal(&mut reals);
                gaussian.fill_around(&mut coins, &reals, &mut out)
            })
        });
        floor.add(4 * values, &format!("FFT, N = {n}"), || {
            let fft = Fft::new(n).expect("N is a power of two");
            let (reals, mut slots) = (vec![1.0; n], vec![Complex::ZERO; n / 2]);
            time_each(1, || fft.forward(black_box(&reals), black_box(&mut slots)))
        });
        // Three columns of h·(w/pq) for each coefficient, and the two residues.
        word_products(values * n * (3 * 2 + 2) * self.prime_limbs(), floor);
        self.modular_products(2 * values, floor);
    }

    fn eval(self, case: &Case, floor: &mut Floor<'_>) {
        let (n, gates) = (self.0, case.program.gates());
        let bits = self.wire_bits(gates);
        for gate in gates {
            match *gate {
                Gate::Product(left, right) => {
                    let (kind, a, b) =
                        (if left == right { "square" } else { "product" }, bits[left], bits[right]);
                    floor.add(1, &format!("polynomial {kind}, N = {n}, {a} by {b} bits"), || {
                        let (u, v) = (polynomial(n, a), polynomial(n, b));
                        time_each(1, || &u * if left == right { &u } else { &v })
                    });
                }
                _ => word_products(gate.operands().map(|i| n * bits[i].div_ceil(64)).sum(), floor),
            }
        }
    }

    fn verify(self, case: &Case, floor: &mut Floor<'_>) {
        let (program, limbs) = (&case.program, self.prime_limbs());
        floor.add(program.slots().len(), &format!("{limbs} hashed words"), || {
            let (mut stream, mut bytes) = (rng::seeded(0), vec![0; 8 * limbs]);
            time_each(1, || stream.fill_bytes(&mut bytes))
        });
        self.modular_products(products(case), floor);
        let bits = self.wire_bits(program.gates());
        let output_limbs: usize = program.outputs().iter().map(|&i| bits[i].div_ceil(64)).sum();
        word_products((terms(case) + 2 * self.0 * output_limbs) * limbs, floor);
    }

    /// The typical bits of a coefficient on each wire.
    fn wire_bits(self, gates: &[Gate]) -> Vec<usize> {
        let mut bits: Vec<usize> = Vec::new();
        for gate in gates {
            bits.push(match gate {
                Gate::Product(a, b) => bits[*a] + bits[*b] + self.0.ilog2() as usize / 2,
                _ => gate.operands().map(|i| bits[i]).max().unwrap_or(self.signature_bits()),
            });
        }
        bits
    }

    fn modular_products(self, count: usize, floor: &mut Floor<'_>) {
        let bits = self.prime_bits();
        floor.add(count, &format!("{bits}-bit modular product"), || {
            let [a, b, modulus] = [0, 1, 2].map(|seed| integer(bits, seed));
            time_each(1, || &a * &b % &modulus)
        });
    }
}

fn terms(case: &Case) -> usize {
    case.program.gates().iter().flat_map(Gate::operands).count() - 2 * products(case)
}

fn products(case: &Case) -> usize {
    case.program.gates().iter().filter(|gate| matches!(gate, Gate::Product(..))).count()
}

fn word_products(count: usize, floor: &mut Floor<'_>) {
    floor.add(count, "64-bit multiply and add", || {
        let long = integer(64 * 1024, 0);
        time_each(1024, || &long * u64::MAX)
    });
}

/// A seeded integer of exactly `bits` bits.
fn integer(bits: usize, seed: u64) -> Z {
    let mut stream = rng::seeded(seed);
    Z::from_bits(&(1..=bits).map(|i| i == bits || stream.next_u32() % 2 == 1).collect::<Vec<_>>())
}

/// `len` seeded coefficients of `bits` bits and either sign.
fn polynomial(len: usize, bits: usize) -> PolyOverZ {
    let mut polynomial = PolyOverZ::default();
    for i in 0..len as u64 {
        let coefficient = integer(bits, i) * if i % 2 == 0 { 1 } else { -1 };
        polynomial.set_coeff(i, coefficient).expect("the index is not negative");
    }
    polynomial
}
