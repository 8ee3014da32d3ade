/// Why a sampler, transform or packing refused its input.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A Gaussian's width is out of range.
    #[error("a Gaussian's width must be above 0 and at most 2^48, not {0}")]
    Width(f64),
    /// A Gaussian's centre is out of range. It may be secret, so it is not reported.
    #[error("a Gaussian's centre must be a number below 2^51 in magnitude")]
    Centre,
    /// A ring degree is not supported.
    #[error("the ring degree must be a power of two up to 2^20, not {0}")]
    Degree(usize),
    /// The bits per value do not suit the integer type.
    #[error("values take 1 to {most} bits each, not {bits}")]
    Bits {
        /// The bits asked for.
        bits: u32,
        /// The size of the type.
        most: u32,
    },
    /// A value is too large to pack.
    #[error("a value needs {needed} bits, but the packing has {bits}")]
    Overflow {
        /// The bits that the largest value needs.
        needed: u32,
        /// The bits asked for.
        bits: u32,
    },
    /// Packed bytes have the wrong length.
    #[error("{bytes} bytes are not the packing of {count} values of {bits} bits")]
    Length {
        /// The length found.
        bytes: usize,
        /// The number of values expected.
        count: usize,
        /// The bits per value.
        bits: u32,
    },
    /// The unused bits of the last packed byte are not zero.
    #[error("the padding after the packed values is not zero")]
    Padding,
}
