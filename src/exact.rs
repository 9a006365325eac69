//! Numbers exactly as they were written. In binary, 1 - 0.9999999999 is wrong in its seventh digit
//! and 1 - 0.7 - 0.3 is not 0, and so would be the length of a test that ends with that chance.

use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub};

use crate::number;
use crate::sum::Sum;

/// A number, and the fraction that it stands for as long as that fits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exact {
    pub value: f64,
    fraction: Option<Ratio<i128>>,
}

impl From<f64> for Exact {
    fn from(value: f64) -> Self {
        let is_whole = value.abs() < 1e15 && value == (value as i64) as f64;
        Self { value, fraction: is_whole.then(|| Ratio::from_integer(value as i128)) }
    }
}

impl Exact {
    /// Reads what [`number::parse`] does.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let value = number::parse(text)?;
        let fraction = match (text.split_once('/'), text.trim().strip_suffix('%')) {
            (Some((above, below)), _) => {
                decimal(above).zip(decimal(below)).and_then(|(a, b)| a.checked_div(&b))
            }
            (_, Some(percent)) => {
                decimal(percent).and_then(|percent| percent.checked_div(&100.into()))
            }
            // So many digits come from a program, which meant the float. Near 1 they may matter.
            _ if text.len() > 17 && value < 0.999 => None,
            _ => decimal(text),
        };
        Ok(Self { value, fraction })
    }

    /// What `value` lacks, to about 16 more digits.
    pub fn residual(self) -> f64 {
        let Some(fraction) = self.fraction else { return 0.0 };
        let halves = |whole: i128| [whole as f64, whole.wrapping_sub(whole as f64 as i128) as f64];
        let mut sum = Sum::default();
        halves(*fraction.numer()).into_iter().for_each(|half| sum.add(half));
        halves(*fraction.denom()).into_iter().for_each(|half| sum.add_product(-self.value, half));
        sum.value() / *fraction.denom() as f64
    }

    /// Applies one of `+ - * / ^`.
    pub fn apply(self, operator: char, right: Self) -> Self {
        let power = |base: Ratio<i128>, exponent: Ratio<i128>| {
            let times = exponent
                .is_integer()
                .then(|| exponent.to_integer())
                .filter(|times| times.abs() <= 128)?;
            let raised =
                (0..times.abs()).try_fold(Ratio::from(1), |raised, _| raised.checked_mul(&base))?;
            if times < 0 { Ratio::from(1).checked_div(&raised) } else { Some(raised) }
        };
        let both = self.fraction.zip(right.fraction).map(|(a, b)| (a.reduced(), b.reduced()));
        let (value, fraction) = match operator {
            '+' => (self.value + right.value, both.and_then(|(a, b)| a.checked_add(&b))),
            '-' => (self.value - right.value, both.and_then(|(a, b)| a.checked_sub(&b))),
            '*' => (self.value * right.value, both.and_then(|(a, b)| a.checked_mul(&b))),
            '/' => (self.value / right.value, both.and_then(|(a, b)| a.checked_div(&b))),
            _ => (libm::pow(self.value, right.value), both.and_then(|(a, b)| power(a, b))),
        };
        // Negating the least integer would overflow.
        let fraction = fraction.filter(|fraction| *fraction.numer() != i128::MIN);
        Self {
            value: fraction.map_or(value, |exact| *exact.numer() as f64 / *exact.denom() as f64),
            fraction,
        }
    }
}

fn decimal(text: &str) -> Option<Ratio<i128>> {
    let (digits, exponent) = text.trim().split_once(['e', 'E']).unwrap_or((text.trim(), "0"));
    let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
    let append =
        |number: i128, digit: char| number.checked_mul(10)?.checked_add(digit.to_digit(10)?.into());
    let digits =
        whole.trim_start_matches('+').chars().chain(decimals.chars()).try_fold(0, append)?;
    let shift = exponent.parse::<i32>().ok()?.checked_sub(decimals.len() as i32)?;
    let scale = 10_i128.checked_pow(shift.unsigned_abs())?;
    Some(if shift < 0 { Ratio::new_raw(digits, scale) } else { digits.checked_mul(scale)?.into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exact(text: &str) -> Exact {
        Exact::parse(text).unwrap()
    }

    #[test]
    fn decimals_cancel_as_they_do_on_paper() {
        assert_eq!(exact("1").apply('-', exact("0.7")).apply('-', exact("30%")).value, 0.0);
        assert_eq!(exact("1").apply('-', exact("0.999999999999")).value, 1e-12);
        assert_eq!(exact("0.1").apply('^', exact("0").apply('-', exact("2"))).value, 100.0);
        assert_eq!(exact("2").apply('^', exact("0.5")).value, 2_f64.sqrt());
        assert!(exact("1").apply('/', exact("0")).value.is_infinite());
    }

    #[test]
    fn the_residual_restores_the_lost_digits() {
        for (text, lack) in [("0.9999999999998765", 1.235e-13), ("2999999999999/3e12", 1.0 / 3e12)]
        {
            let number = exact(text);
            assert!(
                ((1.0 - number.value - number.residual()) / lack - 1.0).abs() < 1e-15,
                "{text}"
            );
        }
    }
}
