//! From the probabilities and weights of a state's arcs to probabilities that add up to 1.

use std::collections::{BTreeMap, BTreeSet};

use super::ArcId;
use super::draft::{Draft, DraftArc, Share};
use crate::diagnostic::{Reporter, Span};
use crate::number::plain;
use crate::sum::Sum;

/// How far from 1 the sum of rounded figures may be.
const ROUNDING: f64 = 0.02;
/// A sum this near to 1 is off by nothing that a person typed.
const UNNOTICED: f64 = 1e-9;
/// A sum this near to 1 is off only by binary arithmetic.
const NOISE: f64 = 1e-14;

/// The probabilities of a draft's arcs, which are sorted by state.
pub(super) struct Probabilities {
    pub default: Vec<f64>,
    pub profiles: BTreeMap<String, Vec<(ArcId, f64)>>,
}

/// What is wrong with the shares of one state.
#[derive(Debug, PartialEq)]
enum Flaw {
    Rounded(f64),
    WrongSum(f64),
    NothingLeft(f64),
    AllZero,
}

/// Applies the rules to every state under every profile. A faulty state gets equal shares.
pub(super) fn resolve(draft: &Draft, reporter: &mut Reporter<'_>) -> Probabilities {
    let mut default = Vec::with_capacity(draft.arcs.len());
    let mut profiles: BTreeMap<_, _> =
        draft.profiles.iter().map(|name| (name.clone(), Vec::new())).collect();
    let mut shares = Vec::new();
    for arcs in draft.arcs.chunk_by(|a, b| a.from == b.from) {
        let first = default.len() as ArcId;
        shares.clear();
        shares.extend(arcs.iter().map(|arc| in_range(arc.share, arc.at, reporter)));
        if let Some(flaw) = share_out(&shares, &mut default) {
            report(&flaw, draft, &arcs[0], None, reporter);
        }
        for (profile, shares) in profile_shares(arcs, &shares, reporter) {
            let mut changed = Vec::new();
            if let Some(flaw) = share_out(&shares, &mut changed) {
                report(&flaw, draft, &arcs[0], Some(profile), reporter);
            }
            profiles.entry(profile.to_owned()).or_default().extend((first..).zip(changed));
        }
    }
    Probabilities { default, profiles }
}

/// The shares of one state's arcs under each profile that any of them names.
fn profile_shares<'a>(
    arcs: &'a [DraftArc],
    default: &[Share],
    reporter: &mut Reporter<'_>,
) -> BTreeMap<&'a str, Vec<Share>> {
    let mut by_profile = BTreeMap::new();
    for (place, arc) in arcs.iter().enumerate() {
        let mut named = BTreeSet::new();
        for (profile, share) in arc.profiles() {
            if !named.insert(&profile.name) {
                let message = format!("the arc has two values for the profile `{}`", profile.name);
                reporter.error(profile.at, message, "remove one");
            }
            let shares =
                by_profile.entry(profile.name.as_str()).or_insert_with(|| default.to_vec());
            shares[place] = in_range(*share, profile.at, reporter);
        }
    }
    by_profile
}

fn in_range(share: Share, at: Span, reporter: &mut Reporter<'_>) -> Share {
    match share {
        Share::Probability(p, _) if !(0.0..=1.0 + ROUNDING).contains(&p) => {
            let message = format!("the probability {} is not between 0 and 1", plain(p));
            reporter.error(
                at,
                message,
                "write a percentage with `%`, and a count or ratio as a weight",
            );
        }
        Share::Weight(weight) if weight < 0.0 => {
            let message = format!("the weight {} is negative", plain(weight));
            reporter.error(at, message, "use 0 for an arc that is possible but unexpected");
        }
        _ => return share,
    }
    Share::Faulty
}

/// Appends the probability of each share to `out`.
fn share_out(shares: &[Share], out: &mut Vec<f64>) -> Option<Flaw> {
    let fixed = shares.iter().filter_map(|share| match *share {
        Share::Probability(p, _) => Some(p),
        _ => None,
    });
    let weights = shares.iter().filter_map(|share| match *share {
        Share::Weight(weight) => Some(weight),
        _ => None,
    });
    let sum: f64 = fixed.clone().sum();
    let heaviest = weights.clone().fold(0.0, f64::max);
    let left = if heaviest > 0.0 { remainder(shares) } else { 0.0 };
    let off = (sum - 1.0).abs();
    let flaw = match heaviest > 0.0 {
        true => (left <= 0.0).then_some(Flaw::NothingLeft(sum)),
        false if sum == 0.0 => Some(Flaw::AllZero),
        false if off > ROUNDING + NOISE => Some(Flaw::WrongSum(sum)),
        false => (off > UNNOTICED).then_some(Flaw::Rounded(sum)),
    };
    let faulty = shares.contains(&Share::Faulty);
    if faulty || !matches!(flaw, None | Some(Flaw::Rounded(_))) {
        out.extend(shares.iter().map(|_| 1.0 / shares.len() as f64));
        return flaw.filter(|_| !faulty);
    }
    let whole = if heaviest == 0.0 && off > NOISE { sum } else { 1.0 };
    // Huge weights must not overflow their sum.
    let unit = if heaviest > 1e200 { heaviest } else { 1.0 };
    let all_weights: f64 = weights.map(|weight| weight / unit).sum();
    out.extend(shares.iter().map(|share| match *share {
        Share::Probability(p, _) => p / whole,
        Share::Weight(weight) if weight > 0.0 => left * (weight / unit / all_weights),
        _ => 0.0,
    }));
    flaw
}

