//! From the names in a trajectory's steps to the arcs of its model.
//!
//! An event may lead to several states, so all readings are followed at once, and the later
//! steps decide among them.

use std::collections::{BTreeMap, BTreeSet};

use super::DraftStep;
use crate::diagnostic::{Reported, Reporter, Span, listing, suggestion};
use crate::model::{ArcId, EventId, Model, Names, StateId};
use crate::tgl::sync::PARTNER;

pub(super) struct Follower<'a> {
    model: &'a Model,
    names: &'a Names,
    /// By the draft's name.
    states: Vec<Option<StateId>>,
    events: Vec<Option<EventId>>,
    /// The events whose names show a partner.
    templates: Vec<EventId>,
    /// Each state's arcs, sorted by event.
    sorted_arcs: Vec<ArcId>,
    twins: BTreeMap<ArcId, u32>,
}

/// One way to take a step.
#[derive(Clone, Copy)]
struct Reading {
    arc: ArcId,
    state: StateId,
    before: usize,
    /// Whether another way leads to the same state.
    has_rival: bool,
}

impl<'a> Follower<'a> {
    pub fn new(model: &'a Model, names: &'a Names) -> Self {
        let mut sorted_arcs: Vec<ArcId> = (0..model.arcs().len() as ArcId).collect();
        sorted_arcs.sort_by_key(|&arc| (model.arc(arc).from, model.arc(arc).event));
        let templates = (0..).zip(model.events().iter()).filter(|(_, name)| name.contains(PARTNER));
        Self {
            model,
            names,
            states: names.iter().map(|name| model.states().find(name)).collect(),
            events: names.iter().map(|name| model.events().find(name)).collect(),
            templates: templates.map(|(event, _)| event).collect(),
            sorted_arcs,
            twins: model.twins(),
        }
    }

    /// The arcs of a trajectory, which must reach a sink if it `must_end`.
    pub fn follow<'s>(
        &self,
        steps: impl Iterator<Item = &'s DraftStep> + Clone,
        must_end: bool,
        test: Span,
        reporter: &mut Reporter<'_>,
    ) -> Result<Vec<ArcId>, Reported> {
        let mut readings =
            vec![Reading { arc: 0, state: self.model.source(), before: 0, has_rival: false }];
        let (mut latest, mut next, mut at) = (0..1, Vec::new(), test);
        for step in steps.clone() {
            for before in latest.clone() {
                let reading =
                    |arc| Reading { arc, state: self.model.arc(arc).to, before, has_rival: false };
                next.extend(self.arcs(readings[before].state, step).map(reading));
            }
            if next.is_empty() {
                return Err(self.report_misfit(step, &readings[latest], reporter));
            }
            next.sort_by_key(|reading| reading.state);
            next.dedup_by(|later, first| {
                first.has_rival |= later.state == first.state;
                later.state == first.state
            });
            (latest, at) = (readings.len()..readings.len() + next.len(), step.at);
            readings.append(&mut next);
        }

        let mut ends =
            latest.clone().filter(|&end| !must_end || self.model.is_sink(readings[end].state));
        let Some(end) = ends.next() else {
            let state = readings[latest.start].state;
            let message = format!(
                "the test stops in `{}`, which is not a sink",
                self.model.states().get(state)
            );
            let remedy = format!(
                "go on with one of {}; a blank line ends a test",
                listing(self.events_at(&readings[latest]))
            );
            return Err(reporter.error(at, message, remedy));
        };
        readings[end].has_rival = readings[end].has_rival || ends.any(|_| true);
        let mut path: Vec<Reading> = std::iter::successors(Some(readings[end]), |last| {
            (last.before > 0).then(|| readings[last.before])
        })
        .collect();
        path.reverse();
        match steps.zip(&path).find(|(_, reading)| reading.has_rival) {
            Some((step, _)) => {
                let remedy = "name each target up to here: to=\"State\" in XML, or \"event\" [State] in text";
                Err(reporter.error(
                    step.at,
                    "the steps up to this one fit the model in several ways",
                    remedy,
                ))
            }
            None => Ok(path.iter().map(|reading| reading.arc).collect()),
        }
    }

    /// The arcs of a state that fit a step.
    fn arcs(&self, state: StateId, step: &DraftStep) -> impl Iterator<Item = ArcId> {
        let is = |name: Option<u32>, state| {
            name.is_none_or(|name| self.states[name as usize] == Some(state))
        };
        let (event, range) =
            (self.event(step).filter(|_| is(step.from, state)), self.model.arcs_from(state));
        let arcs = &self.sorted_arcs[range.start as usize..range.end as usize];
        let first = arcs.partition_point(|&arc| Some(self.model.arc(arc).event) < event);
        let with_event = arcs[first..]
            .iter()
            .copied()
            .take_while(move |&arc| Some(self.model.arc(arc).event) == event);
        with_event.filter(move |arc| {
            let is_this_twin =
                step.twin.zip(self.twins.get(arc)).is_none_or(|(named, &own)| named == own);
            is(step.to, self.model.arc(*arc).to) && is_this_twin
        })
    }

    /// Text shows the partner's number in place of `{partner}`.
    fn event(&self, step: &DraftStep) -> Option<EventId> {
        self.events[step.event as usize].or_else(|| {
            let partner = step.company.partner()?.to_string();
            let shown = |event| self.model.events().get(event).replace(PARTNER, &partner);
            self.templates.iter().copied().find(|&event| shown(event) == self.names.get(step.event))
        })
    }

    fn events_at(&self, readings: &[Reading]) -> BTreeSet<&str> {
        let arcs = readings.iter().flat_map(|reading| self.model.arcs_from(reading.state));
        arcs.map(|arc| self.model.arc_names(arc)[1]).collect()
    }

    fn report_misfit(
        &self,
        step: &DraftStep,
        readings: &[Reading],
        reporter: &mut Reporter<'_>,
    ) -> Reported {
        let (model, event) = (self.model.name(), self.names.get(step.event));
        let stands_in = |name: u32| {
            readings.iter().any(|reading| Some(reading.state) == self.states[name as usize])
        };
        let state = self.model.states().get(readings[0].state);
        let events = self.events_at(readings);
        let changed = "correct the step, or use the model that the test was made from".to_owned();
        let (message, remedy) = match (step.from.filter(|&from| !stands_in(from)), step.to) {
            _ if events.is_empty() => (
                format!("the test has already ended, at the sink `{state}`"),
                "remove this step, or start a new test: after a `# Test N` line, only another such line does".to_owned(),
            ),
            (Some(from), _) => (
                format!(
                    "the step leaves `{}`, but `{model}` is in `{state}`",
                    self.names.get(from)
                ),
                changed,
            ),
            (_, Some(to)) if events.contains(event) => (
                format!(
                    "in `{model}`, `{event}` does not lead from `{state}` to `{}`",
                    self.names.get(to)
                ),
                changed,
            ),
            _ => (
                format!("`{model}` has no event `{event}` in the state `{state}`"),
                suggestion(event, events),
            ),
        };
        reporter.error(step.at, message, remedy)
    }
}
