//! The record format: JSON Lines, a header and then one line a test.

use std::collections::BTreeMap;

use serde::Serialize;

use super::header::Header;
use super::pieces::Pieces;
use super::{Opening, Style, push_number};
use crate::model::{Arc, ArcId, Model};
use crate::tgl::{Plan, Step};

pub(super) struct Jsonl<'p> {
    header: Header<'p>,
    models: Vec<Objects<'p>>,
}

struct Objects<'p> {
    model: &'p Model,
    /// `,"model":"phone"`
    model_key: Vec<u8>,
    states: Pieces,
    events: Pieces,
    twins: BTreeMap<ArcId, u32>,
}

impl<'p> Jsonl<'p> {
    pub fn new(plan: &'p Plan, header: Header<'p>) -> Self {
        let objects = |model: &'p Model| {
            let mut model_key = br#","model":"#.to_vec();
            push_json(model.name(), &mut model_key);
            let (states, events) =
                (Pieces::new(model.states(), push_json), Pieces::new(model.events(), push_json));
            Objects { model, model_key, states, events, twins: model.twins() }
        };
        Self { header, models: plan.chains().iter().map(|chain| objects(chain.model())).collect() }
    }
}

impl Objects<'_> {
    /// A step's object, left open for more keys.
    #[inline(always)]
    fn open(&self, arc: ArcId, done: u64, out: &mut Vec<u8>) {
        let Arc { from, event, to, .. } = *self.model.arc(arc);
        if done > 0 {
            out.push(b',');
        }
        out.extend_from_slice(br#"{"from":"#);
        self.states.append(from, out);
        out.extend_from_slice(br#","event":"#);
        self.events.append(event, out);
        out.extend_from_slice(br#","to":"#);
        self.states.append(to, out);
        if let Some(&place) = self.twins.get(&arc) {
            out.extend_from_slice(br#","arc":"#);
            push_number(place.into(), out);
        }
    }
}

impl Style for Jsonl<'_> {
    fn preamble(&self, out: &mut Vec<u8>) {
        push_json(&self.header, out);
        out.push(b'\n');
    }

    fn open(&self, test: &Opening<'_>, out: &mut Vec<u8>) {
        out.extend_from_slice(br#"{"test":"#);
        push_number(test.number, out);
        out.extend_from_slice(br#","method":""#);
        out.extend_from_slice(
            test.generator.map_or("script", |generator| generator.method.name()).as_bytes(),
        );
        out.push(b'"');
        if let Some(generator) = test.generator.filter(|_| self.models.len() > 1) {
            out.extend_from_slice(&self.models[generator.chain].model_key);
            if let Some(profile) = self.header.models[generator.chain].profile {
                out.extend_from_slice(br#","profile":"#);
                push_json(profile, out);
            }
        }
        if let Some(probability) = test.probability {
            out.extend_from_slice(br#","probability":"#);
            push_json(&probability, out);
        }
        out.extend_from_slice(br#","steps":["#);
    }

    fn plain_steps(&self, chain: usize, arcs: &[ArcId], done: u64, out: &mut Vec<u8>) {
        let objects = &self.models[chain];
        for (done, &arc) in (done..).zip(arcs) {
            objects.open(arc, done, out);
            out.push(b'}');
        }
    }

    fn combined_step(&self, step: &Step, done: u64, out: &mut Vec<u8>) {
        let objects = &self.models[step.chain];
        objects.open(step.arc, done, out);
        out.extend_from_slice(&objects.model_key);
        out.extend_from_slice(br#","trajectory":"#);
        push_number(step.trajectory, out);
        out.extend_from_slice(br#","channel":"#);
        push_number(step.channel.into(), out);
        out.push(b'}');
    }

    fn close(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(b"]}\n");
    }
}

fn push_json<T: Serialize + ?Sized>(value: &T, out: &mut Vec<u8>) {
    serde_json::to_writer(out, value).expect("plain data can be written to memory");
}
