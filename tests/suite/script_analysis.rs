//! The analysis of scripts, against what they generate and against cases worked out by hand.

use mbt::tgl::{Entry, Selection, analysis};
use serde_json::Value;

use crate::interleaving::random_script;
use crate::support::{assert_close, script, script_plan};

#[track_caller]
fn assert_within(simulated: &Value, truth: f64) {
    let [low, high] = [0, 1].map(|end| simulated["interval"][end].as_f64().unwrap());
    let mean = simulated["mean"].as_f64().unwrap();
    assert!(
        simulated["exact"] == false
            && (mean - truth).abs() < high - low
            && high - low < 0.1 * truth,
        "{simulated}, not {truth}"
    );
}

#[test]
fn the_means_of_random_scripts_agree_with_what_they_generate() {
    const EVALUATIONS: u64 = 400;
    let mut simulated = 0;
    for seed in 0..30 {
        let plan = script_plan(&random_script(seed, seed % 3 == 0).path().join("s.tgl"));
        let Ok(found) = analysis::analyze(&plan, seed) else { continue };
        let evaluate = |seed| {
            let mut counts = [0.0; 4];
            for test in plan.tests(seed, Selection::default()) {
                counts[0] += 1.0;
                test.unwrap().1.entries().flatten().for_each(|entry| match entry {
                    Entry::Start { .. } => counts[1] += 1.0,
                    Entry::Step(step) => {
                        let model = plan.chains()[step.chain].model();
                        counts[2] += 1.0;
                        counts[3] += f64::from(
                            (model.name(), model.arc_names(step.arc)[1])
                                == (found.events[0].model, found.events[0].name),
                        );
                    }
                    Entry::Stranded { .. } => {}
                });
            }
            counts
        };
        let samples: Vec<[f64; 4]> = (0..EVALUATIONS).map(evaluate).collect();
        for (figure, estimate) in
            [found.tests, found.trajectories, found.steps, found.events[0].estimate]
                .iter()
                .enumerate()
        {
            let mean =
                samples.iter().map(|counts| counts[figure]).sum::<f64>() / EVALUATIONS as f64;
            let squares: f64 = samples.iter().map(|counts| (counts[figure] - mean).powi(2)).sum();
            let slack = 5.0 * (squares + 1.0).sqrt() / EVALUATIONS as f64 + 2.0 * estimate.margin();
            assert!(
                (estimate.mean.get().unwrap() - mean).abs() <= slack,
                "seed {seed}, figure {figure}: {estimate:?}, not {mean}"
            );
        }
        simulated += usize::from(!found.steps.exact);
    }
    assert!(simulated > 0);
}

#[test]
fn a_tangle_that_may_be_empty_is_a_test_only_by_chance() {
    let body = r#"<Repeat num="1e15"><Tangle><Repeat num="[0-2]"><GenTest model="ab" num="[0-1]"/></Repeat></Tangle></Repeat>"#;
    let report = script(&["ab"], body).json("analyze s.tgl");
    assert_close(&report["tests"]["mean"], 1e15 * (0.0 + 0.5 + 0.75) / 3.0, "tests");
    assert_close(&report["steps"]["mean"], 1e15, "steps");
}

#[test]
fn only_what_is_under_a_sync_is_simulated() {
    let body = r#"<Repeat num="10"><GenTest model="xy" num="2"/><Tangle><Sync all="leave"/><GenTest model="door"/></Tangle></Repeat>"#;
    let report = script(&["xy"], body).json("analyze s.tgl");
    // Alone at its barrier, the door is used as it is without one.
    assert_within(&report["steps"], 40.0 + 10.0 * 4.5);
    assert_eq!(
        [&report["trajectories"], &report["events"][0]]
            .map(|figure| (figure["mean"].as_f64(), figure["exact"] == true)),
        [(Some(30.0), true), (Some(20.0), true)]
    );
}

