//! TGL's elements.

use serde_json::Value;

use crate::support::{assert_words, joined, script};

#[test]
fn a_tangle_picks_among_its_busy_channels_uniformly() {
    let body =
        r#"<Repeat num="4000"><Tangle><GenTest model="ab"/><GenTest model="x"/></Tangle></Repeat>"#;
    assert_words(&script(&["ab", "x"], body), &[("xab", 0.5), ("axb", 0.25), ("abx", 0.25)]);
}

#[test]
fn a_nested_tangle_takes_one_channel() {
    let body = r#"<Repeat num="4000"><Tangle><Tangle><GenTest model="a" num="2"/></Tangle><GenTest model="x"/></Tangle></Repeat>"#;
    assert_words(&script(&["a", "x"], body), &[("xaa", 0.5), ("axa", 0.25), ("aax", 0.25)]);
}

#[test]
fn ranges_and_random_choices_are_drawn_afresh_each_time() {
    let body = r#"<Repeat num="6000"><Tangle channels="1"><Random>
        <GenTest model="a" num="[1-3]" weight="3"/><GenTest model="x"/><GenTest model="ab" weight="0"/>
    </Random></Tangle></Repeat>"#;
    assert_words(
        &script(&["a", "x", "ab"], body),
        &[("a", 0.25), ("aa", 0.25), ("aaa", 0.25), ("x", 0.25)],
    );
}

#[test]
fn a_sequence_keeps_order_and_a_shuffle_draws_any() {
    let body = r#"<Repeat num="6000"><Sequence><Shuffle>
        <GenTest model="a" num="2"/><Test model="xy"><Step event="x"/><Step event="y"/></Test><GenTest model="c" method="coverage"/>
    </Shuffle></Sequence></Repeat>"#;
    let orders = [
        "aaXc", "aacX", "aXac", "acaX", "aXca", "acXa", "Xaac", "caaX", "Xaca", "caXa", "Xcaa",
        "cXaa",
    ];
    let orders = orders.map(|order| order.replace('X', "xy"));
    let chances: Vec<_> = orders.iter().map(|order| (order.as_str(), 1.0 / 12.0)).collect();
    assert_words(&script(&["a", "xy", "c"], body), &chances);
}

#[test]
fn a_closure_starts_a_test_before_a_step_by_chance_or_when_none_runs() {
    let body = r#"<Repeat num="6000"><Closure arrival="0.4"><GenTest model="abc"/><GenTest model="x"/></Closure></Repeat>"#;
    let (early, late) = (0.4 * 0.5, (0.4 * 0.5 + 0.6 * 0.4) * 0.5);
    assert_words(
        &script(&["abc", "x"], body),
        &[("axbc", early), ("abxc", late), ("abcx", 1.0 - early - late)],
    );
}

