//! For each check of the pairing schemes, a proof that passes all the others. The conformance suite
//! has those for the checks that one replaced element is enough to reach.

use ciborium::Value;
use hs_baselines::PowerSums;
use hs_bcfl23::Bcfl23;
use hs_bfkw09::Bfkw09;
use hs_bfl26::Bfl26;
use hs_cft22::Cft22;
use hs_core::{
    BigInt, DatasetId, Encoding, Error, Keys, Limits, Program, Proof, Rejection, Scheme,
    SignedDataset, envelope::Header, program::Builder, rng::seeded,
};
use hs_curve::{G1Affine, G2Affine, Point, Scalar, traits::*};

struct Honest<S: Scheme> {
    scheme: S,
    keys: Keys<S>,
    program: Program,
    signed: SignedDataset<S>,
    result: Vec<BigInt>,
    proof: Proof<S>,
}

impl<S: Scheme + Default> Honest<S> {
    fn new(program: Program) -> Self {
        let (scheme, rng) = (S::default(), &mut seeded(1));
        let limits = Limits::new(3, -100..=100).with_degree(program.degree().max(2));
        let keys = scheme.keygen(&limits, rng).unwrap();
        let signed = scheme.sign(&keys.signing, b"data", &[2, -3, 5], rng).unwrap();
        let (result, proof) = scheme.eval(&keys.evaluation, &signed, &program).unwrap();
        let honest = Self { scheme, keys, program, signed, result, proof };
        assert_eq!(honest.verdict(1, |_| {}), None);
        honest
    }

    /// Why the edited proof of `factor` times the result is rejected.
    fn verdict(&self, factor: i32, change: impl FnOnce(&mut Value)) -> Option<Rejection> {
        let result: Vec<_> = self.result.iter().map(|y| y * factor).collect();
        let (key, proof) = (&self.keys.verifying, edited(&self.proof, change));
        rejection(self.scheme.verify(key, self.signed.id(), &self.program, &result, &proof))
    }
}

fn rejection(verdict: Result<(), Error>) -> Option<Rejection> {
    verdict.err().map(|error| match error {
        Error::Rejected(why) => why,
        other => panic!("not a rejection: {other}"),
    })
}

fn edited<T: Encoding>(object: &T, change: impl FnOnce(&mut Value)) -> T {
    let (bytes, mut out) = (object.to_bytes(), Vec::new());
    let mut reader = &bytes[..];
    let header = Header::read(&mut reader).unwrap();
    let mut body = header.read_body(reader).unwrap();
    change(&mut body);
    header.write(&mut out, &body).unwrap();
    T::from_bytes(&out).unwrap()
}

/// The byte string at a path such as `1/g1/0`.
fn at<'a>(body: &'a mut Value, path: &str) -> &'a mut Vec<u8> {
    let node = path.split('/').fold(body, |node, step| match node {
        Value::Array(items) => &mut items[step.parse::<usize>().unwrap()],
        Value::Map(map) => &mut map.iter_mut().find(|(k, _)| k.as_text() == Some(step)).unwrap().1,
        _ => panic!("no {step} in {path}"),
    });
    node.as_bytes_mut().unwrap()
}

fn decode<P: Point>(bytes: &[u8]) -> Option<P> {
    let mut repr = P::Repr::default();
    repr.as_mut().copy_from_slice(bytes);
    P::from_bytes_unchecked(&repr).into()
}

fn map_point<P: Point>(bytes: &mut [u8], map: impl Fn(P::Curve) -> P::Curve) {
    let point = map(decode::<P>(bytes).unwrap().to_curve());
    bytes.copy_from_slice(point.to_affine().to_bytes().as_ref());
}

fn double(paths: &[&str]) -> impl FnOnce(&mut Value) {
    move |body| {
        for path in paths {
            match at(body, path) {
                bytes if bytes.len() == 48 => map_point::<G1Affine>(bytes, |p| p.double()),
                bytes => map_point::<G2Affine>(bytes, |p| p.double()),
            }
        }
    }
}

