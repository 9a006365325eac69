//! One test of a plan, before it is generated.

use super::element::Mix;
use super::interleave::Entries;
use super::saved::{SavedBody, SavedTest};
use super::{Entry, Error, Generator, Plan, Step};
use crate::generate::Trajectory;
use crate::random::Key;

/// A test that has not been generated yet. It is small, and gives the same steps every time.
#[derive(Clone, Copy)]
pub struct Test<'p> {
    pub(super) plan: &'p Plan,
    pub(super) recipe: Recipe<'p>,
    pub(super) key: Key,
    pub(super) index: u64,
}

#[derive(Clone, Copy)]
pub(super) enum Recipe<'p> {
    Generate(&'p Generator),
    /// One of the script's sets of saved tests.
    Saved(usize),
    Mix(&'p Mix),
}

/// What it takes to generate a test.
pub(crate) enum Form<'p> {
    Plain(Plain<'p>),
    Mix(&'p Mix),
    /// A saved combined test, with the plan's chain for each of the record's models.
    Replay {
        entries: &'p [Entry],
        chains: &'p [usize],
        trajectories: u32,
    },
}

/// A test of one model, about to take its first step.
pub(crate) struct Plain<'p> {
    pub chain: usize,
    pub method: &'p str,
    /// Only a ranked test has it.
    pub probability: Option<f64>,
    pub trajectory: Trajectory<'p>,
}

impl<'p> Test<'p> {
    /// Generates all that happens in it, as it is asked for. An error is the last item: the test
    /// has gone past a limit, or its trajectories have deadlocked.
    pub fn entries(&self) -> Entries<'p> {
        Entries::new(*self)
    }

    /// The steps among its [entries](Self::entries).
    pub fn steps(&self) -> impl Iterator<Item = Result<Step, Error>> + use<'p> {
        self.entries().filter_map(|entry| match entry {
            Ok(Entry::Step(step)) => Some(Ok(step)),
            Ok(_) => None,
            Err(error) => Some(Err(error)),
        })
    }

    #[inline]
    pub(crate) fn form(&self) -> Form<'p> {
        let chains = self.plan.chains();
        match self.recipe {
            Recipe::Generate(Generator { chain, method, supply }) => {
                let (trajectory, probability) =
                    supply.test(&chains[*chain], self.key, self.index, &self.plan.limits);
                Form::Plain(Plain { chain: *chain, method: method.name(), probability, trajectory })
            }
            Recipe::Saved(saved) => {
                let SavedTest { method, probability, body, .. } =
                    &self.plan.script.saved[saved].tests[self.index as usize];
                let own_chains = self.plan.chains_of_saved(saved);
                match *body {
                    SavedBody::Plain { model, ref arcs } => {
                        let (chain, probability) = (own_chains[model], *probability);
                        Form::Plain(Plain {
                            chain,
                            method,
                            probability,
                            trajectory: Trajectory::fixed(&chains[chain], &arcs[..]),
                        })
                    }
                    SavedBody::Combined { ref entries, trajectories } => {
                        Form::Replay { entries, chains: own_chains, trajectories }
                    }
                }
            }
            Recipe::Mix(mix) => Form::Mix(mix),
        }
    }
}
