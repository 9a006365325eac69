//! Selected inversion (Takahashi, Fagan and Chin; Erisman and Tinney).
//!
//! N on a front follows from N on its border, which is part of N on the parent front. So one pass
//! from the roots down finds N wherever the factors have an entry, for twice their price.

use rayon::prelude::*;

use super::Factors;
use super::dense::zeroed;
use super::factors::Workspace;
use super::schedule::{Stage, split};
use crate::solve::Arcs;

/// A stage, and its parts of the results.
struct Job<'a> {
    stage: &'a Stage,
    /// By position.
    diagonal: &'a mut [f64],
    /// In the order of the plan's entries.
    opposite: &'a mut [f64],
}

impl Factors<'_> {
    /// N_jj for each state, and N_ji for each arc from i to j that stays in the chain.
    pub(super) fn selected_inverse(&self, arcs: Arcs) -> (Vec<f64>, Vec<f64>) {
        let plan = self.plan;
        let mut diagonal = vec![0.0; arcs.states()];
        let mut opposite = vec![0.0; plan.entries.items.len()];
        let first_pivot = |front: usize| plan.fronts.first_pivots[front] as usize;
        let diagonals = split(&plan.stages, &mut diagonal, first_pivot);
        let opposites = split(&plan.stages, &mut opposite, |at| plan.entries.starts[at]);

        let mut shared = Workspace::default();
        let mut independent = Vec::new();
        for ((stage, diagonal), opposite) in plan.stages.iter().zip(diagonals).zip(opposites).rev()
        {
            let job = Job { stage, diagonal, opposite };
            if stage.independent {
                let start = shared.updates.len() - stage.leaves;
                independent.push((job, shared.updates.drain(start..).collect()));
            } else {
                self.invert(job, &mut shared);
            }
        }
        drop(shared);
        if !independent.is_empty() {
            independent.into_par_iter().for_each(|(job, updates)| {
                let front = Vec::new();
                self.invert(job, &mut Workspace { front, updates });
            });
        }

        let to_self = plan.order.restore(&diagonal);
        // No walk comes back over an arc between components.
        let mut to_tail = vec![0.0; arcs.heads.len()];
        for (entry, value) in plan.entries.items.iter().zip(opposite) {
            if arcs.stays(entry.arc) {
                to_tail[entry.arc as usize] = value;
            }
        }
        for (state, &value) in to_self.iter().enumerate() {
            let loops = arcs.out_of(state).filter(|&arc| arcs.heads[arc] as usize == state);
            loops.for_each(|arc| to_tail[arc] = value);
        }
        (to_self, to_tail)
    }

    /// Matrices have the layout that factorisation gave them, and the exits' column is unused.
    fn invert(&self, job: Job, workspace: &mut Workspace) {
        let (plan, stack) = (self.plan, &mut workspace.updates);
        let mut diagonal = job.diagonal.iter_mut().rev();
        let mut opposite = job.opposite.iter_mut().rev();
        let mut scratch = Vec::new();
        for front in job.stage.fronts.clone().rev() {
            let (pivots, size) = (plan.fronts.pivots(front).len(), plan.fronts.size(front));
            let stride = size + 1;
            let inverse = zeroed(&mut workspace.front, size * stride);
            for row in (pivots..size).rev() {
                let start = stack.len() - (stride - pivots);
                inverse[row * stride..][pivots..stride].copy_from_slice(&stack[start..]);
                stack.truncate(start);
            }
            for (panel, parts) in self.panels(front).rev() {
                panel.extend_inverse(inverse, &parts, &mut scratch);
            }

            for (pivot, value) in (0..pivots).rev().zip(&mut diagonal) {
                *value = inverse[pivot * stride + pivot];
            }
            for (entry, value) in plan.entries[front].iter().rev().zip(&mut opposite) {
                *value = inverse[entry.column as usize * stride + entry.row as usize];
            }
            for &child in &plan.children[front] {
                let rows = plan.rows_in_parent(child as usize);
                for &row in rows {
                    let source = &inverse[row as usize * stride..][..size];
                    stack.extend(rows.iter().map(|&column| source[column as usize]));
                    stack.push(0.0);
                }
            }
        }
    }
}
