//! Answers "which scheme should I use?" from the measurements, with reasons and conditions.

use hs_text::units;

use crate::estimate::{Basis, Estimate};
use crate::record::{Case, Details, Preset};
use crate::table::{Cell, Facets, TextTable};
use crate::tables::ONE_PASS;
use crate::view::{Setting, View, reference_n};

/// Without intervals, times within this factor are a tie: two runs often differ by as much.
const ROUGH_TIE: f64 = 1.25;

/// Something that a reader may need, and how to find the preset that serves it best.
struct Need {
    wording: &'static str,
    /// The first of these that a candidate was measured on decides.
    workloads: &'static [&'static str],
    qualifies: fn(&Preset) -> bool,
    /// Whether the proof and the verifying key together must be smaller than the data.
    must_save: bool,
    /// Whether to judge at the largest n that any candidate reached, not at the reference n.
    at_largest_n: bool,
}

const PROOF: Need = Need {
    wording: "",
    workloads: &["variance", "weighted-sum"],
    qualifies: Preset::is_succinct,
    must_save: false,
    at_largest_n: true,
};

const NEEDS: [Need; 7] = [
    Need {
        wording: "The least work, if the verifier may fetch the data",
        qualifies: |_| true,
        at_largest_n: false,
        ..PROOF
    },
    Need { wording: "A statistic of data too large to fetch", must_save: true, ..PROOF },
    Need {
        wording: "A verifier that learns only the result",
        qualifies: |preset| preset.hiding == Some(true),
        ..PROOF
    },
    Need {
        wording: "A proof of an SQL query",
        workloads: &["tpch-q1", "tpch-q6", "table-median", "table-variance", "private-average"],
        ..PROOF
    },
    Need {
        wording: "A proof of any quadratic function, by no construction of our own",
        workloads: &["dense", "covariance"],
        qualifies: |preset| preset.is_succinct() && preset.unreviewed.is_none(),
        at_largest_n: false,
        ..PROOF
    },
    Need { wording: "A proof of a deep circuit", workloads: &["deep"], ..PROOF },
    Need {
        wording: "A proof that resists quantum attacks",
        qualifies: |preset| preset.is_succinct() && preset.is_post_quantum() == Some(true),
        at_largest_n: false,
        ..PROOF
    },
];

struct Candidate<'a> {
    case: &'a Case,
    preset: &'a Preset,
    ns: Estimate,
    /// The same in P, by which candidates are ranked, since they may come from several machines.
    pairings: Estimate,
    download: Option<u64>,
}

impl Candidate<'_> {
    fn is_tied_with(&self, other: &Self) -> bool {
        let (a, b) = (self.pairings, other.pairings);
        let is_near = a.mid.max(b.mid) <= a.mid.min(b.mid) * ROUGH_TIE;
        a.overlaps(b) || (a.basis.max(b.basis) == Basis::Samples && is_near)
    }
}

/// One row for each need that a preset met in this run.
pub(crate) fn advice(view: &View) -> TextTable {
    let mut table =
        TextTable::new("", Facets::default(), &[&["if you need", "use", "why", "conditions"]]);
    for need in &NEEDS {
        if let Some(cells) = need.workloads.iter().find_map(|w| answer(view, need, w)) {
            table.push(Facets::default(), cells);
        }
    }
    table
}

fn answer(view: &View, need: &Need, workload: &str) -> Option<[Cell; 4]> {
    let mut cases = view.cases(workload);
    cases.retain(|case| {
        let preset = view.preset(case);
        let saves = download(view, case).is_some_and(|bytes| bytes < data_bytes(view, case));
        !preset.is_insecure() && (need.qualifies)(preset) && (saves || !need.must_save)
    });
    let n = if need.at_largest_n { cases.last()?.n } else { reference_n(&cases)? };
    cases.retain(|case| case.n == n);
    // Times at different levels cannot be ranked together, so the main run's level goes first.
    let is_at_other_level =
        |case: &&Case| view.times(case).any(|row| view.other_level(row).is_some());
    if !cases.iter().all(is_at_other_level) {
        cases.retain(|case| !is_at_other_level(case));
    }
    let threads = view.usual_threads(&cases)?;

    let mut ranked = candidates(view, &cases, threads);
    ranked.sort_by(|a, b| a.pairings.mid.total_cmp(&b.pairings.mid));
    let fastest = ranked.first()?;
    let (mut tied, slower): (Vec<_>, Vec<_>) = ranked.iter().partition(|c| c.is_tied_with(fastest));
    tied.sort_by_key(|candidate| candidate.download.unwrap_or(u64::MAX));
    let (best, others) = (tied[0], &tied[1..]);
    let (equal, larger): (Vec<_>, Vec<_>) =
        others.iter().copied().partition(|other| other.download == best.download);

    let time = Cell::estimate(best.ns, units::duration).line();
    let why = match slower.first() {
        _ if !larger.is_empty() => {
            format!("At {time} it is tied with {}, and has the smaller download.", names(&larger))
        }
        _ if !equal.is_empty() => format!("They are tied, at about {time}, with equal downloads."),
        Some(next) => {
            let ratio = units::number(next.pairings.mid / best.pairings.mid);
            format!("The fastest, at {time}. {} takes {ratio}× as long.", next.preset.label())
        }
        None => format!("The only one measured that qualifies at this n. It takes {time}."),
    };
    let judged = Setting { workload, n, threads }.to_string();
    let alternatives = (!equal.is_empty()).then(|| format!("or {}", names(&equal)));
    Some([
        Cell::text(need.wording).aside(judged),
        Cell { aside: alternatives, ..Cell::preset(best.preset) },
        Cell::text(format!("{why} {}", sizes(view, best.case)).trim_end()),
        Cell::text(conditions(view, best)),
    ])
}

