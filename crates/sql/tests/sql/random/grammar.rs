//! Draws text from `queries.grammar`.
//!
//! A line `name = one | other` gives choices for the hole `{name}`, and an indented line continues
//! it. Choices after `name +` nest, so they are taken only to a fixed depth.
//!
//! A scope is the aliases that may be read, one letter each. `@` stands for any of them, `$` for
//! the last, and `^` for any other. `{name:ab}` fills a hole in the scope of `a` and `b`, and
//! `{name:+q}` adds `q` to the scope. Choices for `name/2` serve only a scope of two. All holes
//! `{name#1}` of a query get the same text.

use std::{collections::HashMap, sync::LazyLock};

use super::Random;

const DEPTH: u32 = 2;

#[derive(Default)]
struct Choices {
    flat: Vec<String>,
    nesting: Vec<String>,
}

static RULES: LazyLock<HashMap<String, Choices>> = LazyLock::new(|| {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sql/random/queries.grammar");
    let text = std::fs::read_to_string(path).unwrap().replace("\n    ", " ");
    let mut rules = HashMap::<_, Choices>::new();
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let words: Vec<_> = line.split(' ').collect();
        let rule = rules.entry(words[0].to_owned()).or_default();
        let choices = if words[1] == "+" { &mut rule.nesting } else { &mut rule.flat };
        choices.extend(words[2..].split(|word| *word == "|").map(|choice| choice.join(" ")));
    }
    rules
});

pub fn draw(random: &mut Random, name: &str) -> String {
    Drawing { random, repeated: HashMap::new() }.choose(name, "", DEPTH)
}

struct Drawing<'a> {
    random: &'a mut Random,
    repeated: HashMap<String, String>,
}

impl Drawing<'_> {
    fn choose(&mut self, name: &str, scope: &str, depth: u32) -> String {
        let rule = RULES.get(name).or_else(|| RULES.get(&format!("{name}/{}", scope.len())));
        let Choices { flat, nesting } = rule.unwrap_or_else(|| panic!("no rule for {name}"));
        let nests = depth > 0 && !nesting.is_empty() && self.random.one_in(3);
        let (choices, depth) = if nests { (nesting, depth - 1) } else { (flat, depth) };
        let mut rest = choices[self.random.below(choices.len() as u64) as usize].as_str();

        let mut text = String::new();
        while let Some((before, after)) = rest.split_once('{') {
            let (hole, after) = after.split_once('}').unwrap();
            text += &self.with_aliases(before, scope);
            text += &self.fill(hole, scope, depth);
            rest = after;
        }
        text + &self.with_aliases(rest, scope)
    }

    fn fill(&mut self, hole: &str, scope: &str, depth: u32) -> String {
        if let Some((name, _)) = hole.split_once('#') {
            let text = self.choose(name, scope, depth);
            return self.repeated.entry(hole.into()).or_insert(text).clone();
        }
        let Some((name, aliases)) = hole.split_once(':') else {
            return self.choose(hole, scope, depth);
        };
        let (others, last) = scope.split_at(scope.len().saturating_sub(1));
        let scope = aliases.replace('+', scope).replace('^', others).replace('$', last);
        self.choose(name, &scope, depth)
    }

    fn with_aliases(&mut self, text: &str, scope: &str) -> String {
        let aliases: Vec<_> = scope.chars().collect();
        let replaced = text.chars().map(|character| match character {
            '@' => self.random.pick(&aliases),
            '^' => self.random.pick(&aliases[..aliases.len() - 1]),
            '$' => aliases[aliases.len() - 1],
            other => other,
        });
        replaced.collect()
    }
}
