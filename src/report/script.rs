//! The text report on a script: how much it yields, and how crowded its combined tests get.

use std::fmt::Write;

use super::table::Table;
use super::words::{UNKNOWN, amount, count, figure, percent};
use super::{Layout, Parts};
use crate::escape::printable;
use crate::tgl::analysis::{Analysis, Combined, Crowd, Estimate, Gap, Named, Reason};

/// The summary, the crowds in the states, and the events.
pub fn text(analysis: &Analysis<'_>, parts: Parts, layout: Layout) -> String {
    let mut text = String::new();
    if parts.summary {
        let Analysis { tests, trajectories, steps, .. } = analysis;
        _ = writeln!(
            text,
            "{}: what one evaluation yields on average\n",
            printable(analysis.script)
        );
        for (name, estimate) in [("tests", tests), ("trajectories", trajectories), ("steps", steps)]
        {
            _ = writeln!(text, "  {name:<14}{}", show(estimate));
        }
    }
    if let Some(chance) = analysis.deadlock_at_most.filter(|_| parts.summary) {
        text += &deadlock(chance);
    }
    let simulated: Vec<_> = analysis
        .combined
        .iter()
        .filter(|combined| combined.simulated > 0 && (parts.summary || parts.states))
        .collect();
    for combined in simulated.iter().take(layout.rows) {
        text += &sentence(combined);
        if parts.states {
            text += &state_table(&combined.states, layout);
        }
    }
    if simulated.len() > layout.rows {
        _ = writeln!(
            text,
            "\n--rows all shows {}.",
            count(simulated.len() - layout.rows, "more element")
        );
    }
    if parts.events {
        text += &event_table(analysis, layout);
    }
    if !simulated.is_empty() || analysis.steps.interval.is_some() {
        text += "\nFigures with ± or ~ are simulated; ± gives the margin for 95% confidence.\n";
    }
    text.trim_start().to_owned()
}

/// Why some figures are missing.
pub fn gap(Gap { line, reason }: &Gap) -> String {
    let reason = match reason {
        Reason::TooLong => "its tests are too long to simulate within --max-steps",
        Reason::Unrepresentative => {
            "the simulation missed rare tests that weigh heavily; analyze those apart"
        }
        Reason::Replayed => {
            "its saved combined tests do not say when each trajectory got a channel"
        }
        Reason::Livelock => {
            "trajectories only go round until more tests start; give it more channels"
        }
    };
    format!("the element on line {line} has no simulated figures: {reason}")
}

fn deadlock(chance: f64) -> String {
    match chance < 1.0 {
        true => format!("\nThis assumes no deadlock. The simulation had none, and puts the chance below {}.\n", percent(chance)),
        false => "\nThis assumes no deadlock, which the simulation is too small to rule out; `mbt gen` will tell.\n".to_owned(),
    }
}

fn sentence(
    Combined { element, line, simulated, running, peak, stranded, .. }: &Combined<'_>,
) -> String {
    let mut text =
        format!("\nThe {element} on line {line}, from {}:\n", count(*simulated, "simulated test"));
    _ = writeln!(
        text,
        "  {} trajectories run at once, and {} at a test's peak.",
        show(running),
        show(peak)
    );
    if !stranded.exact {
        _ = writeln!(text, "  {} end stranded in a test.", show(stranded));
    }
    text
}

fn state_table(states: &[Crowd<'_>], layout: Layout) -> String {
    let table = Table {
        title: "Where they stand",
        names: &["model", "state"],
        figures: &["at once", "at the peak"],
    };
    let cells = |crowd: &Crowd<'_>| {
        [names(&crowd.standing), [show(&crowd.standing.estimate), show(&crowd.peak)]].concat()
    };
    table.render(states, |crowd| score(&crowd.standing), cells, layout)
}

fn event_table(analysis: &Analysis<'_>, layout: Layout) -> String {
    let table = Table {
        title: "What they do",
        names: &["model", "event"],
        figures: &["times", "of steps"],
    };
    let cells = |event: &Named<'_>| {
        let share = event
            .estimate
            .mean
            .get()
            .zip(analysis.steps.mean.get())
            .filter(|&(_, steps)| steps > 0.0);
        let about = if analysis.steps.exact { "" } else { "~" };
        let share = share.map_or(UNKNOWN.to_owned(), |(times, steps)| {
            format!("{about}{}", percent(times / steps))
        });
        [names(event), [show(&event.estimate), share]].concat()
    };
    table.render(&analysis.events, score, cells, layout)
}

fn names(named: &Named<'_>) -> [String; 2] {
    [named.model, named.name].map(|name| printable(name).into())
}

fn score(named: &Named<'_>) -> f64 {
    named.estimate.mean.get().unwrap_or(0.0)
}

/// A simulated mean has the decimals that give its margin two digits, but at most four digits.
fn show(estimate: &Estimate) -> String {
    let (Some(mean), Some(_)) = (estimate.mean.get(), estimate.interval) else {
        return figure(estimate.mean, amount);
    };
    let decimals_for = |digits: f64, value: f64| digits - 1.0 - value.log10().floor();
    let decimals = decimals_for(2.0, estimate.margin()).min(decimals_for(4.0, mean));
    // Rounded up, so that it is no claim of more precision.
    let margin = (estimate.margin() * 10_f64.powf(decimals)).ceil() / 10_f64.powf(decimals);
    match decimals as usize {
        decimals @ 1..=6 => format!("{mean:.decimals$} ± {margin:.decimals$}"),
        _ => format!("{} ± {}", amount(mean), amount(margin)),
    }
}
