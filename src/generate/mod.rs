//! The ways to get tests from one chain: at random, the best first, or the cheapest full coverage.

mod coverage;
mod euler;
mod flow;
mod ranking;
mod sidetracks;
mod trajectory;
mod whole_costs;

use std::fmt;

pub use coverage::Coverage;
pub use ranking::{Order, Ranking};
pub(crate) use trajectory::Trajectory;

use crate::Limits;
use crate::chain::Chain;
use crate::number::plain;
use crate::random::Key;

/// How tests are chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// Walks from source to sink, drawn with the arcs' probabilities.
    Random,
    /// The best tests, the best first.
    Weighted {
        /// What makes a test better than another.
        by: Order,
        /// Stop once the tests hold this share of all use.
        mass: Option<f64>,
    },
    /// A suite of least cost that takes every arc.
    Coverage,
}

impl Method {
    /// Its name in flags, scripts and records.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Weighted { .. } => "weighted",
            Self::Coverage => "coverage",
        }
    }

    /// Whether it says by itself how many tests there are.
    pub fn ends_by_itself(&self) -> bool {
        matches!(self, Self::Coverage | Self::Weighted { mass: Some(_), .. })
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        if let Self::Weighted { by, mass } = self {
            write!(f, " by {}", by.name())?;
            mass.map_or(Ok(()), |mass| write!(f, " up to {mass}"))?;
        }
        Ok(())
    }
}

/// Reads a share of all use, such as `0.9` or `90%`.
///
/// # Errors
///
/// The remedy, if the text is no such share.
pub fn parse_mass(text: &str) -> Result<f64, &'static str> {
    let mass = crate::number::parse(text)?;
    if mass > 0.0 && mass <= 1.0 {
        Ok(mass)
    } else {
        Err("give a share above 0 and at most 1, such as 0.9 or 90%")
    }
}

/// A job is past one of its [`Limits`]. Each error names the model.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A random walk did not end in time.
    #[error(
        "a random test of `{0}` is longer than {1} steps; `mbt analyze` shows how long its tests \
         are and where they linger, and --max-steps raises the limit"
    )]
    LongWalk(String, u64),
    /// Full coverage takes too many steps.
    #[error("the cheapest suite that covers `{0}` has {steps} steps, more than {2}; --max-steps raises the limit", steps = plain(*.1))]
    LongSuite(String, f64, u64),
    /// So many ranked tests already take too many steps.
    #[error(
        "the best {1} tests of `{0}` have more than {2} steps; ask for fewer tests or less mass, or raise --max-steps"
    )]
    LongRanking(String, usize, u64),
    /// The cost of full coverage overflows.
    #[error("the costs of `{0}` are too large to add up; use a larger unit")]
    HugeCost(String),
    /// Too many ranked tests were asked for.
    #[error(
        "more than {1} tests of `{0}` would have to be ranked; ask for fewer, or raise --max-tests"
    )]
    ManyTests(String, u32),
}

/// The tests that a method gives on a chain, ready to be taken in any order.
#[derive(Debug)]
pub enum Supply {
    /// Endlessly many, each made when it is asked for.
    Random,
    /// The best ones.
    Weighted(Ranking),
    /// A covering suite.
    Coverage(Coverage),
}

impl Supply {
    /// Does the work that a method needs before its first test. Ranking stops at `most` tests.
    pub(crate) fn new(
        chain: &Chain,
        method: Method,
        most: u64,
        limits: &Limits,
    ) -> Result<Self, Error> {
        match method {
            Method::Random => Ok(Self::Random),
            Method::Weighted { by, mass } => {
                Ranking::new(chain, by, most, mass, limits).map(Self::Weighted)
            }
            Method::Coverage => Coverage::new(chain, limits).map(Self::Coverage),
        }
    }

    /// Whether it is less than its method promises.
    pub fn falls_short(&self) -> bool {
        match self {
            Self::Random => false,
            Self::Weighted(ranking) => ranking.missed_mass().is_some(),
            Self::Coverage(coverage) => !coverage.unreachable().is_empty(),
        }
    }

    pub(crate) fn len(&self) -> u64 {
        match self {
            Self::Random => u64::MAX,
            Self::Weighted(ranking) => ranking.tests() as u64,
            Self::Coverage(coverage) => coverage.tests() as u64,
        }
    }

    /// Test `index`, from 0, and its probability if it is ranked. A random one depends only on
    /// `index` and `key`.
    #[inline]
    pub(crate) fn test<'c>(
        &'c self,
        chain: &'c Chain,
        key: Key,
        index: u64,
        limits: &Limits,
    ) -> (Trajectory<'c>, Option<f64>) {
        match self {
            Self::Random => (Trajectory::random(chain, key.child(index), limits.steps), None),
            Self::Weighted(ranking) => {
                let (arcs, probability) = ranking.test(chain, index as usize);
                (Trajectory::fixed(chain, arcs), Some(probability))
            }
            Self::Coverage(coverage) => {
                (Trajectory::fixed(chain, coverage.test(index as usize)), None)
            }
        }
    }
}
