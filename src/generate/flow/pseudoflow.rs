//! The primal half of a solution: flows, and the excesses that they leave.

/// Which way to follow arcs. Searches and pushes work alike both ways: going backward, deficits
/// play the part of excesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Forward,
    Backward,
}

impl Direction {
    pub(super) fn opposite(self) -> Self {
        match self {
            Self::Forward => Self::Backward,
            Self::Backward => Self::Forward,
        }
    }

    /// Times a node's excess, what the node has to send this way.
    pub(super) fn sign(self) -> i64 {
        match self {
            Self::Forward => 1,
            Self::Backward => -1,
        }
    }
}

/// An arc's place in the network, and its ends.
#[derive(Clone, Copy, Default)]
pub(super) struct Arc {
    pub(super) index: u32,
    pub(super) tail: u32,
    pub(super) head: u32,
}

/// A flow that need not meet the supplies yet.
pub(super) struct Pseudoflow {
    /// By arc. Never negative.
    pub(super) flows: Vec<i64>,
    /// What each node has yet to send. A negative excess is a deficit.
    pub(super) excesses: Vec<i64>,
}

impl Pseudoflow {
    /// Changes the flow on an arc, and the excesses at its ends to match.
    pub(super) fn add(&mut self, arc: Arc, amount: i64) {
        self.flows[arc.index as usize] += amount;
        self.excesses[arc.tail as usize] -= amount;
        self.excesses[arc.head as usize] += amount;
    }

    /// Takes all the flow off an arc.
    pub(super) fn cancel(&mut self, arc: Arc) {
        self.add(arc, -self.on(arc));
    }

    pub(super) fn on(&self, arc: Arc) -> i64 {
        self.flows[arc.index as usize]
    }

    /// The sum of the positive excesses, which is 0 once the supplies are met.
    pub(super) fn unsent(&self) -> i64 {
        self.excesses.iter().map(|&excess| excess.max(0)).sum()
    }

    /// The most that one node has to send either way, and that way.
    pub(super) fn largest_imbalance(&self) -> (i64, Direction) {
        let excess = self.excesses.iter().copied().fold(0, i64::max);
        let deficit = -self.excesses.iter().copied().fold(0, i64::min);
        if excess >= deficit {
            (excess, Direction::Forward)
        } else {
            (deficit, Direction::Backward)
        }
    }
}
