//! The simulator: a proof of any answer from the schema and the trapdoors, with no table.
//!
//! Every message is random but the few that the verifier's equations fix. A real proof has the same
//! distribution, so it tells nothing that the answer does not. The trapdoors are the signer's secrets
//! and the logarithms of the bases for pads, which the verifier's key takes the place of a hash for.

use hs_core::{
    Error, Keys,
    rng::{Seed, Stream, seeded},
    wire::ByteArray,
};
use hs_curve::{G1Affine, G1Projective, PointTable, Scalar, SecretScalar, normalize, traits::*};
use hs_lhs::label;
use hs_query::{Answer, Query, TableId, TablePart, TableScheme, implement::Claimed};
use hs_sql::{Source, Statement};

use super::{
    cases::{SCHEME, SMALL},
    hiding::shape,
    sql::{STAFF, TRADE},
};
use crate::{
    Sumcheck,
    argument::argue,
    certificate::Certificate,
    grid::Combination,
    keys::{CHUNK, Verifier},
    multilinear::{dot, powers},
    proof::{Ending, Opening, Replay},
    secrets::{Lengths, Party, Secret},
    table::{Instance, subject},
    transcript::Transcript,
    witness::{Witness, encode_points, encode_scalars},
};

/// Sends random messages, and follows the verifier for a last challenge that it is told.
struct Simulator {
    transcript: Transcript,
    coins: Stream,
    e: Scalar,
    /// Points to send in place of those with these numbers.
    chosen: Vec<(usize, G1Affine)>,
    /// Each point that was sent, with its logarithm unless it was chosen.
    points: Vec<(G1Affine, Scalar)>,
    scalars: Vec<Scalar>,
    responses: Vec<Scalar>,
    residues: Vec<Scalar>,
}

impl Simulator {
    fn draw(&mut self) -> Scalar {
        Scalar::random(&mut self.coins)
    }

    fn send_scalar(&mut self) -> Scalar {
        let scalar = self.draw();
        self.transcript.absorb_scalar(&scalar);
        self.scalars.push(scalar);
        scalar
    }
}

impl Party for Simulator {
    fn constant(&self, value: Scalar) -> Secret {
        Secret { value: self.e * value, mask: Scalar::ZERO }
    }

    fn peek(&self, _: Secret) -> Option<Scalar> {
        None
    }

    fn hide(&mut self, _: Option<Scalar>) -> Result<Secret, Error> {
        let padded = if self.points.is_empty() { Scalar::ZERO } else { self.send_scalar() };
        let response = self.draw();
        self.responses.push(response);
        Ok(Secret { value: self.e * padded - response, mask: Scalar::ZERO })
    }

    fn constrain_sum(&mut self, products: &[[Secret; 2]], c: Secret) {
        let products: Scalar = products.iter().map(|[a, b]| a.value * b.value).sum();
        self.residues.push(products - self.e * c.value);
    }

    fn commit(&mut self, rest: Lengths) -> Result<(), Error> {
        let chunks = (self.responses.len() + rest.secrets + 1).div_ceil(CHUNK);
        (0..2 * chunks).try_for_each(|_| self.send(None).map(drop))
    }

    fn send(&mut self, _: Option<G1Projective>) -> Result<G1Affine, Error> {
        let (logarithm, number) = (self.draw(), self.points.len());
        let chosen = self.chosen.iter().find(|it| it.0 == number).map(|it| it.1);
        let point = chosen.unwrap_or_else(|| (G1Affine::generator() * logarithm).to_affine());
        self.transcript.absorb_point(&point);
        self.points.push((point, logarithm));
        Ok(point)
    }

    fn challenge(&mut self) -> Scalar {
        self.transcript.challenge()
    }
}

