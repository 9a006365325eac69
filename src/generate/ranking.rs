//! The k best tests, loops included, by Eppstein's algorithm with lazily built heaps.
//!
//! A test is the list of its sidetracks, so each takes constant memory, however long it is.
//! Ranking takes O(m log m + k log k) for m arcs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Error;
use super::sidetracks::{Heaps, NONE, Sidetrack, Way, best_ways, surprisal};
use crate::Limits;
use crate::chain::Chain;
use crate::model::ArcId;
use crate::sum::Sum;

/// A sum of probabilities may miss the share that it equals by this much.
const MASS_ROUNDING: f64 = 1e-13;

/// What makes a test better than another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// The most probable first.
    #[default]
    Probability,
    /// The cheapest first.
    Cost,
}

impl Order {
    /// Its name in flags, scripts and records.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Probability => "probability",
            Self::Cost => "cost",
        }
    }
}

/// The best tests of a chain, the best first.
#[derive(Debug)]
pub struct Ranking {
    ways: Vec<Way>,
    sidetracks: Vec<Sidetrack>,
    tests: Vec<Ranked>,
    mass: f64,
    is_complete: bool,
    missed_mass: Option<f64>,
}

/// An earlier test with one more sidetrack. The best test has neither.
#[derive(Clone, Copy, Debug)]
struct Ranked {
    earlier: u32,
    sidetrack: u32,
    weight: f64,
    surprisal: f64,
    steps: f64,
}

/// A test that may come next. Of equal ones the oldest wins, so that free loops cannot starve
/// the other tests.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    weight_bits: u64,
    earlier: u32,
    sidetrack: u32,
    node: u32,
}

impl Ranking {
    /// Ranks until there are `most` tests, or they hold `mass`, or no more exist.
    pub(super) fn new(
        chain: &Chain,
        by: Order,
        most: u64,
        mass: Option<f64>,
        limits: &Limits,
    ) -> Result<Self, Error> {
        let weight = |arc| match by {
            Order::Probability => surprisal(chain, arc),
            Order::Cost => chain.cost(arc),
        };
        let ways = best_ways(chain, weight);
        let mut search = Search::new(chain, &ways, weight);
        // Only all tests together hold all use, however near a sum comes.
        let enough = mass
            .filter(|&mass| mass < 1.0)
            .map_or(f64::INFINITY, |mass| mass * (1.0 - MASS_ROUNDING));
        let count = most.min(limits.tests.into()) as usize;
        let (mut held, mut steps) = (Sum::default(), 0.0);
        while search.tests.len() < count
            && held.value() < enough
            && let Some(test) = search.advance()
        {
            held.add(libm::exp2(-test.surprisal));
            steps += test.steps;
            if steps > limits.steps as f64 {
                return Err(Error::LongRanking(
                    chain.model().name().to_owned(),
                    search.tests.len(),
                    limits.steps,
                ));
            }
        }
        let is_complete = search.queue.is_empty() && !search.tests.is_empty();
        let fell_short = !is_complete && held.value() < enough;
        if fell_short && mass.is_none() && most > count as u64 {
            return Err(Error::ManyTests(chain.model().name().to_owned(), limits.tests));
        }
        let (tests, sidetracks) = (search.tests, search.heaps.sidetracks);
        Ok(Self {
            ways,
            sidetracks,
            tests,
            mass: held.value(),
            is_complete,
            missed_mass: mass.filter(|_| fell_short),
        })
    }

    /// How many tests there are.
    pub fn tests(&self) -> usize {
        self.tests.len()
    }

    /// The chance that a use is one of these tests.
    pub fn mass(&self) -> f64 {
        self.mass
    }

    /// Whether the model has no other test with a probability above 0.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The share of use that was asked for, if the tests do not hold it.
    pub fn missed_mass(&self) -> Option<f64> {
        self.missed_mass
    }

