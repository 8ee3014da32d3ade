//! Writes `12.0` as `12`, so that readers which expect an integer get one.

use serde::{Serialize, Serializer};

#[derive(Serialize)]
struct Whole(#[serde(serialize_with = "whole_if_exact")] f64);

pub(crate) fn whole_if_exact<S: Serializer>(value: &f64, out: S) -> Result<S::Ok, S::Error> {
    let whole = *value as u64;
    if whole as f64 == *value { out.serialize_u64(whole) } else { out.serialize_f64(*value) }
}

pub(crate) fn whole_if_some<S: Serializer>(value: &Option<f64>, out: S) -> Result<S::Ok, S::Error> {
    value.map(Whole).serialize(out)
}

pub(crate) fn whole_each<S: Serializer>(values: &[f64], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(values.iter().copied().map(Whole))
}
