//! Values such as -9999, which instruments and surveys write where they have none.

/// The first row of the least and of the greatest value, where that is a far-off run of nines.
pub fn find(values: &[i64], scale: u32, rows: impl Iterator<Item = usize> + Clone) -> Vec<usize> {
    let present = rows.clone().map(|row| values[row]);
    let Some((least, greatest)) = span(present.clone()) else { return Vec::new() };
    let suspects: Vec<_> =
        [least, greatest].into_iter().filter(|value| nines(*value, scale) > 1).collect();
    if suspects.is_empty() {
        return Vec::new();
    }
    let Some((low, high)) = span(present.filter(|value| !suspects.contains(value))) else {
        return Vec::new();
    };
    let reach = low.unsigned_abs().max(high.unsigned_abs());
    let is_far = |value: &i64| {
        let is_the_only_negative = *value < 0 && low >= 0 && nines(*value, scale) > 2;
        value.unsigned_abs() / 3 > reach || is_the_only_negative
    };
    let first_row = |value: i64| rows.clone().find(|row| values[*row] == value);
    suspects.iter().copied().filter(is_far).filter_map(first_row).collect()
}

fn span(values: impl Iterator<Item = i64> + Clone) -> Option<(i64, i64)> {
    values.clone().min().zip(values.max())
}

/// How many nines stand before the point, if the number has no other digit: 3 for -999.9.
fn nines(value: i64, scale: u32) -> usize {
    let digits = value.unsigned_abs().to_string();
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(scale as usize));
    let mut significant = whole.bytes().chain(fraction.trim_end_matches('0').bytes());
    if significant.all(|digit| digit == b'9') { whole.len() } else { 0 }
}
