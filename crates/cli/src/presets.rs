//! From a scheme's name, in a flag or a file, to its type.

use anyhow::{Result, bail};
use hs_core::{Description, Scheme};
use hs_schemes::Visitor;

use crate::terminal::quoted;

/// Work that needs to know the scheme's type.
pub trait Task {
    type Output;

    fn run<S: Scheme>(self, scheme: &S) -> Result<Self::Output>;
}

pub struct Preset {
    pub scheme: &'static str,
    pub description: Description,
}

impl Preset {
    /// `scheme/preset`
    pub fn name(&self) -> String {
        format!("{}/{}", self.scheme, self.description.preset)
    }
}

/// Every preset in this build.
pub fn all() -> Vec<Preset> {
    struct List(Vec<Preset>);

    impl Visitor for List {
        fn visit<S: Scheme>(&mut self, scheme: S) {
            self.0.push(Preset { scheme: S::NAME, description: scheme.describe() });
        }
    }

    let mut list = List(Vec::new());
    hs_schemes::for_each(&mut list);
    list.0
}

pub const HOW_TO_GET_BF11: &str = "bf11 is not in this build, because it needs FLINT; install hs \
    again with `cargo install --path crates/cli --features bf11`";

/// The preset that `scheme` or `scheme/preset` names. A scheme's default is its first.
pub fn find(name: &str) -> Result<Preset> {
    let name = name.to_ascii_lowercase();
    if let Some(preset) = all().into_iter().find(|it| it.scheme == name || it.name() == name) {
        return Ok(preset);
    }
    if !cfg!(feature = "bf11") && name.split('/').next() == Some("bf11") {
        bail!(HOW_TO_GET_BF11);
    }
    let names: Vec<_> = all().iter().map(Preset::name).collect();
    bail!("there is no scheme {}; this build has {}", quoted(&name), names.join(", "))
}

/// Runs `task` with the preset that [`find`] gives for `name`.
pub fn run<T: Task>(name: &str, task: T) -> Result<T::Output> {
    struct Run<T: Task> {
        preset: Preset,
        task: Option<T>,
        outcome: Option<Result<T::Output>>,
    }

    impl<T: Task> Visitor for Run<T> {
        fn visit<S: Scheme>(&mut self, scheme: S) {
            if S::NAME == self.preset.scheme && scheme.describe() == self.preset.description {
                self.outcome = self.task.take().map(|task| task.run(&scheme));
            }
        }
    }

    let mut run = Run { preset: find(name)?, task: Some(task), outcome: None };
    hs_schemes::for_each(&mut run);
    run.outcome.expect("the preset came from the same list, which has no repeats")
}
