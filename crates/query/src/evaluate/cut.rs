//! `ORDER BY`, `OFFSET` and `LIMIT`.

use std::{cmp::Ordering, collections::HashMap};

use super::{Fate, Group, Solution};
use crate::{Value, plan::Plan};

/// How groups are ordered that `ORDER BY` does not tell apart.
pub(super) enum Ties<'a> {
    ByKey,
    /// Any fixed rule would show something of the groups that are left out.
    Random(&'a mut dyn FnMut() -> u64),
    /// As in these rows of an answer.
    As(&'a [Vec<Value>]),
}

impl Plan {
    /// Step 3.
    pub(super) fn cut(&self, mut groups: Vec<Group>, mut ties: Ties<'_>) -> Solution {
        let mut kept: Vec<_> =
            (0..groups.len()).filter(|&g| groups[g].fate != Fate::Dropped).collect();
        if let Ties::Random(draw) = &mut ties {
            kept.sort_by_cached_key(|_| draw());
        }
        kept.sort_by(|&a, &b| self.asked_order(&groups[a], &groups[b]));

        let clamp = |rows: u64| rows.min(kept.len() as u64) as usize;
        let start = clamp(self.offset);
        let end = clamp(self.offset.saturating_add(self.limit.unwrap_or(u64::MAX)));
        if let Ties::As(rows) = ties {
            let mut first = 0;
            for tied in kept.chunk_by_mut(|&a, &b| self.asked_order(&groups[a], &groups[b]).is_eq())
            {
                let wanted = |place: usize| rows.get((first + place).checked_sub(start)?);
                steer(tied, &groups, wanted);
                first += tied.len();
            }
        }

        let mut shown = kept[start..end].to_vec();
        if self.prints_its_order() {
            shown.sort_by(|&a, &b| self.printed_order(&groups[a].outputs, &groups[b].outputs));
        }
        kept[..start].iter().for_each(|&group| groups[group].fate = Fate::Before);
        shown.iter().for_each(|&group| groups[group].fate = Fate::Shown);
        Solution { groups, shown }
    }

    fn asked_order(&self, a: &Group, b: &Group) -> Ordering {
        let pairs = self.order.iter().zip(a.sort_keys.iter().zip(&b.sort_keys));
        let mut orders = pairs.map(|(key, (a, b))| key.direction.of(a, b));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}

/// Puts in each place of `tied` a group with the outputs that are `wanted` there, if one is left.
fn steer<'a>(
    tied: &mut [usize],
    groups: &[Group],
    wanted: impl Fn(usize) -> Option<&'a Vec<Value>>,
) {
    let mut unplaced = HashMap::<_, Vec<usize>>::new();
    for &group in &*tied {
        unplaced.entry(&groups[group].outputs).or_default().push(group);
    }
    let place = |place| unplaced.get_mut(wanted(place)?)?.pop();
    let placed: Vec<_> = (0..tied.len()).map(place).collect();
    let mut others: Vec<_> = unplaced.into_values().flatten().collect();
    others.sort_unstable();
    for (slot, group) in tied.iter_mut().zip(placed) {
        *slot = group.or_else(|| others.pop()).expect("there is a group for each place");
    }
}
