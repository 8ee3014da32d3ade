use hs_core::{
    Error,
    envelope::Header,
    rng::hash,
    wire::{Bytes, bounded},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

fn header() -> Header {
    Header::new("scheme", "kind", [7; 32].into())
}

fn write<T: Serialize>(body: &T) -> Vec<u8> {
    let mut bytes = Vec::new();
    header().write(&mut bytes, body).unwrap();
    bytes
}

fn read<T: Serialize + DeserializeOwned>(mut bytes: &[u8]) -> Result<T, Error> {
    Header::read(&mut bytes)?.read_body(bytes)
}

/// An envelope around any bytes, with the checksum that the format documents.
fn seal(body: &[u8]) -> Vec<u8> {
    let empty = write(&());
    let head = &empty[..empty.len() - 18];
    let checksum = hash("hs 1 checksum", &[head, blake3::hash(body).as_bytes()]);
    [head, body, &[0x50], &checksum[..16]].concat()
}

fn fault<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> String {
    read::<T>(bytes).err().expect("it was accepted").to_string()
}

#[test]
fn every_flipped_bit_truncation_and_extension_is_refused() {
    let body = (5_u64, Bytes(vec![1, 2, 3]));
    let bytes = write(&body);
    assert_eq!(read::<(u64, Bytes)>(&bytes).unwrap(), body);
    for bit in 0..8 * bytes.len() {
        let mut flipped = bytes.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert!(read::<(u64, Bytes)>(&flipped).is_err(), "bit {bit}");
    }
    assert!(
        (4..bytes.len()).all(|len| fault::<(u64, Bytes)>(&bytes[..len]).contains("ends too early"))
    );
    assert!(fault::<(u64, Bytes)>(&[&bytes[..], &[0]].concat()).contains("after its end"));
    assert!(fault::<u64>(&[]).contains("empty"));
    assert!(fault::<u64>(b"a,b\n1,2\n").contains("not an hs file"));
}

#[test]
fn only_the_shortest_form_is_valid() {
    assert_eq!(read::<u64>(&seal(&[0x05])).unwrap(), 5);
    for long_or_tagged in [&[0x18, 0x05][..], &[0xc6, 0x05], &[0xc2, 0x41, 0x05]] {
        assert!(fault::<u64>(&seal(long_or_tagged)).contains("one valid encoding"));
    }
    assert!(fault::<Vec<u64>>(&seal(&[0x9f, 0x05, 0xff])).contains("one valid encoding"));

    let mut long_version = write(&5_u64);
    long_version.insert(4, 0x18);
    assert!(fault::<u64>(&long_version).contains("header"));
}

#[test]
fn a_newer_version_is_named_whatever_follows_it() {
    let newer = read::<u64>(&[0x88, 0x62, b'h', b's', 0x03, 0xff]);
    assert!(matches!(newer, Err(Error::NewerFormat { found: 3, supported: 2 })));
}

#[test]
fn a_header_tells_the_version_that_it_was_read_in() {
    let in_version = |version| {
        let (mut header, mut bytes) = (header(), Vec::new());
        header.version = version;
        header.write(&mut bytes, &5).unwrap();
        bytes
    };
    assert_eq!(write(&5), in_version(2));
    for version in [1, 2] {
        assert_eq!(Header::read(&in_version(version)[..]).unwrap().version, version);
        assert_eq!(read::<u64>(&in_version(version)).unwrap(), 5);
    }
    assert!(fault::<u64>(&in_version(0)).contains("version 0"));

    let mut relabelled = in_version(2);
    relabelled[4] = 1;
    assert!(fault::<u64>(&relabelled).contains("checksum"));
}

#[test]
fn claimed_lengths_and_deep_nesting_cost_nothing() {
    let huge = |major: u8| seal(&[&[major | 27][..], &(1_u64 << 60).to_be_bytes()].concat());
    assert!(read::<Bytes>(&huge(0x40)).is_err());
    assert!(read::<Vec<u64>>(&huge(0x80)).is_err());
    assert!(fault::<ciborium::Value>(&seal(&[0x81; 100_000])).contains("nested"));

    #[derive(Serialize, Deserialize)]
    struct Pair(#[serde(deserialize_with = "bounded::<_, _, 2>")] Vec<u8>);
    assert!(read::<Pair>(&write(&[1, 2])).is_ok());
    assert!(fault::<Pair>(&write(&[1, 2, 3])).contains("at most 2"));
}

#[test]
fn a_wrong_scheme_or_kind_is_named_as_text() {
    let hostile = Header::new("\x1b[2J", "kind", [7; 32].into());
    let error = hostile.expect("scheme", "kind").unwrap_err();
    assert!(matches!(error, Error::WrongScheme { .. }) && !error.to_string().contains('\x1b'));
    assert!(matches!(header().expect("scheme", "proof"), Err(Error::WrongKind { .. })));
    assert!(header().expect("scheme", "kind").is_ok());
}
