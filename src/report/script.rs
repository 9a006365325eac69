//! The text report on a script: how much it yields, and how crowded its combined tests get.

use std::fmt::Write;

use super::table::Table;
use super::words::{UNKNOWN, amount, count, figure, percent};
use super::{Layout, Parts};
use crate::escape::printable;
use crate::tgl::analysis::{Analysis, Combined, Crowd, Estimate, Named};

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
    for combined in
        analysis.combined.iter().filter(|_| parts.summary || parts.states).take(layout.rows)
    {
        text += &sentence(combined);
        if parts.states && combined.simulated > 0 {
            text += &state_table(&combined.states, layout);
        }
    }
    if parts.events {
        text += &event_table(analysis, layout);
    }
    if text.contains('±') {
        text += "\nA figure with ± is simulated, and the margin is for 95% confidence. Others are exact.\n";
    }
    text.trim_start().to_owned()
}

fn sentence(
    Combined { element, line, simulated, running, peak, stranded, .. }: &Combined<'_>,
) -> String {
    if *simulated == 0 {
        return format!(
            "\nThe {element} on line {line} is too long to simulate within --max-steps.\n"
        );
    }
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
