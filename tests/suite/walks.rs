//! Random walks: their distribution, their streaming, and models of great depth.

use std::num::NonZeroUsize;

use mbt::generate::{Method, Order};
use mbt::record::{self, Format};
use mbt::tgl::Selection;

use crate::sample::Sample;
use crate::support::{assert_close, assert_share, model, paths, plan};

#[test]
fn arcs_are_drawn_with_their_probabilities() {
    for seed in 0..20 {
        let sample = Sample::new(seed, 6, seed as u32 % 2);
        let taken = paths(&plan(&sample.model(), Method::Random, Some(4000)), seed).concat();
        for (id, arc) in sample.arcs.iter().enumerate() {
            let departures =
                taken.iter().filter(|&&other| sample.arcs[other as usize].from == arc.from).count();
            let hits = taken.iter().filter(|&&other| other as usize == id).count();
            assert_share(hits, departures, sample.probability(id));
            assert!(arc.weight > 0 || hits == 0);
        }
    }
}

#[test]
fn tests_of_any_length_are_written_whole_and_in_order_on_any_threads() {
    let short_and_long = r#"model m [Enter] ($ 0.997 $) "short" [Exit] "long" [L] [L] ($ 5e-7 $) "end" [Exit] "on" [L] end"#;
    let model = model(short_and_long);
    let plan = plan(&model, Method::Random, Some(2000));
    let tests = paths(&plan, 3);
    assert!(tests.iter().any(|test| test.len() > 1 << 20), "no test is longer than a buffer");
    let mut expected = String::new();
    for (number, test) in (1..).zip(&tests) {
        expected += &format!("# Test {number}\n");
        expected.extend(
            test.iter()
                .map(|&arc| model.arc_names(arc))
                .flat_map(|[from, event, _]| ["[", from, "].\"", event, "\"\n"]),
        );
    }
    for threads in [1, 2, 7].into_iter().flat_map(NonZeroUsize::new) {
        let mut out = Vec::new();
        let written =
            record::write(&plan, 3, Selection::default(), &Format::Text, threads, &mut out)
                .unwrap();
        assert!(out == expected.as_bytes(), "on {threads} threads");
        assert_eq!((written.tests, written.steps), (2000, tests.concat().len() as u64));
    }
}

#[test]
fn a_very_deep_model_needs_no_stack() {
    const DEPTH: usize = 200_000;
    let states: String =
        (0..DEPTH).map(|i| format!("[{i}] \"a\" [{0}] \"b\" [{0}] ", i + 1)).collect();
    let work = move || {
        let model = model(&format!("model deep {states} sink [{DEPTH}] end"));
        for method in [
            Method::Random,
            Method::Weighted { by: Order::Probability, mass: None },
            Method::Coverage,
        ] {
            assert_eq!(paths(&plan(&model, method, Some(2)), 0).concat().len(), 2 * DEPTH);
        }
        let chain = mbt::chain::Chain::new(model, None).unwrap();
        let found = mbt::analysis::analyze(&chain, Default::default(), |_| {}).unwrap();
        assert_close(
            &found.events.unwrap()[0].usage.visits.variance.get().into(),
            DEPTH as f64 / 4.0,
            "variance",
        );
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}
