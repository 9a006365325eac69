//! Runs the trajectories of one test side by side.
//!
//! The elements that combine tests become a tree of *groups*, whose channels hold *runners* or
//! further groups. A turn goes down the tree, picking a busy channel uniformly at each level, to
//! a runner that then moves. An outermost group with a `Sync` is a *floor*: a turn that reaches it
//! is passed around inside it until somebody can move. Memory grows with the channels alone.

mod channels;
mod deadlock;
mod gates;
mod livelock;
mod odds;
mod replay;
mod small_map;
mod stall;
mod turn;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use slab::Slab;

use super::batches::Batches;
use super::element::Kind;
use super::sync::{Roles, SyncId};
use super::{Company, Entry, Error, Plan, Step, Test};
use crate::generate::{self, Trajectory};
use crate::model::ArcId;
use crate::random::Stream;
pub use deadlock::{Deadlock, Wait};
use gates::Gate;
use odds::Odds;
use replay::Replay;
use small_map::SmallMap;
use stall::Floor;

/// The entries that are made in one go.
const BATCH: usize = 256;
/// The group that holds the test itself.
const ROOT: GroupId = 0;

type GroupId = usize;
type RunnerId = usize;

/// What a channel holds.
#[derive(Clone, Copy)]
enum Member {
    Mover(Mover),
    Group(GroupId),
}

/// What can take a turn.
#[derive(Clone, Copy)]
enum Mover {
    Runner(RunnerId),
    Replay(usize),
}

/// Where a group stands among the `Sync`s.
#[derive(Clone, Copy)]
struct Synced {
    /// The innermost scope that has one.
    scope: usize,
    floor: GroupId,
}

/// Where a member is.
#[derive(Clone, Copy)]
struct Seat {
    group: GroupId,
    /// Among the group's busy channels.
    place: usize,
    /// The channel in the outermost group that has channels, unless no such group holds it.
    channel: Option<u32>,
}

/// One evaluation of an element that combines tests.
struct Group<'p> {
    kind: Kind,
    /// The root has none.
    seat: Option<Seat>,
    /// Each with its channel's number.
    busy: Vec<(Member, u32)>,
    cap: u64,
    freed_channels: BinaryHeap<Reverse<u32>>,
    waiting: Batches<'p>,
    stream: Stream,
    ends_stranded: bool,
    synced: Option<Synced>,
    /// For its own syncs, of which the first has this number.
    gates: Vec<Gate>,
    first_sync: SyncId,
    odds: Odds,
    floor: Option<Box<Floor>>,
    /// Its place in its floor's queue of those that may go beyond their caps.
    queued_at: u64,
}

/// A running trajectory.
struct Runner<'p> {
    seat: Seat,
    number: u64,
    chain: usize,
    trajectory: Trajectory<'p>,
    /// Only on a floor.
    roles: Option<&'p Roles>,
    /// The syncs at which it stands, each with its place among those who do.
    stands: SmallMap,
    /// For each link that it has, its partner, whose link points back.
    links: SmallMap,
}

/// All that happens in one test, generated as it is asked for.
pub struct Entries<'p> {
    plan: &'p Plan,
    groups: Slab<Group<'p>>,
    runners: Slab<Runner<'p>>,
    replays: Slab<Replay<'p>>,
    trajectories: u64,
    stranded_since_last_step: u32,
    has_gone_round: bool,
    /// Runners that may have ended, or been left with nobody to hear from.
    unsettled: Vec<RunnerId>,
    /// The closures in which the current move has made a step, once for each step.
    arrivals: Vec<GroupId>,
    made: Vec<Entry>,
    delivered: usize,
    failure: Option<Error>,
}

impl<'p> Entries<'p> {
    pub(super) fn new(test: Test<'p>) -> Self {
        let mut entries = Self {
            plan: test.plan,
            groups: Slab::new(),
            runners: Slab::new(),
            replays: Slab::new(),
            trajectories: 0,
            stranded_since_last_step: 0,
            has_gone_round: false,
            unsettled: Vec::new(),
            arrivals: Vec::new(),
            made: Vec::new(),
            delivered: 0,
            failure: None,
        };
        entries.groups.insert(Group::new(Kind::Sequence, Batches::only(test), test.key.stream()));
        entries.failure = entries.fill(ROOT).and_then(|()| entries.settle()).err();
        entries
    }

    /// Whether trajectories have gone round in circles until that was noticed and ended. How many
    /// steps they took in doing so says nothing about their models.
    pub fn has_gone_round(&self) -> bool {
        self.has_gone_round
    }

    /// The next entries, which are none only at the end. It is faster than taking them singly.
    pub(crate) fn next_batch(&mut self) -> Result<&[Entry], Error> {
        self.make_more()?;
        let first = std::mem::replace(&mut self.delivered, self.made.len());
        Ok(&self.made[first..])
    }

    /// Makes sure that some entries are undelivered, if any are left. A failure comes after them.
    #[inline]
    fn make_more(&mut self) -> Result<(), Error> {
        if self.delivered == self.made.len() {
            self.made.clear();
            self.delivered = 0;
            while self.made.len() < BATCH
                && self.failure.is_none()
                && !self.groups[ROOT].busy.is_empty()
            {
                if let Err(error) = self.turn().and_then(|()| self.settle()) {
                    self.failure = Some(error);
                }
            }
        }
        match self.failure.take_if(|_| self.made.is_empty()) {
            Some(error) => {
                self.groups[ROOT].busy.clear();
                Err(error)
            }
            None => Ok(()),
        }
    }

    /// Has a runner take an arc. What follows from that waits until the whole move is made.
    #[inline]
    fn step(&mut self, id: RunnerId, arc: ArcId, company: Company) -> Result<(), Error> {
        let runner = &mut self.runners[id];
        let (Runner { seat, number: trajectory, chain, .. }, is_first) =
            (&*runner, !runner.trajectory.has_begun());
        let (seat, channel) = (*seat, seat.channel.unwrap_or(1));
        let step = Step { chain: *chain, arc, trajectory: *trajectory, channel, is_first, company };
        match (runner.trajectory.accept(arc), runner.roles) {
            (Err(generate::Error::LongWalk(model, most)), Some(_)) => {
                return Err(Error::LongWait(model, most));
            }
            (accepted, _) => accepted?,
        }
        self.made.push(Entry::Step(step));
        self.stranded_since_last_step = 0;
        let is_synced = runner.roles.is_some();
        if runner.trajectory.has_ended() || (is_synced && self.groups[seat.group].ends_stranded) {
            self.unsettled.push(id);
        }
        if is_synced {
            self.leave_gates(id);
            self.stand_at_gates(id);
            self.reweigh(seat);
        }
        self.note_step(seat);
        Ok(())
    }
}

impl Iterator for Entries<'_> {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Err(error) = self.make_more() {
            return Some(Err(error));
        }
        self.made.get(self.delivered).copied().inspect(|_| self.delivered += 1).map(Ok)
    }
}
