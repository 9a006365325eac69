//! Maximum flow from excesses to deficits, by Goldberg and Tarjan's push-relabel method.
//!
//! Each round labels the nodes with their distance from a deficit, sweeps the excesses down the
//! labels, and spends a little more on those that got stuck. Rounds take turns to push excesses
//! and to pull deficits: on a long path, one way takes a single sweep where the other takes many.
//! A round takes linear time and delivers at least a unit; about ten rounds are usually enough.

use std::collections::VecDeque;
use std::hint::select_unpredictable;

use super::pseudoflow::{Arc, Direction, Pseudoflow};
use super::residual::Residual;
use super::sieve::Sieve;

/// The label of a node that lies on no path from an excess to a deficit.
const DEAD: u32 = u32::MAX - 1;
const UNREACHED: u32 = u32::MAX;

/// Working memory for [`Self::maximize`].
#[derive(Default)]
pub(super) struct PushRelabel {
    /// Its excesses are negated while going backward.
    residual: Residual,
    /// All ones while going backward, to turn each edge's room into its twin's.
    flip: u64,
    labels: Vec<u32>,
    /// The nodes that the last labelling reached, nearest first.
    live: Sieve<u32>,
    reached: Sieve<u32>,
    stuck: VecDeque<u32>,
}

impl PushRelabel {
    /// Moves flow on these arcs until no excess can reach a deficit by them.
    pub(super) fn maximize(&mut self, arcs: &[Arc], flow: &mut Pseudoflow, first: Direction) {
        self.residual.load(arcs, flow);
        let nodes = self.residual.excesses.len();
        self.labels.resize(nodes, 0);
        self.live.clear();
        self.live.sift((0..nodes as u32).map(|node| (true, node)));
        self.flip = 0;
        if first == Direction::Backward {
            self.turn();
        }
        while self.has_live_excess() {
            self.label();
            if !self.has_live_excess() {
                break;
            }
            self.push();
            self.turn();
        }
        self.residual.store(arcs, flow);
    }

    fn has_live_excess(&self) -> bool {
        self.live.iter().any(|&node| self.residual.excesses[node as usize] > 0)
    }

    fn turn(&mut self) {
        self.flip = !self.flip;
        for &node in self.live.iter() {
            self.residual.excesses[node as usize] *= -1;
        }
    }

    /// Searches breadth first from the deficits. The nodes that it misses are dead for good.
    fn label(&mut self) {
        let labels = &mut self.labels[..];
        let flip = self.flip;
        self.reached.clear();
        self.reached.sift(self.live.iter().map(|&node| {
            let receives = self.residual.excesses[node as usize] < 0;
            labels[node as usize] = if receives { 0 } else { UNREACHED };
            (receives, node)
        }));
        let mut next = 0;
        while let Some(&node) = self.reached.get(next) {
            next += 1;
            let further = labels[node as usize] + 1;
            let edges = self.residual.edges.of(node as usize);
            self.reached.sift(edges.iter().map(|edge| {
                let label = &mut labels[edge.to as usize];
                let room_back = !edge.room ^ flip;
                let is_new = (*label == UNREACHED) & (room_back > 0);
                *label = select_unpredictable(is_new, further, *label);
                (is_new, edge.to)
            }));
        }
        for &node in self.live.iter() {
            labels[node as usize] = labels[node as usize].min(DEAD);
        }
        std::mem::swap(&mut self.live, &mut self.reached);
    }

    fn push(&mut self) {
        self.stuck.clear();
        // Going furthest first merges excesses, so that each node is discharged once.
        for place in (0..self.live.len()).rev() {
            self.discharge::<false>(self.live[place] as usize);
        }
        // Labels drift from the true distances, so further work soon costs more than a new round.
        let mut work = 0;
        while work < self.live.len()
            && let Some(node) = self.stuck.pop_front()
        {
            work += self.residual.edges.of(node as usize).len();
            self.discharge::<true>(node as usize);
        }
    }

    /// Pushes the node's excess to lower labels, and relabels the node if any is left.
    #[inline]
    fn discharge<const QUEUE_RECEIVERS: bool>(&mut self, node: usize) {
        let Residual { edges, excesses, .. } = &mut self.residual;
        if excesses[node] <= 0 {
            return;
        }
        let mut lowest = DEAD;
        for place in edges.places(node) {
            let edge = edges.items[place];
            let room = edge.room ^ self.flip;
            let label = select_unpredictable(room > 0, self.labels[edge.to as usize], DEAD);
            if label >= self.labels[node] {
                lowest = lowest.min(label);
                continue;
            }
            let amount = room.min(excesses[node].cast_unsigned());
            let left = (room - amount) ^ self.flip;
            edges.items[place].room = left;
            edges.items[edge.twin as usize].room = !left;

            let amount = amount.cast_signed();
            let received = &mut excesses[edge.to as usize];
            if QUEUE_RECEIVERS && *received <= 0 && *received + amount > 0 {
                self.stuck.push_back(edge.to);
            }
            *received += amount;
            excesses[node] -= amount;
            if excesses[node] == 0 {
                return;
            }
        }
        if lowest == DEAD {
            self.labels[node] = DEAD;
        } else {
            self.labels[node] = lowest + 1;
            self.stuck.push_back(node as u32);
        }
    }
}
