//! Numeric multifrontal factorisation.

use rayon::prelude::*;

use super::Plan;
use super::dense::zeroed;
use super::panel::{Panel, Parts};
use super::schedule::{Stage, split};
use crate::solve::components::Components;
use crate::solve::{Arcs, Unsolved};

/// The panels of all fronts, for one variant of a chain.
pub struct Factors<'a> {
    pub(super) plan: &'a Plan,
    pub(super) stored: Vec<f64>,
}

impl<'a> Factors<'a> {
    /// `arcs` are those of the plan, except that some may be diverted out of the chain.
    /// The time is about the sum over the fronts of pivots times size squared.
    pub fn new(plan: &'a Plan, arcs: Arcs, components: &Components) -> Result<Self, Unsolved> {
        let exits = arcs.chances(|state, head| !components.joins(state, head));
        let assembly = Assembly { plan, arcs, exits: plan.order.arrange(&exits) };
        let mut stored = vec![0.0; plan.first_factors[plan.fronts.len()]];
        let parts = split(&plan.stages, &mut stored, |front| plan.first_factors[front]);
        let mut jobs: Vec<_> = std::iter::zip(&plan.stages, parts)
            .map(|(stage, stored)| (stage, stored, Workspace::default()))
            .collect();

        if plan.is_worth_threads() {
            let independent = jobs.par_iter_mut().filter(|job| job.0.independent);
            independent.try_for_each(|(stage, stored, own)| {
                assembly.eliminate(stage, stored, own)?;
                own.front = Vec::new();
                Ok(())
            })?;
        }
        let mut shared = Workspace::default();
        for (stage, stored, own) in jobs {
            if stage.independent {
                shared.updates.extend(own.updates);
            } else {
                assembly.eliminate(stage, stored, &mut shared)?;
            }
        }
        Ok(Self { plan, stored })
    }

    /// The panels of a front, in order, with their numbers.
    #[inline]
    pub(super) fn panels(
        &self,
        front: usize,
    ) -> impl DoubleEndedIterator<Item = (Panel, Parts<'_>)> {
        let stored = &self.stored[self.plan.first_factors[front]..];
        let panels = self.plan.fronts.panels(front);
        panels.map(|panel| (panel, panel.parts(&stored[panel.offset()..])))
    }
}

/// Buffers that serve one front after another.
#[derive(Default)]
pub(super) struct Workspace {
    pub front: Vec<f64>,
    /// A stack of the matrices on borders that pass between children and parents.
    pub updates: Vec<f64>,
}

struct Assembly<'a> {
    plan: &'a Plan,
    arcs: Arcs<'a>,
    /// By position, the probability of leaving the component.
    exits: Vec<f64>,
}

impl Assembly<'_> {
    fn eliminate(
        &self,
        stage: &Stage,
        mut stored: &mut [f64],
        workspace: &mut Workspace,
    ) -> Result<(), Unsolved> {
        let fronts = &self.plan.fronts;
        for front in stage.fronts.clone() {
            let (pivots, size) = (fronts.pivots(front).len(), fronts.size(front));
            let matrix = zeroed(&mut workspace.front, size * (size + 1));
            self.add_arcs(front, matrix);
            self.add_updates(front, matrix, &mut workspace.updates);
            for panel in fronts.panels(front) {
                let own = stored.split_off_mut(..panel.stored());
                panel.eliminate(matrix, own.expect("the plan counted every panel"))?;
            }
            for row in pivots..size {
                let row = &matrix[row * (size + 1)..][pivots..=size];
                workspace.updates.extend_from_slice(row);
            }
        }
        Ok(())
    }

    fn add_arcs(&self, front: usize, matrix: &mut [f64]) {
        let size = self.plan.fronts.size(front);
        for (row, &exit) in self.exits[self.plan.fronts.pivots(front)].iter().enumerate() {
            matrix[row * (size + 1) + size] = exit;
        }
        for entry in &self.plan.entries[front] {
            if self.arcs.stays(entry.arc) {
                matrix[entry.row as usize * (size + 1) + entry.column as usize] +=
                    self.arcs.probabilities[entry.arc as usize];
            }
        }
    }

    /// The extend-add step, which takes the children's updates off the stack.
    fn add_updates(&self, front: usize, matrix: &mut [f64], updates: &mut Vec<f64>) {
        let size = self.plan.fronts.size(front);
        for &child in self.plan.children[front].iter().rev() {
            let rows = self.plan.rows_in_parent(child as usize);
            let start = updates.len() - self.plan.fronts.update_len(child as usize);
            for (index, &row) in rows.iter().enumerate() {
                let source = &updates[start + index * (rows.len() + 1)..][..=rows.len()];
                let target = &mut matrix[row as usize * (size + 1)..][..=size];
                for (&column, value) in rows.iter().zip(source) {
                    target[column as usize] += value;
                }
                target[size] += source[rows.len()];
            }
            updates.truncate(start);
        }
    }
}
