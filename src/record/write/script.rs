//! The script format: the labels under one key, joined along each test into a runnable file.

use std::collections::BTreeSet;

use super::{Error, Style, push_number};
use crate::diagnostic::{listing, nearest};
use crate::model::{ArcId, Labels, Model};
use crate::tgl::{PARTNER, Plan, Step};

/// Stands for the number of the trajectory in a label.
const TRAJECTORY: &str = "{trajectory}";

pub(super) struct Labelled<'p> {
    models: Vec<&'p Model>,
    key: &'p str,
}

impl<'p> Labelled<'p> {
    pub fn new(plan: &'p Plan, key: &'p str) -> Result<Self, Error> {
        let models: Vec<&Model> = plan.chains().iter().map(|chain| chain.model()).collect();
        let keys: BTreeSet<&str> = models.iter().flat_map(|model| model.label_keys()).collect();
        if keys.contains(key) {
            return Ok(Self { models, key });
        }
        let remedy = match nearest(key, keys.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None if keys.is_empty() => format!("add <Label key=\"{key}\">…</Label> to the arcs"),
            None => format!("choose from {}", listing(keys)),
        };
        Err(Error::UnknownKey { key: key.to_owned(), remedy })
    }

    fn step(&self, model: &Model, arc: ArcId, is_first: bool, who: Who, out: &mut Vec<u8>) {
        let source = is_first.then(|| model.state_labels(model.source())).flatten();
        for labels in
            [source, Some(&model.details(arc).labels), model.state_labels(model.arc(arc).to)]
                .into_iter()
                .flatten()
        {
            self.label(labels, who, out);
        }
    }

    fn label(&self, labels: &Labels, (trajectory, partner): Who, out: &mut Vec<u8>) {
        let mut rest = labels.get(self.key);
        while let Some(start) = rest.find('{') {
            out.extend_from_slice(&rest.as_bytes()[..start]);
            rest = &rest[start..];
            let known = [(TRAJECTORY, Some(trajectory)), (PARTNER, partner)];
            match known.into_iter().find_map(|(name, number)| rest.strip_prefix(name).zip(number)) {
                Some((after, number)) => {
                    push_number("", number, out);
                    rest = after;
                }
                None => {
                    out.push(b'{');
                    rest = &rest[1..];
                }
            }
        }
        out.extend_from_slice(rest.as_bytes());
    }
}

/// The number of a step's trajectory, and that of its partner.
type Who = (u64, Option<u64>);

impl Style for Labelled<'_> {
    fn preamble(&self) -> Vec<u8> {
        let mut seen = BTreeSet::new();
        let models = self.models.iter().filter(|model| seen.insert(model.name()));
        models.flat_map(|model| model.labels().get(self.key).bytes()).collect()
    }

    fn plain_steps(&self, chain: usize, arcs: &[ArcId], done: u64, out: &mut Vec<u8>) {
        for (done, &arc) in (done..).zip(arcs) {
            self.step(self.models[chain], arc, done == 0, (1, None), out);
        }
    }

    fn combined_step(&self, step: &Step, _done: u64, out: &mut Vec<u8>) {
        let who = (step.trajectory, step.company.partner());
        self.step(self.models[step.chain], step.arc, step.is_first, who, out);
    }
}
