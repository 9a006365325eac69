//! The selected tests of a plan, with their numbers.

use super::batches::Batches;
use super::saved::Saved;
use super::{Error, Plan, Selection, Test};
use crate::random::Key;

/// The selected tests of a plan, in order, with their numbers. It ends after an error.
pub struct Tests<'p> {
    batches: Batches<'p>,
    selection: Selection,
    /// Set if the plan only replays a record, whose tests keep their own numbers.
    record: Option<&'p Saved>,
    /// The number of the first test that is still in `batches`, or its place in the record.
    next_number: u64,
    has_ended: bool,
}

/// Tests that follow each other in a selection.
pub(crate) struct Run<'p> {
    next: Test<'p>,
    number: u64,
    stride: u64,
    pub left: usize,
}

impl<'p> Tests<'p> {
    pub(super) fn new(plan: &'p Plan, seed: u64, selection: Selection) -> Self {
        let batches = Batches::new(plan, &plan.script.children, Key::new(seed));
        let record = plan.script.saved.first().filter(|_| plan.script.is_record);
        Self { batches, selection, record, next_number: 1, has_ended: false }
    }

    /// Up to `most` of the next tests, at least one, in time that does not grow with `most`.
    pub(crate) fn next_run(&mut self, most: usize) -> Result<Option<Run<'p>>, Error> {
        let run = match self.record {
            _ if self.has_ended => Ok(None),
            Some(record) => self.next_saved(record),
            None => self.next_numbered(most),
        };
        self.has_ended = !matches!(run, Ok(Some(_)));
        run
    }

    fn next_numbered(&mut self, most: usize) -> Result<Option<Run<'p>>, Error> {
        let Some((number, last)) = self.selection.next_from(self.next_number, self.selection.first)
        else {
            return Ok(None);
        };
        let stride = self.selection.stride();
        while let Some(batch) = self.batches.current()? {
            let skipped = batch.len().min(number - self.next_number);
            let count =
                (batch.len() - skipped).min(last - number + 1).div_ceil(stride).min(most as u64);
            let next = batch.test(batch.indices.start + skipped);
            let used = skipped + count.checked_sub(1).map_or(0, |gaps| gaps * stride + 1);
            batch.indices.start += used;
            self.next_number += used;
            if count > 0 {
                return Ok(Some(Run { next, number, stride, left: count as usize }));
            }
        }
        self.selection.only.as_ref().map_or(Ok(None), |_| Err(Error::NoSuchTest(number)))
    }

    fn next_saved(&mut self, record: &Saved) -> Result<Option<Run<'p>>, Error> {
        if let Some(missing) = self
            .selection
            .only
            .as_ref()
            .filter(|_| self.next_number == 1)
            .and_then(|only| record.first_missing(only))
        {
            return Err(Error::NoSuchTest(missing));
        }
        while self.selection.first.is_none_or(|first| self.next_number <= first)
            && let Some(next) = self.batches.next_test()?
        {
            self.next_number += 1;
            let number = record.tests[next.index as usize].number;
            if self
                .selection
                .next_from(number, None)
                .is_some_and(|(selected, _)| selected == number)
            {
                return Ok(Some(Run { next, number, stride: 1, left: 1 }));
            }
        }
        Ok(None)
    }
}

impl<'p> Iterator for Tests<'p> {
    type Item = Result<(u64, Test<'p>), Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_run(1).map(|run| run?.next()).transpose()
    }
}

impl<'p> Iterator for Run<'p> {
    type Item = (u64, Test<'p>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.left = self.left.checked_sub(1)?;
        let numbered = (self.number, self.next);
        self.number = self.number.wrapping_add(self.stride);
        self.next.index = self.next.index.wrapping_add(self.stride);
        Some(numbered)
    }
}
