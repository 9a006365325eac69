//! Forward and back substitution, a component at a time. Linear in the size of the factors.

use super::Factors;
use super::dense::{add_multiple, dot};
use super::panel::{Panel, Parts};
use crate::solve::Arcs;
use crate::solve::arcs::{Link, Side, carry};
use crate::solve::order::gather;

impl Factors<'_> {
    /// N b or b N. It subtracts only if b has negative entries.
    pub(super) fn substitute(&self, arcs: Arcs, side: Side, given: &[f64]) -> Vec<f64> {
        let plan = self.plan;
        let mut values = plan.order.arrange(given);
        let mut buffers = Buffers::default();
        let mut within = |component: usize, values: &mut [f64]| {
            let fronts = plan.first_fronts[component]..plan.first_fronts[component + 1];
            let last = fronts.end as usize - 1;
            if fronts.len() == 1 && plan.fronts.pivots(last).len() == 1 {
                // Every state of an acyclic chain is alone in its component.
                values[plan.fronts.pivots(last).start] *= self.stored[plan.first_factors[last]];
                return;
            }
            for front in fronts.clone() {
                self.forward(front as usize, side, values, &mut buffers);
            }
            for front in fronts.rev() {
                self.backward(front as usize, side, values, &mut buffers);
            }
        };
        let bridges = |component: usize| {
            let kept = plan.bridges[component].iter();
            kept.filter(|bridge| arcs.stays(bridge.arc)).map(|bridge| Link {
                tail: bridge.tail,
                head: bridge.head,
                weight: arcs.probabilities[bridge.arc as usize],
            })
        };
        let components = 0..plan.bridges.len();
        match side {
            Side::Totals => components.for_each(|component| {
                carry(bridges(component), side, &mut values);
                within(component, &mut values);
            }),
            Side::Visits => components.rev().for_each(|component| {
                within(component, &mut values);
                carry(bridges(component), side, &mut values);
            }),
        }
        plan.order.restore(&values)
    }

    /// Passes what is given at a front's pivots on to its border.
    fn forward(&self, front: usize, side: Side, values: &mut [f64], buffers: &mut Buffers) {
        let (pivots, border) = (self.plan.fronts.pivots(front), &self.plan.fronts.borders[front]);
        let local = &mut buffers.front;
        local.clear();
        local.extend_from_slice(&values[pivots.clone()]);
        local.resize(pivots.len() + border.len(), 0.0);
        for (panel, parts) in self.panels(front) {
            let (own, rest) = local[panel.first..].split_at_mut(panel.width);
            let passing = match side {
                Side::Totals => {
                    stay(panel, &parts, side, own, &mut buffers.panel);
                    parts.inward
                }
                Side::Visits => parts.onward,
            };
            for (pivot, &value) in own.iter().enumerate() {
                add_multiple(rest, value, passing.row(pivot));
            }
        }
        let (own, passed) = local.split_at(pivots.len());
        values[pivots].copy_from_slice(own);
        for (&position, value) in border.iter().zip(passed) {
            values[position as usize] += value;
        }
    }

    /// Finds the answer at a front's pivots from the answer on its border.
    fn backward(&self, front: usize, side: Side, values: &mut [f64], buffers: &mut Buffers) {
        let pivots = self.plan.fronts.pivots(front);
        let local = &mut buffers.front;
        local.clear();
        local.extend_from_slice(&values[pivots.clone()]);
        local.extend(gather(values, &self.plan.fronts.borders[front]));
        for (panel, parts) in self.panels(front).rev() {
            let (own, rest) = local[panel.first..].split_at_mut(panel.width);
            let fetching = match side {
                Side::Totals => parts.onward,
                Side::Visits => parts.inward,
            };
            for (pivot, value) in own.iter_mut().enumerate().rev() {
                *value += dot(fetching.row(pivot), rest);
            }
            if side == Side::Visits {
                stay(panel, &parts, side, own, &mut buffers.panel);
            }
        }
        values[pivots.clone()].copy_from_slice(&local[..pivots.len()]);
    }
}

#[derive(Default)]
struct Buffers {
    front: Vec<f64>,
    panel: Vec<f64>,
}

/// Multiplies the values at a panel's pivots by its `stay` matrix.
#[inline]
fn stay(panel: Panel, parts: &Parts, side: Side, values: &mut [f64], before: &mut Vec<f64>) {
    if let [value] = values {
        *value *= parts.stay.row(0)[0];
        return;
    }
    before.clear();
    before.extend(values.iter_mut().map(std::mem::take));
    for pivot in 0..panel.width {
        match side {
            Side::Totals => values[pivot] = dot(parts.stay.row(pivot), before),
            Side::Visits => add_multiple(values, before[pivot], parts.stay.row(pivot)),
        }
    }
}
