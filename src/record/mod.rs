//! Tests as text: the formats of `gen`, and writing them on all cores.

mod header;
mod jsonl;
mod pieces;
mod script;
mod text;
mod turnstile;
mod verdicts;
mod write;

pub use header::Origin;
pub(crate) use text::{printable, step_line};
pub use verdicts::holds_verdicts;
pub use write::{Error, Format, Written, write};

use crate::model::ArcId;
use crate::tgl::{Generator, Step};

/// What is known of a test before its first step.
struct Opening<'p> {
    number: u64,
    /// None for a combined test.
    generator: Option<&'p Generator>,
    /// Only for a ranked test.
    probability: Option<f64>,
}

/// One format. `done` is the number of steps that the test has had before.
trait Style: Sync {
    /// What comes before all tests.
    fn preamble(&self, _out: &mut Vec<u8>) {}
    fn open(&self, test: &Opening<'_>, out: &mut Vec<u8>);
    /// Some steps of a test of one model.
    fn plain_steps(&self, chain: usize, arcs: &[ArcId], done: u64, out: &mut Vec<u8>);
    fn combined_step(&self, step: &Step, done: u64, out: &mut Vec<u8>);
    fn close(&self, _out: &mut Vec<u8>) {}
}

fn push_number(number: u64, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}
