//! The encoding of a result.

use std::io::{Read, Write};

use num_bigint::BigInt;

use crate::{
    Encoding, Error,
    envelope::{self, kind},
    wire::Integer,
};

/// A result, as [`Scheme::eval`](crate::Scheme::eval) returns it: one integer for each output.
///
/// ```
/// use hs_core::{BigInt, Encoding};
///
/// let result = vec![BigInt::from(-3), BigInt::from(1) << 300];
/// assert_eq!(Vec::<BigInt>::from_bytes(&result.to_bytes())?, result);
/// # Ok::<(), hs_core::Error>(())
/// ```
impl Encoding for Vec<BigInt> {
    fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        let outputs: Vec<_> = self.iter().cloned().map(Integer).collect();
        envelope::write_keyless(writer, kind::RESULT, &outputs)
    }

    fn read_from(reader: impl Read) -> Result<Self, Error> {
        let outputs: Vec<Integer> = envelope::read_keyless(reader, kind::RESULT)?;
        Ok(outputs.into_iter().map(|output| output.0).collect())
    }
}
