//! Arcs that run a submodel: where they enter it, and where they go on.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::draft::{Draft, DraftCall, Mention};
use super::{ArcId, Model, Part, StateId};
use crate::diagnostic::{Reported, Reporter, listing, suggestion};

/// A checked use of a submodel.
#[derive(Debug)]
pub(super) struct Call {
    pub part: Rc<Part>,
    /// A state of the submodel.
    pub entry: StateId,
    returns: BTreeMap<String, StateId>,
    default: StateId,
}

impl Call {
    /// The caller's state after the submodel has ended with this event.
    pub fn after(&self, last_event: &str) -> StateId {
        self.returns.get(last_event).copied().unwrap_or(self.default)
    }
}

/// The calls of a draft, less those that cannot be made.
pub(super) fn resolve(
    draft: &Draft,
    submodels: &BTreeMap<String, Rc<Part>>,
    reporter: &mut Reporter<'_>,
) -> BTreeMap<ArcId, Call> {
    let mut calls = BTreeMap::new();
    for (id, arc) in (0..).zip(&draft.arcs) {
        let Some(call) = arc.call() else { continue };
        let Some(part) = submodels.get(&call.model.name) else { continue };
        let entry = call
            .entry
            .iter()
            .try_fold(part.model.source, |state, event| follow(part, state, event, reporter));
        if let (Ok(entry), Ok(returns)) = (entry, returns(call, part, reporter)) {
            calls.insert(id, Call { part: Rc::clone(part), entry, returns, default: arc.to });
        }
    }
    calls
}

/// The events with which a test of the flattened model can end.
pub(super) fn last_events(model: &Model, calls: &BTreeMap<ArcId, Call>) -> BTreeSet<String> {
    let mut last = BTreeSet::new();
    for (id, arc) in (0..).zip(&model.arcs) {
        if let Some(call) = calls.get(&id) {
            let inner = call.part.last_events.iter().map(String::as_str);
            last.extend(inner.filter(|event| model.is_sink(call.after(event))));
        } else if model.is_sink(arc.to) {
            last.insert(model.events.get(arc.event));
        }
    }
    last.into_iter().map(str::to_owned).collect()
}

/// The state that an event leads to, on the way to where a submodel is entered.
fn follow(
    part: &Part,
    state: StateId,
    event: &Mention,
    reporter: &mut Reporter<'_>,
) -> Result<StateId, Reported> {
    let model = &part.model;
    let event_of = |arc: ArcId| model.events.get(model.arc(arc).event);
    let matching: Vec<ArcId> =
        model.arcs_from(state).filter(|&arc| event_of(arc) == event.name).collect();
    let (problem, remedy) = match matching[..] {
        [] => {
            ("is not an event there", suggestion(&event.name, model.arcs_from(state).map(event_of)))
        }
        [arc] if part.calls.contains_key(&arc) => {
            ("runs a further submodel", "enter before it".to_owned())
        }
        [arc] if model.is_sink(model.arc(arc).to) => {
            ("ends the submodel", "enter before it".to_owned())
        }
        [arc] => return Ok(model.arc(arc).to),
        _ => ("leads to several states", "give those arcs different events".to_owned()),
    };
    let state = model.states.get(state);
    let message = format!("from `{state}` of `{}`, `{}` {problem}", model.name, event.name);
    Err(reporter.error(event.at, message, remedy))
}

fn returns(
    call: &DraftCall,
    part: &Part,
    reporter: &mut Reporter<'_>,
) -> Result<BTreeMap<String, StateId>, Reported> {
    let submodel = &call.model.name;
    let last_events = || part.last_events.iter().map(String::as_str);
    let mut returns = BTreeMap::new();
    for (Mention { name, at }, state) in &call.returns {
        if !part.last_events.contains(name) {
            reporter.error(
                *at,
                format!("`{submodel}` never ends with `{name}`"),
                suggestion(name, last_events()),
            );
        } else if returns.insert(name.clone(), *state).is_some() {
            reporter.error(
                *at,
                format!("there are two ways to go on after `{name}`"),
                "remove one",
            );
        }
    }
    if returns.len() < call.returns.len() {
        return Err(Reported);
    }
    if !call.has_default && returns.len() < part.last_events.len() {
        let missing = listing(last_events().filter(|&event| !returns.contains_key(event)));
        let message = format!("nothing says where to go on if `{submodel}` ends with {missing}");
        return Err(reporter.error(call.model.at, message, "add a state for each, or a default"));
    }
    Ok(returns)
}
