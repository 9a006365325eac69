//! Diagonal incomplete factorisation (Pommerell's D-ILU), applied by Eisenstat's trick.
//!
//! With D the pivots, I - Q = D (K - L - U), where K is diagonal and L and U are triangular.
//! Iteration runs on (I - L)^-1 (K - L - U) (I - U)^-1, at the price of one pass over the arcs.
//! In depth-first postorder that is the identity for an acyclic chain and for a tree of two-way
//! arcs, so long tails cost nothing.

use std::hint::select_unpredictable;
use std::iter::zip;
use std::ops::Range;
use std::sync::Arc;

use super::bicgstab::{Goal, bicgstab};
use crate::solve::Arcs;
use crate::solve::arcs::{Link, Side, carry};
use crate::solve::order::Order;

/// Vectors go by position unless they are said to go by state.
pub struct Preconditioner {
    pub order: Arc<Order>,
    /// By state, the diagonal of I - Q.
    pub leaving: Vec<f64>,
    pivots: Vec<f64>,
    /// The diagonal of K - 2 I.
    excess: Vec<f64>,
    /// Those of L by rising tail, a gap, and those of U by falling tail.
    links: Vec<Link>,
    gap: Range<usize>,
}

/// A state's likeliest arc to a later state. Only cycles of two through it alter the pivots.
#[derive(Clone, Copy)]
struct WayBack {
    head: u32,
    /// The share of the pivot that goes elsewhere.
    elsewhere: f64,
}

impl Preconditioner {
    pub fn new(arcs: Arcs, order: &Arc<Order>) -> Self {
        let states = arcs.states();
        let leaving = arcs.chances(|_, _| true);
        let (mut pivots, mut excess) = (Vec::with_capacity(states), Vec::with_capacity(states));
        let mut links = vec![Link::default(); arcs.heads.len()];
        let mut gap = 0..links.len();
        let none = WayBack { head: u32::MAX, elsewhere: 1.0 };
        let mut ways_back = vec![none; states];
        for (tail, &state) in (0..).zip(&order.states) {
            let before = gap.clone();
            let mut pivot = 0.0;
            for (head, weight) in arcs.moves(state as usize) {
                let Some(&head) = order.positions.get(head) else {
                    pivot += weight;
                    continue;
                };
                let back = ways_back[head as usize];
                pivot += weight * if back.head == tail { back.elsewhere } else { 1.0 };
                // On a well-mixed chain this is a coin toss, too dear for a branch.
                let lower = head < tail;
                links[select_unpredictable(lower, gap.start, gap.end - 1)] =
                    Link { tail, head, weight };
                gap = gap.start + usize::from(lower)..gap.end - usize::from(!lower);
            }
            let upper = links[gap.end..before.end].iter();
            if let Some(likeliest) = upper.max_by_key(|link| link.weight.to_bits()) {
                ways_back[tail as usize] =
                    WayBack { head: likeliest.head, elsewhere: (pivot - likeliest.weight) / pivot };
            }
            pivots.push(pivot);
            excess.push(leaving[state as usize] / pivot - 2.0);
        }
        for part in [0..gap.start, gap.end..links.len()] {
            for link in &mut links[part] {
                link.weight /= pivots[link.tail as usize];
            }
        }
        Self { order: Arc::clone(order), leaving, pivots, excess, links, gap }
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
        let goal = Goal { scales: &scales, ..goal };
        let mut values = bicgstab(multiply, given, goal, passes);

        self.second_sweep(side, &mut values);
        if side == Side::Visits {
            divide(&mut values);
        }
        self.order.restore(&values)
    }

    /// Solves with I - L, or for visits with the transpose of I - U.
    fn first_sweep(&self, side: Side, values: &mut [f64]) {
        match side {
            Side::Totals => carry(self.lower(), side, values),
            Side::Visits => carry(self.upper(), side, values),
        }
    }

    /// Solves with I - U, or for visits with the transpose of I - L.
    fn second_sweep(&self, side: Side, values: &mut [f64]) {
        match side {
            Side::Totals => carry(self.upper().rev(), side, values),
            Side::Visits => carry(self.lower().rev(), side, values),
        }
    }

    fn lower(&self) -> impl DoubleEndedIterator<Item = Link> {
        self.links[..self.gap.start].iter().copied()
    }

    fn upper(&self) -> impl DoubleEndedIterator<Item = Link> {
        self.links[self.gap.end..].iter().rev().copied()
    }
}