/// `r` times a point of the curve: its order divides the cofactor. In G1 the pairing cannot see it.
pub fn torsion<P: Point>() -> P::Curve {
    let len = P::Repr::default().as_ref().len();
    let candidate = |x| decode::<P>(&[&[0x80][..], &vec![0; len - 2], &[x]].concat());
    let point = (1..=u8::MAX).find_map(candidate).unwrap().to_curve();
    let bits = hs_curve::modulus().to_radix_be(2).1;
    bits.iter().fold(P::Curve::identity(), |sum, &bit| match bit {
        0 => sum.double(),
        _ => sum.double() + point,
    })
}

pub fn leave_subgroup(bytes: &mut [u8]) {
    match bytes.len() {
        48 => map_point::<G1Affine>(bytes, |p| p + torsion::<G1Affine>()),
        _ => map_point::<G2Affine>(bytes, |p| p + torsion::<G2Affine>()),
    }
}

/// `x₀·x₁·…`, which scales with each of its factors.
fn product(factors: usize) -> Program {
    let mut b = Builder::new();
    let x: Vec<_> = (0..factors).map(|slot| b.input(slot)).collect();
    let product = x.into_iter().reduce(|product, x| b.mul(product, x));
    b.build(product).unwrap()
}

#[test]
fn cft22_needs_every_link_of_its_chain() {
    // `g1` is T₂, T₃ and π; `g2` is Ŝ₁ and Ŝ₂.
    let honest = Honest::<Cft22>::new(product(3));
    for doubled in [
        &["1/g2/0", "1/g1/0", "1/g1/1", "1/g1/2"][..],
        &["1/g1/0", "1/g1/1", "1/g1/2"],
        &["1/g2/1", "1/g1/1", "1/g1/2"],
        &["1/g1/1", "1/g1/2"],
        &["1/commitment/0", "1/g1/0", "1/g1/1", "1/g1/2"],
        &[],
    ] {
        assert_eq!(honest.verdict(2, double(doubled)), Some(Rejection::Equation), "{doubled:?}");
    }
}

#[test]
fn bcfl23_needs_each_of_its_five_equations() {
    // `g1` is Y₁, X₁, π^α₁; X^β₀, π^β₀, X^β₁, π^β₁; Z₀₀, Z₀₁; π^γ₁, π^γ₂.
    let honest = Honest::<Bcfl23>::new(product(3));
    let cases: [(i32, &[&str]); 6] = [
        (1, &["1/g1/4"]),
        (2, &["1/g1/5", "1/g1/8", "1/g1/10"]),
        (2, &["1/g1/8", "1/g1/10"]),
        (2, &[]),
        (2, &["1/g1/0", "1/g1/1", "1/g1/2", "1/g1/5", "1/g1/6", "1/g1/8", "1/g1/10"]),
        (2, &["1/g1/1", "1/g1/5", "1/g1/6", "1/g1/8", "1/g1/10"]),
    ];
    for (factor, doubled) in cases {
        assert_eq!(
            honest.verdict(factor, double(doubled)),
            Some(Rejection::Equation),
            "{doubled:?}"
        );
    }
    // With one layer, `g1` is X^β₀, π^β₀, Z₀₀ and π^γ₁.
    let twin = double(&["1/g2/0", "1/g1/2", "1/g1/3"]);
    assert_eq!(Honest::<Bcfl23>::new(product(2)).verdict(2, twin), Some(Rejection::Equation));
}

fn points_must_be_in_their_subgroups<S: Scheme + Default>(witness: &[&str]) {
    let honest = Honest::<S>::new(product(2));
    for path in witness.iter().chain(&["0/z", "0/bls"]) {
        let verdict = honest.verdict(1, |body| leave_subgroup(at(body, path)));
        assert_eq!(verdict, Some(Rejection::Element), "{} {path}", S::NAME);
    }
    let signed = edited(&honest.signed, |body| leave_subgroup(at(body, "4/1")));
    let verdict = honest.scheme.check_dataset(&honest.keys.verifying, signed.id(), &signed);
    assert_eq!(rejection(verdict), Some(Rejection::Element));
}

