//! Functions of text, which count code points as DuckDB does.

use hs_query::{
    Value,
    relation::{LabelFunction, Op},
};

use super::Written;
use crate::term::Term;

/// `apply` on the first of the `arguments`, given the others, which are constants.
pub(super) fn of_text(
    name: &'static str,
    arguments: &[Term],
    apply: impl Fn(&str, &[Term]) -> Value + Send + Sync + 'static,
) -> Written {
    let constants: Vec<_> = arguments[1..].iter().filter_map(Term::constant).cloned().collect();
    let own = constants.clone();
    let apply =
        move |label: &str| apply(label, &Vec::from_iter(own.iter().cloned().map(Term::from)));
    Ok(match arguments[0].text() {
        Some(label) => apply(label).into(),
        None => {
            let kind = Term::from(apply("")).kind;
            arguments[0].clone().apply(Op::Labels(LabelFunction::new(name, constants, apply)), kind)
        }
    })
}

/// `left || right`, of which one is a constant.
pub(crate) fn joined(left: Term, right: Term) -> Written {
    match (left.text(), right.text()) {
        _ if left == Term::null() || right == Term::null() => Ok(Term::null()),
        (_, Some(_)) => of_text("append", &[left, right], |it, by| {
            Value::Label(format!("{it}{}", super::text(&by[0])))
        }),
        (Some(_), _) => of_text("prepend", &[right, left], |it, by| {
            Value::Label(format!("{}{it}", super::text(&by[0])))
        }),
        _ => Err("joins the text of two columns, which is not served: select each alone"),
    }
}

/// Each letter stays one letter.
pub(super) fn lower(text: &str) -> String {
    text.chars().filter_map(|letter| letter.to_lowercase().next()).collect()
}

pub(super) fn upper(text: &str) -> String {
    let upper = |letter: char| match letter.to_uppercase() {
        _ if letter == 'ß' => 'ẞ',
        mut one if one.len() == 1 => one.next().unwrap_or(letter),
        _ => letter,
    };
    text.chars().map(upper).collect()
}

pub(super) fn count(count: usize) -> Value {
    Value::Number(num_bigint::BigInt::from(count).into())
}

/// The letters from `start` up to `end`, counted from 0.
fn letters(text: &str, start: i128, end: i128) -> Value {
    Value::Label(
        (0..)
            .zip(text.chars())
            .filter(|(at, _)| (start..end).contains(at))
            .map(|it| it.1)
            .collect(),
    )
}

fn integer(constant: &Term) -> i128 {
    constant.integer().unwrap_or(0).into()
}

/// A negative start counts from the end, and a negative length goes back from the start.
pub(super) fn substring(text: &str, by: &[Term]) -> Value {
    let (start, length) = (integer(&by[0]), by.get(1).map_or(i64::MAX.into(), integer));
    let start = if start < 0 { text.chars().count() as i128 + start } else { start - 1 };
    letters(text, start.min(start + length), start.max(start + length))
}

pub(super) fn left(text: &str, by: &[Term]) -> Value {
    let count = integer(&by[0]);
    letters(text, 0, if count < 0 { text.chars().count() as i128 + count } else { count })
}

pub(super) fn right(text: &str, by: &[Term]) -> Value {
    let (count, length) = (integer(&by[0]), text.chars().count() as i128);
    letters(text, if count < 0 { -count } else { length - count }, length)
}

pub(super) fn trimmed(text: &str, by: &[Term], [start, end]: [bool; 2]) -> Value {
    let is_space =
        |it: char| it.is_whitespace() && !it.is_control() && !"\u{2028}\u{2029}".contains(it);
    let is_cut =
        |it: char| by.first().map_or_else(|| is_space(it), |set| super::text(set).contains(it));
    let text = if start { text.trim_start_matches(is_cut) } else { text };
    Value::Label(if end { text.trim_end_matches(is_cut) } else { text }.into())
}

/// One place of a pattern.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Letter(char),
    AnyLetter,
    AnyText,
}

/// The arguments are the text, the pattern, and perhaps an escape.
pub(super) fn like(arguments: &[Term], ignores_case: bool) -> Written {
    let folded = move |text: &str| if ignores_case { lower(text) } else { text.to_owned() };
    let (written, escape) =
        (folded(super::text(&arguments[1])), folded(arguments.get(2).map_or("", super::text)));
    if escape.chars().count() > 1 {
        return Err("has an escape of more than one letter");
    }
    let (mut pattern, mut letters) = (Vec::new(), written.chars());
    while let Some(letter) = letters.next() {
        pattern.push(match letter {
            _ if escape.contains(letter) => {
                Wanted::Letter(letters.next().ok_or("has a pattern that ends with its escape")?)
            }
            '%' if pattern.last() == Some(&Wanted::AnyText) => continue,
            '%' => Wanted::AnyText,
            '_' => Wanted::AnyLetter,
            _ => Wanted::Letter(letter),
        });
    }
    let name = if ignores_case { "ilike" } else { "like" };
    of_text(name, arguments, move |text, _| {
        Value::Bool(matches(&pattern, &Vec::from_iter(folded(text).chars())))
    })
}

/// On a mismatch, only the last `%` needs to take one more letter.
fn matches(pattern: &[Wanted], text: &[char]) -> bool {
    let (mut place, mut at, mut retry) = (0, 0, None);
    while at < text.len() {
        match pattern.get(place) {
            Some(Wanted::AnyText) => (place, retry) = (place + 1, Some((place + 1, at))),
            Some(&wanted) if [Wanted::AnyLetter, Wanted::Letter(text[at])].contains(&wanted) => {
                (place, at) = (place + 1, at + 1)
            }
            _ => {
                let Some((after, start)) = retry else { return false };
                (place, at, retry) = (after, start + 1, Some((after, start + 1)));
            }
        }
    }
    pattern[place..].iter().all(|wanted| *wanted == Wanted::AnyText)
}
