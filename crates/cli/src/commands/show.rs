//! How keys, datasets and answers are described, in words and in JSON.

use hs_core::Security;
use hs_table::{
    Answer, Claim, Fingerprint, Heading, KeyInfo, Limits, Manifest, Preset, Value as Exact, Weights,
};
use hs_text::counted;
use serde_json::{Value, json};

use crate::terminal::{Fields, message};

/// One JSON object with the members of all these.
pub fn merged(objects: impl IntoIterator<Item = Value>) -> Value {
    let members = objects.into_iter().flat_map(|object| match object {
        Value::Object(members) => members,
        _ => serde_json::Map::new(),
    });
    members.collect()
}

pub fn shape_fields(columns: &[Heading], rows: usize) -> Fields {
    let columns = columns.iter().map(|column| format!("{} (scale {})", column.name, column.scale));
    vec![("columns", columns.collect::<Vec<_>>().join(", ")), ("count", rows.to_string())]
}

pub fn shape_json(columns: &[Heading], rows: usize) -> Value {
    json!({
        "columns": Value::from_iter(columns.iter().map(|column| column.name.as_str())),
        "scales": Value::from_iter(columns.iter().map(|column| column.scale)),
        "count": rows,
    })
}

pub fn dataset_fields(manifest: &Manifest, signing: Fingerprint) -> Fields {
    let mut fields = vec![("dataset", manifest.dataset.clone())];
    fields.extend(shape_fields(&manifest.columns, manifest.rows));
    fields.push(("skipped", manifest.skipped.to_string()));
    match manifest.edits {
        None => fields.push(("left out", "not recorded, nor is any rounding".into())),
        Some(edits) => {
            fields.push(("left out", counted(edits.left_out, "data line")));
            let places = edits.rounded.map(|places| counted(places as usize, "decimal place"));
            fields.extend(places.map(|places| ("rounded", format!("to {places} in signing"))));
        }
    }
    fields.push(("fingerprint", signing.to_string()));
    fields
}

pub fn dataset_json(manifest: &Manifest, signing: Fingerprint) -> Value {
    let signed = json!({
        "dataset": manifest.dataset,
        "skipped": manifest.skipped,
        "left_out": manifest.edits.map(|edits| edits.left_out),
        "rounded_to": manifest.edits.and_then(|edits| edits.rounded),
        "fingerprint": signing.to_string(),
    });
    merged([signed, shape_json(&manifest.columns, manifest.rows)])
}

pub fn answer_json(answer: &Answer) -> Value {
    let mut object = json!({
        "function": answer.function,
        "arguments": answer.columns,
        "value": answer.value.padded(),
        "rounded": answer.value.is_rounded(),
    });
    if let Some(exact) = answer.value.fraction() {
        object["exact"] = exact.into();
    }
    if let Some(Weights { count, zeros, sum, digest, .. }) = &answer.weights {
        let (sum, digest) = (Exact::from(sum.clone()).to_string(), digest.to_string());
        object["weights"] = json!({ "count": count, "zeros": zeros, "sum": sum, "digest": digest });
    }
    object
}

pub fn weights(Weights { count, zeros, sum, digest, .. }: &Weights) -> String {
    format!("count {count} ({zeros} zero), sum {}, digest {digest}", Exact::from(sum.clone()))
}

pub fn claim(claim: &Claim) -> String {
    let weights = claim.weights.map_or(String::new(), |digest| format!(", with weights {digest}"));
    format!("{} of {}{weights}", claim.function, claim.columns.join(", "))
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
        counted(limits.outputs(), "output"),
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

pub fn key_json(scheme: &str, info: &KeyInfo) -> Value {
    let names =
        json!({ "scheme": scheme, "preset": info.preset(), "caveat": caveat(scheme, info) });
    merged([names, security_json(info.security())])
}

pub fn caveat(scheme: &str, info: &KeyInfo) -> Option<String> {
    format!("{scheme}/{}", info.preset()).parse::<Preset>().ok()?.description().caveat.clone()
}

/// Says on standard error when a key's parameters are insecure or carry a caveat.
pub fn warn(scheme: &str, info: &KeyInfo) {
    let insecure = (info.security().bits() == 0).then(|| info.security().to_string());
    for warning in insecure.into_iter().chain(caveat(scheme, info)) {
        message(format_args!("warning: {scheme}/{}: {warning}", info.preset()));
    }
}
