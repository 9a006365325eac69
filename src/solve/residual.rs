//! Residuals in twice the working precision, with a bound on their own rounding.
//!
//! The sums are Ogita, Rump and Oishi's Dot2, with Wilkinson's running error analysis.

use super::arcs::Side;
use super::{Arcs, ROUNDOFF};

/// Exceeds all that a sum can lose to underflow.
const UNDERFLOW: f64 = 1e-307;

/// A sum that keeps what its roundings drop.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    high: f64,
    low: f64,
    /// The total size of the rounded results that went into `low`.
    rounded: f64,
}

impl From<f64> for Sum {
    fn from(high: f64) -> Self {
        Self { high, ..Self::default() }
    }
}

impl Sum {
    /// Knuth's TwoSum. `rest` is the part of the term that did not fit in `term`.
    fn add_parts(&mut self, term: f64, rest: f64) {
        let high = self.high + term;
        let taken = high - self.high;
        let dropped = (self.high - (high - taken)) + (term - taken) + rest;
        self.high = high;
        self.low += dropped;
        self.rounded += dropped.abs() + self.low.abs();
    }

    pub fn add(&mut self, term: f64) {
        self.add_parts(term, 0.0);
    }

    /// Dekker's exact product, since `mul_add` is a library call on a baseline x86-64.
    /// A factor above 1e300 makes the sum NaN.
    #[inline]
    pub fn add_product(&mut self, left: f64, right: f64) {
        let product = left * right;
        let ((a, b), (c, d)) = (halves(left), halves(right));
        self.add_parts(product, a * c - product + a * d + b * c + b * d);
    }

    pub fn value(self) -> f64 {
        self.high + self.low
    }

    /// At least the distance from `value` to the exact sum.
    pub fn error(self) -> f64 {
        // The 2 covers the rounding of this bound.
        2.0 * ROUNDOFF * (self.value().abs() + self.rounded) + UNDERFLOW
    }

    /// At least the size of the exact sum.
    pub fn bound(self) -> f64 {
        self.value().abs() + self.error()
    }
}

/// Veltkamp's split into two numbers of at most 26 bits each.
fn halves(value: f64) -> (f64, f64) {
    let scaled = value * f64::from((1 << 27) + 1);
    let high = scaled - (scaled - value);
    (high, value - high)
}

/// b - (I - Q) x or b - x (I - Q), where x is the exact sum of the vectors taken away so far.
pub(super) struct Residual<'a> {
    arcs: Arcs<'a>,
    side: Side,
    pub entries: Vec<Sum>,
}

impl<'a> Residual<'a> {
    pub fn new(arcs: Arcs<'a>, side: Side, given: &[f64]) -> Self {
        let entries = given.iter().copied().map(Sum::from).collect();
        Self { arcs, side, entries }
    }

    /// Adds `step` to x. Linear time.
    pub fn advance(&mut self, step: &[f64]) {
        for (state, &own) in step.iter().enumerate() {
            let mut leaving = Sum::default();
            let mut entry = self.entries[state];
            for (head, probability) in self.arcs.moves(state) {
                leaving.add(probability);
                match (step.get(head), self.side) {
                    (Some(&other), Side::Totals) => entry.add_product(probability, other),
                    (Some(_), Side::Visits) => self.entries[head].add_product(probability, own),
                    (None, _) => {}
                }
            }
            entry.add_product(leaving.high, -own);
            entry.add_product(leaving.low, -own);
            entry.rounded += leaving.rounded * own.abs();
            self.entries[state] = entry;
        }
    }

    pub fn values(&self) -> Vec<f64> {
        self.entries.iter().map(|entry| entry.value()).collect()
    }
}

/// The largest of some errors, where NaN counts as infinite.
pub(super) fn worst(errors: impl Iterator<Item = f64>) -> f64 {
    errors.fold(0.0, |worst, error| match error {
        _ if error <= worst => worst,
        _ if error.is_nan() => f64::INFINITY,
        _ => error,
    })
}
