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
use hs_bcfl23::Bcfl23;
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
    visit_all(visitor, Cft22::new, hs_cft22::Preset::ALL);
    visit_all(visitor, Bcfl23::new, hs_bcfl23::Preset::ALL);
    visit_all(visitor, Gvw15::new, hs_gvw15::Preset::ALL);
    #[cfg(feature = "bf11")]
    visit_all(visitor, hs_bf11::Bf11::new, hs_bf11::Preset::ALL);
}

fn visit_all<P: Copy, S: Scheme>(visitor: &mut impl Visitor, new: fn(P) -> S, presets: &[P]) {
    presets.iter().for_each(|&preset| visitor.visit(new(preset)));
}
