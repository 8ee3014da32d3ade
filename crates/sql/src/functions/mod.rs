//! Every function of one row. A new one is a row of [`FUNCTIONS`].

pub(crate) mod dates;
pub(crate) mod text;

use hs_query::{Comparison, Value, relation::Op};

use self::{
    dates::{difference, part, truncated},
    text::{like, of_text},
};
use crate::term::{Term, Type};

/// Writes a call, given its name and its arguments. An error says what is wrong with the call.
pub(crate) type Written = Result<Term, &'static str>;
type Write = fn(&str, &[Term]) -> Written;

/// Each function's names, its arguments, and how it is written.
///
/// | letter | argument |
/// |---|---|
/// | `n`, `b`, `d`, `t` | A number; a condition; a date or a time; public labels |
/// | `i`, `s` | A constant: a whole number; text |
/// | `a` | Any value, of one type with the other such arguments |
/// | `?`, `+` | The rest may be left out; the last may repeat |
const FUNCTIONS: &[(&str, &str, Write)] = &[
    ("abs", "n", |_, x| {
        Ok(Term::case([(x[0].compared(Comparison::Less, 0), (-1).into())], 1.into()) * &x[0])
    }),
    ("sign", "n", |_, x| Ok(x[0].sign())),
    ("round", "n?i", |_, x| round(&x[0], x.get(1).and_then(Term::integer).unwrap_or(0))),
    ("floor", "n", |_, x| Ok(inexact(x[0].clone().floor()))),
    ("ceil ceiling", "n", |_, x| Ok(inexact(-(-x[0].clone()).floor()))),
    ("trunc", "n", |_, x| Ok(x[0].truncated())),
    ("mod", "nn", |_, x| Ok(remainder(&x[0], &x[1]))),
    ("pow power", "ni", |_, x| power(&x[0], &x[1])),
    ("coalesce ifnull", "a+", |_, x| {
        Ok(Term::case(
            x.iter().map(|it| (!it.is_null(), it.clone())).take(x.len() - 1),
            x[x.len() - 1].clone(),
        ))
    }),
    ("nullif", "aa", |_, x| Ok(Term::case([(x[0].equals(&x[1]), Term::null())], x[0].clone()))),
    ("if", "baa", |_, x| Ok(Term::case([(x[0].clone(), x[1].clone())], x[2].clone()))),
    ("greatest", "a+", |_, x| Ok(extreme(x, Comparison::Less))),
    ("least", "a+", |_, x| Ok(extreme(x, Comparison::Greater))),
    (
        "year quarter month week day hour minute second millisecond microsecond epoch",
        "d",
        |name, x| part(name, &x[0]),
    ),
    ("decade isoyear weekofyear dayofmonth dayofweek weekday isodow dayofyear", "d", |name, x| {
        part(name, &x[0])
    }),
    ("date_part datepart", "sd", |_, x| part(text(&x[0]), &x[1])),
    ("date_trunc datetrunc", "sd", |_, x| truncated(text(&x[0]), &x[1])),
    ("date_diff datediff", "sdd", |_, x| difference(text(&x[0]), &x[1], &x[2])),
    ("date", "d", |_, x| Ok(dates::day_of(&x[0]))),
    ("lower lcase", "t", |_, x| of_text("lower", x, |it, _| Value::Label(text::lower(it)))),
    ("upper ucase", "t", |_, x| of_text("upper", x, |it, _| Value::Label(text::upper(it)))),
    ("length len char_length", "t", |_, x| {
        of_text("length", x, |it, _| text::count(it.chars().count()))
    }),
    ("substring substr", "ti?i", |_, x| of_text("substring", x, text::substring)),
    ("left", "ti", |_, x| of_text("left", x, text::left)),
    ("right", "ti", |_, x| of_text("right", x, text::right)),
    ("trim", "t?s", |_, x| of_text("trim", x, |it, by| text::trimmed(it, by, [true, true]))),
    ("ltrim", "t?s", |_, x| of_text("ltrim", x, |it, by| text::trimmed(it, by, [true, false]))),
    ("rtrim", "t?s", |_, x| of_text("rtrim", x, |it, by| text::trimmed(it, by, [false, true]))),
    ("starts_with prefix", "ts", |_, x| {
        of_text("starts_with", x, |it, by| Value::Bool(it.starts_with(text(&by[0]))))
    }),
    ("ends_with suffix", "ts", |_, x| {
        of_text("ends_with", x, |it, by| Value::Bool(it.ends_with(text(&by[0]))))
    }),
    ("contains", "ts", |_, x| {
        of_text("contains", x, |it, by| Value::Bool(it.contains(text(&by[0]))))
    }),
    ("like_escape", "ts?s", |_, x| like(x, false)),
    ("ilike_escape", "ts?s", |_, x| like(x, true)),
];

/// The letters of the arguments of the function with this name, and how it is written.
pub(crate) fn find(name: &str) -> Option<(&'static str, Write)> {
    FUNCTIONS
        .iter()
        .find(|row| row.0.split(' ').any(|known| known == name))
        .map(|row| (row.1, row.2))
}

/// The letter of each of so many arguments, if a function with this `signature` takes them.
pub(crate) fn letters(signature: &str, count: usize) -> Option<Vec<char>> {
    let mut letters: Vec<_> = signature.chars().filter(char::is_ascii_alphabetic).collect();
    let least = signature.find('?').unwrap_or(letters.len());
    (count >= least && (count <= letters.len() || signature.ends_with('+'))).then(|| {
        letters.resize(count, letters[letters.len() - 1]);
        letters
    })
}

fn text(constant: &Term) -> &str {
    constant.text().unwrap_or_default()
}

/// DuckDB makes a float of an integer that it rounds down or up.
fn inexact(number: Term) -> Term {
    if number.kind == Type::Integer { number.typed(Type::Float) } else { number }
}

pub(crate) fn round(number: &Term, places: i64) -> Written {
    let places = places.try_into().map_err(|_| "has too many places")?;
    Ok(number.clone().apply(Op::Round(places), number.kind.clone()))
}

/// `a // b`, which cuts only a quotient of integers.
pub(crate) fn quotient(a: &Term, b: &Term) -> Term {
    match a.kind.clone().max(b.kind.clone()) {
        Type::Integer => (a.clone() / b).truncated().typed(Type::Integer),
        _ => a.clone() / b,
    }
}

/// `a % b`, which has the sign of `a`.
pub(crate) fn remainder(a: &Term, b: &Term) -> Term {
    (a.clone() - (a.clone() / b).truncated() * b).typed(a.kind.clone().max(b.kind.clone()))
}

fn power(base: &Term, exponent: &Term) -> Written {
    const MOST: i64 = 16;
    let exponent = exponent
        .integer()
        .filter(|it| (1..=MOST).contains(it))
        .ok_or("needs an exponent from 1 to 16")?;
    Ok(Term::arithmetic(Op::Product, vec![base.clone(); exponent as usize]).typed(Type::Float))
}

/// The first value that is not NULL and that no later one beats.
fn extreme(values: &[Term], is_beaten: Comparison) -> Term {
    let branch = |(index, value): (usize, &Term)| {
        let holds =
            values[index + 1..].iter().map(|other| !value.compared(is_beaten, other).is_true());
        (Term::all(holds.chain([!value.is_null()])), value.clone())
    };
    Term::case(
        values.iter().enumerate().map(branch).take(values.len() - 1),
        values[values.len() - 1].clone(),
    )
}
