//! The command line: the only code that prints or exits.

mod analyze;
mod check;
mod common;
mod generate;
mod output;
mod selection;
mod timings;

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use clap::builder::styling::AnsiColor;
use clap::{Parser, Subcommand};
use mbt::{load, report, tgl};

use timings::Timings;

/// Statistical, model-based testing: draw how a system is used, then generate tests and figures
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "Exit status: 0 yes, 1 the answer is no, 2 the job could not be done."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Validate models, scripts and saved tests, and report every problem at once
    Check(check::Args),
    /// Write tests: random, the most probable first, or the cheapest full coverage
    Gen(generate::Args),
    /// Say what use of a model or script looks like
    Analyze(analyze::Args),
}

/// What a command found, once it has done its job.
#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Yes,
    No,
}

pub fn main() -> ExitCode {
    let mut timings = Timings::start();
    let (outcome, wants_timings) = match Cli::parse().command {
        Command::Check(args) => (check::run(&args, &mut timings), args.common.timings),
        Command::Gen(args) => (generate::run(&args, &mut timings), args.common.timings),
        Command::Analyze(args) => (analyze::run(&args, &mut timings), args.common.timings),
    };
    let status = match outcome {
        Ok(Answer::Yes) => 0,
        Ok(Answer::No) => 1,
        Err(error) => {
            print_error(&error);
            if is_deadlock(&error) { 1 } else { 2 }
        }
    };
    if wants_timings {
        say(timings.json());
    }
    ExitCode::from(status)
}

/// A deadlock is a finding about the script, and not a failure to do the job.
fn is_deadlock(error: &anyhow::Error) -> bool {
    matches!(error.root_cause().downcast_ref(), Some(tgl::Error::Deadlock(_)))
}

fn print_error(error: &anyhow::Error) {
    let style = AnsiColor::BrightRed.on_default().bold();
    match error.downcast_ref() {
        Some(load::Error::Invalid(found)) => say(format!(
            "{}{} in all",
            report::diagnostics(found),
            report::count(found.errors(), "error")
        )),
        _ => say(format!("{style}error{style:#}: {error:#}")),
    }
}

fn warn(message: impl Display) {
    let style = AnsiColor::Yellow.on_default().bold();
    say(format!("{style}warning{style:#}: {message}"));
}

/// Prints a line on standard error. If nobody listens there, the job still goes on.
fn say(message: impl Display) {
    _ = anstream::stderr().write_all(format!("{message}\n").as_bytes());
}
