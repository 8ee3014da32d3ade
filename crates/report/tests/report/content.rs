//! What the tables and plots say.

use hs_report::record::{Case, Floor, Primitive, Skipped};
use hs_report::{Error, Report};

use crate::{P, blank, completed, draw, measure, position, row, sample};

#[test]
fn the_headline_has_one_preset_for_each_scheme_and_says_why_one_has_no_row() {
    let mut run = blank("a", 1);
    for name in ["s/weak", "s/ours", "s/usual", "s/second"] {
        measure(&mut run, name, "variance", &[20], |n| n);
    }
    (run.presets[0].security_bits, run.presets[1].unreviewed) = (0, Some("ours".into()));
    measure(&mut run, "t/default", "variance", &[5], |n| n);
    run.skipped.push(Skipped::new(Case::new("t", "default", "variance", 20), "it is too wide"));
    let summary = &draw([completed(run)])["summary.md"];

    let rows: Vec<_> = summary.lines().filter(|line| line.starts_with("| s/")).collect();
    let times = "20.0 ms ±5% | ".repeat(5);
    assert_eq!(rows, [format!("| s/usual | 100 bits | {times}1.00 kB | 1.00 kB | 600 B |")]);
    assert!(summary.contains("t/default: refused, since it is too wide."));
    assert!(summary.contains("Nothing here has been audited"));
}

#[test]
fn times_share_a_letter_exactly_if_their_intervals_overlap() {
    let mut run = blank("a", 1);
    measure(&mut run, "a/p", "variance", &[20], |_| 100.0);
    measure(&mut run, "b/p", "variance", &[20], |_| 120.0);
    measure(&mut run, "c/p", "variance", &[20], |_| 110.0);
    measure(&mut run, "d/p", "variance", &[20], |_| 140.0);
    let files = draw([completed(run)]);
    let keygen = |preset| row(&files, "What does", preset).split(" | ").nth(2).unwrap();
    let expected = ["100 ms ±5% =a", "120 ms ±5% =b", "110 ms ±5% =ab", "140 ms ±5%"];
    assert_eq!(["a/", "b/", "c/", "d/"].map(keygen), expected);
    assert!(files["tex/times-variance.tex"].contains("& 110 ms \\textpm{}5\\% =ab &"));
}

#[test]
fn marked_presets_are_marked_wherever_they_are_named() {
    let [old, new] = [sample("a", 1), sample("b", 2)].map(|mut run| {
        run.presets[0].caveat = Some("selective, random oracle".into());
        completed(run)
    });
    let files = draw([old, new]);
    let marks = [
        ("bf11/n64", " (insecure)"),
        ("bcfl23/powers", " (ours, unreviewed)"),
        ("cft22/default", " (selective, random oracle)"),
    ];
    for (name, text) in &files {
        for (preset, mark) in marks {
            // The page's script has each bare name once, beside its mark.
            let bare = text.matches(&format!("\"name\":\"{preset}\"")).count();
            let marked = text.matches(&format!("{preset}{mark}")).count();
            assert_eq!(text.matches(preset).count(), marked + bare, "{preset} in {name}");
            assert!(marked > 0 || !name.ends_with(".svg"), "{preset} in {name}");
        }
    }
    assert!(files["results.csv"].contains("\nbf11,n64,0,insecure,variance,5,keygen,1,100000,"));

    let plot = roxmltree::Document::parse(&files["plots/headline.svg"]).unwrap();
    for line in plot.descendants().filter(|node| node.attribute("class") == Some("line")) {
        let label = line.prev_sibling_element().unwrap().text().unwrap();
        assert_eq!(line.has_attribute("stroke-dasharray"), label.contains("insecure"), "{label}");
    }
}

#[test]
fn a_preset_without_a_description_claims_no_security() {
    let mut run = sample("a", 1);
    run.presets.remove(0);
    assert!(row(&draw([run]), "What does", "cft22").contains("(insecure) | none"));
}

#[test]
fn an_insecure_preset_is_never_post_quantum() {
    let mut run = sample("a", 1);
    run.presets.iter_mut().for_each(|preset| preset.post_quantum = Some(true));
    let features = &draw([run])["tex/features.tex"];
    let says_yes = |name| features.lines().any(|l| l.starts_with(name) && l.contains("& yes"));
    assert!(says_yes("cft22") && !says_yes("bf11"));
}

#[test]
fn a_scheme_has_one_colour_in_every_plot() {
    let mut run = sample("a", 1);
    measure(&mut run, "power-sums/default", "covariance", &[5], |n| n);
    let files = draw([run]);
    for plot in ["plots/headline.svg", "plots/time-covariance-t1.svg"] {
        assert!(
            files[plot].contains("<g class=\"c1\" data-preset=\"1\"><title>power-sums/"),
            "{plot}"
        );
    }
}

#[test]
fn derived_figures_match_hand_calculation() {
    let mut run = completed(sample("a", 1));
    let mut floor = Floor::new(Case::new("cft22", "default", "variance", 40), "keygen");
    floor.primitives.push(Primitive::new("pairing", 600.0, P));
    floor.primitives.push(Primitive::new("half a pairing", 400.0, P / 2.0));
    run.floors.push(floor);
    let files = draw([run]);

    // 1,600 P over a floor of 800.
    assert!(files["index.html"].contains("\"aside\":\"1.90×–2.10×\""));
    // 5 ms, and 600 + 1,000 / 100 bytes at 10 Mbit/s.
    let cost = "power-sums/default at n = 5: 5.49 ms (5.24–5.74 ms)";
    assert!(files["plots/payoff-variance.svg"].contains(cost));
    assert!(files["tex/payoff-variance.tex"].contains("(5,5.48800e0) += (0,2.50000e-1)"));
}

