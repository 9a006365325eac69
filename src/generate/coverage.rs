//! The cheapest suite that takes every arc: the directed Chinese postman problem.
//!
//! One more arc closes the chain, from its end to its start. A minimum-cost flow says which arcs
//! to repeat so that each state is left as often as it is entered. An Euler trail then takes them
//! all, and each use of the closing arc starts a new test.

use super::flow::{Network, cheapest_flow, largest_cost};
use super::{Error, euler, whole_costs};
use crate::Limits;
use crate::chain::Chain;
use crate::model::ArcId;

/// A suite of least total cost that takes every arc that can be reached; of those, one with the
/// fewest tests.
#[derive(Debug)]
pub struct Coverage {
    /// The steps of all tests, end to end.
    arcs: Vec<ArcId>,
    /// Test `i` is `arcs[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<usize>,
    cost: f64,
    lower_bound: Option<f64>,
    unreachable: Vec<ArcId>,
}

/// The reachable part of a chain, with the closing arc last.
struct Closed {
    first_arc: Vec<u32>,
    heads: Vec<u32>,
    /// The chain's arc behind each but the closing one.
    arcs: Vec<u32>,
    /// How many more arcs that must be taken enter each state than leave it.
    surplus: Vec<i64>,
    unreachable: Vec<ArcId>,
}

impl Closed {
    fn new(chain: &Chain) -> Self {
        let (mut first_arc, mut arcs, mut unreachable) = (vec![0], Vec::new(), Vec::new());
        let mut surplus = vec![0; chain.states()];
        for (state, is_reachable) in (0..chain.end()).zip(chain.reachable()) {
            if is_reachable {
                arcs.extend(chain.arcs_from(state));
                for arc in chain.arcs_from(state).filter(|&arc| chain.drawn(arc).is_some()) {
                    surplus[state as usize] -= 1;
                    surplus[chain.head(arc) as usize] += 1;
                }
            } else {
                unreachable.extend(chain.arcs_from(state).filter_map(|arc| chain.drawn(arc)));
            }
            first_arc.push(arcs.len() as u32);
        }
        first_arc.push(arcs.len() as u32 + 1);
        let heads = arcs.iter().map(|&arc| chain.head(arc)).chain([chain.start()]).collect();
        Self { first_arc, heads, arcs, surplus, unreachable }
    }
}

/// What the flow pays for a unit of cost, for a test and for a step. A cycle has at most one
/// closing arc and one arc from each state, so each of these only breaks ties of those before it.
struct Prices {
    cost: u128,
    test: u128,
    step: u128,
}

impl Prices {
    fn new(chain: &Chain, arcs: &[u32]) -> Self {
        // Free steps could be repeated without end. Otherwise small prices make a faster flow.
        let is_free = |&arc: &u32| chain.drawn(arc).is_some() && chain.cost(arc) == 0.0;
        let step = u128::from(arcs.iter().any(is_free));
        let test = 1 + step * chain.states() as u128;
        Self { cost: 2 * test, test, step }
    }
}

impl Coverage {
    pub(super) fn new(chain: &Chain, limits: &Limits) -> Result<Self, Error> {
        let Closed { first_arc, heads, arcs, surplus, unreachable } = Closed::new(chain);
        let costs: Vec<f64> = arcs.iter().map(|&arc| chain.cost(arc)).collect();
        let prices = Prices::new(chain, &arcs);
        let whole = whole_costs::scale(&costs, largest_cost(chain.states()) / prices.cost - 1);
        let price = |cost: &u128| cost * prices.cost + prices.step;
        let priced: Vec<u128> = whole.costs.iter().map(price).chain([prices.test]).collect();
        let network =
            Network { first_arc: &first_arc, heads: &heads, costs: &priced, supplies: &surplus };
        let mut uses = cheapest_flow(&network);

        let mut steps = 0_u64;
        for (uses, _) in uses.iter_mut().zip(&arcs).filter(|&(_, &arc)| chain.drawn(arc).is_some())
        {
            *uses += 1;
            steps = steps.saturating_add(*uses);
        }
        if steps > limits.steps {
            return Err(Error::LongSuite(
                chain.model().name().to_owned(),
                steps as f64,
                limits.steps,
            ));
        }
        let cost: f64 = costs.iter().zip(&uses).map(|(cost, &uses)| cost * uses as f64).sum();
        if cost.is_infinite() {
            return Err(Error::HugeCost(chain.model().name().to_owned()));
        }
        let rounded_down = |unit| {
            whole
                .costs
                .iter()
                .zip(&uses)
                .map(|(&cost, &uses)| cost as f64 * unit * uses as f64)
                .sum()
        };
        let lower_bound = whole.inexact_unit.map(rounded_down);

        // The last test does not return.
        uses[arcs.len()] -= 1;
        let (mut taken, mut bounds) = (Vec::with_capacity(steps as usize), vec![0]);
        euler::trail(&first_arc, &heads, &uses, (chain.start(), chain.end()), |arc| {
            match arcs.get(arc as usize) {
                Some(&arc) => taken.extend(chain.drawn(arc)),
                None => bounds.push(taken.len()),
            }
        });
        bounds.push(taken.len());
        Ok(Self { arcs: taken, bounds, cost, lower_bound, unreachable })
    }

    /// How many tests there are.
    pub fn tests(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The steps of all tests together.
    pub fn steps(&self) -> u64 {
        self.arcs.len() as u64
    }

    /// The cost of all tests together.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// What any suite must cost, if this one is not proven to be the cheapest. That happens only
    /// when costs are too many orders of magnitude apart to be compared exactly.
    pub fn lower_bound(&self) -> Option<f64> {
        self.lower_bound
    }

    /// The arcs that are not covered, because the source does not lead to them.
    pub fn unreachable(&self) -> &[ArcId] {
        &self.unreachable
    }

    pub(super) fn test(&self, index: usize) -> &[ArcId] {
        &self.arcs[self.bounds[index]..self.bounds[index + 1]]
    }
}
