//! Progress of long work.
//!
//! ```
//! use std::sync::{Arc, atomic::{AtomicU64, Ordering}};
//! use hs_core::progress::{self, Observer, Stage};
//!
//! struct Count(AtomicU64);
//! impl Observer for Count {
//!     fn advance(&self, steps: u64) {
//!         self.0.fetch_add(steps, Ordering::Relaxed);
//!     }
//! }
//!
//! let count = Arc::new(Count(AtomicU64::new(0)));
//! progress::observe(count.clone(), || Stage::start("signing", 10).advance(10));
//! assert_eq!(count.0.load(Ordering::Relaxed), 10);
//! ```

use std::{cell::RefCell, fmt, sync::Arc};

/// Hears of each stage of the work. Stages follow one another.
pub trait Observer: Send + Sync {
    /// A stage of `total` steps begins.
    fn start(&self, _name: &str, _total: u64) {}
    /// Some steps are done. Any thread may call this.
    fn advance(&self, steps: u64);
    /// The stage is over, whether or not all its steps were needed.
    fn finish(&self) {}
}

thread_local! {
    static OBSERVER: RefCell<Option<Arc<dyn Observer>>> = const { RefCell::new(None) };
}

/// Runs `work`, and tells `observer` of the stages that it starts on this thread.
pub fn observe<T>(observer: Arc<dyn Observer>, work: impl FnOnce() -> T) -> T {
    struct Restore(Option<Arc<dyn Observer>>);

    impl Drop for Restore {
        fn drop(&mut self) {
            OBSERVER.set(self.0.take());
        }
    }

    let _restore = Restore(OBSERVER.replace(Some(observer)));
    work()
}

/// One stage of a scheme's work, finished when dropped. It costs nothing when nobody observes.
pub struct Stage(Option<Arc<dyn Observer>>);

impl Stage {
    /// Starts a stage. Call this on the caller's thread, before any parallel part.
    pub fn start(name: &str, total: u64) -> Self {
        let observer = OBSERVER.with_borrow(Clone::clone);
        if let Some(observer) = &observer {
            observer.start(name, total);
        }
        Self(observer)
    }

    /// A stage that tells nobody.
    pub fn silent() -> Self {
        Self(None)
    }

    /// Reports steps done, from any thread.
    pub fn advance(&self, steps: u64) {
        if let Some(observer) = &self.0 {
            observer.advance(steps);
        }
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        if let Some(observer) = &self.0 {
            observer.finish();
        }
    }
}

impl fmt::Debug for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stage").field("observed", &self.0.is_some()).finish()
    }
}
