//! From the values and directives of one state to the shares of its arcs.

use super::constraint::{Binding, Key, Name, look_up};
use crate::diagnostic::{Reporter, Span};
use crate::model::draft::Share;
use crate::number::plain;

/// Applies `assume`, then `fill`, then `normalize`, as they stand in `scope` under `key`.
pub(super) fn of_state(
    values: impl Iterator<Item = Option<f64>>,
    scope: &[Binding<'_>],
    key: Key<'_>,
    at: Span,
    reporter: &mut Reporter<'_>,
) -> Vec<Share> {
    let [assume, fill, normalize] =
        [Name::Assume, Name::Fill, Name::Normalize].map(|name| look_up(scope, key, name));
    let values: Vec<Option<f64>> = values.map(|value| value.or(assume)).collect();
    let (whole, given) = (fill.unwrap_or(1.0), values.iter().flatten().sum::<f64>());
    let open = values.iter().filter(|value| value.is_none()).count();
    let faulty = || vec![Share::Faulty; values.len()];
    if (given + whole + normalize.unwrap_or(0.0)).is_nan() {
        return faulty();
    }
    if let Some(sum) = normalize.filter(|&sum| sum != 1.0) {
        let message =
            format!("normalize({}) makes this state's probabilities add up to that", plain(sum));
        reporter.error(at, message, "use normalize(1)");
        return faulty();
    }
    if open > 0 && given >= whole && (whole != 1.0 || normalize.is_some()) {
        let message = format!(
            "the values add up to {}, which leaves nothing of {} for the other arcs",
            plain(given),
            plain(whole)
        );
        reporter.error(at, message, "give those a value, or a default one with assume(1)");
        return faulty();
    }
    let rest = (whole - given) / open as f64;
    let share = |value: Option<f64>| match (value, normalize) {
        (_, Some(_)) => Share::Weight(value.unwrap_or(rest)),
        (None, None) if whole == 1.0 => Share::default(),
        (_, None) => Share::Probability(value.unwrap_or(rest)),
    };
    values.into_iter().map(share).collect()
}
