//! The primal-dual method of Ford and Fulkerson, with a shrinking tolerance as in cost scaling.
//!
//! An arc's *slack* is its cost, plus the potential of its tail, less that of its head. No slack is
//! ever negative, and flow goes only on *open* arcs, whose slack is within the tolerance. A *phase*
//! moves the potentials to open new paths, then sends a maximum flow on the open arcs. Once the
//! supplies are met, the tolerance shrinks and the flows that break it are cancelled and sent again.
//! When they are met with no slack on any flow, complementary slackness proves the flow cheapest.
//!
//! No phase lowers the dual objective, a bounded integer, and a phase from all senders raises it
//! unless the tolerance has just shrunk, so the method ends. That bound is only pseudo-polynomial.
//! In practice a phase takes about linear time, and phases number in the tens, though on a lattice
//! they grow almost as the square root of the nodes.

use super::dijkstra::{Dijkstra, Senders};
use super::dual::Dual;
use super::leaves::Leaves;
use super::pseudoflow::{Direction, Pseudoflow};
use super::push_relabel::PushRelabel;
use super::{Cost, Network};

/// The first tolerance is a typical cost shifted by so many bits. That makes it 0 for small
/// integers, whose many ties already open arcs in bulk.
const FIRST_TOLERANCE_SHIFT: usize = 4;
const NEXT_TOLERANCE_SHIFT: usize = 3;
/// A stall is not put down to a large sender unless it has so much to send.
const LARGE_IMBALANCE: i64 = 16;

/// The flow on each arc. `C` must be wide enough for the network's costs.
pub(super) fn solve<C: Cost>(network: &Network<'_>) -> Vec<u64> {
    let mut solver = Solver::<C> {
        flow: Pseudoflow {
            flows: vec![0; network.heads.len()],
            excesses: network.supplies.to_vec(),
        },
        dual: Dual::new(network),
        direction: Direction::Forward,
        dijkstra: Dijkstra::new(),
        leaves: Leaves::default(),
        push_relabel: PushRelabel::default(),
    };
    let mut tolerance = solver.dual.typical_cost() >> FIRST_TOLERANCE_SHIFT;
    // Starting from the hubs gives potentials that would otherwise take many phases to spread.
    solver.run_phase_from_large_senders(1, tolerance);
    solver.meet_supplies(tolerance);
    while tolerance > C::zero() {
        tolerance = solver.largest_slack_on_flow() >> NEXT_TOLERANCE_SHIFT;
        solver.cancel_flows_beyond(tolerance);
        solver.meet_supplies(tolerance);
    }
    solver.flow.flows.into_iter().map(i64::cast_unsigned).collect()
}

struct Solver<C> {
    flow: Pseudoflow,
    dual: Dual<C>,
    /// Of the next search. Forward serves many deficits from each excess, and backward the reverse,
    /// so they take turns.
    direction: Direction,
    dijkstra: Dijkstra<C>,
    leaves: Leaves,
    push_relabel: PushRelabel,
}

impl<C: Cost> Solver<C> {
    fn meet_supplies(&mut self, tolerance: C) {
        loop {
            let unsent = self.flow.unsent();
            if unsent == 0 {
                return;
            }
            self.run_phase(Senders::All, tolerance);
            let stalled = self.flow.unsent() > unsent - unsent / 4;
            if stalled {
                self.run_phase_from_large_senders(LARGE_IMBALANCE, tolerance);
            }
        }
    }

    /// Does nothing unless some excess or deficit reaches `least`.
    fn run_phase_from_large_senders(&mut self, least: i64, tolerance: C) {
        let (largest, direction) = self.flow.largest_imbalance();
        if largest >= least {
            self.direction = direction;
            self.run_phase(Senders::Large(largest / 4 + 1), tolerance);
        }
    }

    fn run_phase(&mut self, senders: Senders, tolerance: C) {
        let Self { flow, dual, .. } = self;
        self.dijkstra.raise_potentials(dual, flow, self.direction, senders);
        dual.open_arcs(tolerance);
        self.direction = self.direction.opposite();
        let core = self.leaves.prune(&dual.open, flow);
        self.push_relabel.maximize(core, flow, self.direction);
    }

    fn largest_slack_on_flow(&self) -> C {
        let used = self.dual.open.iter().filter(|&&arc| self.flow.on(arc) > 0);
        used.map(|&arc| self.dual.slack(arc)).max().unwrap_or_default()
    }

    fn cancel_flows_beyond(&mut self, tolerance: C) {
        for &arc in self.dual.open.iter() {
            if self.dual.slack(arc) > tolerance {
                self.flow.cancel(arc);
            }
        }
    }
}
