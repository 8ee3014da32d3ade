//! Times, sizes and ratios, with three significant digits.

/// A duration given in nanoseconds.
///
/// ```
/// assert_eq!(hs_text::units::duration(1_234_000.0), "1.23 ms");
/// assert_eq!(hs_text::units::duration(999_900.0), "1.00 ms");
/// ```
pub fn duration(ns: f64) -> String {
    scaled(ns, &["ns", "µs", "ms", "s"])
}

/// A length in bytes, with decimal prefixes.
///
/// ```
/// assert_eq!(hs_text::units::bytes(64), "64 B");
/// assert_eq!(hs_text::units::bytes(1_560), "1.56 kB");
/// ```
pub fn bytes(bytes: u64) -> String {
    if bytes < 1000 {
        return format!("{bytes} B");
    }
    scaled(bytes as f64, &["B", "kB", "MB", "GB", "TB"])
}

/// A ratio or any other plain number. From 100 up, it is rounded to a whole number.
///
/// ```
/// assert_eq!(hs_text::units::number(0.04567), "0.0457");
/// assert_eq!(hs_text::units::number(12345.6), "12,346");
/// ```
pub fn number(value: f64) -> String {
    if value >= 99.95 {
        return count(value.round() as u64);
    }
    let decimals = (1..8).find(|&decimals| value * 10f64.powi(decimals) >= 99.95).unwrap_or(0);
    format!("{value:.*}", decimals as usize)
}

/// A whole number with its thousands separated.
pub fn count(value: u64) -> String {
    match value {
        0..1000 => value.to_string(),
        _ => format!("{},{:03}", count(value / 1000), value % 1000),
    }
}

/// `1 thread`, `2 threads`.
pub fn threads(threads: u32) -> String {
    format!("{threads} thread{}", if threads == 1 { "" } else { "s" })
}

fn scaled(mut value: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while value >= 999.5 && unit + 1 < units.len() {
        value /= 1000.0;
        unit += 1;
    }
    format!("{} {}", number(value), units[unit])
}
