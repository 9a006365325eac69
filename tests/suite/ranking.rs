//! Ranking against a search through all beginnings of tests.

use std::collections::BTreeSet;

use mbt::generate::{Method, Order, Supply};

use crate::sample::Sample;
use crate::support::{Folder, model, paths, plan};

const MOST_PROBABLE: Method = Method::Weighted { by: Order::Probability, mass: None };

/// The weights of the best tests. No state is worth leaving more than `count` times.
fn best_weights(sample: &Sample, count: usize, weight: impl Fn(usize) -> f64) -> Vec<f64> {
    let (mut open, mut left, mut found) = (vec![(0.0, 0)], vec![0; sample.states], Vec::new());
    while found.len() < count
        && let Some(best) = (0..open.len()).min_by(|&a, &b| f64::total_cmp(&open[a].0, &open[b].0))
    {
        let (so_far, state) = open.swap_remove(best);
        left[state] += 1;
        if sample.is_sink(state) {
            found.push(so_far);
        } else if left[state] <= count {
            let arcs = sample
                .arcs
                .iter()
                .enumerate()
                .filter(|(_, arc)| arc.from == state && arc.weight > 0);
            open.extend(arcs.map(|(id, arc)| (so_far + weight(id), arc.to)));
        }
    }
    found
}

#[test]
fn the_best_tests_come_in_order_and_none_twice() {
    for seed in 0..150 {
        let sample = Sample::new(seed, 1 + seed as usize % 12, seed as u32 % 3);
        for by in [Order::Probability, Order::Cost] {
            let weight = |arc: usize| match by {
                Order::Probability => -sample.probability(arc).ln(),
                Order::Cost => sample.arcs[arc].cost as f64,
            };
            let tests =
                paths(&plan(&sample.model(), Method::Weighted { by, mass: None }, Some(60)), 0);
            let expected = best_weights(&sample, 60, weight);
            assert_eq!(tests.iter().collect::<BTreeSet<_>>().len(), expected.len(), "{sample:?}");
            for (test, expected) in tests.iter().zip(expected) {
                assert!(test.iter().all(|&arc| sample.arcs[arc as usize].weight > 0));
                let found: f64 = test.iter().map(|&arc| weight(arc as usize)).sum();
                assert!((found - expected).abs() < 1e-9, "{found}, not {expected}: {sample:?}");
            }
        }
    }
}

#[test]
fn the_mass_is_the_sum_of_the_probabilities_in_either_order() {
    for (seed, by) in (0..40).zip([Order::Probability, Order::Cost].into_iter().cycle()) {
        let sample = Sample::new(seed, 5, 0);
        let plan = plan(&sample.model(), Method::Weighted { by, mass: Some(0.5) }, Some(500));
        let Supply::Weighted(ranking) = &plan.generators()[0].supply else { panic!() };
        let probability = |test: &Vec<u32>| {
            test.iter().map(|&arc| sample.probability(arc as usize)).product::<f64>()
        };
        let probabilities: Vec<f64> = paths(&plan, 0).iter().map(probability).collect();
        let sum: f64 = probabilities.iter().sum();
        assert!((ranking.mass() - sum).abs() < 1e-12);
        assert!(sum - probabilities.last().unwrap() < 0.5, "one test too many");
        assert_eq!(ranking.missed_mass().is_some(), sum < 0.5 - 1e-12);
    }
}

#[test]
fn a_share_that_is_met_exactly_needs_no_further_test() {
    let arcs: String = (0..10).map(|event| format!("\"{event}\" [Exit] ")).collect();
    let model = model(&format!("model m [Enter] {arcs} end"));
    for tenths in 1..=10 {
        let method = Method::Weighted { by: Order::Probability, mass: Some(tenths as f64 / 10.0) };
        assert_eq!(paths(&plan(&model, method, None), 0).len(), tenths);
    }
    assert_eq!(paths(&plan(&model, MOST_PROBABLE, Some(u64::MAX)), 0).len(), 10);
}

#[test]
fn a_share_out_of_reach_is_a_no_and_too_many_tests_are_refused() {
    let folder = Folder::with_examples();
    let outcome = folder.run("gen models/door.xml --method weighted --mass 100% --max-tests 500");
    assert_eq!((outcome.status, outcome.out.matches("# Test").count()), (1, 500));
    assert!(outcome.err.contains("only >99.9% of all use"), "{}", outcome.err);
    folder.refuses("gen models/door.xml --method weighted --mass 1", "--max-steps");
    folder.refuses("gen models/door.xml --method weighted -n 501 --max-tests 500", "--max-tests");
}
