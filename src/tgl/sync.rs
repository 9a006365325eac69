//! Shared events, and what they mean for the arcs of one model.

use std::ops::Range;

use crate::chain::Chain;
use crate::graph::Groups;
use crate::model::{ArcId, EventId, Model, StateId};

/// Stands for the other trajectory's number in the name of an event, or in a label.
pub(crate) const PARTNER: &str = "{partner}";

/// The number of a `Sync` in its script.
pub(super) type SyncId = usize;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum SyncRule {
    Pair { send: String, from: Option<String>, receive: String, link: Link },
    Barrier { event: String },
}

/// What a pair has to do with a link, which is known by its number in the script.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Link {
    None,
    Makes(usize),
    Over(usize),
}

/// The trajectories under one element that combines tests.
#[derive(Debug)]
pub(super) struct Scope {
    pub parent: Option<usize>,
    /// Those that the element itself has.
    pub syncs: Range<SyncId>,
}

/// What taking an arc needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Access {
    Free,
    /// It is only ever received.
    Passive,
    /// It sends, or meets at a barrier.
    Through(SyncId),
}

/// The part that each arc of a chain plays in one scope and those around it.
#[derive(Debug)]
pub(super) struct Roles {
    access: Vec<Access>,
    /// By event: the syncs in which another trajectory can make this one take it.
    drawn_into: Vec<Vec<SyncId>>,
    /// By state: the same for all its arcs with a probability above 0.
    open_to: Groups,
    /// The barriers whose event the model has.
    pub barriers: Vec<SyncId>,
    /// Whether any arc needs another trajectory.
    pub is_involved: bool,
}

pub(super) fn without_partner(event: &str) -> String {
    event.replace(PARTNER, "").trim().to_owned()
}

/// The event that a `Sync` means by a name, in which `{partner}` may be left out.
pub(super) fn find_event(model: &Model, name: &str) -> Option<EventId> {
    let is_meant = |event: &str| event.contains(PARTNER) && without_partner(event) == name;
    model.events().find(name).or_else(|| Some(model.events().iter().position(is_meant)? as EventId))
}

impl SyncRule {
    /// The event with which a trajectory joins in.
    pub fn joining_event(&self) -> &str {
        let (Self::Pair { receive: event, .. } | Self::Barrier { event }) = self;
        event
    }

    pub fn link(&self) -> Link {
        match self {
            Self::Pair { link, .. } => *link,
            Self::Barrier { .. } => Link::None,
        }
    }
}

impl Roles {
    /// No two of `syncs` may claim the sending of one arc.
    pub fn new<'a>(chain: &Chain, syncs: impl Iterator<Item = (SyncId, &'a SyncRule)>) -> Self {
        let model = chain.model();
        let mut drawn_into = vec![Vec::new(); model.events().len()];
        let mut started_by = vec![Vec::new(); model.events().len()];
        let mut barriers = Vec::new();
        for (id, sync) in syncs {
            let joining = find_event(model, sync.joining_event());
            let (starting, from) = match sync {
                SyncRule::Pair { send, from, .. } => (find_event(model, send), from.as_deref()),
                SyncRule::Barrier { .. } => {
                    barriers.extend(joining.map(|_| id));
                    (joining, None)
                }
            };
            if let Some(event) = joining {
                drawn_into[event as usize].push(id);
            }
            if let Some(event) = starting {
                started_by[event as usize].push((id, from));
            }
        }
        let access = |arc: &crate::model::Arc| {
            let is_here = |from: &str| from == model.states().get(arc.from);
            let started =
                started_by[arc.event as usize].iter().find(|(_, from)| from.is_none_or(is_here));
            match started {
                Some(&(sync, _)) => Access::Through(sync),
                None if drawn_into[arc.event as usize].is_empty() => Access::Free,
                None => Access::Passive,
            }
        };
        let mut open_to = Groups { first: vec![0], items: Vec::new() };
        for state in 0..model.states().len() as StateId {
            let events = chain.choices(state).map(|(arc, _)| model.arc(arc).event as usize);
            let mut syncs: Vec<u32> =
                events.flat_map(|event| &drawn_into[event]).map(|&sync| sync as u32).collect();
            syncs.sort_unstable();
            syncs.dedup();
            open_to.items.extend(syncs);
            open_to.first.push(open_to.items.len() as u32);
        }
        let access: Vec<Access> = model.arcs().iter().map(access).collect();
        let is_involved = access.iter().any(|&access| access != Access::Free);
        Self { access, drawn_into, open_to, barriers, is_involved }
    }

    #[inline]
    pub fn access(&self, arc: ArcId) -> Access {
        self.access[arc as usize]
    }

    pub fn drawn_into(&self, event: EventId) -> &[SyncId] {
        &self.drawn_into[event as usize]
    }

    pub fn open_to(&self, state: StateId) -> impl Iterator<Item = SyncId> {
        self.open_to.of(state).iter().map(|&sync| sync as SyncId)
    }
}
