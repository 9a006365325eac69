//! The states and arcs that every test takes: the dominators of the end.
//!
//! Arithmetic cannot tell a chance of 1 from one that is nearly 1, but the graph can. They all lie
//! on any one path to the end, so a single search along such a path finds them, in O(arcs).

use super::transient::Transient;

const UNSEEN: usize = usize::MAX;

pub(super) struct Milestones {
    pub is_certain_state: Vec<bool>,
    pub is_certain_arc: Vec<bool>,
    /// The states of the path.
    path: Vec<usize>,
    /// For each state, the first place on the path that leads to it without using the path.
    stages: Vec<usize>,
}

impl Milestones {
    pub fn new(chain: &Transient<'_>) -> Self {
        let arcs = path_to_end(chain);
        let path: Vec<usize> =
            [chain.start].into_iter().chain(arcs.iter().map(|&arc| chain.head(arc))).collect();
        let mut stages = vec![UNSEEN; chain.states() + 1];
        path.iter().enumerate().for_each(|(place, &state)| stages[state] = place);

        let (mut is_certain_state, mut is_certain_arc) =
            (vec![false; chain.states()], vec![false; chain.arcs()]);
        let (mut furthest, mut ahead) = (0, Vec::new());
        for (place, (&state, &path_arc)) in path.iter().zip(&arcs).enumerate() {
            is_certain_state[state] = furthest <= place;
            ahead.push(state);
            while let Some(state) = ahead.pop() {
                for head in
                    chain.arcs_from(state).filter(|&arc| arc != path_arc).map(|arc| chain.head(arc))
                {
                    if stages[head] == UNSEEN {
                        stages[head] = place;
                        ahead.push(head);
                    }
                    furthest = furthest.max(stages[head]);
                }
            }
            is_certain_arc[path_arc] = furthest <= place;
        }
        Self { is_certain_state, is_certain_arc, path, stages }
    }

    /// For a certain state, its place in the order in which every test first reaches them.
    pub fn order(&self, state: usize) -> Option<usize> {
        self.is_certain_state[state].then_some(self.stages[state])
    }

    /// For each certain state from which no test turns back, the sum of `amounts` over the states
    /// before it.
    pub fn sums_before(
        &self,
        chain: &Transient<'_>,
        amounts: impl Fn(usize) -> f64,
    ) -> Vec<(usize, f64)> {
        let mut sums = vec![0.0; self.path.len()];
        let mut turns_back_to: Vec<usize> = (0..self.path.len()).collect();
        for (state, &stage) in
            self.stages[..chain.states()].iter().enumerate().filter(|&(_, &stage)| stage != UNSEEN)
        {
            sums[stage + 1] += amounts(state);
            let earliest = chain.arcs_from(state).map(|arc| self.stages[chain.head(arc)]);
            turns_back_to[stage] = earliest.fold(turns_back_to[stage], usize::min);
        }
        let places = 0..self.path.len() - 1;
        places.clone().for_each(|place| sums[place + 1] += sums[place]);
        places.clone().rev().for_each(|place| {
            turns_back_to[place] = turns_back_to[place].min(turns_back_to[place + 1])
        });
        let is_one_way = |&place: &usize| {
            self.is_certain_state[self.path[place]] && turns_back_to[place] == place
        };
        places.filter(is_one_way).map(|place| (self.path[place], sums[place])).collect()
    }
}

/// The arcs of a shortest path from the start to the end.
fn path_to_end(chain: &Transient<'_>) -> Vec<usize> {
    let mut entered_by = vec![None; chain.states() + 1];
    let mut queue = std::collections::VecDeque::from([chain.start]);
    while let Some(state) = queue.pop_front().filter(|&state| state != chain.states()) {
        for arc in chain.arcs_from(state).filter(|&arc| chain.head(arc) != chain.start) {
            entered_by[chain.head(arc)].get_or_insert_with(|| {
                queue.push_back(chain.head(arc));
                (state, arc)
            });
        }
    }
    let backwards =
        std::iter::successors(entered_by[chain.states()], |&(tail, _)| entered_by[tail]);
    let mut arcs: Vec<usize> = backwards.map(|(_, arc)| arc).collect();
    arcs.reverse();
    arcs
}