#[test]
fn a_component_of_small_order_is_refused_everywhere() {
    let paths = ["1/tag", "1/commitment/0", "1/g1/0", "1/g1/1", "1/g2/0"];
    points_must_be_in_their_subgroups::<Cft22>(&paths);
    points_must_be_in_their_subgroups::<Bcfl23>(&paths);
    points_must_be_in_their_subgroups::<Bfl26>(&paths);
    points_must_be_in_their_subgroups::<PowerSums>(&["1/0/tag", "1/1/tag"]);
}

#[test]
fn bfkw09_refuses_a_component_of_small_order() {
    let honest = Honest::<Bfkw09>::new(Program::weighted_sum(&[1, 2, 3]).unwrap());
    assert_eq!(honest.verdict(1, |body| leave_subgroup(at(body, "1/0"))), Some(Rejection::Element));
    let signed = edited(&honest.signed, |body| leave_subgroup(at(body, "4/1")));
    let verdict = honest.scheme.check_dataset(&honest.keys.verifying, signed.id(), &signed);
    assert_eq!(rejection(verdict), Some(Rejection::Element));
}

fn the_dataset_key_must_be_certified<S: Scheme + Default>(tag: &str) {
    let honest = Honest::<S>::new(Program::variance(3).unwrap());
    // Twice the tag verifies under half of Z.
    let rescale = |body: &mut Value| {
        map_point::<G1Affine>(at(body, tag), |p| p.double());
        map_point::<G2Affine>(at(body, "0/z"), |p| p * Scalar::from(2).invert().unwrap());
    };
    assert_eq!(honest.verdict(1, rescale), Some(Rejection::Certificate));

    let authenticate = |id| honest.scheme.authenticate(&honest.keys.verifying, &id, &honest.proof);
    assert_eq!(rejection(authenticate(DatasetId::new("data", 3))), None);
    assert_eq!(rejection(authenticate(DatasetId::new("data", 2))), Some(Rejection::Certificate));
}

#[test]
fn certificates_bind_the_dataset_key_and_the_length() {
    the_dataset_key_must_be_certified::<Cft22>("1/tag");
    the_dataset_key_must_be_certified::<PowerSums>("1/0/tag");

    let plain = Honest::<hs_baselines::Plain>::new(product(2));
    let verdict =
        plain.scheme.authenticate(&plain.keys.verifying, &DatasetId::new("data", 2), &plain.proof);
    assert_eq!(rejection(verdict), Some(Rejection::Certificate));
}

#[test]
fn a_power_sum_plus_the_group_order_is_refused() {
    // A plain sum does not use Σx², so only that sum's own interval can tell.
    let honest = Honest::<PowerSums>::new(Program::weighted_sum(&[1; 3]).unwrap());
    let wrapped: BigInt = hs_curve::modulus() + 38;
    let verdict = honest.verdict(1, |body| *at(body, "1/0/sums/1") = wrapped.to_signed_bytes_be());
    assert_eq!(verdict, Some(Rejection::ResultOutOfRange));
}

#[test]
fn the_number_of_sums_is_checked_before_any_of_them() {
    let honest = Honest::<PowerSums>::new(Program::weighted_sum(&[1; 3]).unwrap());
    let verdict = honest.verdict(1, |body| {
        let claim = &mut body.as_array_mut().unwrap()[1].as_array_mut().unwrap()[0];
        claim.as_map_mut().unwrap()[1].1 = Value::Array(vec![Value::Bytes(vec![0x7f; 40])]);
    });
    assert_eq!(verdict, Some(Rejection::Shape));
}
