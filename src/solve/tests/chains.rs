//! Seeded chains of various shapes.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use crate::solve::Arcs;

pub struct Chain {
    first_arc: Vec<u32>,
    pub heads: Vec<u32>,
    probabilities: Vec<f64>,
}

impl Chain {
    /// `arcs_of` gives each state's heads and weights.
    pub fn new(states: usize, mut arcs_of: impl FnMut(usize) -> Vec<(usize, f64)>) -> Self {
        let (mut first_arc, mut heads, mut probabilities) = (vec![0], Vec::new(), Vec::new());
        for state in 0..states {
            let arcs = arcs_of(state);
            let total: f64 = arcs.iter().map(|&(_, weight)| weight).sum();
            heads.extend(arcs.iter().map(|&(head, _)| head as u32));
            probabilities.extend(arcs.iter().map(|&(_, weight)| weight / total));
            first_arc.push(heads.len() as u32);
        }
        Self { first_arc, heads, probabilities }
    }

    pub fn arcs(&self) -> Arcs<'_> {
        Arcs { first_arc: &self.first_arc, heads: &self.heads, probabilities: &self.probabilities }
    }

    pub fn states(&self) -> usize {
        self.arcs().states()
    }

    /// Any small chain, with loops, parallel arcs, and weights that span `decades`.
    pub fn arbitrary(states: usize, decades: f64, random: &mut Pcg64Mcg) -> Self {
        Self::new(states, |state| {
            let mut heads = vec![random.random_range(state + 1..=states.min(state + 2))];
            for _ in 0..random.random_range(0..4) {
                heads.push(random.random_range(0..states));
            }
            let weigh = |head| (head, 10f64.powf(-decades * random.random::<f64>()));
            heads.into_iter().map(weigh).collect()
        })
    }

    /// A cycle and three random arcs from each state. Every `spacing`th state can leave.
    pub fn well_mixed(states: usize, spacing: usize, exit: f64) -> Self {
        let mut random = Pcg64Mcg::new(1);
        Self::new(states, |state| {
            let mut arcs = mixing_arcs(state, 0..states, &mut random);
            arcs.extend((state % spacing == 0).then_some((states, exit)));
            arcs
        })
    }

    /// A square lattice that only its first corner leaves.
    pub fn lattice(side: usize) -> Self {
        Self::new(side * side, |state| {
            let (row, column) = (state / side, state % side);
            let arcs = [
                (row > 0).then(|| (state - side, 0.9)),
                (column > 0).then(|| (state - 1, 1.2)),
                (row + 1 < side).then_some((state + side, 1.0)),
                (column + 1 < side).then_some((state + 1, 1.1)),
                (state == 0).then_some((side * side, 1.0)),
            ];
            arcs.into_iter().flatten().collect()
        })
    }

    /// A walk on a line that leaves below state 0, with the given odds of a step up.
    pub fn line(states: usize, odds: impl Fn(usize) -> f64) -> Self {
        Self::new(states, |state| {
            let down = state.checked_sub(1).unwrap_or(states);
            vec![(down, 1.0), ((state + 1).min(states - 1), odds(state))]
        })
    }
}

/// The arcs of a state in a well-mixed module.
pub fn mixing_arcs(
    state: usize,
    module: std::ops::Range<usize>,
    random: &mut Pcg64Mcg,
) -> Vec<(usize, f64)> {
    let next = module.start + (state + 1 - module.start) % module.len();
    let mut arcs = vec![(next, 0.5)];
    for _ in 0..3 {
        let head = random.random_range(module.clone());
        arcs.push((head, random.random_range(0.2..1.0)));
    }
    arcs
}