/// What the fixed probabilities leave, taken as they were written.
fn remainder(shares: &[Share]) -> f64 {
    let (mut left, mut fixed) = (Sum::from(1.0), 0);
    for share in shares {
        if let Share::Probability(p, residual) = *share {
            left.add(-p);
            left.add(-residual);
            fixed += 1;
        }
    }
    // Several rounded thirds are meant to leave nothing.
    if fixed > 1 && left.value() <= NOISE { 0.0 } else { left.value() }
}

fn report(
    flaw: &Flaw,
    draft: &Draft,
    arc: &DraftArc,
    profile: Option<&str>,
    reporter: &mut Reporter<'_>,
) {
    let at = draft.states[arc.from as usize].at;
    let under = profile.map_or(String::new(), |name| format!(" under the profile `{name}`"));
    let state = format!("`{}`{under}", draft.state_names.get(arc.from));
    let adds_up = |sum: f64| format!("the probabilities out of {state} add up to {}", plain(sum));
    match *flaw {
        Flaw::WrongSum(_) | Flaw::Rounded(_) | Flaw::AllZero if draft.incomplete => {}
        Flaw::Rounded(sum) => reporter.warning(
            at,
            format!("{}, and are rescaled to 1", adds_up(sum)),
            "write fractions such as 1/3, or leave one arc without a value to take the rest",
        ),
        Flaw::WrongSum(sum) => {
            let remedy = "make them add up to 1, leave one arc without a value to take the rest, or use weights";
            reporter.error(at, format!("{}, not 1", adds_up(sum)), remedy);
        }
        Flaw::NothingLeft(sum) => {
            let message = format!("{}, which leaves nothing for its other arcs", adds_up(sum));
            reporter.error(at, message, "lower them, or give 0 to the arcs that are never taken");
        }
        Flaw::AllZero => {
            let message = format!("every arc out of {state} has probability 0");
            reporter.error(at, message, "give at least one a positive value");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Share::Weight as W;
    use super::*;

    fn p(value: f64) -> Share {
        Share::probability(crate::exact::Exact::parse(&value.to_string()).unwrap())
    }

    fn shared(shares: &[Share]) -> (Vec<f64>, Option<Flaw>) {
        let mut out = Vec::new();
        let flaw = share_out(shares, &mut out);
        (out, flaw)
    }

    #[test]
    fn weights_share_what_is_left() {
        assert_eq!(shared(&[p(0.2), W(3.0), W(1.0), W(0.0)]).0, [0.2, 0.8 * 0.75, 0.2, 0.0]);
        assert_eq!(shared(&[W(1e308), W(1e308)]), (vec![0.5, 0.5], None));
    }

    #[test]
    fn a_small_remainder_keeps_its_digits() {
        assert_eq!(shared(&[p(0.9999999999), W(1.0)]).0[1], 1e-10);
    }

    #[test]
    fn rounded_figures_are_rescaled_up_to_two_percent() {
        assert_eq!(shared(&[p(0.49), p(0.49)]), (vec![0.5, 0.5], Some(Flaw::Rounded(0.98))));
        assert_eq!(shared(&[p(0.51), p(0.51), W(0.0)]).0, [0.5, 0.5, 0.0]);
        assert_eq!(shared(&[p(0.48), p(0.49)]).1, Some(Flaw::WrongSum(0.97)));
    }

    #[test]
    fn binary_noise_is_not_a_remainder() {
        for fixed in [[0.7, 0.2, 0.1], [1.0 / 3.0; 3], [1.0 / 7.0, 4.0 / 7.0, 2.0 / 7.0]] {
            let [a, b, c] = fixed.map(p);
            assert!(matches!(shared(&[a, b, c, W(1.0)]).1, Some(Flaw::NothingLeft(_))));
            assert_eq!(shared(&[a, b, c]), (fixed.to_vec(), None));
        }
    }
}
