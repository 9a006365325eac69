//! The derivative of the mean length by each arc's probability.
//!
//! It is the visits to the arc's state, times how much longer a test gets by that arc than by the
//! state's other arcs. Those keep their proportions, or share equally if they all have 0.

use super::Solved;
use super::figures::Figure;
use super::rounding::{ACCURACY, Approximate};
use super::totals::Totals;

#[derive(Clone, Copy)]
pub(super) struct Slope {
    pub by_probability: Figure,
    pub by_weight: Figure,
}

/// By the chain's arc. A state's only arc has 0, as does an arc that cannot be reached.
pub(super) fn of_length(
    solved: &Solved<'_>,
    lengths: &mut Totals<'_, impl Fn(usize) -> f64>,
) -> Vec<Slope> {
    let chain = solved.chain.chain;
    lengths.refine();
    let mut derivatives = Vec::new();
    for state in 0..chain.end() {
        let arcs = chain.arcs_from(state);
        let visited =
            solved.chain.number(state).filter(|&number| solved.visits.values[number] > 0.0);
        let Some(number) = visited.filter(|_| arcs.len() > 1) else {
            derivatives
                .extend(arcs.map(|_| Slope { by_probability: 0.0.into(), by_weight: 0.0.into() }));
            continue;
        };
        // Measured from the likeliest arc, so that the sum over the others of each arc is safe.
        let likeliest = solved.chain.likeliest_arc(number);
        let usual = solved.chain.origins[likeliest];
        let excess = |arc: u32| {
            let head = solved.chain.number(chain.head(arc)).unwrap_or(number);
            lengths.excess(
                (chain.steps(arc), head),
                (chain.steps(usual), solved.chain.head(likeliest)),
            )
        };
        let unusual = arcs.clone().filter(|&arc| arc != usual);
        let is_sure = unusual.clone().all(|arc| chain.probability(arc) == 0.0);
        let mut rest = Mean::default();
        unusual.clone().for_each(|arc| rest.add(chain.probability(arc), excess(arc)));

        derivatives.extend(arcs.map(|arc| {
            let mut others = rest;
            if arc != usual {
                others.add(chain.probability(usual), Approximate::default());
                others.add(-chain.probability(arc), excess(arc));
            } else if is_sure {
                unusual.clone().for_each(|arc| others.add(1.0, excess(arc)));
            }
            // The sum of the others has digits that 1 - p has lost.
            let rest = if arc == usual { rest.weight } else { others.weight };
            let (own, others) = (excess(arc), others.mean());
            let (value, error) = (own.value - others.value, own.error + others.error);
            // Near 0 no relative accuracy can be had, so there it is measured against one step.
            let is_known = error <= ACCURACY * value.abs().max(1.0);
            let value = if value.abs() <= error { 0.0 } else { value };
            let slope = is_known.then_some(solved.visits.values[number] * value);
            let by_weight = slope.map(|slope| slope * chain.probability(arc) * rest + 0.0);
            Slope { by_probability: slope.into(), by_weight: by_weight.into() }
        }));
    }
    derivatives
}

/// A weighted mean.
#[derive(Clone, Copy, Default)]
struct Mean {
    weight: f64,
    sum: Approximate,
}

impl Mean {
    fn add(&mut self, weight: f64, term: Approximate) {
        self.weight += weight;
        self.sum.value += weight * term.value;
        self.sum.error += weight.abs() * (term.error + 4.0 * f64::EPSILON * term.value.abs());
    }

    fn mean(&self) -> Approximate {
        Approximate { value: self.sum.value / self.weight, error: self.sum.error / self.weight }
    }
}
