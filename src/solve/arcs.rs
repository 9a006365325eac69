//! The chain as the solvers see it.

use std::ops::Range;

/// An absorbing chain of n >= 1 states, in compressed rows.
///
/// Loops and parallel arcs may occur. All probabilities must be positive, each state's must add
/// up to 1 but for rounding, and every state must be able to leave the chain.
#[derive(Clone, Copy, Debug)]
pub struct Arcs<'a> {
    /// The arcs of state i are `first_arc[i]..first_arc[i + 1]`.
    pub first_arc: &'a [u32],
    /// Where each arc goes. A head equal to n leaves the chain.
    pub heads: &'a [u32],
    /// The probability of each arc.
    pub probabilities: &'a [f64],
}

impl<'a> Arcs<'a> {
    pub(super) fn states(self) -> usize {
        self.first_arc.len() - 1
    }

    /// A measure of the work of one pass over the chain.
    pub(super) fn size(self) -> f64 {
        (self.heads.len() + 2 * self.states()) as f64
    }

    pub(super) fn out_of(self, state: usize) -> Range<usize> {
        self.first_arc[state] as usize..self.first_arc[state + 1] as usize
    }

    /// Whether an arc stays in the chain.
    pub(super) fn stays(self, arc: u32) -> bool {
        self.heads[arc as usize] as usize != self.states()
    }

    /// The head and probability of each arc of a state, loops aside.
    pub(super) fn moves(self, state: usize) -> impl Iterator<Item = (usize, f64)> + Clone + 'a {
        let arcs = self.out_of(state);
        std::iter::zip(&self.heads[arcs.clone()], &self.probabilities[arcs])
            .map(|(&head, &probability)| (head as usize, probability))
            .filter(move |&(head, _)| head != state)
    }

    /// For each state, the probability of a move to a head that `counts(state, head)` accepts.
    pub(super) fn chances(self, counts: impl Fn(usize, usize) -> bool) -> Vec<f64> {
        let chance = |state| {
            let counted = self.moves(state).filter(|&(head, _)| counts(state, head));
            counted.fold(0.0, |sum, (_, probability)| sum + probability)
        };
        (0..self.states()).map(chance).collect()
    }

    /// The index, tail and head of each arc that joins two different states.
    pub(super) fn links(self) -> impl Iterator<Item = (usize, usize, usize)> + Clone + 'a {
        let arcs_of =
            move |tail| self.out_of(tail).map(move |arc| (arc, tail, self.heads[arc] as usize));
        (0..self.states())
            .flat_map(arcs_of)
            .filter(move |&(_, tail, head)| head != tail && head != self.states())
    }
}

/// The side on which N multiplies a given vector b.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    /// N b.
    Totals,
    /// b N.
    Visits,
}

/// An entry of a sparse matrix.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    pub tail: u32,
    pub head: u32,
    pub weight: f64,
}

/// Carries values along links, one after another: to the tails for totals, else to the heads.
///
/// A flat list has no row ends for the processor to mispredict, and serves both sides.
pub(super) fn carry(links: impl Iterator<Item = Link>, side: Side, values: &mut [f64]) {
    let mut add = |to: u32, from: u32, weight: f64| {
        values[to as usize] += weight * values[from as usize];
    };
    match side {
        Side::Totals => links.for_each(|link| add(link.tail, link.head, link.weight)),
        Side::Visits => links.for_each(|link| add(link.head, link.tail, link.weight)),
    }
}
