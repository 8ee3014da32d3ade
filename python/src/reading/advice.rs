//! The keyword that settles each of the reader's errors.

use hs_reader::{Error, Fault, Limit, Limits, Looks, Missing, Request, Values};
use hs_schemes::FOR_TABLES;
use hs_text::names;

const ENCODING: &str = "give the file's encoding, such as encoding=\"windows-1252\"";
const CHOOSE: &str = "choose the columns to sign with columns=";
const UNQUOTED: &str =
    "put quotes around cells that hold the delimiter, check delimiter= and decimal=";

/// The message for an error that came of `request`.
pub fn explain(error: &Error, request: &Request) -> String {
    match advice(error, request) {
        Some(advice) => format!("{error}; {advice}"),
        None => error.to_string(),
    }
}

/// As [`explain`], without the keywords that choose or type a column.
pub fn explain_by_schema(error: &Error, request: &Request) -> String {
    let advice = match error {
        Error::Cell { line, fault: Fault::Missing { .. }, .. } => format!(
            "the schema allows no NULL there, so mend it, or give skip_missing=True to leave such \
             rows out; if this is no row of data, {}",
            leave_out(*line)
        ),
        Error::Cell { line, column, text, fault } => {
            for_cell_by_schema(*line, &column_literal(column), &literal(text), fault)
        }
        Error::Column(names::Error::NoSuchColumn { names, .. })
            if !names.iter().any(|name| name.contains(char::REPLACEMENT_CHARACTER)) =>
        {
            "the table needs every column of the schema, under its name".into()
        }
        Error::ColumnType { .. } => "convert it to the type that the schema has".into(),
        Error::NotRoundable { .. } => "leave it out of round=".into(),
        _ => return explain(error, request),
    };
    format!("{error}; {advice}")
}

fn for_cell_by_schema(line: usize, column: &str, cell: &str, fault: &Fault) -> String {
    match fault {
        Fault::NotANumber { .. } | Fault::NotABoolean => format!(
            "the schema gives the column its type, so mend it, or if it stands for no value give \
             missing=[{cell}]; if this is no row of data, {}",
            leave_out(line)
        ),
        Fault::TooManyLabels | Fault::LabelTooLong => "mend it".into(),
        _ => {
            let advice = for_cell(line, column, cell, fault, Missing::Keep);
            advice.trim_end_matches(&format!("; {}", as_labels(column))).to_owned()
        }
    }
}

fn as_labels(column: &str) -> String {
    format!("if the column holds labels give categories=[{column}]")
}

fn advice(error: &Error, request: &Request) -> Option<String> {
    Some(match error {
        Error::Cell { line, column, text, fault } => {
            for_cell(*line, &column_literal(column), &literal(text), fault, request.missing)
        }
        Error::OverLimit { limit: Limit::Columns, .. } => CHOOSE.into(),
        Error::OverLimit {
            limit: Limit::Bytes | Limit::Rows | Limit::Lines | Limit::Values,
            ..
        }
        | Error::UnpacksTooLarge { .. }
            if request.limits.rows < Limits::LARGE.rows =>
        {
            format!("keys from keygen(\"{}\") take more", FOR_TABLES[0])
        }
        Error::AllSkipped { .. } => format!("leave out skip_missing= to sign NULLs, or {CHOOSE}"),
        Error::NotText => "save it in UTF-8, or give encoding=\"utf-16le\" or \"utf-16be\"".into(),
        Error::Column(names::Error::NoSuchColumn { names, .. })
            if names.iter().any(|name| name.contains(char::REPLACEMENT_CHARACTER)) =>
        {
            format!("some names have bytes that are not valid, so {ENCODING}")
        }
        Error::NotAWorkbook => "leave out sheet=".into(),
        Error::SeveralSheets { names } => {
            format!("choose one, as with sheet={}", literal(names.first()?))
        }
        Error::ColumnType { .. } => {
            format!("convert it to numbers, text, booleans or dates, or {CHOOSE}")
        }
        Error::NotRoundable { column } => {
            format!("give numbers=[{}], or leave it out of round=", column_literal(column))
        }
        Error::QuoteSpansRows { .. } => {
            "give quote=\"none\" if quotes are plain text, or quote=\"double\" if they enclose one \
             cell"
                .into()
        }
        Error::RowTooLong { .. } | Error::StrayQuote { .. } => {
            "mend the file, or give quote=\"none\" if quotes are plain text".into()
        }
        Error::EscapedQuote { .. } => r#"if so give escape="\\", or else mend the line"#.into(),
        Error::EmptyRow { .. } => "give empty_rows=\"keep\" or empty_rows=\"skip\"".into(),
        Error::TwoDelimiters { other, .. } => {
            format!("give delimiter=\",\" or delimiter={}", literal(&other.to_string()))
        }
        Error::OneNumberOrSeveral { separator, .. } => format!(
            "for one give decimal=\"comma\" or decimal=\"point\", for several give \
             delimiter=\"{separator}\""
        ),
        Error::SpacedColumns { .. } => "give delimiter=\"whitespace\"".into(),
        Error::Width { line, cells, expected } if cells < expected => {
            format!(
                "give short_rows=True if only its last cells are absent, or {}",
                leave_out(*line)
            )
        }
        Error::Width { line, .. } => format!("{UNQUOTED}, or {}", leave_out(*line)),
        Error::ShortHeader { .. } => {
            format!("give row_names=True if each row starts with its name, or else {UNQUOTED}")
        }
        Error::HeaderOrData { .. } => "give header=True or header=False".into(),
        Error::MoreHeader { line, .. } => {
            format!("{}, or give header=True if they are data", leave_out(*line))
        }
        Error::RepeatedHeader { line } => leave_out(*line),
        Error::Totals { line, .. } => {
            format!("{}, or give keep_totals=True if it is data", leave_out(*line))
        }
        Error::NoneChosen { .. } => format!("{CHOOSE}, or leave that out to sign them all"),
        _ => return None,
    })
}

