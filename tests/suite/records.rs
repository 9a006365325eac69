//! Saved tests: what is written is read back, and what people write is read as they mean it.

use crate::interleaving::random_script;
use crate::support::{Folder, joined, script};

#[test]
fn any_suite_goes_through_every_format_and_back() {
    let mut compared = 0;
    for seed in 0..25 {
        let folder = random_script(seed, true);
        if folder.run("gen s.tgl -o a.jsonl").status == 0 {
            folder.out("gen a.jsonl -o b.xml");
            folder.out("gen b.xml -o c.jsonl");
            assert_eq!(folder.read("c.jsonl"), folder.read("a.jsonl"));
            let steps = |text: String| {
                text.lines()
                    .filter(|line| !line.starts_with("# Prob"))
                    .collect::<Vec<_>>()
                    .join("\n")
            };
            let text = folder.out("gen s.tgl");
            let model = if text.contains("# Model") {
                ""
            } else if text.contains("[Closed]") {
                "--model models/door.xml"
            } else {
                "--model models/phone.xml"
            };
            assert_eq!(
                steps(folder.write("d.txt", &text).out(&format!("gen d.txt {model}"))),
                steps(text)
            );
            compared += 1;
        }
    }
    assert!(compared > 15);
}

#[test]
fn partners_in_names_and_odd_characters_survive_the_way_back() {
    let folder = Folder::with_examples();
    folder.out("gen tgl/switch.tgl --seed 1 -o s.txt");
    let events = |arguments: &str| joined(&folder.tests(arguments)[0], "event");
    assert_eq!(events("s.txt --model models/subscriber.xml"), events("tgl/switch.tgl --seed 1"));

    folder.write(
        "m.xml",
        r##"<Model><Arc from="a]\" event="&lt;$${x}&quot;&#10;&#9;é" to="Exit"/></Model>"##,
    );
    for file in ["r.jsonl", "r.xml", "r.txt"] {
        folder.out(&format!("gen m.xml -n 1 -o {file}"));
        assert_eq!(events(&format!("{file} --model m.xml")), "<${x}\"\n\té", "{file}");
    }
}

#[test]
fn a_record_keeps_its_numbers_and_finds_its_model_from_anywhere() {
    let folder = Folder::with_examples();
    folder
        .write("out/keep", "")
        .out("gen models/phone.xml --seed 1 -n 20 --shard 2/3 --profile helpdesk -o out/r.jsonl");
    let (header, tests) = folder.record("out/r.jsonl --only 5,11");
    assert_eq!(tests, folder.tests("models/phone.xml --seed 1 --profile helpdesk --only 5,11"));
    assert_eq!(
        [&header["input"], &header["profile"], &header["options"]["shard"]],
        ["models/phone.xml", "helpdesk", "2/3"]
    );
    assert_eq!(folder.tests("out/r.jsonl -n 3").len(), 3);
    folder.refuses("gen out/r.jsonl --only 3", "test 3, which does not exist");

    std::fs::rename(folder.path().join("models/phone.xml"), folder.path().join("moved.xml"))
        .unwrap();
    folder.refuses("gen out/r.jsonl", "--model");
    assert_eq!(folder.tests("out/r.jsonl --model moved.xml").len(), 7);
    folder.write("moved.xml", folder.read("moved.xml").replace("incoming call", "ring"));
    folder.refuses("gen out/r.jsonl --model moved.xml", "no event `incoming call`");
}

#[test]
fn results_are_read_with_unknown_keys_repeats_and_a_torn_end_but_no_other_damage() {
    let folder = Folder::with_examples();
    let header = r#"{"format":"mbt-record","version":1,"input":"models/door.xml","run":"x"}"#;
    let test = |number| {
        format!(
            r#"{{"test":{number},"verdict":"pass","steps":[{{"from":"Closed","event":"leave","to":"Gone","new":1}}]}}"#
        )
    };
    let write = |lines: &[&str]| folder.write("r.jsonl", lines.join("\r\n"));
    let outcome = write(&[header, &test(2), "", &test(1), header, &test(2), &test(3)[..30]])
        .run("gen r.jsonl");
    assert_eq!((outcome.status, outcome.out.matches("# Test").count()), (0, 2));
    assert!(outcome.err.contains("torn"), "{}", outcome.err);
    write(&[header, &test(1)[..30], &test(2)])
        .refuses("gen r.jsonl", "r.jsonl:2:30: error: this line is damaged");
    write(&[&header.replace(":1", ":2"), &test(1)]).refuses("gen r.jsonl", "later mbt");
    write(&[header, &test(1), &header.replace("\"run\":\"x\"", "\"seed\":5")])
        .refuses("gen r.jsonl", "another suite");
    write(&[&test(1)]).refuses("gen r.jsonl", "not the header");
}

