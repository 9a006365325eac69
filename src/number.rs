//! Numbers as people write them.

/// Reads `0.25`, `1/4`, `25%` or `2.5e-1`. The result is finite.
///
/// # Errors
///
/// The remedy, if the text is none of those.
pub fn parse(text: &str) -> Result<f64, &'static str> {
    let value = decimal(text).or_else(|| fraction(text)).or_else(|| percentage(text));
    let has_digits = || {
        text.split(['e', 'E', '/'])
            .next()
            .is_some_and(|first| first.contains(|c| ('1'..='9').contains(&c)))
    };
    if value == Some(0.0) && has_digits() {
        return Err("it is too near 0 to be told from it; the least is about 1e-300");
    }
    value.ok_or_else(|| match text.contains(',') {
        true => "write a decimal point, and no commas: 0.25, 1500",
        false => "write a finite number such as 0.25, 1/4, 25% or 2.5e-1",
    })
}

/// Reads a count: `1000000`, `1_000_000` or `1e6`.
///
/// # Errors
///
/// The remedy, if the text is none of those or does not fit in 64 bits.
pub fn parse_whole(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().replace('_', "");
    let (digits, zeros) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let whole =
        || digits.parse::<u64>().ok()?.checked_mul(10_u64.checked_pow(zeros.parse().ok()?)?);
    whole().ok_or("write a whole number, from 0 to 1e19, such as 500 or 1e6")
}

fn decimal(text: &str) -> Option<f64> {
    // Adding 0 turns -0 into 0.
    text.trim().parse().ok().filter(|value: &f64| value.is_finite()).map(|value| value + 0.0)
}

fn fraction(text: &str) -> Option<f64> {
    let (above, below) = text.split_once('/')?;
    Some(decimal(above)? / decimal(below)?).filter(|value| value.is_finite())
}

fn percentage(text: &str) -> Option<f64> {
    let digits = text.trim().strip_suffix('%')?.trim_end();
    // Shifting the point rounds once, so that 33.3% is the same number as 0.333.
    decimal(&format!("{digits}e-2")).or_else(|| Some(decimal(digits)? / 100.0))
}

/// A number for a message: at most 12 digits, so that rounding noise does not show.
pub(crate) fn plain(value: f64) -> String {
    rounded(value, 12)
}

/// A number cut to some nine digits, so that those that differ only by rounding are equal.
pub(crate) fn coarse(value: f64) -> f64 {
    f64::from_bits((value.to_bits() + (1 << 19)) >> 20 << 20)
}

/// A number with at most so many significant digits, and no trailing zeros.
pub(crate) fn rounded(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    if rounded == 0.0 || (1e-6..1e15).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_number() {
        for text in ["0.333", "333/1000", "33.3%", " 33.3 % ", "3.33e-1", ".333", "+0.333"] {
            assert_eq!(parse(text), Ok(0.333), "{text}");
        }
    }

    #[test]
    fn what_is_not_a_finite_number_is_refused() {
        for text in ["", "NaN", "inf", "1e999", "1e-400", "1/0", "0/0", "0,5", "half", "1/2/3", "%"]
        {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
