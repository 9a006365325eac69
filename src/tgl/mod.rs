//! Scripts, and the plan that they share with the flags of `gen`.
//!
//! A [`Script`] is a tree of elements that each yield tests. A [`Plan`] is a script whose ranking
//! and coverage have been done, so that any of its tests can be had from a seed and a number.

mod batches;
mod count;
mod plan;
mod read;
mod script;
mod selection;
mod tangle;
mod test;

pub use plan::{Generator, Plan};
pub(crate) use read::{ROOT, Unbound, read};
pub use script::Script;
pub use selection::{Numbers, Selection, Shard, Tests};
pub(crate) use test::Body;
pub use test::{Step, Steps, Test};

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
    /// A combined test is past the limit on channels.
    #[error(
        "more than {0} trajectories would run at once; give the Tangle fewer `channels`, or raise --max-channels"
    )]
    ManyChannels(u32),
}
