//! The elements, attributes and text of an OpenDocument file.

use std::io::BufRead;

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::FORMAT;
use crate::error::Error;
use crate::files::guard::damaged;

/// The spaces that a whole file may give by their count, for which a few bytes suffice.
const MAX_SPACES: usize = 64 << 20;

pub fn attribute(element: &BytesStart, name: &str) -> Result<Option<String>, Error> {
    let found = element.try_get_attribute(name).map_err(|error| damaged(FORMAT, error))?;
    let Some(found) = found else { return Ok(None) };
    let value = found.normalized_value(XmlVersion::Implicit1_0);
    Ok(Some(value.map_err(|error| damaged(FORMAT, error))?.into_owned()))
}

/// The number of times that an element stands.
pub fn repeats(element: &BytesStart, name: &str) -> Result<usize, Error> {
    let Some(count) = attribute(element, name)? else { return Ok(1) };
    count.parse().map_err(|_| damaged(FORMAT, "a count of repeats is no number"))
}

pub struct Xml<R> {
    reader: Reader<R>,
    /// For the events within a cell.
    inner: Vec<u8>,
    spaces_left: usize,
}

impl<R: BufRead> Xml<R> {
    pub fn new(input: R) -> Xml<R> {
        let mut reader = Reader::from_reader(input);
        reader.config_mut().expand_empty_elements = true;
        Xml { reader, inner: Vec::new(), spaces_left: MAX_SPACES }
    }

    pub fn next<'b>(&mut self, buffer: &'b mut Vec<u8>) -> Result<Event<'b>, Error> {
        buffer.clear();
        match self.reader.read_event_into(buffer) {
            Ok(Event::Eof) => Err(damaged(FORMAT, "its cells break off")),
            other => other.map_err(|error| damaged(FORMAT, error)),
        }
    }

    /// Passes over the rest of the element that has just started.
    pub fn skip(&mut self) -> Result<(), Error> {
        let (mut depth, mut buffer) = (1usize, Vec::new());
        while depth > 0 {
            match self.next(&mut buffer)? {
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }

    fn spaces(&mut self, element: &BytesStart) -> Result<String, Error> {
        let count = repeats(element, "text:c")?;
        let left = self.spaces_left.checked_sub(count);
        self.spaces_left = left.ok_or_else(|| damaged(FORMAT, "it has millions of spaces"))?;
        Ok(" ".repeat(count))
    }

    /// Reads the rest of a cell, and returns its text, without that of comments and drawings.
    pub fn paragraphs(&mut self) -> Result<Option<String>, Error> {
        let (mut text, mut has_paragraph, mut depth) = (String::new(), false, 0usize);
        let mut buffer = std::mem::take(&mut self.inner);
        loop {
            match self.next(&mut buffer)? {
                Event::Start(element) if !element.name().as_ref().starts_with("text:") => {
                    self.skip()?;
                }
                Event::Start(element) => {
                    depth += 1;
                    match element.name().as_ref() {
                        "text:p" | "text:h" if !has_paragraph => has_paragraph = true,
                        "text:p" | "text:h" | "text:line-break" => text.push('\n'),
                        "text:tab" => text.push('\t'),
                        "text:s" => text.push_str(&self.spaces(&element)?),
                        _ => {}
                    }
                }
                Event::End(_) if depth == 0 => break,
                Event::End(_) => depth -= 1,
                _ if depth == 0 => {}
                Event::Text(piece) => text.push_str(&piece.xml10_content()),
                Event::CData(piece) => text.push_str(&piece.xml10_content()),
                Event::GeneralRef(reference) => {
                    let sign = reference.resolve_char_ref().ok().flatten();
                    let named = || resolve_predefined_entity(&reference)?.chars().next();
                    text.push(sign.or_else(named).ok_or_else(|| damaged(FORMAT, "a bad entity"))?);
                }
                _ => {}
            }
        }
        self.inner = buffer;
        Ok(has_paragraph.then_some(text))
    }
}
