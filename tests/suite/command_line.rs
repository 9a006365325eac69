//! What all commands share: exit codes, output files, pipes and flags.

use std::io::Read;
use std::process::Stdio;

use crate::support::Folder;

const ENDLESS: &str = r#"model endless [Enter] ($ 1e-12 $) "end" [Exit] "on" [Enter] end"#;

#[test]
fn a_failed_command_leaves_the_old_file_and_no_other() {
    let folder = Folder::new();
    folder.write("m.tml", ENDLESS).write("out.txt", "precious");
    folder.refuses("gen m.tml --max-steps 3e6 -o out.txt", "mbt analyze");
    folder.refuses("gen m.tml --max-steps 3e6", "--max-steps");
    assert_eq!(folder.read("out.txt"), "precious");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_walk_of_exactly_the_limit_is_allowed() {
    let folder = Folder::new();
    folder.write("m.tml", r#"model m [Enter] "a" [B] [B] "b" [Exit] end"#);
    assert_eq!(folder.tests("m.tml --max-steps 2").len(), 10);
    folder.refuses("gen m.tml --max-steps 1", "longer than 1");
}

#[test]
fn results_and_inputs_are_never_overwritten_by_accident() {
    let folder = Folder::with_examples();
    folder.out("gen models/door.xml -n 5000 -o r.jsonl");
    folder.out("gen models/door.xml -n 5000 -o r.jsonl");
    let results = folder.read("r.jsonl") + "{\"test\": 1, \"verdict\" : \"pa";
    folder.write("r.jsonl", &results).refuses("gen models/door.xml -o r.jsonl", "--force");
    assert_eq!(folder.read("r.jsonl"), results);
    folder.out("gen models/door.xml -o r.jsonl --force");
    assert_eq!(folder.read("r.jsonl").lines().count(), 11);
    folder.refuses("gen models/shop.xml --format text --force -o models/login.xml", "is an input");
}

#[test]
fn the_format_follows_the_flag_then_the_extension() {
    let folder = Folder::with_examples();
    folder.write("sub/keep", "").out("gen models/door.xml --seed 1 -o sub/a.JSONL");
    assert!(folder.read("sub/a.JSONL").starts_with(
        r#"{"format":"mbt-record","version":1,"seed":1,"input":"../models/door.xml""#
    ));
    folder.out("gen models/door.xml --format text -o b.jsonl");
    assert!(folder.read("b.jsonl").starts_with("# Test 1\n"));
    folder.out("analyze models/door.xml -o c.json");
    assert!(folder.read("c.json").starts_with(r#"{"model":"door""#));
    folder.refuses("analyze models/door.xml -o d.jsonl", "--format");
}

#[test]
fn a_closed_pipe_ends_an_endless_run_quietly() {
    let folder = Folder::with_examples();
    let mut command = folder.command("gen models/phone.xml -n 1e15 --seed 1");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut vec![0; 1 << 22]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    Folder::with_examples()
        .refuses("gen models/phone.xml -o /dev/full", "cannot write `/dev/full`");
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_behind_dev_stdout_is_added_to_and_not_replaced() {
    let folder = Folder::with_examples();
    let log = std::fs::File::options()
        .append(true)
        .open(folder.write("log", "earlier\n").path().join("log"));
    folder
        .command("gen models/door.xml --seed 1 -o /dev/stdout")
        .stdout(log.unwrap())
        .status()
        .unwrap();
    assert!(folder.read("log").starts_with("earlier\n# Test 1\n"));
}

#[test]
fn standard_input_is_read_in_either_format() {
    let folder = Folder::with_examples();
    for name in ["models/door.xml", "models/payment.tml"] {
        let file = std::fs::File::open(folder.path().join(name)).unwrap();
        let piped = folder.command("gen - --seed 1").stdin(file).output().unwrap();
        assert_eq!(piped.stdout, folder.out(&format!("gen {name} --seed 1")).as_bytes());
    }
}

#[test]
fn timings_end_standard_error() {
    let err = Folder::with_examples().run("gen models/phone.xml --method coverage --timings").err;
    let timings: serde_json::Value = serde_json::from_str(err.lines().last().unwrap()).unwrap();
    assert!(
        ["read", "compute", "write"]
            .iter()
            .all(|phase| timings[phase].as_f64().is_some_and(|seconds| seconds >= 0.0))
    );
}

#[test]
fn flags_that_make_no_sense_are_refused() {
    let folder = Folder::with_examples();
    let cases = [
        ("gen missing.xml", "cannot read `missing.xml`"),
        ("check missing.xml", "cannot read `missing.xml`"),
        ("gen models/phone.xml --shard 1/2", "needs --seed"),
        ("gen models/phone.xml --seed 1 --shard 0/2", "from 1 to N"),
        ("gen models/phone.xml -n 5 --only 6", "-n makes only 5"),
        ("gen models/phone.xml --method coverage --only 99", "test 99, which does not exist"),
        ("gen tgl/phones.tgl --seed 1 -n 2 --only 4", "-n makes only 2"),
        ("gen models/phone.xml --mass 0.5", "--method weighted"),
        ("gen models/phone.xml --method weighted --mass 90", "at most 1"),
        ("gen models/phone.xml --format script", "needs --key"),
        ("gen models/phone.xml -o nowhere/out.txt", "cannot write"),
        ("gen tgl/phones.tgl --method coverage", "apply to a model"),
        ("gen tgl/phones.tgl --profile helpdsk", "did you mean `helpdesk`?"),
        ("analyze models/shop.xml --profile buyers", "did you mean `buyer`?"),
    ];
    cases.into_iter().for_each(|(arguments, words)| folder.refuses(arguments, words));
}

#[test]
fn the_report_holds_only_the_parts_and_figures_asked_for() {
    let report = Folder::with_examples().json("analyze models/door.xml --means --show states");
    assert!(report.get("arcs").is_none() && report["states"][0]["occurs"].is_null());
    assert!(
        report["states"][0]["visits"]["mean"].is_f64() && report["length"]["variance"].is_f64()
    );
}

#[test]
fn the_text_report_stays_short_and_narrow() {
    let name = |i: usize| format!("{} {i}", "A state with a long name".repeat(3));
    let states: String = (0..3000)
        .map(|i| format!("[{}] \"event {i}\" [{}] \"quit\" [Exit] ", name(i), name((i + 1) % 3000)))
        .collect();
    let text = Folder::new().write("m.tml", format!("model m {states} end")).out("analyze m.tml");
    assert!(
        text.lines().count() < 120 && text.lines().all(|line| line.chars().count() <= 100),
        "{text}"
    );
}

#[test]
fn a_closed_pipe_does_not_turn_a_no_into_a_yes() {
    let folder = Folder::with_examples();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status =
        folder.write("m.xml", "<Model/>").command("check m.xml").stderr(writer).status().unwrap();
    assert_eq!(status.code(), Some(1));
}

#[test]
fn a_missing_file_does_not_hide_the_problems_of_the_others() {
    let outcome = Folder::new().write("m.xml", "<Model/>").run("check gone.xml m.xml");
    assert!(
        outcome.status == 2 && outcome.err.contains("no arcs") && outcome.err.contains("gone.xml"),
        "{}",
        outcome.err
    );
}
