//! Means, exact or simulated, and their intervals.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::analysis::Figure;

/// The mean of something that is never negative.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Estimate {
    /// It is unknown if it needs a simulation that could not be run.
    pub mean: Figure,
    /// Whether it was worked out, and not simulated.
    pub exact: bool,
    /// For a simulated mean, where the true one lies with 95% confidence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    const UNKNOWN: Self = Self { mean: Figure::UNKNOWN, exact: false, interval: None };

    pub(super) fn exact(mean: f64) -> Self {
        // An empty sum is -0.
        Self { mean: (mean + 0.0).into(), exact: true, interval: None }
    }

    fn simulated(mean: f64, margin: f64) -> Self {
        Self {
            mean: mean.into(),
            exact: false,
            interval: Some([(mean - margin).max(0.0), mean + margin]),
        }
    }

    /// Half the width of the interval, before it was cut off at 0.
    pub fn margin(&self) -> f64 {
        self.interval.zip(self.mean.get()).map_or(0.0, |([_, high], mean)| high - mean)
    }

    /// Adds so many times an independent simulated mean.
    pub(super) fn plus(self, other: Self, times: f64) -> Self {
        match self.mean.get().zip(other.mean.get()) {
            Some((own, mean)) => {
                Self::simulated(own + times * mean, self.margin().hypot(times * other.margin()))
            }
            None => Self::UNKNOWN,
        }
    }
}

/// How many tests were simulated, and Student's factor for a 95% interval from so many.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub tests: u64,
    factor: f64,
}

impl Size {
    pub fn new(tests: u64) -> Self {
        // More freedom than this changes the factor by less than 1%, and it errs on the safe side.
        let freedom = tests.min(200) as f64 - 1.0;
        Self {
            tests,
            factor: StudentsT::new(0.0, 1.0, freedom).map_or(f64::NAN, |t| t.inverse_cdf(0.975)),
        }
    }
}

/// The values of one figure over the simulated tests. A test that adds none has the value 0.
#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    added: f64,
    mean: f64,
    /// Of the distances from the mean.
    squares: f64,
    least: f64,
    most: f64,
}

impl Sample {
    /// By Welford's update.
    pub fn add(&mut self, value: f64) {
        self.least = if self.added == 0.0 { value } else { self.least.min(value) };
        self.most = self.most.max(value);
        self.added += 1.0;
        let distance = value - self.mean;
        self.mean += distance / self.added;
        self.squares += distance * (value - self.mean);
    }

    pub fn mean(&self, size: Size) -> f64 {
        self.mean * (self.added / size.tests as f64)
    }

    /// Student's interval is too narrow for what is rare, and has no width at all for what was
    /// never seen. So the spread counts two more values as far out as any, and at least 1 away.
    pub fn estimate(&self, size: Size) -> Estimate {
        if size.factor.is_nan() {
            return Estimate::UNKNOWN;
        }
        let tests = size.tests as f64;
        let mean = self.mean(size);
        let squares = self.squares + self.mean * mean * (tests - self.added);
        let least = if self.added < tests { 0.0 } else { self.least };
        let furthest = (self.most - mean).max(mean - least).max(1.0);
        let variance = (squares + 2.0 * furthest.powi(2)) / (tests - 1.0);
        Estimate::simulated(mean, size.factor * (variance / tests).sqrt())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Key, Stream};

    #[test]
    fn intervals_hold_the_true_mean_even_of_what_is_rare_or_skewed() {
        let mut stream = Key::new(1).stream();
        let mut assert_covers = |tests: u64, truth: f64, draw: &dyn Fn(&mut Stream) -> f64| {
            let size = Size::new(tests);
            let mut covers = || {
                let mut sample = Sample::default();
                (0..tests)
                    .map(|_| draw(&mut stream))
                    .filter(|&value| value > 0.0)
                    .for_each(|value| sample.add(value));
                sample
                    .estimate(size)
                    .interval
                    .is_some_and(|[low, high]| (low..=high).contains(&truth))
            };
            let covered = (0..2000).filter(|_| covers()).count();
            assert!(covered >= 1870, "{covered} of 2000 with {tests} tests of mean {truth}");
        };
        for tests in [30, 300] {
            for chance in [0.001, 0.01, 0.1, 0.5, 0.99] {
                assert_covers(tests, chance, &|stream| f64::from(stream.unit() < chance));
            }
            assert_covers(tests, 1000.0, &|stream| -1000.0 * (1.0 - stream.unit()).ln());
        }
    }
}
