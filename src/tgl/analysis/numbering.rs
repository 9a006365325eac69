//! One row of numbers for what several models have.

use std::collections::BTreeSet;

use super::{Estimate, Named};
use crate::model::{Model, Names};
use crate::tgl::Plan;

/// Numbers the events, or the states, of all of a plan's models in one row. The chains of one
/// model share their numbers.
pub(super) struct Numbering<'p> {
    names: fn(&Model) -> &Names,
    /// Each with its first number.
    models: Vec<(&'p Model, usize)>,
    of_chain: Vec<usize>,
    pub len: usize,
}

impl<'p> Numbering<'p> {
    pub fn new(plan: &'p Plan, names: fn(&Model) -> &Names) -> Self {
        let mut numbering = Self { names, models: Vec::new(), of_chain: Vec::new(), len: 0 };
        for model in plan.chains().iter().map(|chain| chain.model()) {
            let known = numbering
                .models
                .iter()
                .find(|known| std::ptr::eq(known.0, model))
                .map(|known| known.1);
            numbering.of_chain.push(known.unwrap_or(numbering.len));
            if known.is_none() {
                numbering.models.push((model, numbering.len));
                numbering.len += names(model).len();
            }
        }
        numbering
    }

    pub fn number(&self, chain: usize, own: u32) -> usize {
        self.of_chain[chain] + own as usize
    }

    /// The model behind a number, and its own number there.
    pub fn model(&self, number: usize) -> (&'p Model, u32) {
        let (model, first) =
            self.models[self.models.partition_point(|model| model.1 <= number) - 1];
        (model, (number - first) as u32)
    }

    /// All numbers of the models of some chains, each once.
    pub fn of_chains(&self, chains: &BTreeSet<usize>) -> impl Iterator<Item = usize> + use<'_, 'p> {
        let firsts: BTreeSet<usize> = chains.iter().map(|&chain| self.of_chain[chain]).collect();
        firsts.into_iter().flat_map(|first| first..first + (self.names)(self.model(first).0).len())
    }

    pub fn named(&self, number: usize, estimate: Estimate) -> Named<'p> {
        let (model, own) = self.model(number);
        Named { model: model.name(), name: (self.names)(model).get(own), estimate }
    }
}
