//! Results as text for people, and as JSON for programs. Nothing here computes or prints.

pub mod analysis;
mod diagnostics;
pub mod script;
pub mod suite;
mod table;
mod words;

use std::io::{self, Write};

pub use diagnostics::diagnostics;
pub use table::Layout;
pub use words::count;

/// The parts of a text report.
#[derive(Clone, Copy, Debug)]
pub struct Parts {
    /// The few figures that it leads with.
    pub summary: bool,
    /// The table of states.
    pub states: bool,
    /// The table of events.
    pub events: bool,
}

/// Writes any result as one line of JSON. Numbers are written in full.
///
/// # Errors
///
/// If the output fails.
pub fn json(result: &impl serde::Serialize, out: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, result)?;
    out.write_all(b"\n")
}
