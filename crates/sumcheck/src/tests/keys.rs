//! No altered or degenerate evaluation key makes a proof.

use ciborium::Value;
use hs_core::{
    Encoding, Error, EvaluationKey, Fingerprint, Limits, Program, Scheme, SignedDataset,
    SigningKey, VerifyingKey,
    envelope::{Header, digest},
    rng::{hash, seeded},
};
use hs_curve::{G1Affine, G1Projective, G2Affine, Point, PointTable, Scalar, traits::*};
use hs_query::{Query, ServedPart, SignedTable, TableScheme, crew::Crew};

use super::{
    cases::{SCHEME, SMALL},
    queries::{grouped, table},
};
use crate::Sumcheck;

/// A key for 8 rows has 4 levels of bases, and the last starts here.
const TOP: usize = 7;

/// The path to a table of points in the body of an evaluation key.
type Place = (usize, &'static [&'static str]);
const TRAPDOOR: Place = (1, &["commitment", "trapdoor"]);
const BASES: Place = (1, &["commitment", "bases"]);
const PADS: Place = (1, &["pedersen"]);
const CHECKING: Place = (2, &["commitment"]);
/// Every point of the server's own part.
fn server_points() -> impl Iterator<Item = (Place, usize)> {
    let tables = [(TRAPDOOR, 4), (BASES, 15), (PADS, 65)];
    tables.into_iter().flat_map(|(place, len)| (0..len).map(move |index| (place, index)))
}

/// A point of the curve whose order divides the cofactor: `r` times one outside the subgroup.
pub fn torsion() -> G1Projective {
    let on_curve = |x: u8| {
        let mut bytes = [0; 48];
        (bytes[0], bytes[47]) = (0x80, x);
        G1Affine::from_compressed_unchecked(&bytes).into_option()
    };
    let (stray, order) = ((1..).find_map(on_curve).unwrap(), Scalar::char());
    (0..256).rev().fold(G1Projective::identity(), |sum, bit| {
        match order[bit / 8] >> (bit % 8) & 1 {
            1 => sum.double() + stray,
            _ => sum.double(),
        }
    })
}

/// A key's file, which is written with a right checksum whatever is done to it.
#[derive(Clone)]
struct File {
    header: Header,
    body: Vec<Value>,
}

fn member<'a>(map: &'a mut Value, name: &str) -> &'a mut Value {
    let mut members = map.as_map_mut().unwrap().iter_mut();
    &mut members.find(|(key, _)| key.as_text() == Some(name)).unwrap().1
}

impl File {
    fn of(key: &impl Encoding) -> Self {
        let mut bytes = &key.to_bytes()[..];
        let header = Header::read(&mut bytes).unwrap();
        Self { body: header.read_body(bytes).unwrap(), header }
    }

    fn read<K: Encoding>(&self) -> Result<K, Error> {
        let mut bytes = Vec::new();
        self.header.write(&mut bytes, &self.body).unwrap();
        K::from_bytes(&bytes)
    }

    fn edit<P: Point>(mut self, (part, path): Place, index: usize, new: impl Fn(P) -> P) -> Self {
        let value = path.iter().fold(&mut self.body[part], |map, name| member(map, name));
        let mut points = value.deserialized::<PointTable<P>>().unwrap().points().unwrap();
        points[index] = new(points[index]);
        *value = Value::serialized(&PointTable::new(&points)).unwrap();
        self
    }

    fn shift(self, place: Place, index: usize, by: G1Projective) -> Self {
        self.edit(place, index, |point: G1Affine| (by + point).to_affine())
    }

    fn nudge(self, (place, index): (Place, usize)) -> Self {
        self.shift(place, index, G1Projective::generator())
    }

    /// Moves `part` from the base of row 1 to that of row 0, so that all sums still hold.
    fn skew(self, part: G1Projective) -> Self {
        self.shift(BASES, TOP, part).shift(BASES, TOP + 1, -part).shift(TRAPDOOR, 1, -part)
    }

    /// An evaluation key in the form of version 1, under the same fingerprint.
    fn downgraded(mut self) -> Self {
        self.body[0].as_map_mut().unwrap().retain(|(name, _)| name.as_text() != Some("evaluation"));
        self.body.pop();
        self.header.version = 1;
        self
    }
}

/// What a server holds.
struct Server {
    key: File,
    verifying: VerifyingKey<Sumcheck>,
    dataset: SignedDataset<Sumcheck>,
    table: SignedTable<Sumcheck>,
}

