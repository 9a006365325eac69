//! Costs as whole multiples of one unit, so that the cheapest suite is found without rounding.

use num_integer::Integer;

/// Above this, a denominator is an accident of rounding and not what someone wrote.
const LARGEST_DENOMINATOR: f64 = 1e9;

pub(super) struct WholeCosts {
    pub costs: Vec<u128>,
    /// Set if the costs had to be rounded down: the size of the unit.
    pub inexact_unit: Option<f64>,
}

/// Scales costs to whole numbers of at most `largest`. That is exact unless they are both far
/// apart and have many digits.
pub(super) fn scale(costs: &[f64], largest: u128) -> WholeCosts {
    match as_fractions(costs, largest) {
        Some(costs) => WholeCosts { costs, inexact_unit: None },
        None => as_binary(costs, largest),
    }
}

/// Reads the costs as the fractions that were written, so that 0.1 + 0.2 ties with 0.3.
fn as_fractions(costs: &[f64], largest: u128) -> Option<Vec<u128>> {
    let mut common = 1_u64;
    for &cost in costs {
        let (_, below) = fraction(cost)?;
        if below > 1 {
            common = (common / common.gcd(&below)).checked_mul(below)?;
        }
    }
    let whole = |&cost: &f64| {
        let (above, below) = fraction(cost)?;
        Some(u128::from(above) * u128::from(common / below)).filter(|&whole| whole <= largest)
    };
    costs.iter().map(whole).collect()
}

/// The first convergent of a number's continued fraction that rounds to it.
fn fraction(value: f64) -> Option<(u64, u64)> {
    let (mut older, mut newer) = ((0.0, 1.0), (1.0, 0.0));
    let mut rest = value;
    loop {
        let whole = rest as u64 as f64;
        (older, newer) = (newer, (whole * newer.0 + older.0, whole * newer.1 + older.1));
        if newer.1 > LARGEST_DENOMINATOR || newer.0 >= (1_u64 << f64::MANTISSA_DIGITS) as f64 {
            return None;
        }
        if newer.0 / newer.1 == value {
            return Some((newer.0 as u64, newer.1 as u64));
        }
        rest = 1.0 / (rest - whole);
    }
}

fn as_binary(costs: &[f64], largest: u128) -> WholeCosts {
    let dearest = costs.iter().copied().fold(0.0, f64::max);
    let shift = largest.ilog2() as i32 - libm::ilogb(dearest) - 1;
    let mut whole: Vec<u128> =
        costs.iter().map(|&cost| libm::scalbn(cost, shift) as u128).collect();
    let is_exact =
        costs.iter().zip(&whole).all(|(&cost, &whole)| libm::scalbn(whole as f64, -shift) == cost);
    let spare = whole.iter().fold(0, |bits, whole| bits | whole).trailing_zeros();
    whole.iter_mut().for_each(|whole| *whole >>= spare);
    WholeCosts {
        costs: whole,
        inexact_unit: (!is_exact).then(|| libm::scalbn(1.0, spare as i32 - shift)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_and_fractions_are_scaled_as_written() {
        let scaled = scale(&[0.1, 0.2, 0.3, 1.0 / 3.0, 0.0, 12.0], 1 << 80);
        assert_eq!((scaled.costs, scaled.inexact_unit), (vec![3, 6, 9, 10, 0, 360], None));
    }

    #[test]
    fn other_numbers_keep_all_their_bits() {
        let costs = [2_f64.sqrt() * 1e-12, 3_f64.sqrt() * 1e-9, 0.0];
        let scaled = scale(&costs, 1 << 80);
        assert_eq!(scaled.inexact_unit, None);
        assert_eq!(scaled.costs[0] as f64 / scaled.costs[1] as f64, costs[0] / costs[1]);
    }

    #[test]
    fn costs_too_far_apart_are_rounded_down_and_say_so() {
        let scaled = scale(&[1e-300, 1e300], 1 << 80);
        assert_eq!(scaled.costs[0], 0);
        assert_eq!(scaled.costs[1] as f64 * scaled.inexact_unit.unwrap(), 1e300);
    }
}
