//! Keeping track of what a subtraction does to the digits.

/// The relative error that a figure may have.
pub(super) const ACCURACY: f64 = 1e-9;

/// A value and its absolute error.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Approximate {
    pub value: f64,
    pub error: f64,
}

impl Approximate {
    /// The difference of two numbers that are not negative, and have the same relative error.
    pub fn difference(plus: f64, minus: f64, relative_error: f64) -> Self {
        Self { value: plus - minus, error: (plus + minus) * (relative_error + f64::EPSILON) }
    }

    /// The value, if enough of its digits are left.
    pub fn accurate(self) -> Option<f64> {
        (self.value.is_finite() && self.error <= ACCURACY * self.value.abs()).then_some(self.value)
    }
}
