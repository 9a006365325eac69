//! The whole interface against rational arithmetic.

use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::chains::Chain;
use super::{assert_close, unit};
use crate::solve::{Arcs, Need, Solver};

/// N by textbook Gauss-Jordan elimination, rounded once at the end.
fn exact_inverse(arcs: Arcs) -> Vec<Vec<f64>> {
    let states = arcs.states();
    let mut rows = vec![vec![BigRational::zero(); 2 * states]; states];
    for (state, row) in rows.iter_mut().enumerate() {
        row[states + state] = BigRational::one();
        for (head, probability) in arcs.moves(state) {
            let probability = BigRational::from_float(probability).unwrap();
            row[state] += &probability;
            if head < states {
                row[head] -= probability;
            }
        }
    }
    for pivot in 0..states {
        let scaled: Vec<_> = rows[pivot].iter().map(|x| x / &rows[pivot][pivot]).collect();
        for row in rows.iter_mut().filter(|row| !row[pivot].is_zero()) {
            let factor = row[pivot].clone();
            let pairs = row.iter_mut().zip(&scaled).filter(|(_, x)| !x.is_zero());
            pairs.for_each(|(entry, x)| *entry -= &factor * x);
        }
        rows[pivot] = scaled;
    }
    let round =
        |row: &Vec<BigRational>| row[states..].iter().map(|x| x.to_f64().unwrap()).collect();
    rows.iter().map(round).collect()
}

fn assert_exact(chain: &Chain, diverted: &[u32]) {
    let states = chain.states();
    let mut heads = chain.heads.clone();
    for &arc in diverted {
        heads[arc as usize] = states as u32;
    }
    let arcs = Arcs { heads: &heads, ..chain.arcs() };
    let inverse = exact_inverse(arcs);
    let solver = Solver::new(chain.arcs(), Need::Returns);
    let system = solver.system(diverted);
    let returns = system.returns().unwrap();
    assert!(returns.error < 1e-14);
    for state in 0..states {
        let visits = system.visits(&unit(states, state)).unwrap();
        assert_close(&visits.values, &inverse[state], visits.error);

        let mut column: Vec<f64> = inverse.iter().map(|row| row[state]).collect();
        let totals = system.totals(&unit(states, state)).unwrap();
        assert_close(&totals.values, &column, totals.error);

        column.push(0.0);
        let own = arcs.out_of(state);
        let back: Vec<f64> = own.clone().map(|arc| column[heads[arc] as usize]).collect();
        assert_close(&returns.to_tail[own], &back, returns.error);
        assert_close(&[returns.to_self[state]], &[column[state]], returns.error);
    }
}

#[test]
fn small_chains_are_right_to_the_claimed_error_however_stiff() {
    let mut random = Pcg64Mcg::new(7);
    for round in 0..120 {
        let decades = [0.0, 1.0, 14.0][round % 3];
        let chain = Chain::arbitrary(1 + round % 10, decades, &mut random);
        let arcs = 0..chain.heads.len() as u32;
        let share = random.random_range(-0.3..0.3);
        let diverted: Vec<u32> = arcs.filter(|_| random.random::<f64>() < share).collect();
        assert_exact(&chain, &diverted);
    }
}

#[test]
fn a_walk_that_drifts_away_from_its_exit_keeps_its_digits() {
    assert_exact(&Chain::line(16, |_| 1e5), &[]);
}

#[test]
fn nothing_given_is_exactly_nothing() {
    let chain = Chain::lattice(3);
    let solver = Solver::new(chain.arcs(), Need::Solves);
    let totals = solver.system(&[]).totals(&[0.0; 9]).unwrap();
    assert_eq!((totals.values, totals.error), (vec![0.0; 9], 0.0));
}
