//! The rows of a frame of pairs.

use super::{
    Solution,
    numbering::numbered,
    vector::{NONE, Vector},
};
use crate::{
    Error,
    plan::{Pairs, Quantity},
};

impl Solution<'_> {
    pub(super) fn solve_pairs(&mut self, index: usize, pairs: &Pairs) -> Result<(), Error> {
        let sides = [self.all_keys(&pairs.sides[0])?, self.all_keys(&pairs.sides[1])?];
        let (keys, count) = numbered(&sides);
        let mut by_key = vec![Vec::new(); count];
        for (row, &key) in (0..).zip(&keys[1]).filter(|it| *it.1 != NONE) {
            by_key[key as usize].push(row);
        }
        let matches = |key: &u32| by_key.get(*key as usize).map_or(&[][..], Vec::as_slice);

        let frame = &self.plan.frames[index];
        let rows = keys[0].iter().map(|key| matches(key).len() + usize::from(pairs.is_outer)).sum();
        if rows > frame.size {
            let columns = pairs.limited.clone().unwrap_or_default();
            return Err(Error::JoinTooLarge { columns, capacity: frame.size });
        }
        let mut parts: [Vec<i64>; 3] = Default::default();
        for (left, key) in (0..).zip(&keys[0]) {
            let alone = pairs.is_outer.then_some([left, 0, 0]);
            for pair in alone.into_iter().chain(matches(key).iter().map(|&right| [left, 1, right]))
            {
                parts.iter_mut().zip(pair).for_each(|(part, number)| part.push(number));
            }
        }
        self.frames[index].rows = rows;
        for (wire, input) in frame.inputs() {
            if let Quantity::Key(part) = *input {
                self.frames[index]
                    .inputs
                    .insert(wire, Vector::Short(std::mem::take(&mut parts[part])));
            }
        }
        Ok(())
    }
}
