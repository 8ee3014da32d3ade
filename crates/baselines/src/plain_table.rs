//! `plain` on tables: one ordinary signature on the whole table, which is also the proof.

use ed25519_dalek::{self as ed25519, Signer};
use hs_core::{
    Error, EvaluationKey, Fingerprint, Rejection, Scheme, SigningKey, VerifyingKey, rng::hash,
    wire::ByteArray,
};
use hs_query::{
    SignedTable, Table, TableId, TableProof, TableScheme, TableVerifier,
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
        _key: &EvaluationKey<Self>,
        signed: &[&SignedTable<Self>],
        _proving: &Proving<'_>,
    ) -> Result<Vec<Table>, Error> {
        Ok(signed.iter().map(|it| it.table().clone()).collect())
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
        let tables = Vec::from_iter(proof.witnesses());
        Rejection::Shape.unless(tables.len() == statement.tables.len())?;
        for ((id, certificate), table) in
            statement.tables.iter().zip(proof.certificates()).zip(&tables)
        {
            check(statement.key, id, certificate, table)?;
        }
        Rejection::Equation.unless(match statement.claimed {
            Claimed::Query(query, answer) => query.is_true(&tables, answer),
            Claimed::Program(program, result) => tables[0].run(program)? == result,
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
