//! What the user drew: states, and arcs that each carry an event and a probability.
//!
//! A reader fills a draft. Validation turns that into a part, which may still call other parts
//! as submodels. Flattening joins the parts into one [`Model`].

mod calls;
pub(crate) mod draft;
mod flatten;
mod labels;
mod names;
mod probabilities;
mod reach;
mod states;
mod validate;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::diagnostic::suggestion;

pub(crate) use flatten::flatten;
pub use labels::Labels;
pub use names::Names;
pub(crate) use validate::{Part, validate};

/// The number of a state in its model.
pub type StateId = u32;
/// The number of an arc in its model.
pub type ArcId = u32;
/// The number of an event in its model.
pub type EventId = u32;

/// A valid usage model, with its submodels flattened into it.
///
/// From every state that the source leads to, a sink can be reached with positive probability,
/// under every profile. The sinks are the states with no arcs.
#[derive(Clone, Debug)]
pub struct Model {
    name: String,
    file: PathBuf,
    states: Names,
    events: Names,
    source: StateId,
    /// The arcs of state `i` are `first_arc[i]..first_arc[i + 1]`, in the order of the file.
    first_arc: Vec<ArcId>,
    arcs: Vec<Arc>,
    /// Shared between arcs, since most arcs have only the model's defaults.
    details: Vec<Details>,
    /// For each profile, the probabilities that differ from the default ones.
    profiles: BTreeMap<String, Vec<(ArcId, f64)>>,
    labels: Labels,
    state_labels: BTreeMap<StateId, Labels>,
}

/// One way from a state to another, or to itself.
#[derive(Clone, Copy, Debug)]
pub struct Arc {
    /// The state that it leaves.
    pub from: StateId,
    /// What the user does.
    pub event: EventId,
    /// The state that it enters.
    pub to: StateId,
    /// The price of executing it.
    pub cost: f64,
    probability: f64,
    details: u32,
}

/// What else an arc says. None of it changes which tests are generated.
#[derive(Clone, Debug, PartialEq)]
pub struct Details {
    /// The harm if the arc fails.
    pub loss: f64,
    /// What a tester should see.
    pub expected: Option<String>,
    /// The requirements that the arc exercises.
    pub requirements: Vec<String>,
    /// What is believed of its reliability before any test.
    pub prior: Prior,
    /// Text for generated scripts.
    pub labels: Labels,
}

/// A Beta distribution, as pretended results.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prior {
    /// α.
    pub successes: f64,
    /// β.
    pub failures: f64,
}

impl Default for Prior {
    fn default() -> Self {
        Self { successes: 1.0, failures: 1.0 }
    }
}

impl Details {
    pub(crate) fn with_prior(prior: Prior) -> Self {
        Self {
            loss: 1.0,
            expected: None,
            requirements: Vec::new(),
            prior,
            labels: Labels::default(),
        }
    }
}

/// A profile was asked for that no model has.
#[derive(Debug, thiserror::Error)]
#[error("`{owner}` has no profile `{name}`; {remedy}")]
pub struct UnknownProfile {
    pub(crate) owner: String,
    pub(crate) name: String,
    pub(crate) remedy: String,
}

impl UnknownProfile {
    pub(crate) fn new<'a>(owner: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Self {
        Self { owner: owner.to_owned(), name: name.to_owned(), remedy: suggestion(name, known) }
    }
}

impl Model {
    /// The name in the file, or else that of the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file that it was read from.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The states' names: those declared, in order, then any other sink, then those of submodels.
    pub fn states(&self) -> &Names {
        &self.states
    }

    /// The events' names.
    pub fn events(&self) -> &Names {
        &self.events
    }

    /// Where every test starts.
    pub fn source(&self) -> StateId {
        self.source
    }

    /// Whether a test ends on reaching this state.
    pub fn is_sink(&self, state: StateId) -> bool {
        self.arcs_from(state).is_empty()
    }

    /// All arcs, sorted by the state that they leave.
    pub fn arcs(&self) -> &[Arc] {
        &self.arcs
    }

    /// One arc.
    pub fn arc(&self, arc: ArcId) -> &Arc {
        &self.arcs[arc as usize]
    }

    /// The arcs that leave a state.
    pub fn arcs_from(&self, state: StateId) -> Range<ArcId> {
        self.first_arc[state as usize]..self.first_arc[state as usize + 1]
    }

    /// The names of an arc's state, event and target.
    pub fn arc_names(&self, arc: ArcId) -> [&str; 3] {
        let Arc { from, event, to, .. } = *self.arc(arc);
        [self.states.get(from), self.events.get(event), self.states.get(to)]
    }

    /// What else an arc says.
    pub fn details(&self, arc: ArcId) -> &Details {
        &self.details[self.arc(arc).details as usize]
    }

    /// The model's own labels, followed by those of its submodels.
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// A state's labels, if it has any.
    pub fn state_labels(&self, state: StateId) -> Option<&Labels> {
        self.state_labels.get(&state)
    }

    /// The key of every label on the model, a state or an arc, with repeats.
    pub fn label_keys(&self) -> impl Iterator<Item = &str> {
        let on_arcs = self.details.iter().map(|details| &details.labels);
        let all = [&self.labels].into_iter().chain(self.state_labels.values()).chain(on_arcs);
        all.flat_map(Labels::keys)
    }

    /// The names of the profiles.
    pub fn profiles(&self) -> impl Iterator<Item = &str> {
        self.profiles.keys().map(String::as_str)
    }

    /// The probability of each arc, by default or under a profile.
    ///
    /// # Errors
    ///
    /// If neither the model nor a submodel has that profile.
    pub fn probabilities(&self, profile: Option<&str>) -> Result<Vec<f64>, UnknownProfile> {
        let Some(name) = profile else { return Ok(self.probabilities_with(&[])) };
        match self.profiles.get(name) {
            Some(changes) => Ok(self.probabilities_with(changes)),
            None => Err(UnknownProfile::new(&self.name, name, self.profiles())),
        }
    }

    /// For arcs that their three names do not tell apart, their places among those alike, from 1.
    pub fn twins(&self) -> BTreeMap<ArcId, u32> {
        let mut twins = BTreeMap::new();
        self.for_each_alike(|alike| twins.extend(alike.iter().map(|&(_, arc)| arc).zip(1..)));
        twins
    }

    /// Visits each set of two or more arcs with the same state, event and target.
    fn for_each_alike(&self, mut visit: impl FnMut(&[(u64, ArcId)])) {
        let mut keyed = Vec::new();
        for state in 0..self.states.len() as StateId {
            let key = |arc: &Arc| u64::from(arc.event) << 32 | u64::from(arc.to);
            keyed.clear();
            keyed.extend(self.arcs_from(state).map(|arc| (key(self.arc(arc)), arc)));
            keyed.sort_unstable();
            keyed.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1).for_each(&mut visit);
        }
    }

    fn probabilities_with(&self, changes: &[(ArcId, f64)]) -> Vec<f64> {
        let mut probabilities: Vec<f64> = self.arcs.iter().map(|arc| arc.probability).collect();
        for &(arc, probability) in changes {
            probabilities[arc as usize] = probability;
        }
        probabilities
    }

    fn targets(&self, state: StateId) -> impl Iterator<Item = StateId> {
        self.arcs_from(state).map(|arc| self.arc(arc).to)
    }
}
