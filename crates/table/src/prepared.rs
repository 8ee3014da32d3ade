//! A verifier for one question, saved so that it needs no key.

use std::io::{Read, Write};
use std::slice;

use hs_core::envelope::Header;
use hs_core::wire::Bytes;
use hs_core::{KeyInfo, Limit};
use hs_text::{counted, quoted};
use serde::{Deserialize, Serialize};

use crate::answer::Answer;
use crate::backend::{self, Chosen};
use crate::error::{Error, Invalid, Result};
use crate::expected::Expected;
use crate::function::{Finish, Weights};
use crate::list::AtMost;
use crate::manifest::{Heading, Headings, Manifest};
use crate::plan::{Capacity, Plan};
use crate::preset::Preset;
use crate::proof::Proof;
use crate::question::Question;
use crate::stored::{Key, Object, Stored, file, malformed};
use crate::verifier::{VerifyingKey, explained};
use crate::wording::Wording;
use crate::{kind, limits, v1};

/// A verifier for one question about tables of one shape, which needs no key.
///
/// **Guard it as the verifying key.** Whoever can alter it can have any result accepted.
#[derive(Clone, Debug)]
pub struct Prepared(Stored<About>);

file!(Prepared, kind::TABLE_PREPARED, read);

/// A table's columns and rows, and what checks a proof about such a table.
pub type Body = (Headings, usize, Form);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// For each of a function's programs, its number of outputs and the file that `hs-core` prepared.
    Programs(Box<Finish>, AtMost<(usize, Bytes), { limits::SUMS }>),
    /// Where no work can be done ahead: the question, its weights and the verifying key's file.
    Key(Wording, Option<Weights>, Bytes),
}

struct PreparedFile(Header, Body);

impl Object for PreparedFile {
    fn write(&self, writer: &mut dyn Write) -> Result<(), hs_core::Error> {
        self.0.write(writer, &self.1)
    }
}

#[derive(Clone, Debug)]
struct About {
    columns: Vec<Heading>,
    rows: usize,
    wording: Wording,
    checker: Checker,
}

/// A [`Form`] that is ready for use.
#[derive(Clone, Debug)]
enum Checker {
    Programs(Box<Finish>, Vec<(usize, Key)>),
    Key(Question, Box<VerifyingKey>),
}

fn read(backend: &Chosen, file: &mut dyn Read) -> Result<Prepared> {
    let (header, body) = v1::read::<v1::PreparedBody, _>(file)?;
    Prepared::load(backend, header, body)
}

impl VerifyingKey {
    /// Does the work of [`verify`](Self::verify) that is the same for every table with the rows,
    /// columns and scales of `like`. For a query, or under a scheme for typed tables, there is none,
    /// and the result holds this key.
    pub fn prepare(&self, like: &Manifest, question: &Question) -> Result<Prepared> {
        let names = like.column_names();
        if let Some(index) = (1..names.len()).find(|&index| names[..index].contains(&names[index]))
        {
            return Err(Error::SameName(names[index].to_owned()));
        }
        let preset = Preset::of_scheme(self.scheme())?;
        let backend = preset.backend();
        if !preset.is_typed() {
            Limit::Values.check(like.values() as u64, self.info().limits().max_values() as u64)?;
        }
        let capacity = Capacity::of(self.info(), backend.privacy(), 1);
        let form = match question {
            Question::Function(call) if !preset.is_typed() => {
                let (programs, finish) = call.lowered(like, capacity.outputs)?;
                let mut files = Vec::new();
                for program in &programs {
                    let mut file = Vec::new();
                    backend.prepare(&self.0, program)?.object.write(&mut file)?;
                    files.push((program.outputs().len(), Bytes(file)));
                }
                Form::Programs(finish.into(), AtMost(files))
            }
            _ => {
                let wording = Plan::new(question, slice::from_ref(like), &capacity)?.wording();
                Form::Key(wording, question.weights().cloned(), Bytes(self.to_bytes()))
            }
        };
        let header = Header::new(self.scheme(), kind::TABLE_PREPARED, self.key_fingerprint());
        Prepared::load(backend, header, (AtMost(like.columns.clone()), like.rows, form))
    }
}

