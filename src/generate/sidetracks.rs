//! Eppstein's view of a graph: the best way from each state to the end, and the sidetracks that
//! leave those ways, each with what it adds to the weight.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::chain::Chain;

pub(super) const NONE: u32 = u32::MAX;

/// The best way from a state to the end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Way {
    pub weight: f64,
    /// -log2 of its probability.
    pub surprisal: f64,
    pub steps: f64,
    pub arc: u32,
    pub next: u32,
}

/// An arc that is not on its state's best way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sidetrack {
    pub tail: u32,
    pub arc: u32,
    pub detour: f64,
}

/// A node of a persistent leftist heap, which holds the best sidetrack of each state on a way.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub sidetrack: u32,
    pub children: [u32; 2],
    rank: u32,
}

/// Dijkstra's algorithm, backwards from the end, on the arcs whose probability is above 0.
pub(super) fn best_ways(chain: &Chain, weight: impl Fn(u32) -> f64) -> Vec<Way> {
    let (entering, tails) = (chain.entering(), chain.tails());
    let mut ways = vec![
        Way { weight: 0.0, surprisal: 0.0, steps: 0.0, arc: NONE, next: NONE };
        chain.states()
    ];
    // Numbers that are not negative sort as their bits do.
    let mut best = vec![u64::MAX; chain.states()];
    let mut queue = BinaryHeap::from([Reverse((0, chain.end()))]);
    while let Some(Reverse((bits, state))) = queue.pop() {
        if bits > best[state as usize] {
            continue;
        }
        let Way { arc, next, .. } = ways[state as usize];
        if arc != NONE {
            ways[state as usize].surprisal = ways[next as usize].surprisal + surprisal(chain, arc);
            ways[state as usize].steps = ways[next as usize].steps + chain.steps(arc);
        }
        for &arc in entering.of(state) {
            let tail = tails[arc as usize];
            if best[tail as usize] > bits && chain.probability(arc) > 0.0 {
                let weight = f64::from_bits(bits) + weight(arc);
                if weight.to_bits() < best[tail as usize] {
                    best[tail as usize] = weight.to_bits();
                    ways[tail as usize] =
                        Way { weight, surprisal: 0.0, steps: 0.0, arc, next: state };
                    queue.push(Reverse((weight.to_bits(), tail)));
                }
            }
        }
    }
    ways
}

/// -log2 of an arc's probability, with the same bits on every platform.
pub(super) fn surprisal(chain: &Chain, arc: u32) -> f64 {
    libm::log2(chain.probability(arc)).abs()
}

/// The heaps of sidetracks, built only for the states that a ranking comes to.
pub(super) struct Heaps<'a, W> {
    chain: &'a Chain,
    ways: &'a [Way],
    weight: W,
    roots: Vec<Option<u32>>,
    pub nodes: Vec<Node>,
    /// Those of one state stand together, the best first.
    pub sidetracks: Vec<Sidetrack>,
}

impl<'a, W: Fn(u32) -> f64> Heaps<'a, W> {
    pub fn new(chain: &'a Chain, ways: &'a [Way], weight: W) -> Self {
        let mut roots = vec![None; chain.states()];
        roots[chain.end() as usize] = Some(NONE);
        Self { chain, ways, weight, roots, nodes: Vec::new(), sidetracks: Vec::new() }
    }

    /// The heap of the sidetracks along a state's best way.
    pub fn root(&mut self, mut state: u32) -> u32 {
        let mut unbuilt = Vec::new();
        let mut root = loop {
            match self.roots[state as usize] {
                Some(root) => break root,
                None => unbuilt.push(state),
            }
            state = self.ways[state as usize].next;
        };
        for state in unbuilt.into_iter().rev() {
            if let Some(best) = self.add_sidetracks(state) {
                root = self.insert(root, best);
            }
            self.roots[state as usize] = Some(root);
        }
        root
    }

    fn add_sidetracks(&mut self, tail: u32) -> Option<u32> {
        let (first, way) = (self.sidetracks.len(), self.ways[tail as usize]);
        for arc in self.chain.likely_arcs_from(tail).filter(|&arc| arc != way.arc) {
            let weight = self.ways[self.chain.head(arc) as usize].weight + (self.weight)(arc);
            self.sidetracks.push(Sidetrack { tail, arc, detour: (weight - way.weight).max(0.0) });
        }
        self.sidetracks[first..].sort_by(|a, b| a.detour.total_cmp(&b.detour));
        (first < self.sidetracks.len()).then_some(first as u32)
    }

    /// A new heap that shares all but its right spine, of logarithmic length, with the old one.
    fn insert(&mut self, root: u32, sidetrack: u32) -> u32 {
        let detour = |sidetrack: u32| self.sidetracks[sidetrack as usize].detour;
        let node = match self.nodes.get(root as usize).copied() {
            Some(old) if detour(old.sidetrack) < detour(sidetrack) => {
                let [left, right] = [old.children[0], self.insert(old.children[1], sidetrack)];
                let rank = |node: u32| self.nodes.get(node as usize).map_or(0, |node| node.rank);
                let children = if rank(left) < rank(right) { [right, left] } else { [left, right] };
                Node { sidetrack: old.sidetrack, children, rank: rank(children[1]) + 1 }
            }
            _ => Node { sidetrack, children: [root, NONE], rank: 1 },
        };
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }
}
