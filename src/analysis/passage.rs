//! The mean number of steps until each state first occurs.
//!
//! By definition it is (L N_jj - v_j t_j) / v_j. For a state that is reached early in a very long
//! test, the two terms agree in most of their digits. Such a state is worked out again from the
//! chain cut off at an *anchor*, a much-visited state near it, so that the terms that make tests
//! long cancel on paper.

use super::figures::Figure;
use super::milestones::Milestones;
use super::rounding::Approximate;
use super::{Allowance, Solved};
use crate::solve::{Returns, Solution, Unsolved};

/// So many anchors are tried whatever they cost.
const FREE_ANCHORS: usize = 3;

struct Passages<'a, 's> {
    solved: &'a Solved<'s>,
    /// t: the steps from each state to the end.
    remaining: &'a Solution,
    returns: &'a Returns,
    /// The chance that leaving each state is a step.
    steps: Vec<f64>,
    error: f64,
    found: Vec<Option<f64>>,
}

pub(super) fn steps(
    solved: &Solved<'_>,
    remaining: &Solution,
    returns: &Returns,
    milestones: &Milestones,
    allowance: &mut Allowance,
) -> Vec<Figure> {
    let (chain, visits) = (solved.chain, &solved.visits.values);
    let error = remaining.error + solved.visits.error.max(returns.error);
    let length = remaining.values[chain.start];
    let by_definition = |state: usize| {
        let scaled = Approximate::difference(
            length * returns.to_self[state],
            visits[state] * remaining.values[state],
            error,
        );
        // A certain state needs no inverse.
        let certain = milestones
            .order(state)
            .map(|_| Approximate::difference(length, remaining.values[state], remaining.error));
        certain.and_then(Approximate::accurate).or_else(|| Some(scaled.accurate()? / visits[state]))
    };
    let found = (0..chain.states()).map(by_definition).collect();
    let mut passages = Passages {
        solved,
        remaining,
        returns,
        steps: chain.means(|arc| chain.steps(arc)),
        error,
        found,
    };
    for (state, steps) in
        milestones.sums_before(chain, |state| visits[state] * passages.steps[state])
    {
        passages.found[state] = Some(steps);
    }

    let mut open: Vec<usize> =
        (0..chain.states()).filter(|&state| passages.found[state].is_none()).collect();
    // The last is tried first: a certain state helps all those before it, and a busy one most others.
    let order = |state| milestones.order(state);
    open.sort_by(|&a, &b| order(a).cmp(&order(b)).then(visits[a].total_cmp(&visits[b])));
    let effort = solved.solver.effort();
    let effort = effort.system + effort.returns.unwrap_or_default() + 3.0 * effort.solve;
    for round in 0.. {
        let Some(anchor) = open.pop().filter(|_| round < FREE_ANCHORS || allowance.spend(effort))
        else {
            break;
        };
        if passages.anchor_at(anchor, &open, milestones).is_err() {
            break;
        }
        open.retain(|&state| passages.found[state].is_none());
    }
    passages.found.into_iter().map(Figure::from).collect()
}

impl Passages<'_, '_> {
    /// Finds the passage to the anchor h, with no subtraction, and to those `others` that it helps.
    ///
    /// Let G and a be N and t of the chain that ends at h, and r the chance of reaching h. Then
    /// L N_jj - v_j t_j = a_s N_jj + r t_h G_jj - G_sj t_j - r N_hj a_j, for the source s.
    /// For a state that every test reaches before h, the chain that ends at h serves by itself.
    fn anchor_at(
        &mut self,
        anchor: usize,
        others: &[usize],
        milestones: &Milestones,
    ) -> Result<(), Unsolved> {
        let Solved { chain, solver, system, visits, .. } = *self.solved;
        let cut = solver.system(&chain.arcs_from(anchor).map(|arc| arc as u32).collect::<Vec<_>>());
        let mut steps = self.steps.clone();
        steps[anchor] = 0.0;
        let (until, before) = (cut.totals(&steps)?, cut.visits(&chain.unit(chain.start))?);
        let (lead_in, reached) = (until.values[chain.start], before.values[anchor]);
        self.found[anchor] = Some(lead_in / reached);
        if others.is_empty() {
            return Ok(());
        }
        let (cut_returns, after) = (cut.returns()?, system.visits(&chain.unit(anchor))?);
        let error = self.error + until.error + before.error.max(after.error).max(cut_returns.error);
        let remaining = &self.remaining.values;
        for &state in others {
            if milestones
                .order(state)
                .zip(milestones.order(anchor))
                .is_some_and(|(own, last)| own < last)
            {
                // Both are certain, so the two totals differ by just the way to the state.
                self.found[state] =
                    Approximate::difference(lead_in, until.values[state], until.error).accurate();
                continue;
            }
            let plus = lead_in * self.returns.to_self[state]
                + reached * remaining[anchor] * cut_returns.to_self[state];
            let minus = before.values[state] * remaining[state]
                + reached * after.values[state] * until.values[state];
            self.found[state] = Approximate::difference(plus, minus, error)
                .accurate()
                .map(|scaled| scaled / visits.values[state]);
        }
        Ok(())
    }
}
