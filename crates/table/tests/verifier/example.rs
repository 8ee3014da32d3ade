use hs_table::{Expected, Proof, Question, VerifyingKey};

pub fn checked(key: &[u8], proof: &[u8], dataset: &str, sql: &str) -> hs_table::Result<String> {
    let (key, proof) = (VerifyingKey::read(key)?, Proof::read(proof)?);
    let answer = key.verify(&proof, &Expected::dataset(dataset), &Question::query(sql)?)?;
    Ok(serde_json::json!(answer).to_string())
}
