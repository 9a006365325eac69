//! One test of a plan, and its steps.

use super::count::Count;
use super::script::Element;
use super::tangle::Interleaving;
use super::{Error, Generator, Plan};
use crate::generate::Trajectory;
use crate::model::ArcId;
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
    Tangle { channels: &'p Count, children: &'p [Element] },
}

/// One event of a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// An index into [`Plan::chains`].
    pub chain: usize,
    /// An arc of that chain's model.
    pub arc: ArcId,
    /// The trajectory that takes it, from 1.
    pub trajectory: u64,
    /// Its channel in the outermost `Tangle`, from 1.
    pub channel: u32,
    /// Whether it starts its trajectory.
    pub is_first: bool,
}

/// A test that is being generated.
pub(crate) enum Body<'p> {
    /// A test of one model.
    Plain(&'p Generator, Trajectory<'p>),
    Combined(Steps<'p>),
}

/// The steps of a test. It ends after an error.
pub struct Steps<'p>(Option<Interleaving<'p>>);

impl<'p> Test<'p> {
    /// Generates the steps, one at a time.
    ///
    /// # Errors
    ///
    /// Here or in place of a step, if the test goes past a limit.
    pub fn steps(&self) -> Result<Steps<'p>, Error> {
        Ok(Steps(Some(Interleaving::new(*self)?)))
    }

    #[inline]
    pub(crate) fn start(&self) -> Result<Body<'p>, Error> {
        match self.recipe {
            Recipe::Generate(generator) => Ok(Body::Plain(generator, self.trajectory(generator))),
            Recipe::Tangle { .. } => self.steps().map(Body::Combined),
        }
    }

    #[inline]
    pub(super) fn trajectory(&self, generator: &'p Generator) -> Trajectory<'p> {
        generator.supply.test(
            &self.plan.chains()[generator.chain],
            self.key,
            self.index,
            &self.plan.limits,
        )
    }
}

impl Iterator for Steps<'_> {
    type Item = Result<Step, Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let step = self.0.as_mut()?.step().transpose();
        if !matches!(step, Some(Ok(_))) {
            self.0 = None;
        }
        step
    }
}