/// A verifier's key with bases for pads whose logarithms are known, and those.
fn key_with_trapdoor(keys: &Keys<Sumcheck>) -> (Verifier, Vec<Scalar>) {
    let mut bytes = Vec::new();
    ciborium::into_writer(keys.verifying.material(), &mut bytes).unwrap();
    let (key, rng): (Verifier, _) = (ciborium::from_reader(&bytes[..]).unwrap(), &mut seeded(1));
    let logarithms: Vec<_> = (0..=CHUNK).map(|_| Scalar::random(&mut *rng)).collect();
    let bases: Vec<_> = logarithms.iter().map(|it| G1Affine::generator() * it).collect();
    (Verifier { pedersen: PointTable::new(&normalize(&bases)), ..key }, logarithms)
}

/// [`simulate_parts`], for whole tables under one key.
fn simulate(query: &Query, answer: &Answer) -> Witness {
    let part =
        |(table, schema)| TablePart { table, key: &*SMALL, id: TableId::new("data", schema) };
    simulate_parts(&Vec::from_iter(query.schemas().iter().enumerate().map(part)), query, answer)
}

/// Makes a proof, and returns it once the verifier has accepted it.
pub fn simulate_parts(
    parts: &[TablePart<'_, Keys<Sumcheck>>],
    query: &Query,
    answer: &Answer,
) -> Witness {
    let (key, logarithms) = key_with_trapdoor(parts[0].key);
    let signer = |signing: usize| parts[signing].key.signing.material();
    let z = SecretScalar::derive(&Seed::derive("test", &[]), "z", 0);
    let about = |keys: &Keys<Sumcheck>| {
        let key = &keys.verifying;
        Ok((key.fingerprint(), key.material().layout(key.info().limits())?))
    };
    let certify = |TablePart { key, id, .. }: &TablePart<'_, Keys<Sumcheck>>| {
        let subject = subject(key.verifying.fingerprint(), id);
        Certificate::new(&key.signing.material().lhs, &z, subject, [7; 32])
    };
    let certificates = Vec::from_iter(parts.iter().map(certify));
    let signings = parts.iter().zip(&certificates);
    let signings =
        Vec::from_iter(signings.map(|(it, own)| (it.key.verifying.fingerprint(), &it.id, own)));
    let instance = Instance::new(parts, about, Claimed::Query(query, answer)).unwrap();
    let context = || instance.context(&signings);
    let Instance::Query(answered) = &instance else { unreachable!() };

    let run = |chosen: &[(usize, G1Affine)], e| {
        let (transcript, chosen) = (Transcript::new(&context()), chosen.to_vec());
        let (points, [scalars, responses, residues]) = (vec![], Default::default());
        let mut party = Simulator {
            transcript,
            coins: seeded(2),
            e,
            chosen,
            points,
            scalars,
            responses,
            residues,
        };
        let ending = argue(&mut party, &answered.stages, None).unwrap();
        let lambda = party.challenge();
        let [linear, constant] = [(); 2].map(|()| party.send_scalar());
        let announcements =
            Vec::from_iter(ending.openings.iter().map(|_| party.send(None).unwrap()));
        party.e = party.challenge();
        let spare = e * linear + constant
            - dot(
                &party.residues,
                &Vec::from_iter(powers(lambda).skip(1).take(party.residues.len())),
            );
        party.responses.push(spare);
        (party, ending, announcements)
    };

    // The first run shows what `Λ` must sign, and the second what `e` is.
    let (party, Ending { signed, .. }, _) = run(&[], Scalar::ZERO);
    let mut chosen = Vec::new();
    for Combination { strands, sums } in &signed {
        let labels: G1Projective = strands.iter().map(|&(strand, c)| label(strand) * c).sum();
        for sum in sums {
            let lhs = &signer(sum.signing).lhs;
            let of_blocks: Scalar =
                sum.blocks.iter().zip(lhs.w()).map(|(weight, w)| weight * **w).sum();
            let tag = (sum.commitment * **lhs.v() + labels * of_blocks) * *z;
            chosen.push((
                party.points.iter().position(|it| it.0 == sum.tag).unwrap(),
                tag.to_affine(),
            ));
        }
    }
    let e = run(&chosen, Scalar::ZERO).0.e;
    let (mut party, Ending { openings, .. }, announcements) = run(&chosen, e);

    let blind = |(chunk, responses): (usize, &[Scalar])| {
        let owed = e * party.points[2 * chunk].1 + party.points[2 * chunk + 1].1;
        (owed - dot(responses, &logarithms)) * logarithms[CHUNK].invert().unwrap()
    };
    let blinds: Vec<_> = party.responses.chunks(CHUNK).enumerate().map(blind).collect();

    let mut quotients = Vec::new();
    for (Opening { key, terms, point, value, .. }, announcement) in
        openings.iter().zip(announcements)
    {
        let opened: G1Projective = terms.iter().map(|(point, weight)| point * weight).sum();
        let mut rest = opened * e + announcement - G1Affine::generator() * value.value;
        let trapdoor = &signer(*key).commitment;
        for (tau, r) in trapdoor.tau[trapdoor.tau.len() - point.len()..].iter().zip(point) {
            let quotient = G1Affine::generator() * party.draw();
            rest -= quotient * (**tau - r);
            quotients.push(quotient);
        }
        quotients.push(rest * *trapdoor.h.inverse());
    }

    let witness = Witness {
        points: encode_points(&Vec::from_iter(party.points.iter().map(|it| it.0))),
        scalars: encode_scalars(&party.scalars),
        challenge: ByteArray(e.to_bytes_be()),
        responses: encode_scalars(&[party.responses, blinds].concat()),
        quotients: encode_points(&normalize(&quotients)),
    };
    let keys = [&key].into_iter().chain(parts[1..].iter().map(|it| it.key.verifying.material()));
    let mut verifier = Replay::new(keys.collect(), context(), &witness).unwrap();
    let ending = argue(&mut verifier, &answered.stages, None).unwrap();
    verifier.finish(ending).unwrap().check().unwrap();
    witness
}

