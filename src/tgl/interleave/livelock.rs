//! Trajectories that can still move, but of which none can ever end.
//!
//! The search is generous: it lets every trajectory go wherever any like it can, and opens every
//! sync that might ever open. So it may miss a livelock, which the limit on steps then ends, but it
//! never sees one that is not there.

use std::collections::{BTreeMap, BTreeSet};

use super::{Entries, GroupId, Member, Mover};
use crate::chain::Chain;
use crate::graph::flood;
use crate::model::{ArcId, StateId};
use crate::tgl::sync::{Access, Link, Roles, SyncId, SyncRule};

/// The fewest turns with no start or end after which a floor is searched.
const LEAST_PATIENCE: u64 = 100;
/// After a livelock, so many more changes are each searched at once, in case it comes back.
const SUSPICION: u8 = 4;

/// Says when to search a floor.
#[derive(Default)]
pub(super) struct Watch {
    /// Since a trajectory last started or ended.
    turns: u64,
    searched_at: u64,
    suspicion: u8,
}

impl Watch {
    pub fn restart(&mut self) {
        (self.turns, self.searched_at) = (0, 0);
    }
}

/// The runners with the same roles.
struct Class<'p> {
    chain: &'p Chain,
    roles: &'p Roles,
    runners: usize,
    /// Of the random ones.
    states: Vec<StateId>,
    /// The next arcs of the others.
    fixed: Vec<ArcId>,
}

impl Class<'_> {
    fn is_open(&self, arc: ArcId, open: &BTreeSet<SyncId>) -> bool {
        let drawing = self.roles.drawn_into(self.chain.model().arc(arc).event);
        match self.roles.access(arc) {
            Access::Free => true,
            Access::Through(sync) if open.contains(&sync) => true,
            _ => drawing.iter().any(|sync| open.contains(sync)),
        }
    }

    /// The arcs that it can come to stand at, or none if it can get further than that.
    fn arcs_in_reach(&self, open: &BTreeSet<SyncId>) -> Option<Vec<ArcId>> {
        let model = self.chain.model();
        let arcs = |state| self.chain.choices(state).map(|(arc, _)| arc);
        let next =
            |state| arcs(state).filter(|&arc| self.is_open(arc, open)).map(|arc| model.arc(arc).to);
        let states =
            flood(&mut vec![false; model.states().len()], self.states.iter().copied(), next);
        // Where it can only wait it is not going round, and it may be allowed to end there.
        let is_a_stop = |state| next(state).next().is_none();
        let gets_further = states.iter().flat_map(|&state| next(state)).any(is_a_stop)
            || self.fixed.iter().any(|&arc| self.is_open(arc, open));
        (!gets_further)
            .then(|| states.into_iter().flat_map(arcs).chain(self.fixed.iter().copied()).collect())
    }
}

