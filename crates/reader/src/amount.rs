//! A number as ledgers and reports dress it: `$1,250.00`, `12,5 %`, `(45.10)`.

use crate::number::{Decimal, Mark, Spelling, spelling, split_sign};

/// A cell taken apart. It is a number only if `figure` is.
#[derive(Clone, Copy, Debug)]
pub struct Amount<'a> {
    /// What is left for [`Decimal::parse`].
    pub figure: &'a str,
    /// The currency or percent sign, or nothing.
    pub unit: &'a str,
    /// Whether brackets, or a minus before the unit, negate the figure.
    negated: bool,
}

impl<'a> Amount<'a> {
    pub fn of(cell: &'a str) -> Amount<'a> {
        let bare = Amount { figure: cell, unit: "", negated: false };
        let is_digit = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_digit);
        if is_digit(cell.as_bytes().first()) && is_digit(cell.as_bytes().last()) {
            return bare;
        }
        // Either may be outermost: `($5)` and `$(5)`, `-$5` and `$-5`.
        let (outer_brackets, signed) = without_brackets(cell);
        let (minus, unsigned) = split_sign(signed);
        let (unit, rest) = without_unit(unsigned);
        let (inner_brackets, figure) = without_brackets(rest);

        let has_outer_sign = unsigned.len() < signed.len();
        let has_inner_sign = split_sign(figure).1.len() < figure.len();
        let signs = [outer_brackets, has_outer_sign, inner_brackets, has_inner_sign];
        let is_dressed = outer_brackets || inner_brackets || !unit.is_empty();
        // `$000` and `(000)` say that a column is in thousands.
        if !is_dressed || signs.iter().filter(|sign| **sign).count() > 1 || figure.starts_with("00")
        {
            return bare;
        }
        Amount { figure, unit, negated: outer_brackets || minus || inner_brackets }
    }

    pub fn spelling(self) -> Option<Spelling> {
        spelling(self.figure)
    }

    pub fn value(self, mark: Mark) -> Option<Decimal> {
        let value = Decimal::parse(self.figure, mark)?;
        Some(if self.negated { value.negated() } else { value })
    }
}

/// Whether the cell is a number, plain or dressed.
pub fn is_amount(cell: &str) -> bool {
    Amount::of(cell).spelling().is_some()
}

fn without_brackets(text: &str) -> (bool, &str) {
    match text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        Some(inside) => (true, inside.trim()),
        None => (false, text),
    }
}

/// Splits off a sign at either end. Capitals may say whose dollar it is, as in `R$` and `US$`.
fn without_unit(text: &str) -> (&str, &str) {
    let is_sign =
        |c: char| matches!(c, '%' | '$' | '¢'..='¥' | '֏' | '৳' | '฿' | '₠'..='⃀' | '￥' | '円');
    let capitals = text.bytes().take(2).take_while(u8::is_ascii_uppercase).count();
    let after_dollar = text[capitals..].strip_prefix('$');
    if let Some(rest) = after_dollar.or_else(|| text.strip_prefix(is_sign)) {
        (&text[..text.len() - rest.len()], rest.trim_start())
    } else if let Some(rest) = text.strip_suffix(is_sign) {
        (&text[rest.len()..], rest.trim_end())
    } else {
        ("", text)
    }
}
