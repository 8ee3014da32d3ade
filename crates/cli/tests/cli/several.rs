//! The three parties, with several signed tables.

use serde_json::Value;

use crate::parties::{Parties, Run, SMALL};

pub const OWNERS: &str = "owner,town\n1,Ayr\n2,Bath\n3,Ayr\n4,Cork\n";
pub const PETS: &str = "owner,kind,kg\n1,cat,4.5\n1,dog,20.0\n3,cat,3.5\n2,dog,31.5\n7,hen,2.0\n";
pub const PET_COLUMNS: &str = "--column owner --column kg --category kind";
pub const BY_TOWN: &str = "SELECT town, count(*) AS pets, sum(kg) AS kg \
    FROM owners JOIN pets USING (owner) GROUP BY town";
pub const BOTH: &str = "--dataset owners --dataset pets";

/// The schemes that prove queries about several tables.
pub const TYPED: [&str; 2] = ["sumcheck", "plain"];

impl Parties {
    /// Parties who have signed `owners` and `pets`.
    #[track_caller]
    pub fn with_pets(scheme: &str) -> Parties {
        let parties = Parties::new(&format!("--scheme {scheme} {SMALL}"));
        parties.sign_as("owners", OWNERS, "--column owner --category town --unique owner");
        parties.sign_as("pets", PETS, PET_COLUMNS);
        parties
    }

    /// Signs a table as `dataset`, and gives it to the server in a file of that name. Returns the
    /// signing's fingerprint.
    #[track_caller]
    pub fn sign_as(&self, dataset: &str, table: &str, flags: &str) -> String {
        self.signer.write("data.csv", table);
        let sign = format!("hs sign data.csv --key signing.key --dataset {dataset} --out signed");
        self.signer.sh(&format!("{sign} {flags}")).succeeds();
        self.server.write(dataset, self.signer.read("signed"));
        let about = self.signer.sh("hs inspect signed --json").succeeds().json();
        about["fingerprint"].as_str().unwrap().to_owned()
    }

    /// Has the server prove a query with these files and flags, and hands over any proof.
    pub fn eval_on(&self, files: &str, sql: &str) -> Run {
        self.server.write("q.sql", sql);
        let eval = format!("hs eval {files} --key evaluation.key --out proof --query-file q.sql");
        let run = self.server.sh(&eval);
        if run.code == Some(0) {
            self.verifier.write("proof", self.server.read("proof"));
        }
        run
    }

    pub fn verify_on(&self, flags: &str, sql: &str) -> Run {
        self.verifier.write("q.sql", sql);
        self.verifier.sh(&format!("hs verify proof --key verifying.key --query-file q.sql {flags}"))
    }

    /// The verifier's JSON for a query that the server proved, when both name these `datasets`.
    #[track_caller]
    pub fn answered_on(&self, datasets: &str, sql: &str) -> Value {
        self.eval_on(datasets, sql).succeeds();
        let flags: String = datasets.split(' ').map(|name| format!("--dataset {name} ")).collect();
        self.verify_on(&(flags + "--json"), sql).succeeds().json()
    }
}

/// One member of each of the `sources`.
pub fn of_sources(json: &Value, member: &str) -> Value {
    json["sources"].as_array().unwrap().iter().map(|source| source[member].clone()).collect()
}
