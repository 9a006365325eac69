//! Tests with fixed steps: saved in a record, or written by hand.
//!
//! Readers fill a [`Draft`] with names. Binding checks it against the models as they are now.

mod bind;
mod follow;

use std::sync::Arc as Shared;

use super::{Company, Entry, Numbers};
use crate::diagnostic::Span;
use crate::model::{ArcId, Model, Names};

pub(crate) const MANUAL: &str = "manual";

/// A number among a draft's names.
pub(crate) type NameId = u32;

#[derive(Debug, Default)]
pub(crate) struct Draft {
    /// Of states, events, models and profiles alike.
    pub names: Names,
    pub tests: Vec<DraftTest>,
}

#[derive(Debug, Default)]
pub(crate) struct DraftTest {
    pub at: Span,
    /// Else one more than the test before it.
    pub number: Option<u64>,
    pub method: Option<String>,
    pub probability: Option<f64>,
    pub model: Option<NameId>,
    pub profile: Option<NameId>,
    pub steps: Vec<DraftStep>,
    pub stranded: Vec<u32>,
    pub is_deadlocked: bool,
}

/// All but the event only narrows down which arc it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DraftStep {
    pub at: Span,
    pub from: Option<NameId>,
    pub event: NameId,
    pub to: Option<NameId>,
    /// Its place among the arcs with the same three names, from 1.
    pub twin: Option<u32>,
    pub model: Option<NameId>,
    pub trajectory: Option<u32>,
    pub channel: Option<u32>,
    pub company: Company,
}

impl DraftStep {
    pub fn new(at: Span, event: NameId) -> Self {
        let company = Company::Alone;
        Self {
            at,
            from: None,
            event,
            to: None,
            twin: None,
            model: None,
            trajectory: None,
            channel: None,
            company,
        }
    }
}

impl Draft {
    /// The models that the tests name, each with the first place where one does.
    pub fn models(&self) -> Vec<(&str, Span)> {
        let mut is_listed = vec![false; self.names.len()];
        let named = self.tests.iter().flat_map(|test| {
            let by_steps = test.steps.iter().filter_map(|step| Some((step.model?, step.at)));
            test.model.map(|model| (model, test.at)).into_iter().chain(by_steps)
        });
        let firsts =
            named.filter(|&(name, _)| !std::mem::replace(&mut is_listed[name as usize], true));
        firsts.map(|(name, at)| (self.names.get(name), at)).collect()
    }
}

/// A model, as saved tests know it.
#[derive(Clone, Debug)]
pub(crate) struct KnownModel {
    pub name: String,
    pub profile: Option<String>,
    pub model: Shared<Model>,
}

/// Valid tests, in the order of their numbers.
#[derive(Debug)]
pub(crate) struct Saved {
    pub(super) models: Vec<KnownModel>,
    pub(super) tests: Vec<SavedTest>,
}

#[derive(Debug)]
pub(super) struct SavedTest {
    pub number: u64,
    pub method: String,
    pub probability: Option<f64>,
    pub body: SavedBody,
}

/// A `model` or `chain` in it is an index into the saved tests' own models.
#[derive(Debug, PartialEq)]
pub(super) enum SavedBody {
    Plain { model: usize, arcs: Box<[ArcId]> },
    Combined { entries: Box<[Entry]>, trajectories: u32 },
}

impl Saved {
    /// The model, if all tests have the same.
    pub fn sole_model(&self) -> Option<&Model> {
        let first = &self.models.first()?.model;
        self.models.iter().all(|known| Shared::ptr_eq(&known.model, first)).then_some(first)
    }

    /// The first of some numbers that no test has.
    pub(super) fn first_missing(&self, numbers: &Numbers) -> Option<u64> {
        numbers
            .iter()
            .find(|number| self.tests.binary_search_by_key(number, |test| test.number).is_err())
    }
}