impl Entries<'_> {
    /// Counts a turn, and now and then looks for a livelock. If there is one, it returns the
    /// events that stand in the way. The searches cost less than the turns between them.
    #[inline]
    pub(super) fn watch(&mut self, floor: GroupId) -> Option<BTreeSet<String>> {
        let (chains, runners) = (self.plan.chains(), self.runners.len());
        let watch = &mut self.floor(floor).watch;
        watch.turns += 1;
        if watch.turns == 1 && watch.suspicion > 0 {
            watch.suspicion -= 1;
        } else if watch.turns < LEAST_PATIENCE + 2 * watch.searched_at {
            return None;
        } else {
            watch.searched_at = watch.turns;
            let arcs: usize = chains.iter().map(|chain| chain.model().arcs().len()).sum();
            if watch.turns < (arcs + runners) as u64 {
                return None;
            }
        }
        self.find_livelock(floor).inspect(|_| self.floor(floor).watch.suspicion = SUSPICION)
    }

    /// Movers that have just started and agree in this are alike to the search.
    pub(super) fn kind_of(&self, mover: Mover) -> Option<(Option<*const Roles>, Option<ArcId>)> {
        let Mover::Runner(id) = mover else { return None };
        Some((
            self.runners[id].roles.map(std::ptr::from_ref),
            self.runners[id].trajectory.fixed_step(),
        ))
    }

    pub(super) fn find_livelock(&self, floor: GroupId) -> Option<BTreeSet<String>> {
        let classes = self.classes(floor)?;
        let mut open = BTreeSet::new();
        loop {
            let reach: Vec<Vec<ArcId>> =
                classes.iter().map(|class| class.arcs_in_reach(&open)).collect::<Option<_>>()?;
            let known = open.len();
            open.extend(self.syncs_that_may_open(&classes, &reach));
            if open.len() == known {
                let all = classes
                    .iter()
                    .zip(reach)
                    .flat_map(|(class, arcs)| arcs.into_iter().map(move |arc| (class, arc)));
                let (moves, closed): (Vec<_>, Vec<_>) =
                    all.partition(|(class, arc)| class.is_open(*arc, &open));
                let event = |(class, arc): (&Class<'_>, ArcId)| {
                    class.chain.model().arc_names(arc)[1].to_owned()
                };
                // With no move at all, nobody goes round: it is a plain stall.
                return (!moves.is_empty()).then(|| closed.into_iter().map(event).collect());
            }
        }
    }

    /// None if a saved test is still being replayed.
    fn classes(&self, floor: GroupId) -> Option<Vec<Class<'_>>> {
        let mut classes = BTreeMap::new();
        for mover in self.movers_in(Member::Group(floor)) {
            let Mover::Runner(id) = mover else { return None };
            let runner = &self.runners[id];
            let (chain, roles) = (&self.plan.chains()[runner.chain], runner.roles?);
            let new = Class { chain, roles, runners: 0, states: Vec::new(), fixed: Vec::new() };
            let class = classes.entry(std::ptr::from_ref(roles)).or_insert(new);
            class.runners += 1;
            match runner.trajectory.fixed_step() {
                Some(arc) => class.fixed.push(arc),
                None => class.states.push(runner.trajectory.state()),
            }
        }
        Some(classes.into_values().collect())
    }

    fn syncs_that_may_open(&self, classes: &[Class<'_>], reach: &[Vec<ArcId>]) -> Vec<SyncId> {
        // For each sync, the classes that can start it and those that can join in.
        let mut sides = BTreeMap::<SyncId, [BTreeSet<usize>; 2]>::new();
        for (place, (class, arcs)) in classes.iter().zip(reach).enumerate() {
            for &arc in arcs {
                if let Access::Through(sync) = class.roles.access(arc) {
                    sides.entry(sync).or_default()[0].insert(place);
                }
                for &sync in class.roles.drawn_into(class.chain.model().arc(arc).event) {
                    sides.entry(sync).or_default()[1].insert(place);
                }
            }
        }
        let may_open =
            |sync: SyncId, [starting, joining]: &[BTreeSet<usize>; 2]| match self.plan.script.syncs
                [sync]
            {
                SyncRule::Pair { link: Link::Over(_), .. } => !starting.is_empty(),
                SyncRule::Pair { .. } => starting
                    .iter()
                    .any(|&a| joining.iter().any(|&b| a != b || classes[a].runners > 1)),
                // A barrier further in has a gate in each of its groups, with only some of them at it.
                SyncRule::Barrier { .. }
                    if self.groups.iter().filter(|(_, group)| group.has_gate(sync)).count() > 1 =>
                {
                    true
                }
                SyncRule::Barrier { .. } => classes.iter().enumerate().all(|(place, class)| {
                    joining.contains(&place) || !class.roles.barriers.contains(&sync)
                }),
            };
        sides
            .iter()
            .filter(|&(&sync, sides)| may_open(sync, sides))
            .map(|(&sync, _)| sync)
            .collect()
    }
}