    /// The model's arcs in a test, and its probability.
    pub(super) fn test(&self, chain: &Chain, index: usize) -> (Vec<ArcId>, f64) {
        let lineage = std::iter::successors(self.tests.get(index), |test| {
            self.tests.get(test.earlier as usize)
        });
        let mut ahead: Vec<&Sidetrack> =
            lineage.filter_map(|test| self.sidetracks.get(test.sidetrack as usize)).collect();
        let (mut arcs, mut probability) = (Vec::with_capacity(32), 1.0);
        let mut state = chain.start();
        while state != chain.end() {
            let arc = ahead
                .pop_if(|next| next.tail == state)
                .map_or(self.ways[state as usize].arc, |next| next.arc);
            arcs.extend(chain.drawn(arc));
            probability *= chain.probability(arc);
            state = chain.head(arc);
        }
        (arcs, probability)
    }
}

struct Search<'a, W> {
    chain: &'a Chain,
    ways: &'a [Way],
    heaps: Heaps<'a, W>,
    tests: Vec<Ranked>,
    queue: BinaryHeap<Reverse<Candidate>>,
}

impl<'a, W: Fn(u32) -> f64> Search<'a, W> {
    fn new(chain: &'a Chain, ways: &'a [Way], weight: W) -> Self {
        Self {
            chain,
            ways,
            heaps: Heaps::new(chain, ways, weight),
            tests: Vec::new(),
            queue: BinaryHeap::new(),
        }
    }

    /// Ranks one more test, and queues those that it makes way for.
    fn advance(&mut self) -> Option<Ranked> {
        let (test, rejoins_at) = if self.tests.is_empty() {
            let Way { weight, surprisal, steps, .. } = self.ways[self.chain.start() as usize];
            (
                Ranked { earlier: NONE, sidetrack: NONE, weight, surprisal, steps },
                self.chain.start(),
            )
        } else {
            let Reverse(candidate) = self.queue.pop()?;
            self.offer_alternatives(&candidate);
            let Candidate { weight_bits, earlier, sidetrack, .. } = candidate;
            let Sidetrack { tail, arc, .. } = self.heaps.sidetracks[sidetrack as usize];
            let head = self.chain.head(arc);
            let (before, left, joined) =
                (self.tests[earlier as usize], self.ways[tail as usize], self.ways[head as usize]);
            let surprisal =
                before.surprisal + (surprisal(self.chain, arc) + joined.surprisal - left.surprisal);
            let steps = before.steps + self.chain.steps(arc) + joined.steps - left.steps;
            (
                Ranked {
                    earlier,
                    sidetrack,
                    weight: f64::from_bits(weight_bits),
                    surprisal,
                    steps,
                },
                head,
            )
        };
        self.tests.push(test);
        let root = self.heaps.root(rejoins_at);
        self.offer_node(self.tests.len() as u32 - 1, root);
        Some(test)
    }

    /// Queues the tests that swap a candidate's last sidetrack for one of the next best.
    fn offer_alternatives(&mut self, &Candidate { earlier, sidetrack, node, .. }: &Candidate) {
        if let Some(node) = self.heaps.nodes.get(node as usize) {
            node.children.into_iter().for_each(|child| self.offer_node(earlier, child));
        }
        if let [this, next, ..] = self.heaps.sidetracks[sidetrack as usize..]
            && this.tail == next.tail
        {
            self.offer(earlier, sidetrack + 1, NONE);
        }
    }

    fn offer_node(&mut self, earlier: u32, node: u32) {
        if node != NONE {
            self.offer(earlier, self.heaps.nodes[node as usize].sidetrack, node);
        }
    }

    fn offer(&mut self, earlier: u32, sidetrack: u32, node: u32) {
        let weight =
            self.tests[earlier as usize].weight + self.heaps.sidetracks[sidetrack as usize].detour;
        self.queue.push(Reverse(Candidate {
            weight_bits: weight.to_bits(),
            earlier,
            sidetrack,
            node,
        }));
    }
}
