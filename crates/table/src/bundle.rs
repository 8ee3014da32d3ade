//! One file with all that a verifier needs, but for a reason to trust its key.

use std::io::{Read, Write};
use std::slice;
use std::sync::Arc;

use hs_core::Fingerprint;
use hs_core::envelope::Header;
use hs_core::wire::Bytes;

use crate::answer::Answer;
use crate::backend::Chosen;
use crate::error::{Error, Invalid, Result};
use crate::expected::Expected;
use crate::function::Weights;
use crate::list::AtMost;
use crate::proof::Proof;
use crate::question::Question;
use crate::stored::{Object, Stored, file, malformed};
use crate::verifier::VerifyingKey;
use crate::wording::Wording;
use crate::{kind, limits};

/// A proof with its question and its verifying key.
///
/// Anyone can make a key, so **a bundle never vouches for its own**. The verifier gives the
/// fingerprint, which it has from the signer.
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
/// let file = Bundle::new(proof, question, keys.verifying)?.to_bytes();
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

#[derive(Clone, Debug)]
struct Contents {
    proof: Proof,
    /// The proof's wording, with the weights.
    question: Question,
    key: VerifyingKey,
}

/// The proof's file, the question's weights, and the file of each key.
type Body = (Bytes, Option<Weights>, AtMost<Bytes, { limits::SOURCES }>);

struct BundleFile(Header, Arc<Contents>);

impl Object for BundleFile {
    fn write(&self, writer: &mut dyn Write) -> Result<(), hs_core::Error> {
        let Contents { proof, question, key } = &*self.1;
        let keys = AtMost(vec![Bytes(key.to_bytes())]);
        let body: Body = (Bytes(proof.to_bytes()), question.weights().cloned(), keys);
        self.0.write(writer, &body)
    }
}

fn read(_: &Chosen, mut file: &mut dyn Read) -> Result<Bundle> {
    let header = Header::read(&mut file)?;
    let (Bytes(proof), weights, AtMost(keys)): Body = header.read_body(file)?;
    let [Bytes(key)] = &keys[..] else {
        return Err(malformed("it does not have just the key of its proof").into());
    };
    let bundle = Bundle::of(Proof::read(&proof[..])?, weights, VerifyingKey::read(&key[..])?)?;
    if bundle.0.header != header {
        return Err(malformed("it holds another key than it names").into());
    }
    Ok(bundle)
}

impl Bundle {
    /// Packs a proof with the question that it was made for. It verifies nothing.
    pub fn new(proof: Proof, question: Question, key: VerifyingKey) -> Result<Bundle> {
        let bundle = Bundle::of(proof, question.weights().cloned(), key)?;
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

    fn of(proof: Proof, weights: Option<Weights>, key: VerifyingKey) -> Result<Bundle> {
        proof.0.check_key(&key.0.header).map_err(Error::WrongKey)?;
        let wording = proof.wording().ok_or_else(|| {
            Error::Undefined("the proof does not name its question; prove it again".into())
        })?;
        let question = wording.question_with(weights)?;
        let header = Header::new(key.scheme(), kind::BUNDLE, key.key_fingerprint());
        let contents = Arc::new(Contents { proof, question, key });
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
        slice::from_ref(&self.0.about.key)
    }

    /// The datasets that its proof is about, for a verifier who will read their names afterwards.
    pub fn datasets(&self) -> Expected {
        let others = self.proof().manifests()[1..].iter().map(|table| &table.dataset);
        others.fold(Expected::dataset(&self.proof().manifest().dataset), Expected::and)
    }

    /// As [`VerifyingKey::verify`], if the bundle's key has one of the `trusted` fingerprints.
    /// With none, nothing is checked and the error is [`Error::Unconfirmed`].
    pub fn verify(
        &self,
        trusted: &[Fingerprint],
        expected: &Expected,
        question: &Question,
    ) -> Result<Answer> {
        let Contents { proof, key, .. } = &*self.0.about;
        let found = key.key_fingerprint();
        if trusted.is_empty() {
            let datasets = proof.manifests().iter().map(|table| table.dataset.clone()).collect();
            return Err(Error::Unconfirmed { keys: vec![found], datasets });
        }
        if !trusted.contains(&found) {
            return Err(Invalid::Signer { found }.into());
        }
        key.verify(proof, expected, question)
    }
}
