//! What the tables and plots say.

use hs_report::record::{Case, Floor, Primitive, Skipped};
use hs_report::{Error, Report};

use crate::{P, blank, draw, measure, row, sample};

#[test]
fn advice_follows_the_measurements_and_skips_marked_presets() {
    let need = "A sum, a mean";
    let mut run = sample("a", 1);
    let answer = row(&draw([run.clone()]), "Which scheme", need).to_string();
    assert!(answer.contains("| power-sums/default | 80.0 ms"), "{answer}");
    assert!(answer.contains("cft22/default (20.0× the time)"), "{answer}");

    measure(&mut run, "plain/default", "variance", &[20], |_| 0.01);
    run.presets[4].succinct = Some(false);
    measure(&mut run, "other/default", "variance", &[20], |_| 2.0);
    let files = draw([run]);
    assert!(row(&files, "Which scheme", need).contains("| other/default | 8.00 ms"));
    assert!(row(&files, "Which scheme", "Least work").contains("| plain/default |"));
    assert!(row(&files, "When a proof", "plain").contains("never"));
    assert!(!files["results.md"].contains("resists quantum"));
}

#[test]
fn a_near_tie_goes_to_the_smaller_proof_and_twins_share_a_row_of_features() {
    let mut run = blank("a", 1);
    measure(&mut run, "s/quick", "variance", &[20], |_| 1.0);
    measure(&mut run, "s/small", "variance", &[20], |_| 1.1);
    run.sizes[3].bytes = 300;
    let files = draw([run]);
    assert!(row(&files, "Which scheme", "A sum").contains("| s/small | 4.40 ms"));
    assert!(row(&files, "Features", "s/").starts_with("| s/quick (also small) | 100 bits |"));
}

#[test]
fn marked_presets_are_marked_wherever_they_are_named() {
    let files = draw([sample("a", 1), sample("b", 2)]);
    for (name, text) in files.iter().filter(|(name, _)| !name.ends_with(".json")) {
        let text = text.replace(" <mark>", " (");
        for (preset, mark) in [("bf11/n64", " (insecure"), ("bcfl23/powers", " (ours, unreviewed")]
        {
            let marked = text.matches(&format!("{preset}{mark}")).count();
            assert_eq!(text.matches(preset).count(), marked, "{preset} in {name}");
            assert!(marked > 0 || name.ends_with(".csv"), "{preset} in {name}");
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
    assert!(row(&draw([run]), "Features", "cft22").contains("(insecure) | none"));
}

#[test]
fn a_scheme_has_one_colour_in_every_plot() {
    let mut run = sample("a", 1);
    measure(&mut run, "power-sums/default", "covariance", &[5], |n| n);
    let files = draw([run]);
    for plot in ["plots/headline.svg", "plots/time-covariance-t1.svg"] {
        assert!(files[plot].contains("<g class=\"c1\"><title>power-sums/"), "{plot}");
    }
}

#[test]
fn derived_figures_match_hand_calculation() {
    let mut run = sample("a", 1);
    let mut floor = Floor::new(Case::new("cft22", "default", "variance", 40), "keygen");
    floor.expected_growth = Some(2.0);
    floor.primitives.push(Primitive::new("pairing", 600.0, P));
    floor.primitives.push(Primitive::new("half a pairing", 400.0, P / 2.0));
    run.floors.push(floor);
    run.skipped.push(Skipped::new(Case::new("cft22", "default", "deep", 8), "too deep"));
    let files = draw([run]);

    assert!(
        row(&files, "Times", "cft22").starts_with("| cft22/default | 5 | 25.0 ms (24.5–27.5 ms)")
    );
    assert!(row(&files, "Sizes", "cft22").contains("| 250 B | 600 B | 50.0× |"));
    assert!(row(&files, "When a proof", "cft22").contains("| 601 (extrapolated) | 40 |"));
    assert!(row(&files, "Gain from", "cft22").contains("| 2.00× (from 25.0 P)"));
    assert!(row(&files, "Growth", "cft22").contains("10 to 40 (1 thread) | 2.00 (expected 2) |"));
    assert!(row(&files, "Growth", "bf11").contains("| 0.00 |"));
    assert!(row(&files, "Time over floor", "cft22").contains("| 40 | 2.00× (1,600 P) | – |"));
    assert!(row(&files, "What a scheme", "cft22").contains("| deep | 8 | too deep |"));
}

#[test]
fn points_lie_where_the_log_axes_say() {
    let mut run = blank("a", 1);
    measure(&mut run, "cft22/default", "variance", &[1, 10, 100], |n| n * n);
    let files = draw([run]);
    let plot = roxmltree::Document::parse(&files["plots/headline.svg"]).unwrap();
    let tick = |label: &str, axis: &str| -> f64 {
        let node = plot.descendants().find(|n| n.has_tag_name("text") && n.text() == Some(label));
        node.unwrap().attribute(axis).unwrap().parse().unwrap()
    };
    let line = plot.descendants().find(|node| node.attribute("class") == Some("line")).unwrap();
    let points = line.attribute("d").unwrap().split(['M', 'L']).skip(1);
    for (point, (n, time)) in points.zip([("1", "1 ms"), ("10", "100 ms"), ("100", "10 s")]) {
        let (x, y) = point.split_once(' ').unwrap();
        assert!((x.parse::<f64>().unwrap() - tick(n, "x")).abs() < 1.0);
        // A label's baseline is 4 pixels below its grid line.
        assert!((y.parse::<f64>().unwrap() + 4.0 - tick(time, "y")).abs() < 1.0);
    }
}

#[test]
fn the_page_needs_no_network_and_holds_the_method() {
    let page = &draw([sample("a", 1)])["index.html"];
    assert!(!page.contains("src=") && !page.contains("url(") && !page.contains("<link"));
    assert!(page.split("href=\"").skip(1).all(|link| link.starts_with('#')));
    assert!(page.contains("<h3>What is not timed</h3>"));
}

#[test]
fn the_headline_replaces_only_its_own_block() {
    let report = Report::new(vec![sample("a", 1)]).unwrap();
    let old = "above\n<!-- headline:start -->\nstale\n<!-- headline:end -->\nbelow\n";
    let new = report.with_headline(old).unwrap();
    assert!(new.starts_with("above\n") && new.ends_with("\nbelow\n") && !new.contains("stale"));
    assert!(new.contains("| cft22/default | 100 bits | 400 ms |"));
    assert!(new.contains("(results/plots/headline.svg)"));
    assert_eq!(report.with_headline(&new).unwrap(), new);
    assert!(matches!(report.with_headline("no block"), Err(Error::NoHeadlineBlock)));
}
