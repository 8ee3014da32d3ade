//! What the verifier works out once for a program.

use hs_core::{Error, Program, VerifyingKey, implement::Saved, wire::ByteArray};

use crate::certificate::{CertifierKey, Labels, column_target};
use crate::circuit::{Machine, Plan, Sides, Wire};
use crate::keys::{Anchor, admit};
use crate::matrix::Matrix;
use crate::packed::Packed;
use crate::{Gvw15, Parameters};

/// The part of verification that depends only on the key and the program.
#[derive(Debug)]
pub struct Precomputed {
    pub(crate) parameters: Parameters,
    /// The column `t`, if the key has column proofs.
    pub(crate) column: Option<Matrix>,
    pub(crate) mode: Mode,
}

#[derive(Debug)]
pub(crate) enum Mode {
    /// Each signing has its own labels, so the program runs on them at every verification.
    Salted { key: VerifyingKey<Gvw15>, plan: Plan },
    /// The labels are fixed, and the program has run on them. This needs no more of the key.
    Amortised { certifier: CertifierKey, targets: Vec<Matrix> },
}

/// The parameters, the ML-DSA key, `t`, and the targets.
type Stored = (Parameters, ByteArray<{ CertifierKey::LEN }>, Option<Packed>, Vec<Packed>);

impl Precomputed {
    pub(crate) fn new(key: &VerifyingKey<Gvw15>, program: &Program) -> Result<Self, Error> {
        let parameters = key.material().parameters().clone();
        let plan = admit(&parameters, key.info(), program)?;
        let column = column_target(&parameters, key.fingerprint());
        let mode = match &key.material().anchor {
            Anchor::Salted(_) => Mode::Salted { key: key.clone(), plan },
            Anchor::Amortised(certifier) => {
                let labels = Labels::fixed(key.fingerprint());
                let targets = targets(&parameters, &plan, column.as_ref(), &labels)?;
                Mode::Amortised { certifier: certifier.clone(), targets }
            }
        };
        Ok(Self { parameters, column, mode })
    }

    /// `None` in the salted mode, whose verifier needs the whole program.
    pub(crate) fn save(&self) -> Option<Saved> {
        let Mode::Amortised { certifier, targets } = &self.mode else { return None };
        let pack = |matrix| Packed::new(self.parameters.ring(), matrix);
        let (column, targets) =
            (self.column.as_ref().map(pack), targets.iter().map(pack).collect());
        let stored: Stored = (self.parameters.clone(), certifier.to_bytes(), column, targets);
        Some(Saved::new(&stored))
    }

    pub(crate) fn load(saved: &Saved) -> Result<Self, Error> {
        let (parameters, certifier, column, targets): Stored = saved.open()?;
        let misfit = || Error::Malformed("a saved matrix does not fit the parameters".into());
        if column.is_some() != parameters.column_proofs() {
            return Err(misfit());
        }
        let (rows, columns) = (parameters.rank(), parameters.shape().proof_columns());
        let unpack = |m: &Packed| m.unpack(parameters.ring(), rows, columns).map_err(|_| misfit());
        let column = column.as_ref().map(unpack).transpose()?;
        let targets = targets.iter().map(unpack).collect::<Result<_, _>>()?;
        let mode = Mode::Amortised { certifier: CertifierKey::new(&certifier), targets };
        Ok(Self { parameters, column, mode })
    }
}

/// What each output's proof must open to: its `V`, or with a `column` its `V·G⁻¹(t)`.
pub(crate) fn targets(
    parameters: &Parameters,
    plan: &Plan,
    column: Option<&Matrix>,
    labels: &Labels,
) -> Result<Vec<Matrix>, Error> {
    let label = labels.for_run(parameters, plan);
    let outputs = Machine::run(parameters, plan, Sides::V, column, |slot, _| {
        Ok(Wire { v: Some(label(slot)), ..Wire::default() })
    })?;
    let zero = || parameters.ring().zeros(parameters.rank(), parameters.shape().proof_columns());
    Ok(outputs.into_iter().map(|wire| wire.v.unwrap_or_else(zero)).collect())
}
