//! What can be shown of a file, as dictionaries. None of it is a secret.

use hs_table::{
    Dataset, Fingerprint, Heading, KeyInfo, Kind, Manifest, NameUse, Proof, Schema, kind,
};
use pyo3::prelude::*;

use crate::answer::Value;
use crate::file::Object;

#[derive(IntoPyObject)]
pub struct Facts {
    kind: &'static str,
    scheme: String,
    key_fingerprint: String,
    key: Option<Key>,
    sources: Vec<Source>,
    /// What a proof says that it answers.
    question: Option<String>,
}

impl Facts {
    pub fn of(object: &Object, scheme: &str, key: Fingerprint) -> Facts {
        let bare = |kind| Facts {
            kind,
            scheme: scheme.to_owned(),
            key_fingerprint: key.to_string(),
            key: None,
            sources: Vec::new(),
            question: None,
        };
        let of_key = |kind, info| Facts { key: Some(Key::of(scheme, info)), ..bare(kind) };
        let of_proof = |kind, proof: &Proof| {
            let source = |it: &Dataset| Source {
                table: it.table.clone(),
                parts: it.parts,
                ..Source::of(&it.manifest, it.fingerprint, it.key)
            };
            let sources = proof.datasets().iter().map(source).collect();
            Facts { sources, question: proof.wording().map(ToString::to_string), ..bare(kind) }
        };
        match object {
            Object::SigningKey(key) => of_key(kind::SIGNING_KEY, key.info()),
            Object::EvaluationKey(key) => of_key(kind::EVALUATION_KEY, key.info()),
            Object::VerifyingKey(key) => of_key(kind::VERIFYING_KEY, key.info()),
            Object::SignedTable(table) => {
                let sources = vec![Source::of(table.manifest(), table.fingerprint(), key)];
                Facts { sources, ..bare(kind::SIGNED_TABLE) }
            }
            Object::Proof(proof) => of_proof(kind::TABLE_PROOF, proof),
            Object::Bundle(bundle) => {
                let key = Some(Key::of(scheme, bundle.keys()[0].info()));
                Facts { key, ..of_proof(kind::BUNDLE, bundle.proof()) }
            }
        }
    }
}

#[derive(IntoPyObject)]
struct Key {
    preset: String,
    security: String,
    security_bits: u32,
    caveat: Option<String>,
    max_values: usize,
}

impl Key {
    fn of(scheme: &str, info: &KeyInfo) -> Key {
        Key {
            preset: format!("{scheme}/{}", info.preset()),
            security: info.security().to_string(),
            security_bits: info.security().bits(),
            caveat: hs_table::caveat(scheme, info),
            max_values: info.limits().max_values(),
        }
    }
}

#[derive(IntoPyObject)]
struct Source {
    table: String,
    key: String,
    parts: usize,
    dataset: String,
    part: usize,
    count: usize,
    columns: Vec<Column>,
    fingerprint: String,
    signed_at: Option<String>,
    signed_again: bool,
    skipped: usize,
    left_out: Option<usize>,
    rounded_to: Option<u32>,
}

impl Source {
    fn of(table: &Manifest, signing: Fingerprint, key: Fingerprint) -> Source {
        Source {
            table: table.dataset.clone(),
            key: key.to_string(),
            parts: 1,
            dataset: table.dataset.clone(),
            part: table.place.index,
            count: table.rows,
            columns: match &table.schema {
                Some(schema) => Column::typed(schema),
                None => table.columns.iter().map(Column::of_numbers).collect(),
            },
            fingerprint: signing.to_string(),
            signed_at: table.signed_at.map(|time| time.to_string()),
            signed_again: table.name_use == Some(NameUse::Again),
            skipped: table.skipped,
            left_out: table.edits.map(|edits| edits.left_out),
            rounded_to: table.edits.and_then(|edits| edits.rounded),
        }
    }
}

#[derive(IntoPyObject)]
pub struct Column {
    name: String,
    holds: &'static str,
    places: u32,
    nullable: bool,
    unique: bool,
    range: Option<[Value; 2]>,
    labels: Option<Vec<String>>,
}

impl Column {
    fn of_numbers(heading: &Heading) -> Column {
        Column {
            name: heading.name.clone(),
            holds: "numbers",
            places: heading.scale,
            nullable: false,
            unique: false,
            range: None,
            labels: None,
        }
    }

    pub fn typed(schema: &Schema) -> Vec<Column> {
        let columns = schema.columns().iter().zip(schema.headings());
        let described = columns.map(|(column, (name, places))| {
            let end = |end| Value::of(&column.kind.value(Some(end)).into());
            let range = || Some([column.min, column.max].map(end));
            let (holds, range, labels) = match &column.kind {
                Kind::Number(_) => ("numbers", range(), None),
                Kind::Category(labels) => ("public labels", None, Some(labels.clone())),
                Kind::Text => ("hidden labels", None, None),
                Kind::Boolean => ("booleans", None, None),
                Kind::Date => ("dates", range(), None),
                Kind::Timestamp | Kind::FineTimestamp => ("times", range(), None),
            };
            let (nullable, unique) = (column.nullable, column.unique);
            Column { name: name.to_owned(), holds, places, nullable, unique, range, labels }
        });
        described.collect()
    }
}
