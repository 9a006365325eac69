//! States that no test reaches, and states from which no test ends.

use super::{ArcId, Model, StateId};
use crate::diagnostic::{Reporter, Span, listing};
use crate::graph::{Groups, fewest_floods, flood, reachable};

/// States with one problem between them. It is reported at the first.
pub(super) struct Finding {
    pub states: Vec<StateId>,
    kind: Kind,
}

enum Kind {
    Island,
    Trap { profile: Option<String> },
}

impl Finding {
    pub fn report(&self, model: &Model, at: Span, reporter: &mut Reporter<'_>) {
        let states = listing(self.states.iter().map(|&state| model.states.get(state)));
        match &self.kind {
            Kind::Island => reporter.warning(
                at,
                format!("{states} cannot be reached from the source `{}`", model.states.get(model.source)),
                "no test goes there, not even for coverage: add an arc that does, or remove what is unused",
            ),
            Kind::Trap { profile } => {
                let under = profile.as_ref().map_or(String::new(), |name| format!("under the profile `{name}`, "));
                let message = format!("{under}a test that reaches {states} can never end");
                reporter.error(at, message, "add a way from there to a sink, with a probability above 0");
            }
        }
    }
}

/// The unreachable states, each group led by a state from which the others can be reached.
pub(super) fn islands(model: &Model) -> Vec<Finding> {
    let floods = fewest_floods(&reached(model), |state| model.targets(state));
    floods.into_iter().map(|states| Finding { states, kind: Kind::Island }).collect()
}

/// The sets of reachable states that cannot be left, under the first profile that has any.
pub(super) fn traps(model: &Model) -> Vec<Finding> {
    let entering = Groups::new(model.states.len(), model.arcs.iter().map(|arc| arc.to));
    let closes_an_arc = |changes: &[(ArcId, f64)]| changes.iter().any(|&(_, p)| p == 0.0);
    let profiles = model.profiles.iter().filter(|(_, changes)| closes_an_arc(changes));
    let named = profiles.map(|(name, changes)| (Some(name), &changes[..]));
    for (profile, changes) in [(None, &[][..])].into_iter().chain(named) {
        let traps = closed_sets(model, &entering, &model.probabilities_with(changes));
        if !traps.is_empty() {
            let finding =
                |states| Finding { states, kind: Kind::Trap { profile: profile.cloned() } };
            return traps.into_iter().map(finding).collect();
        }
    }
    Vec::new()
}

fn reached(model: &Model) -> Vec<bool> {
    reachable(model.states.len(), model.source, |state| model.targets(state))
}

fn closed_sets(model: &Model, entering: &Groups, probabilities: &[f64]) -> Vec<Vec<StateId>> {
    let is_taken = |arc: &ArcId| probabilities[*arc as usize] > 0.0;
    let before =
        |state| entering.of(state).iter().copied().filter(is_taken).map(|arc| model.arc(arc).from);
    let after = |state| model.arcs_from(state).filter(is_taken).map(|arc| model.arc(arc).to);

    let mut harmless = vec![false; model.states.len()];
    let sinks = (0..model.states.len() as StateId).filter(|&state| model.is_sink(state));
    if flood(&mut harmless, sinks, before).len() == harmless.len() {
        return Vec::new();
    }
    harmless.iter_mut().zip(reached(model)).for_each(|(harmless, reached)| *harmless |= !reached);
    // States that only lead to a trap are not its cause: keep what each backward flood starts in.
    let floods = fewest_floods(&harmless, before);
    let closed_set = |leading_there: Vec<StateId>| {
        let mut states = flood(&mut harmless, [leading_there[0]], after);
        states.sort_unstable();
        states
    };
    floods.into_iter().map(closed_set).collect()
}
