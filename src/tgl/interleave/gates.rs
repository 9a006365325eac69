//! Who stands ready at each sync, and who is linked to whom. Each change takes constant time.

use super::{Entries, GroupId, RunnerId};
use crate::tgl::sync::{Link, SyncId, SyncRule};

/// The state of one sync in one group.
#[derive(Default)]
pub(super) struct Gate {
    /// Those who could receive, or who have come to the barrier.
    pub standing: Vec<RunnerId>,
    /// For a barrier, all running trajectories whose model has its event.
    pub expected: usize,
}

impl Gate {
    /// Whether a trajectory can start the sync, unless it is itself the only receiver.
    pub fn is_open(&self, sync: &SyncRule) -> bool {
        match sync {
            SyncRule::Pair { link: Link::Over(_), .. } => true,
            SyncRule::Pair { .. } => !self.standing.is_empty(),
            SyncRule::Barrier { .. } => self.standing.len() == self.expected,
        }
    }
}

impl Entries<'_> {
    /// The gate of a sync, as a runner sees it.
    #[inline]
    pub(super) fn gate(&self, runner: RunnerId, sync: SyncId) -> &Gate {
        let (group, place) = self.find_gate(runner, sync);
        &self.groups[group].gates[place]
    }

    #[inline]
    fn gate_mut(&mut self, runner: RunnerId, sync: SyncId) -> &mut Gate {
        let (group, place) = self.find_gate(runner, sync);
        &mut self.groups[group].gates[place]
    }

    #[inline]
    fn find_gate(&self, runner: RunnerId, sync: SyncId) -> (GroupId, usize) {
        let mut id = self.runners[runner].seat.group;
        loop {
            let group = &self.groups[id];
            if group.has_gate(sync) {
                return (id, sync - group.first_sync);
            }
            id = group.seat.expect("a runner has roles only in the syncs around it").group;
        }
    }

    pub(super) fn join_barriers(&mut self, id: RunnerId, change: isize) {
        let Some(roles) = self.runners[id].roles else { return };
        for &sync in &roles.barriers {
            let gate = self.gate_mut(id, sync);
            gate.expected = gate.expected.wrapping_add_signed(change);
        }
    }

    /// Enters a runner at the syncs into which its next step could be drawn.
    pub(super) fn stand_at_gates(&mut self, id: RunnerId) {
        let runner = &self.runners[id];
        let Some(roles) = runner.roles else { return };
        match runner.trajectory.fixed_step() {
            Some(arc) => {
                let event = self.plan.chains()[runner.chain].model().arc(arc).event;
                roles.drawn_into(event).iter().for_each(|&sync| self.stand_at(id, sync));
            }
            None => {
                roles.open_to(runner.trajectory.state()).for_each(|sync| self.stand_at(id, sync))
            }
        }
    }

    fn stand_at(&mut self, id: RunnerId, sync: SyncId) {
        self.reweigh_sole_receiver(id, sync);
        let standing = &mut self.gate_mut(id, sync).standing;
        standing.push(id);
        let place = standing.len() - 1;
        self.runners[id].stands.set(sync, place);
    }

    pub(super) fn leave_gates(&mut self, id: RunnerId) {
        while let Some((sync, place)) = self.runners[id].stands.pop() {
            let standing = &mut self.gate_mut(id, sync).standing;
            standing.swap_remove(place);
            if let Some(&moved) = standing.get(place) {
                self.runners[moved].stands.set(sync, place);
            }
            self.reweigh_sole_receiver(id, sync);
        }
    }

    /// The only receiver cannot send, so its odds change when it gains or loses company.
    fn reweigh_sole_receiver(&mut self, id: RunnerId, sync: SyncId) {
        if let [sole] = self.gate(id, sync).standing[..] {
            self.reweigh(self.runners[sole].seat);
        }
    }

    /// A runner's place among those who stand at a sync.
    pub(super) fn place_at(&self, id: RunnerId, sync: SyncId) -> Option<usize> {
        self.runners[id].stands.get(sync)
    }

    pub(super) fn partner(&self, id: RunnerId, link: usize) -> Option<RunnerId> {
        self.runners[id].links.get(link)
    }

    /// Both forget their earlier partners, and are forgotten by them.
    pub(super) fn link(&mut self, a: RunnerId, b: RunnerId, link: usize) {
        for earlier in [a, b].map(|id| self.partner(id, link)).into_iter().flatten() {
            self.forget(earlier, link);
        }
        self.runners[a].links.set(link, b);
        self.runners[b].links.set(link, a);
    }

    pub(super) fn unlink_all(&mut self, id: RunnerId) {
        while let Some((link, partner)) = self.runners[id].links.pop() {
            self.forget(partner, link);
        }
    }

    fn forget(&mut self, id: RunnerId, link: usize) {
        self.runners[id].links.remove(link);
        self.unsettled.push(id);
    }
}
