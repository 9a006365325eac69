//! The cost of a step in a combined test, on one thread.

use crate::program::{Output, Program};

const COMMAND: &str = "gen s.tgl --seed 1 --threads 1";
const SWITCH: &str = r#"<Sync send="dial" receive="dialed by" link="call"/><Sync send="answer" receive="answered" over="call"/>
    <Sync send="hang up" from="Calling" receive="missed call" over="call"/><Sync send="hang up" from="Connected" receive="disconnect" over="call"/>"#;
/// Serves one call at a time, so that nearly all callers wait.
const SERVER: &str = r#"model server [Idle] "dialed" [Busy] [Busy] "serve" [Exit] end"#;
const CALLER: &str = r#"model caller [Idle] "dial" [Served] [Served] "go" [Exit] end"#;

pub fn tables(program: &Program) {
    let measure = |body: &str| {
        program.write("s.tgl", &format!("<TestGenerator>{body}</TestGenerator>"));
        (program.output(COMMAND), program.seconds(COMMAND))
    };

    println!(
        "\n| script | steps | ns a step | MB a second | peak MB |\n| --- | ---: | ---: | ---: | ---: |"
    );
    let phones = r#"<GenTest model="phone" num="27e6"/>"#;
    for (name, body) in [
        ("`GenTest` alone", phones),
        (
            "in one `Tangle` of 100 channels",
            &format!(r#"<Tangle channels="100">{phones}</Tangle>"#),
        ),
    ] {
        let (Output { bytes, steps, megabytes }, seconds) = measure(body);
        let memory = megabytes.map_or("-".to_owned(), |megabytes| format!("{megabytes:.0}"));
        println!(
            "| {name} | {steps:.2e} | {:.1} | {:.0} | {memory} |",
            1e9 * seconds / steps,
            bytes / seconds / 1e6
        );
    }

    program.write("server.tml", SERVER);
    program.write("caller.tml", CALLER);
    println!(
        "\n| ns a step, by channels | 100 | 1,000 | 10,000 | 100,000 |\n| --- | ---: | ---: | ---: | ---: |"
    );
    type Script = fn(u32) -> String;
    let scripts: [(&str, Script); 4] = [
        ("no `Sync`", |channels| {
            format!(
                r#"<Tangle channels="{channels}"><GenTest model="subscriber" num="1e6"/></Tangle>"#
            )
        }),
        ("phones that call each other", |channels| {
            format!(
                r#"<Tangle channels="{channels}">{SWITCH}<GenTest model="subscriber" num="2e6"/></Tangle>"#
            )
        }),
        ("workers at a barrier", |channels| {
            format!(
                r#"<Tangle channels="{channels}"><Sync all="meet"/><GenTest model="worker" num="5e5"/></Tangle>"#
            )
        }),
        ("callers that wait for one server", |channels| {
            let [callers, server] = [("caller", channels), ("server", 1)].map(|(model, channels)| format!(r#"<Tangle channels="{channels}"><GenTest model="{model}" num="2e6"/></Tangle>"#));
            format!(r#"<Tangle><Sync send="dial" receive="dialed"/>{callers}{server}</Tangle>"#)
        }),
    ];
    for (name, script) in scripts {
        let costs = [100, 1_000, 10_000, 100_000]
            .map(|channels| measure(&script(channels)))
            .map(|(output, seconds)| format!("{:.0}", 1e9 * seconds / output.steps));
        println!("| {name} | {} |", costs.join(" | "));
    }
}
