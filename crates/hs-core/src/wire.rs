//! Serde types that become CBOR byte strings. A plain `Vec<u8>` would become an array of integers.

use std::fmt;

use num_bigint::BigInt;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use zeroize::Zeroize;

/// A byte string of any length. Decoding allocates only as the bytes arrive.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Zeroize)]
pub struct Bytes(pub Vec<u8>);

/// A byte string of exactly `N` bytes, for `N` up to 4,096.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Zeroize)]
pub struct ByteArray<const N: usize>(pub [u8; N]);

/// An integer of any size, as its shortest big-endian two's complement bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Integer(pub BigInt);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl de::Visitor<'_> for Visitor {
            type Value = Bytes;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a byte string")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Bytes, E> {
                Ok(Bytes(bytes.to_vec()))
            }

            fn visit_byte_buf<E>(self, bytes: Vec<u8>) -> Result<Bytes, E> {
                Ok(Bytes(bytes))
            }
        }

        // ciborium's `deserialize_bytes` fails above 4,096 bytes.
        deserializer.deserialize_byte_buf(Visitor)
    }
}

impl<const N: usize> Serialize for ByteArray<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de, const N: usize> Deserialize<'de> for ByteArray<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor<const N: usize>;

        impl<const N: usize> de::Visitor<'_> for Visitor<N> {
            type Value = ByteArray<N>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{N} bytes")
            }

            fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Self::Value, E> {
                bytes.try_into().map(ByteArray).map_err(|_| E::invalid_length(bytes.len(), &self))
            }
        }

        const { assert!(N <= 4096, "ciborium borrows at most 4,096 bytes; use `Bytes`") };
        deserializer.deserialize_bytes(Visitor)
    }
}

impl Serialize for Integer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0.to_signed_bytes_be())
    }
}

impl<'de> Deserialize<'de> for Integer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Spare room and a reversed copy would bring a hostile integer to five times its size.
        let Bytes(mut bytes) = Bytes::deserialize(deserializer)?;
        bytes.shrink_to_fit();
        bytes.reverse();
        Ok(Self(BigInt::from_signed_bytes_le(&bytes)))
    }
}

/// For `#[serde(deserialize_with)]`: a list of at most `MAX` items. Use it where an item can take
/// far more memory than its encoding.
pub fn bounded<'de, D, T, const MAX: usize>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    struct Visitor<T>(usize, Vec<T>);

    impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Visitor<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "a list of at most {} items", self.0)
        }

        fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut list: A) -> Result<Vec<T>, A::Error> {
            while let Some(item) = list.next_element()? {
                if self.1.len() == self.0 {
                    return Err(de::Error::invalid_length(self.0 + 1, &self));
                }
                self.1.push(item);
            }
            Ok(self.1)
        }
    }

    deserializer.deserialize_seq(Visitor(MAX, Vec::new()))
}
