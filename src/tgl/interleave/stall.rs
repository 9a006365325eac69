//! What happens when nobody on a floor can move: one more test starts, or stranded trajectories
//! end, or it is a deadlock.

use std::collections::BTreeSet;

use super::{Entries, GroupId, Member, RunnerId};
use crate::tgl::sync::{Access, Link};
use crate::tgl::{Entry, Error};

impl Entries<'_> {
    /// `obstacles` are the events that keep a livelock from ending, if it is one.
    pub(super) fn end_stall(
        &mut self,
        floor: GroupId,
        obstacles: BTreeSet<String>,
    ) -> Result<(), Error> {
        // The groups take turns, since any one of them may hold the test that is needed.
        while let Some((_, id)) = self.groups[floor].crowded.pop_first() {
            match self.start_next(id) {
                Ok(true) => {
                    self.queue_as_crowded(id);
                    return Ok(());
                }
                Ok(false) => {}
                Err(Error::ManyChannels(_)) => return Err(self.deadlock(floor, obstacles)),
                Err(other) => return Err(other),
            }
        }
        let mut stranded = self.runners_under(floor);
        stranded.retain(|&id| self.may_be_stranded(id));
        if stranded.is_empty() {
            return Err(self.deadlock(floor, obstacles));
        }
        stranded.into_iter().try_for_each(|id| self.strand(id))
    }

    /// Puts a group on a floor last among those that may go beyond their caps.
    pub(super) fn queue_as_crowded(&mut self, id: GroupId) {
        if let Some((_, floor)) = self.groups[id].synced {
            self.clock += 1;
            self.groups[id].queued_at = self.clock;
            self.groups[floor].crowded.insert((self.clock, id));
        }
    }

    pub(super) fn leave_queue(&mut self, id: GroupId) {
        if let (Some((_, floor)), queued_at) = (self.groups[id].synced, self.groups[id].queued_at) {
            self.groups[floor].crowded.remove(&(queued_at, id));
        }
    }

    /// Whether it can only receive over links whose partners are gone. It need not keep its
    /// channel until everybody else is done.
    pub(super) fn is_forsaken(&self, id: RunnerId) -> bool {
        let is_in_vain = |(sync, _): (usize, usize)| matches!(self.plan.script.syncs[sync].link(), Link::Over(link) if self.partner(id, link).is_none());
        self.may_be_stranded(id) && self.runners[id].stands.iter().all(is_in_vain)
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

    fn may_be_stranded(&self, id: RunnerId) -> bool {
        self.groups[self.runners[id].seat.group].ends_stranded && self.can_only_receive(id)
    }

    pub(super) fn can_only_receive(&self, id: RunnerId) -> bool {
        let runner = &self.runners[id];
        runner.roles.is_some_and(|roles| {
            runner.trajectory.choices().all(|(arc, _)| roles.access(arc) == Access::Passive)
        })
    }

    /// The runners and replays in a group, at any depth.
    pub(super) fn movers_under(&self, floor: GroupId) -> Vec<Member> {
        let (mut movers, mut groups) = (Vec::new(), vec![floor]);
        while let Some(id) = groups.pop() {
            for &(member, _) in &self.groups[id].busy {
                match member {
                    Member::Group(inner) => groups.push(inner),
                    mover => movers.push(mover),
                }
            }
        }
        movers
    }

    /// In the order of their numbers.
    pub(super) fn runners_under(&self, floor: GroupId) -> Vec<RunnerId> {
        let id = |mover| if let Member::Runner(id) = mover { Some(id) } else { None };
        let mut runners: Vec<RunnerId> =
            self.movers_under(floor).into_iter().filter_map(id).collect();
        runners.sort_by_key(|&id| self.runners[id].number);
        runners
    }
}
