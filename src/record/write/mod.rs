//! Generates tests and writes them, on many threads. The bytes never depend on how many.

mod jsonl;
mod names;
mod pieces;
mod script;
mod text;
mod turnstile;
mod workers;
mod xml;

use std::io::{self, Write};
use std::num::NonZeroUsize;

use super::{Header, Origin};
use crate::model::ArcId;
use crate::tgl::{self, Plan, Selection, Step};

/// The method of a combined test.
const COMBINED: &str = "script";

/// How tests are written.
#[derive(Clone, Debug)]
pub enum Format {
    /// One line a step.
    Text,
    /// A record: a header, then one line of JSON a test.
    Jsonl(Origin),
    /// The same record as XML.
    Xml(Origin),
    /// The labels under a key.
    Script(String),
}

/// How much was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Written {
    /// Tests.
    pub tests: u64,
    /// Steps of all tests.
    pub steps: u64,
    /// Trajectories that ended short of a sink.
    pub stranded: u64,
    /// Tests in which trajectories went round in circles until that was noticed and ended.
    pub gone_round: u64,
}

impl std::ops::AddAssign for Written {
    fn add_assign(&mut self, other: Self) {
        self.tests += other.tests;
        self.steps += other.steps;
        self.stranded += other.stranded;
        self.gone_round += other.gone_round;
    }
}

/// Why tests could not be written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The output failed.
    #[error("the output failed")]
    Io(#[from] io::Error),
    /// The tests could not be listed.
    #[error(transparent)]
    Plan(tgl::Error),
    /// The test with this number could not be made.
    #[error("test {0}")]
    Test(u64, #[source] tgl::Error),
    /// The script format was asked for under a key that nothing has.
    #[error("no label has the key `{key}`; {remedy}")]
    UnknownKey {
        /// The key.
        key: String,
        /// What to do about it.
        remedy: String,
    },
}

/// Writes the selected tests of a plan. Memory grows with neither their number nor their steps.
///
/// # Errors
///
/// If the output fails, or a test deadlocks or goes past a limit. The tests before it have been
/// written, and so has a deadlocked test as far as it got, with a mark.
pub fn write(
    plan: &Plan,
    seed: u64,
    selection: Selection,
    format: &Format,
    threads: NonZeroUsize,
    out: &mut (dyn Write + Send),
) -> Result<Written, Error> {
    let header = |origin| Header::new(plan, seed, &selection, origin);
    let style: Box<dyn Style> = match format {
        Format::Text => Box::new(text::Text::new(plan)),
        Format::Jsonl(origin) => Box::new(jsonl::Jsonl::new(plan, header(origin))),
        Format::Xml(origin) => Box::new(xml::Xml::new(plan, header(origin))),
        Format::Script(key) => Box::new(script::Labelled::new(plan, key)?),
    };
    out.write_all(&style.preamble())?;
    let written = workers::write(&*style, plan.tests(seed, selection), threads, out);
    if matches!(written, Ok(_) | Err(Error::Test(_, tgl::Error::Deadlock(_)))) {
        out.write_all(style.epilogue())?;
    }
    written
}

/// What is known of a test before its first step.
struct Opening<'a> {
    number: u64,
    method: &'a str,
    /// None for a combined test.
    chain: Option<usize>,
    probability: Option<f64>,
}

/// What is known of a combined test after its last step.
#[derive(Default)]
struct Closing {
    stranded: Vec<u64>,
    is_deadlocked: bool,
}

/// One format. `done` is the number of steps that the test has had before.
trait Style: Sync {
    /// What comes before all tests.
    fn preamble(&self) -> Vec<u8> {
        Vec::new()
    }
    fn open(&self, _test: &Opening<'_>, _out: &mut Vec<u8>) {}
    /// Some steps of a test of one model.
    fn plain_steps(&self, chain: usize, arcs: &[ArcId], done: u64, out: &mut Vec<u8>);
    fn combined_step(&self, step: &Step, done: u64, out: &mut Vec<u8>);
    fn close(&self, _test: &Closing, _out: &mut Vec<u8>) {}
    /// What comes after all tests.
    fn epilogue(&self) -> &[u8] {
        b""
    }
}

/// Appends some fixed text, and then a number.
#[inline(always)]
fn push_number(before: &str, number: impl Into<u64>, out: &mut Vec<u8>) {
    out.extend_from_slice(before.as_bytes());
    out.extend_from_slice(itoa::Buffer::new().format(number.into()).as_bytes());
}
