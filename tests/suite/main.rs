//! The integration tests, in one binary so that they link once.

mod analysis;
mod command_line;
mod coverage;
mod diagnostics;
mod docs;
mod exact;
mod interleaving;
mod models;
mod ranking;
mod records;
mod sample;
mod schemas;
mod script_analysis;
mod scripts;
mod seeds;
mod support;
mod synchronisation;
mod walks;
