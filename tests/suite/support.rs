//! Ways to call the library and the program.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use mbt::Limits;
use mbt::analysis::{self, Request};
use mbt::chain::Chain;
use mbt::generate::Method;
use mbt::load::{self, Input};
use mbt::model::{ArcId, Model};
use mbt::tgl::{Plan, Script, Selection, Step};
use serde_json::Value;
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub fn model(text: &str) -> Arc<Model> {
    match load::bytes(Path::new("m"), text.into(), &load::Options::default()) {
        Ok(load::Loaded { input: Input::Model(model), .. }) => model,
        other => panic!("{other:?}\n{text}"),
    }
}

pub fn script_plan(path: &Path) -> Plan {
    match load::file(path, &load::Options::default()) {
        Ok(load::Loaded { input: Input::Script(script), .. }) => {
            Plan::new(script, Limits::default()).unwrap()
        }
        other => panic!("{other:?}"),
    }
}

pub fn plan(model: &Arc<Model>, method: Method, count: Option<u64>) -> Plan {
    Plan::new(Script::of_model(model.clone(), method, count), Limits::default()).unwrap()
}

pub fn steps(plan: &Plan, seed: u64) -> Vec<Vec<Step>> {
    let tests = plan.tests(seed, Selection::default());
    tests.map(|test| test.unwrap().1.steps().map(Result::unwrap).collect()).collect()
}

/// The arcs of each test of one model, which must lead from its source to a sink.
pub fn paths(plan: &Plan, seed: u64) -> Vec<Vec<ArcId>> {
    let path = |steps: Vec<Step>| {
        let arcs: Vec<ArcId> = steps.iter().map(|step| step.arc).collect();
        assert_is_test(plan.chains()[0].model(), &arcs);
        arcs
    };
    steps(plan, seed).into_iter().map(path).collect()
}

pub fn assert_is_test(model: &Model, arcs: &[ArcId]) {
    let last = arcs.iter().fold(model.source(), |state, &arc| {
        assert_eq!(model.arc(arc).from, state);
        model.arc(arc).to
    });
    assert!(model.is_sink(last));
}

/// All the figures of a model, as JSON.
pub fn figures(model: &Arc<Model>) -> Value {
    let chain = Chain::new(model.clone(), None).unwrap();
    let request = Request { sensitivity: true, ..Request::default() };
    serde_json::to_value(
        analysis::analyze(&chain, request, |omission| panic!("{omission:?}")).unwrap(),
    )
    .unwrap()
}

#[track_caller]
pub fn assert_close(found: &Value, expected: f64, what: impl std::fmt::Display) {
    let is_close =
        found.as_f64().is_some_and(|found| (found - expected).abs() <= 1e-9 * expected.abs());
    assert!(is_close, "{what}: {found}, not {expected}");
}

/// Fails by chance less than once in a million.
#[track_caller]
pub fn assert_share(hits: usize, trials: usize, chance: f64) {
    let expected = trials as f64 * chance;
    let slack = 5.5 * (expected * (1.0 - chance)).max(0.0).sqrt() + 3.0;
    assert!((hits as f64 - expected).abs() <= slack, "{hits} of {trials}, not about {expected}");
}

/// A scratch folder in which to run the program. The example models can be named there.
pub struct Folder(TempDir);

pub struct Outcome {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with_examples() -> Self {
        let folder = Self::new();
        for kind in ["models", "tgl"] {
            for entry in std::fs::read_dir(Path::new(ROOT).join(kind)).unwrap().flatten() {
                folder.write(
                    &format!("{kind}/{}", entry.file_name().display()),
                    std::fs::read(entry.path()).unwrap(),
                );
            }
        }
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// The arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mbt"));
        command.args(arguments.split_whitespace()).current_dir(self.path()).stdin(Stdio::null());
        command.env_remove("MODELPATH").env("NO_COLOR", "1");
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn out(&self, arguments: &str) -> String {
        let outcome = self.run(arguments);
        assert_eq!(outcome.status, 0, "{arguments}: {}", outcome.err);
        outcome.out
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.out(&format!("{arguments} --format json"))).unwrap()
    }

    /// The header and the tests that `gen` writes.
    #[track_caller]
    pub fn record(&self, arguments: &str) -> (Value, Vec<Value>) {
        let text = self.out(&format!("gen {arguments} --format jsonl"));
        let mut lines = text.lines().map(|line| serde_json::from_str(line).unwrap());
        (lines.next().unwrap(), lines.collect())
    }

    #[track_caller]
    pub fn tests(&self, arguments: &str) -> Vec<Value> {
        self.record(arguments).1
    }

    /// A command must be refused with exit 2, no output, and these words.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, words: &str) {
        let Outcome { status, out, err } = self.run(arguments);
        assert!(
            status == 2 && out.is_empty() && err.contains(words),
            "{arguments}: exit {status}\n{out}{err}"
        );
    }
}

/// One key of each step of a recorded test, joined by spaces.
pub fn joined(test: &Value, key: &str) -> String {
    let text =
        |step: &Value| step[key].as_str().map_or_else(|| step[key].to_string(), str::to_owned);
    test["steps"].as_array().unwrap().iter().map(text).collect::<Vec<_>>().join(" ")
}

/// A folder with `s.tgl`, and for each word a model that takes its letters as events.
pub fn script(words: &[&str], body: &str) -> Folder {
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

/// The tests of `s.tgl`, each as its events run together, must have these chances.
#[track_caller]
pub fn assert_words(folder: &Folder, chances: &[(&str, f64)]) {
    let tests = folder.tests("s.tgl");
    let mut counts = BTreeMap::new();
    tests
        .iter()
        .for_each(|test| *counts.entry(joined(test, "event").replace(' ', "")).or_insert(0) += 1);
    assert_eq!(counts.len(), chances.len(), "{counts:?}");
    chances.iter().for_each(|&(word, chance)| assert_share(counts[word], tests.len(), chance));
}
