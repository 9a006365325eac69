//! `mbt check`

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use mbt::diagnostic::{Diagnostic, Diagnostics};
use mbt::load::{self, Input, Loaded};
use mbt::report::{self, count};
use serde::Serialize;

use super::analyze::Format;
use super::common::Common;
use super::output::{self, Output};
use super::timings::{Phase, Timings};
use super::{Answer, print_error};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  mbt check models/*.xml tgl/*.tgl")]
pub struct Args {
    /// Models, scripts and saved tests; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// [default: by the extension of --output, else text]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Serialize)]
struct Findings<'a> {
    errors: usize,
    warnings: usize,
    diagnostics: Vec<&'a Diagnostic>,
}

pub fn run(args: &Args, timings: &mut Timings) -> Result<Answer> {
    let format = output::format(args.format, &args.common)?;
    let (mut all, mut verdicts) = (Diagnostics::default(), String::new());
    let (mut parameters, mut inputs) = (BTreeSet::new(), args.files.clone());
    let mut unreadable = Vec::new();
    for path in &args.files {
        let (found, contents) = match args.common.load_quietly(path) {
            Ok(Loaded { input, warnings, parameters: used, files }) => {
                parameters.extend(used);
                inputs.extend(files);
                (warnings, Some(describe(input, args.common.profile.as_deref())?))
            }
            Err(load::Error::Invalid(found)) => (found, None),
            Err(error) => {
                unreadable.push(anyhow::Error::from(error));
                continue;
            }
        };
        verdicts += &verdict(path, &found, contents);
        all.merge(found);
    }
    if all.errors() == 0 && unreadable.is_empty() {
        args.common.require_parameters(&parameters.iter().map(String::as_str).collect())?;
    }

    timings.enter(Phase::Write);
    Output::open(&args.common, &inputs)?.write(|out| {
        let text = || report::diagnostics(&all) + &verdicts;
        Ok(match (format, output::path(&args.common)) {
            (Format::Json, _) => report::json(
                &Findings {
                    errors: all.errors(),
                    warnings: all.warnings(),
                    diagnostics: all.sorted(),
                },
                out,
            ),
            (Format::Text, Some(_)) => write!(out, "{}", anstream::adapter::strip_str(&text())),
            (Format::Text, None) => anstream::stderr().write_all(text().as_bytes()),
        }?)
    })?;
    if let Some(last) = unreadable.pop() {
        unreadable.iter().for_each(print_error);
        return Err(last);
    }
    Ok(if all.errors() == 0 { Answer::Yes } else { Answer::No })
}

/// What a valid file holds. A profile that was asked for must be among it.
fn describe(input: Input, profile: Option<&str>) -> Result<String> {
    match input {
        Input::Model(model) => {
            profile.map(|profile| model.probabilities(Some(profile))).transpose()?;
            Ok(format!(
                "{}, {}",
                count(model.states().len(), "state"),
                count(model.arcs().len(), "arc")
            ))
        }
        Input::Record { script, .. } => {
            Ok(format!("saved tests of {}", count(script.models(), "model")))
        }
        Input::Script(mut script) => {
            profile.map(|profile| script.use_profile(profile)).transpose()?;
            Ok(format!("a script with {}", count(script.models(), "model")))
        }
    }
}

fn verdict(path: &Path, found: &Diagnostics, contents: Option<String>) -> String {
    let outcome = contents
        .map_or_else(|| count(found.errors(), "error"), |contents| format!("ok, {contents}"));
    let warnings = if found.warnings() > 0 {
        format!(", {}", count(found.warnings(), "warning"))
    } else {
        String::new()
    };
    format!("{}: {outcome}{warnings}\n", path.display())
}