impl Prepared {
    fn load(backend: &Chosen, header: Header, body: Body) -> Result<Prepared> {
        let (AtMost(columns), rows, form) = &body;
        let own = |key: Key| match key.check_key(&header) {
            Ok(()) => Ok(key),
            Err(_) => Err(malformed("it holds another key than it names")),
        };
        let (wording, checker) = match form {
            Form::Programs(finish, AtMost(files)) => {
                let outputs = files.iter().fold(0, |total, (more, _)| more.saturating_add(total));
                if (outputs, *rows) != (finish.factors.len(), finish.rows) {
                    return Err(malformed("its programs do not fit its function").into());
                }
                let mut programs = Vec::new();
                for (outputs, Bytes(file)) in files {
                    programs.push((*outputs, own(backend.read_prepared(file)?)?));
                }
                (finish.wording(), Checker::Programs(finish.clone(), programs))
            }
            Form::Key(wording, weights, Bytes(key)) => {
                let question = wording.question_with(weights.clone())?;
                let key = VerifyingKey(own(VerifyingKey::read(&key[..])?.0)?);
                (wording.clone(), Checker::Key(question, key.into()))
            }
        };
        let about = About { columns: columns.clone(), rows: *rows, wording, checker };
        Ok(Prepared(Stored::new(header.clone(), about, PreparedFile(header, body))))
    }

    /// Does the rest of [`VerifyingKey::verify`], for one dataset.
    pub fn verify(&self, proof: &Proof, expected: &Expected) -> Result<Answer> {
        // So a proof that passes the next check has one table, whose shape is then compared.
        if expected.wanted().len() > 1 {
            return Err(Error::PreparedForSeveral);
        }
        expected.check(proof, &[&self.0.header])?;
        // With other rows or scales, the same programs would be another function.
        let Manifest { rows, columns, .. } = proof.manifest();
        if (*rows, &columns[..]) != (self.rows(), self.columns()) {
            let (found, expected) = (shape(*rows, columns), shape(self.rows(), self.columns()));
            return Err(Invalid::Shape { found, expected }.into());
        }
        match &self.0.about.checker {
            Checker::Key(question, key) => key.verify(proof, expected, question),
            Checker::Programs(finish, programs) => {
                let backend = backend::of(self.scheme(), proof.manifest())?;
                let checked = backend.check_prepared(programs, proof);
                checked.map_err(|error| explained(error, proof, self.question()))?;
                let figure = finish.of_outputs(&proof.said().outcome.outputs()?)?;
                Ok(Answer::Figure(figure.into())
                    .under(backend.privacy(), slice::from_ref(proof.manifest())))
            }
        }
    }

    /// The preset, limits and security of the key that it was prepared from.
    pub fn info(&self) -> &KeyInfo {
        match &self.0.about.checker {
            Checker::Programs(_, programs) => &programs[0].1.about,
            Checker::Key(_, key) => key.info(),
        }
    }

    /// The question that it checks.
    pub fn question(&self) -> &Wording {
        &self.0.about.wording
    }

    /// The columns that a table must have.
    pub fn columns(&self) -> &[Heading] {
        &self.0.about.columns
    }

    /// The rows that a table must have.
    pub fn rows(&self) -> usize {
        self.0.about.rows
    }
}

/// `4 rows of "rain" (scale 1)`
fn shape(rows: usize, columns: &[Heading]) -> String {
    let column = |it: &Heading| format!("{} (scale {})", quoted(&it.name), it.scale);
    let columns: Vec<_> = columns.iter().map(column).collect();
    format!("{} of {}", counted(rows, "row"), columns.join(", "))
}
