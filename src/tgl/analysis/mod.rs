//! What one evaluation of a script yields on average.
//!
//! The numbers of tests, trajectories, steps and events follow exactly from the script's
//! structure. Only a `Sync` makes the last two depend on how trajectories meet, and only there are
//! they simulated. How many trajectories run at once always is.

mod estimate;
mod numbering;
mod simulate;
mod structure;

use serde::Serialize;

pub use estimate::Estimate;
use numbering::Numbering;
use simulate::Simulation;
use structure::Structure;

use super::Plan;
use crate::analysis::Unsolved;
use crate::model::Model;
use crate::random::Key;

/// The means for one evaluation of a whole script. This is also its JSON form.
#[derive(Debug, Serialize)]
pub struct Analysis<'p> {
    /// The script's name.
    pub script: &'p str,
    /// Of the simulations.
    pub seed: u64,
    /// The tests that come out.
    pub tests: Estimate,
    /// The tests of single models in them.
    pub trajectories: Estimate,
    /// The steps of all tests.
    pub steps: Estimate,
    /// How often each event of each model occurs.
    pub events: Vec<Named<'p>>,
    /// One for each outermost element that combines tests.
    pub combined: Vec<Combined<'p>>,
}

/// A figure about one event or state.
#[derive(Debug, Serialize)]
pub struct Named<'p> {
    /// The name of its model.
    pub model: &'p str,
    /// Its own name.
    pub name: &'p str,
    /// The figure.
    #[serde(flatten)]
    pub estimate: Estimate,
}

/// The tests of one element that combines tests. Each figure is the mean over those tests.
#[derive(Debug, Serialize)]
pub struct Combined<'p> {
    /// Which element it is.
    pub element: &'static str,
    /// Where it stands in the script.
    pub line: usize,
    /// How many of its tests were simulated. It is 0 if they are too long for the limit on steps.
    pub simulated: u64,
    /// The trajectories that run at once, on average over a test's steps.
    pub running: Estimate,
    /// The most that run at once in a test.
    pub peak: Estimate,
    /// The trajectories that end stranded in a test.
    pub stranded: Estimate,
    /// For each state that is not a sink, how many stand in it at once.
    pub states: Vec<Crowd<'p>>,
}

/// How many trajectories stand in one state at once.
#[derive(Debug, Serialize)]
pub struct Crowd<'p> {
    /// On average over a test's steps.
    #[serde(flatten)]
    pub standing: Named<'p>,
    /// The most in a test.
    pub peak: Estimate,
}

/// Why a script cannot be analysed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The means of this model cannot be found.
    #[error("cannot analyze `{0}`")]
    Model(String, #[source] Unsolved),
    /// The element on this line deadlocked in a simulation, or went past a limit.
    #[error("a simulated test of the element on line {0}")]
    Simulation(usize, #[source] super::Error),
}

/// Analyses a plan. The same seed gives the same figures.
///
/// # Errors
///
/// If a model cannot be solved, or a simulated test cannot be made.
pub fn analyze(plan: &Plan, seed: u64) -> Result<Analysis<'_>, Error> {
    let (events, states) =
        (Numbering::new(plan, Model::events), Numbering::new(plan, Model::states));
    let structure = Structure::new(plan, &events)?;

    let exact = Estimate::exact;
    let (mut steps, mut of_events) = (
        exact(structure.events.iter().sum()),
        structure.events.iter().copied().map(exact).collect::<Vec<_>>(),
    );
    let mut combined = Vec::new();
    for part in &structure.parts {
        let simulation = simulate::run(
            plan,
            part,
            Key::new(seed).child(part.mix.scope as u64),
            &events,
            &states,
        )?;
        if part.is_floor {
            steps = steps.plus(simulation.steps.estimate(simulation.size), part.tests);
            for event in events.of_chains(&part.chains) {
                of_events[event] = of_events[event]
                    .plus(simulation.events[event].estimate(simulation.size), part.tests);
            }
        }
        if part.is_outermost {
            combined.push(crowding(part, &simulation, &states));
        }
    }
    Ok(Analysis {
        script: plan.script().name(),
        seed,
        tests: exact(structure.tests),
        trajectories: exact(structure.trajectories),
        steps,
        events: of_events
            .into_iter()
            .enumerate()
            .map(|(event, estimate)| events.named(event, estimate))
            .collect(),
        combined,
    })
}

fn crowding<'p>(
    part: &structure::Part<'p>,
    simulation: &Simulation,
    states: &Numbering<'p>,
) -> Combined<'p> {
    let size = simulation.size;
    let crowd = |state: usize| Crowd {
        standing: states.named(state, simulation.standing[state].estimate(size)),
        peak: simulation.crowds[state].estimate(size),
    };
    let is_passed = |&state: &usize| !states.model(state).0.is_sink(states.model(state).1);
    Combined {
        element: part.mix.kind.name(),
        line: part.mix.line,
        simulated: size.tests,
        running: simulation.running.estimate(size),
        peak: simulation.peak.estimate(size),
        stranded: if part.can_strand {
            simulation.stranded.estimate(size)
        } else {
            Estimate::exact(0.0)
        },
        states: states.of_chains(&part.chains).filter(is_passed).map(crowd).collect(),
    }
}
