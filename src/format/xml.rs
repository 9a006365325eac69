//! Our own XML format.

use crate::diagnostic::Reported;
use crate::exact::Exact;
use crate::model::draft::{Draft, DraftArc, DraftCall, Mention, Share};
use crate::model::{Labels, Prior, StateId};
use crate::xml::{Document, Element, Value};

pub(crate) const ROOT: &str = "Model";

const ARC_ATTRIBUTES: [&str; 12] = [
    "event",
    "to",
    "probability",
    "from",
    "weight",
    "cost",
    "model",
    "loss",
    "expected",
    "requirements",
    "prior-successes",
    "prior-failures",
];

struct Reader<'d, 'a> {
    document: &'d mut Document<'a>,
    draft: Draft,
}

/// Reads the rest of a document whose root is `Model`.
pub(crate) fn read<'a>(document: &mut Document<'a>, root: &Element<'a>) -> Result<Draft, Reported> {
    let mut reader = Reader { document, draft: Draft::default() };
    reader.model(root)?;
    reader.document.finish()?;
    reader.draft.incomplete |= reader.document.reporter.has_gaps();
    Ok(reader.draft)
}

impl From<Value<'_>> for Mention {
    fn from(value: Value<'_>) -> Self {
        Self { name: value.text.into_owned(), at: value.at }
    }
}

