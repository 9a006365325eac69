//! A division of the fronts among threads that does not depend on their number.

use std::ops::Range;

use super::fronts::Fronts;
use crate::solve::buckets::Buckets;

/// The rough seconds of work that are worth handing to a thread.
const SMALLEST_SHARE: f64 = 5e-4;
/// Enough shares to balance the load of a few cores.
const SHARES: f64 = 16.0;

/// A run of consecutive fronts.
pub struct Stage {
    pub fronts: Range<usize>,
    /// Whether it is made of whole subtrees, and so needs no other stage's updates.
    pub independent: bool,
    /// The total length of the updates that an independent stage leaves for later ones.
    pub leaves: usize,
}

/// Cuts the postorder into stages, given each front's work (after Geist and Ng).
/// Where the work is small there is one stage, which is not called independent.
pub fn stages(fronts: &Fronts, children: &Buckets<u32>, seconds: &[f64]) -> Vec<Stage> {
    let total: f64 = seconds.iter().sum();
    let stage = |fronts, independent| Stage { fronts, independent, leaves: 0 };
    if total < 2.0 * SMALLEST_SHARE {
        return vec![stage(0..fronts.len(), false)];
    }
    let share = SMALLEST_SHARE.max(total / SHARES);
    let mut subtree_seconds = seconds.to_vec();
    let mut subtree_starts: Vec<usize> = (0..fronts.len()).collect();
    for front in 0..fronts.len() {
        for &child in &children[front] {
            subtree_seconds[front] += subtree_seconds[child as usize];
            subtree_starts[front] = subtree_starts[front].min(subtree_starts[child as usize]);
        }
    }

    // Backwards, each front met is either above the cut or the root of a subtree below it.
    let mut stages: Vec<Stage> = Vec::new();
    let (mut end, mut load) = (fronts.len(), 0.0);
    while let Some(root) = end.checked_sub(1) {
        let independent = subtree_seconds[root] <= share;
        let extends = |last: &Stage| last.independent == independent && load < share;
        if !stages.last().is_some_and(extends) {
            stages.push(stage(end..end, independent));
            load = 0.0;
        }
        let last = stages.last_mut().expect("one was just pushed");
        end = root;
        if independent {
            end = subtree_starts[root];
            load += subtree_seconds[root];
            last.leaves += fronts.update_len(root);
        }
        last.fronts.start = end;
    }
    stages.reverse();
    stages
}

/// Splits an array among the stages, given where each front's part of it starts.
pub fn split<'a>(
    stages: &[Stage],
    mut array: &'a mut [f64],
    start_of: impl Fn(usize) -> usize,
) -> Vec<&'a mut [f64]> {
    let part = |stage: &Stage| {
        let length = start_of(stage.fronts.end) - start_of(stage.fronts.start);
        array.split_off_mut(..length).expect("the parts fit")
    };
    stages.iter().map(part).collect()
}
