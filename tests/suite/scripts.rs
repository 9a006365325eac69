//! TGL's elements.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{Folder, assert_share, joined};

/// A folder with `s.tgl`, and for each word a model that takes its letters as events.
fn script(words: &[&str], body: &str) -> Folder {
    let folder = Folder::with_examples();
    for word in words {
        let states: String = word
            .chars()
            .enumerate()
            .map(|(i, event)| format!("[{i}] \"{event}\" [{}] ", i + 1))
            .collect();
        folder.write(
            &format!("{word}.tml"),
            format!("model {word} {states} sink [{}] end", word.len()),
        );
    }
    folder.write("s.tgl", format!(r#"<TestGenerator seed="1">{body}</TestGenerator>"#));
    folder
}

#[track_caller]
fn assert_words(folder: &Folder, chances: &[(&str, f64)]) {
    let tests = folder.tests("s.tgl");
    let mut counts = BTreeMap::new();
    tests
        .iter()
        .for_each(|test| *counts.entry(joined(test, "event").replace(' ', "")).or_insert(0) += 1);
    assert_eq!(counts.len(), chances.len(), "{counts:?}");
    chances.iter().for_each(|&(word, chance)| assert_share(counts[word], tests.len(), chance));
}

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
        ("<Tangle/>", "holds no tests"),
        (&deep, "--max-depth"),
    ];
    for (body, words) in faults {
        script(&[], body).refuses("gen s.tgl", words);
    }
}
