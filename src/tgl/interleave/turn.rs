//! Whose turn it is, and the moves: a step alone, a pair, or all at a barrier.

use super::{Entries, GroupId, Member, Mover, ROOT, RunnerId};
use crate::model::ArcId;
use crate::tgl::sync::{Access, Link, SyncId, SyncRule};
use crate::tgl::{Company, Error};

impl Entries<'_> {
    /// Makes one move, or frees a floor on which none can be made.
    #[inline]
    pub(super) fn turn(&mut self) -> Result<(), Error> {
        let mut id = ROOT;
        loop {
            match self.pick(id) {
                Member::Group(inner) if self.groups[inner].synced.is_some() => {
                    return self.turn_on_floor(inner);
                }
                Member::Group(inner) => id = inner,
                Member::Mover(mover) => return self.try_move(mover).map(|_| ()),
            }
        }
    }

    fn turn_on_floor(&mut self, floor: GroupId) -> Result<(), Error> {
        if let Some(obstacles) = self.watch(floor) {
            self.has_gone_round = true;
            return self.end_stall(floor, obstacles);
        }
        while self.groups[floor].odds.are_worth_trying() {
            let mut id = floor;
            let has_moved = loop {
                match self.pick(id) {
                    Member::Group(inner) => id = inner,
                    Member::Mover(mover) => break self.try_move(mover)?,
                }
            };
            // A replay that has ended may have taken the floor with it.
            if let Some(floor) = self.groups.get_mut(floor) {
                floor.odds.count(has_moved);
            }
            if has_moved {
                return Ok(());
            }
        }
        match self.draw_from_odds(floor) {
            Some((Mover::Runner(id), Some(arc))) => self.try_arc(id, arc).map(|_| ()),
            Some((mover, _)) => self.try_move(mover).map(|_| ()),
            None => self.end_stall(floor, Default::default()),
        }
    }

    #[inline]
    fn pick(&mut self, id: GroupId) -> Member {
        let group = &mut self.groups[id];
        match group.busy[..] {
            [(only, _)] => only,
            ref all => all[group.stream.below(all.len() as u64) as usize].0,
        }
    }

    /// Whether it moved, or passed its turn.
    #[inline]
    fn try_move(&mut self, mover: Mover) -> Result<bool, Error> {
        match mover {
            Mover::Runner(id) => match self.runners[id].trajectory.propose() {
                Some(arc) => self.try_arc(id, arc),
                None => Ok(false),
            },
            Mover::Replay(id) => self.replay(id).map(|()| true),
        }
    }

    #[inline]
    fn try_arc(&mut self, id: RunnerId, arc: ArcId) -> Result<bool, Error> {
        match self.runners[id].roles.map_or(Access::Free, |roles| roles.access(arc)) {
            Access::Free => self.step(id, arc, Company::Alone)?,
            Access::Through(sync) if self.can_start(id, sync) => {
                match &self.plan.script.syncs[sync] {
                    SyncRule::Pair { link, .. } => self.send(id, arc, sync, *link)?,
                    SyncRule::Barrier { .. } => self.meet(id, arc, sync)?,
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn can_start(&self, id: RunnerId, sync: SyncId) -> bool {
        self.gate(id, sync).is_open(&self.plan.script.syncs[sync])
            && !self.would_call_itself(id, sync)
    }

    pub(super) fn would_call_itself(&self, id: RunnerId, sync: SyncId) -> bool {
        let needs_a_receiver = matches!(
            self.plan.script.syncs[sync],
            SyncRule::Pair { link: Link::None | Link::Makes(_), .. }
        );
        needs_a_receiver && self.gate(id, sync).standing == [id]
    }

    fn send(
        &mut self,
        sender: RunnerId,
        arc: ArcId,
        sync: SyncId,
        link: Link,
    ) -> Result<(), Error> {
        let receiver = match link {
            Link::Over(link) => {
                self.partner(sender, link).filter(|&partner| self.place_at(partner, sync).is_some())
            }
            _ => Some(self.draw_receiver(sender, sync)),
        };
        let Some(receiver) = receiver else { return self.step(sender, arc, Company::Alone) };
        if let Link::Makes(link) = link {
            self.link(sender, receiver, link);
        }
        let received = self.joining_arc(receiver, sync);
        self.step(sender, arc, Company::with(self.runners[receiver].number))?;
        self.step(receiver, received, Company::with(self.runners[sender].number))
    }

    /// Any other that stands at the sync, uniformly.
    fn draw_receiver(&mut self, sender: RunnerId, sync: SyncId) -> RunnerId {
        let own = self.place_at(sender, sync);
        let others = self.gate(sender, sync).standing.len() - usize::from(own.is_some());
        let drawn =
            self.groups[self.runners[sender].seat.group].stream.below(others as u64) as usize;
        self.gate(sender, sync).standing[drawn + usize::from(own.is_some_and(|own| own <= drawn))]
    }

    fn meet(&mut self, first: RunnerId, arc: ArcId, sync: SyncId) -> Result<(), Error> {
        let standing = self.gate(first, sync).standing.iter();
        let mut all: Vec<(u64, RunnerId)> =
            standing.map(|&id| (self.runners[id].number, id)).collect();
        all.sort_unstable();
        let company = Company::Barrier(all.len() as u32);
        all.into_iter().try_for_each(|(_, id)| {
            let arc = if id == first { arc } else { self.joining_arc(id, sync) };
            self.step(id, arc, company)
        })
    }

    /// The arc by which a runner that stands at a sync joins in. Of several, one is drawn.
    fn joining_arc(&mut self, id: RunnerId, sync: SyncId) -> ArcId {
        let runner = &self.runners[id];
        let model = self.plan.chains()[runner.chain].model();
        let joins = |arc| {
            runner.roles.is_some_and(|roles| roles.drawn_into(model.arc(arc).event).contains(&sync))
        };
        let arcs = runner.trajectory.choices().filter(|&(arc, _)| joins(arc));
        self.groups[runner.seat.group].stream.choose(arcs).expect("it stands at the sync")
    }
}
