//! The record format: JSON Lines, a header and then one line a test.

use serde::Serialize;

use super::names::Spelt;
use super::{Closing, Opening, Style, push_number};
use crate::model::{Arc, ArcId};
use crate::record::Header;
use crate::tgl::{Company, Plan, Step};

pub(super) struct Jsonl<'p> {
    header: Header,
    models: Vec<Spelt<'p>>,
}

impl<'p> Jsonl<'p> {
    pub fn new(plan: &'p Plan, header: Header) -> Self {
        Self { header, models: Spelt::all(plan, push_json) }
    }
}

impl Spelt<'_> {
    #[inline]
    fn push_model_key(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(br#","model":"#);
        out.extend_from_slice(&self.name);
    }

    /// A step's object, left open for more keys.
    #[inline(always)]
    fn open_object(&self, arc: ArcId, done: u64, out: &mut Vec<u8>) {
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
            push_number(r#","arc":"#, place, out);
        }
    }
}

impl Style for Jsonl<'_> {
    fn preamble(&self) -> Vec<u8> {
        let mut out = Vec::new();
        push_json(&self.header, &mut out);
        out.push(b'\n');
        out
    }

    fn open(&self, test: &Opening<'_>, out: &mut Vec<u8>) {
        push_number(r#"{"test":"#, test.number, out);
        push_key("method", test.method, out);
        if let Some(chain) = test.chain.filter(|_| self.models.len() > 1) {
            self.models[chain].push_model_key(out);
            if let Some(profile) = &self.header.models[chain].profile {
                push_key("profile", profile, out);
            }
        }
        if let Some(probability) = test.probability {
            push_key("probability", &probability, out);
        }
        out.extend_from_slice(br#","steps":["#);
    }

    fn plain_steps(&self, chain: usize, arcs: &[ArcId], done: u64, out: &mut Vec<u8>) {
        let objects = &self.models[chain];
        for (done, &arc) in (done..).zip(arcs) {
            objects.open_object(arc, done, out);
            out.push(b'}');
        }
    }

    fn combined_step(&self, step: &Step, done: u64, out: &mut Vec<u8>) {
        let objects = &self.models[step.chain];
        objects.open_object(step.arc, done, out);
        objects.push_model_key(out);
        push_number(r#","trajectory":"#, step.trajectory, out);
        push_number(r#","channel":"#, step.channel, out);
        match step.company {
            Company::Alone => {}
            Company::Partner(partner) => push_number(r#","partner":"#, partner, out),
            Company::Barrier(all) => push_number(r#","barrier":"#, all, out),
        }
        out.push(b'}');
    }

    fn close(&self, test: &Closing, out: &mut Vec<u8>) {
        out.push(b']');
        if !test.stranded.is_empty() {
            push_key("stranded", &test.stranded, out);
        }
        if test.is_deadlocked {
            push_key("deadlock", &true, out);
        }
        out.extend_from_slice(b"}\n");
    }
}

#[inline]
fn push_key<T: Serialize + ?Sized>(key: &str, value: &T, out: &mut Vec<u8>) {
    [",\"", key, "\":"].iter().for_each(|part| out.extend_from_slice(part.as_bytes()));
    push_json(value, out);
}

fn push_json<T: Serialize + ?Sized>(value: &T, out: &mut Vec<u8>) {
    serde_json::to_writer(out, value).expect("plain data can be written to memory");
}
