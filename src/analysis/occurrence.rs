//! For each state and arc, the chance that a test holds it and the variance of its visits.

use super::figures::Figure;
use super::milestones::Milestones;
use super::rounding::Approximate;
use super::totals::Totals;
use super::{Allowance, Solved};
use crate::solve::Returns;

/// The chance of what is not certain, however near it comes.
const ALMOST: f64 = 1.0_f64.next_down();

#[derive(Clone, Copy)]
pub(super) struct Occurrence {
    pub chance: Figure,
    pub variance: Figure,
}

impl Occurrence {
    pub const UNKNOWN: Self = Self { chance: Figure::UNKNOWN, variance: Figure::UNKNOWN };

    pub fn never() -> Self {
        Self { chance: 0.0.into(), variance: 0.0.into() }
    }

    /// Of something with `mean` visits, and `repeats` more of them after each one.
    fn new(mean: f64, repeats: f64, is_certain: bool, error: f64) -> Self {
        let chance = if is_certain { 1.0 } else { (mean / (1.0 + repeats)).min(ALMOST) };
        let missed = if is_certain {
            Approximate::default()
        } else {
            Approximate::difference(1.0, chance, error / 2.0)
        };
        let spread = Approximate {
            value: repeats + (1.0 + repeats) * missed.value,
            error: (1.0 + repeats) * missed.error,
        };
        Self {
            chance: chance.into(),
            variance: spread.accurate().map(|spread| mean * spread).into(),
        }
    }
}

pub(super) fn of_states(
    solved: &Solved<'_>,
    returns: &Returns,
    milestones: &Milestones,
    allowance: &mut Allowance,
) -> Vec<Occurrence> {
    let (chain, error) = (solved.chain, solved.visits.error + returns.error);
    let repeats = chain.means(|arc| returns.to_tail[arc]);
    let of_state = |state: usize| {
        let found = Occurrence::new(
            solved.visits.values[state],
            repeats[state],
            milestones.is_certain_state[state],
            error,
        );
        mend(found, chain.arcs_from(state), solved, allowance)
    };
    (0..chain.states()).map(of_state).collect()
}

pub(super) fn of_arcs(
    solved: &Solved<'_>,
    returns: &Returns,
    milestones: &Milestones,
    allowance: &mut Allowance,
) -> Vec<Occurrence> {
    let error = solved.visits.error + returns.error;
    let of_arc = |(tail, arc): (usize, usize)| {
        let p = solved.chain.probabilities[arc];
        let found = Occurrence::new(
            solved.visits.values[tail] * p,
            p * returns.to_tail[arc],
            milestones.is_certain_arc[arc],
            error,
        );
        mend(found, arc..arc + 1, solved, allowance)
    };
    solved.chain.tails_and_arcs().map(of_arc).collect()
}

/// Of any set of arcs, in rising order. It takes a system of its own.
pub(super) fn of_group(solved: &Solved<'_>, arcs: &[u32]) -> Occurrence {
    let chain = solved.chain;
    let mut is_member = vec![false; chain.arcs()];
    arcs.iter().for_each(|&arc| is_member[arc as usize] = true);
    let count = |arc: usize| f64::from(u8::from(is_member[arc]));
    let chance = if chain.reachable_without(|arc| is_member[arc])[chain.states()] {
        // With the arcs leading out of the chain, a test takes at most one.
        let first_times = solved.solver.system(arcs).totals(&chain.means(count));
        first_times.ok().map(|found| found.values[chain.start].min(ALMOST))
    } else {
        Some(1.0)
    };
    Occurrence {
        chance: chance.into(),
        variance: if solved.wants_variances { variance(solved, count) } else { Figure::UNKNOWN },
    }
}

/// What is nearly, but not quite, taken exactly once needs a solve of its own for its variance.
fn mend(
    found: Occurrence,
    arcs: std::ops::Range<usize>,
    solved: &Solved<'_>,
    allowance: &mut Allowance,
) -> Occurrence {
    if found.variance.get().is_some()
        || !solved.wants_variances
        || !allowance.spend(3.0 * solved.solver.effort().solve)
    {
        return found;
    }
    Occurrence {
        variance: variance(solved, |arc| f64::from(u8::from(arcs.contains(&arc)))),
        ..found
    }
}

fn variance(solved: &Solved<'_>, amount: impl Fn(usize) -> f64) -> Figure {
    Totals::new(solved.chain, solved.system, amount)
        .ok()
        .and_then(|mut totals| totals.variance(solved.visits))
        .into()
}
