//! Numbers as a reader takes them in at a glance.

use crate::analysis::Figure;

/// Stands for a figure that is infinite or unknown.
pub(super) const UNKNOWN: &str = "-";

/// "1 test", "12,000 tests".
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

pub(super) fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Three significant digits, or all of a whole number below a billion.
pub(super) fn amount(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        _ if value < 0.0 => format!("-{}", amount(-value)),
        99.95..1e9 => grouped(value.round() as u64),
        0.001..99.95 => crate::number::rounded(value, 3),
        _ => format!("{value:.2e}"),
    }
}

/// "1 step", "4.38 steps".
pub(super) fn measure(value: f64, unit: &str) -> String {
    let amount = amount(value);
    format!("{amount} {unit}{}", if amount == "1" { "" } else { "s" })
}

pub(super) fn figure(figure: Figure, show: impl Fn(f64) -> String) -> String {
    figure.get().map_or(UNKNOWN.to_owned(), show)
}

/// A share as a percentage. Only all is 100%, and only nothing is 0%.
pub(super) fn percent(share: f64) -> String {
    match share * 100.0 {
        0.0 => "0%".to_owned(),
        100.0.. => "100%".to_owned(),
        99.95.. => ">99.9%".to_owned(),
        percent @ 1.0.. => format!("{percent:.1}%"),
        percent @ 0.000995.. => format!("{}%", crate::number::rounded(percent, 2)),
        percent => format!("{percent:.1e}%"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_keep_three_digits() {
        let shown = [0.0, 4.3846, 99.99, 1234567.8, -0.012345, 1.9e30, 2e-7].map(amount);
        assert_eq!(shown, ["0", "4.38", "100", "1,234,568", "-0.0123", "1.90e30", "2.00e-7"]);
    }

    #[test]
    fn a_share_is_never_rounded_to_all_or_nothing() {
        let shown = [0.0, 1e-9, 0.00012, 0.5, 0.99999, 1.0].map(percent);
        assert_eq!(shown, ["0%", "1.0e-7%", "0.012%", "50.0%", ">99.9%", "100%"]);
    }
}
