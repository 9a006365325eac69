//! Faulty models get every problem at once, each with its place, and never a panic.

use std::path::Path;

use mbt::load;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::support::{Folder, ROOT};

/// Each problem as "severity line:column message; remedy".
fn problems(folder: &Folder, file: &str) -> Vec<String> {
    let outcome = folder.run(&format!("check {file} --format json"));
    let found: serde_json::Value = serde_json::from_str(&outcome.out).unwrap();
    assert_eq!(outcome.status, i32::from(found["errors"] != 0));
    let line = |d: &serde_json::Value| {
        format!("{} {}:{} {}; {}", d["severity"], d["line"], d["column"], d["message"], d["remedy"])
            .replace('"', "")
    };
    found["diagnostics"].as_array().unwrap().iter().map(line).collect()
}

/// The text must have one problem, at its `»`, with these words.
#[track_caller]
fn assert_problem(folder: &Folder, marked: &str, words: &str) {
    let column = marked.chars().position(|c| c == '»').unwrap() + 1;
    let found = problems(
        folder.write("m.xml", marked.replace('»', "")).write("m.tml", marked.replace('»', "")),
        if marked.contains("<Model") { "m.xml" } else { "m.tml" },
    );
    assert!(
        matches!(&found[..], [one] if one.contains(&format!(" 1:{column} ")) && one.contains(words)),
        "{marked}\n{found:#?}"
    );
}

