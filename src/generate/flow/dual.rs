//! The dual half of a solution: node potentials, and the arcs that they open to flow.

use super::adjacency::Adjacency;
use super::pseudoflow::{Arc, Direction};
use super::sieve::Sieve;
use super::{Cost, Network};

/// An arc as seen from one end.
#[derive(Clone, Copy, Default)]
pub(super) struct Link<C> {
    pub(super) to: u32,
    pub(super) cost: C,
}

impl<C: Cost> Link<C> {
    /// The reduced cost, given the potentials at this end and the other.
    pub(super) fn slack(self, here: C, there: C) -> C {
        self.cost.wrapping_add(&here).wrapping_sub(&there)
    }
}

/// Potentials under which no arc has a negative slack.
pub(super) struct Dual<C> {
    /// Only their differences matter, so they may wrap around.
    pub(super) potentials: Vec<C>,
    /// The arcs that may carry flow, as of the last call to [`Self::open_arcs`].
    pub(super) open: Sieve<Arc>,
    /// By direction. The forward links are in the order of the network's arcs.
    links: [Adjacency<Link<C>>; 2],
    tails: Vec<u32>,
}

impl<C: Cost> Dual<C> {
    pub(super) fn new(network: &Network<'_>) -> Self {
        let nodes = network.supplies.len();
        let mut tails = Vec::with_capacity(network.heads.len());
        for (tail, &end) in (0..).zip(network.first_arc.iter().skip(1)) {
            tails.resize(end as usize, tail);
        }
        let links = [(&*tails, network.heads), (network.heads, &*tails)].map(|(starts, ends)| {
            let mut links = Adjacency::default();
            links.reserve(nodes, starts.iter().copied());
            for ((&from, &to), &cost) in starts.iter().zip(ends).zip(network.costs) {
                let cost = C::from(cost).expect("the type was chosen to fit the costs");
                let place = links.claim(from);
                links.items[place] = Link { to, cost };
            }
            links
        });
        Self { potentials: vec![C::zero(); nodes], open: Sieve::default(), links, tails }
    }

    pub(super) fn links(&self, direction: Direction) -> &Adjacency<Link<C>> {
        &self.links[direction as usize]
    }

    pub(super) fn slack(&self, arc: Arc) -> C {
        self.links(Direction::Forward).items[arc.index as usize]
            .slack(self.potentials[arc.tail as usize], self.potentials[arc.head as usize])
    }

    /// Opens just the arcs whose slack is within the tolerance.
    pub(super) fn open_arcs(&mut self, tolerance: C) {
        let links = &self.links[Direction::Forward as usize].items;
        let potentials = &self.potentials[..];
        let arcs = (0..).zip(self.tails.iter().zip(links));
        self.open.clear();
        self.open.sift(arcs.map(|(index, (&tail, link))| {
            let head = link.to;
            let slack = link.slack(potentials[tail as usize], potentials[head as usize]);
            (slack <= tolerance, Arc { index, tail, head })
        }));
    }

    /// The median cost of an even sample of the arcs.
    pub(super) fn typical_cost(&self) -> C {
        let links = &self.links(Direction::Forward).items;
        let sample = links.iter().step_by(links.len() / 100 + 1);
        let mut costs: Vec<_> = sample.map(|link| link.cost).collect();
        costs.sort_unstable();
        costs.get(costs.len() / 2).copied().unwrap_or_default()
    }
}
