//! Keys that are well-formed CBOR but not keys.

use std::sync::{Arc, Mutex};

use ciborium::Value;
use hs_core::{
    BigInt, Encoding, Error, Program, Scheme, SigningKey, VerifyingKey,
    envelope::{self, Header},
    progress::{self, Observer},
    rng::{self, Rng},
    wire::{self, Bytes},
};
use hs_lattice::packing;

use super::{Fixture, VALUES, recode};
use crate::{
    Bf11, Ideals, Ring, Trapdoor,
    flint::{Integer, Z},
    ideal::{Generator, Ideal},
};

type Stored = (usize, wire::Integer, wire::Integer, wire::Integer, wire::Integer);

fn read_ideals(degree: usize, integers: [&BigInt; 4]) -> Result<Ideals, String> {
    let [p, a, q, b] = integers.map(|integer| wire::Integer(integer.clone()));
    recode(&(degree, p, a, q, b))
}

fn read_trapdoor(halves: [&[i64]; 2]) -> Result<Trapdoor, String> {
    let [first, second] = halves.map(|half| {
        let mut bytes = Vec::new();
        packing::pack(half, 5, &mut bytes).unwrap();
        Bytes(bytes)
    });
    recode(&(16, first, second))
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T, String>, reason: &str) {
    let error = outcome.unwrap_err();
    assert!(error.contains(reason), "{error}");
}

/// A sound generator at `N = 16` whose resultant is composite, with its ideal.
fn composite() -> (Generator, Ideal) {
    let (ring, mut rng) = (Ring::try_from(16).unwrap(), rng::seeded(1));
    let candidates = std::iter::repeat_with(|| {
        let g = Generator::draw(ring, &ring.fft(), &mut rng)?;
        let (ideal, _) = Ideal::generated_by(ring, &g).ok()?;
        Some((g, ideal))
    });
    candidates.flatten().find(|(_, ideal)| !ideal.prime().is_prime()).unwrap()
}

#[test]
fn a_malformed_verifying_key_is_refused_by_its_fault() {
    let stored: Stored = recode(Fixture::new(16).keys.verifying.material()).unwrap();
    let (p, a, q, b) = (&stored.1.0, &stored.2.0, &stored.3.0, &stored.4.0);
    read_ideals(16, [p, a, q, b]).unwrap();
    assert_refused(read_ideals(16, [p, a, p, a]), "primes are equal");
    assert_refused(read_ideals(32, [p, a, q, b]), "not a root");
    for degree in [0, 1, 8, 48, 1024, usize::MAX] {
        assert_refused(read_ideals(degree, [p, a, q, b]), "ring degree must be");
    }

    let (huge, composite) = (BigInt::from(1) << 8_000_000_u32, composite().1);
    for (modulus, root, reason) in [
        (p.clone(), a + 1, "not a root"),
        (p.clone(), a + p, "not reduced"),
        (p.clone(), a - p, "not reduced"),
        (-p, a.clone(), "not an odd prime"),
        (0.into(), 0.into(), "not an odd prime"),
        (1.into(), 0.into(), "not an odd prime"),
        (2.into(), 1.into(), "not an odd prime"),
        (huge.clone(), a.clone(), "too large"),
        (p.clone(), huge, "too large"),
        (composite.prime().to_big(), composite.root().to_big(), "not prime"),
    ] {
        assert_refused(read_ideals(16, [&modulus, &root, q, b]), reason);
        assert_refused(read_ideals(16, [q, b, &modulus, &root]), reason);
    }
}

#[test]
fn a_malformed_signing_key_is_refused_by_its_fault() {
    let (_, first, second): (usize, Bytes, Bytes) =
        recode(Fixture::new(16).keys.signing.material()).unwrap();
    let [good, other] = [&first, &second].map(|g| packing::unpack::<i64>(&g.0, 5, 16).unwrap());
    read_trapdoor([&good, &other]).unwrap();
    assert_refused(read_trapdoor([&good, &good]), "primes are equal");
    assert_refused(recode::<Trapdoor>(&(32, &first, &second)), "not the packing");

    let one_wide: Vec<i64> = (0..16).map(|i| if i == 3 { 9 } else { 0 }).collect();
    for (bad, reason) in [
        (&one_wide[..], "too long"),
        (&[8; 16], "too long"),
        (&[0; 16], "not prime"),
        (composite().0.half(), "not prime"),
    ] {
        assert_refused(read_trapdoor([bad, &good]), reason);
        assert_refused(read_trapdoor([&good, bad]), reason);
    }
}

