//! The record as XML: `<testcase>` elements of ordered `<event>`s.

use super::names::Spelt;
use super::{Closing, Opening, Style, push_number};
use crate::model::{Arc, ArcId};
use crate::record::Header;
use crate::tgl::{Company, Plan, Step};

pub(super) struct Xml<'p> {
    header: Header,
    models: Vec<Spelt<'p>>,
}

impl<'p> Xml<'p> {
    pub fn new(plan: &'p Plan, header: Header) -> Self {
        Self { header, models: Spelt::all(plan, push_escaped) }
    }
}

impl Spelt<'_> {
    /// A step's element, left open inside its last attribute.
    #[inline(always)]
    fn open_element(&self, arc: ArcId, out: &mut Vec<u8>) {
        let Arc { from, event, to, .. } = *self.model.arc(arc);
        out.extend_from_slice(br#"    <event from=""#);
        self.states.append(from, out);
        out.extend_from_slice(br#"" name=""#);
        self.events.append(event, out);
        out.extend_from_slice(br#"" to=""#);
        self.states.append(to, out);
        if let Some(&place) = self.twins.get(&arc) {
            push_number(r#"" arc=""#, place, out);
        }
    }
}

impl Style for Xml<'_> {
    fn preamble(&self) -> Vec<u8> {
        let Header { format, version, seed, input, profile, options, fingerprint, models } =
            &self.header;
        let mut out = b"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_vec();
        let mut tag = |start: &str, attributes: &[(&str, Option<String>)], end: &str| {
            out.extend(start.bytes());
            attributes
                .iter()
                .for_each(|(name, value)| push_attribute(name, value.as_deref(), &mut out));
            out.extend(end.bytes());
        };
        let text = |value: &dyn ToString| Some(value.to_string());
        let [seed, n] = [seed, &options.n].map(|number| number.map(|number| number.to_string()));
        let own = [
            ("format", text(format)),
            ("version", text(version)),
            ("seed", seed),
            ("input", text(input)),
            ("profile", profile.clone()),
            ("fingerprint", fingerprint.clone()),
        ];
        tag("<record", &own, ">\n");
        let mass = options.mass.map(|mass| mass.to_string());
        let asked = [
            ("method", options.method.clone()),
            ("by", options.by.clone()),
            ("mass", mass),
            ("n", n),
            ("shard", options.shard.clone()),
            ("only", options.only.clone()),
        ];
        tag("  <options", &asked, "/>\n");
        for (name, value) in &options.parameters {
            tag("  <parameter", &[("name", text(name)), ("value", text(value))], "/>\n");
        }
        for model in models {
            let attributes = [
                ("name", text(&model.name)),
                ("file", model.file.clone()),
                ("profile", model.profile.clone()),
                ("fingerprint", model.fingerprint.clone()),
            ];
            tag("  <model", &attributes, "/>\n");
        }
        out
    }

    fn open(&self, test: &Opening<'_>, out: &mut Vec<u8>) {
        push_number(r#"  <testcase test=""#, test.number, out);
        out.push(b'"');
        push_attribute("method", Some(test.method), out);
        if let Some(chain) = test.chain.filter(|_| self.models.len() > 1) {
            push_attribute("model", Some(&self.header.models[chain].name), out);
            push_attribute("profile", self.header.models[chain].profile.as_deref(), out);
        }
        push_attribute(
            "probability",
            test.probability.map(|probability| format!("{probability:?}")).as_deref(),
            out,
        );
        out.extend_from_slice(b">\n");
    }

    fn plain_steps(&self, chain: usize, arcs: &[ArcId], _done: u64, out: &mut Vec<u8>) {
        for &arc in arcs {
            self.models[chain].open_element(arc, out);
            out.extend_from_slice(b"\"/>\n");
        }
    }

    fn combined_step(&self, step: &Step, _done: u64, out: &mut Vec<u8>) {
        let elements = &self.models[step.chain];
        elements.open_element(step.arc, out);
        out.extend_from_slice(br#"" model=""#);
        out.extend_from_slice(&elements.name);
        push_number(r#"" trajectory=""#, step.trajectory, out);
        push_number(r#"" channel=""#, step.channel, out);
        match step.company {
            Company::Alone => {}
            Company::Partner(partner) => push_number(r#"" partner=""#, partner, out),
            Company::Barrier(all) => push_number(r#"" barrier=""#, all, out),
        }
        out.extend_from_slice(b"\"/>\n");
    }

    fn close(&self, test: &Closing, out: &mut Vec<u8>) {
        for &trajectory in &test.stranded {
            push_number(r#"    <stranded trajectory=""#, trajectory, out);
            out.extend_from_slice(b"\"/>\n");
        }
        if test.is_deadlocked {
            out.extend_from_slice(b"    <deadlock/>\n");
        }
        out.extend_from_slice(b"  </testcase>\n");
    }

    fn epilogue(&self) -> &[u8] {
        b"</record>\n"
    }
}

fn push_attribute(name: &str, value: Option<&str>, out: &mut Vec<u8>) {
    if let Some(value) = value {
        [" ", name, "=\""].iter().for_each(|part| out.extend_from_slice(part.as_bytes()));
        push_escaped(value, out);
        out.push(b'"');
    }
}

fn push_escaped(text: &str, out: &mut Vec<u8>) {
    // A reader would turn a plain tab or line break in an attribute into a space.
    for byte in quick_xml::escape::escape(text).bytes() {
        match byte {
            ..b' ' => out.extend(format!("&#{byte};").bytes()),
            _ => out.push(byte),
        }
    }
}
