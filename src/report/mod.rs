//! Results as text for people, and as JSON for programs. Nothing here computes or prints.

pub mod analysis;
mod diagnostics;
pub mod suite;
mod table;
mod words;

use std::io::{self, Write};

pub use diagnostics::diagnostics;
pub use words::count;

/// Writes any result as one line of JSON. Numbers are written in full.
///
/// # Errors
///
/// If the output fails.
pub fn json(result: &impl serde::Serialize, out: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, result)?;
    out.write_all(b"\n")
}