impl<'a> Reader<'_, 'a> {
    fn model(&mut self, element: &Element<'a>) -> Result<(), Reported> {
        let known = ["name", "source", "sink", "prior-successes", "prior-failures"];
        let [name, source, sink, successes, failures] = self.document.attributes(element, known)?;
        self.draft.at = element.at;
        self.draft.name = name.map(|name| name.text.into_owned()).unwrap_or_default();
        self.draft.source = source.map(Mention::from);
        self.draft.sink = sink.map(Mention::from);
        self.draft.prior = self.prior(successes, failures);
        let mut labels = Labels::default();
        while let Some((kind, child)) = self.document.child(element, &["State", "Arc", "Label"])? {
            match kind {
                "State" => self.state(&child)?,
                "Arc" => self.arc(&child, None)?,
                _ => self.label(&child, &mut labels)?,
            }
        }
        self.draft.labels = labels;
        Ok(())
    }

    fn state(&mut self, element: &Element<'a>) -> Result<(), Reported> {
        let [name, sink] = self.document.attributes(element, ["name", "sink"])?;
        let state = match self.document.required(element, "name", name) {
            Some(name) => self.draft.declare(&name.text, name.at, &mut self.document.reporter),
            None => self.draft.imply("", element.at),
        };
        if let Some(sink) = sink {
            let truths = [("true", true), ("false", false), ("1", true), ("0", false)];
            self.draft.states[state as usize].sink =
                self.document.choice(&sink, &truths).unwrap_or(true);
        }
        let mut labels = Labels::default();
        while let Some((kind, child)) = self.document.child(element, &["Arc", "Label"])? {
            match kind {
                "Arc" => self.arc(&child, Some(state))?,
                _ => self.label(&child, &mut labels)?,
            }
        }
        if !labels.is_empty() {
            self.draft.state_labels.push((state, labels));
        }
        Ok(())
    }

    fn arc(&mut self, element: &Element<'a>, owner: Option<StateId>) -> Result<(), Reported> {
        let errors_before = self.document.reporter.errors();
        let [event, to, probability, from, weight, cost, model, details @ ..] =
            self.document.attributes(element, ARC_ATTRIBUTES)?;
        // A misspelt attribute may well be the probability.
        let is_sound = self.document.reporter.errors() == errors_before;
        if event.is_none() {
            self.document.report_missing(element, "event");
        }
        let (from, to) = (self.origin(element, owner, from), self.target(element, to));
        let share = self.share(probability, weight).unwrap_or_default();
        let mut arc = DraftArc {
            at: element.at,
            from: from.unwrap_or_default(),
            event: self.draft.events.intern(event.as_ref().map_or("", |event| &event.text)),
            to: to.unwrap_or_default(),
            share: if is_sound { share } else { Share::Faulty },
            cost: self.number(cost).unwrap_or(1.0),
            extras: None,
        };
        if let Some(model) = model {
            let call = DraftCall {
                model: model.into(),
                entry: Vec::new(),
                returns: Vec::new(),
                has_default: true,
            };
            arc.extras(self.draft.prior).call = Some(call);
        }
        if details.iter().any(Option::is_some) {
            self.details(&mut arc, details);
        }
        while let Some((kind, child)) =
            self.document.child(element, &["Profile", "Label", "Return"])?
        {
            let extras = arc.extras(self.draft.prior);
            match kind {
                "Profile" => extras.profiles.extend(self.profile(&child)?),
                "Label" => self.label(&child, &mut extras.details.labels)?,
                _ => self.way_on(&child, extras.call.as_mut())?,
            }
        }
        if event.is_some() && from.is_some() && to.is_some() {
            self.draft.arcs.push(arc);
        }
        Ok(())
    }

    fn origin(
        &mut self,
        element: &Element<'a>,
        owner: Option<StateId>,
        from: Option<Value<'a>>,
    ) -> Option<StateId> {
        let Some(owner) = owner else {
            let from = self.document.required(element, "from", from)?;
            return Some(self.draft.imply(&from.text, from.at));
        };
        if let Some(from) = from.filter(|from| from.text != self.draft.state_names.get(owner)) {
            let message = format!(
                "an arc from `{}` stands in the state `{}`",
                from.text,
                self.draft.state_names.get(owner)
            );
            self.document.reporter.error(
                from.at,
                message,
                "remove `from`, or move the arc directly under <Model>",
            );
        }
        Some(owner)
    }

    fn target(&mut self, element: &Element<'a>, to: Option<Value<'a>>) -> Option<StateId> {
        let to = self.document.required(element, "to", to)?;
        Some(self.draft.mention(&to.text, to.at))
    }

    fn details(&mut self, arc: &mut DraftArc, values: [Option<Value<'a>>; 5]) {
        let [loss, expected, requirements, successes, failures] = values;
        let details = &mut arc.extras(self.draft.prior).details;
        details.loss = self.number(loss).unwrap_or(details.loss);
        details.expected = expected.map(|expected| expected.text.into_owned());
        let listed =
            requirements.iter().flat_map(|list| list.text.split([',', ';'])).map(str::trim);
        details.requirements = listed.filter(|name| !name.is_empty()).map(str::to_owned).collect();
        details.prior = self.prior(successes, failures);
    }

    fn profile(&mut self, element: &Element<'a>) -> Result<Option<(Mention, Share)>, Reported> {
        let [name, probability, weight] =
            self.document.attributes(element, ["name", "probability", "weight"])?;
        let name = self.document.required(element, "name", name);
        let share = self.share(probability, weight).unwrap_or_else(|| {
            self.document.reporter.error(
                element.at,
                "the profile changes nothing",
                "add a `probability` or a `weight`",
            );
            Share::Faulty
        });
        self.document.close(element)?;
        Ok(name.map(|name| (name.into(), share)))
    }

    fn way_on(
        &mut self,
        element: &Element<'a>,
        call: Option<&mut DraftCall>,
    ) -> Result<(), Reported> {
        let [event, to] = self.document.attributes(element, ["event", "to"])?;
        match (call, event, self.target(element, to)) {
            (None, ..) => {
                let remedy = "add model=\"…\" to the arc, or remove this";
                self.document.reporter.error(
                    element.at,
                    "the arc runs no submodel to return from",
                    remedy,
                );
            }
            (_, None, _) => self.document.report_missing(element, "event"),
            (Some(call), Some(event), to) => call.returns.extend(to.map(|to| (event.into(), to))),
        }
        self.document.close(element)
    }

    fn label(&mut self, element: &Element<'a>, labels: &mut Labels) -> Result<(), Reported> {
        let [key] = self.document.attributes(element, ["key"])?;
        let key = self.document.required(element, "key", key);
        let text = self.document.text(element)?;
        if let Some(key) = key {
            labels.add_block(&key.text, &text);
        }
        Ok(())
    }

    fn share(
        &mut self,
        probability: Option<Value<'a>>,
        weight: Option<Value<'a>>,
    ) -> Option<Share> {
        let share = match (probability, weight) {
            (None, None) => return None,
            (Some(probability), None) => {
                self.document.parse(&probability, "a number", Exact::parse).map(Share::probability)
            }
            (None, Some(weight)) => self.document.number(&weight).map(Share::Weight),
            (Some(_), Some(weight)) => {
                let remedy = "keep `probability` to fix it, or `weight` to share what is left";
                self.document.reporter.error(
                    weight.at,
                    "there is both a probability and a weight",
                    remedy,
                );
                None
            }
        };
        Some(share.unwrap_or(Share::Faulty))
    }

    fn prior(&mut self, successes: Option<Value<'a>>, failures: Option<Value<'a>>) -> Prior {
        Prior {
            successes: self.number(successes).unwrap_or(self.draft.prior.successes),
            failures: self.number(failures).unwrap_or(self.draft.prior.failures),
        }
    }

    fn number(&mut self, value: Option<Value<'a>>) -> Option<f64> {
        self.document.number(&value?)
    }
}
