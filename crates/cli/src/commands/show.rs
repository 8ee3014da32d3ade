//! How keys and datasets are described, in words and in JSON.

use hs_core::{FunctionClass, Security};
pub use hs_table::caveat;
use hs_table::{
    ColumnDescription, Fingerprint, Heading, KeyInfo, Kind, Limits, Manifest, NameUse, Place,
    Prepared, Preset, Proof, Schema,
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

/// A prepared verifier records no types, so a scale of 0 may be that of labels or dates.
pub fn prepared_fields(prepared: &Prepared) -> Fields {
    let column = |column: &Heading| match column.scale {
        0 => column.name.clone(),
        scale => format!("{} (scale {scale})", column.name),
    };
    let columns: Vec<_> = prepared.columns().iter().map(column).collect();
    vec![("columns", columns.join(", ")), ("count", prepared.rows().to_string())]
}

fn shape_fields(columns: &[Heading], rows: usize) -> Fields {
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

pub fn schema_fields(schema: &Schema) -> Fields {
    let (mut columns, mut ranges) = (Vec::new(), Vec::new());
    for column in schema.columns() {
        let holds = match &column.kind {
            Kind::Number(scale) => format!("scale {scale}"),
            Kind::Category(labels) => counted(labels.len(), "public label"),
            Kind::Text => "hidden labels".into(),
            Kind::Boolean => "true or false".into(),
            Kind::Date => "dates".into(),
            Kind::Timestamp => "dates with times".into(),
            Kind::FineTimestamp => "dates with times to the microsecond".into(),
        };
        let nulls = if column.nullable { ", NULLs allowed" } else { "" };
        let unique = if column.unique { ", unique" } else { "" };
        columns.push(format!("{} ({holds}{nulls}{unique})", column.name));
        if !matches!(column.kind, Kind::Category(_) | Kind::Text | Kind::Boolean) {
            let [min, max] = [column.min, column.max].map(|end| column.kind.value(Some(end)));
            ranges.push(format!("{}={min}..{max}", column.name));
        }
    }
    let ranges = (!ranges.is_empty()).then(|| ("ranges", ranges.join(", ")));
    let count = ("count", schema.rows().to_string());
    [("columns", columns.join(", "))].into_iter().chain(ranges).chain([count]).collect()
}

fn schema_json(schema: &Schema) -> Value {
    schema.columns().iter().map(|column| json!(ColumnDescription::from(column))).collect()
}

/// A table that was signed first and alone has none.
fn part_field(place: &Place) -> Option<(&'static str, String)> {
    let last = place.batch.map(|it| format!(", signed together with the others up to {}", it.last));
    let text = format!("{} (the first is 0){}", place.index, last.unwrap_or_default());
    (*place != Place::default()).then_some(("part", text))
}

/// `hs sign --after` reads it back.
fn part_json(place: &Place) -> Value {
    let after = place.after.map(|signing| signing.to_string());
    json!({ "index": place.index, "after": after, "may_be_last": place.may_be_last() })
}

pub fn dataset_fields(manifest: &Manifest, signing: Fingerprint) -> Fields {
    let mut fields = vec![("dataset", manifest.dataset.clone())];
    fields.extend(match &manifest.schema {
        Some(schema) => schema_fields(schema),
        None => shape_fields(&manifest.columns, manifest.rows),
    });
    fields.push(("skipped", manifest.skipped.to_string()));
    match manifest.edits {
        None => fields.push(("left out", "not recorded, nor is any rounding".into())),
        Some(edits) => {
            fields.push(("left out", counted(edits.left_out, "data line")));
            let places = edits.rounded.map(|places| counted(places as usize, "decimal place"));
            fields.extend(places.map(|places| ("rounded", format!("to {places} in signing"))));
        }
    }
    fields.extend(part_field(&manifest.place));
    fields.extend(manifest.signed_at.map(|time| ("signed at", time.to_string())));
    if manifest.name_use == Some(NameUse::Again) {
        fields.push((
            "signed",
            "again under this name, so it verifies only with --fingerprint".into(),
        ));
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
        "signed_at": manifest.signed_at.map(|time| time.to_string()),
        "name_use": manifest.name_use,
        "part": part_json(&manifest.place),
        "fingerprint": signing.to_string(),
        "schema": manifest.schema.as_ref().map(schema_json),
    });
    merged([signed, shape_json(&manifest.columns, manifest.rows)])
}

/// Each table that `proof` is about.
pub fn proof_fields(proof: &Proof) -> Fields {
    let tables = proof.manifests().iter().zip(proof.fingerprints());
    tables.flat_map(|(manifest, &signing)| dataset_fields(manifest, signing)).collect()
}

/// The members of its first table, and `sources`, which has every table.
pub fn proof_json(proof: &Proof) -> Value {
    let tables = proof.manifests().iter().zip(proof.fingerprints());
    let sources =
        tables.map(|(manifest, &signing)| source_json(manifest, signing, proof.key_fingerprint()));
    let sources = json!({ "sources": Value::from_iter(sources) });
    merged([dataset_json(proof.manifest(), proof.fingerprint()), sources])
}

/// A table that a query reads, and calls by the name of its dataset.
pub fn source_json(manifest: &Manifest, signing: Fingerprint, key: Fingerprint) -> Value {
    let named = json!({ "table": manifest.dataset, "key": key.to_string() });
    merged([named, dataset_json(manifest, signing)])
}

pub fn limits(scheme: &str, limits: &Limits) -> String {
    let (min, max) = limits.range().into_inner();
    let range = match (min, max) {
        (i64::MIN, i64::MAX) => "of 64 bits".into(),
        _ => format!("from {min} to {max}"),
    };
    match Preset::of_scheme(scheme) {
        Ok(preset) if preset.is_typed() => {
            return format!("any query on {} rows, with numbers {range}", limits.max_values());
        }
        Ok(preset) if preset.description().class == FunctionClass::Linear => {
            return format!("linear functions of {} values {range}", limits.max_values());
        }
        _ => {}
    }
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

/// Says on standard error when a key's parameters are insecure or carry a caveat.
pub fn warn(scheme: &str, info: &KeyInfo) {
    let insecure = (info.security().bits() == 0).then(|| info.security().to_string());
    for warning in insecure.into_iter().chain(caveat(scheme, info)) {
        message(format_args!("warning: {scheme}/{}: {warning}", info.preset()));
    }
}
