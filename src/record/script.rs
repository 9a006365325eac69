//! The script format: the labels under one key, joined along each test into a runnable file.

use std::collections::BTreeSet;

use super::{Error, Opening, Style};
use crate::diagnostic::{listing, nearest};
use crate::model::{ArcId, Model, StateId};
use crate::tgl::{Plan, Step};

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

    fn state(&self, model: &Model, state: StateId, out: &mut Vec<u8>) {
        if let Some(labels) = model.state_labels(state) {
            out.extend_from_slice(labels.get(self.key).as_bytes());
        }
    }

    fn step(&self, model: &Model, arc: ArcId, is_first: bool, out: &mut Vec<u8>) {
        if is_first {
            self.state(model, model.source(), out);
        }
        out.extend_from_slice(model.details(arc).labels.get(self.key).as_bytes());
        self.state(model, model.arc(arc).to, out);
    }
}

impl Style for Labelled<'_> {
    fn preamble(&self, out: &mut Vec<u8>) {
        let mut seen = BTreeSet::new();
        for model in self.models.iter().filter(|model| seen.insert(model.name())) {
            out.extend_from_slice(model.labels().get(self.key).as_bytes());
        }
    }

    fn open(&self, _test: &Opening<'_>, _out: &mut Vec<u8>) {}

    fn plain_steps(&self, chain: usize, arcs: &[ArcId], done: u64, out: &mut Vec<u8>) {
        for (done, &arc) in (done..).zip(arcs) {
            self.step(self.models[chain], arc, done == 0, out);
        }
    }

    fn combined_step(&self, step: &Step, _done: u64, out: &mut Vec<u8>) {
        self.step(self.models[step.chain], step.arc, step.is_first, out);
    }
}