#[test]
fn each_fault_in_xml_gives_one_message_at_its_place() {
    let in_enter = [
        (r#"<Arc event="b" to="»Exti"/>"#, "did you mean `Exit`?"),
        (r#"<Arc event="b" to="Exit" »probabilty="1"/>"#, "did you mean `probability`?"),
        (r#"<Arc event="b" to="Exit" weight="»NaN"/>"#, "`NaN` is not a number"),
        (r#"<Arc event="b" to="Exit" probability="»0,5"/>"#, "decimal point"),
        (r#"»<Arc event="b" to="Exit" probability="50"/>"#, "not between 0 and 1"),
        (r#"»<Arc event="b" to="Exit" weight="-2"/>"#, "-2 is negative"),
        (r#"»<Arc event="b" to="Exit" cost="-1"/>"#, "-1 is negative"),
        (r#"»<Arc event="b" to="Exit" prior-failures="0"/>"#, "Beta prior"),
        (r#"<Arc event="b" to="Exit" probability="0.1" weight="»1"/>"#, "both"),
        (r#"<Arc event="b" to="Exit" »To="Exit"/>"#, "twice"),
        (r#"»<Arc event="a" to="Exit"/>"#, "already has an arc"),
        (r#"»<Arc to="Exit"/>"#, "no `event`"),
        (r#"»<Ark event="b" to="Exit"/>"#, "did you mean `Arc`?"),
        (r#"»Arc event="b" to="Exit"/>"#, "not part of any tag"),
        (r#"<Arc event=»b to="Exit"/>"#, "malformed"),
        (r#"<Arc event="»b & c" to="Exit"/>"#, "&amp;"),
        (r#"<Arc event="b" to="Exit" from="»B"/>"#, "stands in the state"),
        (r#"<Arc event="b" to="Exit" model="»m"/>"#, "m → m"),
        (r#"<Arc event="b" to="Exit" model="»nowhere"/>"#, "--model-path"),
        (r#"<Arc event="b" to="Exit">»<Return event="x" to="Exit"/></Arc>"#, "no submodel"),
        (r#"<Arc event="b" to="Exit">»<Profile name="p"/></Arc>"#, "changes nothing"),
        (r#"<Arc event="b" to="B"/></State><State name="»B">"#, "has no arcs"),
        (r#"</State><State name="»A">"#, "declared twice"),
        (r#"</State><State name="Exit">»<Arc event="b" to="A"/>"#, "leaves the sink"),
        (
            r#"</State><State name="»I"><Arc event="b" to="J"/></State><State name="J"><Arc event="c" to="Exit"/>"#,
            "`I` and `J` cannot be reached",
        ),
    ];
    let folder = Folder::new();
    for (body, words) in in_enter {
        assert_problem(
            &folder,
            &format!(r#"<Model><State name="A"><Arc event="a" to="Exit"/>{body}</State></Model>"#),
            words,
        );
    }
    assert_problem(&folder, "»<Model/>", "no arcs");
    assert_problem(&folder, r#"<Model>»<State name="A">"#, "never closed");
    assert_problem(
        &folder,
        r#"<Model source="»Strat"><Arc from="Start" event="a" to="Exit"/></Model>"#,
        "did you mean `Start`?",
    );
    assert_problem(
        &folder,
        r#"<Model><Arc from="A" event="a" to="Exit"/></Model>»<Model/>"#,
        "after the end",
    );
}

#[test]
fn each_fault_in_tml_gives_one_message_at_its_place() {
    let faults = [
        (r#"»[A] ($ 0.7 $) "a" [Exit] ($ 0.7 $) "b" [Exit]"#, "add up to 1.4, not 1"),
        (r#"»[A] ($ 0.5 $) "a" [Exit] ($ 0.49 $) "b" [Exit]"#, "add up to 0.99, and are rescaled"),
        (
            r#"»[A] p:($ 1 $) "a" [Exit] "b" [Exit]"#,
            "under the profile `p` add up to 1, which leaves nothing",
        ),
        (r#"»[A] ($ 0 $) "a" [Exit]"#, "every arc"),
        (
            r#"[A] "a" [Exit] "b" [B] [B] "c" [T] »[T] "d" [U] [U] "e" [T]"#,
            "a test that reaches `T` and `U` can never end",
        ),
        (r#"»[A] "a" [A] p:($ 0 $) "b" [Exit]"#, "under the profile `p`, a test that reaches `A`"),
        (r#"($ normalize(1) $) »[A] ($ 2 $) "a" [Exit] "b" [Exit]"#, "assume(1)"),
        (r#"($ rate = 1 $) [A] ($ »rat $) "a" [Exit]"#, "did you mean `rate`?"),
        (r#"[A] ($ »1/0 $) "a" [Exit]"#, "no finite value"),
        (r#"[A] ($ 1 »1 $) "a" [Exit]"#, "already has a value"),
        (r#"[A] ($ »emax $) "a" [Exit]"#, "directive"),
        (r#"($ »1 $) [A] "a" [Exit]"#, "belongs to no arc"),
        (r#"[A] "a" »"b" [Exit]"#, "expected a target"),
        (r#"[A] »"a [Exit]"#, "never closed"),
        (r#"[A] "a" [Exit] »/* note"#, "never closed"),
        (r#"[A] "a" sub select »"okay" [Exit] default [Exit] end"#, "never ends with `okay`"),
        (r#"[A] "a" »sub select "ok" [Exit] end"#, "ends with `no`"),
        (r#"[A] "a" sub.»"ok" [Exit]"#, "ends the submodel"),
    ];
    let folder = Folder::new();
    folder.write("sub.tml", r#"model sub [Enter] "ok" [Exit] "no" [Exit] end"#);
    for (body, words) in faults {
        assert_problem(&folder, &format!("model m {body} end"), words);
    }
    let deep = folder.write("deep.tml", format!("($ {} $) model m end", "(-".repeat(100_000)));
    deep.refuses("gen deep.tml", "levels deep");
}

#[test]
fn all_problems_come_at_once_from_every_file_and_only_once() {
    let folder = Folder::new();
    folder.write("sub.tml", "model sub\n[Enter] \"x\" [Exit] \"y\" [T]\n[T] \"z\" [T] end").write(
        "m.xml",
        r#"<Model><State name="Enter">
        <Arc event="a" to="Exit" model="sub" cost="-1"/>
        <Arc event="b" to="Exit" model="sub" wieght="2"/>
        <Arc event="c" to="Exot"/></State></Model>"#,
    );
    let err = folder.run("gen m.xml").err;
    let places: Vec<&str> = err
        .lines()
        .filter_map(|line| line.split_once(": error: "))
        .map(|(place, _)| place)
        .collect();
    assert_eq!(places, ["m.xml:2:9", "m.xml:3:46", "m.xml:4:28", "sub.tml:3:1"], "{err}");
}

#[test]
fn submodels_that_explode_or_nest_too_deep_are_refused_unflattened() {
    let folder = Folder::new();
    folder.write("m0.tml", r#"model m0 [Enter] "a" [Exit] end"#);
    for level in 1..=201 {
        folder.write(
            &format!("m{level}.tml"),
            format!(r#"model m{level} [Enter] "a" m{0} [B] [B] "b" m{0} [Exit] end"#, level - 1),
        );
    }
    folder.refuses("gen m100.tml", "--max-states");
    folder.refuses("gen m201.tml", "--max-depth");
    assert_eq!(folder.json("analyze m10.tml --show summary")["length"]["mean"], 3.0 * 1024.0 - 2.0);
}

#[test]
fn damaged_files_are_loaded_or_refused_but_never_panic() {
    let mut rng = Pcg64::seed_from_u64(1);
    let mut refused = 0;
    for name in
        ["models/phone.xml", "models/checkout.xml", "models/payment.tml", "tgl/shoppers.tgl"]
    {
        let path = Path::new(ROOT).join(name);
        let whole = std::fs::read(&path).unwrap();
        for _ in 0..1000 {
            let mut damaged = whole.clone();
            for _ in 0..rng.random_range(1..4) {
                let [at, from] = [(); 2].map(|()| rng.random_range(0..damaged.len() - 40));
                let patch = match rng.random_range(0..3) {
                    0 => whole[from % (whole.len() - 40)..][..rng.random_range(0..40)].to_vec(),
                    1 => ["é", "\r", "&", "${", "<", "\"", "0", "\\"][from % 8].into(),
                    _ => vec![rng.random()],
                };
                damaged.splice(at..at + rng.random_range(0..8), patch);
            }
            if let Err(load::Error::Invalid(found)) =
                load::bytes(&path, damaged, &load::Options::default())
            {
                assert!(found.errors() > 0 && mbt::report::diagnostics(&found).contains("error"));
                refused += 1;
            }
        }
    }
    assert!(refused > 2000);
}
