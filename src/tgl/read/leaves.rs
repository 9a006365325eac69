//! The elements that bring tests in: `GenTest`, `Record` and `Test`.

use super::bind::{Kept, NamedRequest, NamedSaved};
use super::{Nesting, Reader, Weighted};
use crate::diagnostic::Reported;
use crate::generate::{self, Method, Order};
use crate::model::draft::Mention;
use crate::tgl::count::Count;
use crate::tgl::element::Element;
use crate::tgl::saved::{Draft, DraftStep, DraftTest};
use crate::xml::{self, Value};

impl<'a> Reader<'_, 'a> {
    pub(super) fn gen_test(
        &mut self,
        element: &xml::Element<'a>,
        nesting: Nesting,
    ) -> Result<Weighted<'a>, Reported> {
        let known = ["model", "num", "method", "profile", "by", "mass", "weight"];
        let [model, num, method, profile, by, mass, weight] =
            self.document.attributes(element, known)?;
        let method = self.method(method, by, mass);
        if let Some(num) = num.as_ref().filter(|_| method == Method::Coverage) {
            self.document.reporter.warning(
                num.at,
                "coverage gives its whole suite, whatever `num` says",
                "remove it",
            );
        }
        let count = self.count(num).filter(|_| method != Method::Coverage);
        let count =
            count.unwrap_or(if method.ends_by_itself() { Count::ALL } else { Count::exactly(1) });
        let request = self.named.requests.len();
        if let Some(model) = self.document.required(element, "model", model) {
            let profile = profile.filter(|profile| !profile.text.is_empty()).map(Mention::from);
            self.named.requests.push(NamedRequest {
                model: model.into(),
                profile,
                method,
                most: count.most,
                scope: nesting.scope,
            });
        }
        self.document.close(element)?;
        Ok((Element::GenTest { request, count }, weight))
    }

    fn method(
        &mut self,
        method: Option<Value<'a>>,
        by: Option<Value<'a>>,
        mass: Option<Value<'a>>,
    ) -> Method {
        let orders = [Order::Probability, Order::Cost].map(|order| (order.name(), order));
        let weighted = Method::Weighted {
            by: by.as_ref().and_then(|by| self.document.choice(by, &orders)).unwrap_or_default(),
            mass: mass
                .as_ref()
                .and_then(|mass| self.document.parse(mass, "a share of use", generate::parse_mass)),
        };
        let methods =
            [Method::Random, weighted, Method::Coverage].map(|method| (method.name(), method));
        let method =
            method.map_or(Some(Method::Random), |method| self.document.choice(&method, &methods));
        for stray in [by, mass]
            .into_iter()
            .flatten()
            .filter(|_| method.is_some_and(|method| method != weighted))
        {
            self.document.reporter.error(
                stray.at,
                "this applies only to ranked tests",
                "add method=\"weighted\"",
            );
        }
        method.unwrap_or(weighted)
    }

    pub(super) fn record(
        &mut self,
        element: &xml::Element<'a>,
        nesting: Nesting,
    ) -> Result<Weighted<'a>, Reported> {
        let [file, only, model, weight] =
            self.document.attributes(element, ["file", "only", "model", "weight"])?;
        let only = only.and_then(|only| {
            Some((self.document.parse(&only, "a list of tests", str::parse)?, only.at))
        });
        let file = self.document.required(element, "file", file);
        self.document.close(element)?;
        let kept = file.map(|file| Kept::InRecord {
            file: file.into(),
            model: model.map(Mention::from),
            only,
        });
        Ok((self.keep(kept, nesting), weight))
    }

    pub(super) fn test(
        &mut self,
        element: &xml::Element<'a>,
        nesting: Nesting,
    ) -> Result<Weighted<'a>, Reported> {
        let [model, weight] = self.document.attributes(element, ["model", "weight"])?;
        let model = self.document.required(element, "model", model);
        let errors_before = self.document.reporter.errors();
        let (mut draft, mut steps) = (Draft::default(), Vec::new());
        while let Some((_, step)) = self.document.child(element, &["Step"])? {
            let values = self.document.attributes(&step, ["event", "from", "to"])?;
            let at = values[0].as_ref().map_or(step.at, |event| event.at);
            match values.map(|value| value.map(|value| draft.names.intern(&value.text))) {
                [Some(event), from, to] => {
                    steps.push(DraftStep { from, to, ..DraftStep::new(at, event) })
                }
                _ => self.document.report_missing(&step, "event"),
            }
            self.document.close(&step)?;
        }
        // With a step left out, the rest could not fit.
        if self.document.reporter.errors() == errors_before {
            draft.tests.push(DraftTest { at: element.at, steps, ..DraftTest::default() });
        }
        Ok((
            self.keep(
                model.map(|model| Kept::InScript { model: model.into(), test: draft }),
                nesting,
            ),
            weight,
        ))
    }

    fn keep(&mut self, kept: Option<Kept>, nesting: Nesting) -> Element {
        let saved = self.named.saved.len();
        self.named.saved.extend(kept.map(|kept| NamedSaved { kept, scope: nesting.scope }));
        Element::Saved { saved }
    }
}
