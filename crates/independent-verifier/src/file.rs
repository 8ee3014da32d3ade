//! The envelope, and reading the CBOR inside it.

use ciborium::Value;
use num_bigint::BigInt;

use crate::{Checked, require};

pub const SHAPE: &str = "shape";

/// `H(context, a, b, …)`.
pub fn hash(context: &str, parts: &[&[u8]]) -> [u8; 32] {
    let mut hasher = blake3::Hasher::new_derive_key(context);
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
    }
    hasher.finalize().into()
}

fn cbor(value: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).expect("a vector takes any CBOR");
    bytes
}

/// The one item that these bytes are the encoding of.
pub fn decode(bytes: &[u8]) -> Checked<Value> {
    let value = ciborium::from_reader(bytes).map_err(|_| "encoding")?;
    require(cbor(&value) == bytes, "encoding")?;
    Ok(value)
}

/// `B(cbor(value))`.
pub fn digest(value: &Value) -> [u8; 32] {
    blake3::hash(&cbor(value)).into()
}

/// An integer of any size.
pub fn integer(integer: &BigInt) -> Value {
    Value::Bytes(integer.to_signed_bytes_be())
}

pub fn map<const N: usize>(fields: [(&str, Value); N]) -> Value {
    Value::Map(fields.map(|(name, value)| (name.into(), value)).into())
}

pub struct File {
    pub version: u64,
    pub scheme: String,
    pub fingerprint: [u8; 32],
    body: Value,
}

impl File {
    pub fn read(bytes: &[u8], expected_kind: &str) -> Checked<Self> {
        let value = decode(bytes)?;
        let [magic, version, scheme, kind, fingerprint, body, checksum] = Item(&value).tuple()?;
        require(magic.text()? == "hs" && [1, 2].map(Value::from).contains(version.0), "version")?;
        require(kind.text()? == expected_kind, "kind")?;
        let file = Self {
            version: if *version.0 == 1.into() { 1 } else { 2 },
            scheme: scheme.text()?.into(),
            fingerprint: *fingerprint.array()?,
            body: body.0.clone(),
        };
        let head = &bytes[..bytes.len() - cbor(body.0).len() - cbor(checksum.0).len()];
        let digest = hash("hs 1 checksum", &[head, &body.digest()]);
        require(*checksum.bytes()? == digest[..16], "checksum")?;
        Ok(file)
    }

    pub fn body(&self) -> Item<'_> {
        Item(&self.body)
    }
}

/// Any part of a file.
#[derive(Clone, Copy)]
pub struct Item<'a>(pub &'a Value);

impl<'a> Item<'a> {
    pub fn digest(self) -> [u8; 32] {
        digest(self.0)
    }

    /// `cbor([text, self])`.
    pub fn after(self, text: &str) -> Vec<u8> {
        cbor(&Value::Array(vec![text.into(), self.0.clone()]))
    }

    /// The name under which this manifest of version 2 was signed. `docs/cddl/cli.cddl` has both forms.
    pub fn signed_name(self) -> Checked<Vec<u8>> {
        let [dataset, columns, rows, skipped, edits, schema, name_use, signed_at] = self.tuple()?;
        if name_use.unless_null().or(signed_at.unless_null()).is_some() {
            require(name_use.text()? != "again", "name use")?;
            return Ok(self.after("hs 2 table"));
        }
        let edits =
            Value::Array(edits.fields(["left-out", "rounded"])?.map(|it| it.0.clone()).into());
        let items = [dataset, columns, rows, skipped, Item(&edits), schema];
        Ok(Item(&Value::Array(items.map(|it| it.0.clone()).into())).after("hs table"))
    }

    pub fn text(self) -> Checked<&'a str> {
        self.0.as_text().ok_or(SHAPE)
    }

    pub fn bytes(self) -> Checked<&'a [u8]> {
        self.0.as_bytes().map(Vec::as_slice).ok_or(SHAPE)
    }

    pub fn array<const N: usize>(self) -> Checked<&'a [u8; N]> {
        self.bytes()?.try_into().map_err(|_| SHAPE)
    }

    pub fn big_integer(self) -> Checked<BigInt> {
        let integer = BigInt::from_signed_bytes_be(self.bytes()?);
        require(integer.to_signed_bytes_be() == self.bytes()?, "encoding")?;
        Ok(integer)
    }

    pub fn unless_null(self) -> Option<Self> {
        (!self.0.is_null()).then_some(self)
    }

    pub fn list<T>(self, read: impl Fn(Self) -> Checked<T>) -> Checked<Vec<T>> {
        self.0.as_array().ok_or(SHAPE)?.iter().map(Item).map(read).collect()
    }

    pub fn tuple<const N: usize>(self) -> Checked<[Self; N]> {
        self.list(Ok)?.try_into().map_err(|_| SHAPE)
    }

    /// One field of a map in a key, whose fingerprint fixes the rest.
    pub fn field(self, name: &str) -> Checked<Self> {
        let entry = self.0.as_map().ok_or(SHAPE)?.iter().find(|(key, _)| *key == name.into());
        entry.map(|(_, value)| Item(value)).ok_or(SHAPE)
    }

    /// The fields of a map in a proof, which must have exactly these, in this order.
    pub fn fields<const N: usize>(self, names: [&str; N]) -> Checked<[Self; N]> {
        let map = self.0.as_map().ok_or(SHAPE)?;
        require(map.iter().map(|(key, _)| key.as_text()).eq(names.map(Some)), SHAPE)?;
        Ok(std::array::from_fn(|i| Item(&map[i].1)))
    }

    /// The number in a field of a map.
    pub fn number<T: TryFrom<i128>>(self, name: &str) -> Checked<T> {
        self.field(name)?.integer()
    }

    pub fn integer<T: TryFrom<i128>>(self) -> Checked<T> {
        i128::from(self.0.as_integer().ok_or(SHAPE)?).try_into().map_err(|_| SHAPE)
    }

    pub fn boolean(self) -> Checked<bool> {
        self.0.as_bool().ok_or(SHAPE)
    }

    /// The name and the content of a choice: a map of one field, or a name alone, which holds null.
    pub fn choice(self) -> Checked<(&'a str, Self)> {
        match self.0 {
            Value::Text(name) => Ok((name.as_str(), Item(&Value::Null))),
            Value::Map(map) if map.len() == 1 => Ok((Item(&map[0].0).text()?, Item(&map[0].1))),
            _ => Err(SHAPE),
        }
    }
}
