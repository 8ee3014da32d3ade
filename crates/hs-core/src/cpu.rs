//! Which instructions the kernels may use.
//!
//! Every run-time choice of kernel asks [`level`]: what the processor has, capped by the variable
//! `HS_CPU`. All levels give the same bytes.

use std::{env, ffi::OsStr, sync::LazyLock};

use crate::Error;

/// A class of processors. Each has all that the earlier ones have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Plain Rust.
    Portable,
    /// AVX2, FMA and BMI2, with ADX where it is present.
    Avx2,
    /// AVX-512 F, DQ and BW, with IFMA where it is present.
    Avx512,
}

impl Level {
    const ALL: [Self; 3] = [Self::Portable, Self::Avx2, Self::Avx512];

    /// The name in `HS_CPU` and in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }
}

/// The level in use, or the text of an `HS_CPU` that names none.
static CHOICE: LazyLock<Result<Level, String>> =
    LazyLock::new(|| choose(detected(), &env::var_os("HS_CPU").unwrap_or_default()));

/// The highest level that the processor has and `HS_CPU` allows. Kernels rely on it for safety:
/// it is never above what was detected. Where [`check`] fails, it is the lowest.
#[inline]
pub fn level() -> Level {
    *CHOICE.as_ref().unwrap_or(&Level::Portable)
}

/// [`level`] and those below it, lowest first.
pub fn levels() -> impl Iterator<Item = Level> {
    Level::ALL.into_iter().filter(|&lower| lower <= level())
}

/// Refuses an `HS_CPU` that names no level. An empty one counts as unset.
///
/// Making a key and reading a file both call it, and all work starts with one of those.
pub fn check() -> Result<(), Error> {
    let known = || Level::ALL.map(|level| level.name().into()).into();
    CHOICE.clone().map(drop).map_err(|found| Error::UnknownCpu { found, known: known() })
}

fn choose(detected: Level, cap: &OsStr) -> Result<Level, String> {
    match cap.to_string_lossy().trim() {
        "" => Ok(detected),
        name => match Level::ALL.into_iter().find(|level| level.name() == name) {
            Some(cap) => Ok(cap.min(detected)),
            None => Err(name.into()),
        },
    }
}

fn detected() -> Level {
    #[cfg(target_arch = "x86_64")]
    {
        use std::is_x86_feature_detected as has;
        if has!("avx2") && has!("fma") && has!("bmi2") {
            let is_wide = has!("avx512f") && has!("avx512dq") && has!("avx512bw");
            return if is_wide { Level::Avx512 } else { Level::Avx2 };
        }
    }
    Level::Portable
}

#[cfg(test)]
mod tests {
    use super::{Level::*, *};

    #[test]
    fn a_cap_lowers_the_level_and_never_raises_it() {
        let under = |cap: &str| Level::ALL.map(|detected| choose(detected, cap.as_ref()).unwrap());
        assert_eq!(under("portable"), [Portable; 3]);
        assert_eq!(under("avx2"), [Portable, Avx2, Avx2]);
        assert_eq!(under("avx512"), Level::ALL);
        assert_eq!(under(""), Level::ALL);
        assert_eq!(choose(Avx2, "neon".as_ref()), Err("neon".into()));
    }

    /// The variable is read once, so this starts itself again with it set.
    #[test]
    fn the_library_refuses_an_unknown_level() {
        if env::var_os("HS_CPU").is_some_and(|cap| cap == "neon") {
            let error = crate::envelope::Header::read(&[][..]).unwrap_err();
            return println!("{error}");
        }
        let mut again = std::process::Command::new(env::current_exe().unwrap());
        again.args(["--nocapture", "the_library_refuses_an_unknown_level"]).env("HS_CPU", "neon");
        let printed = String::from_utf8(again.output().unwrap().stdout).unwrap();
        assert!(
            printed.contains("\"neon\", but must be one of portable, avx2, avx512"),
            "{printed}"
        );
    }
}
