//! The integration tests, in one binary so that they link once.

mod analysis;
mod command_line;
mod coverage;
mod diagnostics;
mod docs;
mod exact;
mod models;
mod ranking;
mod sample;
mod scripts;
mod seeds;
mod support;
mod walks;
