//! Elimination at sizes that exact arithmetic cannot reach.

use super::chains::Chain;
use super::{assert_close, unit};
use crate::solve::{Arcs, Need, Solver, Unsolved};

/// A column of N by dense GTH elimination, one pivot at a time.
fn unblocked_column(arcs: Arcs, column: usize) -> Vec<f64> {
    let states = arcs.states();
    // After the states come the exit and the amount.
    let mut rows = vec![vec![0.0; states + 2]; states];
    for (state, row) in rows.iter_mut().enumerate() {
        arcs.moves(state).for_each(|(head, p)| row[head] += p);
    }
    rows[column][states + 1] = 1.0;
    for pivot in 0..states {
        let mut own = rows[pivot].clone();
        own[pivot] = 0.0;
        let leaving: f64 = own[..=states].iter().sum();
        own.iter_mut().for_each(|entry| *entry /= leaving);
        for row in rows.iter_mut().filter(|row| row[pivot] > 0.0) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&own).for_each(|(x, y)| *x += factor * y);
        }
        rows[pivot] = own;
    }
    rows.iter().map(|row| row[states + 1]).collect()
}

/// Holds the selected inverse to a column of N.
fn assert_returns(chain: &Chain, state: usize, column: impl Fn(&Solver) -> (Vec<f64>, f64)) {
    let solver = Solver::new(chain.arcs(), Need::Returns);
    let (mut column, error) = column(&solver);
    column.push(0.0);
    let returns = solver.system(&[]).returns().unwrap();
    let own = chain.arcs().out_of(state);
    let back = chain.heads[own.clone()].iter().map(|&j| column[j as usize]);
    let back: Vec<f64> = back.collect();
    assert_close(&returns.to_tail[own], &back, returns.error + error);
    let to_self = &returns.to_self[state..=state];
    assert_close(to_self, &[column[state]], returns.error + error);
}

#[test]
fn blocked_fronts_agree_with_unblocked_elimination() {
    let sizes = [13, 40, 130, 420];
    let mixed = sizes.map(|states| Chain::well_mixed(states, states, 1e-20));
    for chain in mixed.iter().chain([&Chain::lattice(17)]) {
        let state = chain.states() / 3;
        let column = unblocked_column(chain.arcs(), state);
        assert_returns(chain, state, |solver| {
            let totals = solver.system(&[]).totals(&unit(chain.states(), state));
            let totals = totals.unwrap();
            assert_close(&totals.values, &column, totals.error + 1e-14);
            (column.clone(), 1e-14)
        });
    }
}

#[test]
fn the_selected_inverse_of_large_chains_agrees_with_solves() {
    let hub = Chain::new(20_000, |state| match state {
        0 => (1..=20_000).map(|head| (head, 1.0)).collect(),
        _ => vec![(0, 0.3), (state + 1, 0.7)],
    });
    for chain in [Chain::lattice(130), Chain::well_mixed(2_000, 25, 1.0), hub] {
        for state in [0, chain.states() / 2] {
            assert_returns(&chain, state, |solver| {
                let totals = solver.system(&[]).totals(&unit(chain.states(), state));
                totals.map(|found| (found.values, found.error)).unwrap()
            });
        }
    }
}

#[test]
fn roundings_that_repeat_along_a_deep_path_are_within_the_claimed_error() {
    let states = 200_000;
    for closed in [false, true] {
        let chain = Chain::new(states, |state| match closed && state + 1 == states {
            true => vec![(0, 1e-200), (states, 1.0)],
            false => vec![(state + 1, 0.99999), (states, 0.00001)],
        });
        let solver = Solver::new(chain.arcs(), Need::Solves);
        let visits = solver.system(&[]).visits(&unit(states, 0)).unwrap();
        assert!(visits.error < 1e-13);

        let probabilities = chain.arcs().probabilities;
        let decay = (probabilities[1] / probabilities[0]).ln_1p();
        let expected: Vec<f64> = (0..states).map(|k| (-decay * k as f64).exp()).collect();
        assert_close(&visits.values, &expected, visits.error + 1e-15);
    }
}

#[test]
fn the_error_is_not_underrated_where_walks_are_too_long_to_measure_it() {
    let states = 5_000;
    for round in 0..40 {
        let chain = Chain::new(states, |state| {
            vec![(state + 1, 1.0), (0, 0.006 + 0.0001 * f64::from(round))]
        });
        let solver = Solver::new(chain.arcs(), Need::Solves);
        let visits = solver.system(&[]).visits(&unit(states, 0)).unwrap();
        let [onward, home] = [2, 3].map(|arc| chain.arcs().probabilities[arc]);
        let decay = (home / onward).ln_1p();
        // The source has a loop where the others go home.
        let expected = (decay * (states - 1) as f64).exp() / onward;
        assert_close(&visits.values[..1], &[expected], visits.error + 1e-14);
    }
}

#[test]
fn overflow_is_refused() {
    let chain = Chain::line(400, |_| 10.0);
    let solver = Solver::new(chain.arcs(), Need::Returns);
    let system = solver.system(&[]);
    assert_eq!(system.totals(&[1.0; 400]), Err(Unsolved::OutOfRange));
    assert_eq!(system.returns(), Err(Unsolved::OutOfRange));
}

#[test]
fn underflow_gives_zero() {
    let chain = Chain::line(400, |_| 0.1);
    let solver = Solver::new(chain.arcs(), Need::Solves);
    let visits = solver.system(&[]).visits(&unit(400, 0)).unwrap();
    assert_close(&visits.values[290..291], &[1.1e-290], 1e-12);
    assert_eq!(visits.values[310..], [0.0; 90]);
}

#[test]
fn a_figure_that_grows_back_from_an_underflow_is_right_or_refused() {
    let chain = Chain::line(600, |state| if state < 320 { 0.1 } else { 10.0 });
    let solver = Solver::new(chain.arcs(), Need::Solves);
    if let Ok(visits) = solver.system(&[]).visits(&unit(600, 0)) {
        assert_close(&visits.values[599..], &[1.1e-40], 1e-12);
    }
}
