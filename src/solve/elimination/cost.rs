//! A model of the time that elimination takes, in rough seconds of one core of a recent server.

const PER_FRONT: f64 = 1e-7;
const PER_FRONT_ENTRY: f64 = 1e-9;
const PER_FACTOR_ENTRY: f64 = 3e-9;
const PER_MULTIPLY_ADD: f64 = 4e-11;
/// The substitutions that a solve usually makes: one to solve, and two to measure the error.
const SUBSTITUTIONS: f64 = 3.0;
const PER_SUBSTITUTED_ENTRY: f64 = 9e-10;
/// For the work that is linear in the size of the chain.
pub const PER_ARC: f64 = 6e-9;

/// The dimensions of a front.
#[derive(Clone, Copy)]
pub struct Shape {
    pub pivots: usize,
    pub border: usize,
}

impl Shape {
    /// The time to assemble and eliminate it.
    pub fn factorising(self) -> f64 {
        let (size, border) = ((self.pivots + self.border) as f64, self.border as f64);
        PER_FRONT
            + PER_FRONT_ENTRY * size * size
            + PER_FACTOR_ENTRY * self.factor_entries()
            + PER_MULTIPLY_ADD / 3.0 * (size.powi(3) - border.powi(3))
    }

    /// Its share of the time of a solve.
    pub fn solving(self) -> f64 {
        SUBSTITUTIONS * (PER_FRONT / 2.0 + PER_SUBSTITUTED_ENTRY * self.factor_entries())
    }

    /// This front with a child's pivots, if that is quicker than the two apart.
    pub fn absorbing(self, child: Self) -> Option<Self> {
        let merged = Self { pivots: self.pivots + child.pivots, ..self };
        (merged.factorising() < self.factorising() + child.factorising()).then_some(merged)
    }

    fn factor_entries(self) -> f64 {
        (self.pivots * (self.pivots + 2 * self.border)) as f64
    }
}
