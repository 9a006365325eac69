//! Residuals in twice the working precision, with a bound on their own rounding.

use super::Arcs;
use super::arcs::Side;
use crate::sum::Sum;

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
            entry.add_multiple(leaving, -own);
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
