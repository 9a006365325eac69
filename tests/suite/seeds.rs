//! What a seed gives is a promise to users. A change that fails here breaks their saved seeds.

use xxhash_rust::xxh3::xxh3_64;

use crate::support::{Folder, joined};

const LETTERS: &str = r#"($ normalize(1) $) model letters
    [Enter] ($ 5 $) "a" [Enter] ($ 3 $) "b" [B] ($ 1 $) "c" [Exit] ($ 0 $) "never" [Exit]
    [B] ($ 1 $) "d" [C]
    [C] ($ 2 $) "e" [Enter] ($ 7 $) "f" [B] ($ 4 $) "g" [Exit]
end"#;

const SCRIPT: &str = r#"<TestGenerator><Repeat num="[2-4]"><Tangle channels="[2-3]"><Repeat num="[3-5]"><Random>
    <GenTest model="letters" num="[1-2]" weight="2"/><Tangle><GenTest model="letters" num="2"/></Tangle>
</Random></Repeat></Tangle></Repeat></TestGenerator>"#;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("letters.tml", LETTERS).write("s.tgl", SCRIPT);
    folder
}

#[test]
fn a_seed_gives_the_same_walks_for_ever() {
    let folder = folder();
    let words: Vec<String> = folder
        .tests("letters.tml -n 4 --seed 1")
        .iter()
        .map(|test| joined(test, "event"))
        .collect();
    assert_eq!(words, ["a a a c", "b d g", "c", "a b d g"]);
    assert_eq!(
        xxh3_64(folder.out("gen letters.tml -n 10000 --seed 4294967295").as_bytes()),
        9200063565601891634
    );
}

#[test]
fn a_seed_gives_the_same_draws_of_a_script_for_ever() {
    let folder = folder();
    assert!(
        joined(&folder.tests("s.tgl --seed 1")[0], "trajectory").starts_with("4 2 3 1 3 4 2 2 4")
    );
    assert_eq!(xxh3_64(folder.out("gen s.tgl --seed 7").as_bytes()), 2398502714977514807);
}

#[test]
fn a_seed_gives_the_same_meetings_shuffles_and_arrivals_for_ever() {
    let body = r#"<Closure arrival="0.2" stranded="end"><Sync send="b" receive="f" link="l"/><Sync send="e" receive="a" over="l"/>
        <Shuffle><GenTest model="letters" num="200"/><GenTest model="letters" method="weighted"/><Compose><GenTest model="xd"/><GenTest model="d" num="2"/></Compose></Shuffle></Closure>"#;
    let folder = crate::support::script(&["d", "xd"], body);
    assert_eq!(
        xxh3_64(folder.write("letters.tml", LETTERS).out("gen s.tgl").as_bytes()),
        5925082925784816646
    );
}

#[test]
fn a_seed_gives_the_same_order_for_ever_where_nearly_all_wait() {
    let body = r#"<Tangle><Sync all="m"/><GenTest model="abmcm" num="300"/></Tangle>"#;
    let text = crate::support::script(&["abmcm"], body).out("gen s.tgl");
    assert_eq!(xxh3_64(text.as_bytes()), 9848428223343893963);
}

#[test]
fn the_fingerprint_follows_the_distribution_and_nothing_else() {
    let folder = folder();
    let fingerprint = |model: &str| folder.write("m", model).record("m").0["fingerprint"].clone();
    assert_eq!(fingerprint(LETTERS), "0a9f9e45bf85fa81");
    let reordered = LETTERS.replace(
        r#"($ 5 $) "a" [Enter] ($ 3 $) "b" [B]"#,
        r#"($ 3 $) "b" k:{$x$} [B] ($ 5 $) "a" [Enter]"#,
    );
    assert_eq!(fingerprint(&reordered), fingerprint(LETTERS));
    assert_ne!(fingerprint(&LETTERS.replace("($ 5 $)", "($ 5.0001 $)")), fingerprint(LETTERS));
}

#[test]
fn a_test_depends_only_on_the_seed_and_its_number() {
    let folder = folder();
    folder.write(
        "one.tgl",
        r#"<TestGenerator seed="9"><GenTest model="letters" num="300"/></TestGenerator>"#,
    );
    let all = folder.tests("letters.tml --seed 9 -n 300");
    assert_eq!(folder.tests("one.tgl"), all);
    assert_ne!(folder.tests("one.tgl --seed 8"), all);
    assert_eq!(folder.tests("letters.tml --seed 9"), all[..10]);
    assert_eq!(
        folder.tests("letters.tml --seed 9 --only 299,7,12-13,13"),
        [6, 11, 12, 298].map(|index| all[index].clone())
    );
    assert_eq!(
        folder.tests("letters.tml --seed 9 --only 1e18")[0]["test"],
        1_000_000_000_000_000_000_u64
    );
    assert_eq!(
        folder.tests("letters.tml --seed 9 --only 3-9 --shard 1/4"),
        [all[4].clone(), all[8].clone()]
    );
}

#[test]
fn a_seed_that_was_picked_is_printed_and_repeats_the_tests() {
    let folder = folder();
    let first = folder.run("gen letters.tml");
    let flag: Vec<&str> = first.err.split(' ').take(2).collect();
    assert_eq!(folder.out(&format!("gen letters.tml {}", flag.join(" "))), first.out);
}
