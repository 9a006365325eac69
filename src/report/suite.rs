//! What ranking or coverage achieved, and where it fell short.

use std::fmt::Write;

use super::words::{count, grouped, percent};
use crate::escape::{self, printable};
use crate::generate::{Coverage, Ranking, Supply};
use crate::model::Model;
use crate::number::plain;
use crate::record::Written;
use crate::tgl::{Generator, Plan};

const MOST_ARCS_LISTED: usize = 50;

/// A line or more on one of a plan's generators. Random walks need none.
pub fn summary(plan: &Plan, generator: &Generator) -> Option<String> {
    let model = plan.chains()[generator.chain].model();
    let text = match &generator.supply {
        Supply::Random => return None,
        Supply::Weighted(ranking) => of_ranking(ranking),
        Supply::Coverage(coverage) => of_coverage(coverage, model),
    };
    Some(format!("{}: {text}", printable(model.name())))
}

/// How much was written, where the other lines would not tell.
pub fn written(Written { tests, steps, stranded, .. }: Written) -> String {
    let stranded = match stranded {
        0 => String::new(),
        1 => "; 1 trajectory ended stranded".to_owned(),
        _ => format!("; {} trajectories ended stranded", grouped(stranded)),
    };
    format!("wrote {} with {}{stranded}", count(tests, "test"), count(steps, "step"))
}

fn of_ranking(ranking: &Ranking) -> String {
    let tests = count(ranking.tests(), "test");
    // Some use is left, however near the sum has come to 1.
    let share = match ranking.mass() {
        _ if ranking.is_complete() => return format!("all use is in {tests}; there are no more"),
        ..1e-300 if ranking.tests() > 0 => "less than 1e-298%".to_owned(),
        mass => percent(mass.min(1.0 - f64::EPSILON)),
    };
    let held = format!("{share} of all use is in the best {tests}");
    match ranking.missed_mass() {
        Some(mass) => format!(
            "only {held}, short of {}; ask for less, or allow more with -n or --max-tests",
            percent(mass)
        ),
        None => held,
    }
}

fn of_coverage(coverage: &Coverage, model: &Model) -> String {
    let (arcs, missed) = (model.arcs().len(), coverage.unreachable());
    let extent = match missed.len() {
        0 => "every arc".to_owned(),
        missed => format!("only {} of {}", arcs - missed, count(arcs, "arc")),
    };
    let proof = match coverage.lower_bound() {
        Some(bound) => format!("none costs less than {}", plain(bound)),
        None => "the least possible".to_owned(),
    };
    let (tests, steps) = (count(coverage.tests(), "test"), count(coverage.steps(), "step"));
    let mut text = format!(
        "a suite of {tests} with {steps} covers {extent}, at a cost of {} ({proof})",
        plain(coverage.cost())
    );
    if !missed.is_empty() {
        text += "\nThese cannot be reached from the source:";
    }
    for [from, event, _] in missed.iter().take(MOST_ARCS_LISTED).map(|&arc| model.arc_names(arc)) {
        _ = write!(text, "\n  {}.{}", escape::state(from), escape::event(event));
    }
    if missed.len() > MOST_ARCS_LISTED {
        _ = write!(text, "\n  and {} more", missed.len() - MOST_ARCS_LISTED);
    }
    text
}
