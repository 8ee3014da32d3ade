//! What a proof shows beyond the values that its verifier prints.

use crate::{
    Gate, Number, Query, Wire,
    circuit::ONE,
    compile::quotient::Quantity,
    query::{Compiled, Origin},
    shape::PublicSum,
};

impl Query {
    /// In words, what a proof of a hiding scheme shows besides the groups' keys, the claims, and
    /// the values of the aggregates with the indices `shown`.
    pub fn revealed(&self, shown: &[usize]) -> Vec<String> {
        let Compiled { groups, terms, ranks, origins, null_tests, keys, filter, .. } =
            &*self.compiled;
        let term_of = |wire: Wire| match groups.gates()[wire] {
            Gate::Input(Quantity::Sum(term)) => Some(term),
            _ => None,
        };

        // What the shown values give away by themselves is not listed.
        let (mut plain_terms, mut plain_ranks, mut plain_guards) = (vec![], vec![], vec![]);
        for origin in shown.iter().filter_map(|&index| origins.get(index)) {
            match origin {
                Origin::Sums(quotient) if quotient.bottom == ONE => {
                    // A sum in thirds is printed rounded, and the proof has it exactly.
                    let is_exact = !Number::from(quotient.unit.clone()).is_rounded();
                    plain_terms.extend(term_of(quotient.top).filter(|_| is_exact));
                    plain_guards.extend(quotient.guards.iter().copied());
                }
                Origin::Rank(rank) => plain_ranks.push(*rank),
                Origin::Sums(_) | Origin::Median(..) => {}
            }
        }

        let mut words = Vec::new();
        for &PublicSum { term: index, .. } in &self.shape().sums {
            let term = &terms[index];
            let in_schema = term.wire == ONE && *filter == ONE && keys.is_empty();
            if !in_schema && !plain_terms.contains(&index) {
                words.push(term.words.clone());
            }
        }
        let guards = null_tests.iter().filter(|guard| !plain_guards.contains(guard));
        let counts = guards.filter_map(|&guard| term_of(guard));
        words.extend(counts.map(|term| format!("whether {} is zero", terms[term].words)));
        let ranks = ranks.iter().enumerate().filter(|(index, _)| !plain_ranks.contains(index));
        words.extend(ranks.map(|(_, rank)| rank.words.clone()));
        let each = if keys.is_empty() { "" } else { ", for each group" };
        words.into_iter().map(|words| words + each).collect()
    }
}
