//! One cell as an exact decimal. No float is involved.

use std::fmt;

/// The character between the whole part of a number and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Mark {
    /// 1,234.5
    #[cfg_attr(feature = "clap", value(alias = ".", alias = "dot"))]
    Point,
    /// 1.234,5
    #[cfg_attr(feature = "clap", value(alias = ","))]
    Comma,
}

impl Mark {
    /// The character itself.
    pub fn symbol(self) -> char {
        match self {
            Mark::Point => '.',
            Mark::Comma => ',',
        }
    }

    fn other(self) -> Mark {
        match self {
            Mark::Point => Mark::Comma,
            Mark::Comma => Mark::Point,
        }
    }
}

/// `digits · 10^exponent`, where `digits` does not end in a zero and zero has exponent 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decimal {
    digits: i128,
    exponent: i32,
}

/// Spaces and apostrophes, which group digits under either mark.
const GROUPERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

impl Decimal {
    pub fn new(mut digits: i128, mut exponent: i32) -> Decimal {
        while digits != 0 && digits % 10 == 0 {
            digits /= 10;
            exponent += 1;
        }
        Decimal { digits, exponent: if digits == 0 { 0 } else { exponent } }
    }

    /// Reads a sign, digits that may be grouped in threes, a fraction and an exponent.
    /// There may be 38 significant digits.
    pub fn parse(text: &str, mark: Mark) -> Option<Decimal> {
        Decimal::parse_short(text, mark).or_else(|| Decimal::parse_any(text, mark))
    }

    /// The common case in 64-bit arithmetic: a few digits, with at most a minus and the mark.
    fn parse_short(text: &str, mark: Mark) -> Option<Decimal> {
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        if unsigned.len() > 18 || !unsigned.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let (mut digits, mut places) = (0i64, None);
        for (at, byte) in unsigned.bytes().enumerate() {
            if byte.is_ascii_digit() {
                digits = 10 * digits + i64::from(byte - b'0');
            } else if char::from(byte) == mark.symbol() && places.is_none() {
                places = Some(unsigned.len() - at - 1);
            } else {
                return None;
            }
        }
        let mut exponent = if digits == 0 { 0 } else { -(places.unwrap_or(0) as i32) };
        while digits != 0 && digits % 10 == 0 {
            digits /= 10;
            exponent += 1;
        }
        let digits = if unsigned.len() < text.len() { -digits } else { digits };
        Some(Decimal { digits: digits.into(), exponent })
    }

    fn parse_any(text: &str, mark: Mark) -> Option<Decimal> {
        let (negative, text) = split_sign(text);
        let (mantissa, exponent) = match text.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, Some(parse_exponent(exponent)?)),
            None => (text, None),
        };
        let (whole, fraction) = mantissa.split_once(mark.symbol()).unwrap_or((mantissa, ""));
        let whole_is_sound = all_digits(whole) || (exponent.is_none() && is_grouped(whole, mark));
        if !whole_is_sound || !all_digits(fraction) || (whole.is_empty() && fraction.is_empty()) {
            return None;
        }
        let fraction = fraction.trim_end_matches('0');
        let mut digits = 0i128;
        for digit in whole.bytes().chain(fraction.bytes()).filter(u8::is_ascii_digit) {
            digits = digits.checked_mul(10)?.checked_add(i128::from(digit - b'0'))?;
        }
        let exponent = exponent.unwrap_or(0) - i32::try_from(fraction.len()).ok()?;
        Some(Decimal::new(if negative { -digits } else { digits }, exponent))
    }

    pub fn negated(self) -> Decimal {
        Decimal { digits: -self.digits, ..self }
    }

    /// A hundredth of the number.
    pub fn percent(self) -> Decimal {
        Decimal::new(self.digits, self.exponent - 2)
    }

    #[cfg(feature = "files")]
    pub fn hundredfold(self) -> Decimal {
        Decimal::new(self.digits, self.exponent + 2)
    }

    /// How many nines stand before the point, if the number has no other digit: 3 for -999.9.
    pub fn nines(self) -> u32 {
        match u64::try_from(self.digits.unsigned_abs() + 1) {
            Ok(next)
                if next % 10 == 0 && self.exponent <= 0 && next == 10u64.pow(next.ilog10()) =>
            {
                next.ilog10().saturating_sub(self.places())
            }
            _ => 0,
        }
    }

    /// The fewest decimal places that hold this number.
    pub fn places(self) -> u32 {
        self.exponent.min(0).unsigned_abs()
    }

    /// How many digits stand before the point.
    pub fn whole_digits(self) -> u32 {
        let digits = self.digits.unsigned_abs().checked_ilog10().map_or(0, |log| log + 1);
        digits.saturating_add_signed(self.exponent)
    }

    /// The number times `10^places`, if that is a 64-bit integer.
    pub fn scaled(self, places: u32) -> Option<i64> {
        if self.digits == 0 {
            return Some(0);
        }
        let shift = u32::try_from(i64::from(self.exponent) + i64::from(places)).ok()?;
        // No nonzero multiple of 10^19 fits.
        i64::try_from(self.digits).ok()?.checked_mul(10i64.checked_pow(shift)?)
    }

    /// The nearest number with that many decimal places. A tie goes to the even one.
    pub fn rounded(self, places: u32) -> Decimal {
        let excess = self.places().saturating_sub(places);
        if excess == 0 {
            return self;
        }
        let Some(unit) = 10i128.checked_pow(excess) else { return Decimal::new(0, 0) };
        let (below, rest) = (self.digits.div_euclid(unit), self.digits.rem_euclid(unit));
        let up = rest > unit / 2 || (rest == unit / 2 && below % 2 != 0);
        Decimal::new(below + i128::from(up), self.exponent + excess as i32)
    }
}