#[test]
fn published_figures_stand_beside_our_nearest_case_with_their_hardware() {
    let mut run = sample("a", 1);
    measure(&mut run, "sumcheck/default", "tpch-q1", &[1000, 100_000], |_| 3.0);
    for name in ["bcfl23/square", "gvw15/toy"] {
        measure(&mut run, name, "variance", &[20], |n| n);
    }
    measure(&mut run, "bf11/n64", "weighted-sum", &[20], |n| n);
    let files = draw([completed(run)]);
    let published = |start| row(&files, "What have others", start);
    assert!(published("CFT22").contains("Xeon Gold 6238R (1 thread) | 20 | 0.5 s | 0.2 s |"));
    assert!(published("cft22").contains("another linearly homomorphic signature"));
    assert!(published("sumcheck").contains("| Test CPU (1 thread) | 100,000 | 3.00 ms ±5% |"));
    for system in ["CFT22", "BCFL23", "GVW15", "BF11", "TruthTable", "PoneglyphDB"] {
        assert!(!published(system).contains('–'), "a figure of {system} was not understood");
    }
}

#[test]
fn points_that_coincide_stay_at_their_n() {
    let files = draw([sample("a", 1)]);
    let plot = roxmltree::Document::parse(&files["plots/size-variance.svg"]).unwrap();
    let is_proof = |node: &roxmltree::Node| node.text().is_some_and(|t| t.ends_with("20: 600 B"));
    let markers = plot.descendants().filter(|node| node.has_tag_name("title")).filter(is_proof);
    let places: Vec<_> = markers.map(position).collect();
    assert_eq!(places, [places[0]; 4]);
}

#[test]
fn points_lie_where_the_log_axes_say() {
    let mut run = blank("a", 1);
    measure(&mut run, "cft22/default", "variance", &[1, 10, 100], |n| n * n);
    let files = draw([run]);
    let plot = roxmltree::Document::parse(&files["plots/headline.svg"]).unwrap();
    let tick = |label| position(plot.descendants().find(|n| n.text() == Some(label)).unwrap());
    let line = plot.descendants().find(|node| node.attribute("class") == Some("line")).unwrap();
    let ticks = [("1", "1 ms"), ("10", "100 ms"), ("100", "10 s")];
    let expected = ticks.map(|(n, time)| format!("{:.1} {:.1}", tick(n)[0], tick(time)[1]));
    assert_eq!(line.attribute("d").unwrap(), format!("M{}", expected.join("L")));
}

#[test]
fn every_scheme_is_explained_and_has_its_source() {
    let mut run = blank("a", 1);
    let sources = [
        ("plain", "no paper"),
        ("power-sums", "mkqhs"),
        ("bfkw09", "PKC 2009"),
        ("cft22", "ASIACRYPT 2022"),
        ("bcfl23", "ePrint 2022/1365"),
        ("bfl26", "PKC 2026"),
        ("gvw15", "STOC 2015"),
        ("sumcheck", "unreviewed"),
        ("bf11", "EUROCRYPT 2011"),
    ];
    for (scheme, _) in sources {
        measure(&mut run, &format!("{scheme}/default"), "variance", &[20], |n| n);
    }
    let files = draw([run]);
    for (scheme, source) in sources {
        assert!(row(&files, "What are these", scheme).contains(source), "{scheme}");
        assert!(files["tex/schemes.tex"].contains(source) && files["index.html"].contains(source));
    }
}

#[test]
fn going_beyond_weighted_sums_is_priced_against_bfkw09_in_p() {
    let mut run = sample("a", 1);
    measure(&mut run, "cft22/default", "weighted-sum", &[20], |_| 8.0);
    assert!(!draw([completed(run.clone())])["results.md"].contains("beyond linear"));

    let mut slower_machine = blank("a", 1);
    slower_machine.pairing_ns = 3.0 * P;
    measure(&mut slower_machine, "bfkw09/default", "weighted-sum", &[20], |_| 2.0);
    slower_machine.sizes[1].bytes = 200;
    let files = draw([completed(run), completed(slower_machine)]);
    let linear = |start| row(&files, "What does it cost to go", start);
    let steps = "4.00× ±11% | ".repeat(4);
    assert_eq!(linear("cft22"), format!("| cft22/default | weighted-sum | {steps}1.00× | 3.00× |"));
    assert!(linear("cft22/default | variance").contains("| 200× ±11% |"));
    let table = &files["tex/linear.tex"];
    assert!(table.contains("keygen 6.00 ms") && !table.contains("bf11"), "{table}");
}

#[test]
fn the_page_needs_no_network_and_holds_the_method() {
    let page = &draw([sample("a", 1)])["index.html"];
    assert!(!page.contains("src=") && !page.contains("url(") && !page.contains("<link"));
    assert!(page.split("href=\"").skip(1).all(|link| link.starts_with('#')));
    assert!(page.contains("<h4>What is not timed</h4>"));
}

#[test]
fn the_headline_replaces_only_its_own_block() {
    let report = Report::new(vec![sample("a", 1)]).unwrap();
    let old = "above\n<!-- headline:start -->\nstale\n<!-- headline:end -->\nbelow\n";
    let new = report.with_headline(old).unwrap();
    assert!(new.starts_with("above\n") && new.ends_with("\nbelow\n") && !new.contains("stale"));
    assert!(new.contains("| cft22/default | 100 bits | 400 ms ±"));
    assert!(new.contains("(results/plots/headline.svg)"));
    assert_eq!(report.with_headline(&new).unwrap(), new);
    assert!(matches!(report.with_headline("no block"), Err(Error::NoHeadlineBlock)));
}
