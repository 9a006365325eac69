//! One test of one model, as a stream of arcs.

use std::borrow::Cow;

use super::Error;
use crate::chain::{Chain, Walker};
use crate::model::ArcId;
use crate::random::Key;

/// The steps of a test that have not been taken yet.
#[derive(Clone, Debug)]
pub(crate) struct Trajectory<'c> {
    chain: &'c Chain,
    way: Way<'c>,
    taken: u64,
}

#[derive(Clone, Debug)]
enum Way<'c> {
    Random {
        walker: Walker<'c>,
        most_steps: u64,
    },
    /// Arcs of the chain, silent ones among them.
    Listed(Cow<'c, [u32]>),
}

impl<'c> Trajectory<'c> {
    #[inline]
    pub(super) fn random(chain: &'c Chain, key: Key, most_steps: u64) -> Self {
        Self {
            chain,
            way: Way::Random { walker: Walker::new(chain, key.stream()), most_steps },
            taken: 0,
        }
    }

    pub(super) fn listed(chain: &'c Chain, arcs: impl Into<Cow<'c, [u32]>>) -> Self {
        Self { chain, way: Way::Listed(arcs.into()), taken: 0 }
    }

    /// The chance that a use is this very test, if its steps are fixed.
    pub fn probability(&self) -> Option<f64> {
        let Way::Listed(arcs) = &self.way else { return None };
        Some(arcs.iter().map(|&arc| self.chain.probability(arc)).product())
    }

    /// Takes the next step, if there is one.
    #[inline]
    pub fn step(&mut self) -> Result<Option<ArcId>, Error> {
        let mut next = None;
        self.take(1, |arc| next = Some(arc))?;
        Ok(next)
    }

    /// Takes `count` steps, or as many as are left.
    #[inline]
    pub fn take(&mut self, count: usize, mut each: impl FnMut(ArcId)) -> Result<(), Error> {
        match &mut self.way {
            Way::Random { walker, most_steps } => {
                let allowed = (count as u64).min(most_steps.saturating_add(1) - self.taken);
                // A copy stays in registers.
                let (mut walking, mut taken) = (walker.clone(), 0);
                while taken < allowed
                    && let Some(arc) = walking.next()
                {
                    each(arc);
                    taken += 1;
                }
                (*walker, self.taken) = (walking, self.taken + taken);
                if self.taken > *most_steps {
                    return Err(Error::LongWalk(self.chain.model().name().to_owned(), *most_steps));
                }
            }
            Way::Listed(arcs) => {
                let rest = arcs[self.taken as usize..].iter().inspect(|_| self.taken += 1);
                rest.filter_map(|&arc| self.chain.drawn(arc)).take(count).for_each(each);
            }
        }
        Ok(())
    }

    /// Makes sure, without taking a step, that the test ends within the limit.
    pub fn rehearse(&self) -> Result<(), Error> {
        self.clone().take(usize::MAX, |_| ())
    }
}
