//! From a script's XML to its tree.

use std::collections::BTreeMap;
use std::sync::Arc as Shared;

use super::count::Count;
use super::script::{Element, Request, Script};
use crate::diagnostic::{Reported, Reporter, suggestion};
use crate::generate::{self, Method, Order};
use crate::model::Model;
use crate::model::draft::Mention;
use crate::xml::{self, Document, Value};
use crate::{Limits, number};

pub(crate) const ROOT: &str = "TestGenerator";
const ELEMENTS: [&str; 4] = ["GenTest", "Repeat", "Random", "Tangle"];

/// A script whose models are still only names.
pub(crate) struct Unbound {
    script: Script,
    requests: Vec<NamedRequest>,
}

struct NamedRequest {
    model: Mention,
    profile: Option<Mention>,
    method: Method,
    most: u64,
}

impl Unbound {
    pub fn models(&self) -> impl Iterator<Item = &Mention> {
        self.requests.iter().map(|request| &request.model)
    }

    /// Puts in the models. Those that are missing have been reported.
    pub fn bind(
        self,
        models: &BTreeMap<String, Shared<Model>>,
        reporter: &mut Reporter<'_>,
    ) -> Result<Script, Reported> {
        let mut bind = |named: NamedRequest| {
            let model = models.get(&named.model.name).ok_or(Reported)?;
            if let Some(Mention { name, at }) = &named.profile
                && !model.profiles().any(|known| known == name)
            {
                reporter.error(
                    *at,
                    format!("`{}` has no profile `{name}`", model.name()),
                    suggestion(name, model.profiles()),
                );
            }
            if models
                .values()
                .any(|other| other.name() == model.name() && !Shared::ptr_eq(other, model))
            {
                let message =
                    format!("another model of this script is also called `{}`", model.name());
                reporter.error(
                    named.model.at,
                    message,
                    "steps go by names, so give each model its own `name`",
                );
            }
            let profile = named.profile.map(|profile| profile.name);
            Ok(Request {
                model: Shared::clone(model),
                profile,
                method: named.method,
                most: named.most,
            })
        };
        let requests: Vec<_> = self.requests.into_iter().map(&mut bind).collect();
        Ok(Script {
            requests: requests.into_iter().collect::<Result<_, Reported>>()?,
            ..self.script
        })
    }
}

struct Reader<'d, 'a> {
    document: &'d mut Document<'a>,
    requests: Vec<NamedRequest>,
    deepest: usize,
}

/// An element, and its weight if it gives one.
type Weighted<'a> = (Element, Option<Value<'a>>);

/// Reads the rest of a document whose root is `TestGenerator`.
pub(crate) fn read<'a>(
    document: &mut Document<'a>,
    root: &xml::Element<'a>,
    limits: &Limits,
) -> Result<Unbound, Reported> {
    let [name, seed] = document.attributes(root, ["name", "seed"])?;
    let name =
        name.map_or_else(|| document.reporter.source().stem(), |name| name.text.into_owned());
    let seed = seed.and_then(|seed| document.parse(&seed, "a seed", number::parse_whole));
    let mut reader = Reader { document, requests: Vec::new(), deepest: limits.depth };
    let children = reader.children(root, 0)?;
    reader.document.finish()?;
    Ok(Unbound {
        script: Script { name, seed, children, requests: Vec::new() },
        requests: reader.requests,
    })
}

