//! The page that sets homomorphic encryption beside signatures. It needs no script.

mod run;
mod table;
mod workloads;

use hs_text::units;

pub(crate) use run::Run;

use crate::markdown;
use crate::plot::Medium;
use crate::record::Preset;
use crate::table::{Cell, Facets, TextTable};
use crate::text::markdown as escaped;
use crate::view::View;

const WORKLOADS: [&str; 2] = ["weighted-sum", "variance"];
const OPERATIONS: [&str; 11] = [
    "keygen",
    "relinearisation_keygen",
    "rotation_keygen",
    "encode",
    "encrypt",
    "add",
    "multiply_constant",
    "multiply",
    "relinearise",
    "rotate",
    "decrypt",
];
const OBJECTS: [&str; 5] =
    ["secret_key", "public_key", "relinearisation_key", "rotation_key", "ciphertext"];

/// The page, with the signatures' figures from `view`, whose runs `provenance` describes.
pub(crate) fn to_html(run: &Run, view: &View, provenance: &[String]) -> String {
    let rows = WORKLOADS.map(|workload| workloads::rows(run, view, workload));
    let presets = workloads::presets(rows.iter().flatten());
    let mut blocks = Vec::new();
    for (workload, rows) in WORKLOADS.iter().zip(&rows) {
        let svg = workloads::figure(workload, rows, &presets).map(|f| f.to_svg(Medium::File));
        blocks.extend(svg.map(|svg| format!("<div class=\"plot\">{svg}</div>")));
        blocks.extend(workloads::tables(workload, rows).iter().map(table::html));
    }
    let libraries = run.libraries.iter().map(|(name, version)| format!("{name} {version}"));
    let body = format!(
        include_str!("page.md"),
        workloads = blocks.join("\n\n"),
        operations = operations(run).each_ref().map(table::html).join("\n\n"),
        overhead = overhead(run).unwrap_or_default(),
        date = escaped(run.date.split('T').next().unwrap_or_default()),
        cpu = escaped(&run.machine.cpu),
        rounds = run.rounds,
        pairing = units::duration(run.pairing_ns),
        libraries = escaped(&libraries.collect::<Vec<_>>().join(", ")),
        signatures = escaped(&provenance.join(" ")),
    );
    let (style, body) = (crate::page::STYLE, markdown::to_html(&body, 0));
    format!(include_str!("page.html"), style = style, body = body)
}

impl run::Case {
    fn preset(&self, name: &str) -> Preset {
        Preset::new(&self.name.scheme, name, self.security_bits, "")
    }
}

/// The times of single operations, and the sizes of their objects.
fn operations(run: &Run) -> [TextTable; 2] {
    let mut times = TextTable::new("Times", Facets::default(), &[&["scheme"], &OPERATIONS]);
    let columns = [&["scheme", "security"][..], &OBJECTS, &["slots", "expansion"]];
    let mut sizes = TextTable::new("Sizes", Facets::default(), &columns);
    for case in run.cases.iter().filter(|case| case.name.workload.is_none()) {
        let name = || Cell::preset(&case.preset(&case.name.preset));
        let time = |operation| Some(Cell::estimate(run.time(case, operation)?, units::duration));
        times.push_any(Facets::default(), [name()], OPERATIONS.map(time));

        let bytes = OBJECTS.map(|object| case.bytes.get(object).copied().map(Cell::bytes));
        let expansion = case.expansion.map(|ratio| Cell::number(ratio, units::number(ratio)));
        let rest = bytes.into_iter().chain([case.slots.map(Cell::count), expansion]);
        sizes.push_any(Facets::default(), [name(), Cell::bits(case.security_bits)], rest);
    }
    [times, sizes]
}

/// How much of a time is Python's.
fn overhead(run: &Run) -> Option<String> {
    let median = |case, operation| Some(run.time(case, operation)?.mid);
    let seal = run.cases.iter().filter(|case| median(case, "empty_call").is_some());
    let empty = seal.clone().filter_map(|case| median(case, "empty_call")).reduce(f64::max)?;
    let times = seal.flat_map(|case| OPERATIONS.map(|operation| median(case, operation)));
    let share = 100.0 * empty / times.flatten().reduce(f64::min)?;
    let paillier = run.cases.iter().find(|case| median(case, "bare_add").is_some())?;
    Some(format!(
        "An empty call into SEAL takes up to {} with the timer, which is {share:.1}% of SEAL's \
         shortest time above. Paillier's addition at {} takes {}, and its arithmetic alone {}.",
        units::duration(empty),
        escaped(&paillier.name.preset),
        units::duration(median(paillier, "add")?),
        units::duration(median(paillier, "bare_add")?),
    ))
}
