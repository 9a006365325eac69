//! The choice of method, and what must hold whichever is chosen.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use rayon::ThreadPoolBuilder;

use super::chains::Chain;
use super::{SIDES, assert_close, unit};
use crate::solve::{Need, Solver, System, Unsolved};

#[test]
fn a_well_mixed_chain_is_iterated_even_where_returns_are_needed() {
    let chain = Chain::well_mixed(8_000, 25, 1.0);
    let effort = Solver::new(chain.arcs(), Need::Returns).effort();
    assert!(effort.returns.unwrap() > 20.0 * (effort.system + effort.solve));
}

#[test]
fn returns_are_refused_where_the_factors_would_not_fit() {
    let chain = Chain::well_mixed(130_000, 25, 1.0);
    let solver = Solver::new(chain.arcs(), Need::Returns);
    assert_eq!(solver.effort().returns, None);
    assert_eq!(solver.system(&[]).returns(), Err(Unsolved::TooLarge));
}

#[test]
fn an_acyclic_chain_has_no_fill_however_wide() {
    let (states, mut random) = (30_000, Pcg64Mcg::new(2));
    let chain = Chain::new(states, |state| {
        let arc = |_| (random.random_range(state + 1..=states), 1.0);
        (0..4).map(arc).collect()
    });
    let solver = Solver::new(chain.arcs(), Need::Returns);
    assert!(solver.effort().returns.unwrap() < 0.1);
    let returns = solver.system(&[]).returns().unwrap();
    assert_close(&returns.to_self, &vec![1.0; states], returns.error);
    assert!(returns.to_tail.iter().all(|&value| value == 0.0));
}

#[test]
fn states_behind_diverted_arcs_get_no_visits() {
    for chain in [Chain::well_mixed(8_000, 25, 1.0), Chain::lattice(40)] {
        let hidden = |head: u32| head % 100 == 50;
        let arcs = 0..chain.heads.len() as u32;
        let diverted: Vec<u32> = arcs.filter(|&arc| hidden(chain.heads[arc as usize])).collect();
        let solver = Solver::new(chain.arcs(), Need::Solves);
        let visits = solver.system(&diverted).visits(&unit(chain.states(), 0));
        let values = visits.unwrap().values;
        assert!((0..).zip(&values).all(|(state, &value)| !hidden(state) || value == 0.0));
        assert!(values[1] > 0.0);
    }
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    for chain in [Chain::lattice(130), Chain::well_mixed(1_500, 25, 1.0)] {
        let everything = || {
            let solver = Solver::new(chain.arcs(), Need::Returns);
            let system = solver.system(&[7]);
            let solutions = SIDES.map(|side| system.solve(side, &unit(chain.states(), 0)));
            (solver.effort(), solutions, system.returns().unwrap())
        };
        let [one, three] = [1, 3].map(|threads| {
            let pool = ThreadPoolBuilder::new().num_threads(threads).build();
            pool.unwrap().install(everything)
        });
        assert!(one == three);
    }
}

#[test]
fn solvers_and_systems_can_be_shared_between_threads() {
    fn shared<T: Sync>() {}
    shared::<Solver>();
    shared::<System>();
}
