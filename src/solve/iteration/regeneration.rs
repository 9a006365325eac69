//! Chains whose exits, or whose arcs between well-mixed parts, are too rare for iteration.
//!
//! With the arcs into a few much-visited *homes* diverted, a walk falls into short *pieces*, on
//! which iteration converges. Where the pieces from each home end defines a small chain on the
//! homes alone (Meyer's stochastic complement), which elimination solves however stiff it is.
//! Nothing is subtracted, so the relative errors of the steps simply add up.

use std::sync::Arc;

use super::LARGEST_ERROR;
use super::certificate::Prover;
use super::homes::homes;
use super::preconditioner::Preconditioner;
use crate::solve::arcs::Side;
use crate::solve::order::Order;
use crate::solve::residual::worst;
use crate::solve::{Arcs, Need, ROUNDOFF, Solution, Solver};
use crate::sum::Sum;

/// The error of a piece counts many times over.
const SMALL_ERROR: f64 = 1e-13;
/// A value under this share of the largest given one suggests that others were dropped as
/// underflow, and the chain on the homes could magnify them.
const NEAR_UNDERFLOW: f64 = 1e-200;

/// An arc that ends a piece.
struct Ending {
    tail: usize,
    /// The number of the home that it enters, or the number of homes if it leaves the chain.
    home: usize,
    probability: f64,
}

/// N b or b N with a proved error, or `None` if that takes more than `passes`.
pub fn solve(
    arcs: Arcs,
    order: &Arc<Order>,
    side: Side,
    given: &[f64],
    mut passes: usize,
) -> Option<Solution> {
    let homes = homes(arcs, &mut passes);
    let (heads, endings) = cut(arcs, &homes);
    let pieces = Arcs { heads: &heads, ..arcs };
    let mut prover = Prover {
        arcs: pieces,
        preconditioner: &Preconditioner::new(pieces, order),
        small_error: SMALL_ERROR,
        passes,
    };
    let mut solve = |side, given: &[f64]| {
        let floor = NEAR_UNDERFLOW * worst(given.iter().copied());
        let in_range = |found: &Solution| found.values.iter().all(|&x| x == 0.0 || x > floor);
        prover.solve(side, given).filter(in_range)
    };

    let mut complement = Complement::default();
    for &home in &homes {
        let mut start = vec![0.0; given.len()];
        start[home] = 1.0;
        let visits = solve(Side::Visits, &start)?;
        complement.add_state(&arrivals(&endings, homes.len(), &visits.values), visits.error);
    }

    let first = solve(side, given)?;
    let given_at_homes = match side {
        Side::Totals => homes.iter().map(|&home| first.values[home]).collect(),
        Side::Visits => arrivals(&endings, homes.len(), &first.values),
    };
    let at_homes = complement.solve(side, &given_at_homes[..homes.len()])?;

    // One more solve gives the first piece and all that follow it.
    let mut sums: Vec<Sum> = given.iter().copied().map(Sum::from).collect();
    match side {
        Side::Totals => {
            for ending in endings.iter().filter(|ending| ending.home < homes.len()) {
                sums[ending.tail].add_product(ending.probability, at_homes.values[ending.home]);
            }
        }
        Side::Visits => {
            let starts = homes.iter().zip(&at_homes.values);
            starts.for_each(|(&home, &count)| sums[home].add(count));
        }
    }
    let whole = solve(side, &sums.into_iter().map(Sum::value).collect::<Vec<_>>())?;
    // The factor covers products of errors.
    let error = 1.001 * (first.error + at_homes.error + whole.error + 8.0 * ROUNDOFF);
    (error <= LARGEST_ERROR).then_some(Solution { error, ..whole })
}

/// The heads with the arcs into homes diverted, and all the arcs that then leave the chain.
fn cut(arcs: Arcs, homes: &[usize]) -> (Vec<u32>, Vec<Ending>) {
    let mut numbers = vec![None; arcs.states() + 1];
    for (number, &home) in homes.iter().chain([&arcs.states()]).enumerate() {
        numbers[home] = Some(number);
    }
    let (mut heads, mut endings) = (arcs.heads.to_vec(), Vec::new());
    for tail in 0..arcs.states() {
        for arc in arcs.out_of(tail) {
            let head = heads[arc] as usize;
            if let Some(home) = numbers[head].filter(|_| head != tail) {
                heads[arc] = arcs.states() as u32;
                endings.push(Ending { tail, home, probability: arcs.probabilities[arc] });
            }
        }
    }
    (heads, endings)
}

/// The pieces that end at each home, and then those that leave the chain, given their visits.
fn arrivals(endings: &[Ending], homes: usize, visits: &[f64]) -> Vec<f64> {
    let mut sums = vec![Sum::default(); homes + 1];
    for ending in endings {
        sums[ending.home].add_product(ending.probability, visits[ending.tail]);
    }
    sums.into_iter().map(Sum::value).collect()
}

/// The chain on the homes.
#[derive(Default)]
struct Complement {
    last_arcs: Vec<u32>,
    heads: Vec<u32>,
    probabilities: Vec<f64>,
    /// The sum over the states of the relative error of their probabilities.
    error: f64,
}

impl Complement {
    fn add_state(&mut self, chances: &[f64], error: f64) {
        for (head, &chance) in (0..).zip(chances).filter(|(_, chance)| **chance > 0.0) {
            self.heads.push(head);
            self.probabilities.push(chance);
        }
        self.last_arcs.push(self.heads.len() as u32);
        self.error += error + 2.0 * ROUNDOFF;
    }

    fn solve(&self, side: Side, given: &[f64]) -> Option<Solution> {
        let arcs = Arcs {
            first_arc: &[&[0], &self.last_arcs[..]].concat(),
            heads: &self.heads,
            probabilities: &self.probabilities,
        };
        let solver = Solver::new(arcs, Need::Solves);
        let found = solver.system(&[]).solve(side, given).ok()?;
        // By the matrix-tree theorem an entry of N is a ratio of sums of products, each with at
        // most one probability from each state. Elimination adds a cubic term (O'Cinneide).
        let error = 2.0 * self.error + 2.0 * ROUNDOFF * (given.len() as f64 + 2.0).powi(3);
        Some(Solution { error, ..found })
    }
}
