//! One test of one model, as a stream of arcs.

use std::borrow::Cow;

use super::Error;
use crate::chain::{Chain, Walker};
use crate::model::{ArcId, StateId};
use crate::random::Key;

/// A test under way. Its steps can be taken in bulk, or proposed and then accepted one by one.
#[derive(Clone, Debug)]
pub(crate) struct Trajectory<'c> {
    chain: &'c Chain,
    way: Way<'c>,
    state: StateId,
    taken: u64,
}

#[derive(Clone, Debug)]
enum Way<'c> {
    Random { walker: Walker<'c>, most_steps: u64 },
    Fixed(Cow<'c, [ArcId]>),
}

impl<'c> Trajectory<'c> {
    #[inline]
    pub(super) fn random(chain: &'c Chain, key: Key, most_steps: u64) -> Self {
        Self::new(chain, Way::Random { walker: Walker::new(chain, key.stream()), most_steps })
    }

    pub fn fixed(chain: &'c Chain, arcs: impl Into<Cow<'c, [ArcId]>>) -> Self {
        Self::new(chain, Way::Fixed(arcs.into()))
    }

    #[inline]
    fn new(chain: &'c Chain, way: Way<'c>) -> Self {
        Self { chain, way, state: chain.model().source(), taken: 0 }
    }

    /// Takes `count` steps, or as many as are left.
    #[inline]
    pub fn take(&mut self, count: usize, mut each: impl FnMut(ArcId)) -> Result<(), Error> {
        let (mut taken, mut last) = (0, None);
        let mut take = |arc| {
            each(arc);
            (taken, last) = (taken + 1, Some(arc));
        };
        match &mut self.way {
            Way::Random { walker, most_steps } => {
                let allowed = (count as u64).min(most_steps.saturating_add(1) - self.taken);
                // A copy stays in registers.
                let mut walking = walker.clone();
                walking.by_ref().take(allowed as usize).for_each(&mut take);
                *walker = walking;
            }
            Way::Fixed(arcs) => {
                arcs[self.taken as usize..].iter().copied().take(count).for_each(take)
            }
        }
        last.map_or(Ok(()), |last| self.arrive(last, taken))
    }

    /// Makes sure, without taking a step, that the test ends within the limit.
    pub fn rehearse(&self) -> Result<(), Error> {
        self.clone().take(usize::MAX, |_| ())
    }

    /// The arc that it would like to take, while it has not ended. A random one draws afresh.
    #[inline]
    pub fn propose(&mut self) -> Option<ArcId> {
        match &mut self.way {
            Way::Random { walker, .. } => walker.draw(),
            Way::Fixed(arcs) => arcs.get(self.taken as usize).copied(),
        }
    }

    /// All that it might propose, with the chance of each.
    pub fn choices(&self) -> impl Iterator<Item = (ArcId, f64)> + Clone + use<'c> {
        let random = self.fixed_step().is_none().then(|| self.chain.choices(self.state));
        self.fixed_step().map(|arc| (arc, 1.0)).into_iter().chain(random.into_iter().flatten())
    }

    /// Its next arc, if it has no choice in the matter.
    #[inline]
    pub fn fixed_step(&self) -> Option<ArcId> {
        let Way::Fixed(arcs) = &self.way else { return None };
        arcs.get(self.taken as usize).copied()
    }

    /// Takes one of its choices.
    #[inline]
    pub fn accept(&mut self, arc: ArcId) -> Result<(), Error> {
        if let Way::Random { walker, .. } = &mut self.way {
            walker.stand_at(self.chain.model().arc(arc).to);
        }
        self.arrive(arc, 1)
    }

    pub fn state(&self) -> StateId {
        self.state
    }

    pub fn has_begun(&self) -> bool {
        self.taken > 0
    }

    #[inline]
    pub fn has_ended(&self) -> bool {
        self.chain.model().is_sink(self.state)
    }

    #[inline]
    fn arrive(&mut self, last: ArcId, steps: u64) -> Result<(), Error> {
        self.state = self.chain.model().arc(last).to;
        self.taken += steps;
        match self.way {
            Way::Random { most_steps, .. } if self.taken > most_steps => {
                Err(Error::LongWalk(self.chain.model().name().to_owned(), most_steps))
            }
            _ => Ok(()),
        }
    }
}
