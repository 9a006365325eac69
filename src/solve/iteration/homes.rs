//! A much-visited state in each part of a chain that walks are slow to leave.
//!
//! This is a heuristic. A poor choice makes iteration slow, but never wrong.

use crate::solve::Arcs;
use crate::solve::arcs::Link;

/// Each home costs a solve.
const MOST_HOMES: usize = 32;
/// The steps in which a walk is taken to spread over a well-mixed part.
const MIXING_STEPS: usize = 32;
/// The share of walks that stay behind at each step, so that a periodic chain mixes too.
const LAZINESS: f64 = 0.2;
/// A state is near a home if walks from the homes reach it with this share of an even spread.
const NEAR: f64 = 1e-3;

/// At least one state. It counts `passes` down.
pub fn homes(arcs: Arcs, passes: &mut usize) -> Vec<usize> {
    let states = arcs.states();
    let leaving = arcs.chances(|_, _| true);
    let link = |(arc, tail, head): (usize, usize, usize)| Link {
        tail: tail as u32,
        head: head as u32,
        weight: (1.0 - LAZINESS) * arcs.probabilities[arc] / leaving[tail],
    };
    let links: Vec<Link> = arcs.links().map(link).collect();

    let crowd = spread(&links, vec![1.0 / states as f64; states]);
    let mut from_homes = vec![0.0; states];
    let mut homes = Vec::new();
    loop {
        let remote = (0..states).filter(|&state| from_homes[state] <= NEAR * crowd[state]);
        let busiest = remote.max_by(|&one, &other| crowd[one].total_cmp(&crowd[other]));
        // Where walks do not gather, they do not linger either.
        let wanted = |&state: &usize| homes.is_empty() || crowd[state] * states as f64 > 1.5;
        let Some(home) = busiest.filter(wanted).filter(|home| !homes.contains(home)) else {
            return homes;
        };
        homes.push(home);
        *passes = passes.saturating_sub(MIXING_STEPS);
        if homes.len() == MOST_HOMES || *passes == 0 {
            return homes;
        }
        from_homes[home] += 1.0;
        from_homes = spread(&links, from_homes);
    }
}

/// Where walks are after some steps.
fn spread(links: &[Link], mut walks: Vec<f64>) -> Vec<f64> {
    for _ in 0..MIXING_STEPS {
        let mut next: Vec<f64> = walks.iter().map(|share| LAZINESS * share).collect();
        for link in links {
            next[link.head as usize] += link.weight * walks[link.tail as usize];
        }
        walks = next;
    }
    walks
}