impl<'a> Reader<'_, 'a> {
    fn children(
        &mut self,
        parent: &xml::Element<'a>,
        depth: usize,
    ) -> Result<Vec<Element>, Reported> {
        let (children, weights): (Vec<_>, Vec<_>) =
            self.weighted_children(parent, depth)?.into_iter().unzip();
        for weight in weights.into_iter().flatten() {
            let remedy = "remove it, or put the element directly under <Random>";
            self.document.reporter.error(
                weight.at,
                format!("a weight means nothing under <{}>", parent.name),
                remedy,
            );
        }
        Ok(children)
    }

    fn weighted_children(
        &mut self,
        parent: &xml::Element<'a>,
        depth: usize,
    ) -> Result<Vec<Weighted<'a>>, Reported> {
        let errors_before = self.document.reporter.errors();
        let mut children = Vec::new();
        while let Some((kind, child)) = self.document.child(parent, &ELEMENTS)? {
            if depth >= self.deepest {
                let message = format!("elements are nested more than {} deep", self.deepest);
                return Err(self.document.reporter.error(
                    child.at,
                    message,
                    "nest them less, or raise --max-depth",
                ));
            }
            children.push(match kind {
                "GenTest" => self.gen_test(&child)?,
                "Repeat" => self.repeat(&child, depth + 1)?,
                "Random" => self.random(&child, depth + 1)?,
                _ => self.tangle(&child, depth + 1)?,
            });
        }
        if children.is_empty() && self.document.reporter.errors() == errors_before {
            let remedy = "put something in it, such as <GenTest model=\"…\"/>";
            self.document.reporter.error(
                parent.at,
                format!("<{}> holds no tests", parent.name),
                remedy,
            );
        }
        Ok(children)
    }

    fn gen_test(&mut self, element: &xml::Element<'a>) -> Result<Weighted<'a>, Reported> {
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
        let request = self.requests.len();
        if let Some(model) = self.document.required(element, "model", model) {
            let profile = profile.filter(|profile| !profile.text.is_empty()).map(Mention::from);
            self.requests.push(NamedRequest {
                model: model.into(),
                profile,
                method,
                most: count.most,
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

    fn repeat(
        &mut self,
        element: &xml::Element<'a>,
        depth: usize,
    ) -> Result<Weighted<'a>, Reported> {
        let [num, weight] = self.document.attributes(element, ["num", "weight"])?;
        let num = self.document.required(element, "num", num);
        let count = self.count(num).unwrap_or(Count::exactly(1));
        let children = self.children(element, depth)?;
        // Repeating nothing a great many times would take for ever.
        let count = if children.iter().any(Element::can_yield) { count } else { Count::exactly(0) };
        Ok((Element::Repeat { count, children }, weight))
    }

    fn random(
        &mut self,
        element: &xml::Element<'a>,
        depth: usize,
    ) -> Result<Weighted<'a>, Reported> {
        let [weight] = self.document.attributes(element, ["weight"])?;
        let (children, weights): (Vec<_>, Vec<_>) =
            self.weighted_children(element, depth)?.into_iter().unzip();
        let not_negative = |text: &str| {
            number::parse(text)
                .and_then(|weight| if weight < 0.0 { Err("use 0 or more") } else { Ok(weight) })
        };
        let mut total = 0.0;
        let mut add = |weight: Option<Value<'a>>| {
            total += weight
                .and_then(|weight| self.document.parse(&weight, "a weight", not_negative))
                .unwrap_or(1.0);
            total
        };
        let sums: Vec<f64> = weights.into_iter().map(&mut add).collect();
        if !children.is_empty() && !total.is_normal() {
            let message = format!("the weights under <{}> add up to {total}", element.name);
            self.document.reporter.error(
                element.at,
                message,
                "give at least one a positive weight, and none a huge one",
            );
        }
        Ok((
            Element::Random { bounds: sums.iter().map(|sum| sum / total).collect(), children },
            weight,
        ))
    }

    fn tangle(
        &mut self,
        element: &xml::Element<'a>,
        depth: usize,
    ) -> Result<Weighted<'a>, Reported> {
        let [channels, weight] = self.document.attributes(element, ["channels", "weight"])?;
        let at = channels.as_ref().map_or(element.at, |channels| channels.at);
        let channels = self.count(channels).unwrap_or(Count::ALL);
        if channels.least == 0 {
            self.document.reporter.error(
                at,
                "with 0 channels no test could run",
                "give at least 1, or leave `channels` out for no cap",
            );
        }
        Ok((Element::Tangle { channels, children: self.children(element, depth)? }, weight))
    }

    fn count(&mut self, value: Option<Value<'a>>) -> Option<Count> {
        self.document.parse(&value?, "a count", str::parse)
    }
}
