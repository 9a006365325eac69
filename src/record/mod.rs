//! Tests on disk: writing them in each format, and reading them back.

mod header;
pub(crate) mod read;
mod verdicts;
mod write;

pub use header::{Header, Origin};
pub use verdicts::holds_verdicts;
pub use write::{Error, Format, Written, write};
