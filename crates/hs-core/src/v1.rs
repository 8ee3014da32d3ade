//! The one body that differs in format version 1.

use std::io::Read;

use crate::{Error, KeyInfo, Scheme, envelope::Header};

/// An evaluation key's info and part, and the part of the verifying key if it carries that.
type Body<S> = (KeyInfo, <S as Scheme>::Evaluation, Option<<S as Scheme>::Verifying>);

/// Reads an evaluation key, which in this version carries no verifying key.
pub(crate) fn evaluation_key<S: Scheme>(
    header: &Header,
    reader: impl Read,
) -> Result<Body<S>, Error> {
    let (info, material) = header.read_body(reader)?;
    Ok((info, material, None))
}
