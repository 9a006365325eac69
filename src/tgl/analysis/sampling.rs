//! How many tests of an element to simulate, and whether the sample can be trusted.
//!
//! A sample says nothing of what it never met. But the script's structure knows how many
//! trajectories there are and how long they would be alone, so it can size the sample and check it.

use super::estimate::Size;
use super::simulate::{Simulation, Watcher};
use super::structure::Part;
use super::{Error, Numbering, Reason};
use crate::random::Key;
use crate::tgl::Plan;
use crate::tgl::batches::Batches;

/// Fewer tests than this give no interval worth the name.
const FEWEST_TESTS: u64 = 30;
/// The steps that are simulated even if fewer would do, so that rare events are seen.
const LEAST_STEPS: f64 = 1e6;
/// The margin that is aimed at for the length and for how many run at once, as a share.
const PRECISION: f64 = 0.01;
/// The steps that are worth spending on that.
const MOST_STEPS: f64 = 3e7;
/// What setting up a test costs, in steps.
const OVERHEAD: f64 = 10.0;
/// So many syncs that a trajectory stands at double the cost of its step.
const SYNCS_IN_A_STEP: f64 = 10.0;

pub(super) struct Sampler<'a, 'p> {
    pub plan: &'p Plan,
    pub events: &'a Numbering<'p>,
    pub states: &'a Numbering<'p>,
    /// Of the effort, for each part.
    pub share: f64,
}

impl<'p> Sampler<'_, 'p> {
    /// Simulates a part, or says why that gives no figures.
    pub fn sample(&self, part: &Part<'p>, key: Key) -> Result<Result<Simulation, Reason>, Error> {
        let content = &part.content;
        if content.has_replays {
            return Ok(Err(Reason::Replayed));
        }
        let least = content.loads.iter().map(|(chain, load)| {
            if content.involved.contains(chain) { load.trajectories } else { load.steps }
        });
        let idle = 1.0 / part.element.chance_of_tests();
        if (least.sum::<f64>() / part.tests + idle) * FEWEST_TESTS as f64
            > self.plan.limits.steps as f64
        {
            return Ok(Err(Reason::TooLong));
        }

        let failed = |error| Error::Simulation(part.mix.line, error);
        let mut watcher = Watcher::new(self.plan, self.events, self.states, &content.involved);
        let mut tests = Batches::again_and_again(self.plan, part.element, key);
        let (mut done, mut wanted) = (0, FEWEST_TESTS);
        while done < wanted
            && let Some(test) = tests.next_test().map_err(failed)?
        {
            if let Some(reason) = watcher.watch(&test).map_err(failed)? {
                return Ok(Err(reason));
            }
            done += 1;
            // The size is fixed once, since stopping when the interval looks narrow would bias it.
            if done == FEWEST_TESTS {
                wanted = self.size(part, &watcher.found, OVERHEAD * idle);
            }
        }
        let simulation = Simulation { size: Size::new(done), ..watcher.found };
        Ok(if is_representative(part, &simulation) {
            Ok(simulation)
        } else {
            Err(Reason::Unrepresentative)
        })
    }

    fn size(&self, part: &Part<'_>, pilot: &Simulation, overhead: f64) -> u64 {
        let size = Size::new(FEWEST_TESTS);
        let for_precision = [pilot.steps, pilot.running].map(|sample| {
            let estimate = sample.estimate(size);
            FEWEST_TESTS as f64
                * (estimate.margin() / sample.mean(size).max(1.0) / PRECISION).powi(2)
        });
        // The pilot may have missed the long trajectories that the models are known to have.
        let length = pilot.steps.mean(size).max(1.0);
        let squares: f64 =
            part.content.involved.iter().map(|chain| part.content.loads[chain].squares).sum();
        let for_long_ones = squares / part.tests * (2.0 / length / PRECISION).powi(2);
        let for_rare_ones = if counts_agree(part, &Simulation { size, ..pilot.clone() }) {
            0.0
        } else {
            f64::INFINITY
        };

        let syncs = self.plan.script.syncs.len() as f64 * self.share;
        let cost = length * (1.0 + syncs / SYNCS_IN_A_STEP) + overhead;
        let needed = [for_long_ones, for_rare_ones, self.share * LEAST_STEPS / cost]
            .into_iter()
            .chain(for_precision)
            .fold(0.0, f64::max);
        needed.min((self.share * MOST_STEPS).min(self.plan.limits.steps as f64 / 3.0) / cost) as u64
    }
}

/// Whether the sample has as many trajectories as the structure says, to three times its margin.
fn counts_agree(part: &Part<'_>, simulation: &Simulation) -> bool {
    let expected =
        part.content.loads.values().map(|load| load.trajectories).sum::<f64>() / part.tests;
    let margin = simulation.trajectories.estimate(simulation.size).margin();
    (simulation.trajectories.mean(simulation.size) - expected).abs()
        <= 3.0 * margin + 1e-9 * expected
}

/// Also, no chain that never came up may be able to move the steps beyond their margin.
fn is_representative(part: &Part<'_>, simulation: &Simulation) -> bool {
    let unseen = part.content.involved.iter().filter(|&&chain| !simulation.has_seen[chain]);
    let missed = unseen.map(|chain| part.content.loads[chain].steps).sum::<f64>() / part.tests;
    counts_agree(part, simulation)
        && missed <= simulation.involved_steps.estimate(simulation.size).margin()
}
