//! Van der Vorst's BiCGSTAB, in a norm that weighs each entry by its expected size.

use rand::Rng;
use rand_pcg::Pcg64Mcg;

/// Rounding keeps the true residual above about this share of the solution.
const ATTAINABLE: f64 = 2e-16;
/// The passes without a new least residual after which it is better to start afresh.
const LONGEST_STALL: usize = 200;

/// When to stop.
#[derive(Clone, Copy)]
pub struct Goal<'a> {
    /// The expected size of each entry, or 0 to disregard it.
    pub scales: &'a [f64],
    /// The factor by which the norm of the residual is to fall.
    pub reduction: f64,
}

/// Roughly solves A x = b, where `multiply(v, w)` sets w to A v and counts as one of the `passes`.
///
/// It stops at the goal, at a breakdown, or out of passes, and promises nothing about x.
pub fn bicgstab(
    mut multiply: impl FnMut(&[f64], &mut [f64]),
    given: Vec<f64>,
    goal: Goal,
    passes: &mut usize,
) -> Vec<f64> {
    let length = given.len();
    let weight = |&scale: &f64| if scale.is_normal() { 1.0 / scale } else { 0.0 };
    let weights: Vec<f64> = goal.scales.iter().map(weight).collect();
    // The usual shadow, b itself, breaks down at once where b is a unit vector.
    let mut random = Pcg64Mcg::new(1);
    let blur = |weight| weight * f64::from(random.next_u32()) / f64::from(u32::MAX);
    let shadow: Vec<f64> = weights.iter().map(blur).collect();
    let (weights, shadow) = (&weights[..length], &shadow[..length]);

    let mut vectors = [given.clone(), given, vec![0.0; length], vec![0.0; length]];
    let [residual, direction, moved, smoothed] = vectors.each_mut().map(|v| &mut v[..length]);
    let mut solution = vec![0.0; length];
    let [mut rho, mut least] =
        sums(length, |i| [shadow[i] * residual[i], (weights[i] * residual[i]).powi(2)]);
    let enough = least * goal.reduction.powi(2);
    let mut stalled = 0;

    while *passes > 0 && stalled < LONGEST_STALL {
        *passes = passes.saturating_sub(2);
        multiply(direction, moved);
        let alpha = rho / sums(length, |i| [shadow[i] * moved[i]])[0];
        if !alpha.is_finite() {
            break;
        }
        (0..length).for_each(|i| residual[i] -= alpha * moved[i]);
        multiply(residual, smoothed);
        let [along, square] = sums(length, |i| {
            let weighted = weights[i] * smoothed[i];
            [weighted * (weights[i] * residual[i]), weighted * weighted]
        });
        let omega = if square > 0.0 { along / square } else { 0.0 };
        let [next_rho, left, size] = sums(length, |i| {
            solution[i] += alpha * direction[i] + omega * residual[i];
            residual[i] -= omega * smoothed[i];
            let square = |value: f64| (weights[i] * value).powi(2);
            [shadow[i] * residual[i], square(residual[i]), square(solution[i])]
        });
        let beta = (next_rho / rho) * (alpha / omega);
        if left <= enough.max(size * ATTAINABLE.powi(2)) || !beta.is_finite() {
            break;
        }
        stalled = if left < least { 0 } else { stalled + 2 };
        (rho, least) = (next_rho, least.min(left));
        (0..length)
            .for_each(|i| direction[i] = residual[i] + beta * (direction[i] - omega * moved[i]));
    }
    solution
}

/// Several sums in one pass over memory.
#[inline(always)]
fn sums<const N: usize>(length: usize, mut terms: impl FnMut(usize) -> [f64; N]) -> [f64; N] {
    let mut sums = [0.0; N];
    for index in 0..length {
        for (sum, term) in sums.iter_mut().zip(terms(index)) {
            *sum += term;
        }
    }
    sums
}
