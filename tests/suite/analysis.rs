//! Analysis against exact arithmetic, simulation and closed forms.

use mbt::generate::Method;
use serde_json::Value;

use crate::exact;
use crate::sample::Sample;
use crate::support::{assert_close, assert_share, figures, model, paths, plan};

/// Returns how many finite figures were left unknown. All the others must be right.
fn compare_with_exact(sample: &Sample, with_sensitivity: bool) -> usize {
    let model = sample.model();
    let found = figures(&model);
    let events: Vec<char> = model.events().iter().flat_map(str::chars).collect();
    let mut unknown = 0;
    for (pointer, expected) in exact::figures(sample, &events, with_sensitivity) {
        match (found.pointer(&pointer).unwrap(), expected) {
            (Value::Null, expected) => unknown += usize::from(expected.is_some()),
            (value, Some(expected)) if pointer.starts_with("/sensitivity") => {
                let arc = sample.arcs[pointer.split('/').nth(2).unwrap().parse::<usize>().unwrap()];
                let scale = expected
                    .abs()
                    .max(found["states"][arc.from]["visits"]["mean"].as_f64().unwrap());
                assert!(
                    (value.as_f64().unwrap() - expected).abs() <= 1e-9 * scale + 1e-60,
                    "{pointer}: {value}, not {expected}"
                );
            }
            (value, expected) => {
                assert_close(value, expected.unwrap(), format_args!("{pointer} of {sample:?}"))
            }
        }
    }
    unknown
}

#[test]
fn every_figure_of_an_ordinary_model_is_known_and_exact() {
    for seed in 0..60 {
        let sample = Sample::new(seed, 1 + seed as usize % 7, 0);
        assert_eq!(compare_with_exact(&sample, seed < 20), 0, "{sample:?}");
    }
}

#[test]
fn probabilities_twelve_orders_apart_lose_no_digits() {
    let unknown: usize = (0..60)
        .map(|seed| compare_with_exact(&Sample::new(seed, 2 + seed as usize % 5, 12), seed < 15))
        .sum();
    assert!(unknown <= 3, "{unknown} figures are unknown");
}

#[test]
fn analysis_agrees_with_simulation() {
    const TESTS: usize = 20_000;
    for seed in 0..6 {
        let model = Sample::new(seed, 25, 0).model();
        let (found, tests) =
            (figures(&model), paths(&plan(&model, Method::Random, Some(TESTS as u64)), seed));
        let number = |value: &Value| value.as_f64().unwrap();
        let assert_mean = |values: Vec<f64>, mean: f64| {
            let observed = values.iter().sum::<f64>() / TESTS as f64;
            let variance =
                values.iter().map(|value| (value - observed).powi(2)).sum::<f64>() / TESTS as f64;
            assert!(
                (observed - mean).abs() <= 5.5 * (variance / TESTS as f64).sqrt() + 1e-9,
                "{observed}, not {mean}"
            );
        };
        let mean = number(&found["length"]["mean"]);
        assert_mean(tests.iter().map(|test| test.len() as f64).collect(), mean);
        assert_mean(
            tests.iter().map(|test| (test.len() as f64 - mean).powi(2)).collect(),
            number(&found["length"]["variance"]),
        );
        let probabilities = model.probabilities(None).unwrap();
        let surprisal =
            |test: &Vec<u32>| test.iter().map(|&arc| -probabilities[arc as usize].log2()).sum();
        assert_mean(tests.iter().map(surprisal).collect(), number(&found["entropy"]["trajectory"]));
        for (id, event) in (0..).zip(found["events"].as_array().unwrap()) {
            let hits = tests
                .iter()
                .filter(|test| test.iter().any(|&arc| model.arc(arc).event == id))
                .count();
            assert_share(hits, TESTS, number(&event["occurs"]));
        }
    }
}

#[test]
fn an_early_state_of_an_astronomically_long_test_has_its_first_passage() {
    // Only 100 heads in a row end the test. The first head takes 2 tosses, and two in a row 6.
    let arcs: String =
        (0..100).map(|run| format!("[{run}] \"head\" [{}] \"tail\" [0] ", run + 1)).collect();
    let found = figures(&model(&format!("model coin {arcs} sink [100] end")));
    for run in 0..=100 {
        assert_close(
            &found["states"][run]["first_passage"]["steps"],
            2_f64.powi(run as i32 + 1) - 2.0,
            run,
        );
    }
    assert_close(&found["length"]["variance"], 2_f64.powi(202), "variance");
}

#[test]
fn a_long_and_nearly_constant_test_keeps_its_variance() {
    const STAGES: usize = 30_000;
    let stages: String = (0..STAGES)
        .map(|i| {
            format!(
                "[{i}] \"skip\" [{0}] ($ 1/3 $) \"stop\" [at {i}] [at {i}] \"go\" [{0}] ",
                i + 1
            )
        })
        .collect();
    let found = figures(&model(&format!("model line {stages} sink [{STAGES}] end")));
    assert_close(&found["length"]["variance"], STAGES as f64 * 2.0 / 9.0, "variance");
    assert_close(&found["states"][2]["first_passage"]["steps"], 4.0 / 3.0, "first passage");
    assert_eq!(found["states"][2 * STAGES - 2]["visits"]["variance"], 0.0);
}

