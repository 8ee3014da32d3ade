//! How the hs crates print numbers and other people's text, and match the names of columns.
//!
//! ```
//! assert_eq!(hs_text::safe("a\u{1b}[2J"), "a\\u{1b}[2J");
//! assert_eq!(hs_text::counted(2, "row"), "2 rows");
//! ```
#![forbid(unsafe_code)]

pub mod names;
pub mod units;

/// Control characters, the invisible ones that reorder or break a line, and those that XML forbids.
pub fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(c, '\u{fffe}' | '\u{ffff}')
}

/// The text as one line, with anything that a terminal would obey spelled out.
pub fn safe(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unsafe(c) {
            line.extend(c.escape_default());
        } else {
            line.push(c);
        }
    }
    line
}

/// The text as a CSV field that no spreadsheet takes for a formula.
pub fn spreadsheet(text: &str) -> String {
    let defused = |part: &str| {
        let is_formula =
            part.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    // Where the decimal mark is a comma, spreadsheets start a new cell at each semicolon.
    text.split(';').map(defused).collect::<Vec<_>>().join(";")
}

/// The text in quotes, cut to a length that suits a message.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}...\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

/// The first few names, quoted.
pub fn quoted_list<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(20).map(quoted).collect();
    shown.join(", ") + if names.next().is_some() { ", ..." } else { "" }
}

/// "1 row", "2 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
