//! An early sign that elimination cannot fit.
//!
//! Minimum degree takes minutes on a well-mixed graph of a million states. Merging adjacent
//! states and dropping arcs never widens the best possible fronts (a minor has no larger
//! treewidth), so a small chain made that way is ordered first. Runs of the postorder stand in
//! for sets of adjacent states.

use crate::solve::Arcs;
use crate::solve::components::Components;

/// Enough for a well-mixed miniature to have a front that is too large.
const STATES: usize = 60_000;
const ARCS_PER_STATE: usize = 6;

/// Whether a chain is large, looks well mixed, and has a miniature that `fits` rejects.
pub fn is_hopeless(
    arcs: Arcs,
    components: &Components,
    fits: impl FnOnce(Arcs, &Components) -> bool,
) -> bool {
    let run = arcs.states() / STATES;
    if run < 2 || !components.look_well_mixed(arcs) {
        return false;
    }
    let order = &components.postorder;
    let (mut first_arc, mut heads, mut outward) = (vec![0], Vec::new(), Vec::new());
    for (merged, states) in (0..).zip(order.states.chunks(run)) {
        outward.clear();
        for state in states.iter().map(|&state| state as usize) {
            let inner = arcs.moves(state).filter(|&(head, _)| components.joins(state, head));
            let targets = inner.map(|(head, _)| order.positions[head] / run as u32);
            outward.extend(targets.filter(|&target| target != merged));
        }
        let spacing = (outward.len() / ARCS_PER_STATE).max(1);
        heads.extend(outward.iter().step_by(spacing).take(ARCS_PER_STATE));
        first_arc.push(heads.len() as u32);
    }
    let miniature = Arcs {
        first_arc: &first_arc,
        heads: &heads,
        // Only its shape is looked at.
        probabilities: &[],
    };
    !fits(miniature, &Components::new(miniature))
}
