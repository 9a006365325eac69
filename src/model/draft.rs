//! A model as a reader found it: translated, but not yet checked.

use std::collections::BTreeSet;

use super::{Details, EventId, Labels, Names, Prior, StateId};
use crate::diagnostic::{Reporter, Span};
use crate::exact::Exact;

/// A name, and where it stands in the file.
#[derive(Clone, Debug)]
pub(crate) struct Mention {
    pub name: String,
    pub at: Span,
}

/// How an arc gets its probability.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Share {
    /// The float, and what it lacks of the number as written.
    Probability(f64, f64),
    /// A part of what the state's fixed probabilities leave.
    Weight(f64),
    /// The reader has reported a fault here, so the state's sum means nothing.
    Faulty,
}

impl Share {
    pub fn probability(written: Exact) -> Self {
        Self::Probability(written.value, written.residual())
    }
}

impl Default for Share {
    fn default() -> Self {
        Self::Weight(1.0)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Draft {
    pub name: String,
    pub at: Span,
    pub source: Option<Mention>,
    /// The sink, if it is not `Exit`. Further ones are marked in `states`.
    pub sink: Option<Mention>,
    pub prior: Prior,
    pub labels: Labels,
    pub state_names: Names,
    pub states: Vec<DraftState>,
    /// The declared states, in the order of the file.
    pub declared: Vec<StateId>,
    pub state_labels: Vec<(StateId, Labels)>,
    pub events: Names,
    /// Profiles that exist even if no arc has a share under them.
    pub profiles: BTreeSet<String>,
    pub arcs: Vec<DraftArc>,
    /// The reader had to leave something out, so what is missing may be no fault of the model.
    pub incomplete: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct DraftState {
    /// Its declaration, or else its first mention.
    pub at: Span,
    pub standing: Standing,
    pub sink: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Standing {
    /// Only as a target.
    Mentioned,
    /// By an arc that leaves it.
    Implied,
    Declared,
}

#[derive(Debug)]
pub(crate) struct DraftArc {
    pub at: Span,
    pub from: StateId,
    pub event: EventId,
    pub to: StateId,
    pub share: Share,
    pub cost: f64,
    pub extras: Option<Box<Extras>>,
}

/// What few arcs have.
#[derive(Debug)]
pub(crate) struct Extras {
    pub details: Details,
    pub profiles: Vec<(Mention, Share)>,
    pub call: Option<DraftCall>,
}

/// An arc's use of a submodel.
#[derive(Debug)]
pub(crate) struct DraftCall {
    pub model: Mention,
    /// The events that lead from the submodel's source to where it is entered.
    pub entry: Vec<Mention>,
    /// Where to go on, by the submodel's last event.
    pub returns: Vec<(Mention, StateId)>,
    /// Whether other last events go on at the arc's own target.
    pub has_default: bool,
}

impl DraftArc {
    pub fn extras(&mut self, prior: Prior) -> &mut Extras {
        self.extras.get_or_insert_with(|| {
            Box::new(Extras {
                details: Details::with_prior(prior),
                profiles: Vec::new(),
                call: None,
            })
        })
    }

    pub fn profiles(&self) -> &[(Mention, Share)] {
        self.extras.as_ref().map_or(&[], |extras| &extras.profiles)
    }

    pub fn call(&self) -> Option<&DraftCall> {
        self.extras.as_ref()?.call.as_ref()
    }
}

impl Draft {
    /// A state that an arc enters. It may be declared later.
    pub fn mention(&mut self, name: &str, at: Span) -> StateId {
        let state = self.state_names.intern(name);
        if state as usize == self.states.len() {
            self.states.push(DraftState { at, standing: Standing::Mentioned, sink: false });
        }
        state
    }

    /// A state that an arc leaves, which needs no other declaration.
    pub fn imply(&mut self, name: &str, at: Span) -> StateId {
        let state = self.mention(name, at);
        let known = &mut self.states[state as usize];
        if known.standing == Standing::Mentioned {
            (known.standing, known.at) = (Standing::Implied, at);
            self.declared.push(state);
        }
        state
    }

    pub fn declare(&mut self, name: &str, at: Span, reporter: &mut Reporter<'_>) -> StateId {
        let state = self.imply(name, at);
        let known = &mut self.states[state as usize];
        if known.standing == Standing::Declared {
            let message = format!("the state `{name}` is declared twice");
            reporter.error(at, message, "rename one, or put all its arcs under the first");
            self.incomplete = true;
        } else {
            (known.standing, known.at) = (Standing::Declared, at);
        }
        state
    }

    /// The submodels that the arcs use, in order and with repeats.
    pub fn submodels(&self) -> impl Iterator<Item = &Mention> {
        self.arcs.iter().filter_map(DraftArc::call).map(|call| &call.model)
    }
}
