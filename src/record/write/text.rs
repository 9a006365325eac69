//! The text format: `#` comments, and a line such as `[On Hook]."lift receiver"` for each step.

use super::pieces::Pieces;
use super::{Closing, Opening, Style, push_number};
use crate::escape::{self, printable};
use crate::model::{Arc, ArcId, Model};
use crate::number::rounded;
use crate::tgl::{PARTNER, Plan, Step};

pub(super) struct Text<'p> {
    models: Vec<Lines<'p>>,
}

struct Lines<'p> {
    model: &'p Model,
    /// The comment that names the model, if the plan has others.
    heading: String,
    states: Pieces,
    events: Pieces,
}

impl<'p> Text<'p> {
    pub fn new(plan: &'p Plan) -> Self {
        let lines = |model: &'p Model| Lines {
            model,
            heading: if plan.script().models() > 1 {
                format!("# Model: {}\n", printable(model.name()))
            } else {
                String::new()
            },
            states: Pieces::new(model.states(), |name, out| {
                out.extend(escape::state(name).bytes().chain(*b"."))
            }),
            events: Pieces::new(model.events(), |name, out| {
                out.extend(escape::event(name).bytes().chain(*b"\n"))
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

    fn append_with(&self, arc: ArcId, partner: u64, out: &mut Vec<u8>) {
        let Arc { from, event, .. } = *self.model.arc(arc);
        self.states.append(from, out);
        let mut rest = self.events.get(event).trim_ascii_end();
        while let Some(start) =
            rest.windows(PARTNER.len()).position(|part| part == PARTNER.as_bytes())
        {
            out.extend_from_slice(&rest[..start]);
            push_number("", partner, out);
            rest = &rest[start + PARTNER.len()..];
        }
        out.extend_from_slice(rest);
        push_number(" with ", partner, out);
        out.push(b'\n');
    }
}

impl Style for Text<'_> {
    fn open(&self, test: &Opening<'_>, out: &mut Vec<u8>) {
        push_number("# Test ", test.number, out);
        out.push(b'\n');
        if let Some(chain) = test.chain.filter(|_| self.models.len() > 1) {
            out.extend_from_slice(self.models[chain].heading.as_bytes());
        }
        if let Some(probability) = test.probability {
            out.extend_from_slice(b"# Probability: ");
            match probability.is_normal() {
                true => out.extend_from_slice(rounded(probability, 4).as_bytes()),
                false => out.extend_from_slice(b"below 1e-307"),
            }
            out.push(b'\n');
        }
    }

    fn plain_steps(&self, chain: usize, arcs: &[ArcId], _done: u64, out: &mut Vec<u8>) {
        let lines = &self.models[chain];
        arcs.iter().for_each(|&arc| lines.append(arc, out));
    }

    fn combined_step(&self, step: &Step, done: u64, out: &mut Vec<u8>) {
        let lines = &self.models[step.chain];
        if step.is_first && self.models.len() > 1 {
            out.extend_from_slice(lines.heading.as_bytes());
        }
        push_number("# Step: ", done + 1, out);
        push_number(", Trajectory: ", step.trajectory, out);
        out.push(b'\n');
        match step.company.partner() {
            Some(partner) => lines.append_with(step.arc, partner, out),
            None => lines.append(step.arc, out),
        }
    }

    fn close(&self, test: &Closing, out: &mut Vec<u8>) {
        for &trajectory in &test.stranded {
            push_number("# Stranded: ", trajectory, out);
            out.push(b'\n');
        }
        if test.is_deadlocked {
            out.extend_from_slice(b"# Deadlock\n");
        }
    }
}
