//! Copies submodels into the model that uses them, one instance for each use.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use super::calls::Call;
use super::reach::{self, Finding};
use super::{Arc, ArcId, Model, Part, StateId};
use crate::Limits;
use crate::diagnostic::{Diagnostics, Reported};
use crate::graph::reachable;

const LEFT_OUT: StateId = StateId::MAX;

/// One use of a part.
struct Instance<'a> {
    part: &'a Part,
    /// The instance that uses this one, and how.
    caller: Option<(usize, &'a Call)>,
    /// What its states' names start with.
    prefix: String,
    /// The flat state for each of the part's. A submodel's sinks have none.
    states: Vec<StateId>,
}

struct Flattener<'a> {
    flat: Model,
    instances: Vec<Instance<'a>>,
    /// Where each part's details start. All its instances share them.
    first_details: HashMap<*const Part, u32>,
    /// The instance and the part's own state behind each flat state.
    origins: Vec<(usize, StateId)>,
    /// The flat arcs whose submodel is still to be copied, last first, with their instances.
    pending: Vec<(ArcId, usize, &'a Call)>,
    /// How often each prefix has been asked for.
    uses: HashMap<String, usize>,
}

/// Flattens a part, and checks that every test of the result can end.
pub(crate) fn flatten(
    part: Rc<Part>,
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Result<Model, Reported> {
    let (states, arcs) = part.flat_size;
    for (size, limit, what) in [(states, limits.states, "states"), (arcs, limits.arcs, "arcs")] {
        if size > u64::from(limit) {
            let message = format!("with its submodels, the model has more than {limit} {what}");
            let remedy =
                format!("each use of a submodel is a copy; use fewer, or raise --max-{what}");
            return Err(diagnostics.about(&part.source).error(part.at, message, remedy));
        }
    }
    if part.calls.is_empty() {
        for finding in findings(&part.model, &part) {
            report(&finding, &part.model, (&part, finding.states[0]), diagnostics);
        }
        return Ok(Rc::try_unwrap(part).map_or_else(|shared| shared.model.clone(), |own| own.model));
    }
    let mut flattener = Flattener::new(&part);
    while let Some((arc, caller, call)) = flattener.pending.pop() {
        flattener.flat.arcs[arc as usize].to = flattener.instantiate(caller, call);
    }
    // All instances of a submodel have its problems, which one report covers.
    let mut reported = HashSet::new();
    for finding in findings(&flattener.flat, &part) {
        let (instance, state) = flattener.origins[finding.states[0] as usize];
        let owner = flattener.instances[instance].part;
        if reported.insert((std::ptr::from_ref(owner), state)) {
            report(&finding, &flattener.flat, (owner, state), diagnostics);
        }
    }
    Ok(flattener.flat)
}

fn findings(flat: &Model, part: &Part) -> Vec<Finding> {
    let mut findings = reach::traps(flat);
    if part.intact {
        findings.extend(reach::islands(flat));
    }
    findings
}

fn report(
    finding: &Finding,
    flat: &Model,
    (part, state): (&Part, StateId),
    diagnostics: &mut Diagnostics,
) {
    finding.report(flat, part.state_places[state as usize], &mut diagnostics.about(&part.source));
}

impl<'a> Flattener<'a> {
    fn new(root: &'a Part) -> Self {
        let states: Vec<StateId> = (0..root.model.states.len() as StateId).collect();
        Self {
            flat: root.model.clone(),
            origins: states.iter().map(|&state| (0, state)).collect(),
            instances: vec![Instance { part: root, caller: None, prefix: String::new(), states }],
            first_details: HashMap::new(),
            pending: root.calls.iter().rev().map(|(&arc, call)| (arc, 0, call)).collect(),
            uses: HashMap::new(),
        }
    }

    /// Appends the states and arcs of a submodel, and returns the state at which it is entered.
    fn instantiate(&mut self, caller: usize, call: &'a Call) -> StateId {
        let (id, part, model) = (self.instances.len(), &*call.part, &call.part.model);
        let instance = self.add_states(caller, call);
        let states = instance.states.clone();
        self.instances.push(instance);
        let first_details = self.import(part);

        let mut flat_arcs = BTreeMap::new();
        let first_pending = self.pending.len();
        for (state, &from) in (0..).zip(&states).filter(|&(_, &from)| from != LEFT_OUT) {
            for own in model.arcs_from(state) {
                let (arc, flat_arc) = (model.arc(own), self.flat.arcs.len() as ArcId);
                let event = self.flat.events.intern(model.events.get(arc.event));
                self.flat.arcs.push(Arc {
                    from,
                    event,
                    details: first_details + arc.details,
                    ..*arc
                });
                match part.calls.get(&own) {
                    Some(inner) => self.pending.push((flat_arc, id, inner)),
                    None => self.lead(flat_arc, id, arc.to),
                }
                if !model.profiles.is_empty() {
                    flat_arcs.insert(own, flat_arc);
                }
            }
            self.flat.first_arc.push(self.flat.arcs.len() as ArcId);
        }
        self.pending[first_pending..].reverse();

        for (name, changes) in &model.profiles {
            let copied = changes.iter().filter_map(|(own, p)| Some((*flat_arcs.get(own)?, *p)));
            self.flat.profiles.entry(name.clone()).or_default().extend(copied);
        }
        states[call.entry as usize]
    }

    fn add_states(&mut self, caller: usize, call: &'a Call) -> Instance<'a> {
        let model = &call.part.model;
        let wanted = states_in_use(call);
        let own_states =
            || (0..model.states.len() as StateId).filter(|&state| wanted[state as usize]);
        let base = format!("{}{}", self.instances[caller].prefix, model.name);
        let prefix = loop {
            let uses = self.uses.entry(base.clone()).or_default();
            *uses += 1;
            let prefix = if *uses == 1 { format!("{base}/") } else { format!("{base}#{uses}/") };
            let is_free = |state| {
                self.flat.states.find(&[&prefix, model.states.get(state)].concat()).is_none()
            };
            if own_states().all(is_free) {
                break prefix;
            }
        };
        let mut states = vec![LEFT_OUT; model.states.len()];
        for state in own_states() {
            let flat = self.flat.states.intern(&[&prefix, model.states.get(state)].concat());
            states[state as usize] = flat;
            self.origins.push((self.instances.len(), state));
            self.flat
                .state_labels
                .extend(model.state_labels(state).map(|labels| (flat, labels.clone())));
        }
        Instance { part: &call.part, caller: Some((caller, call)), prefix, states }
    }

    /// Takes over what all instances of a part share, and says where its details start.
    fn import(&mut self, part: &Part) -> u32 {
        *self.first_details.entry(part).or_insert_with(|| {
            self.flat.labels.append(&part.model.labels);
            self.flat.details.extend_from_slice(&part.model.details);
            (self.flat.details.len() - part.model.details.len()) as u32
        })
    }

    /// Points a flat arc at a state of an instance. From a submodel's sink it goes straight on
    /// to the caller, and takes over the sink's labels.
    fn lead(&mut self, arc: ArcId, mut instance: usize, mut state: StateId) {
        let arc = &mut self.flat.arcs[arc as usize];
        while let Instance { part, caller: Some((caller, call)), .. } = self.instances[instance]
            && part.model.is_sink(state)
        {
            if let Some(labels) = part.model.state_labels(state) {
                let mut details = self.flat.details[arc.details as usize].clone();
                details.labels.append(labels);
                arc.details = self.flat.details.len() as u32;
                self.flat.details.push(details);
            }
            (instance, state) = (caller, call.after(self.flat.events.get(arc.event)));
        }
        arc.to = self.instances[instance].states[state as usize];
    }
}

/// The states of a submodel that a call copies: no sinks, and none that a late entry skips.
fn states_in_use(call: &Call) -> Vec<bool> {
    let (part, model) = (&call.part, &call.part.model);
    let next = |state: StateId| {
        model.arcs_from(state).flat_map(|arc| {
            let call = part.calls.get(&arc).into_iter();
            let returns =
                call.flat_map(|call| call.part.last_events.iter().map(|event| call.after(event)));
            returns.chain((!part.calls.contains_key(&arc)).then_some(model.arc(arc).to))
        })
    };
    let mut wanted = match call.entry == model.source {
        true => vec![true; model.states.len()],
        false => reachable(model.states.len(), call.entry, next),
    };
    (0..).zip(&mut wanted).for_each(|(state, wanted)| *wanted &= !model.is_sink(state));
    wanted
}
