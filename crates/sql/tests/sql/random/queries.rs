//! Queries on several tables: a body from the grammar, with an order and a cut.

use super::{Asked, CUTS, Random, grammar};

impl Random {
    /// A query on the [`tables`](Self::tables).
    pub fn query(&mut self) -> Asked {
        let drawn = grammar::draw(self, "query");
        let parts: Vec<_> = drawn.split(['[', ']']).collect();
        let (body, reference, outputs) = match parts[..] {
            [before, key, after] => (
                format!("{before}{after}"),
                format!("{before}, {key} AS unprinted {after}"),
                "* EXCLUDE (unprinted)",
            ),
            _ => (drawn.clone(), drawn.clone(), "*"),
        };

        let (ours, theirs) = self.sort_keys(&body, parts.get(1).copied());
        let [ours, theirs] = [ours, theirs].map(|keys| {
            if keys.is_empty() { String::new() } else { format!("ORDER BY {}", keys.join(", ")) }
        });
        let cut = if self.one_in(2) { "" } else { self.pick(CUTS) };
        let sql = format!("{body} {ours} {cut}");
        let ranked =
            format!("SELECT dense_rank() OVER ({theirs}), {outputs} FROM ({reference}) {theirs}");
        Asked { sql, ranked, cut }
    }

    /// In any spelling, and then by the names that a window can read.
    fn sort_keys(&mut self, body: &str, unprinted: Option<&str>) -> (Vec<String>, Vec<String>) {
        let positions = (1..=3).filter(|position| body.contains(&format!("AS o{position}")));
        let positions: Vec<_> = positions.collect();
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        if positions.is_empty() {
            return (ours, theirs);
        }
        if !body.contains("AS loose") && self.one_in(6) {
            let direction = self.direction();
            theirs.extend(positions.iter().map(|position| format!("o{position} {direction}")));
            return (vec![format!("ALL {direction}")], theirs);
        }
        if let Some(key) = unprinted {
            let direction = self.direction();
            ours.push(format!("{key} {direction}"));
            theirs.push(format!("unprinted {direction}"));
        }
        for _ in 0..self.below(3) {
            let (position, direction) = (self.pick(&positions), self.direction());
            ours.push(format!("{}{position} {direction}", self.pick(&["", "o"])));
            theirs.push(format!("o{position} {direction}"));
        }
        (ours, theirs)
    }

    fn direction(&mut self) -> &'static str {
        self.pick(&["", "", "DESC", "DESC", "NULLS FIRST", "DESC NULLS FIRST", "ASC NULLS LAST"])
    }
}
