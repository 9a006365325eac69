//! Drawing the next mover without passing turns.
//!
//! Where nearly everybody waits, passing turns would take time without bound. So each group can
//! keep, for each sync, the chance that each of its channels would propose it. A draw among the
//! open syncs then gives each move the very chance that passing turns would. A change is only
//! noted when it happens, and costs its logarithmic update when the odds are next needed.

use super::{Entries, GroupId, Member, Mover, RunnerId, Seat};
use crate::model::ArcId;
use crate::tgl::sum_tree::SumTree;
use crate::tgl::sync::Access;

/// So many passed turns cost about as much as a draw from the odds.
const FAIR_PASSES: u32 = 6;
/// Bad luck alone should hardly ever make the odds be brought up to date.
const MOST_WASTED: u32 = 48;
/// The pool of the moves that need nobody. That of a sync is its number plus 1.
const FREE: usize = 0;

#[derive(Default)]
pub(super) struct Odds {
    /// By pool, and then by the place of the channel.
    pools: Vec<SumTree>,
    /// The places whose chances are out of date.
    stale: Vec<usize>,
    is_stale: Vec<bool>,
    /// The chances of the member that was weighed last, by pool.
    weighed: Vec<f64>,
    /// The recent passes beyond what is fair.
    wasted: u32,
}

impl Odds {
    /// Whether a floor should go on passing the turn around, and not draw from the odds.
    #[inline]
    pub fn are_worth_trying(&self) -> bool {
        self.wasted < MOST_WASTED
    }

    /// Counts a try. One that moves makes up for several that passed.
    #[inline]
    pub fn count(&mut self, has_moved: bool) {
        self.wasted =
            if has_moved { self.wasted.saturating_sub(FAIR_PASSES) } else { self.wasted + 1 };
    }
}

impl Entries<'_> {
    /// Notes that the chances of a channel have changed, and so those of the groups around it.
    #[inline]
    pub(super) fn reweigh(&mut self, mut seat: Seat) {
        loop {
            let group = &mut self.groups[seat.group];
            let Some(outer) = group.synced.and(group.seat) else { return };
            let Odds { stale, is_stale, .. } = &mut group.odds;
            if is_stale.len() <= seat.place {
                is_stale.resize(seat.place + 1, false);
            }
            if std::mem::replace(&mut is_stale[seat.place], true) {
                return;
            }
            stale.push(seat.place);
            seat = outer;
        }
    }

    /// Who moves next on a floor, if anybody can, and for a runner by which arc.
    pub(super) fn draw_from_odds(&mut self, floor: GroupId) -> Option<(Mover, Option<ArcId>)> {
        self.refresh(floor);
        let chance = self.open_pools(floor).map(|(_, total)| total).sum::<f64>();
        let group = &mut self.groups[floor];
        let is_poor = chance * f64::from(FAIR_PASSES) < group.busy.len() as f64;
        group.odds.wasted = if is_poor { MOST_WASTED } else { 0 };

        let mut stream = group.stream.clone();
        let (mut id, mut pool) = (floor, FREE);
        let mover = loop {
            if pool == FREE {
                pool = stream.choose(self.open_pools(id))?;
            }
            let group = &self.groups[id];
            match group.busy[group.odds.pools[pool].draw(&mut stream)].0 {
                Member::Group(inner) => id = inner,
                Member::Mover(mover) => break mover,
            }
        };
        let arc = match mover {
            Mover::Runner(id) => stream.choose(
                self.proposals(id)
                    .filter(|offer| offer.0 == pool)
                    .map(|(_, arc, chance)| (arc, chance)),
            ),
            _ => None,
        };
        self.groups[floor].stream = stream;
        Some((mover, arc))
    }

    /// The pools that a group can draw from without asking the groups around it, with their totals.
    fn open_pools(&self, id: GroupId) -> impl Iterator<Item = (usize, f64)> + Clone {
        let group = &self.groups[id];
        let open = (group.first_sync..)
            .zip(&group.gates)
            .filter(|(sync, gate)| gate.is_open(&self.plan.script.syncs[*sync]));
        let pools = [FREE].into_iter().chain(open.map(|(sync, _)| sync + 1));
        pools.map(|pool| (pool, group.odds.pools[pool].total()))
    }

    /// The arcs that a runner might start a move with, each with its pool and its chance.
    fn proposals(&self, id: RunnerId) -> impl Iterator<Item = (usize, ArcId, f64)> + Clone {
        let runner = &self.runners[id];
        runner.trajectory.choices().filter_map(move |(arc, chance)| {
            match runner.roles?.access(arc) {
                Access::Free => Some((FREE, arc, chance)),
                Access::Through(sync) if !self.would_call_itself(id, sync) => {
                    Some((sync + 1, arc, chance))
                }
                _ => None,
            }
        })
    }

    fn refresh(&mut self, id: GroupId) {
        let pools = self.plan.script.syncs.len() + 1;
        let odds = &mut self.groups[id].odds;
        let mut chances = std::mem::take(&mut odds.weighed);
        chances.resize(pools, 0.0);
        odds.pools.resize_with(pools, SumTree::default);
        while let Some(place) = self.groups[id].odds.stale.pop() {
            chances.fill(0.0);
            match self.groups[id].busy.get(place) {
                Some(&(Member::Mover(Mover::Runner(runner)), _)) => {
                    self.proposals(runner).for_each(|(pool, _, chance)| chances[pool] += chance)
                }
                Some(&(Member::Group(inner), _)) => self.weigh_group(inner, &mut chances),
                Some((Member::Mover(Mover::Replay(_)), _)) => chances[FREE] = 1.0,
                None => {}
            }
            let odds = &mut self.groups[id].odds;
            odds.is_stale[place] = false;
            odds.pools.iter_mut().zip(&chances).for_each(|(pool, &chance)| pool.set(place, chance));
        }
        self.groups[id].odds.weighed = chances;
    }

    /// To the group around it, a group's own open syncs are moves that need nobody.
    fn weigh_group(&mut self, id: GroupId, chances: &mut [f64]) {
        self.refresh(id);
        let group = &self.groups[id];
        let channels = group.busy.len() as f64;
        chances
            .iter_mut()
            .zip(&group.odds.pools)
            .for_each(|(chance, pool)| *chance = pool.total() / channels);
        chances[group.first_sync + 1..][..group.gates.len()].fill(0.0);
        chances[FREE] = self.open_pools(id).map(|(_, total)| total).sum::<f64>() / channels;
    }
}
