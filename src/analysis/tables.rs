//! The way back from the solved chain to the states, arcs and events that the user drew.

use rayon::prelude::*;

use super::Solved;
use super::figures::{
    ArcFigures, EventFigures, Figure, FirstPassage, Moments, NamedArc, Sensitivity, StateFigures,
    Usage,
};
use super::occurrence::{self, Occurrence};
use super::sensitivity::Slope;
use super::transient::Transient;
use crate::chain::Chain;
use crate::graph::Groups;
use crate::model::ArcId;
use crate::number::coarse;

/// `details` is by solved state, and none if those figures are left out.
pub(super) fn states<'m>(
    chain: &'m Chain,
    solved: &Solved<'_>,
    details: Option<(&[Occurrence], &[Figure])>,
) -> Vec<StateFigures<'m>> {
    let drawn = || {
        (0..chain.states() as u32)
            .filter_map(|state| Some((chain.drawn_state(state)?, solved.chain.number(state))))
    };
    let visits = |number: Option<usize>| number.map_or(0.0, |number| solved.visits.values[number]);
    let all_visits: f64 = drawn().map(|(_, number)| visits(number)).sum();
    let figures = |(state, number): (u32, Option<usize>)| {
        let (occurrence, steps) = match (details, number) {
            (None, _) => (Occurrence::UNKNOWN, Figure::UNKNOWN),
            (_, None) => (Occurrence::never(), Figure::UNKNOWN),
            (Some((occurrences, passages)), Some(number)) => {
                (occurrences[number], passages[number])
            }
        };
        StateFigures {
            name: chain.model().states().get(state),
            stationary: visits(number) / all_visits,
            visits: Moments { mean: visits(number), variance: occurrence.variance },
            occurs: occurrence.chance,
            first_passage: FirstPassage {
                tests: occurrence.chance.get().map(f64::recip).into(),
                steps,
            },
        }
    };
    drawn().map(figures).collect()
}

/// `details` is by solved arc, and none if those figures are left out.
pub(super) fn arcs<'m>(
    chain: &'m Chain,
    solved: &Solved<'_>,
    details: Option<&[Occurrence]>,
    length: f64,
) -> Vec<ArcFigures<'m>> {
    let unused = usage(0.0, details.map_or(Occurrence::UNKNOWN, |_| Occurrence::never()), length);
    let figures = |(arc, drawn)| ArcFigures {
        arc: named(chain, arc, drawn),
        cost: chain.cost(arc),
        usage: unused,
        is_possible: false,
    };
    let mut arcs: Vec<ArcFigures<'m>> = chain.drawn_arcs().map(figures).collect();
    let is_visited = solved.chain.reachable_without(|_| false);
    for (tail, arc) in solved.chain.tails_and_arcs() {
        if let Some(drawn) = chain.drawn(solved.chain.origins[arc]) {
            let occurrence = details.map_or(Occurrence::UNKNOWN, |details| details[arc]);
            arcs[drawn as usize].is_possible = is_visited[tail];
            arcs[drawn as usize].usage = usage(solved.mean_visits(tail, arc), occurrence, length);
        }
    }
    arcs
}

pub(super) fn sensitivities<'m>(chain: &'m Chain, slopes: &[Slope]) -> Vec<Sensitivity<'m>> {
    let figures = |(arc, drawn)| {
        let Slope { by_probability: length, by_weight: length_by_weight } = slopes[arc as usize];
        Sensitivity { arc: named(chain, arc, drawn), length, length_by_weight }
    };
    chain.drawn_arcs().map(figures).collect()
}

/// The solved arcs of each event, and after them the silent ones.
pub(super) fn arcs_by_event(transient: &Transient<'_>) -> Groups {
    let (chain, model) = (transient.chain, transient.chain.model());
    let event = |&arc: &u32| {
        chain.drawn(arc).map_or(model.events().len() as u32, |arc| model.arc(arc).event)
    };
    Groups::new(model.events().len() + 1, transient.origins.iter().map(event))
}

/// Only the `detailed` most used events get a system of their own. An event with a single arc
/// needs none if that arc is in `of_arcs`.
pub(super) fn events<'m>(
    chain: &'m Chain,
    solved: &Solved<'_>,
    of_arcs: Option<&[Occurrence]>,
    detailed: usize,
    length: f64,
) -> Vec<EventFigures<'m>> {
    let groups = arcs_by_event(solved.chain);
    let of_each_arc: Vec<f64> =
        solved.chain.tails_and_arcs().map(|(tail, arc)| solved.mean_visits(tail, arc)).collect();
    let names = chain.model().events();
    let mean =
        |event| groups.of(event).iter().fold(0.0, |sum, &arc| sum + of_each_arc[arc as usize]);
    let means: Vec<f64> = (0..names.len() as u32).map(mean).collect();
    let mut ranked: Vec<usize> = (0..names.len()).collect();
    let share = |event: usize| coarse(means[event] / length);
    ranked.sort_by(|&a, &b| share(b).total_cmp(&share(a)));
    let mut is_detailed = vec![false; names.len()];
    ranked.iter().take(detailed).for_each(|&event| is_detailed[event] = true);

    let figures = |event: usize| {
        let occurrence = match (groups.of(event as u32), of_arcs) {
            (&[arc], Some(of_arcs)) => of_arcs[arc as usize],
            ([], _) if detailed > 0 || of_arcs.is_some() => Occurrence::never(),
            (arcs, _) if is_detailed[event] => occurrence::of_group(solved, arcs),
            _ => Occurrence::UNKNOWN,
        };
        EventFigures {
            name: names.get(event as u32),
            usage: usage(means[event], occurrence, length),
        }
    };
    match solved.is_worth_threads(detailed.min(names.len())) {
        true => (0..names.len()).into_par_iter().with_max_len(1).map(figures).collect(),
        false => (0..names.len()).map(figures).collect(),
    }
}

fn usage(mean: f64, occurrence: Occurrence, length: f64) -> Usage {
    Usage {
        occupancy: mean / length,
        visits: Moments { mean, variance: occurrence.variance },
        occurs: occurrence.chance,
    }
}

fn named(chain: &Chain, arc: u32, drawn: ArcId) -> NamedArc<'_> {
    let [from, event, to] = chain.model().arc_names(drawn);
    NamedArc { from, event, to, probability: chain.probability(arc) }
}