/// With a point, and with an exponent only where there would be too many digits to read back.
impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Decimal { digits, exponent } = *self;
        let places = self.places() as usize;
        if self.whole_digits() > 38 || places > 38 {
            return write!(f, "{digits}e{exponent}");
        }
        if places == 0 {
            return write!(f, "{}", digits * 10i128.pow(exponent.unsigned_abs()));
        }
        let (size, unit) = (digits.unsigned_abs(), 10u128.pow(self.places()));
        let sign = if digits < 0 { "-" } else { "" };
        write!(f, "{sign}{}.{:0places$}", size / unit, size % unit)
    }
}

pub fn split_sign(text: &str) -> (bool, &str) {
    match text.strip_prefix(['-', '−']) {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn parse_exponent(text: &str) -> Option<i32> {
    let (negative, digits) = split_sign(text);
    let size = i32::from(digits.parse::<u16>().ok().filter(|_| all_digits(digits))?);
    Some(if negative { -size } else { size })
}

fn all_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_grouped(whole: &str, mark: Mark) -> bool {
    let grouper = whole.chars().find(|c| !c.is_ascii_digit());
    let Some(grouper) = grouper.filter(|c| *c == mark.other().symbol() || GROUPERS.contains(c))
    else {
        return false;
    };
    let mut groups = whole.split(grouper);
    groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'))
        && groups.all(|group| group.len() == 3 && all_digits(group))
}

/// What a number's spelling says about its decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// `12`: the same under both marks.
    Neutral,
    /// `12.5` or `1,234,567`: a number under this mark only.
    Only(Mark),
    /// `1,234`: this mark either starts a fraction or groups thousands.
    Either(Mark),
}

/// How the cell is spelled, or nothing if it is no number.
pub fn spelling(cell: &str) -> Option<Spelling> {
    // Most cells of a large table are such as `17` or `0.04`, which one reading settles.
    if Decimal::parse_short(cell, Mark::Point).is_some() {
        match cell.bytes().rev().position(|byte| byte == b'.') {
            None => return Some(Spelling::Neutral),
            Some(3) => {}
            Some(_) => return Some(Spelling::Only(Mark::Point)),
        }
    }
    spelling_by_both_marks(cell)
}

fn spelling_by_both_marks(cell: &str) -> Option<Spelling> {
    match (Decimal::parse(cell, Mark::Point), Decimal::parse(cell, Mark::Comma)) {
        (None, None) => None,
        (Some(_), None) => Some(Spelling::Only(Mark::Point)),
        (None, Some(_)) => Some(Spelling::Only(Mark::Comma)),
        (point, comma) if point == comma => Some(Spelling::Neutral),
        _ if cell.contains('.') => Some(Spelling::Either(Mark::Point)),
        _ => Some(Spelling::Either(Mark::Comma)),
    }
}

pub fn is_number(cell: &str) -> bool {
    spelling(cell).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_paths_agree_with_the_general_ones() {
        let signs = ["0", "1", "9", "-", ".", ",", "00", "99999999"];
        let mut texts = vec![String::new()];
        for _ in 0..5 {
            let longer = texts.iter().flat_map(|text| signs.map(|sign| format!("{text}{sign}")));
            texts = longer.collect();
            for text in &texts {
                for mark in [Mark::Point, Mark::Comma] {
                    assert_eq!(
                        Decimal::parse(text, mark),
                        Decimal::parse_any(text, mark),
                        "{text}"
                    );
                }
                assert_eq!(spelling(text), spelling_by_both_marks(text), "{text}");
            }
        }
    }
}
