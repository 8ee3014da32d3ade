//! Presets by name, and what each says of itself.

use hs_core::{Description, Error, Limits, Scheme};
use hs_schemes::{Visitor, by_name};

/// The presets visited, each with its scheme's name.
struct Visited(Vec<(&'static str, Description)>);

impl Visitor for Visited {
    fn visit<S: Scheme>(&mut self, scheme: S) {
        self.0.push((S::NAME, scheme.describe()));
    }
}

fn descriptions() -> Vec<(&'static str, Description)> {
    let mut all = Visited(Vec::new());
    hs_schemes::for_each(&mut all);
    all.0
}

fn found(scheme: &str, preset: Option<&str>) -> Result<Description, Error> {
    let mut visited = Visited(Vec::new());
    by_name(scheme, preset, &mut visited)?;
    assert_eq!(visited.0.len(), 1);
    Ok(visited.0.remove(0).1)
}

fn described(scheme: &str, preset: &str) -> Description {
    found(scheme, Some(preset)).unwrap()
}

#[test]
fn every_preset_is_found_by_its_names() {
    for (scheme, description) in descriptions() {
        assert_eq!(described(scheme, &description.preset), description);
    }
    assert_eq!(found("gvw15", None).unwrap().preset, "ring-128");

    let refusal = |scheme, preset| found(scheme, preset).unwrap_err().to_string();
    assert_eq!(
        refusal("bcfl23", Some("cubic")),
        r#"bcfl23 has no preset "cubic"; its presets are default, square"#
    );
    assert!(refusal("bcfl23", Some("powers")).contains("bfl26"));
    let unknown = refusal("rsa\n", Some("default"));
    assert!(unknown.starts_with(r#"there is no scheme "rsa\n"; the schemes are plain, "#));
}

#[test]
fn presets_parse_from_the_names_that_they_describe_themselves_by() {
    macro_rules! round_trip {
        ($preset:ty, $new:expr) => {
            for &preset in <$preset>::ALL {
                assert_eq!($new(preset).describe().preset.parse::<$preset>().unwrap(), preset);
            }
            assert!(matches!("".parse::<$preset>(), Err(Error::UnknownPreset { .. })));
        };
    }
    round_trip!(hs_cft22::Preset, hs_cft22::Cft22::new);
    round_trip!(hs_bcfl23::Preset, hs_bcfl23::Bcfl23::new);
    round_trip!(hs_gvw15::Preset, hs_gvw15::Gvw15::new);
    #[cfg(feature = "bf11")]
    round_trip!(hs_bf11::Preset, hs_bf11::Bf11::new);
}

#[test]
fn weaker_presets_say_so() {
    for scheme in ["power-sums", "sumcheck"] {
        assert!(described(scheme, "default").unreviewed);
    }
    assert!(hs_schemes::retired("bcfl23", "powers").unwrap().caveat.contains("unreviewed"));
    for (scheme, Description { unreviewed, caveat, .. }) in descriptions() {
        assert_eq!(
            unreviewed,
            caveat.is_some_and(|words| words.contains("unreviewed")),
            "{scheme}"
        );
    }
    let amortised = described("gvw15", "ring-128-amortised");
    for text in [amortised.notion, amortised.caveat.unwrap()] {
        assert!(text.contains("selective") && text.contains("random oracle"), "{text}");
    }
    assert!(described("gvw15", "ring-128").post_quantum && !described("gvw15", "toy").post_quantum);
}

#[test]
fn limits_are_refused_without_a_key_as_key_generation_refuses_them() {
    struct Compare(usize);
    impl Visitor for Compare {
        fn visit<S: Scheme>(&mut self, scheme: S) {
            let small = Limits::new(2, 0..=3).allow_insecure();
            scheme.check_limits(&small).unwrap();
            let huge = Limits::new(1 << 40, i64::MIN..=i64::MAX).with_degree(300).allow_insecure();
            for limits in [small.with_outputs(0), huge] {
                let Err(refusal) = scheme.check_limits(&limits) else { continue };
                let keygen = scheme.keygen(&limits, &mut hs_core::rng::seeded(1));
                assert_eq!(keygen.unwrap_err().to_string(), refusal.to_string());
                self.0 += 1;
            }
        }
    }
    let mut refusals = Compare(0);
    hs_schemes::for_each(&mut refusals);
    // Only `plain` and `bfkw09` have a key for the huge limits.
    assert_eq!(refusals.0, 2 * descriptions().len() - 2);
}
