//! Settles a draft's states: their order, the source and the sinks.

use super::StateId;
use super::draft::{Draft, Standing};
use crate::diagnostic::{Reported, Reporter, nearest};

const USUAL_SOURCE: &str = "Enter";
const USUAL_SINK: &str = "Exit";

/// Names compared in search of near ones, so that a huge model with many faults is refused quickly.
const MOST_COMPARISONS: usize = 2_000_000;

/// Numbers the states in the order of their declarations, marks the sinks and returns the source.
pub(super) fn settle(draft: &mut Draft, reporter: &mut Reporter<'_>) -> Result<StateId, Reported> {
    if draft.arcs.is_empty() {
        if draft.incomplete {
            return Err(Reported);
        }
        let remedy = format!("add an arc from `{USUAL_SOURCE}` to `{USUAL_SINK}`");
        return Err(reporter.error(draft.at, "the model has no arcs", remedy));
    }
    renumber(draft);
    let sink_name = draft.sink.as_ref().map_or(USUAL_SINK, |sink| &sink.name);
    if let Some(sink) = draft.state_names.find(sink_name) {
        draft.states[sink as usize].sink = true;
    }
    check_ends(draft, reporter);
    // With a sink that does not end tests, every state would seem to be a trap.
    draft.incomplete |= draft.arcs.iter().any(|arc| draft.states[arc.from as usize].sink);
    find_source(draft, reporter)
}

fn renumber(draft: &mut Draft) {
    let all = 0..draft.states.len() as StateId;
    let undeclared =
        all.filter(|&state| draft.states[state as usize].standing == Standing::Mentioned);
    let order: Vec<StateId> = draft.declared.iter().copied().chain(undeclared).collect();
    let mut rank = vec![0; order.len()];
    for (new, &old) in (0..).zip(&order) {
        rank[old as usize] = new;
    }
    let update = |state: &mut StateId| *state = rank[*state as usize];
    for arc in &mut draft.arcs {
        update(&mut arc.from);
        update(&mut arc.to);
        let calls = arc.extras.iter_mut().flat_map(|extras| &mut extras.call);
        calls.flat_map(|call| &mut call.returns).for_each(|(_, to)| update(to));
    }
    draft.state_labels.iter_mut().for_each(|(state, _)| update(state));
    draft.declared.iter_mut().for_each(update);
    draft.states = order.iter().map(|&old| draft.states[old as usize].clone()).collect();
    draft.state_names.reorder(&order, &rank);
    if !draft.arcs.is_sorted_by_key(|arc| arc.from) {
        draft.arcs.sort_by_key(|arc| arc.from);
    }
}

/// The sinks, and only they, must have no arcs.
fn check_ends(draft: &Draft, reporter: &mut Reporter<'_>) {
    let sink = draft.sink.as_ref().map_or(USUAL_SINK, |sink| &sink.name);
    let mut leaving = draft.arcs.chunk_by(|a, b| a.from == b.from).map(|arcs| &arcs[0]).peekable();
    let mut searches = MOST_COMPARISONS.div_ceil(draft.states.len());
    for (id, state) in (0..).zip(&draft.states) {
        let name = draft.state_names.get(id);
        match leaving.next_if(|arc| arc.from == id) {
            Some(arc) if state.sink => {
                let message = format!("an arc leaves the sink `{name}`");
                reporter.error(
                    arc.at,
                    message,
                    "a test ends at a sink: remove the arc, or name another sink",
                );
            }
            None if state.sink || draft.incomplete => {}
            None if state.standing == Standing::Mentioned => {
                let declared = draft.state_names.iter().take(draft.declared.len());
                let near = (searches > 0).then(|| nearest(name, declared.chain([sink]))).flatten();
                searches = searches.saturating_sub(1);
                let remedy = match near {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => format!("declare it, or end the test by going to the sink `{sink}`"),
                };
                reporter.error(state.at, format!("there is no state `{name}`"), remedy);
            }
            None => {
                let message = format!("the state `{name}` has no arcs, and is not a sink");
                reporter.error(
                    state.at,
                    message,
                    "give it an arc, or mark it as a sink if a test may end there",
                );
            }
            Some(_) => {}
        }
    }
    if let Some(sink) =
        draft.sink.as_ref().filter(|sink| draft.state_names.find(&sink.name).is_none())
    {
        let remedy = match nearest(&sink.name, draft.state_names.iter()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "name the state where a test ends".to_owned(),
        };
        reporter.error(sink.at, format!("no arc leads to the sink `{}`", sink.name), remedy);
    }
}

fn find_source(draft: &Draft, reporter: &mut Reporter<'_>) -> Result<StateId, Reported> {
    let names = &draft.state_names;
    let source = match &draft.source {
        None => names.find(USUAL_SOURCE).unwrap_or(0),
        Some(source) => names.find(&source.name).ok_or_else(|| {
            let remedy = crate::diagnostic::suggestion(&source.name, names.iter());
            reporter.error(
                source.at,
                format!("the source `{}` is not a state", source.name),
                remedy,
            )
        })?,
    };
    if draft.states[source as usize].sink {
        let at = draft.source.as_ref().map_or(draft.states[source as usize].at, |source| source.at);
        let message = format!("`{}` is both the source and a sink", names.get(source));
        return Err(reporter.error(
            at,
            message,
            "name as the source the state where a test starts",
        ));
    }
    Ok(source)
}
