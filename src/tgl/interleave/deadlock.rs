//! The report on a deadlock: who waits for what.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::{Entries, GroupId, RunnerId};
use crate::diagnostic::listing;
use crate::model::ArcId;
use crate::tgl::Error;
use crate::tgl::sync::{Access, Link, SyncRule};

const MOST_LINES: usize = 20;
const MOST_NUMBERS: usize = 5;

/// Who waits for what, when no trajectory can move, or none can ever end.
#[derive(Debug)]
pub struct Deadlock {
    /// Those who wait in the same place for the same things, by the first one's number.
    pub waits: Vec<Wait>,
    /// If some can still go round in circles: the events, never enabled, that would lead on.
    pub obstacles: BTreeSet<String>,
    /// The limit on channels, if tests were still waiting when it was reached.
    pub reached_limit: Option<u32>,
    /// Whether some can only receive, so that `stranded="end"` would end them.
    pub has_stranded: bool,
}

/// Some trajectories of one model that are stuck in one state.
#[derive(Debug)]
pub struct Wait {
    /// Their numbers, in order.
    pub trajectories: Vec<u64>,
    /// The model's name.
    pub model: String,
    /// The state's name.
    pub state: String,
    /// What each of their arcs needs, in words.
    pub needs: Vec<String>,
}

impl fmt::Display for Deadlock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.obstacles.is_empty() {
            f.write_str("deadlock: no trajectory can move")?;
        } else {
            let events = listing(self.obstacles.iter().map(String::as_str));
            write!(f, "deadlock: trajectories only go round, since {events} can never be taken")?;
        }
        for Wait { trajectories, model, state, needs } in self.waits.iter().take(MOST_LINES) {
            let shown: Vec<String> =
                trajectories.iter().take(MOST_NUMBERS).map(u64::to_string).collect();
            let who = match trajectories.len() {
                1 => format!("trajectory {} of `{model}` waits", shown[0]),
                ..=MOST_NUMBERS => format!("trajectories {} of `{model}` wait", shown.join(", ")),
                all => format!("{all} trajectories ({}, …) of `{model}` wait", shown.join(", ")),
            };
            write!(f, "\n  {who} in `{state}` {}", needs.join(", or "))?;
        }
        if self.waits.len() > MOST_LINES {
            write!(f, "\n  and others wait in {} more ways", self.waits.len() - MOST_LINES)?;
        }
        if let Some(most) = self.reached_limit {
            return write!(
                f,
                "\nmore tests wait, but {most} run already; put the other side earlier, or raise --max-channels"
            );
        }
        f.write_str(match self.has_stranded {
            true => "\nstranded=\"end\" ends those that can only receive, once nobody is left to send",
            false => "\nadd tests that take the other side, or give those states an arc that needs nobody",
        })
    }
}

impl Entries<'_> {
    pub(super) fn deadlock(
        &self,
        floor: GroupId,
        obstacles: BTreeSet<String>,
        reached_limit: Option<u32>,
    ) -> Error {
        let stuck = self.runners_under(floor);
        let (mut waits, mut places) = (Vec::<Wait>::new(), BTreeMap::new());
        for &id in &stuck {
            let runner = &self.runners[id];
            let (model, state) =
                (self.plan.chains()[runner.chain].model(), runner.trajectory.state());
            let alike = (
                runner.chain,
                state,
                runner.trajectory.fixed_step(),
                runner.roles.map(std::ptr::from_ref),
            );
            let place = *places.entry(alike).or_insert_with(|| {
                let mut needs: Vec<String> =
                    runner.trajectory.choices().map(|(arc, _)| self.need(id, arc)).collect();
                needs.dedup();
                let (model, state) =
                    (model.name().to_owned(), model.states().get(state).to_owned());
                waits.push(Wait { trajectories: Vec::new(), model, state, needs });
                waits.len() - 1
            });
            waits[place].trajectories.push(runner.number);
        }
        Error::Deadlock(Deadlock {
            waits,
            obstacles,
            reached_limit,
            has_stranded: stuck
                .iter()
                .any(|&id| self.can_only_receive(id) && !self.may_be_stranded(id)),
        })
    }

    /// Why a runner cannot take an arc.
    fn need(&self, id: RunnerId, arc: ArcId) -> String {
        let (runner, syncs) = (&self.runners[id], &self.plan.script.syncs);
        let model = self.plan.chains()[runner.chain].model();
        let event = model.arc(arc).event;
        let name = model.events().get(event);
        let access = runner.roles.map_or(Access::Free, |roles| roles.access(arc));
        if access == Access::Free
            || matches!(access, Access::Through(sync) if self.can_start(id, sync))
        {
            return format!("to go round by `{name}`");
        }
        if let Access::Through(sync) = access {
            let gate = self.gate(id, sync);
            return match &syncs[sync] {
                SyncRule::Pair { receive, .. } => {
                    format!("to send `{name}`, but no other stands at `{receive}`")
                }
                SyncRule::Barrier { .. } => format!(
                    "to meet at `{name}`, where {} of {} stand",
                    gate.standing.len(),
                    gate.expected
                ),
            };
        }
        let drawing =
            runner.roles.iter().flat_map(|roles| roles.drawn_into(event)).map(|&sync| &syncs[sync]);
        let is_linked = drawing.clone().all(|sync| matches!(sync.link(), Link::Over(_)));
        let sends = drawing.filter_map(|sync| match sync {
            SyncRule::Pair { send, .. } => Some(send.as_str()),
            SyncRule::Barrier { .. } => None,
        });
        let sends = listing(sends.collect::<BTreeSet<_>>());
        format!(
            "to receive `{name}`, which needs {sends} from {}",
            if is_linked { "its partner" } else { "another" }
        )
    }
}
