//! The part of a chain that is solved: the states that can be reached, less the end, and their
//! arcs with a probability above 0. All other files of the analysis number them as this one does.

use std::ops::Range;

use crate::chain::Chain;
use crate::solve::Arcs;

const ABSENT: u32 = u32::MAX;

pub(super) struct Transient<'c> {
    pub chain: &'c Chain,
    pub start: usize,
    first_arc: Vec<u32>,
    /// The end is one past the last state.
    heads: Vec<u32>,
    pub probabilities: Vec<f64>,
    /// The chain's arc behind each.
    pub origins: Vec<u32>,
    /// By the chain's state.
    numbers: Vec<u32>,
}

impl<'c> Transient<'c> {
    pub fn new(chain: &'c Chain) -> Self {
        let mut numbers = vec![ABSENT; chain.states()];
        let (mut first_arc, mut origins) =
            (Vec::new(), Vec::with_capacity(chain.model().arcs().len() + 1));
        for (state, _) in (0..).zip(chain.reachable()).filter(|&(_, is_reachable)| is_reachable) {
            numbers[state as usize] = first_arc.len() as u32;
            first_arc.push(origins.len() as u32);
            origins.extend(chain.likely_arcs_from(state));
        }
        Self {
            chain,
            start: numbers[chain.start() as usize] as usize,
            heads: origins.iter().map(|&arc| numbers[chain.head(arc) as usize]).collect(),
            probabilities: origins.iter().map(|&arc| chain.probability(arc)).collect(),
            first_arc,
            origins,
            numbers,
        }
    }

    pub fn as_arcs(&self) -> Arcs<'_> {
        Arcs { first_arc: &self.first_arc, heads: &self.heads, probabilities: &self.probabilities }
    }

    pub fn states(&self) -> usize {
        self.first_arc.len() - 1
    }

    pub fn arcs(&self) -> usize {
        self.heads.len()
    }

    pub fn arcs_from(&self, state: usize) -> Range<usize> {
        self.first_arc[state] as usize..self.first_arc[state + 1] as usize
    }

    /// Each arc, with the state that it leaves.
    pub fn tails_and_arcs(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.states()).flat_map(|state| self.arcs_from(state).map(move |arc| (state, arc)))
    }

    pub fn head(&self, arc: usize) -> usize {
        self.heads[arc] as usize
    }

    /// The number here of one of the chain's states, if it can be reached.
    pub fn number(&self, state: u32) -> Option<usize> {
        Some(self.numbers[state as usize])
            .filter(|&number| number != ABSENT)
            .map(|number| number as usize)
    }

    /// 1 for an arc that is a step, and 0 for a silent one.
    pub fn steps(&self, arc: usize) -> f64 {
        self.chain.steps(self.origins[arc])
    }

    /// For each state, the mean of an amount on its arcs.
    pub fn means(&self, amount: impl Fn(usize) -> f64) -> Vec<f64> {
        let mean = |state| {
            self.arcs_from(state).fold(0.0, |sum, arc| sum + self.probabilities[arc] * amount(arc))
        };
        (0..self.states()).map(mean).collect()
    }

    pub fn likeliest_arc(&self, state: usize) -> usize {
        let likelier =
            |a: usize, b: usize| if self.probabilities[b] > self.probabilities[a] { b } else { a };
        self.arcs_from(state).fold(self.arcs_from(state).start, likelier)
    }

    /// Which states, and last the end, the start leads to without some arcs.
    pub fn reachable_without(&self, is_closed: impl Fn(usize) -> bool) -> Vec<bool> {
        let next = |state: u32| {
            let arcs =
                if state as usize == self.states() { 0..0 } else { self.arcs_from(state as usize) };
            arcs.filter(|&arc| !is_closed(arc)).map(|arc| self.heads[arc])
        };
        crate::graph::reachable(self.states() + 1, self.start as u32, next)
    }

    /// One walk that starts at a state.
    pub fn unit(&self, state: usize) -> Vec<f64> {
        let mut start = vec![0.0; self.states()];
        start[state] = 1.0;
        start
    }

    /// The entropy of the choice made at a state, in bits.
    pub fn entropy(&self, state: usize) -> f64 {
        let likeliest = self.likeliest_arc(state);
        let (mut others, mut bits) = (0.0, 0.0);
        for p in
            self.arcs_from(state).filter(|&arc| arc != likeliest).map(|arc| self.probabilities[arc])
        {
            others += p;
            bits -= p * p.log2();
        }
        // The logarithm of a probability near 1 is known only through what it lacks.
        let p = self.probabilities[likeliest];
        bits - p * if p > 0.5 { (-others).ln_1p() / std::f64::consts::LN_2 } else { p.log2() }
    }
}
