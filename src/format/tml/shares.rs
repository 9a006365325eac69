//! From the values and directives of one state to the shares of its arcs.

use super::constraint::{Binding, Key, Name, look_up};
use crate::diagnostic::{Reporter, Span};
use crate::exact::Exact;
use crate::model::draft::Share;
use crate::number::plain;

/// Applies `assume`, then `fill`, then `normalize`, as they stand in `scope` under `key`.
pub(super) fn of_state(
    values: impl Iterator<Item = Option<Exact>>,
    scope: &[Binding<'_>],
    key: Key<'_>,
    at: Span,
    reporter: &mut Reporter<'_>,
) -> Vec<Share> {
    let [assume, fill, normalize] =
        [Name::Assume, Name::Fill, Name::Normalize].map(|name| look_up(scope, key, name));
    let values: Vec<Option<Exact>> = values.map(|value| value.or(assume)).collect();
    let (whole, normalize) = (fill.unwrap_or(1.0.into()), normalize.map(|sum| sum.value));
    let given = values.iter().flatten().map(|given| given.value).sum::<f64>();
    let open = values.iter().filter(|value| value.is_none()).count();
    let faulty = || vec![Share::Faulty; values.len()];
    if (given + whole.value + normalize.unwrap_or(0.0)).is_nan() {
        return faulty();
    }
    if let Some(sum) = normalize.filter(|&sum| sum != 1.0) {
        let message =
            format!("normalize({}) makes this state's probabilities add up to that", plain(sum));
        reporter.error(at, message, "use normalize(1)");
        return faulty();
    }
    // Otherwise the validator shares out what is left of 1.
    let is_filled = open > 0 && (whole.value != 1.0 || normalize.is_some());
    let left = values
        .iter()
        .flatten()
        .filter(|_| is_filled)
        .fold(whole, |left, &given| left.apply('-', given));
    if is_filled && left.value <= 0.0 {
        let message = format!(
            "the values add up to {}, which leaves nothing of {} for the other arcs",
            plain(given),
            plain(whole.value)
        );
        reporter.error(at, message, "give those a value, or a default one with assume(1)");
        return faulty();
    }
    let rest = is_filled.then(|| left.apply('/', (open as f64).into()));
    let share = |value: Option<Exact>| match (value.or(rest), normalize) {
        (None, _) => Share::default(),
        (Some(value), Some(_)) => Share::Weight(value.value),
        (Some(value), None) => Share::probability(value),
    };
    values.into_iter().map(share).collect()
}