#[test]
fn the_crowds_of_a_small_tangle_are_as_worked_out_by_hand() {
    // The orders xab, axb and abx have the chances 1/2, 1/4 and 1/4.
    let report =
        script(&["ab", "x"], r#"<Tangle><GenTest model="ab"/><GenTest model="x"/></Tangle>"#)
            .json("analyze s.tgl");
    let combined = &report["combined"][0];
    assert_within(&combined["running"], (4.0 / 2.0 + 5.0 / 4.0 + 5.0 / 4.0) / 3.0);
    assert_within(&combined["peak"], 2.0);
    for (state, steps) in [1.5, 1.25, 1.75].into_iter().enumerate() {
        assert_within(&combined["states"][state], steps / 3.0);
        assert_within(&combined["states"][state]["peak"], 1.0);
    }
}

#[test]
fn a_simulation_past_the_limit_gives_no_figure() {
    let outcome = script(
        &[],
        r#"<Tangle channels="2"><Sync all="leave"/><GenTest model="door" num="1e12"/></Tangle>"#,
    )
    .run("analyze s.tgl --format json");
    let report: Value = serde_json::from_str(&outcome.out).unwrap();
    assert!(
        report["steps"]["mean"].is_null()
            && report["combined"][0]["running"]["mean"].is_null()
            && outcome.err.contains("--max-steps")
    );
    assert_eq!(report["trajectories"]["mean"], 1e12);
}

const PAIR: &str = r#"<Sync send="s" receive="r"/><GenTest model="s"/><GenTest model="r"/>"#;
const RARELY_LONG: &str = r#"model rare [Enter] ($ 1e-4 $) "dig" [Deep] "s" [Exit] [Deep] ($ 1e-3 $) "out" [Exit] "on" [Deep] end"#;

#[test]
fn a_model_that_no_sync_concerns_stays_exact() {
    let folder = script(&["s", "r"], &format!(r#"<Tangle>{PAIR}<GenTest model="rare"/></Tangle>"#));
    let report =
        folder.write("rare.tml", RARELY_LONG.replace("\"s\"", "\"quit\"")).json("analyze s.tgl");
    let on =
        report["events"].as_array().unwrap().iter().find(|event| event["name"] == "on").unwrap();
    assert_close(&on["mean"], 0.0999, "on");
    assert_within(&report["steps"], 3.1);
}

#[test]
fn a_rare_heavy_branch_that_the_sample_missed_leaves_no_figure() {
    let rare = r#"<Random><GenTest model="s" num="0"/><Repeat num="1e4" weight="1e-8"><Repeat num="1e4"><GenTest model="s"/><GenTest model="r"/></Repeat></Repeat></Random>"#;
    let report = script(&["s", "r"], &format!("<Tangle>{PAIR}{rare}</Tangle>"))
        .json("analyze s.tgl --max-steps 1e5");
    assert!(
        report["steps"]["mean"].is_null() && report["gaps"][0]["reason"] == "unrepresentative",
        "{report}"
    );
}

#[test]
fn the_report_says_how_far_a_deadlock_is_ruled_out() {
    let bound = |runs| {
        script(&["s", "r"], &format!(r#"<Repeat num="{runs}"><Tangle>{PAIR}</Tangle></Repeat>"#))
            .json("analyze s.tgl")["deadlock_at_most"]
            .as_f64()
            .unwrap()
    };
    assert!(bound("1") < 1e-3 && bound("1e9") == 1.0);
}

#[test]
fn the_crowding_of_a_saved_combined_test_is_not_guessed() {
    let folder = script(&["ab"], r#"<Tangle><GenTest model="ab" num="9"/></Tangle>"#);
    folder.out("gen s.tgl -o r.jsonl");
    let report = folder
        .write(
            "o.tgl",
            r#"<TestGenerator><Sequence><Record file="r.jsonl"/></Sequence></TestGenerator>"#,
        )
        .json("analyze o.tgl");
    assert!(report["steps"]["mean"] == 18.0 && report["combined"][0]["peak"]["mean"].is_null());
}