#[test]
fn the_trapdoor_the_schema_and_the_answer_make_a_proof_of_the_real_length() {
    let signed = SCHEME.sign_table(&SMALL.signing, b"data", &STAFF, &mut seeded(1)).unwrap();
    for sql in [
        "SELECT count(*) FROM t WHERE name <> 'Bo'",
        "SELECT avg(pay) >= 20, stddev(pay), median(pay) FROM t",
        "SELECT pay, count(*) FROM t GROUP BY pay",
        "SELECT name, median(pay) FROM t GROUP BY name",
        "SELECT name, round(avg(pay), 1) FROM t GROUP BY name HAVING count(*) > 1 ORDER BY sum(pay) LIMIT 2 OFFSET 1",
        "SELECT name FROM t GROUP BY name HAVING count(*) > 9",
    ] {
        let query = Statement::compile(sql, "t", STAFF.schema()).unwrap().query().clone();
        let (answer, real) =
            SCHEME.eval_query(&SMALL.evaluation, &signed, &query, &mut seeded(2)).unwrap();
        assert_eq!(shape(&simulate(&query, &answer)), shape(real.witness()), "{sql}");
    }
}

#[test]
fn they_do_so_for_joins_whatever_their_size() {
    let signed = TRADE
        .each_ref()
        .map(|it| SCHEME.sign_table(&SMALL.signing, b"data", it, &mut seeded(1)).unwrap());
    let sources =
        [("sales", 0), ("rates", 1)].map(|(name, it)| Source { name, schema: TRADE[it].schema() });
    for sql in [
        "SELECT rate, sum(amount) FROM sales LEFT JOIN rates ON seller = id GROUP BY 1",
        "SELECT id FROM rates WHERE id NOT IN (SELECT seller FROM sales WHERE amount < 30)",
        "SELECT max(a.amount - b.amount) FROM sales a JOIN sales b USING (seller); SELECT count(*) FROM rates",
    ] {
        let statement = Statement::bind(sql, &sources).unwrap();
        let (query, signed) =
            (statement.query(), Vec::from_iter(statement.sources().iter().map(|&it| &signed[it])));
        let (answer, real) =
            SCHEME.eval_tables(&SMALL.evaluation, &signed, query, &mut seeded(2)).unwrap();
        assert_eq!(shape(&simulate(query, &answer)), shape(real.witness()), "{sql}");
    }
}
