//! Integers at a fixed number of bits each, with one valid encoding.
//!
//! Value `i` takes bits `i·bits..(i + 1)·bits` of the bytes read as one little-endian number.
//! Signed types use two's complement. The unused bits of the last byte are zero.

use crate::Error;

/// An integer type that can be packed: `i16`, `i32`, `i64`, `u32` or `u64`.
pub trait Word: sealed::Word {}

mod sealed {
    pub trait Word: Copy + Default {
        const BITS: u32;
        /// The value, extended to 64 bits.
        fn widen(self) -> u64;
        /// The value whose encoding is the low `bits` bits of `field`.
        fn from_field(field: u64, bits: u32) -> Self;
        /// A number as long as the value's shortest encoding.
        fn significant(self) -> u64;
    }
}

macro_rules! words {
    ($($word:ty as $wide:ty),*) => {$(
        impl Word for $word {}

        impl sealed::Word for $word {
            const BITS: u32 = <$word>::BITS;

            #[inline]
            fn widen(self) -> u64 {
                self as u64
            }

            #[inline]
            fn from_field(field: u64, bits: u32) -> Self {
                ((field << (64 - bits)) as $wide >> (64 - bits)) as Self
            }

            #[inline]
            fn significant(self) -> u64 {
                let wide = self as u64;
                if <$word>::MIN == 0 { wide } else { wide ^ (wide << 1) }
            }
        }
    )*};
}

words!(i16 as i64, i32 as i64, i64 as i64, u32 as u64, u64 as u64);

/// The bytes that `count` values take, or `None` if that overflows.
pub fn packed_len(count: usize, bits: u32) -> Option<usize> {
    (count as u128 * u128::from(bits)).div_ceil(8).try_into().ok()
}

/// The fewest bits that hold each of `values`, and at least 1.
pub fn bits_needed<T: Word>(values: &[T]) -> u32 {
    values.iter().fold(1, |all, value| all | value.significant()).ilog2() + 1
}

/// Appends `values` to `out`.
///
/// # Errors
///
/// If `bits` is 0 or wider than `T`, or a value does not fit. `out` is then untouched.
pub fn pack<T: Word>(values: &[T], bits: u32, out: &mut Vec<u8>) -> Result<(), Error> {
    check_bits::<T>(bits)?;
    let needed = bits_needed(values);
    if needed > bits {
        return Err(Error::Overflow { needed, bits });
    }
    out.reserve(packed_len(values.len(), bits).unwrap_or(0));
    let mask = u64::MAX >> (64 - bits);
    let (mut word, mut filled) = (0, 0);
    for value in values {
        let field = value.widen() & mask;
        word |= field << filled;
        filled += bits;
        if filled >= 64 {
            out.extend_from_slice(&word.to_le_bytes());
            filled -= 64;
            word = field.unbounded_shr(bits - filled);
        }
    }
    out.extend_from_slice(&word.to_le_bytes()[..filled.div_ceil(8) as usize]);
    Ok(())
}

/// Reads exactly `count` values. The length is checked before anything is allocated.
///
/// # Errors
///
/// Unless `bytes` is what [`pack`] writes for some `count` values.
pub fn unpack<T: Word>(bytes: &[u8], bits: u32, count: usize) -> Result<Vec<T>, Error> {
    check_encoding::<T>(bytes, bits, count)?;
    let mut values = vec![T::default(); count];
    read(bytes, bits, &mut values);
    Ok(values)
}

/// Like [`unpack`], into a slice.
///
/// # Errors
///
/// Unless `bytes` is what [`pack`] writes for some `out.len()` values.
pub fn unpack_into<T: Word>(bytes: &[u8], bits: u32, out: &mut [T]) -> Result<(), Error> {
    check_encoding::<T>(bytes, bits, out.len())?;
    read(bytes, bits, out);
    Ok(())
}

fn read<T: Word>(bytes: &[u8], bits: u32, out: &mut [T]) {
    for (i, value) in out.iter_mut().enumerate() {
        let start = i as u64 * u64::from(bits);
        let rest = &bytes[(start / 8) as usize..];
        let field = match rest.first_chunk() {
            // Up to 57 bits, a value lies within eight bytes wherever it starts.
            Some(&window) if bits <= 57 => u64::from_le_bytes(window) >> (start % 8),
            _ => (wide_window(rest) >> (start % 8)) as u64,
        };
        *value = T::from_field(field, bits);
    }
}

#[inline]
fn wide_window(bytes: &[u8]) -> u128 {
    match bytes.first_chunk() {
        Some(&window) => u128::from_le_bytes(window),
        None => bytes.iter().rfold(0, |window, &byte| window << 8 | u128::from(byte)),
    }
}

fn check_bits<T: Word>(bits: u32) -> Result<(), Error> {
    if bits == 0 || bits > T::BITS {
        return Err(Error::Bits { bits, most: T::BITS });
    }
    Ok(())
}

fn check_encoding<T: Word>(bytes: &[u8], bits: u32, count: usize) -> Result<(), Error> {
    check_bits::<T>(bits)?;
    if packed_len(count, bits) != Some(bytes.len()) {
        return Err(Error::Length { bytes: bytes.len(), count, bits });
    }
    let used = count % 8 * bits as usize % 8;
    if used > 0 && bytes.last().is_some_and(|last| last >> used != 0) {
        return Err(Error::Padding);
    }
    Ok(())
}
