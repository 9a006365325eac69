//! How many: a number, or a range to draw from.

use std::fmt;
use std::str::FromStr;

use crate::random::Stream;

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Count {
    pub least: u64,
    pub most: u64,
}

impl Count {
    /// As many as there are.
    pub const ALL: Self = Self::exactly(u64::MAX);

    pub const fn exactly(count: u64) -> Self {
        Self { least: count, most: count }
    }

    pub fn mean(self) -> f64 {
        self.least as f64 + (self.most - self.least) as f64 / 2.0
    }

    /// The mean of the count, once it is cut down to `most`.
    pub fn mean_up_to(self, most: u64) -> f64 {
        let (cut, below) = (self.chance_above(most), Self { most: self.most.min(most), ..self });
        if cut == 1.0 { most as f64 } else { cut * most as f64 + (1.0 - cut) * below.mean() }
    }

    pub fn chance_above(self, number: u64) -> f64 {
        if number < self.least {
            return 1.0;
        }
        self.most.saturating_sub(number) as f64 / self.outcomes()
    }

    /// The chance of a success in so many trials, given the logarithm of the chance that one fails.
    pub fn chance_of_any(self, log_failure: f64) -> f64 {
        if log_failure == f64::NEG_INFINITY {
            return self.chance_above(0);
        }
        // After the sure trials, n more all fail with the mean of a geometric series.
        let whole = log_failure * self.outcomes();
        let in_more = match whole > -1e-5 {
            true => -(whole - log_failure) / 2.0 * (1.0 + (2.0 * whole - log_failure) / 6.0),
            false => 1.0 - whole.exp_m1() / log_failure.exp_m1() / self.outcomes(),
        };
        let in_sure = -(log_failure * self.least as f64).exp_m1();
        in_sure + (1.0 - in_sure) * in_more
    }

    fn outcomes(self) -> f64 {
        (self.most - self.least) as f64 + 1.0
    }

    /// Always takes one number from the stream, so that a range does not shift later draws.
    pub fn draw(self, stream: &mut Stream) -> u64 {
        self.least + stream.below((self.most - self.least).saturating_add(1))
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}-{}]", self.least, self.most)
    }
}

impl FromStr for Count {
    /// The remedy.
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| {
            crate::number::parse_whole(text)
                .map_err(|_| "write a whole number such as 7, or a range such as [100-200]")
        };
        let inside = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
        let (least, most) = inside
            .split_once(['-', '–'])
            .or_else(|| inside.split_once(".."))
            .unwrap_or((inside, inside));
        let (least, most) = (number(least)?, number(most)?);
        if least <= most {
            Ok(Self { least, most })
        } else {
            Err("put the smaller end of the range first")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closed_forms_agree_with_sums_over_the_range() {
        for (least, most) in [(0, 0), (0, 1), (3, 3), (0, 9), (2, 700)] {
            let count = Count { least, most };
            let mean = |of: &dyn Fn(f64) -> f64| {
                (least..=most).map(|n| of(n as f64)).sum::<f64>() / count.outcomes()
            };
            let assert_close = |found: f64, expected: f64| {
                assert!((found - expected).abs() <= 1e-10 * expected, "{found} {expected}")
            };
            for limit in [0, 3, 5, 1000] {
                assert_close(count.mean_up_to(limit), mean(&|n| n.min(limit as f64)));
            }
            for log_failure in [0.0, -1e-12, -1e-8, -1e-6, -1e-4, -0.7, -40.0] {
                assert_close(
                    count.chance_of_any(log_failure),
                    mean(&|n| -(n * log_failure).exp_m1()),
                );
            }
        }
    }

    #[test]
    fn ranges_are_read_as_people_type_them() {
        for text in ["[100-200]", "[ 100 - 200 ]", "100-200", "[100..200]", "[100–2e2]"] {
            assert_eq!(text.parse(), Ok(Count { least: 100, most: 200 }), "{text}");
        }
        for text in ["", "-1", "[9-3]", "[1-", "1.5", "1-2-3", "99999999999999999999"] {
            assert!(text.parse::<Count>().is_err(), "{text}");
        }
    }
}
