//! Calling a format's library on bytes that may be damaged.

use std::cell::Cell;
use std::fmt::Display;
use std::iter;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::error::Error;

thread_local! {
    static IS_CONTAINED: Cell<bool> = const { Cell::new(false) };
}

pub fn damaged(format: &'static str, cause: impl Display) -> Error {
    // A library may quote much of the file.
    let cause = cause.to_string();
    let cause = cause.lines().next().unwrap_or_default().chars().take(160).collect();
    Error::Damaged { format, cause }
}

/// Runs `call`, whose error or panic says that the file is damaged.
pub fn contained<T, E: Display>(
    format: &'static str,
    call: impl FnOnce() -> Result<T, E>,
) -> Result<T, Error> {
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_CONTAINED.get() {
                usual(panic);
            }
        }));
    });
    let was_contained = IS_CONTAINED.replace(true);
    // What `call` leaves half done is dropped unread, as the error ends the reading.
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    IS_CONTAINED.set(was_contained);
    match outcome {
        Ok(result) => result.map_err(|error| damaged(format, error)),
        Err(_) => Err(damaged(format, "its parts contradict one another")),
    }
}

/// The items, each of which is [`contained`].
pub fn each_contained<T, E: Display>(
    format: &'static str,
    mut items: impl Iterator<Item = Result<T, E>>,
) -> impl Iterator<Item = Result<T, Error>> {
    iter::from_fn(move || contained(format, || items.next().transpose()).transpose())
}
