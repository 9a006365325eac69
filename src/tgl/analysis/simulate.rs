//! Generates tests of one element, and watches where their trajectories are.

use super::estimate::{Sample, Size};
use super::structure::Part;
use super::{Error, Numbering};
use crate::random::Key;
use crate::tgl::batches::Batches;
use crate::tgl::{self, Entry, Plan, Test};

/// Fewer tests than this give no interval worth the name.
const FEWEST_TESTS: u64 = 30;
/// The steps that are simulated even if fewer would do, so that rare events are seen.
const LEAST_STEPS: f64 = 1e6;
const MOST_TESTS: f64 = 1e6;
/// The margin that is aimed at for the length and for how many run at once, as a share.
const PRECISION: f64 = 0.01;
/// The steps that are worth spending on that.
const MOST_STEPS: f64 = 3e7;

/// One value of each figure for each simulated test.
pub(super) struct Simulation {
    pub size: Size,
    pub steps: Sample,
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

struct Watcher<'a, 'p> {
    plan: &'p Plan,
    events: &'a Numbering<'p>,
    states: &'a Numbering<'p>,
    /// Of the current test. Only the touched ones are looked at, so a large model costs nothing.
    counts: Vec<u64>,
    levels: Vec<Option<Level>>,
    touched_events: Vec<usize>,
    touched_states: Vec<usize>,
    found: Simulation,
}

/// If the fewest tests would take more steps than the limit, the result has none.
pub(super) fn run<'p>(
    plan: &'p Plan,
    part: &Part<'p>,
    key: Key,
    events: &Numbering<'p>,
    states: &Numbering<'p>,
) -> Result<Simulation, Error> {
    let mut watcher = Watcher::new(plan, events, states);
    let mut allowance = plan.limits.steps;
    if part.steps / part.tests * FEWEST_TESTS as f64 > allowance as f64 {
        return Ok(watcher.found);
    }
    let failed = |error| Error::Simulation(part.mix.line, error);
    let mut tests = Batches::again_and_again(plan, part.element, key);
    let (mut done, mut wanted) = (0, FEWEST_TESTS);
    while done < wanted
        && let Some(test) = tests.next_test().map_err(failed)?
    {
        if !watcher.watch(&test, &mut allowance).map_err(failed)? {
            return Ok(Watcher::new(plan, events, states).found);
        }
        done += 1;
        // The size is fixed once, since stopping when the interval looks narrow would bias it.
        if done == FEWEST_TESTS {
            let estimate = |sample: Sample| sample.estimate(Size::new(done));
            let mean_of = |sample: Sample| estimate(sample).mean.get().unwrap_or(0.0).max(1.0);
            let needed = |sample: Sample| {
                done as f64 * (estimate(sample).margin() / mean_of(sample) / PRECISION).powi(2)
            };
            let (mean, precise) = (
                mean_of(watcher.found.steps),
                needed(watcher.found.steps).max(needed(watcher.found.running)),
            );
            let affordable = MOST_STEPS.min(plan.limits.steps as f64 / 3.0) / mean;
            wanted = precise.max(LEAST_STEPS / mean).min(affordable).min(MOST_TESTS) as u64;
        }
    }
    Ok(Simulation { size: Size::new(done), ..watcher.found })
}

impl<'a, 'p> Watcher<'a, 'p> {
    fn new(plan: &'p Plan, events: &'a Numbering<'p>, states: &'a Numbering<'p>) -> Self {
        let [steps, running, peak, stranded] = Default::default();
        let [of_events, standing, crowds] =
            [events.len, states.len, states.len].map(|len| vec![Sample::default(); len]);
        let found = Simulation {
            size: Size::new(0),
            steps,
            running,
            peak,
            stranded,
            events: of_events,
            standing,
            crowds,
        };
        let (counts, levels) = (vec![0; events.len], vec![None; states.len]);
        Self {
            plan,
            events,
            states,
            counts,
            levels,
            touched_events: Vec::new(),
            touched_states: Vec::new(),
            found,
        }
    }

    /// Whether the test ended within the allowance of steps, which it uses up.
    fn watch(&mut self, test: &Test<'p>, allowance: &mut u64) -> Result<bool, tgl::Error> {
        let (mut entries, mut running) = (test.entries(), Level::default());
        let (mut steps, mut stranded) = (0, 0);
        while let batch @ [_, ..] = entries.next_batch()? {
            for entry in batch {
                let (chain, left, entered) = match *entry {
                    Entry::Start { chain } => {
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
            if steps > *allowance {
                return Ok(false);
            }
        }
        *allowance -= steps;
        self.conclude(steps, running, stranded);
        Ok(true)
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