#[test]
fn text_by_hand_is_one_event_a_line() {
    let folder = Folder::with_examples();
    let spellings = [
        "# Model: door\nopen\nleave\n\n\nleave\n",
        "\u{feff}# model: door\r\n# Test the door\r\n  open \r\n# note\r\n\"leave\"\r\n\r\n[Closed] . \"leave\" [Gone]",
        "# Model: door\r# Test 1: in and out\ropen\r\rleave\r# TEST 2\rleave",
    ];
    for text in spellings {
        let tests = folder.write("t.txt", text).tests("t.txt");
        assert_eq!(
            tests.iter().map(|test| joined(test, "event")).collect::<Vec<_>>(),
            ["open leave", "leave"],
            "{text}"
        );
    }
    folder.write("t.txt", "open\nleave").refuses("gen t.txt", "# Model: NAME");
    folder
        .write("t.txt", "open\nleav")
        .refuses("gen t.txt --model models/door.xml", "did you mean `leave`?");
    folder
        .write("t.txt", "open\n\nleave")
        .refuses("gen t.txt --model models/door.xml", "t.txt:1:1: error: the test stops in `Open`");
}

#[test]
fn a_saved_combined_test_takes_one_channel_and_keeps_its_trajectories_apart() {
    let folder = script(
        &["s", "r", "x"],
        r#"<Repeat num="2"><Tangle><Sync send="s" receive="r"/><GenTest model="s"/><GenTest model="r"/></Tangle></Repeat>"#,
    );
    folder.out("gen s.tgl -o pair.jsonl");
    let outer = |sync: &str| {
        format!(
            r#"<TestGenerator><Repeat num="50"><Tangle>{sync}<GenTest model="x"/><Record file="pair.jsonl" only="2"/></Tangle></Repeat></TestGenerator>"#
        )
    };
    for test in folder.write("outer.tgl", outer("")).tests("outer.tgl") {
        let found = ["event", "trajectory", "channel", "partner"].map(|key| joined(&test, key));
        assert!(
            found == ["x s r", "1 2 3", "1 2 2", "null 3 2"]
                || found == ["s r x", "2 3 1", "2 2 1", "3 2 null"],
            "{found:?}"
        );
    }
    folder
        .write("outer.tgl", outer(r#"<Sync all="s"/>"#))
        .refuses("gen outer.tgl", "has its order fixed");
}

#[test]
fn a_rewritten_record_does_not_misstate_where_its_tests_came_from() {
    let folder = Folder::with_examples();
    let shards = [1, 2].map(|shard| {
        folder.out(&format!("gen models/door.xml --seed 1 --shard {shard}/2 --format jsonl"))
    });
    let (header, tests) = folder.write("joined.jsonl", shards.concat()).record("joined.jsonl");
    assert_eq!((header, tests), folder.record("models/door.xml --seed 1"));
    folder.write("models/door.xml", folder.read("models/door.xml").replace("0.8", "0.1"));
    assert!(folder.run("check joined.jsonl").err.contains("has changed since"));
}

#[test]
fn verdicts_are_guarded_in_xml_too_and_never_left_behind_in_silence() {
    let folder = Folder::with_examples();
    let results = folder
        .out("gen models/door.xml --format xml")
        .replace(r#"test="2""#, r#"test="2" verdict="fail""#);
    folder.write("r.xml", results).refuses("gen models/door.xml -o r.xml", "--force");
    assert!(folder.run("gen r.xml").err.contains("verdicts stay in the input"));
}

#[test]
fn a_line_torn_inside_a_character_costs_only_that_line() {
    let folder = Folder::with_examples();
    let torn = [
        folder.out("gen models/door.xml --format jsonl").as_bytes(),
        b"{\"test\":11,\"message\":\"\xC3",
    ]
    .concat();
    assert_eq!(folder.write("r.jsonl", torn).tests("r.jsonl").len(), 10);
}

#[test]
fn text_that_cannot_mean_what_it_says_is_refused() {
    let folder = Folder::with_examples();
    for (text, words) in [
        ("\"leave\" with 7", "partner does not take part"),
        ("# Test 1\nleave\n# Test 1\nleave", "already a test 1"),
        ("", "no tests"),
    ] {
        folder.write("t.txt", text).refuses("gen t.txt --model models/door.xml", words);
    }
}
