//! The only calls into FLINT: what qfall-math's `Z` lacks, and ring elements.
//!
//! FLINT aborts the process on a zero modulus or a failed allocation, so callers bound the size of
//! anything from a file before it gets here.

#![allow(unsafe_code)]

mod integer;
mod poly;

pub(crate) use integer::Integer;
pub(crate) use poly::Poly;
pub(crate) use qfall_math::integer::Z;

/// FLINT keeps a pool of integers for each thread, which leaks unless the thread releases it.
fn release_pool_at_thread_exit() {
    struct Release;

    impl Drop for Release {
        fn drop(&mut self) {
            // SAFETY: it frees only this thread's unused integers. Live ones stay valid.
            unsafe { flint3_sys::flint_cleanup() }
        }
    }

    thread_local!(static RELEASE: Release = const { Release });
    // An error means that the thread is already exiting.
    let _ = RELEASE.try_with(|_| ());
}
