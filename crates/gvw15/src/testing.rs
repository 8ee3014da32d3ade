//! What the unit tests share.

use hs_core::rng::Seed;
pub use hs_core::rng::seeded as stream;

use crate::Parameters;
use crate::parameters::Shape;

pub fn seed(number: u64) -> Seed {
    Seed::derive("test", &[&number.to_le_bytes()])
}

/// Ring parameters with `σ_T = 1`, secure or not.
pub fn ring(degree: usize, modulus: u64, log_base: u32) -> Parameters {
    let shape = Shape { degree, modulus, log_base, trapdoor_width: 1, ..Shape::toy(1) };
    Parameters::unchecked(shape).unwrap()
}

pub fn toy() -> Parameters {
    Parameters::try_from(Shape::toy(1)).unwrap()
}

/// A 61-bit prime with an NTT up to degree 4096.
pub const WIDE_PRIME: u64 = 2_305_843_009_213_554_689;

/// The root mean square.
pub fn width(values: &[i64]) -> f64 {
    (values.iter().map(|&x| (x as f64).powi(2)).sum::<f64>() / values.len() as f64).sqrt()
}
