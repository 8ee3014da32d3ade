//! Files under gzip and zstd.

use std::io::Read;

use flate2::bufread::MultiGzDecoder;

use super::Unpacked;
use crate::error::Error;
use crate::request::Request;

#[derive(Clone, Copy)]
pub enum Codec {
    Gzip,
    Zstd,
}

impl Codec {
    /// What is in `packed`, once that is known to be sound and within the limit.
    pub fn unpack<'a>(
        self,
        packed: &'a [u8],
        request: &Request,
    ) -> Result<Box<dyn Read + 'a>, Error> {
        let name = match self {
            Codec::Gzip => "gzip",
            Codec::Zstd => "zstd",
        };
        Unpacked::new(request).add_all(self.decoder(packed)?, name)?;
        self.decoder(packed)
    }

    fn decoder(self, packed: &[u8]) -> Result<Box<dyn Read + '_>, Error> {
        Ok(match self {
            Codec::Gzip => Box::new(MultiGzDecoder::new(packed)),
            Codec::Zstd => Box::new(zstd::Decoder::with_buffer(packed)?),
        })
    }
}
