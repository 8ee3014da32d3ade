//! One file with all that a verifier needs, but for a reason to trust its key.

use std::collections::HashSet;
use std::io::{Read, Write};
use std::sync::Arc;

use hs_core::Fingerprint;
use hs_core::envelope::Header;
use hs_core::wire::Bytes;

use crate::answer::Answer;
use crate::backend::Chosen;
use crate::chain::Dataset;
use crate::error::{Error, Invalid, Result};
use crate::expected::{Expected, Wanted};
use crate::function::Weights;
use crate::list::AtMost;
use crate::proof::Proof;
use crate::question::Question;
use crate::stored::{Object, Stored, file, malformed};
use crate::verifier::VerifyingKey;
use crate::wording::Wording;
use crate::{kind, limits};

/// A proof with its question and its signers' verifying keys.
///
/// Anyone can make a key, so **a bundle never vouches for its own**. The verifier gives each
/// fingerprint, which it has from that signer.
///
/// ```
/// # #[cfg(feature = "full")] {
/// use hs_table::reader::{self, Request};
/// use hs_table::{Bundle, Keys, Limits, Question};
///
/// let table = reader::read("grade\n70\n80.5\n".as_bytes(), &Request::default())?;
/// let keys = Keys::generate(&"sumcheck".parse()?, &Limits::new(2, 0..=1000))?;
/// let published = keys.verifying.key_fingerprint();
/// let question = Question::query("SELECT max(grade) FROM grades")?;
/// let (proof, _) = keys.evaluation.eval(&keys.signing.sign("grades", &table)?, &question)?;
/// let file = Bundle::new(proof, question, &[keys.verifying])?.to_bytes();
///
/// let bundle = Bundle::read(&file[..])?;
/// let answer = bundle.verify(&[published], &bundle.datasets(), bundle.question())?;
/// assert_eq!(answer.to_string(), "80.5");
/// # }
/// # Ok::<(), hs_table::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bundle(Stored<Arc<Contents>>);

file!(Bundle, kind::BUNDLE, read);

#[derive(Debug)]
struct Contents {
    proof: Proof,
    /// The proof's wording, with the weights.
    question: Question,
    /// That of each signer, in the order of their first datasets.
    keys: Vec<VerifyingKey>,
}

/// The proof's file, the question's weights, and the file of each key.
type Body = (Bytes, Option<Weights>, AtMost<Bytes, { limits::DATASETS }>);

struct BundleFile(Header, Arc<Contents>);

impl Object for BundleFile {
    fn write(&self, writer: &mut dyn Write) -> Result<(), hs_core::Error> {
        let Contents { proof, question, keys } = &*self.1;
        let keys = AtMost(keys.iter().map(|key| Bytes(key.to_bytes())).collect());
        let body: Body = (Bytes(proof.to_bytes()), question.weights().cloned(), keys);
        self.0.write(writer, &body)
    }
}

fn read(_: &Chosen, mut file: &mut dyn Read) -> Result<Bundle> {
    let header = Header::read(&mut file)?;
    let (Bytes(proof), weights, AtMost(keys)): Body = header.read_body(file)?;
    let keys = keys.iter().map(|key| VerifyingKey::read(&key.0[..])).collect::<Result<Vec<_>>>()?;
    let proof = Proof::read(&proof[..])?;
    if !keys.iter().map(VerifyingKey::key_fingerprint).eq(signers(&proof)) {
        return Err(malformed("it does not have just the keys of its proof").into());
    }
    let bundle = Bundle::of(proof, weights, &keys)?;
    if bundle.0.header != header {
        return Err(malformed("it holds another key than it names").into());
    }
    Ok(bundle)
}

/// The key of each signer of `proof`, once.
fn signers(proof: &Proof) -> Vec<Fingerprint> {
    let mut seen = HashSet::new();
    proof.datasets().iter().map(|dataset| dataset.key).filter(|&key| seen.insert(key)).collect()
}

