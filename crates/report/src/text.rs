//! Keeps names from a results file as text in every output.

/// Replaces control characters, text direction marks and code points that XML forbids.
pub(crate) fn printable(text: &str) -> String {
    let replace = |c: char| match c {
        '\n' | '\t' => ' ',
        c if hs_text::is_unsafe(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.chars().map(replace).collect()
}

/// Escapes text for the content or the quoted attributes of HTML and SVG.
pub(crate) fn xml(text: &str) -> String {
    html_escape::encode_quoted_attribute(&printable(text)).into_owned()
}

/// Escapes text for a Markdown table cell, or for any place after the start of a line.
pub(crate) fn markdown(text: &str) -> String {
    let chars: Vec<char> = printable(text).chars().collect();
    let mut out = String::with_capacity(text.len());
    for (i, &c) in chars.iter().enumerate() {
        let (before, after) = (&chars[..i], &chars[i + 1..]);
        let inside_word = || [before.last(), after.first()].iter().all(is_alphanumeric);
        match c {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            '\\' | '`' | '*' | '[' | ']' | '|' | '~' | '#' | '$' | '@' => out.extend(['\\', c]),
            '_' if !inside_word() => out.push_str("\\_"),
            // These two would start a bare link.
            ':' if after.first() == Some(&'/') => out.push_str("\\:"),
            '.' if before.ends_with(&['w'; 3]) => out.push_str("\\."),
            c => out.push(c),
        }
    }
    out
}

fn is_alphanumeric(c: &Option<&char>) -> bool {
    c.is_some_and(|c| c.is_alphanumeric())
}

/// Escapes text for pdflatex with T1 fonts. A character that those lack becomes its code point.
pub(crate) fn latex(text: &str) -> String {
    let escape = |(before, c): (Option<char>, char)| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '`' => "\\textasciigrave{}".into(),
        // These would join a neighbour in a ligature, or be read as an argument of `\\`.
        '-' | '<' | '>' | '\'' | ',' if before == Some(c) => format!("{{}}{c}"),
        '[' | ']' | '*' => format!("{{{c}}}"),
        'µ' => "\\textmu{}".into(),
        '±' => "\\textpm{}".into(),
        '×' => "\\texttimes{}".into(),
        '†' => "\\dag{}".into(),
        '‡' => "\\ddag{}".into(),
        '–' => "\\textendash{}".into(),
        '…' => "\\dots{}".into(),
        ' '..='~' | 'À'..='ÿ' => c.into(),
        _ => format!("{{[}}U+{:04X}{{]}}", u32::from(c)),
    };
    let text = printable(text);
    let before = [None].into_iter().chain(text.chars().map(Some));
    before.zip(text.chars()).map(escape).collect()
}

/// A part of a file name. Any name but a plain one gets a hash, so that two never share a file.
pub(crate) fn slug(name: &str) -> String {
    let is_plain = |c: &char| c.is_ascii_lowercase() || c.is_ascii_digit() || *c == '-';
    let plain: String = name.chars().filter(is_plain).take(40).collect();
    if plain == name { plain } else { format!("{plain}_{:016x}", stable_hash(name)) }
}

/// FNV-1a, which is the same in every build.
fn stable_hash(text: &str) -> u64 {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    text.bytes().fold(0xcbf2_9ce4_8422_2325, step)
}

/// Shortens text to at most `limit` characters.
pub(crate) fn clipped(text: &str, limit: usize) -> String {
    if text.chars().count() <= limit {
        return text.into();
    }
    text.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
}
