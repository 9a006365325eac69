//! A compact copy of part of the residual network, for a maximum flow to work on.

use super::adjacency::Adjacency;
use super::pseudoflow::{Arc, Pseudoflow};
use super::sieve::Sieve;

/// One way along an arc.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub(super) to: u32,
    /// The place of the edge that goes the other way.
    pub(super) twin: u32,
    /// How much more can go this way. With a capacity of `u64::MAX` standing for none, an edge's
    /// room is the bitwise complement of its twin's.
    pub(super) room: u64,
}

/// Some arcs and their ends, which are numbered afresh.
#[derive(Default)]
pub(super) struct Residual {
    pub(super) edges: Adjacency<Edge>,
    pub(super) excesses: Vec<i64>,
    /// By node of the network, its number here.
    numbers: Vec<u32>,
    /// By number, the node of the network.
    nodes: Sieve<usize>,
    /// By arc, the place of the edge against it, whose room is the flow.
    reverse_edges: Vec<u32>,
}

impl Residual {
    /// Copies these arcs, with their flows and the excesses at their ends.
    pub(super) fn load(&mut self, arcs: &[Arc], flow: &Pseudoflow) {
        self.number_ends(arcs, flow.excesses.len());
        self.excesses.clear();
        self.excesses.extend(self.nodes.iter().map(|&node| flow.excesses[node]));

        let ends = |arc: &Arc| [arc.tail, arc.head].map(|node| self.numbers[node as usize]);
        self.edges.reserve(self.nodes.len(), arcs.iter().flat_map(ends));
        self.reverse_edges.clear();
        for arc in arcs {
            let [tail, head] = ends(arc);
            let (along, against) = (self.edges.claim(tail), self.edges.claim(head));
            let room = flow.on(*arc).cast_unsigned();
            self.edges.items[along] = Edge { to: head, twin: against as u32, room: !room };
            self.edges.items[against] = Edge { to: tail, twin: along as u32, room };
            self.reverse_edges.push(against as u32);
        }
    }

    /// Copies the flows back to the arcs that were loaded.
    pub(super) fn store(&self, arcs: &[Arc], flow: &mut Pseudoflow) {
        for (&arc, &place) in arcs.iter().zip(&self.reverse_edges) {
            let amount = self.edges.items[place as usize].room.cast_signed();
            flow.add(arc, amount - flow.on(arc));
        }
    }

    fn number_ends(&mut self, arcs: &[Arc], nodes: usize) {
        self.numbers.clear();
        self.numbers.resize(nodes, 0);
        for arc in arcs {
            self.numbers[arc.tail as usize] = 1;
            self.numbers[arc.head as usize] = 1;
        }
        self.nodes.clear();
        let mut next = 0;
        self.nodes.sift(self.numbers.iter_mut().enumerate().map(|(node, number)| {
            let mark = std::mem::replace(number, next);
            next += mark;
            (mark == 1, node)
        }));
    }
}
