//! Decoding a hostile proof takes at most four times its size in memory.
#![cfg(feature = "full")]
#![allow(unsafe_code, reason = "only an allocator can count")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ciborium::Value as Cbor;
use hs_core::envelope::Header;
use hs_table::{EvaluationKey, Proof, Question, SignedTable, limits, rng};
use serde::ser::{Serialize, SerializeMap, SerializeSeq, Serializer};

/// Just past a power of two, where a list that doubles wastes most.
const SIZE: usize = (2 << 20) + 5000;
/// Buffers, and lists of bounded length.
const CONSTANT: usize = 512 << 10;

static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

/// It has no `realloc`, so a block that grows counts with both its sizes.
struct Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(HELD.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn read(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn parts(mut file: &[u8]) -> (Header, Cbor) {
    let header = Header::read(&mut file).unwrap();
    let body = header.read_body(file).unwrap();
    (header, body)
}

/// The proofs whose decoding took too much.
#[derive(Default)]
struct Excesses(Vec<String>);

impl Excesses {
    /// Says whether the proof decodes.
    fn measure(&mut self, name: &str, header: &Header, body: &impl Serialize) -> bool {
        let mut file = Vec::new();
        header.write(&mut file, body).unwrap();
        let before = HELD.load(Relaxed);
        PEAK.store(before, Relaxed);
        let decodes = Proof::read(&file[..]).is_ok();
        let peak = PEAK.load(Relaxed) - before;
        if peak > 4 * file.len() + CONSTANT {
            self.0.push(format!("{name}: {peak} bytes for {}", file.len()));
        }
        decodes
    }

    /// Blows up each string and each list of an honest proof in turn.
    fn measure_each_part(&mut self, name: &str, file: &[u8]) {
        let (header, body) = parts(file);
        let mut pending = vec![(name.to_owned(), &body)];
        while let Some((path, target)) = pending.pop() {
            let huge = match target {
                // As an integer it is negative, which takes more to convert.
                Cbor::Bytes(_) => Huge::One(vec![0x81; SIZE].into()),
                Cbor::Text(_) => Huge::One("a".repeat(SIZE).into()),
                Cbor::Array(items) => {
                    let inner = items.iter().enumerate().take(7);
                    pending.extend(inner.map(|(index, item)| (format!("{path}/{index}"), item)));
                    Huge::Many(items.last().map_or(Cbor::Null, smallest))
                }
                Cbor::Map(entries) => {
                    pending.extend(entries.iter().map(|(key, it)| (format!("{path}/{key:?}"), it)));
                    continue;
                }
                _ => continue,
            };
            self.measure(&path, &header, &Replaced { value: &body, target, huge: &huge });
        }
    }
}

/// An item of the same form, with its strings and its lists of strings emptied.
fn smallest(item: &Cbor) -> Cbor {
    match item {
        Cbor::Bytes(bytes) if bytes.len() < 16 => vec![1_u8].into(),
        Cbor::Text(_) => "".into(),
        Cbor::Integer(_) => 0.into(),
        Cbor::Array(items) => Cbor::Array(items.iter().map(smallest).collect()),
        other => other.clone(),
    }
}

/// What takes about [`SIZE`] bytes.
enum Huge {
    One(Cbor),
    /// A list that repeats this.
    Many(Cbor),
}

/// `value`, with `huge` in the place of `target`.
#[derive(Clone, Copy)]
struct Replaced<'a> {
    value: &'a Cbor,
    target: &'a Cbor,
    huge: &'a Huge,
}

impl Serialize for Replaced<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (std::ptr::eq(self.value, self.target).then_some(self.huge), self.value) {
            (Some(Huge::One(huge)), _) => huge.serialize(serializer),
            (Some(Huge::Many(item)), _) => {
                let mut encoded = Vec::new();
                ciborium::into_writer(item, &mut encoded).unwrap();
                serializer.collect_seq(std::iter::repeat_n(item, SIZE / encoded.len()))
            }
            (None, Cbor::Array(items)) => {
                let mut list = serializer.serialize_seq(Some(items.len()))?;
                items
                    .iter()
                    .try_for_each(|value| list.serialize_element(&Self { value, ..*self }))?;
                list.end()
            }
            (None, Cbor::Map(entries)) => {
                let mut map = serializer.serialize_map(Some(entries.len()))?;
                for (key, value) in entries {
                    map.serialize_entry(key, &Self { value, ..*self })?;
                }
                map.end()
            }
            (None, other) => other.serialize(serializer),
        }
    }
}

fn at<'a>(value: &'a mut Cbor, path: &[usize]) -> &'a mut Cbor {
    path.iter().fold(value, |value, &index| match value {
        Cbor::Array(items) => &mut items[index],
        Cbor::Map(entries) => &mut entries[index].1,
        other => panic!("{other:?} has no parts"),
    })
}

/// Gives a manifest the most columns, each with many short labels in order.
fn fill_with_labels(manifest: &mut Cbor) {
    let letter = |code: usize| char::from(code as u8 % 128);
    let label = |index| Cbor::Text(String::from_iter([letter(index / 128), letter(index)]));
    // The third column is `team`.
    *at(manifest, &[5, 0, 2, 1, 0]) = Cbor::Array((0..128 * 128).map(label).collect());
    for list in [&[1][..], &[5, 0]] {
        let list = at(manifest, list);
        *list = Cbor::Array(vec![at(list, &[2]).clone(); limits::COLUMNS]);
    }
}

/// There is one test, since the count is that of the whole process.
#[test]
fn decoding_a_proof_takes_at_most_four_times_its_size() {
    let released = |name: &str| read(&format!("tests/released/fixtures/{name}"));
    let signed = SignedTable::read(&released("payroll.signed")[..]).unwrap();
    let key = EvaluationKey::read(&released("evaluation.key")[..]).unwrap();
    let question = Question::query("SELECT team, count(*) FROM t GROUP BY team").unwrap();
    let new = key.eval_with(&signed, &question, &mut rng::seeded(1)).unwrap().0.to_bytes();
    let old = released("no-rows.proof");

    let mut excesses = Excesses::default();
    for (name, file, manifest) in [("old", &old, &[0][..]), ("new", &new, &[0, 0])] {
        excesses.measure_each_part(name, file);
        let (header, mut body) = parts(file);
        fill_with_labels(at(&mut body, manifest));
        assert!(excesses.measure(&format!("{name} with labels"), &header, &body));
    }
    // `plain` is left out: its proof is the table, at 8 bytes for each cell.
    for folder in ["power-sums-query", "cft22-covariance", "bcfl23-variance"] {
        let file = read(&format!("../cli/tests/fixtures/v1/{folder}/result.proof"));
        excesses.measure_each_part(folder, &file);
    }
    assert!(excesses.0.is_empty(), "{:#?}", excesses.0);
}
