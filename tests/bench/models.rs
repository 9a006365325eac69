//! Each command on models of several shapes and sizes.

use std::fmt::Write;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::program::Program;

const COMMANDS: [(&str, &str); 6] = [
    ("check", "check m.xml"),
    ("gen", "gen m.xml --seed 1"),
    ("weighted", "gen m.xml --method weighted"),
    ("coverage", "gen m.xml --method coverage"),
    ("analyze", "analyze m.xml"),
    ("analyze, JSON", "analyze m.xml --format json"),
];

/// The targets of a state's arcs. The number after the last state is the sink.
type Shape = fn(usize, usize, &mut Pcg64) -> Vec<usize>;

/// Pages in sections of 20, each with ways to its neighbours, its section, the home page and out.
fn site(state: usize, states: usize, rng: &mut Pcg64) -> Vec<usize> {
    let section = state - state % 20;
    let onward = if state == section {
        vec![2 * section + 20, 2 * section + 40, states]
    } else {
        vec![section, 0]
    };
    let near = [state + 1, section + rng.random_range(0..20)];
    near.into_iter().chain(onward).map(|to| to.min(states)).collect()
}

/// One long workflow, in which a stage may be skipped or the last one done again.
fn workflow(state: usize, states: usize, rng: &mut Pcg64) -> Vec<usize> {
    let other = if rng.random_bool(0.7) { state + 2 } else { state.saturating_sub(1) };
    vec![state + 1, other.min(states)]
}

pub fn table(program: &Program) {
    println!("\n| model | states | {} |", COMMANDS.map(|command| command.0).join(" | "));
    println!("| --- |{}", " ---: |".repeat(COMMANDS.len() + 1));
    let models: [(&str, Shape, usize); 5] = [
        ("site", site, 10),
        ("site", site, 10_000),
        ("site", site, 100_000),
        ("workflow", workflow, 100_000),
        ("workflow", workflow, 1_000_000),
    ];
    for (name, shape, states) in models {
        program.write("m.xml", &xml(shape, states));
        let times =
            COMMANDS.map(|(_, arguments)| format!("{:.1}", 1e3 * program.seconds(arguments)));
        println!("| {name} | {states} | {} |", times.join(" | "));
    }
}

fn xml(shape: Shape, states: usize) -> String {
    let (mut rng, mut text) =
        (Pcg64::seed_from_u64(1), format!("<Model sink=\"State {states}\">\n"));
    for state in 0..states {
        _ = writeln!(text, "<State name=\"State {state}\">");
        for (nth, to) in shape(state, states, &mut rng).into_iter().enumerate() {
            let (event, weight) =
                (nth + 5 * (state % 4), rng.random_range(1..10) + 10 * usize::from(nth == 0));
            _ = writeln!(
                text,
                "  <Arc event=\"event {event}\" to=\"State {to}\" weight=\"{weight}\"/>"
            );
        }
        text += "</State>\n";
    }
    text + "</Model>\n"
}
