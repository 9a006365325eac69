//! Evaluates elements lazily. Nothing is generated here: a test is only a recipe, so skipping one
//! is cheap, and memory grows with the depth of the script alone.

use std::ops::Range;

use super::element::Element;
use super::shuffle::Shuffle;
use super::test::{Recipe, Test};
use super::{Error, Plan};
use crate::generate::Method;
use crate::random::Key;

/// A low limit on steps must not refuse a script for its ordinary work between two tests.
const LEAST_PATIENCE: u64 = 1_000_000;

/// Consecutive tests from one evaluation of one element.
#[derive(Clone)]
pub(super) struct Batch<'p> {
    plan: &'p Plan,
    recipe: Recipe<'p>,
    key: Key,
    pub indices: Range<u64>,
}

impl<'p> Batch<'p> {
    #[inline]
    pub fn test(&self, index: u64) -> Test<'p> {
        Test { plan: self.plan, recipe: self.recipe, key: self.key, index }
    }

    pub fn len(&self) -> u64 {
        self.indices.end - self.indices.start
    }

    /// Whether its tests are independent draws, so that any order of them is as likely as this.
    pub fn is_random(&self) -> bool {
        matches!(self.recipe, Recipe::Generate(generator) if generator.method == Method::Random)
    }

    /// Splits off its first test.
    pub fn take_first(&mut self) -> Option<Self> {
        self.indices.next().map(|first| Self { indices: first..first + 1, ..*self })
    }
}

enum Frame<'p> {
    /// The children of one evaluation, which may go round several times.
    Children {
        children: &'p [Element],
        key: Key,
        rounds: Range<u64>,
        next_child: usize,
    },
    Shuffle(Box<Shuffle<'p>>),
}

/// The tests of some elements, in order.
pub(super) struct Batches<'p> {
    plan: &'p Plan,
    frames: Vec<Frame<'p>>,
    current: Option<Batch<'p>>,
    /// The work done since the last test.
    idle: u64,
}

impl<'p> Batches<'p> {
    pub fn new(plan: &'p Plan, children: &'p [Element], key: Key) -> Self {
        let frame = Frame::Children { children, key, rounds: 0..1, next_child: 0 };
        Self { plan, frames: vec![frame], current: None, idle: 0 }
    }

    /// The tests of one element, evaluated without end.
    pub fn again_and_again(plan: &'p Plan, element: &'p Element, key: Key) -> Self {
        let children = std::slice::from_ref(element);
        let frame = Frame::Children { children, key, rounds: 0..u64::MAX, next_child: 0 };
        Self { plan, frames: vec![frame], current: None, idle: 0 }
    }

    pub fn only(Test { plan, recipe, key, index }: Test<'p>) -> Self {
        let current = Some(Batch { plan, recipe, key, indices: index..index + 1 });
        Self { plan, frames: Vec::new(), current, idle: 0 }
    }

    /// The first batch that has tests left. The caller takes them off its `indices`.
    #[inline]
    pub fn current(&mut self) -> Result<Option<&mut Batch<'p>>, Error> {
        let most_idle = self.plan.limits.steps.max(LEAST_PATIENCE);
        while self.current.as_ref().is_none_or(|batch| batch.indices.is_empty()) {
            if self.frames.is_empty() {
                return Ok(None);
            }
            self.idle += 1;
            if self.idle > most_idle {
                return Err(Error::Idle(most_idle));
            }
            self.current = self.advance()?;
        }
        self.idle = 0;
        Ok(self.current.as_mut())
    }

    #[inline]
    pub fn next_test(&mut self) -> Result<Option<Test<'p>>, Error> {
        Ok(self.current()?.and_then(|batch| batch.indices.next().map(|index| batch.test(index))))
    }

    /// Does a little work on the innermost frame, which may give a batch.
    fn advance(&mut self) -> Result<Option<Batch<'p>>, Error> {
        match self.frames.last_mut() {
            Some(Frame::Children { children, key, rounds, next_child }) if !rounds.is_empty() => {
                let Some(element) = children.get(*next_child) else {
                    (rounds.start, *next_child) = (rounds.start + 1, 0);
                    return Ok(None);
                };
                let key = key.child(rounds.start).child(*next_child as u64);
                *next_child += 1;
                self.evaluate(element, key)
            }
            Some(Frame::Shuffle(shuffle)) if !shuffle.is_empty() => Ok(shuffle.draw()),
            _ => {
                self.frames.pop();
                Ok(None)
            }
        }
    }

    /// The tests of an element that makes its own. Any other opens a frame.
    fn evaluate(&mut self, element: &'p Element, key: Key) -> Result<Option<Batch<'p>>, Error> {
        let plan = self.plan;
        let batch = |recipe, count| Ok(Some(Batch { plan, recipe, key, indices: 0..count }));
        let rounds = |children, rounds| Frame::Children { children, key, rounds, next_child: 0 };
        let frame = match element {
            Element::GenTest { request, count } => {
                let generator = plan.generator(*request);
                let count = count.draw(&mut key.stream()).min(generator.supply.len());
                return batch(Recipe::Generate(generator), count);
            }
            Element::Saved { saved } => {
                return batch(Recipe::Saved(*saved), plan.script.saved[*saved].tests.len() as u64);
            }
            Element::Mix(mix) => {
                // A mix of nothing is no test.
                let mut tests = Self { idle: self.idle, ..Self::new(plan, &mix.children, key) };
                let has_tests = tests.current()?.is_some();
                self.idle = tests.idle;
                return batch(Recipe::Mix(mix), has_tests.into());
            }
            Element::Repeat { count, children } => {
                rounds(children, 0..count.draw(&mut key.stream()))
            }
            Element::Random { chances, children } => {
                let chosen = key.stream().choose(chances.iter().copied().enumerate()).unwrap_or(0);
                rounds(&children[chosen..=chosen], chosen as u64..chosen as u64 + 1)
            }
            Element::Shuffle { children } => {
                let mut tests = Self { idle: self.idle, ..Self::new(plan, children, key) };
                let shuffle = Shuffle::new(&mut tests, key.stream(), plan.limits.tests)?;
                self.idle = tests.idle;
                Frame::Shuffle(Box::new(shuffle))
            }
        };
        self.frames.push(frame);
        Ok(None)
    }
}
