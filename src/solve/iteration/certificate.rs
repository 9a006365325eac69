//! Iterative refinement until the error of every entry is proved small.
//!
//! The error of x is N r, where r is its residual. N has no negative entry, so if |r| <= c w and
//! (I - Q) z >= w for some positive w, the error is at most c z, entry by entry. The witness z
//! comes from a second, rough solve. All roundings in r and in (I - Q) z are counted.

use std::iter::zip;

use super::LARGEST_ERROR;
use super::bicgstab::Goal;
use super::preconditioner::Preconditioner;
use crate::solve::arcs::Side;
use crate::solve::residual::{Residual, Sum, worst};
use crate::solve::{Arcs, Solution};

/// An error that is not worth another round.
const SMALL_ERROR: f64 = 2e-12;
/// Rounds of refinement gain at least a few digits each, or nothing.
const MOST_ROUNDS: usize = 12;
/// Smaller values, relative to the largest given, count as underflow.
const SMALLEST_VALUE: f64 = 1e-250;
/// Keeps w positive, and far enough from underflow for its residual to have digits.
const SMALLEST_SCALE: f64 = 1e-270;

/// N b or b N with a proved error, or `None`. It counts `passes` down.
pub fn solve(
    arcs: Arcs,
    preconditioner: &Preconditioner,
    side: Side,
    given: &[f64],
    passes: &mut usize,
) -> Option<Solution> {
    // A power of two, so that scaling is exact.
    let unit = f64::from_bits(worst(given.iter().copied()).to_bits() >> 52 << 52);
    if !unit.is_normal() {
        return None;
    }
    let given: Vec<f64> = given.iter().map(|value| value / unit).collect();
    let mut answer = Refinement::new(arcs, preconditioner, side, &given);
    let mut scales = vec![1.0; given.len()];
    let mut witness = None;
    let (mut reduction, mut error) = (0.0, f64::INFINITY);
    for _ in 0..MOST_ROUNDS {
        answer.improve(&scales, reduction, passes);
        scales = answer.scales();
        let flows = zip(&scales, &preconditioner.leaving);
        let flows: Vec<f64> = flows.map(|(x, d)| x.max(SMALLEST_SCALE) * d).collect();
        // The error is no less than this, so until it is small a witness would be wasted.
        error = answer.residual_over(&flows);
        if error <= LARGEST_ERROR && witness.is_none() {
            witness = Some(Witness::find(arcs, preconditioner, side, flows, passes)?);
        }
        if let Some(witness) = &witness {
            error = witness.error_of(&answer);
        }
        if error <= SMALL_ERROR || *passes == 0 || error.is_infinite() && witness.is_none() {
            break;
        }
        reduction = 0.01 * SMALL_ERROR / error;
    }

    let unscaled = |sum: &Sum| match sum.value() * unit {
        value if sum.value() >= SMALLEST_VALUE && value >= f64::MIN_POSITIVE => value,
        _ => 0.0,
    };
    let values: Vec<f64> = answer.values.iter().map(unscaled).collect();
    let proved = witness.is_some() && error <= LARGEST_ERROR;
    (proved && values.iter().all(|value| value.is_finite())).then_some(Solution { values, error })
}

/// A sum of corrections, and the residual of that exact sum.
struct Refinement<'a> {
    preconditioner: &'a Preconditioner<'a>,
    side: Side,
    values: Vec<Sum>,
    residual: Residual<'a>,
}

impl<'a> Refinement<'a> {
    fn new(arcs: Arcs<'a>, preconditioner: &'a Preconditioner, side: Side, given: &[f64]) -> Self {
        Self {
            preconditioner,
            side,
            values: vec![Sum::default(); given.len()],
            residual: Residual::new(arcs, side, given),
        }
    }

    fn improve(&mut self, scales: &[f64], reduction: f64, passes: &mut usize) {
        let (goal, lacking) = (Goal { scales, reduction }, self.residual.values());
        let step = self
            .preconditioner
            .approximate(self.side, &lacking, goal, passes);
        self.residual.advance(&step);
        zip(&mut self.values, step).for_each(|(sum, change)| sum.add(change));
    }

    /// The size of each entry, as far as it is known.
    fn scales(&self) -> Vec<f64> {
        let lacking = zip(&self.residual.entries, &self.preconditioner.leaving);
        let scale = |(value, (residual, leaving)): (&Sum, (&Sum, &f64))| match value.value().abs()
            + residual.value().abs() / leaving
        {
            0.0 => 0.0,
            scale => scale.max(SMALLEST_SCALE),
        };
        zip(&self.values, lacking).map(scale).collect()
    }

    /// The least c such that |r| <= c w.
    fn residual_over(&self, flows: &[f64]) -> f64 {
        worst(zip(&self.residual.entries, flows).map(|(entry, flow)| entry.bound() / flow))
    }
}

/// A positive w, and a bound on N w or w N.
struct Witness {
    flows: Vec<f64>,
    bounds: Vec<f64>,
}

impl Witness {
    fn find(
        arcs: Arcs,
        preconditioner: &Preconditioner,
        side: Side,
        flows: Vec<f64>,
        passes: &mut usize,
    ) -> Option<Self> {
        let scales: Vec<f64> = zip(&flows, &preconditioner.leaving)
            .map(|(w, d)| w / d)
            .collect();
        let mut rough = Refinement::new(arcs, preconditioner, side, &flows);
        for _ in 0..MOST_ROUNDS {
            rough.improve(&scales, 3e-3, passes);
            let shortfall = rough.residual_over(&flows);
            if shortfall <= 0.5 {
                // The 0.999 more than covers the few roundings from here to the final error.
                let bound = |sum: &Sum| sum.bound() / (0.999 - shortfall);
                let bounds = rough.values.iter().map(bound).collect();
                return Some(Self { flows, bounds });
            }
            if *passes == 0 || shortfall.is_infinite() {
                break;
            }
        }
        None
    }

    /// A bound on the relative error of each entry, if that is far below 1.
    fn error_of(&self, answer: &Refinement) -> f64 {
        let factor = answer.residual_over(&self.flows);
        worst(
            zip(&answer.values, &self.bounds).map(|(sum, bound)| {
                (factor * bound + sum.error()) / sum.value().max(SMALLEST_VALUE)
            }),
        )
    }
}
