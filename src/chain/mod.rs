//! The flat Markov chain on which analysis, ranking and coverage all work.

mod alias;
mod walker;

use std::ops::Range;
use std::sync::{Arc as Shared, OnceLock};

use xxhash_rust::xxh3::xxh3_64;

use crate::graph::Groups;
use crate::model::{ArcId, Model, StateId, UnknownProfile};

pub(crate) use walker::Walker;

const SILENT: ArcId = ArcId::MAX;

/// A model under one profile, as a chain with one start and one end.
///
/// Each arc of the chain stands for an arc that the user drew, or is *silent*: it is no step and
/// has no cost. Every sink has a silent arc to the end, which is a state of the chain alone.
#[derive(Debug)]
pub struct Chain {
    model: Shared<Model>,
    profile: Option<String>,
    first_arc: Vec<u32>,
    heads: Vec<u32>,
    probabilities: Vec<f64>,
    drawn: Vec<ArcId>,
    table: OnceLock<walker::Table>,
}

impl Chain {
    /// The chain of a model, by default or under a profile.
    ///
    /// # Errors
    ///
    /// If the model has no such profile.
    pub fn new(model: Shared<Model>, profile: Option<&str>) -> Result<Self, UnknownProfile> {
        let of_drawn = model.probabilities(profile)?;
        let end = model.states().len() as u32;
        let mut first_arc = vec![0];
        let mut drawn = Vec::with_capacity(of_drawn.len() + 1);
        for state in 0..end {
            drawn.extend(model.arcs_from(state));
            drawn.extend(model.is_sink(state).then_some(SILENT));
            first_arc.push(drawn.len() as u32);
        }
        first_arc.push(drawn.len() as u32);
        Ok(Self {
            heads: drawn
                .iter()
                .map(|&arc| model.arcs().get(arc as usize).map_or(end, |arc| arc.to))
                .collect(),
            probabilities: drawn
                .iter()
                .map(|&arc| of_drawn.get(arc as usize).copied().unwrap_or(1.0))
                .collect(),
            profile: profile.map(str::to_owned),
            table: OnceLock::new(),
            model,
            first_arc,
            drawn,
        })
    }

    /// What the user drew.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The profile, if it is not the default one.
    pub fn profile(&self) -> Option<&str> {
        self.profile.as_deref()
    }

    /// Identifies the distribution of the tests: names and probabilities count, but not costs,
    /// labels or the order of the file.
    pub fn fingerprint(&self) -> u64 {
        let hashes = |names: &crate::model::Names| -> Vec<u64> {
            names.iter().map(|name| xxh3_64(name.as_bytes())).collect()
        };
        let (states, events) = (hashes(self.model.states()), hashes(self.model.events()));
        let of_arc = |(arc, &probability): (u32, &f64)| {
            let arc = self.model.arc(self.drawn(arc).filter(|_| probability > 0.0)?);
            // The last bits depend on how a probability was written.
            let rounded = (probability.to_bits() + (1 << 15)) >> 16;
            let parts = [
                states[arc.from as usize],
                events[arc.event as usize],
                states[arc.to as usize],
                rounded,
            ];
            Some(xxh3_64(parts.map(u64::to_le_bytes).as_flattened()))
        };
        let arcs = (0..).zip(&self.probabilities).filter_map(of_arc);
        arcs.fold(states[self.model.source() as usize], u64::wrapping_add)
    }

    /// The number of states, the end included.
    pub(crate) fn states(&self) -> usize {
        self.first_arc.len() - 1
    }

    pub(crate) fn start(&self) -> u32 {
        self.model.source()
    }

    /// The last state, and the only one with no arcs.
    pub(crate) fn end(&self) -> u32 {
        self.states() as u32 - 1
    }

    pub(crate) fn arcs_from(&self, state: u32) -> Range<u32> {
        self.first_arc[state as usize]..self.first_arc[state as usize + 1]
    }

    /// The arcs of a state that have a probability above 0.
    pub(crate) fn likely_arcs_from(&self, state: u32) -> impl Iterator<Item = u32> + Clone {
        self.arcs_from(state).filter(|&arc| self.probability(arc) > 0.0)
    }

    /// The model's arcs that a walk can take from a state, each with its probability.
    pub(crate) fn choices(&self, state: StateId) -> impl Iterator<Item = (ArcId, f64)> + Clone {
        self.likely_arcs_from(state)
            .filter_map(|arc| Some((self.drawn(arc)?, self.probability(arc))))
    }

    /// 1 for an arc that is a step, and 0 for a silent one.
    pub(crate) fn steps(&self, arc: u32) -> f64 {
        f64::from(u8::from(self.drawn(arc).is_some()))
    }

    pub(crate) fn head(&self, arc: u32) -> u32 {
        self.heads[arc as usize]
    }

    pub(crate) fn probability(&self, arc: u32) -> f64 {
        self.probabilities[arc as usize]
    }

    pub(crate) fn cost(&self, arc: u32) -> f64 {
        self.drawn(arc).map_or(0.0, |arc| self.model.arc(arc).cost)
    }

    /// The model's arc that this one stands for, unless it is silent.
    pub(crate) fn drawn(&self, arc: u32) -> Option<ArcId> {
        Some(self.drawn[arc as usize]).filter(|&arc| arc != SILENT)
    }

    /// The arcs that are not silent, each with the model's arc, in the model's order.
    pub(crate) fn drawn_arcs(&self) -> impl Iterator<Item = (u32, ArcId)> {
        (0..self.drawn.len() as u32).filter_map(|arc| Some((arc, self.drawn(arc)?)))
    }

    /// The model's state that this one stands for, unless it is the chain's own.
    pub(crate) fn drawn_state(&self, state: u32) -> Option<StateId> {
        (state != self.end()).then_some(state)
    }

    /// The state that each arc leaves.
    pub(crate) fn tails(&self) -> Vec<u32> {
        crate::graph::tails(&self.first_arc)
    }

    /// The arcs that enter each state.
    pub(crate) fn entering(&self) -> Groups {
        Groups::new(self.states(), self.heads.iter().copied())
    }

    /// Which states the start leads to, by arcs of any probability.
    pub(crate) fn reachable(&self) -> Vec<bool> {
        crate::graph::reachable(self.states(), self.start(), |state| {
            self.arcs_from(state).map(|arc| self.head(arc))
        })
    }
}
