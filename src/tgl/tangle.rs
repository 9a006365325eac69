//! Interleaves tests: each step comes from a busy channel, picked uniformly.

use super::Error;
use super::batches::Batches;
use super::test::{Recipe, Step, Test};
use crate::generate::Trajectory;
use crate::random::Stream;

/// The trajectories of one test, as they run.
pub(super) struct Interleaving<'p> {
    root: Option<Runner<'p>>,
    census: Census,
}

#[derive(Default)]
struct Census {
    started: u64,
    running: u32,
}

/// What a channel holds. It always has a step left.
enum Runner<'p> {
    Trajectory { next: Step, rest: Trajectory<'p> },
    Tangle(Box<Tangle<'p>>),
}

struct Tangle<'p> {
    /// With their channels' numbers.
    busy: Vec<(u32, Runner<'p>)>,
    waiting: Batches<'p>,
    stream: Stream,
}

impl<'p> Interleaving<'p> {
    pub fn new(test: Test<'p>) -> Result<Self, Error> {
        let mut census = Census::default();
        Ok(Self { root: Runner::start(test, &mut census)?, census })
    }

    #[inline]
    pub fn step(&mut self) -> Result<Option<Step>, Error> {
        let Some(root) = &mut self.root else { return Ok(None) };
        let (step, has_ended) = root.step(&mut self.census)?;
        if has_ended {
            self.root = None;
        }
        Ok(Some(step))
    }
}

impl<'p> Runner<'p> {
    fn start(test: Test<'p>, census: &mut Census) -> Result<Option<Self>, Error> {
        match test.recipe {
            Recipe::Generate(generator) => {
                let mut rest = test.trajectory(generator);
                let Some(arc) = rest.step()? else { return Ok(None) };
                if census.running == test.plan.limits.channels {
                    return Err(Error::ManyChannels(census.running));
                }
                census.running += 1;
                census.started += 1;
                let next = Step {
                    chain: generator.chain,
                    arc,
                    trajectory: census.started,
                    channel: 1,
                    is_first: true,
                };
                Ok(Some(Self::Trajectory { next, rest }))
            }
            Recipe::Tangle { channels, children } => {
                let waiting = Batches::new(test.plan, children, test.key);
                let mut tangle = Tangle { busy: Vec::new(), waiting, stream: test.key.stream() };
                let channels = channels.draw(&mut tangle.stream);
                while (tangle.busy.len() as u64) < channels
                    && let Some(runner) = tangle.start_next(census)?
                {
                    tangle.busy.push((tangle.busy.len() as u32 + 1, runner));
                }
                Ok((!tangle.busy.is_empty()).then(|| Self::Tangle(Box::new(tangle))))
            }
        }
    }

    /// The next step, and whether it is the last.
    fn step(&mut self, census: &mut Census) -> Result<(Step, bool), Error> {
        match self {
            Self::Trajectory { next, rest } => {
                let (step, following) = (*next, rest.step()?);
                match following {
                    Some(arc) => (next.arc, next.is_first) = (arc, false),
                    None => census.running -= 1,
                }
                Ok((step, following.is_none()))
            }
            Self::Tangle(tangle) => {
                let picked = tangle.stream.below(tangle.busy.len() as u64) as usize;
                let (channel, runner) = &mut tangle.busy[picked];
                let (step, has_ended) = runner.step(census)?;
                let step = Step { channel: *channel, ..step };
                if has_ended {
                    match tangle.start_next(census)? {
                        Some(runner) => tangle.busy[picked].1 = runner,
                        None => drop(tangle.busy.swap_remove(picked)),
                    }
                }
                Ok((step, tangle.busy.is_empty()))
            }
        }
    }
}

impl<'p> Tangle<'p> {
    fn start_next(&mut self, census: &mut Census) -> Result<Option<Runner<'p>>, Error> {
        self.waiting.find_map(|test| Runner::start(test, census).transpose()).transpose()
    }
}