impl Server {
    /// From a signer that changes its evaluation key, and then issues it in this format version
    /// under the fingerprint that is right for it.
    fn issued(version: u64, rows: usize, change: impl FnOnce(File) -> File) -> Self {
        let rng = &mut seeded(1);
        let keys = SCHEME.keygen(&Limits::new(8, 0..=9), rng).unwrap();
        let mut key = change(File::of(&keys.evaluation));
        let covered = Fingerprint::from(digest(&key.body[1]));
        *member(&mut key.body[0], "evaluation") = Value::serialized(&covered).unwrap();
        let verifier = key.body[2].clone();
        if version == 1 {
            key = key.downgraded();
        }
        let (mut signing, mut verifying) = (File::of(&keys.signing), File::of(&keys.verifying));
        signing.body[0] = key.body[0].clone();
        verifying.body = vec![key.body[0].clone(), verifier];
        let fingerprint = hash("hs 1 key fingerprint", &[b"sumcheck", &digest(&verifying.body)]);
        for file in [&mut key, &mut signing, &mut verifying] {
            (file.header.version, file.header.key) = (version, fingerprint.into());
        }
        let signing: SigningKey<Sumcheck> = signing.read().unwrap();
        Self {
            key,
            verifying: verifying.read().unwrap(),
            dataset: SCHEME.sign(&signing, b"data", &[3, 1, 4, 1, 5][..rows], rng).unwrap(),
            table: SCHEME.sign_table(&signing, b"data", &table(rows), rng).unwrap(),
        }
    }

    /// Proves a program on the dataset, a program on the table, and a query.
    fn outcomes(&self, key: &EvaluationKey<Sumcheck>) -> [Result<(), Error>; 3] {
        let (schema, rng) = (self.table.id().schema(), &mut seeded(2));
        let (rows, query) = (schema.rows(), Query::compile(schema, &grouped(0)).unwrap());
        let column = schema.columns().iter().position(|it| !it.nullable && it.max > 9).unwrap();
        let weights = Vec::from_iter((0..(column + 1) * rows).map(|i| (i / rows == column).into()));
        let sum = Program::weighted_sum(&weights).unwrap();
        [
            SCHEME.eval(key, &self.dataset, &Program::variance(rows).unwrap()).map(drop),
            SCHEME.eval_table_program(key, &self.table, &sum, rng).map(drop),
            SCHEME.eval_query(key, &self.table, &query, rng).map(drop),
        ]
    }

    #[track_caller]
    fn assert_refuses(&self, key: &EvaluationKey<Sumcheck>, words: &str) {
        for outcome in self.outcomes(key) {
            let refused = matches!(&outcome, Err(Error::Malformed(why)) if why.contains(words));
            assert!(refused, "{outcome:?}");
        }
    }
}

#[test]
fn sound_keys_of_both_versions_prove_once_read() {
    for (version, rows) in [(1, 1), (1, 5), (2, 1), (2, 5)] {
        let server = Server::issued(version, rows, |key| key);
        let key: EvaluationKey<Sumcheck> = server.key.read().unwrap();
        let carried = key.verifying_key().map(VerifyingKey::to_bytes);
        assert_eq!(carried, (version == 2).then(|| server.verifying.to_bytes()));
        server.outcomes(&key).into_iter().for_each(Result::unwrap);
    }
}

#[test]
fn a_key_with_any_point_altered_is_not_read() {
    let key = Server::issued(2, 5, |key| key).key;
    let in_g1 = server_points().chain((0..65).map(|index| ((2, PADS.1), index)));
    let mut altered = Vec::from_iter(in_g1.map(|point| key.clone().nudge(point)));
    for (place, len) in [(CHECKING, 4), ((2, &["lhs"]), 3)] {
        altered.extend((0..len).map(|index| key.clone().edit(place, index, |p: G2Affine| -p)));
    }

    // Nor does it help to mend the digest, with or without the verifying key that covers it.
    let mut mended = key.nudge((TRAPDOOR, 0));
    *member(&mut mended.body[0], "evaluation") = digest(&mended.body[1])[..].into();
    altered.push(mended.clone());
    mended.body[2] = Value::Null;
    altered.push(mended);

    for file in altered {
        let error = file.read::<EvaluationKey<Sumcheck>>().unwrap_err();
        assert!(error.to_string().contains("does not match its fingerprint"), "{error}");
    }
}

#[test]
fn a_key_cannot_pass_for_one_of_version_1() {
    let server = Server::issued(2, 5, |key| key);
    let key = server.key.clone().downgraded().read().unwrap();
    server.assert_refuses(&key, "does not fit the signed data");
    assert!(matches!(key.with_verifying_key(&server.verifying), Err(Error::Malformed(_))));
}

