//! Public weights, one for each signed row.

use hs_core::wire::bounded;
use hs_core::{Fingerprint, envelope};
use hs_query::Number;
use num_bigint::BigInt;
use num_rational::BigRational;
use serde::{Deserialize, Serialize};

use super::fraction::unit;
use crate::limits;

/// The weights `values[i] / 10^scale`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Weights {
    pub scale: u32,
    #[serde(deserialize_with = "bounded::<_, _, { limits::TYPED_ROWS }>")]
    pub values: Vec<i64>,
}

impl Weights {
    pub fn summary(&self) -> WeightsSummary {
        let total: i128 = self.values.iter().copied().map(i128::from).sum();
        WeightsSummary {
            count: self.values.len(),
            zeros: self.values.iter().filter(|weight| **weight == 0).count(),
            sum: unit(self.scale) * BigInt::from(total),
            digest: envelope::digest(&("hs weights", self.scale, &self.values)).into(),
        }
    }
}

/// What tells one list of weights from another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WeightsSummary {
    /// How many there are.
    pub count: usize,
    /// How many are zero, and so leave their row out.
    pub zeros: usize,
    /// Their sum.
    pub sum: BigRational,
    /// The BLAKE3 hash of `["hs weights", scale, [scaled weights]]` in CBOR.
    pub digest: Fingerprint,
}

impl Serialize for WeightsSummary {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let mut members = serializer.serialize_struct("WeightsSummary", 4)?;
        members.serialize_field("count", &self.count)?;
        members.serialize_field("zeros", &self.zeros)?;
        members.serialize_field("sum", &Number::from(self.sum.clone()))?;
        members.serialize_field("digest", &self.digest.to_string())?;
        members.end()
    }
}
