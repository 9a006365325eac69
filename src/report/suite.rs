//! What ranking or coverage achieved, and where it fell short.

use std::fmt::Write;

use super::words::{count, percent};
use crate::generate::{Coverage, Ranking, Supply};
use crate::model::Model;
use crate::number::plain;
use crate::record::{printable, step_line};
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

fn of_ranking(ranking: &Ranking) -> String {
    let tests = count(ranking.tests(), "test");
    if ranking.is_complete() {
        return format!("all use is in {tests}; there are no more");
    }
    // Some use is left, however near the sum has come to 1.
    let held = format!(
        "{} of all use is in {tests}",
        percent(ranking.mass().clamp(f64::MIN_POSITIVE, 1.0 - f64::EPSILON))
    );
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
        0 => "every arc is".to_owned(),
        missed => format!("only {} of {} can be", arcs - missed, count(arcs, "arc")),
    };
    let proof = match coverage.lower_bound() {
        Some(bound) => format!("no suite costs less than {}", plain(bound)),
        None => "the least possible".to_owned(),
    };
    let (tests, steps) = (count(coverage.tests(), "test"), count(coverage.steps(), "step"));
    let mut text = format!(
        "{extent} covered, in {tests} with {steps}, at a cost of {} ({proof})",
        plain(coverage.cost())
    );
    if !missed.is_empty() {
        text += "\nThese cannot be reached from the source:";
        missed
            .iter()
            .take(MOST_ARCS_LISTED)
            .for_each(|&arc| _ = write!(text, "\n  {}", step_line(model, arc)));
    }
    if missed.len() > MOST_ARCS_LISTED {
        _ = write!(text, "\n  and {} more", missed.len() - MOST_ARCS_LISTED);
    }
    text
}
