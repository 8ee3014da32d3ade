//! How keys and datasets are described, in words and in JSON.

use hs_core::{FunctionClass, Security};
pub use hs_table::caveat;
use hs_table::{
    ColumnDescription, Dataset, Fingerprint, Heading, KeyInfo, Kind, Limits, Manifest, NameUse,
    Place, Prepared, Preset, Proof, Schema,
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

/// Each dataset that `proof` is about, and how recent they all are.
pub fn proof_fields(proof: &Proof) -> Fields {
    let mut fields = sources_fields(proof.datasets());
    fields.extend(proof.as_of().map(|time| ("as of", time.to_string())));
    fields
}

/// Each dataset, with its signer if there are several. Those of one table show their columns once.
pub fn sources_fields(datasets: &[Dataset]) -> Fields {
    let (mut fields, has_signers) =
        (Fields::new(), datasets.iter().any(|it| it.key != datasets[0].key));
    for (index, Dataset { table, key, manifest, fingerprint, parts, .. }) in
        datasets.iter().enumerate()
    {
        let mut own = dataset_fields(manifest, *fingerprint);
        let is_later = index > 0 && datasets[index - 1].table == *table;
        own.retain(|(name, _)| {
            *name != "part" && !(is_later && matches!(*name, "columns" | "ranges"))
        });
        let more = [
            (is_later || *table != manifest.dataset).then(|| ("in table", table.clone())),
            has_signers.then(|| ("signer", key.to_string())),
            (*parts > 1).then(|| ("parts", parts.to_string())),
        ];
        own.splice(1..1, more.into_iter().flatten());
        fields.extend(own);
    }
    fields
}

/// The members of its first dataset, `sources`, which has every dataset, and `as_of`.
pub fn proof_json(proof: &Proof) -> Value {
    let sources = Value::from_iter(proof.datasets().iter().map(source_json));
    let all = json!({ "sources": sources, "as_of": proof.as_of().map(|time| time.to_string()) });
    merged([dataset_json(proof.manifest(), proof.fingerprint()), all])
}

/// A dataset that a query reads.
pub fn source_json(Dataset { table, key, manifest, fingerprint, parts, .. }: &Dataset) -> Value {
    let named = json!({ "table": table, "key": key.to_string(), "parts": parts });
    merged([named, dataset_json(manifest, *fingerprint)])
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
