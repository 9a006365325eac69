//! A model's names as a record spells them.

use std::collections::BTreeMap;

use super::pieces::Pieces;
use crate::model::{ArcId, Model};
use crate::tgl::Plan;

pub(super) struct Spelt<'p> {
    pub model: &'p Model,
    pub name: Vec<u8>,
    pub states: Pieces,
    pub events: Pieces,
    pub twins: BTreeMap<ArcId, u32>,
}

impl<'p> Spelt<'p> {
    /// One for each of a plan's chains.
    pub fn all(plan: &'p Plan, spell: fn(&str, &mut Vec<u8>)) -> Vec<Self> {
        let spelt = |model: &'p Model| {
            let mut name = Vec::new();
            spell(model.name(), &mut name);
            let [states, events] =
                [model.states(), model.events()].map(|names| Pieces::new(names, spell));
            Self { model, name, states, events, twins: model.twins() }
        };
        plan.chains().iter().map(|chain| spelt(chain.model())).collect()
    }
}
