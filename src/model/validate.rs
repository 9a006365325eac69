//! The one validator: from a draft, in whatever format it was written, to a part.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::calls::{self, Call};
use super::draft::{Draft, DraftArc};
use super::{Arc, ArcId, Details, Model, Prior, probabilities, states};
use crate::diagnostic::{Reported, Reporter, Source, Span};
use crate::graph::Groups;
use crate::number::plain;

/// One file's model, checked as far as it can be before its submodels are flattened into it.
///
/// A faulty draft yields a part too, patched up, so that all its problems are found in one go.
#[derive(Debug)]
pub(crate) struct Part {
    pub(super) model: Model,
    pub(super) calls: BTreeMap<ArcId, Call>,
    pub(super) source: Rc<Source>,
    pub(super) at: Span,
    pub(super) state_places: Vec<Span>,
    /// The events with which a test can end.
    pub(super) last_events: BTreeSet<String>,
    /// The most states and arcs that flattening can give.
    pub(super) flat_size: (u64, u64),
    /// Whether it has no patches that could cut a state off.
    pub(super) intact: bool,
    /// How many levels of models it has, its own included.
    pub depth: usize,
}

/// Checks a draft. `submodels` holds those of its submodels that could be loaded, by name.
pub(crate) fn validate(
    mut draft: Draft,
    source: &Rc<Source>,
    submodels: &BTreeMap<String, Rc<Part>>,
    reporter: &mut Reporter<'_>,
) -> Result<Part, Reported> {
    let errors_before = reporter.errors();
    let start = states::settle(&mut draft, reporter)?;
    let probabilities = probabilities::resolve(&draft, reporter);
    let calls = calls::resolve(&draft, submodels, reporter);

    check_prior(draft.prior, draft.at, reporter);
    let mut details = vec![Details::with_prior(draft.prior)];
    let mut arcs = Vec::with_capacity(draft.arcs.len());
    for (arc, probability) in draft.arcs.iter().zip(probabilities.default) {
        check_amount("cost", arc.cost, arc.at, reporter);
        let own =
            arc.extras.as_ref().map(|extras| &extras.details).filter(|&own| *own != details[0]);
        if let Some(own) = own {
            check_amount("loss", own.loss, arc.at, reporter);
            if own.prior != draft.prior {
                check_prior(own.prior, arc.at, reporter);
            }
            details.push(own.clone());
        }
        let DraftArc { from, event, to, cost, .. } = *arc;
        let details = own.map_or(0, |_| details.len() as u32 - 1);
        arcs.push(Arc { from, event, to, cost, probability, details });
    }

    let model = Model {
        name: draft.name,
        file: source.path.clone(),
        first_arc: Groups::new(draft.states.len(), arcs.iter().map(|arc| arc.from)).first,
        states: draft.state_names,
        events: draft.events,
        source: start,
        arcs,
        details,
        profiles: probabilities.profiles,
        labels: draft.labels,
        state_labels: draft.state_labels.into_iter().collect(),
    };
    check_duplicates(&model, &draft.arcs, reporter);
    if draft.incomplete || draft.arcs.iter().filter_map(DraftArc::call).count() > calls.len() {
        return Err(Reported);
    }

    let parts = || calls.values().map(|call| &call.part);
    let own_size = (model.states.len() as u64, model.arcs.len() as u64);
    let add = |(states, arcs): (u64, u64), part: &Rc<Part>| {
        (states.saturating_add(part.flat_size.0), arcs.saturating_add(part.flat_size.1))
    };
    Ok(Part {
        source: Rc::clone(source),
        at: draft.at,
        state_places: draft.states.iter().map(|state| state.at).collect(),
        last_events: calls::last_events(&model, &calls),
        flat_size: parts().fold(own_size, add),
        intact: reporter.errors() == errors_before && parts().all(|part| part.intact),
        depth: 1 + parts().map(|part| part.depth).max().unwrap_or(0),
        model,
        calls,
    })
}

fn check_amount(what: &str, amount: f64, at: Span, reporter: &mut Reporter<'_>) {
    if amount < 0.0 {
        reporter.error(at, format!("the {what} {} is negative", plain(amount)), "use 0 or more");
    }
}

fn check_prior(prior: Prior, at: Span, reporter: &mut Reporter<'_>) {
    for (what, count) in [("successes", prior.successes), ("failures", prior.failures)] {
        if count <= 0.0 {
            let message = format!("the prior has {} {what}", plain(count));
            reporter.error(at, message, "a Beta prior needs more than 0 of each; the default is 1");
        }
    }
}

fn check_duplicates(model: &Model, drafted: &[DraftArc], reporter: &mut Reporter<'_>) {
    model.for_each_alike(|alike| {
        let mut submodels = BTreeSet::new();
        for &(_, arc) in alike {
            let draft = &drafted[arc as usize];
            let submodel = draft.call().map(|call| {
                let mentions = [&call.model].into_iter().chain(&call.entry);
                mentions.map(|mention| &mention.name).collect::<Vec<_>>()
            });
            if !submodels.insert(submodel) {
                let [from, event, to] = model.arc_names(arc);
                let message = format!("`{from}` already has an arc `{event}` to `{to}`");
                reporter.error(draft.at, message, "merge the two, or give them different events");
            }
        }
    });
}
