//! Lets a test of many queries name all that fail, and not only the first.

use std::panic::{AssertUnwindSafe, catch_unwind};

#[derive(Default)]
pub struct Faults(Vec<(String, String)>);

impl Faults {
    /// Runs `check`, and notes `case` if it panics.
    pub fn check(&mut self, case: &str, check: impl FnOnce()) {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(check)) {
            eprintln!("that was {case}");
            let fixed = panic.downcast_ref::<&str>().map(ToString::to_string);
            let message = fixed.or_else(|| panic.downcast_ref().cloned()).unwrap_or_default();
            self.0.push((case.into(), message));
        }
    }

    /// The shortest case comes first, as it is the easiest to debug.
    #[track_caller]
    pub fn assert_none(mut self) {
        self.0.sort_by_key(|(case, _)| case.len());
        let list = self.0.iter().map(|(case, message)| format!("\n\nCASE {case}\n{message}"));
        assert!(self.0.is_empty(), "{} failed:{}", self.0.len(), String::from_iter(list));
    }
}
