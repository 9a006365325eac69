//! Pairs, links, barriers and deadlocks, on cases small enough to work out by hand.

use crate::support::{assert_share, assert_words, joined, script};

fn repeated(body: &str) -> String {
    format!(r#"<Repeat num="5000">{body}</Repeat>"#)
}

#[test]
fn a_sender_picks_uniformly_among_the_other_receivers() {
    let body = r#"<Tangle stranded="end"><Sync send="s" receive="r"/><GenTest model="s"/><GenTest model="r" num="3"/></Tangle>"#;
    let tests = script(&["s", "r"], &repeated(body)).tests("s.tgl");
    for receiver in 2..=4 {
        let picked: Vec<_> = tests
            .iter()
            .filter(|test| joined(test, "trajectory") == format!("1 {receiver}"))
            .collect();
        assert_share(picked.len(), tests.len(), 1.0 / 3.0);
        assert_eq!(joined(picked[0], "partner"), format!("{receiver} 1"));
        assert_eq!(picked[0]["stranded"].as_array().unwrap().len(), 2);
    }
}

#[test]
fn waiting_leaves_the_odds_of_the_moves_as_passing_turns_would() {
    // x and y come first in proportion to their chances, however small, and y shares its channel.
    for (x, y) in [(0.3, 0.2), (0.03, 0.02), (3e-12, 2e-12)] {
        let body = r#"<Tangle stranded="end"><Sync send="s" receive="r" over="l"/><Sync send="t" receive="r" link="l"/>
            <GenTest model="mx"/><Tangle><GenTest model="my"/><GenTest model="r"/></Tangle><GenTest model="st" num="0"/></Tangle>"#;
        let folder = script(&["st", "r"], &repeated(body));
        for (event, chance) in [("x", x), ("y", y)] {
            folder.write(
                &format!("m{event}.tml"),
                format!(r#"model m{event} [Enter] ($ {chance} $) "{event}" [Exit] "r" [Exit] end"#),
            );
        }
        assert_words(&folder, &[("xy", 0.75), ("yx", 0.25)]);
    }
}

#[test]
fn a_rare_send_is_drawn_only_while_another_can_receive() {
    let body = r#"<Tangle><Sync send="s" receive="r"/><GenTest model="m" num="3"/></Tangle>"#;
    let folder = script(&[], &repeated(body));
    folder.write(
        "m.tml",
        r#"model m [Enter] ($ 2e-9 $) "s" [Exit] ($ 1e-9 $) "q" [Exit] "r" [Exit] end"#,
    );
    assert_words(&folder, &[("srq", 2.0 / 3.0), ("qsr", 2.0 / 9.0), ("qqq", 1.0 / 9.0)]);
}

#[test]
fn a_link_reaches_only_a_partner_who_still_has_it_and_stands_ready() {
    let syncs =
        r#"<Sync send="c" receive="a" link="call"/><Sync send="h" receive="d" over="call"/>"#;
    let partners = |words: &[&str], tests: &str| {
        let tests = script(
            words,
            &format!(
                r#"<Tangle stranded="end">{syncs}{tests}<GenTest model="d" num="0"/></Tangle>"#
            ),
        )
        .tests("s.tgl");
        (joined(&tests[0], "event").replace(' ', ""), joined(&tests[0], "partner"))
    };
    let ready = partners(
        &["ch", "ad", "d"],
        r#"<GenTest model="ch"/><GenTest model="ad"/><GenTest model="d"/>"#,
    );
    assert_eq!(ready, ("cahd".to_owned(), "2 1 2 1".to_owned()));
    let ended = partners(
        &["ch", "a", "d"],
        r#"<GenTest model="ch"/><GenTest model="a"/><GenTest model="d"/>"#,
    );
    assert_eq!(ended, ("cah".to_owned(), "2 1 null".to_owned()));
    let barriers = r#"<Sync all="m"/><Sync all="n"/>"#;
    let taken = partners(
        &["cmnh", "amand", "mcn", "d"],
        &format!(
            r#"{barriers}<GenTest model="cmnh"/><GenTest model="amand"/><GenTest model="mcn"/>"#
        ),
    );
    assert_eq!(taken.0, "cammmcannnh");
}

#[test]
fn a_barrier_holds_all_who_have_its_event_but_none_who_has_ended() {
    let body = r#"<Tangle><Sync all="m"/><GenTest model="ambm"/><Tangle><GenTest model="am"/></Tangle></Tangle>"#;
    assert_words(&script(&["ambm", "am"], &repeated(body)), &[("aammbm", 1.0)]);
    let body = r#"<Compose><GenTest model="lpq"/><Compose><GenTest model="prq"/><GenTest model="q"/></Compose></Compose>"#;
    let tests = script(&["lpq", "prq", "q"], body).tests("s.tgl");
    assert_eq!(
        [joined(&tests[0], "event"), joined(&tests[0], "barrier")],
        ["l p p r q q q", "null 2 2 null 3 3 3"]
    );
}

#[test]
fn tests_start_beyond_the_cap_only_until_somebody_can_move() {
    let body = r#"<Tangle channels="1"><Sync send="s" receive="r"/><GenTest model="s" num="2"/><GenTest model="r" num="2"/><GenTest model="x"/></Tangle>"#;
    let tests = script(&["s", "r", "x"], body).tests("s.tgl");
    assert_eq!(joined(&tests[0], "event"), "s r s r x");
    assert!(joined(&tests[0], "channel").ends_with(" 1"));
}

#[test]
fn a_deadlock_is_a_no_that_says_who_waits_for_what() {
    let body = r#"<Tangle><Sync send="s" receive="r"/><Sync all="m"/><GenTest model="xm" num="7"/><GenTest model="srm"/></Tangle>"#;
    let folder = script(&["xm", "srm"], body);
    let outcome = folder.run("gen s.tgl --format jsonl");
    assert_eq!(outcome.status, 1);
    for words in [
        "test 1: deadlock",
        "7 trajectories (1, 2, 3, 4, 5, …) of `xm`",
        "`m`, where 7 of 8 stand",
        "trajectory 8 of `srm` waits in `0` to send `s`",
    ] {
        assert!(outcome.err.contains(words), "{}", outcome.err);
    }
    let partial: serde_json::Value =
        serde_json::from_str(outcome.out.lines().last().unwrap()).unwrap();
    assert_eq!(
        (joined(&partial, "event").as_str(), partial["deadlock"].as_bool()),
        ("x x x x x x x", Some(true))
    );
    folder.write("r.jsonl", outcome.out).refuses("gen r.jsonl", "ended in a deadlock");
    assert_eq!(
        (folder.run("gen s.tgl -o out.txt").status, folder.path().join("out.txt").exists()),
        (1, false)
    );
    assert_eq!(folder.run("analyze s.tgl").status, 1);
}

#[test]
fn endless_senders_with_no_receiver_are_a_deadlock_too() {
    let body = r#"<Tangle channels="2"><Sync send="s" receive="r"/><GenTest model="s" num="1e18"/><GenTest model="r"/></Tangle>"#;
    let outcome = script(&["s", "r"], body).run("gen s.tgl --max-channels 5000");
    assert!(
        outcome.status == 1
            && outcome.err.contains("5000 trajectories")
            && outcome.err.contains("--max-channels"),
        "{}",
        outcome.err
    );
}

#[test]
fn trajectories_that_can_only_go_round_get_company_or_are_a_deadlock() {
    let run = |senders: u32, idle: &str| {
        let body = format!(
            r#"<Tangle channels="2"><Sync send="s" receive="r"/><GenTest model="m" num="2"/><GenTest model="s" num="{senders}"/></Tangle>"#
        );
        script(&["s"], &body)
            .write("m.tml", format!(r#"model m [Enter] "poll" [Enter] "r" [Exit] {idle} end"#))
            .run("gen s.tgl")
    };
    assert_eq!(run(2, "").status, 0);
    let stuck = run(1, "");
    assert!(stuck.status == 1 && stuck.err.contains("only go round, since `r`"), "{}", stuck.err);
    assert_eq!(run(0, r#"($ 1e-5 $) "give up" [Exit]"#).status, 0, "a long wait is no livelock");
}

#[test]
fn a_partner_shows_in_text_and_in_labels() {
    let folder = script(
        &[],
        r#"<Tangle><Sync send="dial" receive="dialed by {partner}"/><GenTest model="a"/><GenTest model="b"/></Tangle>"#,
    );
    folder.write(
        "a.tml",
        "model a [A] \"dial {partner}\" k:|$p[{trajectory}].dial({partner}, {})\n [Exit] end",
    );
    folder.write("b.tml", r#"model b [B] "dialed by {partner}" [Exit] end"#);
    let text = folder.out("gen s.tgl");
    assert!(
        text.contains("[A].\"dial 2\" with 2\n") && text.contains("[B].\"dialed by 1\" with 1\n"),
        "{text}"
    );
    assert_eq!(folder.out("gen s.tgl --format script --key k"), "p[1].dial(2, {})\n");
}

#[test]
fn faults_in_syncs_are_named() {
    let faults = [
        (r#"<Sync send="dial god" receive="incoming call"/>"#, "did you mean `dial good`?"),
        (r#"<Sync all="open"/>"#, "no model under this <Sync> has the event `open`"),
        (
            r#"<Sync send="hang up" from="Conected" receive="disconnect"/>"#,
            "did you mean `Connected`?",
        ),
        (r#"<Sync send="hang up" receive="disconnect" over="call"/>"#, "makes the link `call`"),
        (r#"<Sync send="hang up"/>"#, "both `send` and `receive`"),
        (
            r#"<Sync all="hang up"/><Sync send="hang up" receive="disconnect"/>"#,
            "already has `hang up`",
        ),
        (
            r#"<Sequence><Sync all="hang up"/><GenTest model="phone"/></Sequence>"#,
            "directly under a <Tangle>",
        ),
    ];
    for (sync, words) in faults {
        let folder = script(
            &[],
            &format!(r#"<GenTest model="door"/><Tangle>{sync}<GenTest model="phone"/></Tangle>"#),
        );
        folder.refuses("gen s.tgl", words);
        assert_eq!(folder.run("check s.tgl").status, 1);
    }
}

#[test]
fn a_receiver_is_not_stranded_while_ending_another_frees_its_sender() {
    let sequence = r#"<Sequence><GenTest model="r"/><GenTest model="s"/></Sequence>"#;
    for (body, stranded) in [
        (format!(r#"<GenTest model="r"/>{sequence}"#), 2),
        (format!("{sequence}{}", sequence.replace(r#""s""#, r#""x""#)), 1),
        (r#"<Sync all="m"/><Sync send="t" receive="q"/><GenTest model="r"/><GenTest model="qmt"/><GenTest model="ms"/>"#.to_owned(), 2),
    ] {
        let body = format!(r#"<Tangle stranded="end"><Sync send="s" receive="r"/>{body}</Tangle>"#);
        assert_eq!(script(&["r", "s", "x", "qmt", "ms"], &body).tests("s.tgl")[0]["stranded"], serde_json::json!([stranded]), "{body}");
    }
}

#[test]
fn a_long_way_to_being_stranded_is_no_livelock() {
    let folder = script(
        &["s"],
        r#"<Repeat num="20"><Tangle stranded="end"><Sync send="s" receive="r"/><GenTest model="m"/><GenTest model="s" num="0"/></Tangle></Repeat>"#,
    );
    folder.write(
        "m.tml",
        r#"model m [Enter] ($ 0.998 $) "work" [Enter] "rest" [Idle] [Idle] "r" [Exit] end"#,
    );
    assert!(folder.tests("s.tgl").iter().all(|test| joined(test, "event").ends_with("rest")));
    assert_eq!(folder.json("analyze s.tgl --max-steps 3e6")["gaps"], serde_json::json!([]));
}

#[test]
fn a_livelock_that_keeps_coming_back_makes_few_steps_a_warning_and_no_figure() {
    let folder = script(
        &["s"],
        r#"<Tangle channels="3"><Sync send="s" receive="r"/><GenTest model="m" num="300"/><GenTest model="s" num="300"/></Tangle>"#,
    );
    let outcome =
        folder.write("m.tml", r#"model m [Enter] "poll" [Enter] "r" [Exit] end"#).run("gen s.tgl");
    assert!(outcome.status == 0 && outcome.err.contains("could only go round"), "{}", outcome.err);
    assert!(outcome.out.matches("poll").count() < 30_000);
    let report = folder.json("analyze s.tgl");
    assert!(report["steps"]["mean"].is_null() && report["gaps"][0]["reason"] == "livelock");
}
