//! The simulator: a proof of any answer from the schema and the trapdoors, with no table.
//!
//! Every message is random but the few that the verifier's equations fix. A real proof has the same
//! distribution, so it tells nothing that the answer does not. The trapdoors are the signer's secrets
//! and the logarithms of the bases for pads, which the verifier's key takes the place of a hash for.

use hs_core::{
    Error,
    rng::{Seed, Stream, seeded},
    wire::ByteArray,
};
use hs_curve::{G1Affine, G1Projective, PointTable, Scalar, SecretScalar, normalize, traits::*};
use hs_lhs::label;
use hs_query::{Answer, Query, TableId, TableScheme, implement::Claimed};
use hs_sql::{Source, Statement};

use super::{
    cases::{SCHEME, SMALL},
    hiding::shape,
    sql::{STAFF, TRADE},
};
use crate::{
    argument::argue,
    certificate::Certificate,
    grid::Combination,
    keys::{CHUNK, Verifier},
    multilinear::{dot, powers},
    proof::{Ending, Replay},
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

/// The verifier's key with bases for pads whose logarithms are known, and those.
fn key_with_trapdoor() -> (Verifier, Vec<Scalar>) {
    let mut bytes = Vec::new();
    ciborium::into_writer(SMALL.verifying.material(), &mut bytes).unwrap();
    let (key, rng): (Verifier, _) = (ciborium::from_reader(&bytes[..]).unwrap(), &mut seeded(1));
    let logarithms: Vec<_> = (0..=CHUNK).map(|_| Scalar::random(&mut *rng)).collect();
    let bases: Vec<_> = logarithms.iter().map(|it| G1Affine::generator() * it).collect();
    (Verifier { pedersen: PointTable::new(&normalize(&bases)), ..key }, logarithms)
}

/// Makes a proof, and returns it once the verifier has accepted it.
fn simulate(query: &Query, answer: &Answer) -> Witness {
    let ((key, logarithms), signer) = (key_with_trapdoor(), SMALL.signing.material());
    let tables = Vec::from_iter(query.schemas().iter().map(|schema| TableId::new("data", schema)));
    let (z, fingerprint) =
        (SecretScalar::derive(&Seed::derive("test", &[]), "z", 0), SMALL.verifying.fingerprint());
    let certify = |table| Certificate::new(&signer.lhs, &z, subject(fingerprint, table), [7; 32]);
    let certificates = Vec::from_iter(tables.iter().map(certify));
    let layout = key.layout(SMALL.verifying.info().limits()).unwrap();
    let instance = Instance::new(layout, &tables, Claimed::Query(query, answer)).unwrap();
    let context = || instance.context(fingerprint, &tables, &certificates);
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
        let announcement = party.send(None).unwrap();
        party.e = party.challenge();
        let spare = e * linear + constant
            - dot(
                &party.residues,
                &Vec::from_iter(powers(lambda).skip(1).take(party.residues.len())),
            );
        party.responses.push(spare);
        (party, ending, announcement)
    };

    // The first run shows what `Λ` must sign, and the second what `e` is.
    let (party, Ending { signed, .. }, _) = run(&[], Scalar::ZERO);
    // Each table ends with its `M` and its `Λ`, and `D` comes last.
    let tag = |(table, sum): &(usize, Combination)| {
        let labels: G1Projective = sum.strands.iter().map(|&(strand, c)| label(strand) * c).sum();
        let of_blocks: Scalar =
            sum.blocks.iter().zip(signer.lhs.w()).map(|(weight, w)| weight * **w).sum();
        let tag = (sum.commitment * **signer.lhs.v() + labels * of_blocks) * *z;
        (party.points.len() - 2 * (signed.len() - table), tag.to_affine())
    };
    let chosen = Vec::from_iter(signed.iter().map(tag));
    let e = run(&chosen, Scalar::ZERO).0.e;
    let (mut party, Ending { signed, advice, point, value, .. }, announcement) = run(&chosen, e);

    let blind = |(chunk, responses): (usize, &[Scalar])| {
        let owed = e * party.points[2 * chunk].1 + party.points[2 * chunk + 1].1;
        (owed - dot(responses, &logarithms)) * logarithms[CHUNK].invert().unwrap()
    };
    let blinds: Vec<_> = party.responses.chunks(CHUNK).enumerate().map(blind).collect();

    let opened = advice.iter().map(|(block, weight)| block * weight).sum::<G1Projective>()
        + signed.iter().map(|it| it.1.commitment.to_curve()).sum::<G1Projective>();
    let mut rest = opened * e + announcement - G1Affine::generator() * value.value;
    let (taus, mut quotients) = (&signer.commitment.tau[layout.variables - point.len()..], vec![]);
    for (tau, r) in taus.iter().zip(&point) {
        let quotient = G1Affine::generator() * party.draw();
        rest -= quotient * (**tau - r);
        quotients.push(quotient);
    }
    quotients.push(rest * *signer.commitment.h.inverse());

    let witness = Witness {
        points: encode_points(&Vec::from_iter(party.points.iter().map(|it| it.0))),
        scalars: encode_scalars(&party.scalars),
        challenge: ByteArray(e.to_bytes_be()),
        responses: encode_scalars(&[party.responses, blinds].concat()),
        quotients: encode_points(&normalize(&quotients)),
    };
    let mut verifier = Replay::new(&key, context(), &witness).unwrap();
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