impl Bundle {
    /// Packs a proof with the question that it was made for, and those of the `keys` that it needs.
    /// It verifies nothing.
    pub fn new(proof: Proof, question: Question, keys: &[VerifyingKey]) -> Result<Bundle> {
        let bundle = Bundle::of(proof, question.weights().cloned(), keys)?;
        if bundle.question().text() != question.text() {
            let noun = bundle.question().noun();
            return Err(Error::Undefined(format!("the proof was made for another {noun}")));
        }
        // A function's columns are known by name.
        if let Some(Wording::Function { columns, .. }) = bundle.proof().wording() {
            let names = bundle.proof().manifest().column_names();
            let is_shared = |name: &&String| names.iter().filter(|it| *it == name).count() > 1;
            if let Some(name) = columns.iter().find(is_shared) {
                return Err(Error::SameName(name.clone()));
            }
        }
        Ok(bundle)
    }

    fn of(proof: Proof, weights: Option<Weights>, given: &[VerifyingKey]) -> Result<Bundle> {
        if let [key] = given {
            proof.0.check_key(&key.0.header).map_err(Error::WrongKey)?;
        }
        let find = |signer: Fingerprint| {
            let found = given
                .iter()
                .find(|it| it.key_fingerprint() == signer && it.scheme() == proof.scheme());
            let why =
                || format!("a bundle holds each verifying key, and {signer:.16}… is not given");
            found.cloned().ok_or_else(|| Error::Undefined(why()))
        };
        let keys = signers(&proof).into_iter().map(find).collect::<Result<_>>()?;
        let wording = proof.wording().ok_or_else(|| {
            Error::Undefined("the proof does not name its question; prove it again".into())
        })?;
        let question = wording.question_with(weights)?;
        let header = Header::new(proof.scheme(), kind::BUNDLE, proof.key_fingerprint());
        let contents = Arc::new(Contents { proof, question, keys });
        Ok(Bundle(Stored::new(header.clone(), contents.clone(), BundleFile(header, contents))))
    }

    /// Nothing vouches for it until the bundle has been verified.
    pub fn proof(&self) -> &Proof {
        &self.0.about.proof
    }

    /// What the sender says that the proof answers. The names after `AS` remain the sender's words
    /// even once that is verified.
    pub fn question(&self) -> &Question {
        &self.0.about.question
    }

    /// The keys that the sender put in.
    pub fn keys(&self) -> &[VerifyingKey] {
        &self.0.about.keys
    }

    /// The datasets that its proof is about and the tables that they make, for a verifier who will
    /// read those afterwards.
    pub fn datasets(&self) -> Expected {
        let mut wanted = Vec::<Wanted>::new();
        for Dataset { table, key, manifest, .. } in self.proof().datasets() {
            // One that comes twice is then the proof's fault, and not the verifier's.
            if !wanted.iter().any(|it| it.is(*key, &manifest.dataset)) {
                wanted.push(Wanted {
                    table: table.clone(),
                    key: Some(*key),
                    ..Wanted::new(&manifest.dataset)
                });
            }
        }
        Expected::of(wanted).expect("a proof has a dataset")
    }

    /// As [`VerifyingKey::verify`], if the bundle has **just** the keys with the `trusted`
    /// fingerprints. With none, nothing is checked and the error is [`Error::Unconfirmed`].
    pub fn verify(
        &self,
        trusted: &[Fingerprint],
        expected: &Expected,
        question: &Question,
    ) -> Result<Answer> {
        let Contents { proof, keys, .. } = &*self.0.about;
        let signers = signers(proof);
        if trusted.is_empty() {
            let datasets = proof.datasets().iter().map(|it| it.manifest.dataset.clone()).collect();
            return Err(Error::Unconfirmed { keys: signers, datasets });
        }
        if let Some(&found) = signers.iter().find(|signer| !trusted.contains(signer)) {
            return Err(Invalid::Signer { found }.into());
        }
        if let Some(&named) = trusted.iter().find(|named| !signers.contains(named)) {
            return Err(Invalid::SignerLeftOut(named).into());
        }
        expected.verify(keys, proof, question)
    }
}
