//! The text format: `#` comments, and a line such as `[On Hook]."lift receiver"` for each step.

use std::borrow::Cow;

use super::pieces::Pieces;
use super::{Opening, Style, push_number};
use crate::model::{Arc, ArcId, Model};
use crate::tgl::{Plan, Step};

pub(super) struct Text<'p> {
    models: Vec<Lines<'p>>,
}

struct Lines<'p> {
    model: &'p Model,
    states: Pieces,
    events: Pieces,
}

impl<'p> Text<'p> {
    pub fn new(plan: &'p Plan) -> Self {
        let lines = |model: &'p Model| Lines {
            model,
            states: Pieces::new(model.states(), |name, out| out.extend(state_part(name).bytes())),
            events: Pieces::new(model.events(), |name, out| {
                out.extend(event_part(name).bytes().chain(*b"\n"))
            }),
        };
        Self { models: plan.chains().iter().map(|chain| lines(chain.model())).collect() }
    }
}

impl Lines<'_> {
    #[inline(always)]
    fn append(&self, arc: ArcId, out: &mut Vec<u8>) {
        let Arc { from, event, .. } = *self.model.arc(arc);
        self.states.append(from, out);
        self.events.append(event, out);
    }
}

impl Style for Text<'_> {
    fn open(&self, test: &Opening<'_>, out: &mut Vec<u8>) {
        out.extend_from_slice(b"# Test ");
        push_number(test.number, out);
        out.push(b'\n');
        if let Some(generator) = test.generator.filter(|_| self.models.len() > 1) {
            let name = printable(self.models[generator.chain].model.name());
            out.extend_from_slice(format!("# Model: {name}\n").as_bytes());
        }
        if let Some(probability) = test.probability.filter(|probability| probability.is_normal()) {
            out.extend_from_slice(b"# Probability: ");
            out.extend_from_slice(crate::number::rounded(probability, 4).as_bytes());
            out.push(b'\n');
        }
    }

    fn plain_steps(&self, chain: usize, arcs: &[ArcId], _done: u64, out: &mut Vec<u8>) {
        let lines = &self.models[chain];
        arcs.iter().for_each(|&arc| lines.append(arc, out));
    }

    fn combined_step(&self, step: &Step, done: u64, out: &mut Vec<u8>) {
        out.extend_from_slice(b"# Step: ");
        push_number(done + 1, out);
        out.extend_from_slice(b", Trajectory: ");
        push_number(step.trajectory, out);
        out.push(b'\n');
        self.models[step.chain].append(step.arc, out);
    }
}

/// An arc as the text format shows it.
pub(crate) fn step_line(model: &Model, arc: ArcId) -> String {
    let [from, event, _] = model.arc_names(arc);
    state_part(from) + &event_part(event)
}

fn state_part(name: &str) -> String {
    ["[", &escape(name, &[']', '\\']), "]."].concat()
}

fn event_part(name: &str) -> String {
    ["\"", &escape(name, &['"', '\\']), "\""].concat()
}

/// A user's text, kept on its line and from commanding a terminal.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    escape(text, &[])
}

fn escape<'a>(text: &'a str, special: &[char]) -> Cow<'a, str> {
    if !text.contains(|c: char| c.is_control() || special.contains(&c)) {
        return Cow::Borrowed(text);
    }
    let escaped = |c: char| match c {
        _ if c.is_control() => c.escape_default().to_string(),
        _ if special.contains(&c) => format!("\\{c}"),
        _ => c.to_string(),
    };
    Cow::Owned(text.chars().map(escaped).collect())
}
