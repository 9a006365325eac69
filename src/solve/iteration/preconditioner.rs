//! Diagonal incomplete factorisation (Pommerell's D-ILU), applied by Eisenstat's trick.
//!
//! With D the pivots, I - Q = D (K - L - U), where K is diagonal and L and U are triangular.
//! Iteration runs on (I - L)^-1 (K - L - U) (I - U)^-1, at the price of one pass over the arcs.
//! In depth-first postorder that is the identity for an acyclic chain and for a tree of two-way
//! arcs, so long tails cost nothing.

use std::iter::zip;

use super::bicgstab::{Goal, bicgstab};
use crate::solve::Arcs;
use crate::solve::arcs::{Link, Side, carry};
use crate::solve::order::Order;

/// Vectors go by position, and links by the positions of their tails.
pub struct Preconditioner<'a> {
    pub order: &'a Order,
    /// By state, the diagonal of I - Q.
    pub leaving: Vec<f64>,
    pivots: Vec<f64>,
    /// The diagonal of K - 2 I.
    excess: Vec<f64>,
    lower: Vec<Link>,
    upper: Vec<Link>,
}

/// A state's likeliest arc to a later state. Only cycles of two through it alter the pivots.
#[derive(Clone, Copy)]
struct WayBack {
    head: u32,
    /// The share of the pivot that goes elsewhere.
    elsewhere: f64,
}

impl<'a> Preconditioner<'a> {
    pub fn new(arcs: Arcs, order: &'a Order) -> Self {
        let states = arcs.states();
        let leaving = arcs.chances(|_, _| true);
        let (mut pivots, mut excess) = (Vec::with_capacity(states), Vec::with_capacity(states));
        let mut lower = Vec::with_capacity(arcs.heads.len());
        let mut upper = Vec::with_capacity(arcs.heads.len());
        let mut ways_back: Vec<WayBack> = Vec::with_capacity(states);
        for (tail, &state) in (0..).zip(&order.states) {
            let (first_lower, first_upper) = (lower.len(), upper.len());
            let mut pivot = 0.0;
            let (mut likeliest, mut most) = (tail, 0.0);
            for (head, weight) in arcs.moves(state as usize) {
                let Some(&head) = order.positions.get(head) else {
                    pivot += weight;
                    continue;
                };
                let link = Link { tail, head, weight };
                if let Some(back) = ways_back.get(head as usize) {
                    pivot += weight
                        * if back.head == tail {
                            back.elsewhere
                        } else {
                            1.0
                        };
                    lower.push(link);
                } else {
                    pivot += weight;
                    upper.push(link);
                    if weight > most {
                        (likeliest, most) = (head, weight);
                    }
                }
            }
            for link in lower[first_lower..]
                .iter_mut()
                .chain(&mut upper[first_upper..])
            {
                link.weight /= pivot;
            }
            ways_back.push(WayBack {
                head: likeliest,
                elsewhere: (pivot - most) / pivot,
            });
            pivots.push(pivot);
            excess.push(leaving[state as usize] / pivot - 2.0);
        }
        Self {
            order,
            leaving,
            pivots,
            excess,
            lower,
            upper,
        }
    }

    /// Roughly N b or b N, by state, for b of any sign. It counts `passes` down.
    /// Entries that no path connects with b are exactly 0.
    pub fn approximate(
        &self,
        side: Side,
        given: &[f64],
        goal: Goal,
        passes: &mut usize,
    ) -> Vec<f64> {
        let divide = |values: &mut [f64]| zip(values, &self.pivots).for_each(|(x, d)| *x /= d);
        let mut given = self.order.arrange(given);
        let mut scales = self.order.arrange(goal.scales);
        match side {
            Side::Totals => divide(&mut given),
            Side::Visits => zip(&mut scales, &self.pivots).for_each(|(x, d)| *x *= d),
        }
        self.first_sweep(side, &mut given);

        let mut swept = vec![0.0; given.len()];
        let multiply = |vector: &[f64], product: &mut [f64]| {
            swept.copy_from_slice(vector);
            self.second_sweep(side, &mut swept);
            for ((entry, value), (swept, excess)) in
                zip(zip(&mut *product, vector), zip(&swept, &self.excess))
            {
                *entry = value + excess * swept;
            }
            self.first_sweep(side, product);
            zip(product, &swept).for_each(|(entry, swept)| *entry += swept);
        };
        let goal = Goal {
            scales: &scales,
            ..goal
        };
        let mut values = bicgstab(multiply, given, goal, passes);

        self.second_sweep(side, &mut values);
        if side == Side::Visits {
            divide(&mut values);
        }
        self.order.restore(&values)
    }

    /// Solves with I - L, or for visits with the transpose of I - U.
    fn first_sweep(&self, side: Side, values: &mut [f64]) {
        let links = match side {
            Side::Totals => &self.lower,
            Side::Visits => &self.upper,
        };
        carry(links.iter().copied(), side, values);
    }

    /// Solves with I - U, or for visits with the transpose of I - L.
    fn second_sweep(&self, side: Side, values: &mut [f64]) {
        let links = match side {
            Side::Totals => &self.upper,
            Side::Visits => &self.lower,
        };
        carry(links.iter().rev().copied(), side, values);
    }
}
