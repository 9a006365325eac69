//! Krylov iteration, for well-mixed chains whose factors would fill in.
//!
//! The iteration only proposes answers. One is returned only with a proof of its accuracy, which
//! is computed from the arcs themselves and relies on nothing that the iteration did.

mod bicgstab;
mod certificate;
mod homes;
mod preconditioner;
mod regeneration;

use std::sync::Arc;

use super::arcs::Side;
use super::order::Order;
use super::{Arcs, Solution};
use bicgstab::Goal;
use certificate::Prover;
use preconditioner::Preconditioner;

/// The largest relative error of an answer.
const LARGEST_ERROR: f64 = 1e-10;
/// An error that is not worth another round of refinement.
const SMALL_ERROR: f64 = 2e-12;
/// The work of [`Iteration::new`], in passes.
pub(super) const SETUP_PASSES: f64 = 6.0;
/// A trial gains about a sixth of the digits that a solve and its proof need.
const TRIAL_REDUCTION: f64 = 1e-3;
const TRIALS_PER_SOLVE: f64 = 6.0;
/// The work of a solve's residuals, in passes.
const PROOF_PASSES: f64 = 16.0;

/// The rough time of one product with the preconditioned matrix.
pub(super) fn seconds_per_pass(arcs: Arcs) -> f64 {
    1.3e-9 * arcs.size()
}

/// One variant of a chain, ready to be iterated on.
pub(super) struct Iteration {
    preconditioner: Preconditioner,
}

impl Iteration {
    /// `order` is a depth-first postorder of the chain. Linear time.
    pub fn new(arcs: Arcs, order: &Arc<Order>) -> Self {
        let preconditioner = Preconditioner::new(arcs, order);
        Self { preconditioner }
    }

    /// The passes that a solve should take, by a short trial, unless that is over `most_passes`.
    pub fn predict_passes(&self, most_passes: f64) -> Option<f64> {
        let ones = vec![1.0; self.preconditioner.order.states.len()];
        let allowed = (most_passes / TRIALS_PER_SOLVE) as usize;
        let mut passes = allowed;
        let goal = Goal { scales: &ones, reduction: TRIAL_REDUCTION };
        self.preconditioner.approximate(Side::Totals, &ones, goal, &mut passes);
        (passes > 0).then(|| PROOF_PASSES + TRIALS_PER_SOLVE * (allowed - passes) as f64)
    }

    /// N b or b N, where b is non-negative, finite and not all zero.
    /// `None` if no answer is proved within `most_passes`.
    pub fn solve(
        &self,
        arcs: Arcs,
        side: Side,
        given: &[f64],
        most_passes: usize,
    ) -> Option<Solution> {
        let mut prover = Prover {
            arcs,
            preconditioner: &self.preconditioner,
            small_error: SMALL_ERROR,
            passes: most_passes / 2,
        };
        prover.solve(side, given).or_else(|| {
            let passes = prover.passes + most_passes / 2;
            regeneration::solve(arcs, &self.preconditioner.order, side, given, passes)
        })
    }
}
