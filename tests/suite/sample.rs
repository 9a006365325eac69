//! Seeded random models, with loops, parallel arcs, shared events, arcs of probability 0, arcs
//! back into the source and two sinks.

use std::sync::Arc as Shared;

use mbt::model::Model;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

/// States are numbered as the loaded model numbers them. The last two are sinks.
#[derive(Clone, Debug)]
pub struct Sample {
    pub states: usize,
    pub arcs: Vec<Arc>,
}

#[derive(Clone, Copy, Debug)]
pub struct Arc {
    pub from: usize,
    pub event: char,
    pub to: usize,
    pub weight: u64,
    /// In tenths.
    pub cost: u64,
}

impl Sample {
    /// Weights span up to `orders` powers of ten.
    pub fn new(seed: u64, inner_states: usize, orders: u32) -> Self {
        let mut rng = Pcg64::seed_from_u64(seed);
        let states = inner_states + 2;
        let mut arcs = Vec::new();
        for from in 0..inner_states {
            let first_event = rng.random_range(0..5);
            for nth in 0..rng.random_range(1..=4) {
                let to = if nth == 0 { from + 1 } else { rng.random_range(0..states) };
                let weight = rng.random_range(u64::from(nth == 0)..10)
                    * 10_u64.pow(rng.random_range(0..=orders));
                let cost = [0, 1, 2, 3, 10, 70][rng.random_range(0..6)];
                arcs.push(Arc {
                    from,
                    event: char::from(b'a' + (first_event + nth) % 5),
                    to,
                    weight,
                    cost,
                });
            }
        }
        Self { states, arcs }
    }

    pub fn is_sink(&self, state: usize) -> bool {
        state + 2 >= self.states
    }

    pub fn total_weight(&self, state: usize) -> u64 {
        self.arcs.iter().filter(|arc| arc.from == state).map(|arc| arc.weight).sum()
    }

    pub fn probability(&self, arc: usize) -> f64 {
        self.arcs[arc].weight as f64 / self.total_weight(self.arcs[arc].from) as f64
    }

    pub fn model(&self) -> Shared<Model> {
        let arc = |Arc { from, event, to, weight, cost }: &Arc| {
            format!(
                r#"<Arc from="s{from}" event="{event}" to="s{to}" weight="{weight}" cost="{cost}/10"/>"#
            )
        };
        let sink = |state| format!(r#"<State name="s{state}" sink="true"/>"#);
        let body: String =
            self.arcs.iter().map(arc).chain((self.states - 2..self.states).map(sink)).collect();
        crate::support::model(&format!("<Model>{body}</Model>"))
    }
}