/// Generators far shorter than honest ones give tiny primes and very wide draws.
#[test]
fn any_signing_key_that_reads_signs_validly_and_never_hangs() {
    let mut rng = rng::seeded(3);
    let mut halves = (0..).map(|round: u32| -> Vec<i64> {
        let reach = 1 + round % 8;
        (0..16).map(|_| i64::from(rng.next_u32() % (2 * reach + 1)) - i64::from(reach)).collect()
    });
    let mut signed = 0;
    for seed in 0..3000 {
        let (first, second) = (halves.next().unwrap(), halves.next().unwrap());
        let Ok(trapdoor) = read_trapdoor([&first, &second]) else { continue };
        let (ideals, bound) = (&trapdoor.ideals, Z::from(trapdoor.ideals.ring.fresh_bound()));
        let s = trapdoor.sign(&5.into(), &9.into(), &bound, rng::seeded(seed)).unwrap();
        ideals.check(&s, &5.into(), &9.into(), &bound).unwrap();
        assert!(trapdoor.sign(&5.into(), &9.into(), &Z::ONE, rng::seeded(seed)).is_err());
        signed += 1;
    }
    assert!(signed >= 10, "only {signed} keys were read");
}

/// The same key file with another stated modulus, and a fingerprint to match.
fn with_modulus(file: &[u8], modulus: Value) -> Vec<u8> {
    let mut reader = file;
    let mut header = Header::read(&mut reader).unwrap();
    let mut body: Vec<Value> = header.read_body(reader).unwrap();
    let info = body[0].as_map_mut().unwrap();
    info.iter_mut().find(|(name, _)| name.as_text() == Some("modulus")).unwrap().1 = modulus;
    header.key = rng::hash("hs 1 key fingerprint", &[b"bf11", &envelope::digest(&body)]).into();
    let mut bytes = Vec::new();
    header.write(&mut bytes, &body).unwrap();
    bytes
}

#[test]
fn a_key_that_misstates_its_modulus_is_refused() {
    let Fixture { scheme, keys, signed } = Fixture::new(16);
    for modulus in [Value::Null, Value::Bytes(vec![0x7f; 40])] {
        let signing = with_modulus(&keys.signing.to_bytes(), modulus.clone());
        let signing = SigningKey::<Bf11>::from_bytes(&signing).unwrap();
        let verifying = with_modulus(&keys.verifying.to_bytes(), modulus);
        let verifying = VerifyingKey::<Bf11>::from_bytes(&verifying).unwrap();
        for error in [
            scheme.sign(&signing, b"data", &VALUES, &mut rng::seeded(1)).unwrap_err(),
            scheme.prepare(&verifying, &Program::variance(4).unwrap()).unwrap_err(),
            crate::verify::check_signatures(&verifying, &signed).unwrap_err(),
        ] {
            assert!(matches!(&error, Error::Malformed(why) if why.contains("modulus")), "{error}");
        }
    }
}

#[test]
fn every_stage_reports_all_of_its_steps() {
    #[derive(Default)]
    struct Remaining(Mutex<Vec<i64>>);

    impl Observer for Remaining {
        fn start(&self, _name: &str, total: u64) {
            self.0.lock().unwrap().push(total as i64);
        }

        fn advance(&self, steps: u64) {
            *self.0.lock().unwrap().last_mut().unwrap() -= steps as i64;
        }
    }

    let remaining = Arc::new(Remaining::default());
    progress::observe(remaining.clone(), || {
        let (fixture, program) = (Fixture::new(32), Program::variance(4).unwrap());
        let Fixture { scheme, keys, signed } = &fixture;
        scheme.check_dataset(&keys.verifying, signed.id(), signed).unwrap();
        let (result, witness) = fixture.eval(&program).unwrap();
        fixture.verify(&program, &result, &witness).unwrap();
    });
    assert_eq!(*remaining.0.lock().unwrap(), [0; 5]);
}
