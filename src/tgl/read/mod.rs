//! From a script's XML to its tree.

mod bind;
mod leaves;
mod syncs;

use bind::Named;
pub(crate) use bind::Unbound;
use syncs::DraftScope;

use super::count::Count;
use super::element::{Element, Kind, Mix};
use super::script::Script;
use crate::diagnostic::Reported;
use crate::xml::{self, Document, Value};
use crate::{Limits, number};

pub(crate) const ROOT: &str = "TestGenerator";
const ELEMENTS: [&str; 11] = [
    "GenTest", "Record", "Test", "Repeat", "Random", "Shuffle", "Sequence", "Tangle", "Compose",
    "Closure", "Sync",
];

struct Reader<'d, 'a> {
    document: &'d mut Document<'a>,
    named: Named,
    deepest: usize,
}

/// Where an element stands.
#[derive(Clone, Copy, Default)]
struct Nesting {
    depth: usize,
    scope: Option<usize>,
    /// Whether its parent is the scope's own element, and one that interleaves.
    allows_sync: bool,
    /// What the nearest element that says so does with stranded trajectories.
    ends_stranded: bool,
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
    let mut reader = Reader { document, named: Named::default(), deepest: limits.depth };
    let children = reader.children(root, Nesting::default())?;
    reader.document.finish()?;
    Ok(Unbound { script: Script { seed, ..Script::new(name, children) }, named: reader.named })
}

