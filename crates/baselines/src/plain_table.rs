//! `plain` on tables: one ordinary signature on the whole table, which is also the proof.

use ed25519_dalek::{self as ed25519, Signer};
use hs_core::{
    Error, Fingerprint, Rejection, Scheme, SigningKey, VerifyingKey, rng::hash, wire::ByteArray,
};
use hs_query::{
    ServedPart, SignedTable, Table, TableId, TableProof, TableScheme, TableVerifier,
    implement::{Admitted, Claimed, Proving, TableSigning, TableStatement},
    v1,
};

use crate::{
    Plain,
    plain::{Certificate, public_key},
};

impl TableScheme for Plain {
    type TableState = ();

    fn certify_table(
        &self,
        key: &SigningKey<Self>,
        signing: &TableSigning<'_>,
    ) -> Result<(Certificate, ()), Error> {
        let salt = ByteArray(signing.seed.bytes("plain salt"));
        let message = message(key.fingerprint(), signing.id, &salt, signing.table);
        let signature = ed25519::SigningKey::from_bytes(&key.material().0.0).sign(&message);
        Ok((Certificate { salt, signature: ByteArray(signature.to_bytes()) }, ()))
    }

    fn check_table_signatures(
        &self,
        key: &VerifyingKey<Self>,
        signed: &SignedTable<Self>,
        _: Admitted,
    ) -> Result<(), Error> {
        check(key, signed.id(), signed.certificate(), signed.table())
    }

    fn prove_table(
        &self,
        parts: &[ServedPart<'_, Self>],
        proving: &Proving<'_>,
    ) -> Result<Vec<Table>, Error> {
        let tables = parts.iter().map(|it| Some(it.signed?.table().clone())).collect::<Option<_>>();
        let why = "a proof under plain holds every row, so one machine must make it";
        tables.filter(|_| proving.crew.is_alone()).ok_or_else(|| Error::InvalidProgram(why.into()))
    }
}

impl TableVerifier for Plain {
    type TableCertificate = Certificate;
    type TableWitness = Table;

    fn check_table_proof(
        &self,
        statement: &TableStatement<'_, Self>,
        proof: &TableProof<Self>,
    ) -> Result<(), Error> {
        let (parts, witnesses) = (statement.parts, proof.witnesses());
        Rejection::Shape.unless(witnesses.len() == parts.len())?;
        let mut tables = vec![vec![]; parts[parts.len() - 1].table + 1];
        for ((part, certificate), cells) in parts.iter().zip(proof.certificates()).zip(witnesses) {
            check(part.key, &part.id, certificate, cells)?;
            tables[part.table].push(cells);
        }
        Rejection::Equation.unless(match statement.claimed {
            Claimed::Query(query, answer) => query.is_true_of_parts(&tables, answer),
            Claimed::Program(program, result) => witnesses[0].run(program)? == result,
        })
    }

    fn check_v1_proof(
        &self,
        statement: &v1::Statement<'_, Self>,
        proof: &TableProof<Self>,
    ) -> Result<(), Error> {
        let table = proof.witness();
        check(statement.key, statement.table, proof.certificate(), table)?;
        Rejection::Equation
            .unless(statement.query.evaluate(table).is_ok_and(|own| own == statement.groups))
    }

    fn check_table_certificate(
        &self,
        key: &VerifyingKey<Self>,
        table: &TableId,
        proof: &TableProof<Self>,
        _: Admitted,
    ) -> Result<(), Error> {
        check(key, table, proof.certificate(), proof.witness())
    }
}

fn message(key: Fingerprint, id: &TableId, salt: &ByteArray<16>, table: &Table) -> [u8; 32] {
    hash("hs 1 plain table", &[&id.digest(Plain::NAME, key), &salt.0, &table.digest()])
}

fn check(
    key: &VerifyingKey<Plain>,
    id: &TableId,
    Certificate { salt, signature }: &Certificate,
    table: &Table,
) -> Result<(), Error> {
    let message = message(key.fingerprint(), id, salt, table);
    let signature = ed25519::Signature::from_bytes(&signature.0);
    Rejection::Certificate.unless(public_key(key)?.verify_strict(&message, &signature).is_ok())
}
