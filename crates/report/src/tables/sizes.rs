//! Tables of bytes.

use crate::table::{Cell, Facets, Table};
use crate::units;
use crate::view::View;

pub(crate) fn sizes(view: &View, workload: &str) -> Table {
    let columns = [&["preset", "n"][..], &view.objects, &["expansion", "peak memory"]];
    let mut table = Table::new(workload, Facets::workload(workload), &columns);
    for case in view.cases(workload) {
        let sizes = view.objects.iter().map(|object| view.bytes(case, object).map(Cell::bytes));
        let signed = view.bytes(case, "signed_dataset");
        let expansion = signed.map(|bytes| Cell::ratio(bytes as f64 / view.raw_bytes(case)));
        let memory = view.details(case).and_then(|d| d.peak_memory_bytes).map(Cell::bytes);
        let head = [Cell::preset(view.preset(case)), Cell::count(case.n)];
        table.push_any(Facets::n(case), head, sizes.chain([expansion, memory]));
    }
    table
}

/// The n from which a proof is smaller than the raw data.
pub(crate) fn break_even(view: &View, workload: &str) -> Table {
    let columns = ["preset", "proof", "smaller than the data from n =", "largest n measured"];
    let mut table = Table::new(workload, Facets::workload(workload), &[&columns]);
    for sweep in view.sweeps(workload) {
        let proofs: Vec<_> =
            sweep.iter().filter_map(|&case| Some((case, view.bytes(case, "proof")?))).collect();
        let Some(&(largest, _)) = proofs.last() else { continue };
        let smaller = proofs.iter().find(|(case, proof)| (*proof as f64) < view.raw_bytes(case));
        let &(case, proof) = smaller.unwrap_or(&proofs[proofs.len() - 1]);
        let preset = view.preset(case);
        let from = if preset.is_succinct() {
            let bytes_per_n = view.raw_bytes(case) / case.n as f64;
            let n = ((proof as f64 / bytes_per_n) as u64).saturating_add(1);
            Cell::count(n).aside(if smaller.is_some() { "reached" } else { "extrapolated" })
        } else {
            Cell::text("never").aside("the proof holds the data")
        };
        let proof = Cell::bytes(proof).aside(format!("at n = {}", units::count(case.n)));
        table.push(Facets::default(), [Cell::preset(preset), proof, from, Cell::count(largest.n)]);
    }
    table
}