/// The cases that have a time for every step of one pass that any of them has.
fn candidates<'a>(view: &'a View, cases: &[&'a Case], threads: u32) -> Vec<Candidate<'a>> {
    let is_timed = |op: &&str| cases.iter().any(|case| view.time(case, threads, op).is_some());
    let operations: Vec<_> = ONE_PASS.into_iter().filter(is_timed).collect();
    let candidate = |&case: &&'a Case| {
        let rows = operations.iter().map(|operation| view.time(case, threads, operation));
        let rows: Vec<_> = rows.collect::<Option<_>>()?;
        let ns = rows.iter().map(|row| Estimate::of(row));
        let pairings = rows.iter().map(|row| view.in_pairings(row));
        Some(Candidate {
            case,
            preset: view.preset(case),
            ns: ns.reduce(Estimate::plus)?,
            pairings: pairings.reduce(Estimate::plus)?,
            download: download(view, case),
        })
    };
    cases.iter().filter_map(candidate).collect()
}

fn download(view: &View, case: &Case) -> Option<u64> {
    Some(view.bytes(case, "proof")?.saturating_add(view.bytes(case, "verifying_key")?))
}

/// What sending the data took. Where no preset did that, each value counts as whole bytes.
fn data_bytes(view: &View, case: &Case) -> u64 {
    let at_full_width = |d: &Details| d.values.saturating_mul(d.value_bits.div_ceil(8).into());
    view.sent_bytes(case).or(view.details(case).map(at_full_width)).unwrap_or(case.n)
}

fn names(candidates: &[&Candidate]) -> String {
    candidates.iter().map(|candidate| candidate.preset.label()).collect::<Vec<_>>().join(", ")
}

fn sizes(view: &View, case: &Case) -> String {
    let [proof, key] = ["proof", "verifying_key"].map(|o| view.bytes(case, o).map(units::bytes));
    let key = key.map(|key| format!(" and verifying key {key}")).unwrap_or_default();
    let data = units::bytes(data_bytes(view, case));
    let data = match view.sent_bytes(case) {
        _ if !view.preset(case).is_succinct() => String::new(),
        Some(_) => format!(", where sending the data takes {data}"),
        None => format!(", where the values at their full width take {data}"),
    };
    proof.map(|proof| format!("Proof {proof}{key}{data}.")).unwrap_or_default()
}

/// What a reader accepts by taking `best`.
fn conditions(view: &View, best: &Candidate) -> String {
    let Candidate { case, preset, download, .. } = *best;
    let mut conditions = Vec::new();
    if preset.unreviewed.is_some() {
        conditions.push("It is our own construction, which nobody has reviewed.".into());
    }
    if !preset.is_succinct() {
        conditions.push("The proof holds all the data.".into());
    } else if download.is_some_and(|bytes| bytes >= data_bytes(view, case)) {
        conditions.push("At this n, sending the data takes fewer bytes.".into());
    }
    if preset.is_succinct() && preset.hiding != Some(true) {
        conditions.push("It does not hide the data.".into());
    }
    if let Some(functions) = preset.function_class.as_ref().filter(|_| preset.is_succinct()) {
        conditions.push(format!("It proves {functions}."));
    }
    let refused = view.results.skipped.iter().map(|row| &row.case).filter(|other| {
        other.preset_name() == case.preset_name() && other.workload == case.workload
    });
    if let Some(n) = refused.map(|other| other.n).filter(|&n| n > case.n).min() {
        conditions.push(format!("It refused n = {}.", units::count(n)));
    }
    conditions.push(format!("It is rated at {} bits.", preset.security_bits));
    conditions.join(" ")
}
