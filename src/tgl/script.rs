//! A script as a tree, with its models loaded.

use std::collections::BTreeSet;
use std::sync::Arc as Shared;

use super::count::Count;
use crate::generate::Method;
use crate::model::{Model, UnknownProfile};

/// What tests to make, from which models.
#[derive(Debug)]
pub struct Script {
    pub(super) name: String,
    pub(super) seed: Option<u64>,
    pub(super) children: Vec<Element>,
    /// What each `GenTest` asks of its model.
    pub(super) requests: Vec<Request>,
}

#[derive(Debug)]
pub(super) struct Request {
    pub model: Shared<Model>,
    pub profile: Option<String>,
    pub method: Method,
    /// The most tests that one evaluation takes.
    pub most: u64,
}

/// Something that yields a sequence of tests each time that it is evaluated.
#[derive(Debug)]
pub(super) enum Element {
    GenTest {
        request: usize,
        count: Count,
    },
    Repeat {
        count: Count,
        children: Vec<Element>,
    },
    /// `bounds` are the running sums of the children's chances.
    Random {
        bounds: Vec<f64>,
        children: Vec<Element>,
    },
    Tangle {
        channels: Count,
        children: Vec<Element>,
    },
}

impl Element {
    /// Whether an evaluation can yield a test.
    pub fn can_yield(&self) -> bool {
        match self {
            Self::GenTest { count, .. } => count.most > 0,
            Self::Repeat { count, children } => {
                count.most > 0 && children.iter().any(Self::can_yield)
            }
            Self::Random { bounds, children } => {
                let floors = [&0.0].into_iter().chain(bounds);
                floors
                    .zip(bounds)
                    .zip(children)
                    .any(|((floor, bound), child)| floor < bound && child.can_yield())
            }
            Self::Tangle { children, .. } => children.iter().any(Self::can_yield),
        }
    }

    fn draws(&self) -> bool {
        match self {
            Self::GenTest { count, .. } => count.least < count.most,
            Self::Repeat { count, children } => {
                count.least < count.most || children.iter().any(Self::draws)
            }
            Self::Random { .. } | Self::Tangle { .. } => true,
        }
    }
}

impl Script {
    /// The script that the flags of `gen` stand for: one `GenTest`. With no `count`, it yields
    /// all that the method has.
    pub fn of_model(model: Shared<Model>, method: Method, count: Option<u64>) -> Self {
        let count = count.filter(|_| method != Method::Coverage).map_or(Count::ALL, Count::exactly);
        Self {
            name: model.name().to_owned(),
            seed: None,
            children: vec![Element::GenTest { request: 0, count }],
            requests: vec![Request { model, profile: None, method, most: count.most }],
        }
    }

    /// Applies a profile to each `GenTest` that names none, and whose model has it.
    ///
    /// # Errors
    ///
    /// If it would change nothing.
    pub fn use_profile(&mut self, profile: &str) -> Result<(), UnknownProfile> {
        let open = || self.requests.iter().filter(|request| request.profile.is_none());
        let known: BTreeSet<&str> = open().flat_map(|request| request.model.profiles()).collect();
        if !known.contains(profile) {
            return Err(UnknownProfile::new(&self.name, profile, known.into_iter()));
        }
        for request in &mut self.requests {
            if request.model.profiles().any(|known| known == profile) {
                request.profile.get_or_insert_with(|| profile.to_owned());
            }
        }
        Ok(())
    }

    /// The name in the file, or else that of the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The seed that the file gives.
    pub fn seed(&self) -> Option<u64> {
        self.seed
    }

    /// How many models it draws on.
    pub fn models(&self) -> usize {
        self.requests.iter().map(|request| request.model.name()).collect::<BTreeSet<_>>().len()
    }

    /// Whether its tests depend on a seed.
    pub fn is_random(&self) -> bool {
        self.requests.iter().any(|request| request.method == Method::Random)
            || self.children.iter().any(Element::draws)
    }
}
