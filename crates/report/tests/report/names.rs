//! Names from a results file stay text.

use hs_report::record::{Case, Floor, Primitive, Skipped};
use hs_report::{Diff, Results};
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::{blank, completed, draw, measure};

const NAME: &str = "=1+1\"'><evil a=b>&amp;|`x` *y* _z_ [l](u) ![i](u)\n# h\u{1b}[2J\u{202e}";
const AS_TEXT: &str = "=1+1\"'><evil a=b>&amp;|`x` *y* _z_ [l](u) ![i](u) # h\u{fffd}[2J\u{fffd}";

/// A run with `NAME` in every text field, and a workload whose name is a path.
fn hostile(day: u32) -> Results {
    let mut run = blank(&format!("{day}{NAME}"), day);
    for workload in [NAME, "../../escape"] {
        measure(&mut run, &format!("{NAME}/{NAME}"), workload, &[5, 10], |n| n);
    }
    for field in [&mut run.suite, &mut run.machine.cpu, &mut run.machine.rustc] {
        *field = NAME.into();
    }
    let preset = &mut run.presets[0];
    (preset.assumption, preset.caveat) = (NAME.into(), Some(NAME.into()));
    (preset.notion, preset.unreviewed) = (Some(NAME.into()), Some(NAME.into()));
    run.times[0].operation = NAME.into();
    run.sizes[0].object = NAME.into();
    run.details[0].note = Some(NAME.into());
    run.skipped.push(Skipped::new(Case::new(NAME, NAME, NAME, 99), NAME));
    let mut floor = Floor::new(run.times[0].case.clone(), NAME);
    floor.primitives.push(Primitive::new(NAME, 1.0, 1.0));
    run.floors.push(floor);
    run
}

fn assert_plain_markdown(markdown: &str) {
    assert!(!markdown.contains(['\u{1b}', '\u{202e}']));
    let mut text = String::new();
    for event in Parser::new_ext(markdown, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
        match event {
            Event::Text(part) => text += &part,
            Event::Html(_)
            | Event::InlineHtml(_)
            | Event::Code(_)
            | Event::Start(Tag::Emphasis) => {
                panic!("{event:?}")
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                assert_ne!(&*dest_url, "u");
            }
            _ => {}
        }
    }
    assert!(text.contains(&format!("{AS_TEXT}/{AS_TEXT}")));
}

#[test]
fn in_every_file() {
    let files = draw([hostile(1), completed(hostile(2))]);
    for (name, text) in &files {
        assert!(
            !name.contains("..") && name.matches('/').count() <= 1 && name.is_ascii(),
            "{name}"
        );
        match name.rsplit_once('.').unwrap().1 {
            "svg" => {
                let plot = roxmltree::Document::parse(text).unwrap();
                assert!(!plot.descendants().any(|node| node.has_tag_name("evil")));
                assert!(plot.descendants().any(|n| n.text().is_some_and(|t| t.contains(AS_TEXT))));
            }
            "html" => {
                assert!(!text.contains("<evil") && !text.contains(['\u{1b}', '\u{202e}']));
                assert!(text.contains("=1+1&quot;&#x27;&gt;&lt;evil a=b&gt;&amp;amp;|"));
            }
            // The browser tests compile such a document.
            "tex" | "bib" => {
                assert!(!text.contains(">&amp") && !text.contains(['\u{1b}', '\u{202e}']))
            }
            "md" => assert_plain_markdown(text),
            "csv" => {
                for record in csv::Reader::from_reader(text.as_bytes()).records() {
                    let record = record.unwrap();
                    assert_eq!(record[0], format!("'{AS_TEXT}"));
                    assert!(!record.iter().any(|field| field.starts_with('=')));
                }
            }
            _ => assert_eq!(serde_json::from_str::<Results>(text).unwrap(), completed(hostile(2))),
        }
    }
}

#[test]
fn in_a_diff_and_in_an_error() {
    let mut new = hostile(2);
    new.sizes[0].bytes += 1;
    new.machine.cores = 3;
    assert_plain_markdown(&Diff::between(&hostile(1), &new).unwrap().to_string());
    new.times[0].samples = 0;
    assert!(Diff::between(&hostile(1), &new).unwrap_err().to_string().contains(AS_TEXT));
}