#[test]
fn a_test_by_hand_is_followed_through_events_with_several_targets() {
    let run = |steps: &str| {
        let folder = script(&[], &format!(r#"<Test model="m">{steps}</Test>"#));
        folder.write("m.tml", r#"model m [Enter] "a" [B] "a" [C] [B] "b" [Exit] "z" [Exit] [C] "c" [Exit] "z" [Exit] end"#);
        folder
    };
    let tests = run(r#"<Step event="a"/><Step event="c"/>"#).tests("s.tgl");
    assert_eq!(
        (joined(&tests[0], "to").as_str(), tests[0]["method"].as_str()),
        ("C Exit", Some("manual"))
    );
    assert_eq!(
        joined(&run(r#"<Step event="a" to="B"/><Step event="z"/>"#).tests("s.tgl")[0], "to"),
        "B Exit"
    );
    run(r#"<Step event="a"/><Step event="z"/>"#).refuses("gen s.tgl", "in several ways");
    run(r#"<Step event="a"/>"#).refuses("gen s.tgl", "not a sink");
    run("").refuses("gen s.tgl", "not a sink");
    run(r#"<Step event="b"/>"#).refuses("gen s.tgl", "no event `b` in the state `Enter`");
    run(r#"<Step event="a"/><Step event="b"/><Step event="b"/>"#)
        .refuses("gen s.tgl", "already ended");
}

#[test]
fn a_script_that_makes_no_progress_ends_with_its_reason() {
    let nearly_never =
        r#"<Random><GenTest model="a" weight="1e-30"/><GenTest model="a" num="0"/></Random>"#;
    let nested = format!(
        r#"<Repeat num="1e18"><Tangle><Repeat num="1000">{nearly_never}</Repeat></Tangle></Repeat>"#
    );
    script(&["a"], &nested).refuses("gen s.tgl --max-steps 1e6", "yield no test");
    let shuffled = r#"<Shuffle><Repeat num="1e18"><GenTest model="a"/></Repeat></Shuffle>"#;
    script(&["a"], shuffled).refuses("gen s.tgl --max-tests 1000", "--max-tests");
    let unheard = r#"<Tangle channels="1" stranded="end"><Sync send="x" receive="y" link="l"/><Sync send="y" receive="a" over="l"/>
        <GenTest model="a" num="1e18"/><GenTest model="xy"/></Tangle>"#;
    script(&["a", "xy"], unheard).refuses("gen s.tgl --max-channels 1000", "in a row end stranded");
}

#[test]
fn a_summary_tells_a_suite_from_what_was_written_of_it() {
    let err =
        script(&[], r#"<GenTest model="phone" method="coverage"/>"#).run("gen s.tgl -n 1").err;
    assert!(err.contains("a suite of 5 tests") && err.contains("wrote 1 test "), "{err}");
}

#[test]
fn every_method_gives_in_a_script_what_it_gives_by_flags() {
    let cases = [
        (r#"method="coverage""#, "--method coverage"),
        (r#"method="weighted" by="cost" num="7""#, "--method weighted --by cost -n 7"),
        (
            r#"method="Weighted" mass="90%" profile="helpdesk""#,
            "--method weighted --mass 0.9 --profile helpdesk",
        ),
    ];
    for (attributes, flags) in cases {
        let folder = script(&[], &format!(r#"<GenTest model="phone" {attributes}/>"#));
        assert_eq!(folder.tests("s.tgl"), folder.tests(&format!("models/phone.xml {flags}")));
    }
}

#[test]
fn shards_add_up_to_the_whole() {
    let folder = script(
        &[],
        r#"<Repeat num="9"><GenTest model="door" num="[0-4]"/><Tangle><GenTest model="phone" num="[0-3]"/></Tangle></Repeat>"#,
    );
    let whole = folder.tests("s.tgl");
    for shards in [1, 3, 50] {
        let mut parts: Vec<Value> = (1..=shards)
            .flat_map(|shard| folder.tests(&format!("s.tgl --shard {shard}/{shards}")))
            .collect();
        parts.sort_by_key(|test| test["test"].as_u64());
        assert_eq!(parts, whole);
    }
    assert_eq!(folder.tests("s.tgl -n 5"), whole[..5]);
}

#[test]
fn huge_counts_stream_and_nothing_repeated_is_nothing() {
    let body = r#"<Repeat num="1e18"><GenTest model="a" num="0"/></Repeat><Repeat num="1e18"><GenTest model="a" num="1e18"/></Repeat>"#;
    assert_eq!(script(&["a"], body).tests("s.tgl -n 3").len(), 3);
    let shuffled =
        r#"<Shuffle><GenTest model="a" num="1e18"/><GenTest model="door" num="1e18"/></Shuffle>"#;
    assert_eq!(script(&["a"], shuffled).tests("s.tgl -n 3").len(), 3);
    script(&["a"], r#"<Tangle><GenTest model="a" num="1e18"/></Tangle>"#)
        .refuses("gen s.tgl --max-channels 1000", "--max-channels");
}

#[test]
fn parameters_take_their_values_from_the_command_line() {
    let folder = script(&["a"], r#"<GenTest model="a" num="${users:-2}"/>"#);
    assert_eq!([folder.tests("s.tgl").len(), folder.tests("s.tgl -D users=5").len()], [2, 5]);
    folder.refuses("gen s.tgl -D user=5", "did you mean `users`?");
}

#[test]
fn faults_in_a_script_are_named() {
    let deep = format!("{}{}", r#"<Repeat num="1">"#.repeat(50_000), "</Repeat>".repeat(50_000));
    let faults = [
        (r#"<GenTest model="phome"/>"#, "did you mean `phone`?"),
        ("<Tangel/>", "did you mean `Tangle`?"),
        (r#"<GenTest model="phone" num="[9-3]"/>"#, "smaller end"),
        (r#"<GenTest model="phone" num="${n}"/>"#, "-D n=VALUE"),
        (r#"<GenTest model="phone" profile="helpdsk"/>"#, "did you mean `helpdesk`?"),
        (r#"<GenTest model="phone" weight="2"/>"#, "a weight means nothing"),
        (r#"<GenTest model="phone" mass="0.5"/>"#, "only to ranked tests"),
        (r#"<Tangle channels="[0-2]"><GenTest model="phone"/></Tangle>"#, "0 channels"),
        (r#"<Random><GenTest model="phone" weight="0"/></Random>"#, "add up to 0"),
        (r#"<Repeat><GenTest model="phone"/></Repeat>"#, "has no `num`"),
        (r#"<Closure arrival="2"><GenTest model="phone"/></Closure>"#, "from 0 to 1"),
        (r#"<Record file="gone.jsonl"/>"#, "cannot read"),
        (r#"<Record file="models/door.xml"/>"#, "holds no saved tests"),
        ("<Tangle/>", "holds no tests"),
        (&deep, "--max-depth"),
    ];
    for (body, words) in faults {
        script(&[], body).refuses("gen s.tgl", words);
    }
}
