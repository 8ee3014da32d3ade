//! Tables as the flags read them, and the advice that they get.

mod cells;
mod dialects;
mod doubts;
mod forms;

use clap::Parser;
use hs_reader::{Missing, Selector};

use super::*;

#[derive(Parser)]
struct Flags {
    #[arg(long)]
    column: Vec<Selector>,
    #[arg(long)]
    category: Vec<Selector>,
    #[arg(long)]
    date: Vec<Selector>,
    #[arg(long)]
    keep_missing: bool,
    #[arg(long)]
    skip_missing: bool,
    #[command(flatten)]
    reading: ReadFlags,
}

/// The words of a command line, which may have single quotes.
fn words(line: &str) -> Vec<String> {
    let mut is_quoted = false;
    let words = line.split(|c| {
        is_quoted ^= c == '\'';
        c == ' ' && !is_quoted
    });
    words.filter(|word| !word.is_empty()).map(|word| word.replace('\'', "")).collect()
}

fn read(bytes: impl AsRef<[u8]>, flags: &str) -> Result<Table> {
    let flags = Flags::try_parse_from(words(&format!("hs {flags}"))).unwrap();
    let mut request = Request::numbers(flags.column);
    request.dates = flags.date;
    request.categories = flags.category;
    request.missing = match (flags.skip_missing, flags.keep_missing) {
        (true, _) => Missing::Skip,
        (_, true) => Missing::Keep,
        _ => Missing::Stop,
    };
    request.options = flags.reading.options();
    read_quietly(bytes.as_ref(), &request, Purpose::Data)
}

#[track_caller]
fn gives(text: impl AsRef<[u8]>, flags: &str, scale: u32, values: &[i64]) {
    let shown = String::from_utf8_lossy(text.as_ref()).into_owned();
    let table = read(text, flags).unwrap_or_else(|error| panic!("{shown:?} {flags}: {error}"));
    assert_eq!((table.columns[0].scale, table.values()), (scale, values.to_vec()), "{shown:?}");
}

#[track_caller]
fn stops(text: impl AsRef<[u8]>, flags: &str, words: &[&str]) {
    let message = read(text, flags).expect_err("the table was read").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

/// The table that comes of following `advice`, which the error must spell just so. Of two flags
/// that advice joins by "with", both are given.
#[track_caller]
fn follow(text: impl AsRef<[u8]>, flags: &str, advice: &str) -> Table {
    stops(&text, flags, &[advice]);
    let flags = format!("{flags} {}", advice.replace(" with ", " "));
    read(text, &flags).unwrap_or_else(|error| panic!("{flags}: {error}"))
}
