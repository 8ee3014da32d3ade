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

use hs_baselines::{Plain, PowerSums};
use hs_bcfl23::{Bcfl23, Preset};
use hs_cft22::Cft22;
use hs_core::Scheme;
use hs_gvw15::Gvw15;

/// Code that is generic over the scheme, as a closure cannot be.
pub trait Visitor {
    /// Called once for each preset.
    fn visit<S: Scheme>(&mut self, scheme: S);
}

/// Visits every preset, each scheme's default first. BF11 needs the feature `bf11`.
pub fn for_each(visitor: &mut impl Visitor) {
    visitor.visit(Plain::default());
    visitor.visit(PowerSums::default());
    visitor.visit(Cft22::default());
    for preset in [Preset::Default, Preset::Square, Preset::Powers] {
        visitor.visit(Bcfl23::new(preset));
    }
    visit_default_first(visitor, Gvw15::default(), Gvw15::presets());
    #[cfg(feature = "bf11")]
    hs_bf11::Bf11::presets().into_iter().for_each(|preset| visitor.visit(preset));
}

fn visit_default_first<S: Scheme>(
    visitor: &mut impl Visitor,
    default: S,
    presets: impl IntoIterator<Item = S>,
) {
    let name = default.describe().preset;
    visitor.visit(default);
    let others = presets.into_iter().filter(|preset| preset.describe().preset != name);
    others.for_each(|preset| visitor.visit(preset));
}
