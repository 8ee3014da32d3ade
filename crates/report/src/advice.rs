//! Answers "which scheme should I use?" from the measurements.

use crate::record::{Case, Preset};
use crate::table::{Cell, Facets, Table};
use crate::units;
use crate::view::{View, reference_n};

/// Times within this factor of the best are a tie, which the smaller proof wins.
const TIE: f64 = 1.25;
const ONE_PASS: &[&str] = &["keygen", "sign", "eval", "verify"];

/// Something that a reader may need, and how to find the preset that serves it best.
struct Need {
    wording: &'static str,
    /// The first of these that a candidate was measured on decides.
    workloads: &'static [&'static str],
    qualifies: fn(&Preset) -> bool,
    /// The operations whose total time ranks the candidates.
    cost: &'static [&'static str],
    /// Whether to judge at the largest n that any candidate reached, not at the reference n.
    at_largest_n: bool,
}

const STATISTIC: Need = Need {
    wording: "A sum, a mean or a variance, checked without the data",
    workloads: &["variance", "weighted-sum"],
    qualifies: Preset::is_succinct,
    cost: ONE_PASS,
    at_largest_n: false,
};

const NEEDS: [Need; 7] = [
    Need {
        wording: "Least work, if the verifier can fetch all the data",
        qualifies: |_| true,
        ..STATISTIC
    },
    STATISTIC,
    Need { wording: "The same over the largest table", at_largest_n: true, ..STATISTIC },
    Need {
        wording: "Products across columns, checked without the data",
        workloads: &["covariance"],
        ..STATISTIC
    },
    Need {
        wording: "A deep circuit, checked without the data",
        workloads: &["deep"],
        at_largest_n: true,
        ..STATISTIC
    },
    Need {
        wording: "The quickest check of one function on many datasets",
        qualifies: |preset| preset.is_succinct() && preset.amortised == Some(true),
        cost: &["verify_prepared"],
        ..STATISTIC
    },
    Need {
        wording: "A proof that resists quantum attacks",
        qualifies: |preset| preset.is_succinct() && preset.post_quantum == Some(true),
        ..STATISTIC
    },
];

/// One row for each need that a secure, unmarked preset met in this run.
pub(crate) fn advice(view: &View) -> Table {
    let columns = ["if you need", "use", "time", "proof", "keygen", "next best"];
    let mut table = Table::new("", Facets::default(), &[&columns]);
    for need in &NEEDS {
        let row = need.workloads.iter().find_map(|workload| answer(view, need, workload));
        table.rows.extend(row.map(|cells| (Facets::default(), cells)));
    }
    table
}

fn answer(view: &View, need: &Need, workload: &str) -> Option<Vec<Cell>> {
    let mut cases = view.cases(workload);
    cases.retain(|case| view.preset(case).mark().is_none() && (need.qualifies)(view.preset(case)));
    let n = if need.at_largest_n { cases.last()?.n } else { reference_n(&cases)? };
    cases.retain(|case| case.n == n);
    let threads = view.usual_threads(&cases)?;

    // Ranked in P, since merged shards may come from different machines.
    let priced = |case: &Case| {
        need.cost.iter().try_fold((0.0, 0.0), |(pairings, ns), operation| {
            let row = view.time(case, threads, operation)?;
            Some((pairings + view.pairings(row), ns + row.median_ns))
        })
    };
    let mut ranked: Vec<_> = cases.iter().filter_map(|&case| Some((case, priced(case)?))).collect();
    ranked.sort_by(|(_, (a, _)), (_, (b, _))| a.total_cmp(b));
    let &(_, (least, _)) = ranked.first()?;
    let tied = ranked.partition_point(|(_, (pairings, _))| *pairings <= least * TIE);
    ranked[..tied].sort_by_key(|(case, _)| view.bytes(case, "proof").unwrap_or(u64::MAX));
    let (best, (best_pairings, best_ns)) = ranked[0];
    let next = ranked.get(1).map(|&(case, (pairings, _))| {
        let ratio = units::number(pairings / best_pairings);
        Cell::preset(view.preset(case)).aside(format!("{ratio}× the time"))
    });

    let judged = format!("{workload}, n = {}, {}", units::count(n), units::threads(threads));
    Some(vec![
        Cell::text(need.wording).aside(judged),
        Cell::preset(view.preset(best)),
        Cell::duration(best_ns).aside(need.cost.join(" + ")),
        Cell::or_missing(view.bytes(best, "proof").map(Cell::bytes)),
        Cell::or_missing(view.time(best, threads, "keygen").map(Cell::median)),
        Cell::or_missing(next),
    ])
}
