//! The text report on a model: how long a test is, where use goes, and what is seldom reached.

use std::fmt::Write;

use super::Layout;
use super::table::Table;
use super::words::{UNKNOWN, amount, count, figure, measure, percent};
use crate::analysis::{
    Analysis, ArcFigures, EventFigures, Moments, NamedArc, Sensitivity, StateFigures, Usage,
};
use crate::escape::printable;

const ARC_NAMES: [&str; 3] = ["from", "event", "to"];
const USAGE: [&str; 3] = ["of steps", "per test", "in tests"];
/// The report says how many tests give this chance of taking an arc.
const CONFIDENCE: f64 = 0.95;
/// Smaller chances have underflowed, or may have.
const LEAST_CHANCE: f64 = 1e-250;
/// The relative change of a weight whose effect is shown.
const NUDGE: f64 = 0.01;

/// The tables that the analysis has, after its summary if that is wanted.
pub fn text(analysis: &Analysis<'_>, with_summary: bool, layout: Layout) -> String {
    let sections = [
        with_summary.then(|| summary(analysis)),
        analysis.states.as_deref().map(|states| state_table(states, layout)),
        analysis.events.as_deref().map(|events| event_table(events, layout)),
        analysis.arcs.as_deref().map(|arcs| arc_tables(arcs, layout)),
        analysis.sensitivity.as_deref().map(|arcs| sensitivity_table(arcs, layout)),
    ];
    let text: String = sections.into_iter().flatten().collect();
    text.trim_start().to_owned()
}

fn summary(analysis: &Analysis<'_>) -> String {
    let Analysis { size, length, cost, entropy, .. } = analysis;
    let profile =
        analysis.profile.map_or(String::new(), |name| format!(", profile {}", printable(name)));
    let sizes = [count(size.states, "state"), count(size.arcs, "arc"), count(size.events, "event")];
    let mut text = format!("{}{profile}: {}\n\n", printable(analysis.model), sizes.join(", "));
    let spread = |moments: &Moments| match moments.variance.get() {
        Some(0.0) => ", always".to_owned(),
        Some(variance) => format!(" on average (standard deviation {})", amount(variance.sqrt())),
        None => " on average".to_owned(),
    };
    _ = writeln!(text, "A test takes {}{}.", measure(length.mean, "step"), spread(length));
    if cost.mean != length.mean || cost.variance.get() != length.variance.get() {
        _ = writeln!(text, "It costs {}{}.", amount(cost.mean), spread(cost));
    }
    let variety = match entropy.trajectory.exp2() {
        1.0 => String::new(),
        tests @ ..1e9 => format!(", like a choice among {} equally likely tests", amount(tests)),
        _ => String::new(),
    };
    _ = writeln!(text, "Its entropy is {}{variety}.", measure(entropy.trajectory, "bit"));
    text + &analysis.arcs.as_deref().map(reach).unwrap_or_default()
}

/// How much random testing it takes to see the rarest arc.
fn reach(arcs: &[ArcFigures<'_>]) -> String {
    let possible = arcs.iter().filter(|arc| arc.is_possible);
    let rarest =
        possible.min_by(|a, b| a.usage.chance_at_most().total_cmp(&b.usage.chance_at_most()));
    let mut text = match rarest {
        Some(arc) if arc.usage.chance_at_most() < 1.0 => {
            format!(
                "A {:.0}% chance of taking its rarest arc needs {} random tests.\n",
                CONFIDENCE * 100.0,
                tests_needed(arc)
            )
        }
        _ => String::new(),
    };
    let never = arcs.iter().filter(|arc| !arc.is_possible).count();
    if never > 0 {
        _ = writeln!(text, "Random tests will never take {}.", count(never, "arc"));
    }
    text
}

fn state_table(states: &[StateFigures<'_>], layout: Layout) -> String {
    let table = Table {
        title: "Where use goes",
        names: &["state"],
        figures: &["of visits", "per test", "in tests", "first after"],
    };
    let cells = |state: &StateFigures<'_>| {
        let steps = figure(state.first_passage.steps, |steps| measure(steps, "step"));
        vec![
            printable(state.name).into(),
            percent(state.stationary),
            amount(state.visits.mean),
            figure(state.occurs, percent),
            steps,
        ]
    };
    table.render(states, |state| state.stationary, cells, layout)
}

fn event_table(events: &[EventFigures<'_>], layout: Layout) -> String {
    let table = Table { title: "What users do", names: &["event"], figures: &USAGE };
    let cells = |event: &EventFigures<'_>| {
        [&[printable(event.name).into()][..], &usage(&event.usage)].concat()
    };
    table.render(events, |event| event.usage.occupancy, cells, layout)
}

fn arc_tables(arcs: &[ArcFigures<'_>], layout: Layout) -> String {
    let rare = Table {
        title: "What random tests reach least",
        names: &ARC_NAMES,
        figures: &["in tests", "tests for 95%"],
    };
    let rare_cells = |arc: &ArcFigures<'_>| {
        let share = match arc.usage.occurs.get() {
            _ if !arc.is_possible => percent(0.0),
            _ if arc.usage.chance_at_most() < LEAST_CHANCE => format!("<{}", percent(LEAST_CHANCE)),
            Some(chance) => percent(chance),
            None => format!("≤{}", percent(arc.usage.chance_at_most())),
        };
        [&names(&arc.arc)[..], &[share, tests_needed(arc)]].concat()
    };
    let busy = Table { title: "The busiest arcs", names: &ARC_NAMES, figures: &USAGE };
    let busy_cells = |arc: &ArcFigures<'_>| [names(&arc.arc), usage(&arc.usage)].concat();
    rare.render(
        arcs,
        |arc| if arc.is_possible { -arc.usage.chance_at_most() } else { 1.0 },
        rare_cells,
        layout,
    ) + &busy.render(arcs, |arc| arc.usage.occupancy, busy_cells, layout)
}

fn sensitivity_table(arcs: &[Sensitivity<'_>], layout: Layout) -> String {
    let title = "Which probabilities matter to the mean length";
    let table =
        Table { title, names: &ARC_NAMES, figures: &["probability", "slope", "weight +1%"] };
    let effect = |arc: &Sensitivity<'_>| arc.length_by_weight.get().map(|slope| slope * NUDGE);
    let cells = |arc: &Sensitivity<'_>| {
        let signed =
            |value: f64| format!("{}{}", if value > 0.0 { "+" } else { "" }, amount(value));
        let effect =
            effect(arc).map_or(UNKNOWN.to_owned(), |steps| format!("{} steps", signed(steps)));
        [names(&arc.arc), [percent(arc.arc.probability), figure(arc.length, signed), effect]]
            .concat()
    };
    table.render(arcs, |arc| effect(arc).map_or(-1.0, f64::abs), cells, layout)
}

fn names(arc: &NamedArc<'_>) -> [String; 3] {
    [arc.from, arc.event, arc.to].map(|name| printable(name).into())
}

fn usage(usage: &Usage) -> [String; 3] {
    [percent(usage.occupancy), amount(usage.visits.mean), figure(usage.occurs, percent)]
}

fn tests_needed(arc: &ArcFigures<'_>) -> String {
    match arc.usage.occurs.get() {
        _ if !arc.is_possible => "never".to_owned(),
        _ if arc.usage.chance_at_most() < LEAST_CHANCE => {
            format!(">{}", amount(1.0 / LEAST_CHANCE))
        }
        Some(_) => amount(arc.usage.tests_for(CONFIDENCE)),
        None => format!("≥{}", amount(arc.usage.tests_for(CONFIDENCE))),
    }
}
