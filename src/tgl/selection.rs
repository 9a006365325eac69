//! Which of a plan's tests come out. Tests keep their numbers, whichever are left out.

use std::fmt;
use std::str::FromStr;

use super::count::Count;
use crate::number::parse_whole;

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

    pub(super) fn iter(&self) -> impl Iterator<Item = u64> {
        self.0.iter().flat_map(|range| range.least..=range.most)
    }

    pub(super) fn contains(&self, number: u64) -> bool {
        let range = self.0.get(self.0.partition_point(|range| range.most < number));
        range.is_some_and(|range| range.least <= number)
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
    /// The first selected number from `from` up to `most`, and how far the shard's numbers run on.
    pub(super) fn next_from(&self, from: u64, most: Option<u64>) -> Option<(u64, u64)> {
        let all = [Count { least: 1, most: u64::MAX - 1 }];
        let ranges = self.only.as_ref().map_or(&all[..], |only| &only.0);
        let Shard { index, count } = self.shard();
        ranges[ranges.partition_point(|range| range.most < from)..].iter().find_map(|range| {
            let rounds = from.max(range.least).saturating_sub(index).div_ceil(count);
            let number = rounds.checked_mul(count)?.checked_add(index)?;
            let last = range.most.min(most.unwrap_or(u64::MAX)).min(all[0].most);
            (number <= last).then_some((number, last))
        })
    }

    pub(super) fn stride(&self) -> u64 {
        self.shard().count
    }

    fn shard(&self) -> Shard {
        self.shard.unwrap_or(Shard { index: 1, count: 1 })
    }
}
