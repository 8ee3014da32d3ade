//! Values such as -9999, which instruments and surveys write where they have none.

/// The first row of the least and of the greatest value, where that is a far-off run of nines.
pub fn find(values: &[i64], rows: impl Iterator<Item = usize> + Clone) -> Vec<usize> {
    let present = rows.clone().map(|row| values[row]);
    let Some((least, greatest)) = span(present.clone()) else { return Vec::new() };
    let suspects: Vec<_> =
        [least, greatest].into_iter().filter(|value| nines(*value) > 1).collect();
    if suspects.is_empty() {
        return Vec::new();
    }
    let Some((low, high)) = span(present.filter(|value| !suspects.contains(value))) else {
        return Vec::new();
    };
    let reach = low.unsigned_abs().max(high.unsigned_abs());
    let is_far = |value: &i64| {
        let is_the_only_negative = *value < 0 && low >= 0 && nines(*value) > 2;
        value.unsigned_abs() / 3 > reach || is_the_only_negative
    };
    let first_row = |value: i64| rows.clone().find(|row| values[*row] == value);
    suspects.iter().copied().filter(is_far).filter_map(first_row).collect()
}

fn span(values: impl Iterator<Item = i64> + Clone) -> Option<(i64, i64)> {
    values.clone().min().zip(values.max())
}

/// How many nines the value has, if it has nothing else but the zeros of its scale.
fn nines(value: i64) -> usize {
    let digits = value.unsigned_abs().to_string();
    let digits = digits.trim_end_matches('0');
    if digits.bytes().all(|digit| digit == b'9') { digits.len() } else { 0 }
}
