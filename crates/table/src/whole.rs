//! A prepared verifier that holds the key and the question, where no work can be done ahead.

use std::io::{Read, Write};

use hs_core::envelope::Header;
use hs_core::wire::Bytes;
use hs_core::{Encoding, Error};
use hs_reader::Column;

use crate::claim::Claim;
use crate::kind::TABLE_PREPARED;
use crate::limits;
use crate::list::AtMost;
use crate::manifest::Heading;
use crate::question::Question;

pub struct Whole {
    pub header: Header,
    pub columns: Vec<Heading>,
    pub rows: usize,
    pub claim: Claim,
    pub weights: Option<Column>,
    /// The file of the verifying key.
    pub key: Bytes,
}

type Columns = AtMost<(String, u32), { limits::COLUMNS }>;
type Body = (Columns, usize, Claim, Option<(u32, AtMost<i64, { limits::ROWS }>)>, Bytes);

impl Whole {
    pub fn question(&self) -> crate::Result<Question> {
        Ok(match self.claim.question()? {
            Question::Function(call) => call.weighted(self.weights.clone()).into(),
            query => query,
        })
    }
}

impl Encoding for Whole {
    fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        let Whole { header, columns, rows, claim, weights, key } = self;
        let columns: Vec<_> = columns.iter().map(|column| (&column.name, column.scale)).collect();
        let weights = weights.as_ref().map(|weights| (weights.scale, &weights.values));
        header.write(writer, &(columns, rows, claim, weights, key))
    }

    fn read_from(mut reader: impl Read) -> Result<Self, Error> {
        let header = Header::read(&mut reader)?;
        header.expect(&header.scheme, TABLE_PREPARED)?;
        let (AtMost(columns), rows, claim, weights, key): Body = header.read_body(reader)?;
        let columns = columns.into_iter().map(|(name, scale)| Heading { name, scale }).collect();
        let weights = weights.map(|(scale, AtMost(values))| Column::new("w", scale, values));
        Ok(Whole { header, columns, rows, claim, weights, key })
    }
}
