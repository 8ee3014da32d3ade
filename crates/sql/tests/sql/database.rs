//! Named tables, and the ways to answer a query on them.

use hs_core::{Error, Limits, Scheme, rng::seeded};
use hs_query::{Answer, Table, TableScheme, TableVerifier};
use hs_sql::{Cause, Source, Statement};
use hs_sumcheck::Sumcheck;

pub struct Database(pub Vec<(&'static str, Table)>);

impl Database {
    /// One table, named `t`.
    pub fn of(table: Table) -> Self {
        Self(vec![("t", table)])
    }

    pub fn bind(&self, sql: &str) -> Result<Statement, hs_sql::Error> {
        let sources = self.0.iter().map(|(name, table)| Source { name, schema: table.schema() });
        Statement::bind(sql, &Vec::from_iter(sources))
    }

    /// There is none for the few random queries that test too many digits at once.
    pub fn within_limits(&self, sql: &str) -> Option<Statement> {
        match self.bind(sql).map_err(|error| error.cause) {
            Ok(statement) => Some(statement),
            Err(Cause::Query(hs_query::Error::OverLimit { what, .. }))
                if what.contains("degree") =>
            {
                None
            }
            Err(cause) => panic!("refused: {cause}"),
        }
    }

    /// In the order that its query takes them.
    pub fn read_by(&self, statement: &Statement) -> Vec<&Table> {
        statement.sources().iter().map(|&source| &self.0[source].1).collect()
    }

    pub fn evaluate(&self, statement: &Statement) -> Answer {
        statement.query().evaluate_tables(&self.read_by(statement)).unwrap()
    }

    /// Signs the tables. The result proves a statement, and gives the answer if that verifies.
    pub fn prover(&self) -> impl FnMut(&Statement) -> Result<Answer, Error> {
        let (scheme, mut rng) = (Sumcheck::default(), seeded(1));
        let rows = self.0.iter().map(|(_, table)| table.schema().rows()).max().unwrap();
        let keys = scheme.keygen(&Limits::new(rows, 0..=1), &mut rng).unwrap();
        let sign = |(name, table): &(&str, Table)| {
            scheme.sign_table(&keys.signing, name.as_bytes(), table, &mut rng).unwrap()
        };
        let signed: Vec<_> = self.0.iter().map(sign).collect();
        move |statement| {
            let (sources, query) = (statement.sources(), statement.query());
            let tables: Vec<_> = sources.iter().map(|&source| &signed[source]).collect();
            let names: Vec<_> = sources.iter().map(|&source| self.0[source].0.as_bytes()).collect();
            let (answer, proof) = scheme.eval_tables(&keys.evaluation, &tables, query, &mut rng)?;
            scheme.verify_tables(&keys.verifying, &names, query, &answer, &proof).map(|()| answer)
        }
    }
}
