//! Steps of the pairing schemes as counts of library primitives, each priced by timing blst,
//! blstrs or ed25519-dalek directly. The batch-affine addition and the reading of a table are our
//! own, which are faster.

use std::hint::black_box;

use blst::blst_fp12;
use blstrs::{G1Affine, G1Projective, G2Affine, Scalar};
use ed25519_dalek::{Signer, SigningKey};
use ff::Field;
use group::{Curve, CurveAffine, Group as _, GroupEncoding};
use hs_core::rng::seeded;
use hs_curve::{Adder, PointTable, normalize};
use hs_harness::measure::{Floor, time_each};

#[derive(Clone, Copy, Debug)]
pub(in crate::floors) enum Group {
    G1,
    G2,
}

pub(in crate::floors) struct Counts<'a, 'b>(pub &'a mut Floor<'b>);

/// Adds `$count` of a primitive in either group. `$price` sees a random `$point` of type `$P`.
macro_rules! in_group {
    ($self:ident, $group:expr, $count:expr, $name:literal, |$point:ident: $P:ident| $price:expr) => {
        $self.add($count, &format!("{:?} {}", $group, $name), || match $group {
            Group::G1 => in_group!(G1Affine, $point, $P, $price),
            Group::G2 => in_group!(G2Affine, $point, $P, $price),
        })
    };
    ($type:ty, $point:ident, $P:ident, $price:expr) => {{
        type $P = $type;
        let $point = ($P::generator() * scalar()).to_affine();
        $price
    }};
}

fn scalar() -> Scalar {
    Scalar::random(&mut seeded(1))
}

/// The fewest additions that a windowed method needs: in each window, one for each point and one
/// for each signed digit.
fn windowed(points: f64, bits: f64) -> f64 {
    let cost = |width: f64| (bits / width).ceil() * (points + f64::exp2(width - 1.0));
    (1..=17).map(f64::from).map(cost).fold(f64::MAX, f64::min)
}

impl Counts<'_, '_> {
    fn add(&mut self, count: f64, name: &str, price: impl FnOnce() -> f64) {
        self.0.add(count.round() as usize, name, price);
    }

    fn affine_additions(&mut self, group: Group, count: f64) {
        in_group!(self, group, count, "batch-affine addition", |point: P| {
            let multiples = std::iter::successors(Some(point.to_curve()), |p| Some(p.double()));
            let terms = normalize::<P>(&multiples.take(1024).collect::<Vec<_>>());
            let (mut sums, mut adder) = (vec![P::generator(); terms.len()], Adder::default());
            time_each(terms.len(), || adder.add_assign_vartime(&mut sums, &terms))
        });
    }

    /// Pippenger's method on points that are in memory.
    pub fn msm(&mut self, group: Group, points: f64, bits: f64) {
        self.affine_additions(group, windowed(points, bits.floor()));
    }

    /// The same on points of a key table.
    pub fn table_msm(&mut self, group: Group, points: f64, bits: f64) {
        self.msm(group, points, bits);
        in_group!(self, group, points, "point read", |point: P| {
            let table = PointTable::new(&[point; 1024]);
            time_each(table.len(), || table.points())
        });
    }

    /// Key elements: a table of the generator, then an addition per window.
    pub fn fixed_base(&mut self, group: Group, points: f64) {
        self.affine_additions(group, windowed(points, 255.0));
        in_group!(self, group, points, "point write", |point: P| {
            time_each(1, || black_box(&point).to_uncompressed())
        });
    }

    pub fn multiplications(&mut self, group: Group, count: f64) {
        in_group!(self, group, count, "multiplication", |point: P| {
            let scalar = scalar();
            time_each(1, || black_box(point) * scalar)
        });
    }

    pub fn hashes(&mut self, count: f64) {
        self.add(count, "hash to G1", || {
            time_each(1, || G1Projective::hash_to_curve(black_box(&[0; 8]), b"domain", &[]))
        });
    }

    pub fn jacobian(&mut self, doublings: f64, additions: f64) {
        let (p, q) = (G1Projective::generator() * scalar(), G1Projective::generator().double());
        self.add(doublings, "G1 doubling", || time_each(1, || black_box(p).double()));
        self.add(additions, "G1 addition", || time_each(1, || black_box(p) + q));
    }

    /// `Z`, and the BLS signature on it.
    pub fn certificate(&mut self) {
        self.multiplications(Group::G2, 1.0);
        self.hashes(1.0);
        self.multiplications(Group::G1, 1.0);
    }

    /// One verification: the proof's points in each group; the Miller loops; and the terms that
    /// get a 128-bit coefficient, with the number of sums that they fall into.
    pub fn joined_check(&mut self, points: [f64; 2], pairs: f64, [terms, sums]: [f64; 2]) {
        for (group, count) in [Group::G1, Group::G2].into_iter().zip(points) {
            in_group!(self, group, count, "decompression with subgroup check", |point: P| {
                let bytes = point.to_bytes();
                time_each(1, || P::from_bytes(black_box(&bytes)))
            });
        }
        self.hashes(1.0);
        self.jacobian(128.0 * sums, 128.0 / 5.0 * terms);
        let (q, p) = ([*G2Affine::generator().as_ref(); 10], [*G1Affine::generator().as_ref(); 10]);
        self.add(pairs, "Miller loop, one of ten", || {
            time_each(10, || blst_fp12::miller_loop_n(&q, &p))
        });
        self.add(1.0, "final exponentiation", || {
            let product = blst_fp12::miller_loop_n(&q, &p);
            time_each(1, || black_box(product).final_exp())
        });
    }

    pub fn scalar_products(&mut self, count: f64) {
        self.add(count, "scalar product", || {
            let (a, b) = (scalar(), scalar().square());
            time_each(1, || black_box(a) * b)
        });
    }

    pub fn word_products(&mut self, count: f64) {
        self.add(count, "128-bit multiply-add", || {
            let words: Vec<i64> = (0..1024).collect();
            let product = |&x: &i64| i128::from(x) * i128::from(x);
            time_each(words.len(), || black_box(&words).iter().map(product).sum::<i128>())
        });
    }

    /// `terms` coefficients over `span` positions against `len` values: directly, or by three
    /// transforms whose butterflies take three word products each.
    pub fn correlation(&mut self, terms: f64, span: f64, len: f64) {
        let size = span + len;
        self.word_products((terms * len).min(4.5 * size * size.log2()));
    }

    pub fn ed25519_keygen(&mut self) {
        self.add(1.0, "Ed25519 key", || {
            time_each(1, || SigningKey::from_bytes(black_box(&[1; 32])))
        });
    }

    pub fn ed25519_sign(&mut self, values: f64) {
        let key = SigningKey::from_bytes(&[1; 32]);
        self.add(1.0, "Ed25519 signature", || time_each(1, || key.sign(black_box(&[0; 32]))));
        self.hashed_bytes(values);
    }

    pub fn ed25519_verify(&mut self, values: f64) {
        let key = SigningKey::from_bytes(&[1; 32]);
        let signature = key.sign(&[0; 32]);
        self.add(1.0, "Ed25519 verification", || {
            time_each(1, || key.verify_strict(&[0; 32], &signature))
        });
        self.hashed_bytes(values);
    }

    fn hashed_bytes(&mut self, count: f64) {
        self.add(count, "BLAKE3 byte", || {
            let bytes = vec![0; 1 << 16];
            time_each(bytes.len(), || hs_core::rng::hash("", &[&bytes]))
        });
    }
}