/// `column` and `cell` are literals.
fn for_cell(line: usize, column: &str, cell: &str, fault: &Fault, missing: Missing) -> String {
    let then = if missing == Missing::Stop { " with keep_missing=True" } else { "" };
    let declare = format!("if it stands for no value give missing=[{cell}]{then}");
    let mend = format!("mend it, or {declare}");
    let not_data = format!("if this is no row of data, {}", leave_out(line));
    let advice = match fault {
        Fault::Missing { .. } => {
            return format!(
                "give skip_missing=True to leave such rows out, or keep_missing=True to sign \
                 NULLs; {not_data}"
            );
        }
        Fault::NotANumber { column: Looks::Dates, .. } => {
            return format!("the column holds dates, so give dates=[{column}] and not numbers=");
        }
        Fault::Stray { among } => {
            let keyword = match among {
                Values::Numbers => "numbers",
                Values::Booleans => "booleans",
                Values::Dates => "dates",
            };
            format!(
                "if the column holds {among}, as under {keyword}=[{column}], {mend}; {not_data}"
            )
        }
        Fault::MayBeMissing => {
            return format!("if it is data give literals=[{cell}], and {declare}");
        }
        Fault::MayBeDitto => {
            return format!("if it is a label give literals=[{cell}], or else write the label out");
        }
        Fault::TooManyLabels => {
            return "give it in categories=, which keeps any number of labels hidden".into();
        }
        Fault::LabelTooLong => return format!("mend it, or {CHOOSE}"),
        Fault::Undecodable => return format!("{ENCODING}, or else mend it"),
        Fault::NoResult => {
            return "open the workbook in a spreadsheet program, recalculate it and save it".into();
        }
        Fault::FormulaError | Fault::OutsideCalendar => return format!("{mend}; {not_data}"),
        Fault::NotANumber { .. } | Fault::NotABoolean => format!("{mend}; {not_data}"),
        Fault::MayBeCode => format!("for numbers give numbers=[{column}]"),
        Fault::Percentage => {
            "give percent=\"points\" to read 12% as 12, or percent=\"fraction\" for 0.12".into()
        }
        Fault::WrongMark { .. } => "mend it or check decimal=".into(),
        Fault::MixedMarks { .. } => "mend the file so that one decimal= fits every cell".into(),
        Fault::AmbiguousMark { .. } => "give decimal=\"point\" or decimal=\"comma\"".into(),
        Fault::MixedUnits { .. } => "mend the file so that the column has one unit".into(),
        Fault::TooFine { fitting } | Fault::TooLargeAtScale { fitting, .. } => {
            return format!("give round={{{column}: {fitting}}}, or fewer places");
        }
        Fault::NotADate | Fault::OtherDateForm { .. } => {
            format!("give date_formats= if one form fits the whole column; if not, {mend}")
        }
        Fault::DateInDoubt { formats } => {
            let keywords = formats.iter().map(|it| format!("date_formats=[{}]", literal(it)));
            let give = format!("give {}", keywords.collect::<Vec<_>>().join(" or "));
            match formats.iter().any(|format| format.contains("%y")) {
                true => format!("a year of two digits has no century, so {give} for 1969 to 2068"),
                false => give,
            }
        }
        Fault::FractionOfSecond => "cut its fraction to six digits".into(),
        Fault::NamedZone => "write the offset in its place, as in 2026-01-05T10:00:00-05:00".into(),
        _ => "mend it".into(),
    };
    format!("{advice}; {}", as_labels(column))
}

fn leave_out(line: usize) -> String {
    format!("leave the line out with skip_lines=[{line}]")
}

/// A name such as `1` could also be the number of another column.
pub fn column_literal(name: &str) -> String {
    match name.parse::<usize>() {
        Ok(_) => literal(&format!("name:{name}")),
        Err(_) => literal(name),
    }
}

/// Someone else's text as a string of Python's, which is safe to paste.
fn literal(text: &str) -> String {
    let spelled = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if hs_text::is_unsafe(c) => format!("\\u{:04x}", u32::from(c)),
        _ => c.into(),
    };
    match text.len() {
        ..=256 => format!("\"{}\"", text.chars().map(spelled).collect::<String>()),
        _ => "...".into(),
    }
}
