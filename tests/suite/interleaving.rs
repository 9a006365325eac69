//! Properties of combined tests, on seeded random scripts.

use std::collections::{BTreeMap, BTreeSet};

use mbt::tgl::{Company, Entry, Error, Plan, Selection, Step};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::support::{Folder, assert_is_test, script, script_plan};

const SYNCS: [&str; 5] = [
    "",
    r#"<Sync send="dial good" receive="incoming call"/>"#,
    r#"<Sync send="dial good" receive="incoming call" link="call"/><Sync send="hang up" from="Connected" receive="disconnect" over="call"/>"#,
    r#"<Sync all="hang up"/>"#,
    r#"<Sync send="lift receiver" receive="lift receiver"/>"#,
];

/// A random element. Only one level on each way down has syncs, so that none clash.
fn element(rng: &mut Pcg64, depth: u32, may_sync: bool) -> String {
    let kind = if depth == 0 { rng.random_range(0..4) } else { rng.random_range(0..12) };
    let sync = if may_sync && kind >= 8 { SYNCS[rng.random_range(0..SYNCS.len())] } else { "" };
    let (tag, attributes) = match kind {
        0 => return r#"<GenTest model="phone" num="[0-4]"/>"#.to_owned(),
        1 => return r#"<GenTest model="phone" method="weighted" num="[1-3]"/>"#.to_owned(),
        2 => return r#"<GenTest model="door" method="coverage"/>"#.to_owned(),
        3 => return r#"<GenTest model="phone" profile="helpdesk"/>"#.to_owned(),
        4 => ("Repeat", r#"num="[0-3]""#.to_owned()),
        5 => ("Random", String::new()),
        6 => ("Shuffle", String::new()),
        7 => ("Sequence", String::new()),
        8 => ("Closure", r#"arrival="0.3" stranded="end""#.to_owned()),
        9 => ("Tangle", r#"stranded="end""#.to_owned()),
        _ => ("Tangle", format!(r#"channels="{}" stranded="end""#, rng.random_range(1..4))),
    };
    let children: String = (0..rng.random_range(1..4))
        .map(|_| element(rng, depth - 1, may_sync && sync.is_empty()))
        .collect();
    let needed = if sync.is_empty() { "" } else { r#"<GenTest model="phone"/>"# };
    format!("<{tag} {attributes}>{sync}{children}{needed}</{tag}>")
}

/// A random script of that kind, in `s.tgl`.
pub fn random_script(seed: u64, may_sync: bool) -> Folder {
    let mut rng = Pcg64::seed_from_u64(seed);
    script(&[], &format!(r#"<Repeat num="[2-4]">{}</Repeat>"#, element(&mut rng, 4, may_sync)))
}

/// The entries of each test that does not deadlock.
fn tests(plan: &Plan, seed: u64) -> Vec<Vec<Entry>> {
    let entries =
        plan.tests(seed, Selection::default()).map(|test| test.unwrap().1.entries().collect());
    entries
        .filter(|entries| !matches!(entries, Err(Error::Deadlock(_))))
        .map(Result::unwrap)
        .collect()
}

fn steps(entries: &[Entry]) -> Vec<Step> {
    entries
        .iter()
        .filter_map(|entry| if let Entry::Step(step) = entry { Some(*step) } else { None })
        .collect()
}

/// The chain and the arcs of each trajectory that took a step.
fn trajectories(entries: &[Entry]) -> BTreeMap<u64, (usize, Vec<u32>)> {
    let mut found = BTreeMap::new();
    for step in steps(entries) {
        let (chain, arcs) = found.entry(step.trajectory).or_insert((step.chain, Vec::new()));
        assert_eq!((*chain, arcs.is_empty()), (step.chain, step.is_first));
        arcs.push(step.arc);
    }
    found
}

#[test]
fn each_trajectory_of_any_combined_test_is_a_test_of_its_model() {
    let (mut pairs, mut barriers, mut strandings) = (0, 0, 0);
    for seed in 0..300 {
        let plan = script_plan(&random_script(seed, true).path().join("s.tgl"));
        for entries in tests(&plan, seed) {
            let mut found = trajectories(&entries);
            let mut numbers: BTreeSet<u64> = found.keys().copied().collect();
            for entry in &entries {
                if let Entry::Stranded { chain, trajectory, state } = *entry {
                    let (model, (_, arcs)) = (
                        plan.chains()[chain].model(),
                        found.remove(&trajectory).unwrap_or_default(),
                    );
                    assert_eq!(arcs.last().map_or(model.source(), |&arc| model.arc(arc).to), state);
                    numbers.insert(trajectory);
                    strandings += 1;
                }
            }
            found
                .values()
                .for_each(|(chain, arcs)| assert_is_test(plan.chains()[*chain].model(), arcs));
            let started =
                entries.iter().filter(|entry| matches!(entry, Entry::Start { .. })).count() as u64;
            assert!(numbers.into_iter().eq(1..=started));

            let steps = steps(&entries);
            let mut rest = &steps[..];
            while let [first, ..] = rest {
                let together = match first.company {
                    Company::Alone => 1,
                    Company::Partner(partner) => {
                        assert_eq!(
                            (rest[1].trajectory, rest[1].company.partner()),
                            (partner.get(), Some(first.trajectory))
                        );
                        pairs += 1;
                        2
                    }
                    Company::Barrier(all) => {
                        assert!(
                            rest[..all as usize].iter().all(|step| step.company == first.company)
                        );
                        barriers += 1;
                        all as usize
                    }
                };
                assert_eq!(
                    rest[..together]
                        .iter()
                        .map(|step| step.trajectory)
                        .collect::<BTreeSet<_>>()
                        .len(),
                    together
                );
                rest = &rest[together..];
            }
        }
    }
    assert!(pairs > 100 && barriers > 100 && strandings > 10, "{pairs} {barriers} {strandings}");
}

#[test]
fn interleaving_loses_and_repeats_no_step() {
    // An element has the same place, and so the same tests, under any of these parents.
    for seed in 0..100 {
        let inner = element(&mut Pcg64::seed_from_u64(seed), 3, false);
        let all_trajectories = |tag: &str, attributes: &str| {
            let plan = script_plan(
                &script(&[], &format!("<{tag} {attributes}>{inner}</{tag}>")).path().join("s.tgl"),
            );
            let mut all: Vec<_> = tests(&plan, seed)
                .iter()
                .flat_map(|entries| trajectories(entries).into_values())
                .collect();
            all.sort();
            all
        };
        let apart = all_trajectories("Repeat", r#"num="1""#);
        for (tag, attributes) in [
            ("Tangle", ""),
            ("Tangle", r#"channels="2""#),
            ("Sequence", ""),
            ("Shuffle", ""),
            ("Closure", r#"arrival="0.5""#),
        ] {
            assert_eq!(all_trajectories(tag, attributes), apart, "{tag} {inner}");
        }
    }
}

/// Follows a switch step by step, with its own reading of the rules.
#[test]
fn channels_are_exceeded_only_when_nobody_can_move_and_links_hold() {
    let mut beyond = 0;
    for (seed, cap) in (0..200).zip([1, 2, 3, 10].into_iter().cycle()) {
        let body = format!(
            r#"<Tangle channels="{cap}" stranded="end"><Sync send="c" receive="a" link="l"/><Sync send="h" receive="d" over="l"/>
            <Repeat num="30"><Random><GenTest model="xch"/><GenTest model="ayd"/></Random></Repeat><GenTest model="ayd" num="40"/></Tangle>"#
        );
        let plan = script_plan(&script(&["xch", "ayd"], &body).path().join("s.tgl"));
        let [entries] = &tests(&plan, seed)[..] else { panic!() };
        // The events that each running trajectory has left.
        let mut ahead = BTreeMap::<u64, &str>::new();
        let (mut started, mut channels, mut links) = (0, BTreeMap::new(), BTreeMap::new());
        for entry in entries {
            match *entry {
                Entry::Start { chain } => {
                    let stands_at =
                        |events: &[char]| ahead.values().any(|rest| rest.starts_with(events));
                    let can_move =
                        stands_at(&['x', 'y', 'h']) || (stands_at(&['c']) && stands_at(&['a']));
                    assert!(ahead.len() < cap || !can_move);
                    beyond += usize::from(ahead.len() >= cap);
                    started += 1;
                    ahead.insert(started, plan.chains()[chain].model().name());
                }
                Entry::Step(step) => {
                    assert_eq!(
                        *channels.entry(step.channel).or_insert(step.trajectory),
                        step.trajectory
                    );
                    let (event, rest) = ahead[&step.trajectory].split_at(1);
                    match event {
                        "c" | "a" => {
                            _ = links.insert(step.trajectory, step.company.partner().unwrap())
                        }
                        "d" => assert_eq!(step.company.partner(), Some(links[&step.trajectory])),
                        "h" => assert_eq!(
                            step.company.partner(),
                            Some(links[&step.trajectory]).filter(|other| ahead[other] == "d")
                        ),
                        _ => assert_eq!(step.company, Company::Alone),
                    }
                    ahead.insert(step.trajectory, rest);
                }
                Entry::Stranded { trajectory, .. } => _ = ahead.insert(trajectory, ""),
            }
            ahead.retain(|_, rest| !rest.is_empty());
            channels.retain(|_, holder| ahead.contains_key(holder));
        }
        assert!(ahead.is_empty());
    }
    assert!(beyond > 100);
}

#[test]
fn the_shards_of_any_script_add_up_to_the_whole_on_any_threads() {
    for seed in 0..25 {
        let folder = random_script(seed, seed % 2 == 0);
        if folder.run("gen s.tgl").status == 0 {
            let mut parts: Vec<_> = (1..=3)
                .flat_map(|shard| {
                    folder.tests(&format!("s.tgl --shard {shard}/3 --threads {shard}"))
                })
                .collect();
            parts.sort_by_key(|test| test["test"].as_u64());
            assert_eq!(parts, folder.tests("s.tgl"));
        }
    }
}
