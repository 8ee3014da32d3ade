//! One item of `HS_BENCH_ONLY`.

use std::fmt;

/// Scheme, preset, workload and n, any of which may be `*`.
#[derive(Debug)]
pub(super) struct Pattern {
    parts: [String; 4],
    /// Whether it starts with `!`, and so takes its matches out of the selection.
    pub excludes: bool,
}

impl Pattern {
    pub fn parse(text: &str) -> Option<Self> {
        let excluded = text.trim().strip_prefix('!');
        let parts: Vec<_> = excluded.unwrap_or(text.trim()).split('/').map(String::from).collect();
        let pattern = Self { parts: parts.try_into().ok()?, excludes: excluded.is_some() };
        (pattern.parts[3] == "*" || pattern.size().is_some()).then_some(pattern)
    }

    pub fn size(&self) -> Option<usize> {
        self.parts[3].parse().ok().filter(|&n| n > 0)
    }

    /// `names` are those of the scheme, the preset and the workload.
    pub fn matches(&self, names: [&str; 3], n: usize) -> bool {
        self.parts.iter().zip(names).all(|(part, name)| part == "*" || part == name)
            && self.size().is_none_or(|size| size == n)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.parts.join("/"))
    }
}
