//! Iteration against elimination.

use rand_pcg::Pcg64Mcg;

use super::chains::{Chain, mixing_arcs};
use super::{SIDES, assert_close, unit};
use crate::solve::arcs::Side;
use crate::solve::components::Components;
use crate::solve::elimination::{Factors, Plan};
use crate::solve::iteration::Iteration;

const STATES: usize = 600;

/// Checks every answer that iteration gives within the passes, and tells whether it gave all.
fn iterates(chain: &Chain, passes: usize) -> bool {
    let (arcs, states) = (chain.arcs(), chain.states());
    let components = Components::new(arcs);
    let plan = Plan::new(arcs, &components).unwrap();
    let factors = Factors::new(&plan, arcs, &components).unwrap();
    let iteration = Iteration::new(arcs, &components.postorder);
    let mut gave_all = true;
    for given in [vec![1e-30; states], unit(states, 0), unit(states, states - 1)] {
        for side in SIDES {
            let Some(found) = iteration.solve(arcs, side, &given, passes) else {
                gave_all = false;
                continue;
            };
            let expected = factors.solve(arcs, side, &given).unwrap();
            assert!(found.error <= 1e-10);
            let floor = 1e-249 * given.iter().copied().fold(0.0, f64::max);
            let floored = |values: &[f64]| -> Vec<f64> {
                let kept = |&value: &f64| if value < floor { 0.0 } else { value };
                values.iter().map(kept).collect()
            };
            let error = found.error + expected.error;
            assert_close(&floored(&found.values), &floored(&expected.values), error);
            let mut pairs = found.values.iter().zip(&expected.values);
            assert!(pairs.all(|(&found, &expected)| expected > 0.0 || found == 0.0));
        }
    }
    gave_all
}

/// Well-mixed modules in a row. The first state of each has the arcs that `links` gives it.
fn modules(size: usize, links: impl Fn(usize) -> Vec<(usize, f64)>) -> Chain {
    let mut random = Pcg64Mcg::new(3);
    Chain::new(STATES, |state| {
        let first = state / size * size;
        let mut arcs = mixing_arcs(state, first..first + size, &mut random);
        if state == first {
            arcs.extend(links(first));
        }
        arcs
    })
}

#[test]
fn a_well_mixed_chain_is_proved_however_rare_its_exit() {
    assert!(iterates(&Chain::well_mixed(STATES, 25, 1.0), 200));
    for exit in [1e-3, 1e-7, 1e-12, 1e-40] {
        assert!(iterates(&Chain::well_mixed(STATES, STATES, exit), 1_000));
    }
}

#[test]
fn entries_of_very_different_sizes_and_true_zeros_are_proved() {
    let chain = modules(60, |first| vec![(first + 60, 1e-15), (STATES, 1.0)]);
    assert!(iterates(&chain, 2_000));
}

#[test]
fn weakly_coupled_modules_are_proved() {
    for coupling in [1e-2, 1e-4, 1e-30] {
        let chain = modules(150, |first| {
            vec![(first + 150, coupling), (first.saturating_sub(150), coupling)]
        });
        assert!(iterates(&chain, 4_000));
    }
}

#[test]
fn long_tails_take_few_passes() {
    let states = 5 * STATES;
    for back in [1e-9, 1.0] {
        let mut random = Pcg64Mcg::new(5);
        let chain = Chain::new(states, |state| {
            if state >= STATES {
                return vec![(state + 1, 1.0), (state - 1, back)];
            }
            let mut arcs = mixing_arcs(state, 0..STATES, &mut random);
            arcs.extend((state + 1 == STATES).then_some((STATES, 1.0)));
            arcs
        });
        let components = Components::new(chain.arcs());
        let iteration = Iteration::new(chain.arcs(), &components.postorder);
        let ones = vec![1.0; states];
        assert!(iteration.solve(chain.arcs(), Side::Totals, &ones, 400).is_some());
        iterates(&chain, 400);
    }
}

#[test]
fn whatever_iteration_proves_on_arbitrary_chains_is_right() {
    let mut random = Pcg64Mcg::new(9);
    let proved = (0..300).filter(|round| {
        let decades = [1.0, 6.0, 20.0][round % 3];
        iterates(&Chain::arbitrary(1 + round % 70, decades, &mut random), 400)
    });
    assert!(proved.count() > 200);
}

#[test]
fn an_iteration_that_is_cut_short_is_right_or_gives_nothing() {
    let chain = Chain::lattice(20);
    assert!(!iterates(&chain, 10));
    for passes in [100, 200, 400] {
        iterates(&chain, passes);
    }
}
