//! Tables as the flags read them, and the advice that they get.

mod cells;
mod dialects;
mod forms;

use clap::Parser;
use hs_reader::{Missing, Selector};

use super::*;

#[derive(Parser)]
struct Flags {
    #[arg(long)]
    column: Vec<Selector>,
    #[arg(long)]
    date: Vec<Selector>,
    #[arg(long)]
    skip_missing: bool,
    #[command(flatten)]
    reading: ReadFlags,
}

fn read(bytes: impl AsRef<[u8]>, flags: &str) -> Result<Table> {
    let flags = Flags::parse_from(["hs"].into_iter().chain(flags.split_whitespace()));
    let mut request = Request::numbers(flags.column);
    request.dates = flags.date;
    request.missing = if flags.skip_missing { Missing::Skip } else { Missing::Stop };
    request.options = flags.reading.options();
    read_quietly(bytes.as_ref(), &request, Purpose::Data)
}

#[track_caller]
fn gives(text: impl AsRef<[u8]>, flags: &str, scale: u32, values: &[i64]) {
    let shown = String::from_utf8_lossy(text.as_ref()).into_owned();
    let table = read(text, flags).unwrap_or_else(|error| panic!("{shown:?} {flags}: {error}"));
    assert_eq!((table.columns[0].scale, table.values()), (scale, values.to_vec()), "{shown:?}");
    assert!(!table.notes.iter().any(hs_reader::Note::is_warning), "{shown:?}: {:?}", table.notes);
}

#[track_caller]
fn stops(text: impl AsRef<[u8]>, flags: &str, words: &[&str]) {
    let message = read(text, flags).expect_err("the table was read").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

#[track_caller]
fn remarks(text: impl AsRef<[u8]>, flags: &str, words: &[&str]) {
    let notes = read(text, flags).unwrap().notes;
    let [note] = &notes[..] else { panic!("{notes:?}") };
    let message = advice::with_note(note, Purpose::Data);
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}