#[test]
fn a_rare_exit_written_as_a_remainder_keeps_its_digits() {
    let found =
        figures(&model(r#"model m [Enter] ($ 0.9999999999 $) "stay" [Enter] "go" [Exit] end"#));
    assert_close(&found["length"]["mean"], 1e10, "length");
    assert_close(
        &found["entropy"]["trajectory"],
        10.0 * 10_f64.log2() + std::f64::consts::LOG2_E,
        "entropy",
    );
}

#[test]
fn what_cannot_be_reached_never_occurs() {
    let found = figures(&model(r#"model m [Enter] "a" [Exit] [Island] "b" [Island] end"#));
    for figures in [&found["states"][1], &found["arcs"][1], &found["events"][1]] {
        assert_eq!(
            [&figures["occurs"], &figures["visits"]["mean"], &figures["visits"]["variance"]],
            [0.0; 3]
        );
    }
    assert!(found["states"][1]["first_passage"]["tests"].is_null());
}

#[test]
fn probabilities_are_subtracted_as_written_in_either_format() {
    let tml = r#"($ stay = 0.999999999999 $) model m [Enter] ($ stay $) "a" [Enter] ($ 1 - stay $) "b" [Exit] end"#;
    assert_close(&figures(&model(tml))["length"]["mean"], 1e12, "TML");
    let xml = r#"<Model><Arc from="A" event="a" to="A" probability="0.9999999999998765"/><Arc from="A" event="b" to="Exit"/></Model>"#;
    assert_close(&figures(&model(xml))["length"]["mean"], 1.0 / 1.235e-13, "XML");
    let rest = model(
        r#"model m [A] ($ 0.9 $) "a" [Exit] ($ 0.1 $) "b" [Exit] ($ 1 - 0.9 - 0.1 $) "c" [Exit] end"#,
    );
    assert_eq!(rest.probabilities(None).unwrap(), [0.9, 0.1, 0.0]);
}

#[test]
fn a_small_spread_of_a_huge_cost_is_neither_lost_nor_invented() {
    let variance =
        |arcs: &str| figures(&model(&format!("<Model>{arcs}</Model>")))["cost"]["variance"].clone();
    let pay = |cost: &str| format!(r#"<Arc from="B" event="pay" to="Exit" cost="{cost}"/>"#);
    assert_close(
        &variance(&format!(r#"<Arc from="B" event="look" to="B"/>{}"#, pay("1e7"))),
        2.0,
        "loop",
    );
    let detour = r#"<Arc from="A" event="a" to="B"/><Arc from="A" event="b" to="C"/><Arc from="C" event="c" to="B"/>"#;
    assert_close(&variance(&format!("{detour}{}", pay("2e15"))), 0.25, "detour");
    let retry = r#"<Arc from="A" event="a" to="A" weight="1e15" cost="0"/><Arc from="A" event="b" to="B" cost="0"/>"#;
    assert_eq!(variance(&format!("{retry}{}", pay("1"))), 0.0);
}

#[test]
fn the_first_states_of_a_long_line_with_setbacks_have_their_first_passages() {
    let states: String = (1..30_000)
        .map(|i| format!("[{i}] ($ 3/4 $) \"on\" [{}] \"back\" [{}] ", i + 1, i - 1))
        .collect();
    let found = figures(&model(&format!("model line [0] \"on\" [1] {states} sink [30000] end")));
    assert_close(&found["states"][2]["first_passage"]["steps"], 1.0 + 5.0 / 3.0, "second state");
    assert!(
        found["states"]
            .as_array()
            .unwrap()
            .iter()
            .all(|state| state["first_passage"]["steps"].is_f64())
    );
}

#[test]
fn the_text_report_says_never_and_always_only_of_what_is_so() {
    let folder = crate::support::Folder::new();
    let states: String =
        (0..1200).map(|i| format!("[{i}] \"on\" [{}] \"off\" [Exit] ", i + 1)).collect();
    let text =
        folder.write("m.tml", format!("model m {states} sink [1200] end")).out("analyze m.tml");
    assert!(!text.contains("never") && text.contains(">1.00e250"), "{text}");
    let nearly = r#"model m [A] ($ 1e-20 $) "skip" [Exit] "go" [B] [B] "stop" [Exit] end"#;
    let text = folder.write("m.tml", nearly).out("analyze m.tml --show events");
    assert!(!text.contains("100%") && text.contains(">99.9%"), "{text}");
}

#[test]
fn events_that_tie_all_get_their_figures_in_the_text_report() {
    let states: String = (0..120)
        .map(|i| format!("[{i}] ($ 1/{} $) \"stay\" [{i}] \"e{i}\" [{}] ", i + 2, i + 1))
        .collect();
    let text = crate::support::Folder::new()
        .write("m.tml", format!("model m {states} sink [120] end"))
        .out("analyze m.tml --show events");
    assert!(!text.contains(" -"), "{text}");
}

#[test]
fn the_effect_of_a_weight_keeps_its_digits_near_certainty() {
    let found = figures(&model(
        r#"($ normalize(1) $) model m [A] ($ 1e16 $) "work" [A] ($ 1 $) "stop" [Exit] end"#,
    ));
    assert_close(&found["sensitivity"][0]["length_by_weight"], 1e16, "work");
}