impl<'a> Reader<'_, 'a> {
    fn children(
        &mut self,
        parent: &xml::Element<'a>,
        nesting: Nesting,
    ) -> Result<Vec<Element>, Reported> {
        let (children, weights) = self.weighted_children(parent, nesting)?;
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
        nesting: Nesting,
    ) -> Result<(Vec<Element>, Vec<Option<Value<'a>>>), Reported> {
        let errors_before = self.document.reporter.errors();
        let inside = Nesting { depth: nesting.depth + 1, allows_sync: false, ..nesting };
        let mut children = Vec::new();
        while let Some((kind, child)) = self.document.child(parent, &ELEMENTS)? {
            if inside.depth > self.deepest {
                let message = format!("elements are nested more than {} deep", self.deepest);
                return Err(self.document.reporter.error(
                    child.at,
                    message,
                    "nest them less, or raise --max-depth",
                ));
            }
            let read = match kind {
                "Sync" => {
                    self.sync(&child, nesting)?;
                    continue;
                }
                "GenTest" => Self::gen_test,
                "Record" => Self::record,
                "Test" => Self::test,
                "Repeat" => Self::repeat,
                "Random" => Self::random,
                "Shuffle" => Self::shuffle,
                "Sequence" => Self::sequence,
                "Tangle" => Self::tangle,
                "Compose" => Self::compose,
                _ => Self::closure,
            };
            children.push(read(self, &child, inside)?);
        }
        if children.is_empty() && self.document.reporter.errors() == errors_before {
            let remedy = "put something in it, such as <GenTest model=\"…\"/>";
            self.document.reporter.error(
                parent.at,
                format!("<{}> holds no tests", parent.name),
                remedy,
            );
        }
        Ok(children.into_iter().unzip())
    }

    fn sync(&mut self, element: &xml::Element<'a>, nesting: Nesting) -> Result<(), Reported> {
        let sync = syncs::read(self.document, element)?;
        match nesting.scope.filter(|_| nesting.allows_sync) {
            Some(scope) => self.named.scopes[scope].syncs.extend(sync),
            None => {
                let remedy = "put it directly under a <Tangle>, <Compose> or <Closure>";
                self.document.reporter.error(
                    element.at,
                    "no trajectories run side by side here",
                    remedy,
                );
            }
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        element: &xml::Element<'a>,
        nesting: Nesting,
    ) -> Result<Weighted<'a>, Reported> {
        let [num, weight] = self.document.attributes(element, ["num", "weight"])?;
        let num = self.document.required(element, "num", num);
        let count = self.count(num).unwrap_or(Count::exactly(1));
        let children = self.children(element, nesting)?;
        // Repeating nothing a great many times would take for ever.
        let can_yield = children.iter().any(|child| child.chance_of_tests() > 0.0);
        Ok((
            Element::Repeat { count: if can_yield { count } else { Count::exactly(0) }, children },
            weight,
        ))
    }

    fn random(
        &mut self,
        element: &xml::Element<'a>,
        nesting: Nesting,
    ) -> Result<Weighted<'a>, Reported> {
        let [weight] = self.document.attributes(element, ["weight"])?;
        let (children, weights) = self.weighted_children(element, nesting)?;
        let not_negative = |text: &str| {
            number::parse(text)
                .and_then(|weight| if weight < 0.0 { Err("use 0 or more") } else { Ok(weight) })
        };
        let weigh = |weight: Option<Value<'a>>| {
            weight
                .and_then(|weight| self.document.parse(&weight, "a weight", not_negative))
                .unwrap_or(1.0)
        };
        let weights: Vec<f64> = weights.into_iter().map(weigh).collect();
        let total: f64 = weights.iter().sum();
        if !children.is_empty() && !total.is_normal() {
            let message = format!("the weights under <{}> add up to {total}", element.name);
            self.document.reporter.error(
                element.at,
                message,
                "give at least one a positive weight, and none a huge one",
            );
        }
        Ok((
            Element::Random {
                chances: weights.iter().map(|weight| weight / total).collect(),
                children,
            },
            weight,
        ))
    }

    fn shuffle(
        &mut self,
        element: &xml::Element<'a>,
        nesting: Nesting,
    ) -> Result<Weighted<'a>, Reported> {
        let [weight] = self.document.attributes(element, ["weight"])?;
        Ok((Element::Shuffle { children: self.children(element, nesting)? }, weight))
    }

    fn sequence(
        &mut self,
        element: &xml::Element<'a>,
        nesting: Nesting,
    ) -> Result<Weighted<'a>, Reported> {
        let [weight] = self.document.attributes(element, ["weight"])?;
        Ok((self.mix(element, Kind::Sequence, None, nesting)?, weight))
    }

    fn tangle(
        &mut self,
        element: &xml::Element<'a>,
        nesting: Nesting,
    ) -> Result<Weighted<'a>, Reported> {
        let [channels, stranded, weight] =
            self.document.attributes(element, ["channels", "stranded", "weight"])?;
        let at = channels.as_ref().map_or(element.at, |channels| channels.at);
        let channels = self.count(channels).unwrap_or(Count::ALL);
        if channels.least == 0 {
            self.document.reporter.error(
                at,
                "with 0 channels no test could run",
                "give at least 1, or leave `channels` out for no cap",
            );
        }
        Ok((self.mix(element, Kind::Tangle { channels }, stranded, nesting)?, weight))
    }

    fn compose(
        &mut self,
        element: &xml::Element<'a>,
        nesting: Nesting,
    ) -> Result<Weighted<'a>, Reported> {
        let [stranded, weight] = self.document.attributes(element, ["stranded", "weight"])?;
        Ok((self.mix(element, Kind::Compose, stranded, nesting)?, weight))
    }

    fn closure(
        &mut self,
        element: &xml::Element<'a>,
        nesting: Nesting,
    ) -> Result<Weighted<'a>, Reported> {
        let [arrival, stranded, weight] =
            self.document.attributes(element, ["arrival", "stranded", "weight"])?;
        let chance = |text: &str| {
            number::parse(text).and_then(|chance| {
                if (0.0..=1.0).contains(&chance) { Ok(chance) } else { Err("give one from 0 to 1") }
            })
        };
        let arrival = self.document.required(element, "arrival", arrival);
        let arrival = arrival
            .and_then(|arrival| self.document.parse(&arrival, "a probability", chance))
            .unwrap_or(0.0);
        Ok((self.mix(element, Kind::Closure { arrival }, stranded, nesting)?, weight))
    }

    fn mix(
        &mut self,
        element: &xml::Element<'a>,
        kind: Kind,
        stranded: Option<Value<'a>>,
        nesting: Nesting,
    ) -> Result<Element, Reported> {
        let ends_stranded = stranded.and_then(|stranded| {
            self.document.choice(&stranded, &[("end", true), ("deadlock", false)])
        });
        let ends_stranded = ends_stranded.unwrap_or(nesting.ends_stranded);
        let scope = self.named.scopes.len();
        self.named.scopes.push(DraftScope {
            parent: nesting.scope,
            is_compose: matches!(kind, Kind::Compose),
            syncs: Vec::new(),
        });
        let line = self.document.line(element);
        let children = self.children(
            element,
            Nesting {
                scope: Some(scope),
                allows_sync: !matches!(kind, Kind::Sequence),
                ends_stranded,
                ..nesting
            },
        )?;
        Ok(Element::Mix(Mix { kind, children, scope, ends_stranded, line }))
    }

    fn count(&mut self, value: Option<Value<'a>>) -> Option<Count> {
        self.document.parse(&value?, "a count", str::parse)
    }
}
