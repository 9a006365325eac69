//! What happens when nobody on a floor can move: one more test starts, or stranded trajectories
//! end, or it is a deadlock.

use std::collections::{BTreeMap, BTreeSet};

use super::livelock::Watch;
use super::{Entries, GroupId, Member, Mover, RunnerId};
use crate::tgl::element::Kind;
use crate::tgl::sync::{Access, Link, SyncId};
use crate::tgl::{Entry, Error};

/// What an outermost group with a `Sync` keeps for its stalls.
#[derive(Default)]
pub(super) struct Floor {
    pub watch: Watch,
    /// Its groups that may go beyond their caps, each with its place in the queue.
    crowded: BTreeSet<(u64, GroupId)>,
    queued: u64,
    /// Runners, with their numbers, whose ending may let others go on. The first is last.
    blockers: Vec<(u64, RunnerId)>,
}

impl Entries<'_> {
    #[inline]
    pub(super) fn floor(&mut self, floor: GroupId) -> &mut Floor {
        self.groups[floor].floor.get_or_insert_default()
    }

    /// `obstacles` are the events that keep a livelock from ending, if it is one.
    pub(super) fn end_stall(
        &mut self,
        floor: GroupId,
        mut obstacles: BTreeSet<String>,
    ) -> Result<(), Error> {
        // A third newcomer of one kind cannot end a livelock that two did not.
        let mut newcomers = BTreeMap::new();
        // The groups take turns, since any one of them may hold the test that is needed.
        while let Some((_, id)) = self.floor(floor).crowded.pop_first() {
            match self.start_next(id) {
                Ok(true) => self.queue_as_crowded(id),
                Ok(false) => continue,
                Err(Error::ManyChannels(most)) => {
                    return Err(self.deadlock(floor, obstacles, Some(most)));
                }
                Err(other) => return Err(other),
            }
            if obstacles.is_empty() {
                return Ok(());
            }
            let (newest, _) = self.groups[id].busy[self.groups[id].busy.len() - 1];
            let mut is_new = false;
            for mover in self.movers_in(newest) {
                let seen = newcomers.entry(self.kind_of(mover)).or_insert(0);
                *seen += 1;
                is_new |= *seen <= 2;
            }
            if is_new {
                let Some(still) = self.find_livelock(floor) else { return Ok(()) };
                obstacles = still;
            }
        }
        self.strand_some(floor, obstacles)
    }

    /// Those who hold others back end first, and one at a time, since each may free a sender.
    fn strand_some(&mut self, floor: GroupId, obstacles: BTreeSet<String>) -> Result<(), Error> {
        while let Some((number, id)) = self.floor(floor).blockers.pop() {
            if self.runners.get(id).is_some_and(|runner| runner.number == number)
                && self.may_be_stranded(id)
            {
                return self.strand(id);
            }
        }
        let mut stranded = self.runners_under(floor);
        stranded.retain(|&id| self.may_be_stranded(id));
        if stranded.is_empty() {
            return Err(self.deadlock(floor, obstacles, None));
        }
        let mut blockers = Vec::new();
        for &id in stranded.iter().rev() {
            if self.holds_others_back(id)? {
                blockers.push((self.runners[id].number, id));
            }
        }
        let first = blockers.pop();
        self.floor(floor).blockers = blockers;
        match first {
            Some((_, id)) => self.strand(id),
            None => stranded.into_iter().try_for_each(|id| self.strand(id)),
        }
    }

    /// At a barrier, or in a `Sequence` that has more to come.
    fn holds_others_back(&mut self, id: RunnerId) -> Result<bool, Error> {
        let mut group = &mut self.groups[self.runners[id].seat.group];
        while let Some(outer) = group.synced.and(group.seat) {
            if matches!(group.kind, Kind::Sequence) && group.waiting.current()?.is_some() {
                return Ok(true);
            }
            group = &mut self.groups[outer.group];
        }
        Ok(self.runners[id].roles.is_some_and(|roles| !roles.barriers.is_empty()))
    }

    /// Puts a group on a floor last among those that may go beyond their caps.
    pub(super) fn queue_as_crowded(&mut self, id: GroupId) {
        let Some(synced) = self.groups[id].synced else { return };
        let floor = self.floor(synced.floor);
        floor.queued += 1;
        floor.crowded.insert((floor.queued, id));
        self.groups[id].queued_at = floor.queued;
    }

    pub(super) fn leave_queue(&mut self, id: GroupId) {
        if let (Some(synced), queued_at) = (self.groups[id].synced, self.groups[id].queued_at) {
            self.floor(synced.floor).crowded.remove(&(queued_at, id));
        }
    }

    /// Whether it can only receive over links whose partners are gone. It need not keep its
    /// channel until everybody else is done.
    pub(super) fn is_forsaken(&self, id: RunnerId) -> bool {
        self.may_be_stranded(id)
            && self.runners[id].stands.iter().all(|(sync, _)| self.waits_in_vain(id, sync))
    }

    fn waits_in_vain(&self, id: RunnerId, sync: SyncId) -> bool {
        let Link::Over(link) = self.plan.script.syncs[sync].link() else { return false };
        self.partner(id, link).is_none()
    }

    pub(super) fn strand(&mut self, id: RunnerId) -> Result<(), Error> {
        self.stranded_since_last_step += 1;
        if self.stranded_since_last_step > self.plan.limits.channels {
            return Err(Error::AllStranded(self.plan.limits.channels));
        }
        let runner = &self.runners[id];
        self.made.push(Entry::Stranded {
            chain: runner.chain,
            trajectory: runner.number,
            state: runner.trajectory.state(),
        });
        self.end_runner(id)
    }

    pub(super) fn may_be_stranded(&self, id: RunnerId) -> bool {
        self.groups[self.runners[id].seat.group].ends_stranded && self.can_only_receive(id)
    }

    pub(super) fn can_only_receive(&self, id: RunnerId) -> bool {
        let runner = &self.runners[id];
        runner.roles.is_some_and(|roles| {
            runner.trajectory.choices().all(|(arc, _)| roles.access(arc) == Access::Passive)
        })
    }

    /// The runners and replays in a member, at any depth.
    pub(super) fn movers_in(&self, member: Member) -> Vec<Mover> {
        let (mut movers, mut ahead) = (Vec::new(), vec![member]);
        while let Some(member) = ahead.pop() {
            match member {
                Member::Group(id) => {
                    ahead.extend(self.groups[id].busy.iter().map(|&(member, _)| member))
                }
                Member::Mover(mover) => movers.push(mover),
            }
        }
        movers
    }

    /// In the order of their numbers.
    pub(super) fn runners_under(&self, floor: GroupId) -> Vec<RunnerId> {
        let id = |mover| if let Mover::Runner(id) = mover { Some(id) } else { None };
        let mut runners: Vec<RunnerId> =
            self.movers_in(Member::Group(floor)).into_iter().filter_map(id).collect();
        runners.sort_by_key(|&id| self.runners[id].number);
        runners
    }
}
