//! The flag that settles each of the reader's errors.

use std::fmt::Display;

use hs_reader::{Error, Fault, Limit, Looks, Missing, Request, Values};
use hs_schemes::FOR_TABLES;
use hs_text::names;

/// What a table is read for, which decides the flags at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Data,
    /// Data whose columns a schema chooses and types, so that no flag can.
    Part,
    /// Weights line up with signed rows, so none may be missing.
    Weights,
}

const ENCODING: &str = "give the file's encoding, such as --encoding windows-1252 for Western \
                        Europe or --encoding windows-1251 for Cyrillic";

/// The message for a table that is past `most`, with the keys that would read more.
pub fn with_larger(error: &dyn Display, limit: Limit, most: u64, purpose: Purpose) -> String {
    let larger = match limit {
        Limit::Bytes => hs_reader::Limits::LARGE.bytes,
        Limit::Rows => hs_reader::Limits::LARGE.rows as u64,
        Limit::Lines => hs_reader::Limits::LARGE.lines as u64,
        Limit::Values => hs_reader::Limits::LARGE.values as u64,
        _ => most,
    };
    match purpose != Purpose::Weights && larger > most {
        true => format!("{error}; keys from --scheme {} take up to {larger}", FOR_TABLES[0]),
        false => error.to_string(),
    }
}

/// The message for an error that came of `request`.
pub fn with_error(error: &Error, request: &Request, purpose: Purpose) -> String {
    if purpose == Purpose::Part
        && let Some(advice) = for_part(error)
    {
        return format!("{error}; {advice}");
    }
    let advice = match error {
        Error::Cell { line, column, text, fault } => {
            let advice = for_cell(*line, column, text, fault, request.missing, purpose);
            if request.all { for_inferred(column, fault, advice) } else { advice }
        }
        Error::OverLimit { limit: Limit::Columns, .. } if request.all => ONE_BY_ONE.into(),
        Error::AllSkipped { .. } if request.all => {
            format!("leave out --skip-missing to sign NULLs, or {ONE_BY_ONE}")
        }
        Error::UnpacksTooLarge { most } => return with_larger(error, Limit::Bytes, *most, purpose),
        Error::NotAWorkbook => "leave out --sheet".into(),
        Error::SeveralSheets { .. } if purpose == Purpose::Weights => {
            "choose one with --sheet, or save the weights in a file of their own".into()
        }
        Error::SeveralSheets { names } => {
            format!("choose one, as with {}", with_value("--sheet", &names[0]))
        }
        Error::ColumnType { .. } if request.all => format!("{CONVERT}, or {ONE_BY_ONE}"),
        Error::ColumnType { .. } => format!("{CONVERT}, or leave it out"),
        Error::NotRoundable { column } if purpose == Purpose::Data => {
            format!("choose it with {}, or leave out its --round", with_value("--column", column))
        }
        Error::NotText => "save the table as CSV in UTF-8, or give --encoding utf-16le or \
                           --encoding utf-16be"
            .into(),
        Error::Column(names::Error::NoSuchColumn { names, .. })
            if names.iter().any(|name| name.contains(char::REPLACEMENT_CHARACTER)) =>
        {
            format!("some names have bytes that are not valid, so {ENCODING}")
        }
        Error::QuoteSpansRows { .. } => {
            "give --quote none if quotes are plain text, as ditto marks are, or --quote double if \
             they enclose one cell"
                .into()
        }
        Error::EmptyRow { .. } => "give --empty-rows keep or --empty-rows skip".into(),
        Error::OverLimit { limit, most, .. } => return with_larger(error, *limit, *most, purpose),
        Error::RowTooLong { .. } => "give --quote none if quotes are plain text".into(),
        Error::StrayQuote { .. } => {
            "mend the file, or give --quote none if quotes are plain text".into()
        }
        Error::EscapedQuote { .. } => "if so give --escape '\\', or else mend the line".into(),
        Error::TwoDelimiters { other, .. } => {
            format!("give --delimiter comma or --delimiter '{}'", other.escape_default())
        }
        Error::OneNumberOrSeveral { separator: ' ', .. } => {
            "for one give --decimal point or --decimal comma, for several give --delimiter space"
                .into()
        }
        Error::OneNumberOrSeveral { .. } => {
            "for one give --decimal comma (or --decimal point if commas group thousands), for \
             several give --delimiter comma"
                .into()
        }
        Error::SpacedColumns { .. } => "give --delimiter whitespace".into(),
        Error::Width { line, cells, expected } if cells < expected => {
            format!("give --short-rows if only its last cells are absent, or {}", leave_out(*line))
        }
        Error::Width { line, .. } => format!("{UNQUOTED}, or {}", leave_out(*line)),
        Error::ShortHeader { .. } => {
            format!("give --row-names if each row starts with its name, or else {UNQUOTED}")
        }
        Error::HeaderOrData { .. } => "give --header or --no-header".into(),
        Error::MoreHeader { line, .. } => {
            format!("leave them out with --skip-lines {line}, or give --header if they are data")
        }
        Error::RepeatedHeader { line } => leave_out(*line),
        Error::Totals { line, .. } => {
            format!("leave it out with --skip-lines {line}, or give --keep-totals if it is data")
        }
        Error::NoneChosen { .. } if purpose == Purpose::Weights => {
            "choose with --weights-column".into()
        }
        Error::NoneChosen { .. } => {
            "choose with --column, or for queries also with --category, --date and --boolean, or \
             take every column with --all"
                .into()
        }
        _ => return error.to_string(),
    };
    format!("{error}; {advice}")
}

