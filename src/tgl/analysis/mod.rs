//! What one evaluation of a script yields on average.
//!
//! The numbers of tests, trajectories, steps and events follow exactly from the script's
//! structure. Only a `Sync` makes the last two depend on how trajectories meet, and only for
//! the models that it concerns are they simulated. How many trajectories run at once always is.

mod estimate;
mod numbering;
mod sampling;
mod simulate;
mod structure;

use serde::Serialize;

pub use estimate::Estimate;
use numbering::Numbering;
use sampling::Sampler;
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
    /// The figures assume no deadlock. If one is possible: with 95% confidence, its chance in one
    /// evaluation is no more than this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadlock_at_most: Option<f64>,
    /// Why figures are unknown, if any are.
    pub gaps: Vec<Gap>,
}

/// An element whose simulation gives no figures.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Gap {
    /// Where it stands in the script.
    pub line: usize,
    /// Why.
    pub reason: Reason,
}

/// Why a simulation gives no figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// Enough tests would pass the limit on steps.
    TooLong,
    /// The sample lacks rare trajectories that the script is known to have.
    Unrepresentative,
    /// It holds saved combined tests, which do not say when a trajectory got its channel.
    Replayed,
    /// Trajectories went round until they were stopped, so their steps are not their models' doing.
    Livelock,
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
    /// How many of its tests were simulated. It is 0 if there is a [`Gap`].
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
    /// The script's counts multiply to more than a float holds.
    #[error("the script yields more than 1e308 tests or steps; lower its counts")]
    Overflow,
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
    let (mut combined, mut gaps, mut deadlock_at_most) = (Vec::new(), Vec::new(), None);
    let sampler = Sampler {
        plan,
        events: &events,
        states: &states,
        share: 1.0 / structure.parts.len() as f64,
    };
    for part in &structure.parts {
        let simulation = sampler
            .sample(part, Key::new(seed).child(part.mix.scope as u64))?
            .unwrap_or_else(|reason| {
                gaps.push(Gap { line: part.mix.line, reason });
                Simulation::new(plan, &events, &states)
            });
        let size = simulation.size;
        if part.is_floor && !part.content.involved.is_empty() {
            steps = steps.plus(simulation.involved_steps.estimate(size), part.tests);
            for event in events.of_chains(&part.content.involved) {
                of_events[event] =
                    of_events[event].plus(simulation.events[event].estimate(size), part.tests);
            }
            // The rule of three, for what never happened in so many trials.
            let chance = part.tests * 3.0 / size.tests as f64;
            deadlock_at_most = Some(f64::min(1.0, deadlock_at_most.unwrap_or(0.0) + chance));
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
        deadlock_at_most,
        gaps,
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
        stranded: if part.content.can_strand || part.content.has_replays {
            simulation.stranded.estimate(size)
        } else {
            Estimate::exact(0.0)
        },
        states: states
            .of_chains(&part.content.loads.keys().copied().collect())
            .filter(is_passed)
            .map(crowd)
            .collect(),
    }
}
