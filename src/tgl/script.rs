//! A script as a tree, with its models loaded.

use std::collections::BTreeSet;
use std::sync::Arc as Shared;

use super::count::Count;
use super::element::Element;
use super::saved::Saved;
use super::sync::{Scope, SyncRule};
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
    /// What each `Record` and `Test` holds.
    pub(super) saved: Vec<Saved>,
    pub(super) scopes: Vec<Scope>,
    pub(super) syncs: Vec<SyncRule>,
    /// Whether it only replays a record.
    pub(super) is_record: bool,
}

#[derive(Debug)]
pub(super) struct Request {
    pub model: Shared<Model>,
    pub profile: Option<String>,
    pub method: Method,
    /// The most tests that one evaluation takes.
    pub most: u64,
}

impl Script {
    pub(super) fn new(name: String, children: Vec<Element>) -> Self {
        let (requests, saved, scopes, syncs) = Default::default();
        Self { name, seed: None, children, requests, saved, scopes, syncs, is_record: false }
    }

    /// The script that the flags of `gen` stand for: one `GenTest`. With no `count`, it yields
    /// all that the method has.
    pub fn of_model(model: Shared<Model>, method: Method, count: Option<u64>) -> Self {
        let count = count.filter(|_| method != Method::Coverage).map_or(Count::ALL, Count::exactly);
        let script =
            Self::new(model.name().to_owned(), vec![Element::GenTest { request: 0, count }]);
        Self {
            requests: vec![Request { model, profile: None, method, most: count.most }],
            ..script
        }
    }

    /// The script that replays a record. Its tests keep their numbers.
    pub(crate) fn of_record(name: String, saved: Saved) -> Self {
        let script = Self::new(name, vec![Element::Saved { saved: 0 }]);
        Self { saved: vec![saved], is_record: true, ..script }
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
        let saved = self.saved.iter().flat_map(|saved| &saved.models).map(|known| &known.model);
        let all = self.requests.iter().map(|request| &request.model).chain(saved);
        all.map(|model| model.name()).collect::<BTreeSet<_>>().len()
    }

    /// Whether its tests depend on a seed.
    pub fn is_random(&self) -> bool {
        self.requests.iter().any(|request| request.method == Method::Random)
            || self.children.iter().any(Element::draws)
    }
}