/// In place of the advice that would choose or type a column.
fn for_part(error: &Error) -> Option<String> {
    Some(match error {
        Error::Cell { line, fault: Fault::Missing { .. }, .. } => format!(
            "the schema allows no NULL there, so mend it, or give --skip-missing to leave such \
             rows out; if this is no row of data, {}",
            leave_out(*line)
        ),
        Error::Cell { line, text, fault, .. } => match fault {
            Fault::NotANumber { .. } | Fault::NotABoolean => format!(
                "the schema gives the column its type, so mend it, or if it stands for no value \
                 give {}; if this is no row of data, {}",
                with_value("--missing", text),
                leave_out(*line)
            ),
            Fault::TooManyLabels => "it can hold only the schema's".into(),
            _ => return None,
        },
        Error::Column(names::Error::NoSuchColumn { names, .. })
            if !names.iter().any(|name| name.contains(char::REPLACEMENT_CHARACTER)) =>
        {
            "the table needs every column of the schema, under its name".into()
        }
        Error::ColumnType { .. } => "convert it to the type that the schema has".into(),
        Error::NotRoundable { .. } => "leave out its --round".into(),
        _ => return None,
    })
}

const UNQUOTED: &str =
    "put quotes around cells that hold the delimiter, check --delimiter and --decimal";

const CONVERT: &str = "convert it to numbers, text, booleans or dates";

const ONE_BY_ONE: &str =
    "in place of --all choose the columns to sign with --column, --category, --date and --boolean";

/// Adds to a cell's `advice` the way out if its column's type was inferred wrongly.
fn for_inferred(column: &str, fault: &Fault, advice: String) -> String {
    let as_labels = with_value("--category", column);
    match fault {
        Fault::Stray { among } => {
            let flag = match among {
                Values::Numbers => "--column",
                Values::Booleans => "--boolean",
                Values::Dates => "--date",
            };
            let as_values = with_value(flag, column);
            format!(
                "if the column holds labels give {as_labels}; if it holds {among}, as under \
                 {as_values}, {advice}"
            )
        }
        Fault::MayBeCode => {
            format!(
                "give {as_labels} for labels, or {} for numbers",
                with_value("--column", column)
            )
        }
        Fault::LabelTooLong => format!("{advice}, or {ONE_BY_ONE}"),
        Fault::Percentage
        | Fault::AmbiguousMark { .. }
        | Fault::WrongMark { .. }
        | Fault::MixedMarks { .. }
        | Fault::MixedUnits { .. }
        | Fault::TooFine { .. }
        | Fault::TooLarge
        | Fault::TooLargeAtScale { .. }
        | Fault::OtherDateForm { .. }
        | Fault::DateInDoubt { .. }
        | Fault::NamedZone
        | Fault::SixtiethSecond
        | Fault::FractionOfSecond
        | Fault::MixedOffsets { .. } => {
            format!("{advice}; if the column holds labels, choose it with {as_labels}")
        }
        _ => advice,
    }
}

fn leave_out(line: usize) -> String {
    format!("leave the line out with --skip-lines {line}")
}

