//! Maximum flow from excesses to deficits, by push-relabel.

use super::graph::{Direction, Graph};

const UNREACHED: u32 = u32::MAX;

/// A flow that need not meet the supplies yet.
pub(super) struct Pseudoflow {
    /// The arcs that may carry flow, each with its place in `flows`.
    pub(super) open: Graph<u32>,
    pub(super) flows: Vec<i64>,
    /// What each node has yet to send. A negative excess is a deficit.
    pub(super) excesses: Vec<i64>,
}

/// Working memory for [`MaxFlow::run`].
#[derive(Default)]
pub(super) struct MaxFlow {
    labels: Vec<u32>,
    live: Vec<u32>,
    order: Vec<u32>,
}

impl MaxFlow {
    /// Moves flow on the open arcs until no excess can reach a deficit.
    pub(super) fn run(&mut self, flow: &mut Pseudoflow, mut direction: Direction) {
        let nodes = flow.excesses.len();
        self.labels.resize(nodes, 0);
        self.live.clear();
        self.live.extend(0..nodes as u32);
        while self.label(flow, direction) {
            self.sweep(flow, direction);
            std::mem::swap(&mut self.live, &mut self.order);
            direction = direction.opposite();
        }
    }

    fn label(&mut self, flow: &Pseudoflow, direction: Direction) -> bool {
        self.order.clear();
        for &node in &self.live {
            let receives = flow.excesses[node as usize] * direction.sign() < 0;
            self.labels[node as usize] = if receives { 0 } else { UNREACHED };
            if receives {
                self.order.push(node);
            }
        }
        let mut found = false;
        let mut next = 0;
        while let Some(&node) = self.order.get(next) {
            next += 1;
            let node = node as usize;
            found |= flow.excesses[node] * direction.sign() > 0;
            let label = self.labels[node] + 1;
            for way in [direction.opposite(), direction] {
                for link in flow.open.links(node, way) {
                    if self.labels[link.to as usize] == UNREACHED
                        && (way != direction || flow.flows[link.value as usize] > 0)
                    {
                        self.labels[link.to as usize] = label;
                        self.order.push(link.to);
                    }
                }
            }
        }
        for &node in &self.live {
            if self.labels[node as usize] == UNREACHED {
                self.labels[node as usize] = UNREACHED - 1;
            }
        }
        found
    }

    fn sweep(&mut self, flow: &mut Pseudoflow, direction: Direction) {
        for &node in self.order.iter().rev() {
            let node = node as usize;
            for way in [direction.opposite(), direction] {
                for link in flow.open.links(node, way) {
                    let mut amount = flow.excesses[node] * direction.sign();
                    if amount <= 0 {
                        break;
                    }
                    if self.labels[link.to as usize] < self.labels[node] {
                        let carried = &mut flow.flows[link.value as usize];
                        if way == direction {
                            *carried += amount;
                        } else {
                            amount = amount.min(*carried);
                            *carried -= amount;
                        }
                        flow.excesses[node] -= amount * direction.sign();
                        flow.excesses[link.to as usize] += amount * direction.sign();
                    }
                }
            }
        }
    }
}
