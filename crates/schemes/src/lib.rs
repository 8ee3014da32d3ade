//! The one list of built-in schemes and their presets.
//!
//! ```
//! use hs_core::Scheme;
//!
//! struct Names(Vec<String>);
//! impl hs_schemes::Visitor for Names {
//!     fn visit<S: Scheme>(&mut self, scheme: S) {
//!         self.0.push(format!("{}/{}", S::NAME, scheme.describe().preset));
//!     }
//! }
//!
//! let mut names = Names(Vec::new());
//! hs_schemes::for_each(&mut names);
//! assert!(names.0.contains(&"cft22/default".to_owned()));
//! ```
#![forbid(unsafe_code)]

mod defaults;

use hs_baselines::{Plain, PowerSums};
use hs_bcfl23::Bcfl23;
use hs_cft22::Cft22;
use hs_core::{Description, Error, Scheme};
use hs_gvw15::Gvw15;
use hs_query::TableScheme;
use hs_sumcheck::Sumcheck;

pub use self::defaults::{ABSENT, Absent, default_size};

/// The name of the scheme to take when none is asked for.
pub const DEFAULT: &str = PowerSums::NAME;

/// The names of the schemes that sign typed tables, the one to advise first.
pub const FOR_TABLES: [&str; 2] = [Sumcheck::NAME, Plain::NAME];

/// Code that is generic over the scheme, as a closure cannot be.
pub trait Visitor {
    /// Called once for each preset.
    fn visit<S: Scheme>(&mut self, scheme: S);

    /// Called in place of [`visit`](Self::visit) for a preset that also signs typed tables.
    fn visit_tables<S: TableScheme>(&mut self, scheme: S) {
        self.visit(scheme);
    }
}

/// Visits every preset, each scheme's default first. BF11 needs the feature `bf11`.
pub fn for_each(visitor: &mut impl Visitor) {
    visitor.visit_tables(Plain::default());
    visitor.visit(PowerSums::default());
    visit_all(visitor, Cft22::new, hs_cft22::Preset::ALL);
    visit_all(visitor, Bcfl23::new, hs_bcfl23::Preset::ALL);
    visit_all(visitor, Gvw15::new, hs_gvw15::Preset::ALL);
    for &preset in hs_sumcheck::Preset::ALL {
        visitor.visit_tables(Sumcheck::new(preset));
    }
    #[cfg(feature = "bf11")]
    visit_all(visitor, hs_bf11::Bf11::new, hs_bf11::Preset::ALL);
}

fn visit_all<P: Copy, S: Scheme>(visitor: &mut impl Visitor, new: fn(P) -> S, presets: &[P]) {
    presets.iter().for_each(|&preset| visitor.visit(new(preset)));
}

/// The scheme's name and the description of every preset, in the order of [`for_each`].
pub fn descriptions() -> Vec<(&'static str, Description)> {
    struct Collect(Vec<(&'static str, Description)>);
    impl Visitor for Collect {
        fn visit<S: Scheme>(&mut self, scheme: S) {
            self.0.push((S::NAME, scheme.describe()));
        }
    }
    let mut all = Collect(Vec::new());
    for_each(&mut all);
    all.0
}

/// Work for one scheme that is chosen at run time; see [`by_name`].
pub trait Task {
    /// What the work yields.
    type Output;

    /// Does the work.
    fn run<S: Scheme>(self, scheme: S) -> Self::Output;
}

/// Runs `task` with the scheme and the preset of these names.
///
/// With no `preset` it takes the scheme's first. Only key generation needs more, as any preset of a
/// scheme works with any of its keys.
///
/// ```
/// use hs_core::Scheme;
///
/// struct IsAmortised;
/// impl hs_schemes::Task for IsAmortised {
///     type Output = bool;
///     fn run<S: Scheme>(self, scheme: S) -> bool {
///         scheme.describe().amortised
///     }
/// }
///
/// assert!(hs_schemes::by_name("gvw15", Some("ring-128-amortised"), IsAmortised)?);
/// assert!(!hs_schemes::by_name("gvw15", None, IsAmortised)?);
/// # Ok::<(), hs_core::Error>(())
/// ```
pub fn by_name<T: Task>(scheme: &str, preset: Option<&str>, task: T) -> Result<T::Output, Error> {
    struct Find<'a, T: Task> {
        scheme: &'a str,
        preset: Option<&'a str>,
        task: Option<T>,
        output: Option<T::Output>,
    }
    impl<T: Task> Visitor for Find<'_, T> {
        fn visit<S: Scheme>(&mut self, scheme: S) {
            if S::NAME == self.scheme
                && self.preset.is_none_or(|preset| preset == scheme.describe().preset)
                && let Some(task) = self.task.take()
            {
                self.output = Some(task.run(scheme));
            }
        }
    }
    let mut find = Find { scheme, preset, task: Some(task), output: None };
    for_each(&mut find);
    find.output.ok_or_else(|| unknown(scheme, preset))
}

/// The error for a pair of names that matches no preset.
fn unknown(scheme: &str, preset: Option<&str>) -> Error {
    let all = descriptions();
    let own = all.iter().filter(|(name, _)| *name == scheme);
    let known: Vec<_> = own.map(|(_, description)| description.preset.clone()).collect();
    if let Some(preset) = preset.filter(|_| !known.is_empty()) {
        return Error::UnknownPreset { scheme: scheme.into(), found: preset.into(), known };
    }
    let mut known: Vec<_> = all.iter().map(|(name, _)| name.to_string()).collect();
    known.dedup();
    Error::UnknownScheme { found: scheme.into(), known }
}
