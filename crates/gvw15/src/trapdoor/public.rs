//! The public matrix `A`, and the trapdoor function `f_x(U) = A·U + x·G`.

use hs_core::{Error, rng::Seed, wire::ByteArray};
use serde::{Deserialize, Serialize};

use crate::Parameters;
use crate::matrix::Matrix;
use crate::packed::Packed;
use crate::ring::{Left, Ring};

/// `A` in a file: the seed of `Â`, and `G − Ā·T`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PackedPublic(pub(crate) ByteArray<32>, pub(crate) Packed);

impl PackedPublic {
    pub(super) fn new(ring: &Ring, seed: [u8; 32], gadget_half: &Matrix) -> Self {
        Self(ByteArray(seed), Packed::new(ring, gadget_half))
    }

    pub fn seed(&self) -> ByteArray<32> {
        self.0
    }

    /// `A = [Ā | G − Ā·T]`.
    pub fn unpack(&self, parameters: &Parameters) -> Result<Matrix, Error> {
        let gadget_half =
            self.1.unpack(parameters.ring(), parameters.rank(), parameters.width())?;
        Ok(Matrix::beside(&[uniform_half(parameters, &self.0.0), gadget_half]))
    }
}

/// `Ā = [I | Â]`.
pub(super) fn uniform_half(parameters: &Parameters, seed: &[u8; 32]) -> Matrix {
    let (ring, rank) = (parameters.ring(), parameters.rank());
    let mut identity = ring.zeros(rank, rank);
    (0..rank).for_each(|i| *identity.constant_mut(i, i) = 1);
    let stream = Seed::derive("hs 1 gvw15 public matrix", &[seed]).stream("", 0);
    let columns = parameters.shape().trapdoor_height() - rank;
    Matrix::beside(&[identity, ring.uniform(rank, columns, stream)])
}

/// `A`, ready to multiply.
#[derive(Debug)]
pub(crate) struct PublicMatrix(Left);

impl PublicMatrix {
    pub fn new(parameters: &Parameters, packed: &PackedPublic) -> Result<Self, Error> {
        Ok(Self(parameters.ring().left(&packed.unpack(parameters)?)))
    }

    /// `A·u + x·base`, where `base` is `G` for a matrix and `t` for a column.
    pub fn hash(&self, ring: &Ring, u: &Matrix, x: i64, base: &Matrix) -> Matrix {
        let mut image = ring.apply(&self.0, &ring.right(u));
        ring.add_scaled(&mut image, x, base);
        image
    }
}
