//! Generates tests of one element, and watches where their trajectories are.

use std::collections::BTreeSet;

use super::estimate::{Sample, Size};
use super::{Numbering, Reason};
use crate::tgl::{self, Entry, Plan, Test};

/// One value of each figure for each simulated test.
#[derive(Clone)]
pub(super) struct Simulation {
    pub size: Size,
    pub steps: Sample,
    /// The steps of the models that a `Sync` has a hold on.
    pub involved_steps: Sample,
    pub trajectories: Sample,
    /// By chain: whether any trajectory came up.
    pub has_seen: Vec<bool>,
    pub running: Sample,
    pub peak: Sample,
    pub stranded: Sample,
    pub events: Vec<Sample>,
    pub standing: Vec<Sample>,
    /// The most that stood in each state.
    pub crowds: Vec<Sample>,
}

/// How many trajectories are somewhere, over the steps of one test.
#[derive(Clone, Copy, Default)]
struct Level {
    now: u64,
    most: u64,
    /// The step up to which `area` has been added.
    since: u64,
    area: f64,
}

impl Level {
    /// Changes the level after so many steps. A level that holds before no step is never seen.
    fn change(&mut self, by: i64, steps: u64) {
        if steps > self.since {
            self.area += self.now as f64 * (steps - self.since) as f64;
            (self.most, self.since) = (self.most.max(self.now), steps);
        }
        self.now = self.now.saturating_add_signed(by);
    }
}

pub(super) struct Watcher<'a, 'p> {
    plan: &'p Plan,
    events: &'a Numbering<'p>,
    states: &'a Numbering<'p>,
    /// Of the current test. Only the touched ones are looked at, so a large model costs nothing.
    counts: Vec<u64>,
    levels: Vec<Option<Level>>,
    touched_events: Vec<usize>,
    touched_states: Vec<usize>,
    is_involved: Vec<bool>,
    /// The steps that are left before the limit.
    allowance: u64,
    pub found: Simulation,
}

impl Simulation {
    /// Of no tests, so that every figure is unknown.
    pub fn new(plan: &Plan, events: &Numbering<'_>, states: &Numbering<'_>) -> Self {
        let [steps, involved_steps, trajectories, running, peak, stranded] = Default::default();
        let [events, standing, crowds] =
            [events.len, states.len, states.len].map(|len| vec![Sample::default(); len]);
        let (size, has_seen) = (Size::new(0), vec![false; plan.chains().len()]);
        Self {
            size,
            steps,
            involved_steps,
            trajectories,
            has_seen,
            running,
            peak,
            stranded,
            events,
            standing,
            crowds,
        }
    }
}

impl<'a, 'p> Watcher<'a, 'p> {
    pub fn new(
        plan: &'p Plan,
        events: &'a Numbering<'p>,
        states: &'a Numbering<'p>,
        involved: &BTreeSet<usize>,
    ) -> Self {
        let mut is_involved = vec![false; events.len];
        events.of_chains(involved).for_each(|event| is_involved[event] = true);
        Self {
            plan,
            events,
            states,
            counts: vec![0; events.len],
            levels: vec![None; states.len],
            touched_events: Vec::new(),
            touched_states: Vec::new(),
            is_involved,
            allowance: plan.limits.steps,
            found: Simulation::new(plan, events, states),
        }
    }

    /// Adds a test to the simulation, or says why there can be none.
    pub fn watch(&mut self, test: &Test<'p>) -> Result<Option<Reason>, tgl::Error> {
        let (mut entries, mut running) = (test.entries(), Level::default());
        let (mut steps, mut started, mut stranded) = (0, 0, 0);
        while let batch @ [_, ..] = entries.next_batch()? {
            for entry in batch {
                let (chain, left, entered) = match *entry {
                    Entry::Start { chain } => {
                        started += 1;
                        self.found.has_seen[chain] = true;
                        (chain, None, Some(self.plan.chains()[chain].model().source()))
                    }
                    Entry::Stranded { chain, state, .. } => {
                        stranded += 1;
                        (chain, Some(state), None)
                    }
                    Entry::Step(step) => {
                        let model = self.plan.chains()[step.chain].model();
                        let arc = model.arc(step.arc);
                        steps += 1;
                        self.count(self.events.number(step.chain, arc.event));
                        (step.chain, Some(arc.from), Some(arc.to).filter(|&to| !model.is_sink(to)))
                    }
                };
                left.into_iter().for_each(|state| self.level(chain, state).change(-1, steps));
                entered.into_iter().for_each(|state| self.level(chain, state).change(1, steps));
                running.change(i64::from(entered.is_some()) - i64::from(left.is_some()), steps);
            }
            if steps > self.allowance {
                return Ok(Some(Reason::TooLong));
            }
        }
        self.allowance -= steps;
        self.found.trajectories.add(f64::from(started));
        self.conclude(steps, running, stranded);
        Ok(entries.has_gone_round().then_some(Reason::Livelock))
    }

    fn count(&mut self, event: usize) {
        if self.counts[event] == 0 {
            self.touched_events.push(event);
        }
        self.counts[event] += 1;
    }

    fn level(&mut self, chain: usize, state: u32) -> &mut Level {
        let state = self.states.number(chain, state);
        self.levels[state].get_or_insert_with(|| {
            self.touched_states.push(state);
            Level::default()
        })
    }

    fn conclude(&mut self, steps: u64, running: Level, stranded: u64) {
        let (found, length) = (&mut self.found, steps.max(1) as f64);
        found.steps.add(steps as f64);
        found.running.add(running.area / length);
        found.peak.add(running.most as f64);
        found.stranded.add(stranded as f64);
        let involved = self.touched_events.iter().filter(|&&event| self.is_involved[event]);
        found.involved_steps.add(involved.map(|&event| self.counts[event]).sum::<u64>() as f64);
        for event in self.touched_events.drain(..) {
            found.events[event].add(std::mem::take(&mut self.counts[event]) as f64);
        }
        for state in self.touched_states.drain(..) {
            let level = self.levels[state].take().unwrap_or_default();
            found.standing[state].add(level.area / length);
            found.crowds[state].add(level.most as f64);
        }
    }
}
