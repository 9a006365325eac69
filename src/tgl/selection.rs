//! Which of a plan's tests come out. Tests keep their numbers, whichever are left out.

use std::fmt;
use std::str::FromStr;

use super::batches::Batches;
use super::count::Count;
use super::{Plan, Test};
use crate::number::parse_whole;
use crate::random::Key;

/// Some tests of a plan, by number. The default is all.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Only the first so many.
    pub first: Option<u64>,
    /// Only these.
    pub only: Option<Numbers>,
    /// Only one machine's share.
    pub shard: Option<Shard>,
}

/// Test numbers, from 1, written as in `7,12-15`.
#[derive(Clone, Debug, PartialEq)]
pub struct Numbers(Vec<Count>);

/// Share I of N, written `I/N`: the tests I, I + N, I + 2N and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Numbers {
    /// The highest.
    pub fn last(&self) -> u64 {
        self.0.last().map_or(0, |range| range.most)
    }
}

impl FromStr for Numbers {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let range = |text: &str| text.parse().ok().filter(|range: &Count| range.least > 0);
        let ranges: Option<Vec<Count>> = text.split(',').map(range).collect();
        let mut ranges = ranges.ok_or("list test numbers, from 1, as in 7,12-15")?;
        ranges.sort_by_key(|range| range.least);
        ranges.dedup_by(|later, earlier| {
            let overlaps = later.least <= earlier.most;
            if overlaps {
                earlier.most = earlier.most.max(later.most);
            }
            overlaps
        });
        Ok(Self(ranges))
    }
}

impl fmt::Display for Numbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |&Count { least, most }: &Count| {
            if least == most { least.to_string() } else { format!("{least}-{most}") }
        };
        f.write_str(&self.0.iter().map(text).collect::<Vec<_>>().join(","))
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = || {
            let (index, count) = text.split_once('/')?;
            Some(Self { index: parse_whole(index).ok()?, count: parse_whole(count).ok()? })
        };
        shard()
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("write I/N with I from 1 to N, as in 2/3")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl Selection {
    /// The first selected number that is `from` or more, and how far the shard's numbers run on.
    fn next_from(&self, from: u64) -> Option<(u64, u64)> {
        let all = [Count { least: 1, most: u64::MAX - 1 }];
        let ranges = self.only.as_ref().map_or(&all[..], |only| &only.0);
        let Shard { index, count } = self.shard();
        ranges[ranges.partition_point(|range| range.most < from)..].iter().find_map(|range| {
            let rounds = from.max(range.least).saturating_sub(index).div_ceil(count);
            let number = rounds.checked_mul(count)?.checked_add(index)?;
            let last = range.most.min(self.first.unwrap_or(u64::MAX)).min(all[0].most);
            (number <= last).then_some((number, last))
        })
    }

    fn shard(&self) -> Shard {
        self.shard.unwrap_or(Shard { index: 1, count: 1 })
    }
}

/// The selected tests of a plan, in order, with their numbers.
pub struct Tests<'p> {
    batches: Batches<'p>,
    selection: Selection,
    /// The number of the first test that is still in `batches`.
    next_number: u64,
}

impl<'p> Tests<'p> {
    pub(super) fn new(plan: &'p Plan, seed: u64, selection: Selection) -> Self {
        Self {
            batches: Batches::new(plan, &plan.script.children, Key::new(seed)),
            selection,
            next_number: 1,
        }
    }

    /// Up to `most` of the next tests, at least one, in time that does not grow with `most`.
    pub(crate) fn next_run(
        &mut self,
        most: usize,
    ) -> Option<impl ExactSizeIterator<Item = (u64, Test<'p>)> + use<'p>> {
        let (number, last) = self.selection.next_from(self.next_number)?;
        let stride = self.selection.shard().count;
        loop {
            let batch = self.batches.current()?;
            let left = batch.indices.end - batch.indices.start;
            let skipped = left.min(number - self.next_number);
            let count = (left - skipped).min(last - number + 1).div_ceil(stride).min(most as u64);
            let first = batch.indices.start + skipped;
            let used = skipped + count.checked_sub(1).map_or(0, |gaps| gaps * stride + 1);
            batch.indices.start += used;
            self.next_number += used;
            if count > 0 {
                let batch = batch.clone();
                let offsets = (0..count as usize).map(move |nth| nth as u64 * stride);
                return Some(
                    offsets.map(move |offset| (number + offset, batch.test(first + offset))),
                );
            }
        }
    }

    /// Once all have been taken: how many tests the plan has, if some that were picked by number
    /// lie beyond them.
    pub(crate) fn shortfall(&self) -> Option<u64> {
        self.selection.only.as_ref()?;
        self.selection.next_from(self.next_number).map(|_| self.next_number - 1)
    }
}

impl<'p> Iterator for Tests<'p> {
    type Item = (u64, Test<'p>);

    fn next(&mut self) -> Option<Self::Item> {
        self.next_run(1)?.next()
    }
}
