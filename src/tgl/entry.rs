//! What a test consists of, as it is generated.

use std::num::NonZeroU64;

use crate::model::{ArcId, StateId};

/// One event of a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// An index into [`Plan::chains`](super::Plan::chains).
    pub chain: usize,
    /// An arc of that chain's model.
    pub arc: ArcId,
    /// The trajectory that takes it, from 1.
    pub trajectory: u64,
    /// Its channel in the outermost `Tangle`, from 1.
    pub channel: u32,
    /// Whether it is its trajectory's first.
    pub is_first: bool,
    /// With whom it is taken.
    pub company: Company,
}

/// The other trajectories that take part in a step. Their steps stand next to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Company {
    /// None.
    Alone,
    /// The other of a pair. The sender's step comes first.
    Partner(NonZeroU64),
    /// All at a barrier: so many, this one included.
    Barrier(u32),
}

/// One thing that happens in a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A trajectory of this chain gets a channel, and stands at its source.
    Start {
        /// An index into [`Plan::chains`](super::Plan::chains).
        chain: usize,
    },
    /// A trajectory takes a step. If that leads to a sink, it has ended.
    Step(Step),
    /// A trajectory that could only receive, with nobody left to send, ends where it stands.
    Stranded {
        /// An index into [`Plan::chains`](super::Plan::chains).
        chain: usize,
        /// Its number.
        trajectory: u64,
        /// Where it stands.
        state: StateId,
    },
}

impl Company {
    /// The other trajectory of a pair.
    pub fn partner(self) -> Option<u64> {
        match self {
            Self::Partner(partner) => Some(partner.get()),
            _ => None,
        }
    }

    /// A pair with this trajectory. There is no trajectory 0.
    pub(crate) fn with(partner: u64) -> Self {
        NonZeroU64::new(partner).map_or(Self::Alone, Self::Partner)
    }

    /// How many steps are taken together.
    pub(crate) fn steps(self) -> u32 {
        match self {
            Self::Alone => 1,
            Self::Partner(_) => 2,
            Self::Barrier(all) => all,
        }
    }
}
