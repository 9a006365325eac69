//! Strongly connected components, by Tarjan's depth-first search. Linear time, no recursion.

use std::sync::Arc;

use super::Arcs;
use super::order::Order;

/// What one depth-first search learns about a chain.
pub(super) struct Components {
    /// The component of each state. No arc goes to a component with a higher number.
    pub of_state: Vec<u32>,
    pub count: usize,
    /// The states as the search finished them. Only arcs that close a cycle go to a later one.
    pub postorder: Arc<Order>,
}

/// A state whose arcs are being searched.
struct Frame {
    state: u32,
    next_arc: u32,
    /// The lowest rank that the search has reached from here.
    lowest: u32,
}

/// The arcs that are sampled to tell whether a chain is well mixed.
const SAMPLE_SIZE: usize = 512;
/// The share of far arcs in a well-mixed chain.
const FAR_SHARE: f64 = 0.25;

const UNSEEN: u32 = 0;
const PLACED: u32 = u32::MAX;

impl Components {
    pub fn new(arcs: Arcs) -> Self {
        let states = arcs.states();
        let mut of_state = vec![0; states];
        let mut count = 0;
        let mut postorder = Vec::with_capacity(states);
        // The rank of an unplaced state is its height on `unplaced`, from 1.
        let mut ranks = vec![UNSEEN; states + 1];
        ranks[states] = PLACED;
        let mut unplaced = Vec::new();
        let mut path: Vec<Frame> = Vec::new();

        for root in 0..states as u32 {
            let mut entering = (ranks[root as usize] == UNSEEN).then_some(root);
            loop {
                if let Some(state) = entering.take() {
                    unplaced.push(state);
                    ranks[state as usize] = unplaced.len() as u32;
                    path.push(Frame {
                        state,
                        next_arc: arcs.first_arc[state as usize],
                        lowest: unplaced.len() as u32,
                    });
                }
                let Some(frame) = path.last_mut() else { break };
                entering = frame.next_unseen(arcs, &ranks);
                if entering.is_some() {
                    continue;
                }
                let Frame { state, lowest, .. } = *frame;
                path.pop();
                postorder.push(state);
                if lowest == ranks[state as usize] {
                    for member in unplaced.drain(lowest as usize - 1..) {
                        ranks[member as usize] = PLACED;
                        of_state[member as usize] = count as u32;
                    }
                    count += 1;
                } else if let Some(parent) = path.last_mut() {
                    parent.lowest = parent.lowest.min(lowest);
                }
            }
        }
        Self { of_state, count, postorder: Arc::new(Order::new(postorder)) }
    }

    /// Whether many arcs go to distinct states further off in the postorder than a lattice is wide.
    ///
    /// A search finishes a module or a strip of a lattice in one go, so this is a cheap sign that
    /// there are no small separators, and that an ordering would be made in vain.
    pub fn look_well_mixed(&self, arcs: Arcs) -> bool {
        let (states, positions) = (arcs.states(), &self.postorder.positions);
        let sample = (0..states).step_by(states.div_ceil(SAMPLE_SIZE));
        let far_head = |(turn, state): (usize, usize)| {
            let own = arcs.out_of(state);
            let head = arcs.heads[own.start + turn % own.len()] as usize;
            let distance = positions.get(head)?.abs_diff(positions[state]) as usize;
            (self.joins(state, head) && distance > 2 * states.isqrt()).then_some(head)
        };
        let mut far_heads: Vec<usize> = sample.clone().enumerate().filter_map(far_head).collect();
        far_heads.sort_unstable();
        far_heads.dedup();
        far_heads.len() as f64 >= FAR_SHARE * sample.len() as f64
    }

    /// Whether a state and the head of an arc lie in one component.
    pub fn joins(&self, state: usize, head: usize) -> bool {
        self.of_state.get(head) == Some(&self.of_state[state])
    }
}

impl Frame {
    fn next_unseen(&mut self, arcs: Arcs, ranks: &[u32]) -> Option<u32> {
        while self.next_arc < arcs.first_arc[self.state as usize + 1] {
            let head = arcs.heads[self.next_arc as usize];
            self.next_arc += 1;
            match ranks[head as usize] {
                UNSEEN => return Some(head),
                rank => self.lowest = self.lowest.min(rank),
            }
        }
        None
    }
}
