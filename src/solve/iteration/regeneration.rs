//! Chains whose exits are too rare for iteration, solved by way of a much-visited state.
//!
//! With the arcs into that state diverted, walks are short and iteration converges. A whole walk
//! is a first such piece and a geometric number of pieces from that state, which adds up without
//! subtraction. This is the Sherman-Morrison formula with a GTH denominator.

use std::iter::zip;

use super::preconditioner::Preconditioner;
use super::{LARGEST_ERROR, certificate};
use crate::solve::arcs::Side;
use crate::solve::order::Order;
use crate::solve::residual::Sum;
use crate::solve::{Arcs, ROUNDOFF, Solution};

/// The steps for which walks from everywhere are followed, to see where they gather.
const MIXING_STEPS: usize = 24;
/// Figures that are divided or magnified must be far above those that iteration drops.
const SMALLEST_CHANCE: f64 = 1e-100;

/// N b or b N with a proved error, or `None`. It counts `passes` down.
pub fn solve(
    arcs: Arcs,
    order: &Order,
    side: Side,
    given: &[f64],
    passes: &mut usize,
) -> Option<Solution> {
    let (states, home) = (arcs.states(), busiest(arcs));
    let divert = |(arc, &head): (usize, &u32)| {
        let arrives = head as usize == home && !arcs.out_of(home).contains(&arc);
        if arrives { states as u32 } else { head }
    };
    let heads: Vec<u32> = arcs.heads.iter().enumerate().map(divert).collect();
    let pieces = Arcs {
        heads: &heads,
        ..arcs
    };
    let preconditioner = Preconditioner::new(pieces, order);
    let mut solve =
        |side, given: &[f64]| certificate::solve(pieces, &preconditioner, side, given, passes);

    let arriving = arcs.chances(|_, head| head == home);
    let mut at_home = vec![0.0; states];
    at_home[home] = 1.0;
    let first = solve(side, given)?;
    let from_home = solve(Side::Visits, &at_home)?;
    let escape = dot(&from_home.values, &arcs.chances(|_, head| head == states));
    let (amount, repeated) = match side {
        Side::Totals => (first.values[home], &solve(side, &arriving)?),
        Side::Visits => (dot(&first.values, &arriving), &from_home),
    };

    // Each of the two sums of chances rounds at most once for each of a state's arcs.
    let degree = (0..states).map(|state| arcs.out_of(state).len()).max()?;
    let rounding = 2.0 * ROUNDOFF * (degree + 8) as f64;
    let error = 1.001 * (first.error + from_home.error + repeated.error + rounding);
    let repeats = amount / escape;
    let pairs = zip(&first.values, &repeated.values);
    let values: Vec<f64> = pairs.map(|(first, each)| first + repeats * each).collect();
    let largest = given.iter().copied().fold(0.0, f64::max);
    let in_range = escape >= SMALLEST_CHANCE
        && amount >= SMALLEST_CHANCE * largest
        && values.iter().all(|value| value.is_finite());
    (in_range && error <= LARGEST_ERROR).then_some(Solution { values, error })
}

/// The state that most walks are moving to after some steps.
fn busiest(arcs: Arcs) -> usize {
    let leaving = arcs.chances(|_, _| true);
    let mut walks = vec![1.0; arcs.states()];
    for _ in 0..MIXING_STEPS {
        // Those that stay behind keep a periodic chain from hiding its busy states.
        let mut next = walks.clone();
        arcs.links().for_each(|(arc, tail, head)| {
            next[head] += walks[tail] * arcs.probabilities[arc] / leaving[tail];
        });
        walks = next;
    }
    let busiest = (0..walks.len()).max_by(|&one, &other| walks[one].total_cmp(&walks[other]));
    busiest.unwrap_or_default()
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    let mut sum = Sum::default();
    zip(left, right).for_each(|(&left, &right)| sum.add_product(left, right));
    sum.value()
}
