//! Results files that do not state their level.

use super::Results;
use crate::record::Level;

/// Such a run used the widest kernels of its processor, which the end of `cpu` names.
const EXTENSIONS: [(&str, Level); 3] = [
    (" with AVX-512 IFMA", Level::Avx512),
    (" with AVX-512", Level::Avx512),
    (" with AVX2", Level::Avx2),
];

/// Gives each machine without a level the one that its processor implies, if any.
pub(super) fn infer_levels(results: &mut Results) {
    // Instructions are counted under valgrind, which has no AVX-512.
    let widest = if results.times.is_empty() { Level::Avx2 } else { Level::Avx512 };
    let timed_on = results.times.iter_mut().map(|row| &mut row.machine);
    let counted_on = results.instructions.iter_mut().map(|row| &mut row.machine);
    let listed = results.other_machines.iter_mut().chain([&mut results.machine]);
    for machine in timed_on.chain(counted_on).flatten().chain(listed) {
        let implied = EXTENSIONS.iter().find(|(ending, _)| machine.cpu.ends_with(ending));
        machine.level = machine.level.or(implied.map(|&(_, level)| level.min(widest)));
    }
}
