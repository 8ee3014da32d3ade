use hs_lattice::Error;
use hs_lattice::packing::{bits_needed, pack, packed_len, unpack, unpack_into};
use rand_core::Rng;

fn pack_bit_by_bit(values: &[u64], bits: usize) -> Vec<u8> {
    let mut bytes = vec![0; (values.len() * bits).div_ceil(8)];
    for at in 0..values.len() * bits {
        bytes[at / 8] |= ((values[at / bits] >> (at % bits) & 1) as u8) << (at % 8);
    }
    bytes
}

#[test]
fn every_width_matches_the_plain_packing_and_reads_back() {
    let mut rng = crate::rng(1);
    for bits in 1..=64 {
        for count in [0, 1, 7, 8, 67, 200] {
            let words: Vec<u64> = (0..count).map(|_| rng.next_u64()).collect();
            let unsigned: Vec<u64> = words.iter().map(|w| w >> (64 - bits)).collect();
            let signed: Vec<i64> = words.iter().map(|&w| w as i64 >> (64 - bits)).collect();
            let expected = pack_bit_by_bit(&unsigned, bits as usize);
            let mut bytes = Vec::new();
            pack(&unsigned, bits, &mut bytes).unwrap();
            pack(&signed, bits, &mut bytes).unwrap();
            assert_eq!(bytes, expected.repeat(2));
            assert_eq!(unpack::<u64>(&expected, bits, count).unwrap(), unsigned);
            let mut found = vec![0i64; count];
            unpack_into(&expected, bits, &mut found).unwrap();
            assert_eq!(found, signed);
        }
    }
}

#[test]
fn a_value_that_does_not_fit_is_refused() {
    let mut bytes = Vec::new();
    for value in [128i16, -129] {
        assert_eq!(pack(&[0, value], 8, &mut bytes), Err(Error::Overflow { needed: 9, bits: 8 }));
    }
    assert!(pack(&[256u32], 8, &mut bytes).is_err() && bytes.is_empty());
    assert_eq!([0, -1, 1, 127, -128, i64::MIN].map(|x| bits_needed(&[x])), [1, 1, 2, 8, 8, 64]);
}

#[test]
fn only_one_encoding_is_read() {
    assert_eq!(unpack::<i32>(&[0xff, 0x01], 3, 3), Ok(vec![-1; 3]));
    assert_eq!(unpack::<i32>(&[0xff, 0x03], 3, 3), Err(Error::Padding));
    assert_eq!(unpack_into(&[0xff, 0x81], 3, &mut [0i32; 3]), Err(Error::Padding));
    for (bytes, count) in [(&[0; 3][..], 3), (&[0], 3), (&[], usize::MAX)] {
        assert!(matches!(unpack::<i32>(bytes, 3, count), Err(Error::Length { .. })));
    }
    for bits in [0, 33] {
        assert_eq!(unpack::<i32>(&[], bits, 0), Err(Error::Bits { bits, most: 32 }));
        assert_eq!(pack::<i32>(&[], bits, &mut Vec::new()), Err(Error::Bits { bits, most: 32 }));
    }
    assert_eq!(packed_len(usize::MAX, 9), None);
}
