//! A key's parameters, and the widths and bounds that follow from them.

mod search;
mod shape;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use hs_core::Security;
use hs_lattice::estimate::Hardness;
use serde::{Deserialize, Serialize, Serializer};

pub(crate) use search::{derive, limits_for};
pub(crate) use shape::Shape;

use crate::ring::Ring;

/// The parameters of one key. They are all that evaluation needs, and are cheap to clone.
///
/// ```
/// use hs_core::{Limits, Scheme, rng};
///
/// let keys = hs_gvw15::Gvw15::default().keygen(&Limits::new(20, 0..=255), &mut rng::system())?;
/// let parameters = keys.evaluation.material();
/// assert_eq!((parameters.degree(), parameters.base(), parameters.digits()), (2048, 32, 10));
/// assert!(parameters.hardness().is_some_and(|both| both.iter().all(|h| h.bits() >= 128.0)));
/// # Ok::<(), hs_core::Error>(())
/// ```
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Shape")]
pub struct Parameters {
    shape: Shape,
    ring: Arc<Ring>,
}

impl Parameters {
    /// The ring degree `N`, which is 1 for plain matrices.
    pub fn degree(&self) -> usize {
        self.shape.degree
    }

    /// The prime `q`.
    pub fn modulus(&self) -> u64 {
        self.shape.modulus
    }

    /// The number of rows `r` of `A` and of each `V`.
    pub fn rank(&self) -> usize {
        self.shape.rank()
    }

    /// The gadget's base `b`.
    pub fn base(&self) -> u64 {
        1 << self.shape.log_base
    }

    /// The number of digits `k = ⌈log_b q⌉`.
    pub fn digits(&self) -> usize {
        self.shape.digits()
    }

    /// The number of rows `m` of a signature.
    pub fn height(&self) -> usize {
        self.shape.height()
    }

    /// The largest factor `ν_max/σ` by which a program may amplify the noise of a signature.
    pub fn noise_budget(&self) -> u64 {
        self.shape.noise_budget
    }

    /// Whether proofs are single columns, which cannot be evaluated further.
    pub fn column_proofs(&self) -> bool {
        self.shape.column_proofs
    }

    /// The estimates `[SIS, LWE]` for forging a proof and for finding the trapdoor.
    /// There are none for the insecure `toy` size.
    pub fn hardness(&self) -> Option<[Hardness; 2]> {
        Some([self.shape.sis()?, self.shape.lwe()])
    }

    pub(crate) fn security(&self) -> Security {
        match self.hardness() {
            Some([sis, lwe]) => {
                let lattice_bits = sis.bits().min(lwe.bits() - search::LWE_MARGIN) as u32;
                // Labels are expanded from 256-bit hashes, whose collisions are then the cheaper attack.
                Security::Bits(lattice_bits.min(Security::MAX_BITS))
            }
            None => Security::Insecure(crate::TOY_FAULT.into()),
        }
    }

    /// Takes any shape whose ring exists.
    pub(crate) fn unchecked(shape: Shape) -> Option<Self> {
        Some(Self { shape, ring: Arc::new(Ring::new(shape.degree, shape.modulus)?) })
    }

    pub(crate) fn shape(&self) -> &Shape {
        &self.shape
    }

    pub(crate) fn ring(&self) -> &Ring {
        &self.ring
    }

    pub(crate) fn log_base(&self) -> u32 {
        self.shape.log_base
    }

    /// `rk`, the number of columns of `G`, of a signature and of each `V`.
    pub(crate) fn width(&self) -> usize {
        self.shape.width()
    }
}

impl TryFrom<Shape> for Parameters {
    type Error = &'static str;

    fn try_from(shape: Shape) -> Result<Self, Self::Error> {
        (shape.is_valid().then(|| Self::unchecked(shape)).flatten())
            .ok_or("the key's parameters are not those of any GVW15 preset")
    }
}

impl Serialize for Parameters {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.shape.serialize(serializer)
    }
}
