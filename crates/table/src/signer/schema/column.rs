//! A column in words, as a schema's file and `hs inspect --json` have it.

use std::ops::Not;

use hs_query::{Cells, Column, Kind};
use hs_text::quoted;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::bad;
use crate::error::Result;
use crate::signer::range::Range;

/// All that a signed schema says of a column, in a form for TOML and JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ColumnDescription {
    name: String,
    #[serde(rename = "type")]
    holds: Type,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    places: Option<u32>,
    #[serde(default, skip_serializing_if = "Not::not")]
    microseconds: bool,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "range_end")]
    min: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "range_end")]
    max: Option<String>,
    #[serde(default)]
    nullable: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    unique: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    labels: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Type {
    Number,
    Text,
    Category,
    Boolean,
    Date,
    Timestamp,
}

/// An end is written as text, which keeps every digit. People leave the quotes out.
fn range_end<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Some(match toml::Value::deserialize(deserializer)? {
        toml::Value::String(text) => text,
        toml::Value::Integer(number) => number.to_string(),
        toml::Value::Float(number) => number.to_string(),
        toml::Value::Datetime(date) => date.to_string(),
        _ => return Err(D::Error::custom("min and max are numbers or dates")),
    }))
}

/// The column of this kind about which nothing else is said.
fn plain(name: &str, kind: Kind) -> Column {
    Column::covering(name, kind, &Cells::from(Vec::new()))
}

impl From<&Column> for ColumnDescription {
    fn from(column: &Column) -> ColumnDescription {
        let (holds, places, labels) = match &column.kind {
            Kind::Number(scale) => (Type::Number, Some(*scale), None),
            Kind::Category(labels) => (Type::Category, None, Some(labels.clone())),
            Kind::Text => (Type::Text, None, None),
            Kind::Boolean => (Type::Boolean, None, None),
            Kind::Date => (Type::Date, None, None),
            Kind::Timestamp | Kind::FineTimestamp => (Type::Timestamp, None, None),
        };
        let has_range = matches!(holds, Type::Number | Type::Date | Type::Timestamp);
        let end = |end| has_range.then(|| column.kind.value(Some(end)).to_string());
        ColumnDescription {
            name: column.name.clone(),
            holds,
            places,
            microseconds: column.kind == Kind::FineTimestamp,
            min: end(column.min),
            max: end(column.max),
            nullable: column.nullable,
            unique: column.unique,
            labels,
        }
    }
}

impl ColumnDescription {
    /// It leaves out a range that is the type's.
    pub(super) fn brief(column: &Column) -> ColumnDescription {
        let mut described = ColumnDescription::from(column);
        let usual = plain(&column.name, column.kind.clone());
        if (column.min, column.max) == (usual.min, usual.max) {
            (described.min, described.max) = (None, None);
        }
        described
    }

    pub(super) fn column(&self) -> Result<Column> {
        let mut column = plain(&self.name, self.kind()?);
        (column.nullable, column.unique) = (self.nullable, self.unique);
        if self.min.is_some() || self.max.is_some() {
            let usual = |end| column.kind.value(Some(end)).to_string();
            let range = Range {
                column: self.name.clone(),
                low: self.min.clone().unwrap_or_else(|| usual(column.min)),
                high: self.max.clone().unwrap_or_else(|| usual(column.max)),
            };
            (column.min, column.max) = range.of(&column.kind).map_err(bad)?.into_inner();
        }
        Ok(column)
    }

    fn kind(&self) -> Result<Kind> {
        let fault = |why: &str| Err(bad(format!("column {} {why}", quoted(&self.name))));
        if self.places.is_some() && self.holds != Type::Number {
            return fault("has places, which only the type \"number\" has");
        }
        if self.places > Some(hs_reader::MAX_SCALE) {
            return fault(&format!("has more than {} places", hs_reader::MAX_SCALE));
        }
        if self.microseconds && self.holds != Type::Timestamp {
            return fault("has microseconds, which only the type \"timestamp\" has");
        }
        Ok(match (self.holds, &self.labels) {
            (Type::Category, Some(labels)) => {
                let mut labels: Vec<_> = labels.iter().map(|it| hs_reader::label_of(it)).collect();
                labels.sort_unstable();
                labels.dedup();
                Kind::Category(labels)
            }
            (Type::Category, None) => {
                return fault("needs its labels, or else the type \"text\", which hides them");
            }
            (_, Some(_)) => return fault("has labels, which only the type \"category\" has"),
            (Type::Number, None) => Kind::Number(self.places.unwrap_or(0)),
            (Type::Text, None) => Kind::Text,
            (Type::Boolean, None) => Kind::Boolean,
            (Type::Date, None) => Kind::Date,
            (Type::Timestamp, None) if self.microseconds => Kind::FineTimestamp,
            (Type::Timestamp, None) => Kind::Timestamp,
        })
    }
}
