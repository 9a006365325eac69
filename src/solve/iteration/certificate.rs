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
use crate::solve::residual::{Residual, worst};
use crate::solve::{Arcs, Solution};
use crate::sum::Sum;

/// A round of refinement that gains less than this factor is the last.
const LEAST_GAIN: f64 = 4.0;
/// The reduction of the residual in a round for a witness.
const WITNESS_REDUCTION: f64 = 1e-2;
/// Smaller values, relative to the largest given, count as underflow.
const SMALLEST_VALUE: f64 = 1e-250;
/// Keeps w positive, and far enough from underflow for its residual to have digits.
const SMALLEST_SCALE: f64 = 1e-270;

/// Solves on one chain, within a budget.
pub struct Prover<'a> {
    pub arcs: Arcs<'a>,
    pub preconditioner: &'a Preconditioner,
    /// An error that is not worth another round.
    pub small_error: f64,
    /// What is left of the budget.
    pub passes: usize,
}

impl<'a> Prover<'a> {
    /// N b or b N for b >= 0, with a proved error, or `None`.
    pub fn solve(&mut self, side: Side, given: &[f64]) -> Option<Solution> {
        // A power of two, so that scaling is exact.
        let unit = f64::from_bits(worst(given.iter().copied()).to_bits() >> 52 << 52);
        if !unit.is_normal() {
            return None;
        }
        let given: Vec<f64> = given.iter().map(|value| value / unit).collect();
        let (sums, error) = self.prove(side, &given)?;
        let unscaled = |sum: Sum| match sum.value() * unit {
            value if sum.value() >= SMALLEST_VALUE && value >= f64::MIN_POSITIVE => value,
            _ => 0.0,
        };
        let values: Vec<f64> = sums.into_iter().map(unscaled).collect();
        let finite = values.iter().all(|value| value.is_finite());
        finite.then_some(Solution { values, error })
    }

    fn prove(&mut self, side: Side, given: &[f64]) -> Option<(Vec<Sum>, f64)> {
        let mut answer = self.refinement(side, given);
        let mut scales = vec![1.0; given.len()];
        // The error is no less than the relative residual, so a witness waits until that is small.
        // Each round settles at least the largest of the entries that are left, or is the last.
        let mut unsettled = usize::MAX;
        let flows = loop {
            answer.improve(&scales, 0.0, &mut self.passes);
            scales = answer.scales();
            let flows = zip(&scales, &self.preconditioner.leaving);
            let flows: Vec<f64> = flows.map(|(x, d)| x.max(SMALLEST_SCALE) * d).collect();
            let left = answer.ratios(&flows).filter(|&ratio| !ratio.le(&LARGEST_ERROR));
            match left.count() {
                0 => break flows,
                left if left < unsettled && self.passes > 0 => unsettled = left,
                _ => return None,
            }
        };

        let witness = self.witness(side, flows)?;
        let mut error = witness.error_of(&answer);
        let mut before = f64::INFINITY;
        while error > self.small_error && LEAST_GAIN * error < before && self.passes > 0 {
            answer.improve(&scales, 0.01 * self.small_error / error, &mut self.passes);
            (before, error) = (error, witness.error_of(&answer));
        }
        (error <= LARGEST_ERROR).then_some((answer.values, error))
    }

    fn witness(&mut self, side: Side, flows: Vec<f64>) -> Option<Witness> {
        let scales = zip(&flows, &self.preconditioner.leaving);
        let scales: Vec<f64> = scales.map(|(w, d)| w / d).collect();
        let mut rough = self.refinement(side, &flows);
        let mut before = f64::INFINITY;
        loop {
            rough.improve(&scales, WITNESS_REDUCTION, &mut self.passes);
            let shortfall = worst(rough.ratios(&flows));
            if shortfall <= 0.5 {
                // The 0.999 more than covers the few roundings from here to the final error.
                let bound = |sum: &Sum| sum.bound() / (0.999 - shortfall);
                let bounds = rough.values.iter().map(bound).collect();
                return Some(Witness { flows, bounds });
            }
            if self.passes == 0 || LEAST_GAIN * shortfall >= before {
                return None;
            }
            before = shortfall;
        }
    }

    fn refinement(&self, side: Side, given: &[f64]) -> Refinement<'a> {
        Refinement {
            preconditioner: self.preconditioner,
            side,
            values: vec![Sum::default(); given.len()],
            residual: Residual::new(self.arcs, side, given),
        }
    }
}

/// A sum of corrections, and the residual of that exact sum.
struct Refinement<'a> {
    preconditioner: &'a Preconditioner,
    side: Side,
    values: Vec<Sum>,
    residual: Residual<'a>,
}

impl Refinement<'_> {
    fn improve(&mut self, scales: &[f64], reduction: f64, passes: &mut usize) {
        let (goal, lacking) = (Goal { scales, reduction }, self.residual.values());
        let step = self.preconditioner.approximate(self.side, &lacking, goal, passes);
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

    /// At least |r| / w, for each entry.
    fn ratios(&self, flows: &[f64]) -> impl Iterator<Item = f64> {
        zip(&self.residual.entries, flows).map(|(entry, flow)| entry.bound() / flow)
    }
}

/// A positive w, and a bound on N w or w N.
struct Witness {
    flows: Vec<f64>,
    bounds: Vec<f64>,
}

impl Witness {
    /// A bound on the relative error of each entry, if that is far below 1.
    fn error_of(&self, answer: &Refinement) -> f64 {
        let factor = worst(answer.ratios(&self.flows));
        worst(
            zip(&answer.values, &self.bounds).map(|(sum, bound)| {
                (factor * bound + sum.error()) / sum.value().max(SMALLEST_VALUE)
            }),
        )
    }
}