fn for_cell(
    line: usize,
    column: &str,
    text: &str,
    fault: &Fault,
    missing: Missing,
    purpose: Purpose,
) -> String {
    let is_data = purpose != Purpose::Weights;
    let literal = with_value("--literal", text);
    let then = match (missing, purpose) {
        (Missing::Stop, Purpose::Part) => ", with --skip-missing if the schema allows no NULL",
        (Missing::Stop, _) => " with --skip-missing or --keep-missing",
        _ => "",
    };
    let declare = format!("if it stands for no value give {}{then}", with_value("--missing", text));
    let mend = if is_data { format!("mend it, or {declare}") } else { "mend it".into() };
    let not_data = |may_be_units: bool| {
        let what = if may_be_units { "a row of units" } else { "no row of data" };
        format!("if this is {what}, {}", leave_out(line))
    };
    match fault {
        Fault::Missing { may_be_units } if is_data => format!(
            "give --skip-missing to leave such rows out, or --keep-missing to sign NULLs; {}",
            not_data(*may_be_units)
        ),
        Fault::NotANumber { column: Looks::Dates, .. } if is_data => {
            "the column holds dates, so choose it with --date".into()
        }
        Fault::NotANumber { may_be_units, column: Looks::Labels } if is_data => {
            let is_truth = ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word));
            let (holds, flag) =
                if is_truth { ("true and false", "--boolean") } else { ("labels", "--category") };
            let not_data = not_data(*may_be_units);
            format!(
                "if the column holds {holds}, choose it with {flag}; if not, {mend}; {not_data}"
            )
        }
        Fault::Missing { may_be_units } | Fault::NotANumber { may_be_units, .. } => {
            format!("{mend}; {}", not_data(*may_be_units))
        }
        Fault::Stray { .. } => format!("{mend}; {}", not_data(false)),
        Fault::MayBeMissing if is_data => format!("if it is data give {literal}, and {declare}"),
        Fault::MayBeMissing => format!("if it is a weight give {literal}, or else mend it"),
        Fault::MayBeDitto => {
            format!("if it is a label give {literal}, or else write out the label that it repeats")
        }
        Fault::Percentage => {
            "give --percent points to read 12% as 12, or --percent fraction for 0.12".into()
        }
        Fault::WrongMark { .. } => "mend it or check --decimal".into(),
        Fault::MixedMarks { .. } => "mend the file so that one --decimal fits every cell".into(),
        Fault::AmbiguousMark { .. } => "give --decimal point or --decimal comma".into(),
        Fault::MixedUnits { .. } => "mend the file so that the column has one unit".into(),
        Fault::TooFine { fitting } | Fault::TooLargeAtScale { fitting, .. } => format!(
            "give {} or fewer places, or --round PLACES for every column",
            rounding(column, *fitting)
        ),
        Fault::FormulaError | Fault::OutsideCalendar => format!("{mend}; {}", not_data(false)),
        Fault::NoResult => {
            "open the workbook in a spreadsheet program, recalculate it and save it".into()
        }
        Fault::TooManyLabels => {
            "choose it with --category, which keeps any number of labels hidden".into()
        }
        Fault::NotABoolean => {
            format!("if the column holds other words, choose it with --category; if not, {mend}")
        }
        Fault::Undecodable => format!("{ENCODING}, or else mend it"),
        Fault::NotADate | Fault::OtherDateForm { .. } => {
            format!("give --date-format if one form fits the whole column; if not, {mend}")
        }
        Fault::DateInDoubt { formats } => {
            let flags: Vec<_> = formats.iter().map(|it| format!("--date-format '{it}'")).collect();
            let give = format!("give {}", flags.join(" or "));
            match formats.iter().any(|format| format.contains("%y")) {
                true => format!("a year of two digits has no century, so {give} for 1969 to 2068"),
                false => give,
            }
        }
        Fault::FractionOfSecond => "cut its fraction to six digits".into(),
        Fault::NamedZone => "write the offset in its place, as in 2026-01-05T10:00:00-05:00".into(),
        _ => "mend it".into(),
    }
}

/// The flag that rounds a column to these places.
pub fn rounding(column: &str, places: u32) -> String {
    if column.starts_with('-') || !is_quotable(column) {
        format!("--round COLUMN={places}")
    } else if column.chars().all(is_plain) {
        format!("--round {column}={places}")
    } else {
        format!("--round '{column}={places}'")
    }
}

fn is_plain(c: char) -> bool {
    c.is_alphanumeric() || ".,-+/_".contains(c)
}

fn is_quotable(text: &str) -> bool {
    text.len() <= 40 && text.chars().all(|c| is_plain(c) || " #*?!:()<>%\\\"–—−$€£〃".contains(c))
}

/// The cell is someone else's text, so it is spelled out only where pasting it into a shell is safe.
fn with_value(flag: &str, text: &str) -> String {
    match text {
        _ if !is_quotable(text) => format!("{flag} TEXT"),
        _ if !text.chars().all(is_plain) => format!("{flag}='{text}'"),
        _ if text.starts_with('-') && text.parse::<i64>().is_err() => format!("{flag}={text}"),
        _ => format!("{flag} {text}"),
    }
}
