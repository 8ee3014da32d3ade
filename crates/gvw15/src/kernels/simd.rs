//! Run-time choice of an instruction set.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Ifma,
}

/// The vector levels that this processor has and `HS_CPU` allows, slowest first.
#[cfg(target_arch = "x86_64")]
fn vector_levels() -> impl Iterator<Item = Level> {
    use hs_core::cpu;
    let avx2 = cpu::level() >= cpu::Level::Avx2;
    let avx512 = cpu::level() >= cpu::Level::Avx512;
    let ifma = avx512 && is_x86_feature_detected!("avx512ifma");
    [(avx2, Level::Avx2), (avx512, Level::Avx512), (ifma, Level::Ifma)]
        .into_iter()
        .filter_map(|(present, level)| present.then_some(level))
}

#[cfg(not(target_arch = "x86_64"))]
fn vector_levels() -> impl Iterator<Item = Level> {
    std::iter::empty()
}

/// An instruction set that this processor has. Results never depend on the choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Level);

#[cfg(test)]
thread_local! {
    /// Overrides [`Simd::best`] on this thread.
    pub(crate) static FORCED: std::cell::Cell<Option<Simd>> = const { std::cell::Cell::new(None) };
}

impl Simd {
    /// Plain Rust on single words.
    pub const PORTABLE: Self = Self(Level::Portable);

    /// Every instruction set of this processor, slowest first.
    pub fn available() -> Vec<Self> {
        [Level::Portable].into_iter().chain(vector_levels()).map(Self).collect()
    }

    /// The fastest instruction set of this processor.
    pub fn best() -> Self {
        #[cfg(test)]
        if let Some(forced) = FORCED.get() {
            return forced;
        }
        Self::available().pop().unwrap_or(Self::PORTABLE)
    }

    /// A short name for tables.
    pub fn name(self) -> &'static str {
        self.describe().0
    }

    pub(super) fn level(self) -> Level {
        self.0
    }

    /// Words in one vector.
    pub(super) fn width(self) -> usize {
        self.describe().1
    }

    /// Bits of a word that multiplication reads.
    pub(super) fn word_bits(self) -> u32 {
        self.describe().2
    }

    /// Steps down from 52-bit multiplication if lazy residues, which reach `4q`, would not fit.
    pub(super) fn for_modulus(self, q: i64) -> Self {
        #[cfg(target_arch = "x86_64")]
        const WHOLE_WORDS: Level = Level::Avx512;
        #[cfg(not(target_arch = "x86_64"))]
        const WHOLE_WORDS: Level = Level::Portable;
        let too_wide = self.word_bits() < u64::BITS && q >> super::NARROW_BITS != 0;
        if too_wide { Self(WHOLE_WORDS) } else { self }
    }

    fn describe(self) -> (&'static str, usize, u32) {
        match self.0 {
            Level::Portable => ("portable", 1, 64),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => ("avx2", 4, 64),
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => ("avx512", 8, 64),
            #[cfg(target_arch = "x86_64")]
            Level::Ifma => ("avx512-ifma", 8, 52),
        }
    }
}

/// Defines `fn name(simd: Simd, arguments…)`, with the body compiled once per instruction set.
///
/// The body sees its [`Lanes`] under the first parameter's name and type. A body that ignores
/// them is left to the compiler's vectoriser.
macro_rules! kernel {
    (
        $(#[$attribute:meta])*
        $visibility:vis fn $name:ident($lanes:ident: $L:ident $(, $argument:ident: $type:ty)* $(,)?)
        $(-> $result:ty)? $body:block
    ) => {
        $(#[$attribute])*
        $visibility fn $name(simd: $crate::kernels::Simd $(, $argument: $type)*) $(-> $result)? {
            use $crate::kernels::{lanes::{Lanes, Portable}, simd::Level};
            #[inline(always)]
            fn body<$L: Lanes>($lanes: $L $(, $argument: $type)*) $(-> $result)? $body

            #[cfg(target_arch = "x86_64")]
            macro_rules! compiled_for {
                ($features:literal, $token:ty) => {{
                    #[target_feature(enable = $features)]
                    fn entry($($argument: $type),*) $(-> $result)? {
                        body(<$token>::new() $(, $argument)*)
                    }
                    // SAFETY: a `Simd` holds only a level whose features were detected.
                    unsafe { entry($($argument),*) }
                }};
            }
            match simd.level() {
                Level::Portable => body(Portable $(, $argument)*),
                #[cfg(target_arch = "x86_64")]
                Level::Avx2 => compiled_for!("avx2", $crate::kernels::x86::Avx2),
                #[cfg(target_arch = "x86_64")]
                Level::Avx512 => {
                    compiled_for!("avx512f,avx512dq,avx512bw", $crate::kernels::x86::Avx512<false>)
                }
                #[cfg(target_arch = "x86_64")]
                Level::Ifma => compiled_for!(
                    "avx512f,avx512dq,avx512bw,avx512ifma",
                    $crate::kernels::x86::Avx512<true>
                ),
            }
        }
    };
}
pub(super) use kernel;
