//! The mean and variance of any amount that adds up over the arcs of a test.

use super::figures::Moments;
use super::rounding::{ACCURACY, Approximate};
use super::transient::Transient;
use crate::solve::{Solution, System, Unsolved};
use crate::sum::Sum;

/// The expected total of an amount from each state to the end.
pub(super) struct Totals<'a, A> {
    chain: &'a Transient<'a>,
    system: &'a System<'a>,
    amount: A,
    pub solution: Solution,
    /// What each value lacks, once they have been refined.
    corrections: Option<Vec<Approximate>>,
}

impl<'a, A: Fn(usize) -> f64> Totals<'a, A> {
    pub fn new(
        chain: &'a Transient<'a>,
        system: &'a System<'a>,
        amount: A,
    ) -> Result<Self, Unsolved> {
        let solution = system.totals(&chain.means(&amount))?;
        Ok(Self { chain, system, amount, solution, corrections: None })
    }

    pub fn moments(&mut self, visits: &Solution) -> Moments {
        Moments { mean: self.at(self.chain.start), variance: self.variance(visits).into() }
    }

    /// One formula loses its digits when the total is nearly constant, the other when it is huge.
    pub fn variance(&mut self, visits: &Solution) -> Option<f64> {
        self.variance_by_squares(visits)
            .accurate()
            .or_else(|| self.variance_by_choices(visits).accurate())
            .or_else(|| {
                self.refine();
                if self.is_constant(visits) {
                    Some(0.0)
                } else {
                    self.variance_by_choices(visits).accurate()
                }
            })
    }

    /// How much more is expected by one way than by another. Each is an amount and a state.
    pub fn excess(&self, (first, a): (f64, usize), (second, b): (f64, usize)) -> Approximate {
        let mut sum = Sum::from(first);
        sum.add(-second);
        let mut error = 0.0;
        for (sign, state) in [(1.0, a), (-1.0, b)].into_iter().filter(|_| a != b) {
            let unrefined = Approximate { value: 0.0, error: self.at(state) * self.solution.error };
            let correction = self
                .corrections
                .as_ref()
                .and_then(|all| all.get(state).copied())
                .unwrap_or(unrefined);
            sum.add(sign * self.at(state));
            sum.add(sign * correction.value);
            error += correction.error;
        }
        Approximate { value: sum.value(), error: error + sum.value().abs() * f64::EPSILON }
    }

    /// Doubles the digits of each excess, by one step of iterative refinement. If that cannot be
    /// done, they stay as they are.
    pub fn refine(&mut self) {
        if self.corrections.is_some() {
            return;
        }
        // The solver takes no negative numbers. A margin on both sides stands for the rounding.
        let (mut surplus, mut shortage) = (Vec::new(), Vec::new());
        for state in 0..self.chain.states() {
            let mut residual = Sum::default();
            for arc in self.chain.arcs_from(state) {
                for term in [(self.amount)(arc), self.at(self.chain.head(arc)), -self.at(state)] {
                    residual.add_product(self.chain.probabilities[arc], term);
                }
            }
            let margin = self.at(state) * f64::EPSILON * self.chain.arcs_from(state).len() as f64;
            surplus.push(margin + residual.value().max(0.0));
            shortage.push(margin - residual.value().min(0.0));
        }
        if let (Ok(plus), Ok(minus)) = (self.system.totals(&surplus), self.system.totals(&shortage))
        {
            let error = plus.error.max(minus.error) + 4.0 * f64::EPSILON;
            let correction = |(&plus, &minus)| Approximate::difference(plus, minus, error);
            self.corrections =
                Some(plus.values.iter().zip(&minus.values).map(correction).collect());
        }
    }

    fn at(&self, state: usize) -> f64 {
        self.solution.values.get(state).copied().unwrap_or(0.0)
    }

    /// The mean square, less the square of the mean.
    fn variance_by_squares(&self, visits: &Solution) -> Approximate {
        let square =
            |arc| (self.amount)(arc) * ((self.amount)(arc) + 2.0 * self.at(self.chain.head(arc)));
        let mean_square = self
            .chain
            .means(square)
            .iter()
            .zip(&visits.values)
            .map(|(square, visits)| square * visits)
            .sum();
        Approximate::difference(
            mean_square,
            self.at(self.chain.start).powi(2),
            visits.error + 2.0 * self.solution.error,
        )
    }

    /// Each visit to a state adds the variance of what is expected after its choice of arc.
    fn variance_by_choices(&self, visits: &Solution) -> Approximate {
        let mut total = Approximate::default();
        for (state, &visits) in
            visits.values.iter().enumerate().filter(|&(_, &visits)| visits > 0.0)
        {
            let mean: f64 = self.outcomes(state).map(|(p, outcome)| p * outcome.value).sum();
            for (p, Approximate { value, error }) in self.outcomes(state) {
                total.value += visits * p * (value - mean).powi(2);
                total.error += visits * p * error * (2.0 * (value - mean).abs() + error);
            }
        }
        Approximate { error: total.error + total.value * visits.error, ..total }
    }

    /// Whether the total is the same in every test. A choice that mattered would move what is
    /// expected by a fair share of the least amount, and not by the rounding of a decimal.
    fn is_constant(&self, visits: &Solution) -> bool {
        let amounts = || (0..self.chain.arcs()).map(&self.amount);
        let least = amounts().filter(|&amount| amount > 0.0).fold(f64::INFINITY, f64::min);
        let rounding =
            if amounts().all(|amount| amount.fract() == 0.0) { 0.0 } else { f64::EPSILON };
        (0..self.chain.states()).filter(|&state| visits.values[state] > 0.0).all(|state| {
            self.outcomes(state).all(|(_, Approximate { value, error })| {
                let doubt = error + rounding * self.at(state);
                value.abs() <= doubt && doubt <= ACCURACY * least
            })
        })
    }

    /// For each arc of a state, its probability and what it adds compared with the likeliest.
    fn outcomes(&self, state: usize) -> impl Iterator<Item = (f64, Approximate)> {
        let likeliest = self.chain.likeliest_arc(state);
        let way = move |arc: usize| ((self.amount)(arc), self.chain.head(arc));
        let outcome = move |arc: usize| {
            (self.chain.probabilities[arc], self.excess(way(arc), way(likeliest)))
        };
        self.chain.arcs_from(state).map(outcome)
    }
}
