//! How far the results of elimination can be trusted.
//!
//! Without subtraction the error does not depend on the condition of the chain (O'Cinneide), but
//! it does grow with its size. Where probabilities repeat, so do roundings, and along a deep path
//! or in a hub's sum they add up in proportion to the number of states, not to its root. To
//! charge that to every large chain would waste digits, so there the error is measured.

use super::Factors;
use crate::solve::arcs::Side;
use crate::solve::residual::{Residual, worst};
use crate::solve::{Arcs, ROUNDOFF, Returns, Solution, Unsolved};
use crate::sum::Sum;

/// The error of the smallest chains, and the least that is ever claimed.
const LEAST_ERROR: f64 = 16.0 * ROUNDOFF;
/// An error up to this is not worth measuring or correcting.
const NEGLIGIBLE_ERROR: f64 = 5e-14;
/// The factor from the measured error of a solution to the claimed one.
const MARGIN: f64 = 2.0;
/// The factor from the measured errors of some solutions to the claimed error of the inverse.
const INVERSE_MARGIN: f64 = 8.0;

/// Smaller values suggest that others have underflowed, and their residuals have no digits.
const NEAR_UNDERFLOW: f64 = 1e-280;
/// A value this small has all its digits unless it was magnified from a smaller one.
const SMALLEST_TRUSTED: f64 = 1e-305;
/// The largest value that may be given as 0.
const LARGEST_DROPPED: f64 = 1e-250;

impl Factors<'_> {
    /// N b or b N, where b is non-negative and finite.
    pub fn solve(&self, arcs: Arcs, side: Side, given: &[f64]) -> Result<Solution, Unsolved> {
        let mut values = self.substitute(arcs, side, given);
        require_finite(&values)?;
        let mut error = presumed_error(arcs);
        if error > NEGLIGIBLE_ERROR {
            let (mut correction, measured) = self.correction(arcs, side, given, &values);
            if measured > NEGLIGIBLE_ERROR && measured < error {
                // One step of iterative refinement, kept only if it is seen to help.
                for (corrected, value) in correction.iter_mut().zip(&values) {
                    *corrected += value;
                }
                let (_, remaining) = self.correction(arcs, side, given, &correction);
                if remaining < measured {
                    (values, error) = (correction, LEAST_ERROR + MARGIN * remaining);
                }
            }
            error = error.min(LEAST_ERROR + MARGIN * measured);
        }
        self.drop_underflow(arcs, side, &mut values)?;
        Ok(Solution { values, error })
    }

    /// The selected inverse.
    pub fn returns(&self, arcs: Arcs) -> Result<Returns, Unsolved> {
        let (invert, judge) = (|| self.selected_inverse(arcs), || self.inverse_error(arcs));
        let ((to_self, mut to_tail), error) = match self.plan.is_worth_threads() {
            true => rayon::join(invert, judge),
            false => (invert(), judge()),
        };
        require_finite(&to_self)?;
        require_finite(&to_tail)?;
        // N_ji is the chance of reaching i times N_ii, and that chance may have underflowed.
        for (state, &stay) in to_self.iter().enumerate() {
            for value in &mut to_tail[arcs.out_of(state)] {
                if *value > 0.0 {
                    drop_if_untrusted(value, stay)?;
                }
            }
        }
        Ok(Returns { to_self, to_tail, error })
    }

    /// The inverse has no residual to measure, so it is judged by solves with the same factors.
    fn inverse_error(&self, arcs: Arcs) -> f64 {
        let presumed = presumed_error(arcs);
        if presumed <= NEGLIGIBLE_ERROR {
            return presumed;
        }
        let everywhere = vec![1.0; arcs.states()];
        let mut first = vec![0.0; arcs.states()];
        first[0] = 1.0;
        let probes = [(Side::Totals, everywhere), (Side::Visits, first)];
        let measured = worst(probes.iter().map(|(side, given)| {
            let values = self.substitute(arcs, *side, given);
            self.correction(arcs, *side, given, &values).1
        }));
        // Inversion has roundings of its own, in long sums and at every panel.
        let unseen = ROUNDOFF * (arcs.states().isqrt() + 2 * self.plan.depth()) as f64;
        presumed.min(LEAST_ERROR + unseen + INVERSE_MARGIN * measured)
    }

    /// What a solution lacks, by its residual, and the largest relative size that this may have.
    fn correction(&self, arcs: Arcs, side: Side, given: &[f64], values: &[f64]) -> (Vec<f64>, f64) {
        let mut residual = Residual::new(arcs, side, given);
        residual.advance(values);
        let correction = self.substitute(arcs, side, &residual.values());
        // The residual has both signs, so the correction is accurate only relative to what it
        // would be with one. Where walks take some 1e15 steps, that leaves it no digits.
        let noise = presumed_error(arcs);
        let unsigned = |entry: &Sum| entry.value().abs() + entry.error() / noise;
        let unsigned: Vec<f64> = residual.entries.iter().map(unsigned).collect();
        let uncancelled = self.substitute(arcs, side, &unsigned);
        let size = worst((0..values.len()).map(|at| {
            (correction[at].abs() + noise * uncancelled[at]) / values[at].max(NEAR_UNDERFLOW)
        }));
        (correction, size)
    }

    /// A chance that underflowed may have been multiplied by many visits afterwards.
    fn drop_underflow(&self, arcs: Arcs, side: Side, values: &mut [f64]) -> Result<(), Unsolved> {
        if !values.iter().any(|&value| value != 0.0 && value < NEAR_UNDERFLOW) {
            return Ok(());
        }
        let gains = self.substitute(arcs, side, &vec![1.0; values.len()]);
        require_finite(&gains)?;
        std::iter::zip(values, gains).try_for_each(|(value, gain)| drop_if_untrusted(value, gain))
    }
}

/// The error if all roundings lean the same way, as seen on regular chains, with a margin.
fn presumed_error(arcs: Arcs) -> f64 {
    LEAST_ERROR + ROUNDOFF * arcs.size() / 2.0
}

/// `gain` is the most by which an error in an earlier value is magnified in this one.
fn drop_if_untrusted(value: &mut f64, gain: f64) -> Result<(), Unsolved> {
    let trusted = SMALLEST_TRUSTED * gain;
    if *value < trusted {
        if trusted > LARGEST_DROPPED {
            return Err(Unsolved::OutOfRange);
        }
        *value = 0.0;
    }
    Ok(())
}

/// An overflow may have spread to entries that are truly finite, so it spoils them all.
fn require_finite(values: &[f64]) -> Result<(), Unsolved> {
    let finite = values.iter().all(|value| value.is_finite());
    finite.then_some(()).ok_or(Unsolved::OutOfRange)
}
