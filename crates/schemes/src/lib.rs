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
use hs_bfkw09::Bfkw09;
use hs_bfl26::Bfl26;
use hs_cft22::Cft22;
use hs_core::{Error, Scheme};
use hs_gvw15::Gvw15;
use hs_query::TableScheme;
use hs_sumcheck::Sumcheck;

pub use self::defaults::{ABSENT, Absent, Retired, default_size, retired};

/// The name of the scheme to take when none is asked for.
pub const DEFAULT: &str = Sumcheck::NAME;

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
    visitor.visit(Bfkw09::default());
    visitor.visit(PowerSums::default());
    visit_all(visitor, Cft22::new, hs_cft22::Preset::ALL);
    visit_all(visitor, Bcfl23::new, hs_bcfl23::Preset::ALL);
    visitor.visit(Bfl26::default());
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

/// Visits the one preset that has these names.
///
/// With no `preset` it takes the scheme's first. Only key generation needs more, as any preset of a
/// scheme works with any of its keys.
///
/// ```
/// use hs_core::Scheme;
///
/// struct IsAmortised(bool);
/// impl hs_schemes::Visitor for IsAmortised {
///     fn visit<S: Scheme>(&mut self, scheme: S) {
///         self.0 = scheme.describe().amortised;
///     }
/// }
///
/// let mut found = IsAmortised(false);
/// hs_schemes::by_name("gvw15", Some("ring-128-amortised"), &mut found)?;
/// assert!(found.0);
/// # Ok::<(), hs_core::Error>(())
/// ```
pub fn by_name(
    scheme: &str,
    preset: Option<&str>,
    visitor: &mut impl Visitor,
) -> Result<(), Error> {
    if let Some(retired) = preset.and_then(|preset| retired(scheme, preset)) {
        return Err(retired.refusal);
    }
    let mut find =
        Find { scheme, preset, waiting: Some(visitor), schemes: vec![], presets: vec![] };
    for_each(&mut find);
    let Find { waiting: Some(_), mut schemes, presets, .. } = find else { return Ok(()) };
    schemes.dedup();
    Err(match preset.filter(|_| !presets.is_empty()) {
        Some(found) => {
            Error::UnknownPreset { scheme: scheme.into(), found: found.into(), known: presets }
        }
        None => Error::UnknownScheme { found: scheme.into(), known: schemes },
    })
}

/// Passes the first preset that matches to the visitor, and notes the names that there are.
struct Find<'a, V> {
    scheme: &'a str,
    preset: Option<&'a str>,
    waiting: Option<&'a mut V>,
    schemes: Vec<String>,
    presets: Vec<String>,
}

impl<V> Find<'_, V> {
    fn visitor_for<S: Scheme>(&mut self, scheme: &S) -> Option<&mut V> {
        self.schemes.push(S::NAME.into());
        if S::NAME != self.scheme {
            return None;
        }
        let preset = scheme.describe().preset;
        let matches = self.preset.is_none_or(|wanted| wanted == preset);
        self.presets.push(preset);
        self.waiting.take_if(|_| matches)
    }
}

impl<V: Visitor> Visitor for Find<'_, V> {
    fn visit<S: Scheme>(&mut self, scheme: S) {
        if let Some(visitor) = self.visitor_for(&scheme) {
            visitor.visit(scheme);
        }
    }

    fn visit_tables<S: TableScheme>(&mut self, scheme: S) {
        if let Some(visitor) = self.visitor_for(&scheme) {
            visitor.visit_tables(scheme);
        }
    }
}
