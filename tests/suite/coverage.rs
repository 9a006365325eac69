//! Coverage against a search through all sets of covered arcs.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashSet};

use mbt::generate::{Method, Supply};

use crate::sample::Sample;
use crate::support::{Folder, model, paths, plan};

/// The least cost, and then the fewest tests: Dijkstra on a state and the arcs taken so far.
fn cheapest_by_brute_force(sample: &Sample) -> (u64, usize) {
    let mut open = BinaryHeap::from([Reverse((0, 1, 0, 0_u32))]);
    let mut seen = HashSet::new();
    loop {
        let Reverse((cost, tests, state, covered)) = open.pop().unwrap();
        if sample.is_sink(state) && covered.count_ones() as usize == sample.arcs.len() {
            return (cost, tests);
        }
        if seen.insert((state, covered)) {
            let arcs = sample.arcs.iter().enumerate().filter(|(_, arc)| arc.from == state);
            open.extend(
                arcs.map(|(id, arc)| Reverse((cost + arc.cost, tests, arc.to, covered | 1 << id))),
            );
            open.extend(sample.is_sink(state).then_some(Reverse((cost, tests + 1, 0, covered))));
        }
    }
}

#[test]
fn the_suite_is_complete_cheapest_and_of_fewest_tests() {
    let samples = (0..400).map(|seed| Sample::new(seed, 1 + seed as usize % 6, 0));
    for sample in samples.filter(|sample| sample.arcs.len() <= 14) {
        let plan = plan(&sample.model(), Method::Coverage, None);
        let tests = paths(&plan, 0);
        let taken = tests.concat();
        assert_eq!(taken.iter().collect::<BTreeSet<_>>().len(), sample.arcs.len());
        let cost = taken.iter().map(|&arc| sample.arcs[arc as usize].cost).sum();
        assert_eq!((cost, tests.len()), cheapest_by_brute_force(&sample), "{sample:?}");

        let Supply::Coverage(summary) = &plan.generators()[0].supply else { panic!() };
        assert_eq!((summary.steps(), summary.lower_bound()), (taken.len() as u64, None));
        assert!((summary.cost() - cost as f64 / 10.0).abs() < 1e-9);
    }
}

#[test]
fn costs_that_differ_in_their_last_digit_are_told_apart() {
    for (first, second, repeated) in
        [("1.0000000000000002", "1", 1), ("0.3333333333333333", "0.3333333333333334", 0)]
    {
        let model = model(&format!(
            r#"<Model><Arc from="Enter" event="a" to="B" cost="{first}"/><Arc from="Enter" event="b" to="B" cost="{second}"/>
            <State name="B"><Arc event="x" to="Exit"/><Arc event="y" to="Exit"/><Arc event="z" to="Exit"/></State></Model>"#
        ));
        let taken = paths(&plan(&model, Method::Coverage, None), 0).concat();
        assert_eq!(taken.iter().filter(|&&arc| arc == repeated).count(), 2);
    }
}

#[test]
fn unreachable_arcs_are_listed_and_the_rest_is_written() {
    let outcome = Folder::new()
        .write("m.tml", r#"model m [Enter] "a" [Exit] [Island] "b" [Exit] end"#)
        .run("gen m.tml --method coverage");
    assert_eq!((outcome.status, outcome.out.as_str()), (1, "# Test 1\n[Enter].\"a\"\n"));
    assert!(
        outcome.err.contains("only 1 of 2 arcs") && outcome.err.contains("[Island].\"b\""),
        "{}",
        outcome.err
    );
}

#[test]
fn a_suite_past_the_limit_is_refused_before_it_is_built() {
    Folder::with_examples()
        .refuses("gen models/shop.xml --method coverage --max-steps 100", "--max-steps");
}
