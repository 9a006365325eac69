//! Readers of saved tests. Each only translates; binding checks the tests against their models.

pub(crate) mod jsonl;
pub(crate) mod text;
pub(crate) mod xml;

use super::header::{FORMAT, Header, VERSION};
use crate::diagnostic::{Reported, Reporter, Span};
use crate::tgl::Company;
use crate::tgl::saved::Draft;

/// A record as a reader found it.
#[derive(Debug, Default)]
pub(crate) struct Record {
    /// Text has none.
    pub header: Option<Header>,
    pub header_at: Span,
    pub draft: Draft,
    pub has_verdicts: bool,
}

fn check_version(
    format: &str,
    version: u64,
    at: Span,
    reporter: &mut Reporter<'_>,
) -> Result<(), Reported> {
    match (format, version) {
        (FORMAT, VERSION) => Ok(()),
        (FORMAT, VERSION..) => Err(reporter.error(
            at,
            format!("the record has version {version}, and this mbt reads {VERSION}"),
            "use a later mbt",
        )),
        _ => Err(reporter.error(
            at,
            "this is not the header of a record",
            format!(
                "a record starts with the format `{FORMAT}` and a version; a model is XML or TML"
            ),
        )),
    }
}

fn company(partner: Option<u32>, barrier: Option<u32>) -> Company {
    partner
        .map(|partner| Company::with(partner.into()))
        .or(barrier.map(Company::Barrier))
        .unwrap_or(Company::Alone)
}