#[test]
fn a_signer_gains_nothing_by_a_degenerate_key_with_the_right_fingerprint() {
    fn refused(words: &str, change: impl FnOnce(File) -> File) {
        let server = Server::issued(2, 5, change);
        server.assert_refuses(&server.key.read().unwrap(), words);
    }
    for point in server_points().filter(|&(place, index)| place != PADS || index % 64 == 0) {
        refused("could give the data away", |key| key.nudge(point));
    }
    refused("degenerate", |key| {
        let key = key.edit(TRAPDOOR, 0, |_| G1Affine::identity());
        key.edit(CHECKING, 0, |_| G2Affine::identity())
    });
    refused("degenerate", |key| key.shift(TRAPDOOR, 0, torsion()));
    refused("degenerate", |key| key.skew(torsion()));
    refused("verifying key", |key| key.skew(G1Projective::generator()));
    for index in 0..4 {
        refused("verifying key", |key| key.edit(CHECKING, index, |p: G2Affine| -p));
    }
    // Every sum holds and every level is `τ` times the one below, but of another first base.
    refused("do not add up", |key| {
        let points = server_points().filter(|&point| point.0 != PADS && point != (TRAPDOOR, 0));
        points.fold(key, |key, (place, index)| key.edit(place, index, |p: G1Affine| -p))
    });
}

#[test]
fn an_audit_for_a_short_table_does_not_vouch_for_a_longer_one() {
    let [short, long] =
        [2, 5].map(|rows| Server::issued(2, rows, |key| key.skew(G1Projective::generator())));
    let key = short.key.read().unwrap();
    short.outcomes(&key)[2].as_ref().unwrap();
    long.assert_refuses(&key, "verifying key");
}

#[test]
fn a_key_of_version_1_with_any_point_altered_makes_no_proof() {
    // One row uses hardly any base.
    for (rows, stride) in [(1, 1), (5, 64)] {
        let server = Server::issued(1, rows, |key| key);
        for point in server_points().filter(|&(place, index)| place != PADS || index % stride == 0)
        {
            server
                .assert_refuses(&server.key.clone().nudge(point).read().unwrap(), "evaluation key");
        }
    }
    let server = Server::issued(1, 5, |key| key);
    for (part, words) in [(torsion(), "degenerate"), (G1Projective::generator(), "does not fit")] {
        server.assert_refuses(&server.key.clone().skew(part).read().unwrap(), words);
    }
}

#[test]
fn a_key_of_version_1_gets_every_check_once_it_has_its_verifying_key() {
    let server = Server::issued(1, 5, |key| key);
    let completed = |file: File| {
        let key: EvaluationKey<Sumcheck> = file.read().unwrap();
        let key = key.with_verifying_key(&server.verifying).unwrap();
        EvaluationKey::<Sumcheck>::from_bytes(&key.to_bytes()).unwrap()
    };
    server.outcomes(&completed(server.key.clone())).into_iter().for_each(Result::unwrap);

    // Rows 6 and 7 are padding, so no signed commitment tells of their bases.
    let (part, key) = (G1Projective::generator(), server.key.clone());
    let key = key.shift(BASES, TOP + 6, part).shift(BASES, TOP + 7, -part);
    server.assert_refuses(&completed(key.shift(TRAPDOOR, 1, -part)), "verifying key");

    let stranger = Server::issued(2, 1, |key| key).verifying;
    let key: EvaluationKey<Sumcheck> = server.key.read().unwrap();
    assert!(matches!(key.with_verifying_key(&stranger), Err(Error::WrongKey { .. })));
}

#[test]
fn a_signer_with_a_bad_key_gets_no_proof_about_the_rows_of_others() {
    let other = SCHEME.sign_table(&SMALL.signing, b"other", &table(5), &mut seeded(3)).unwrap();
    let query = Query::compile(&other.id().schema().with_rows(10).unwrap(), &grouped(0)).unwrap();
    let refusals = |server: Server| {
        let key = server.key.read().unwrap();
        [false, true].map(|comes_first| {
            let mut parts = [
                ServedPart::new(0, &SMALL.evaluation, &other),
                ServedPart::new(0, &key, &server.table),
            ];
            parts.rotate_left(comes_first.into());
            let proved = SCHEME.eval_parts(&parts, &query, Crew::Alone, &mut seeded(4));
            proved.err().map_or(String::new(), |error| error.to_string())
        })
    };
    assert_eq!(refusals(Server::issued(2, 5, |key| key)), ["", ""]);
    let unblinded = |key: File| {
        key.edit(TRAPDOOR, 0, |_| G1Affine::identity()).edit(CHECKING, 0, |_| G2Affine::identity())
    };
    for (server, words) in [
        (Server::issued(2, 5, unblinded), "degenerate"),
        (Server::issued(2, 5, |key| key.skew(torsion())), "degenerate"),
        (Server::issued(2, 5, |key| key.skew(G1Projective::generator())), "verifying key"),
        (Server::issued(1, 5, |key| key), "cannot be checked in full"),
    ] {
        assert!(refusals(server).iter().all(|refusal| refusal.contains(words)), "{words}");
    }
}
