//! Scripts, and the plan that they share with the flags of `gen`.
//!
//! A [`Script`] is a tree of elements that each yield tests. A [`Plan`] is a script whose ranking
//! and coverage have been done, so that any of its tests can be had from a seed and a number.

pub mod analysis;
mod batches;
mod count;
mod element;
mod entry;
mod fingerprint;
mod interleave;
mod numbered;
mod plan;
mod read;
pub(crate) mod saved;
mod script;
mod selection;
mod shuffle;
mod sum_tree;
mod sync;
mod test;

pub use entry::{Company, Entry, Step};
pub use interleave::{Deadlock, Entries, Wait};
pub use numbered::Tests;
pub use plan::{Generator, Plan};
pub(crate) use read::{ROOT, Unbound, read};
pub use script::Script;
pub use selection::{Numbers, Selection, Shard};
pub(crate) use sync::PARTNER;
pub use test::Test;
pub(crate) use test::{Form, Plain};

use crate::generate;
use crate::model::UnknownProfile;

/// Why a plan, or one of its tests, cannot be made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// No model has the profile.
    #[error(transparent)]
    Profile(#[from] UnknownProfile),
    /// A model's tests are past a limit.
    #[error(transparent)]
    Generate(#[from] generate::Error),
    /// Trajectories wait for each other.
    #[error("{0}")]
    Deadlock(Deadlock),
    /// A random trajectory of this model is past the limit on steps, under a `Sync`.
    #[error(
        "a trajectory of `{0}` is longer than {1} steps; it may be going round while it waits in vain for a Sync, or else --max-steps raises the limit"
    )]
    LongWait(String, u64),
    /// A combined test is past the limit on channels.
    #[error(
        "more than {0} trajectories would run at once; give the Tangle fewer `channels`, or raise --max-channels"
    )]
    ManyChannels(u32),
    /// Trajectories go on and on ending stranded, and none takes a step.
    #[error(
        "more than {0} trajectories in a row end stranded; add tests that send, or raise --max-channels"
    )]
    AllStranded(u32),
    /// A `Shuffle` is past the limit on tests.
    #[error(
        "a Shuffle would have to hold more than {0} tests; shuffle fewer, use Random, or raise --max-tests"
    )]
    ManyShuffled(u32),
    /// The script goes on and on without yielding a test.
    #[error(
        "the script has made {0} evaluations in a row that yield no test; check its counts and weights, or raise --max-steps"
    )]
    Idle(u64),
    /// A test was picked by a number that none has.
    #[error("--only picks test {0}, which does not exist")]
    NoSuchTest(u64),
}
