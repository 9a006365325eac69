//! Linear algebra on absorbing Markov chains.
//!
//! Q holds the probabilities of the arcs that stay in the chain, and N = (I - Q)^-1 the expected
//! visits to each state from each state. The diagonal of I - Q is always the sum of what leaves a
//! state, never 1 - Q_ii, so a rare exit keeps its digits.
//!
//! A [`Solver`] studies the shape of a chain once, and chooses between sparse elimination and
//! certified iteration. Each [`System`] made from it answers questions about one variant of that
//! chain. No result depends on the number of threads.

mod arcs;
mod buckets;
mod components;
mod elimination;
mod iteration;
mod order;
mod residual;
mod solver;
#[cfg(test)]
mod tests;

pub use arcs::Arcs;
pub use solver::{Solver, System};

use crate::sum::ROUNDOFF;

/// What a [`Solver`] will be asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// Only [`System::totals`] and [`System::visits`].
    Solves,
    /// [`System::returns`] as well.
    Returns,
}

/// Predicted work in rough seconds of one core. It comes from counts, so it is repeatable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effort {
    /// Of [`Solver::system`].
    pub system: f64,
    /// Of [`System::totals`] or [`System::visits`].
    pub solve: f64,
    /// Of [`System::returns`]. It is `None` if elimination would take over 4 GiB, and may be
    /// `None` under [`Need::Solves`], which can skip the analysis that would tell.
    pub returns: Option<f64>,
    /// The memory that [`System::returns`] needs, where it has an effort.
    pub bytes: f64,
}

/// A finite, non-negative figure for each state.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// True zeros are exactly 0. A figure under 1e-250 of the largest given one may be 0 too.
    pub values: Vec<f64>,
    /// The relative error of each value: a bound after iteration, and an estimate with a margin
    /// after elimination.
    pub error: f64,
}

/// The entries of N that tell how often a walk comes back.
#[derive(Clone, Debug, PartialEq)]
pub struct Returns {
    /// N_jj for each state j.
    pub to_self: Vec<f64>,
    /// N_ji for each arc from i to j, or 0 if the arc leaves the chain or is diverted.
    pub to_tail: Vec<f64>,
    /// An estimate, with a margin, of the relative error of each entry.
    pub error: f64,
}

/// Why there is no answer that can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unsolved {
    /// A figure overflows, or depends on one that underflows.
    #[error(
        "its figures pass 1e308, so its tests practically never end; make the ways to a sink more likely"
    )]
    OutOfRange,
    /// Elimination would not fit in memory, and iteration does not apply or proved nothing.
    #[error("the chain is too large and too interconnected to solve exactly")]
    TooLarge,
}
