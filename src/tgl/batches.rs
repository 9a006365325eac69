//! Evaluates elements lazily. Nothing is generated here: a test is only a recipe, so skipping one
//! is cheap, and memory grows with the depth of the script alone.

use std::ops::Range;

use super::Plan;
use super::script::Element;
use super::test::{Recipe, Test};
use crate::random::Key;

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
}

/// The children of one evaluation, which may go round several times.
struct Frame<'p> {
    children: &'p [Element],
    key: Key,
    rounds: Range<u64>,
    next_child: usize,
}

/// The tests of some elements, in order.
pub(super) struct Batches<'p> {
    plan: &'p Plan,
    frames: Vec<Frame<'p>>,
    current: Option<Batch<'p>>,
}

impl<'p> Batches<'p> {
    pub fn new(plan: &'p Plan, children: &'p [Element], key: Key) -> Self {
        Self {
            plan,
            frames: vec![Frame { children, key, rounds: 0..1, next_child: 0 }],
            current: None,
        }
    }

    /// The first batch that has tests left. The caller takes them off its `indices`.
    pub fn current(&mut self) -> Option<&mut Batch<'p>> {
        while self.current.as_ref().is_none_or(|batch| batch.indices.is_empty()) {
            let (element, key) = self.next_element()?;
            self.current = self.evaluate(element, key);
        }
        self.current.as_mut()
    }

    fn next_element(&mut self) -> Option<(&'p Element, Key)> {
        loop {
            let frame = self.frames.last_mut()?;
            if frame.rounds.is_empty() {
                self.frames.pop();
            } else if let Some(element) = frame.children.get(frame.next_child) {
                let key = frame.key.child(frame.rounds.start).child(frame.next_child as u64);
                frame.next_child += 1;
                return Some((element, key));
            } else {
                (frame.rounds.start, frame.next_child) = (frame.rounds.start + 1, 0);
            }
        }
    }

    /// The tests of an element that makes its own. Any other opens a frame.
    fn evaluate(&mut self, element: &'p Element, key: Key) -> Option<Batch<'p>> {
        let plan = self.plan;
        let batch = |recipe, count| Some(Batch { plan, recipe, key, indices: 0..count });
        let (children, rounds) = match element {
            Element::GenTest { request, count } => {
                let generator = plan.generator(*request);
                return batch(
                    Recipe::Generate(generator),
                    count.draw(&mut key.stream()).min(generator.supply.len()),
                );
            }
            Element::Tangle { channels, children } => {
                // A test has at least one step, so a tangle of nothing is no test.
                let has_tests = Self::new(plan, children, key).current().is_some();
                return batch(Recipe::Tangle { channels, children }, has_tests.into());
            }
            Element::Repeat { count, children } => {
                (&children[..], 0..count.draw(&mut key.stream()))
            }
            Element::Random { bounds, children } => {
                let draw = key.stream().unit();
                let chosen = bounds.partition_point(|&bound| bound <= draw);
                (&children[chosen..=chosen], chosen as u64..chosen as u64 + 1)
            }
        };
        self.frames.push(Frame { children, key, rounds, next_child: 0 });
        None
    }
}

impl<'p> Iterator for Batches<'p> {
    type Item = Test<'p>;

    #[inline]
    fn next(&mut self) -> Option<Test<'p>> {
        let batch = self.current()?;
        batch.indices.next().map(|index| batch.test(index))
    }
}
