use std::{fs::File, path::Path};

use hs_table::reader::{self, Request};
use hs_table::{Call, EvaluationKey, Expected, Proof, Question, SigningKey, VerifyingKey};

pub fn orchard(dir: &Path) -> hs_table::Result<String> {
    // The signer reads a table and signs it, under whatever scheme the key is of.
    let columns = Request::numbers(["harvest_kg"]);
    let table = reader::read(File::open(dir.join("orchard.csv"))?, &columns)?;
    let signed = SigningKey::open(dir.join("signing.key"))?.sign("orchard-2026", &table)?;

    // The server proves a statistic, in a file that `hs verify` takes.
    let key = EvaluationKey::open(dir.join("evaluation.key"))?;
    let (proof, _) = key.eval(&signed, &Question::function("variance")?)?;
    proof.write(File::create(dir.join("variance.proof"))?)?;

    // The verifier checks a proof that `hs eval` wrote.
    let key = VerifyingKey::open(dir.join("verifying.key"))?;
    let proof = Proof::open(dir.join("mean.proof"))?;
    let question = Call::new("mean")?.on(["harvest_kg"]).into();
    Ok(key.verify(&proof, &Expected::dataset("orchard-2026"), &question)?.to_string())
}
