//! How keys and datasets are described, in words and in JSON.

use hs_core::{Fingerprint, KeyInfo, Limits, Security};
use serde_json::{Value, json};

use crate::manifest::Manifest;
use crate::{presets, terminal};

pub fn bytes(count: u64) -> String {
    indicatif::DecimalBytes(count).to_string()
}

/// Adds the members of one JSON object to another.
pub fn merged(mut object: Value, more: Value) -> Value {
    if let (Value::Object(object), Value::Object(more)) = (&mut object, more) {
        object.extend(more);
    }
    object
}

pub fn dataset_fields(manifest: &Manifest, signing: Fingerprint) -> Vec<(&'static str, String)> {
    let columns = manifest.columns.iter().map(|c| format!("{} (scale {})", c.name, c.scale));
    vec![
        ("dataset", manifest.dataset.clone()),
        ("columns", columns.collect::<Vec<_>>().join(", ")),
        ("count", manifest.rows.to_string()),
        ("skipped", manifest.skipped.to_string()),
        ("fingerprint", signing.to_string()),
    ]
}

pub fn dataset_json(manifest: &Manifest, signing: Fingerprint) -> Value {
    json!({
        "dataset": manifest.dataset,
        "columns": manifest.column_names(),
        "scales": manifest.columns.iter().map(|column| column.scale).collect::<Vec<_>>(),
        "count": manifest.rows,
        "skipped": manifest.skipped,
        "fingerprint": signing.to_string(),
    })
}

pub fn limits(limits: &Limits) -> String {
    let (min, max) = limits.range().into_inner();
    let range = match (min, max) {
        (i64::MIN, i64::MAX) => "of 64 bits".into(),
        _ => format!("from {min} to {max}"),
    };
    let mut parts = vec![
        format!("{} values {range}", limits.max_values()),
        format!("degree {}", limits.degree()),
        format!("width {}", limits.width()),
        terminal::counted(limits.outputs(), "output"),
    ];
    parts.extend(limits.max_coefficient().map(|most| format!("coefficients up to {most}")));
    parts.extend(limits.noise_bits().map(|bits| format!("{bits} noise bits")));
    parts.join(", ")
}

pub fn limits_json(limits: &Limits) -> Value {
    json!({
        "max_values": limits.max_values(),
        "min": limits.range().start(),
        "max": limits.range().end(),
        "degree": limits.degree(),
        "width": limits.width(),
        "outputs": limits.outputs(),
        "max_coefficient": limits.max_coefficient(),
        "noise_bits": limits.noise_bits(),
    })
}

pub fn security_json(security: &Security) -> Value {
    json!({ "security": security.to_string(), "security_bits": security.bits() })
}

pub fn caveat(scheme: &str, info: &KeyInfo) -> Option<String> {
    presets::find(&format!("{scheme}/{}", info.preset())).ok()?.description.caveat
}

/// Says on standard error when a key's parameters are insecure or carry a caveat.
pub fn warn(scheme: &str, info: &KeyInfo) {
    let insecure = (info.security().bits() == 0).then(|| info.security().to_string());
    for warning in insecure.into_iter().chain(caveat(scheme, info)) {
        terminal::message(format_args!("warning: {scheme}/{}: {warning}", info.preset()));
    }
}
