//! Sums in twice the working precision, with a bound on their own rounding.
//!
//! They are Ogita, Rump and Oishi's Dot2, with Wilkinson's running error analysis.

/// The largest relative error of one rounding.
pub(crate) const ROUNDOFF: f64 = f64::EPSILON / 2.0;
/// Exceeds all that a sum can lose to underflow.
const UNDERFLOW: f64 = 1e-307;

/// A sum that keeps what its roundings drop.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sum {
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

    /// Adds another sum times a factor, with all its digits and its rounding.
    #[inline]
    pub fn add_multiple(&mut self, other: Self, factor: f64) {
        self.add_product(other.high, factor);
        self.add_product(other.low, factor);
        self.rounded += other.rounded * factor.abs();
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
