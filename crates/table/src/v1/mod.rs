//! Files of format version 1, which become today's types as they are read.
//!
//! In that version a list could end early, where its last items were not recorded.

mod plan;

use std::io::Read;

use hs_core::Fingerprint;
use hs_core::envelope::Header;
use hs_core::implement::Part;
use hs_query::Schema;
use serde::{Deserialize, Serialize};

pub use self::plan::{Ending, function_plan, is_old, query_plan};
use crate::error::Result;
use crate::list::AtMost;
use crate::manifest::{Edits, Headings, Manifest};
use crate::plan::Outcome;
use crate::proof::Body;
use crate::wording::Wording;

/// The body of a file of version 1, which is `New` today.
pub trait Old<New>: Part {
    fn upgrade(self) -> Result<New>;
}

/// Reads a file by its version. The header that it returns is of today's.
pub fn read<O: Old<New>, New: Part>(mut file: impl Read) -> Result<(Header, New)> {
    let header = Header::read(&mut file)?;
    let body = match header.version {
        1 => header.read_body::<O>(file)?.upgrade()?,
        _ => header.read_body(file)?,
    };
    Ok((Header::new(&header.scheme, &header.kind, header.key), body))
}

/// A manifest. The signer signed this very encoding.
#[derive(Serialize, Deserialize)]
pub struct Described(
    String,
    Headings,
    usize,
    usize,
    #[serde(default, skip_serializing_if = "Option::is_none")] Option<(usize, Option<u32>)>,
    #[serde(default, skip_serializing_if = "Option::is_none")] Option<Schema>,
);

impl Described {
    pub fn of(manifest: &Manifest) -> Described {
        let Manifest { dataset, columns, rows, skipped, edits, schema, .. } = manifest.clone();
        let edits = edits.map(|edits| (edits.left_out, edits.rounded));
        Described(dataset, AtMost(columns), rows, skipped, edits, schema)
    }

    fn manifest(self) -> Result<Manifest> {
        let Described(dataset, AtMost(columns), rows, skipped, edits, schema) = self;
        let edits = edits.map(|(left_out, rounded)| Edits { left_out, rounded });
        let (name_use, signed_at, place) = (None, None, Default::default());
        Manifest { dataset, columns, rows, skipped, edits, schema, name_use, signed_at, place }
            .checked()
    }
}

/// The manifest that opens the body of a signed table or of a proof.
pub fn first_manifest(body: &[u8]) -> Option<Manifest> {
    ciborium::from_reader::<Described, _>(body.get(1..)?).ok()?.manifest().ok()
}

/// A question's text, its columns and the digest of its weights. With no columns it is a query.
type Words = (String, AtMost<String, 3>, Option<Fingerprint>);

fn wording((text, AtMost(columns), weights): Words) -> Wording {
    match columns[..] {
        [] => Wording::SpelledQuery(text),
        _ => Wording::Function { function: text, columns, weights },
    }
}

/// A proof about a typed table.
pub type TypedProof<C, W> = (Described, Outcome, C, W, Words);

impl<C: Part, W: Part> Old<Body<C, W>> for TypedProof<C, W> {
    fn upgrade(self) -> Result<Body<C, W>> {
        let (described, outcome, certificate, witness, words) = self;
        let part = (described.manifest()?, certificate);
        Ok(Body::lone(part, outcome, vec![witness], Some(wording(words))))
    }
}

#[cfg(feature = "full")]
pub use full::{PreparedBody, SignedBody, ValuesProof};

/// The files that a verifier of typed tables never meets.
#[cfg(feature = "full")]
mod full {
    use hs_core::wire::{Bytes, Integer};

    use super::*;
    use crate::function::{Fraction, StoredWeights};
    use crate::limits;
    use crate::prepared::{self, Form};

    type PerSum<T> = AtMost<T, { limits::SUMS }>;

    /// A signed table: its manifest, its cells, its certificate and its signatures.
    pub type SignedBody<A, B, C> = (Described, A, B, C);

    impl<A: Part, B: Part, C: Part> Old<(Manifest, A, B, C)> for SignedBody<A, B, C> {
        fn upgrade(self) -> Result<(Manifest, A, B, C)> {
            Ok((self.0.manifest()?, self.1, self.2, self.3))
        }
    }

    /// A proof about a table that is signed value by value.
    #[derive(Serialize, Deserialize)]
    pub struct ValuesProof<C, W>(
        Described,
        PerSum<Integer>,
        C,
        PerSum<W>,
        #[serde(default, skip_serializing_if = "Option::is_none")] Option<Words>,
    );

    impl<C: Part, W: Part> Old<Body<C, W>> for ValuesProof<C, W> {
        fn upgrade(self) -> Result<Body<C, W>> {
            let ValuesProof(described, sums, certificate, witnesses, words) = self;
            let part = (described.manifest()?, certificate);
            Ok(Body::lone(part, Outcome::Outputs(sums), witnesses.0, words.map(wording)))
        }
    }

    /// The last fraction is a divisor, which follows from the rest.
    type Finish =
        (String, AtMost<String, 3>, Option<StoredWeights>, usize, PerSum<Fraction>, Fraction);

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    pub enum PreparedBody {
        Programs(Headings, Box<Finish>, PerSum<(usize, Bytes)>),
        Key(Headings, usize, Words, Option<(u32, Vec<i64>)>, Bytes),
    }

    impl Old<prepared::Body> for PreparedBody {
        fn upgrade(self) -> Result<prepared::Body> {
            Ok(match self {
                PreparedBody::Programs(columns, finish, programs) => {
                    let (function, arguments, weights, rows, factors, _) = *finish;
                    let finish = (function, arguments, weights, rows, factors).try_into()?;
                    (columns, rows, Form::Programs(Box::new(finish), programs))
                }
                PreparedBody::Key(columns, rows, words, weights, key) => {
                    let weights =
                        weights.map(|(scale, values)| crate::function::Weights { scale, values });
                    (columns, rows, Form::Key(wording(words), weights, key))
                }
            })
        }
    }
}
