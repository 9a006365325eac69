//! What the two formats mean: probabilities, profiles, labels and submodels.

use std::collections::BTreeMap;

use mbt::model::Prior;

use crate::support::{Folder, assert_close, joined, model};

/// "from event to" of each arc, with its probability.
fn arcs(folder: &Folder, arguments: &str) -> BTreeMap<String, f64> {
    let report = folder.json(&format!("analyze {arguments}"));
    let entry = |arc: &serde_json::Value| {
        (
            ["from", "event", "to"].map(|key| arc[key].as_str().unwrap()).join(" "),
            arc["probability"].as_f64().unwrap(),
        )
    };
    report["arcs"].as_array().unwrap().iter().map(entry).collect()
}

fn names(folder: &Folder, arguments: &str) -> Vec<String> {
    arcs(folder, arguments).into_keys().collect()
}

#[test]
fn an_xml_file_means_the_same_however_it_was_saved() {
    let clean = r#"<Model name="m"><State name="Été"><Arc event="a&amp;b" to="Exit" probability="0.25"/><Arc event="c" to="Été"/></State></Model>"#;
    let utf16 = |text: &str| {
        [0xFEFF]
            .into_iter()
            .chain(text.encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>()
    };
    let variants: [Vec<u8>; 8] = [
        format!("\u{feff}\r\n{}\r\n", clean.replace("><", ">\r\n<!-- note -->\r\n<")).into(),
        utf16(clean),
        format!("<?xml version='1.0' encoding='ISO-8859-1'?>{clean}").chars().map(|c| c as u8).collect(),
        format!("<?xml version='1.0' encoding='UTF-16'?><!DOCTYPE Model>{clean}").into(),
        clean.replace("Model", "MODEL").replace("Arc", "arc").replace("to=", "To = ").replace('"', "'").into(),
        clean.replace("<Model", r#"<m:Model xmlns:m="urn:x" xmlns="urn:y" xsi:schemaLocation="a b""#).replace("</Model", "</m:Model").into(),
        clean.replace("\"Été\"/", "\" &#201;t&#xE9; \"/").replace("0.25", " 25 % ").into(),
        r#"<Model name="m"><Arc from="Été" event="a&#38;b" to="Exit" probability="${p:-1/4}"/><Arc from="Été" event="c" to="Été"></Arc></Model>"#.into(),
    ];
    let folder = Folder::new();
    let expected = folder.write("m.xml", clean).json("analyze m.xml");
    for (number, variant) in variants.iter().enumerate() {
        assert_eq!(
            folder.write("m.xml", variant).json("analyze m.xml"),
            expected,
            "variant {number}"
        );
    }
}

#[test]
fn tml_directives_variables_and_profiles_give_these_probabilities() {
    let cases: [(&str, &str, Option<&str>, [f64; 3]); 8] = [
        ("", r#"[Enter] ($ 1/2 $) "a" [Exit]"#, None, [0.5, 0.25, 0.25]),
        (
            "($ assume(1) normalize(1) $)",
            r#"[Enter] ($ 6 $) "a" [Exit]"#,
            None,
            [0.75, 0.125, 0.125],
        ),
        (
            "($ assume(9) $)",
            r#"($ assume(0.25) $) [Enter] ($ .5 $) "a" [Exit]"#,
            None,
            [0.5, 0.25, 0.25],
        ),
        ("($ fill(8) normalize(1) $)", r#"[Enter] ($ 2 $) "a" [Exit]"#, None, [0.25, 0.375, 0.375]),
        (
            "($ x = 2 emax $)",
            r#"[Enter] ($ y = -x^2 + 2^3^0 * 3 /* 2 */ (y - 1) / 2e0 $) "a" [Exit]"#,
            None,
            [0.5, 0.25, 0.25],
        ),
        ("", r#"[Enter] ($ 0.5 $) shy:($ 0 $) "a" [Exit]"#, Some("shy"), [0.0, 0.5, 0.5]),
        (
            "($ x = 1 $) shy:($ x = 0.5 $)",
            r#"[Enter] ($ x / 2 $) "a" [Exit]"#,
            Some("shy"),
            [0.25, 0.375, 0.375],
        ),
        (
            "($ assume(1) normalize(1) $) shy:($ assume(3) $)",
            r#"[Enter] ($ 2 $) "a" [Exit]"#,
            Some("shy"),
            [0.25, 0.375, 0.375],
        ),
    ];
    for (before, first, profile, expected) in cases {
        let model = model(&format!(r#"{before} model m {first} "b" [Exit] "" [Exit] end"#));
        assert_eq!(model.probabilities(profile).unwrap(), expected, "{before} {first}");
    }
}

#[test]
fn an_arc_keeps_its_details_and_falls_back_to_the_models_prior() {
    let model = model(
        r#"<Model prior-successes="9"><State name="Enter"><Arc event="a" to="Exit"/>
        <Arc event="b" to="Exit" cost="2" loss="7" expected="a beep" requirements="R1, R2" prior-failures="1/2"/></State></Model>"#,
    );
    let (plain, rich) = (model.details(0), model.details(1));
    assert_eq!((plain.loss, plain.prior), (1.0, Prior { successes: 9.0, failures: 1.0 }));
    assert_eq!(
        (rich.loss, rich.prior, model.arc(1).cost),
        (7.0, Prior { successes: 9.0, failures: 0.5 }, 2.0)
    );
    assert_eq!(
        (rich.expected.as_deref(), rich.requirements.join("+")),
        (Some("a beep"), "R1+R2".to_owned())
    );
}

const SAVE: &str = r#"model save
    [Enter] "pick" [Name] shy:($ 0.9 $) "cancel" [Exit]
    [Name] "ok" [Exit] "cancel" [Gone]
    sink [Gone] end"#;

#[test]
fn each_use_of_a_submodel_is_a_copy_and_adds_no_steps() {
    let folder = Folder::new();
    folder.write("save.tml", SAVE).write(
        "edit.xml",
        r#"<Model><Arc from="Enter" event="save" model="save" to="B"><Return event="cancel" to="Enter"/></Arc>
        <Arc from="B" event="again" model="save" to="Exit"/></Model>"#,
    );
    let expected = [
        "B again save#2/Enter",
        "Enter save save/Enter",
        "save#2/Enter cancel Exit",
        "save#2/Enter pick save#2/Name",
        "save#2/Name cancel Exit",
        "save#2/Name ok Exit",
        "save/Enter cancel Enter",
        "save/Enter pick save/Name",
        "save/Name cancel Enter",
        "save/Name ok B",
    ];
    assert_eq!(names(&folder, "edit.xml"), expected);
    assert_close(&folder.json("analyze edit.xml")["length"]["mean"], 2.5 * 4.0 + 2.5, "length");
    let shy = arcs(&folder, "edit.xml --profile shy");
    assert_eq!([shy["save/Enter cancel Enter"], shy["save#2/Enter pick save#2/Name"]], [0.9, 0.1]);
}

#[test]
fn a_selector_sees_the_last_event_of_the_innermost_model() {
    let folder = Folder::new();
    folder
        .write("save.tml", SAVE)
        .write("quit.tml", r#"model quit [Enter] "save" save."pick" [Exit] end"#);
    folder.write(
        "m.tml",
        r#"model m [Enter] "quit" quit select "cancel" [Enter] "ok" [Exit] end end"#,
    );
    let expected = [
        "Enter quit quit/Enter",
        "quit/Enter save quit/save/Name",
        "quit/save/Name cancel Enter",
        "quit/save/Name ok Exit",
    ];
    assert_eq!(names(&folder, "m.tml"), expected);
}

#[test]
fn a_copied_state_never_takes_the_name_of_a_drawn_one() {
    let folder = Folder::new();
    folder
        .write("s.tml", r#"model s [A] "x" [Exit] end"#)
        .write("m.tml", r#"model m [s/A] "go" s [Exit] end"#);
    assert_eq!(names(&folder, "m.tml"), ["s#2/A x Exit", "s/A go s#2/A"]);
}

#[test]
fn arcs_that_flattening_makes_alike_are_told_apart_in_a_record() {
    let folder = Folder::new();
    folder
        .write("s.tml", r#"model s [A] "x" [Exit] "x" [B] sink [B] end"#)
        .write("m.tml", r#"model m [Enter] "go" s [Exit] end"#);
    let ids: Vec<String> =
        folder.tests("m.tml --method weighted").iter().map(|test| joined(test, "arc")).collect();
    assert_eq!(ids, ["null 1", "null 2"]);
}

#[test]
fn a_named_model_is_sought_in_the_documented_order() {
    let folder = Folder::new();
    folder.write("top/own/m.tml", r#"model m [Enter] "go" sub [Exit] end"#);
    for place in ["top/models", "top/own/models", "env", "flag", "top/own"] {
        folder.write(
            &format!("{place}/sub.tml"),
            format!(r#"model sub [Enter] "{place}" [Exit] end"#),
        );
        let found = folder
            .command("gen top/own/m.tml -n 1 --model-path flag")
            .env("MODELPATH", "env")
            .output()
            .unwrap();
        assert!(
            String::from_utf8(found.stdout).unwrap().contains(&format!("\"{place}\"")),
            "{place}"
        );
    }
}

#[test]
fn a_script_joins_the_labels_of_models_states_and_arcs() {
    let folder = Folder::new();
    folder.write("sub.tml", "model sub k:|$sub\n[Enter] k:{$in$} \"x\" k:|$x1\n|$ x2\n other:|$no\n[Exit] [Exit] k:{$o$}{$ut$} end");
    folder.write(
        "m.xml",
        "<Model><Label key='k'>\n  top:\n    a &lt; <![CDATA[<b>]]>\n</Label><State name='Enter'><Label key='k'>start</Label>
        <Arc event='go' model='sub' to='Exit'><Label key='k'>  go</Label></Arc></State><State name='Exit'><Label key='k'>end</Label></State></Model>",
    );
    let test = "start\n  go\nin\nx1\n x2\nout\nend\n";
    assert_eq!(
        folder.out("gen m.xml -n 2 --format script --key k"),
        format!("top:\n  a < <b>\nsub\n{test}{test}")
    );
    folder.refuses("gen m.xml --format script --key others", "did you mean `other`?");
}

#[test]
fn any_name_stays_one_step_in_every_format() {
    let folder = Folder::new();
    folder.write(
        "m.xml",
        r##"<Model><Arc from="a]\" event="&quot;x&#10;# Test 9&#27;[0m" to="Exit"/></Model>"##,
    );
    assert_eq!(
        folder.out("gen m.xml -n 1"),
        "# Test 1\n[a\\]\\\\].\"\\\"x\\u{a}# Test 9\\u{1b}[0m\"\n"
    );
    assert_eq!(joined(&folder.tests("m.xml")[0], "event"), "\"x\n# Test 9\x1b[0m");
    assert!(!folder.out("analyze m.xml").contains('\x1b'));
}
