//! `mbt gen`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::ValueEnum;
use mbt::generate::Method;
use mbt::record::{self, Origin};
use mbt::report;
use mbt::tgl::Plan;

use super::common::{Common, STANDARD, TestLimits};
use super::output::{self, Output};
use super::selection::{Choice, Wanted};
use super::timings::{Phase, Timings};
use super::{Answer, say};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mbt gen models/phone.xml -n 1000 --seed 7 -o suite.jsonl
  mbt gen models/phone.xml --method coverage
  mbt gen tgl/phones.tgl --seed 1 --shard 2/8")]
pub struct Args {
    /// A model or a script; `-` is standard input
    input: PathBuf,
    #[command(flatten)]
    choice: Choice,
    /// [default: by the extension of --output, else text]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// The key of the labels that make up the script format
    #[arg(long)]
    key: Option<String>,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    limits: TestLimits,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    /// One line a step
    #[default]
    Text,
    /// A record: a header, then one line of JSON a test
    Jsonl,
    /// The model's labels under --key, joined along each test
    Script,
}

pub fn run(args: &Args, timings: &mut Timings) -> Result<Answer> {
    let format =
        output::format(args.format.or(args.key.as_ref().map(|_| Format::Script)), &args.common)?;
    let loaded = args.common.load(&args.input)?;
    let Wanted { script, seed, selection, method } =
        args.choice.resolve(loaded.input, args.common.profile.as_deref())?;
    let format = match (format, &args.key) {
        (Format::Text, None) => record::Format::Text,
        (Format::Jsonl, None) => record::Format::Jsonl(args.origin(method)),
        (Format::Script, Some(key)) => record::Format::Script(key.clone()),
        (Format::Script, None) => {
            bail!("--format script needs --key, the key of the labels to join")
        }
        (_, Some(_)) => bail!("--key applies only to --format script"),
    };
    let output = Output::open(&args.common, &loaded.files)?;

    timings.enter(Phase::Compute);
    let plan = Plan::new(script, args.limits.limits())?;
    // Random tests are made as they are written, which counts as computing.
    if !plan.script().is_random() {
        timings.enter(Phase::Write);
    }
    output.write(|out| {
        Ok(record::write(&plan, seed, selection, &format, args.common.threads(), out)?)
    })?;

    plan.generators()
        .iter()
        .filter_map(|generator| report::suite::summary(&plan, generator))
        .for_each(say);
    Ok(if plan.generators().iter().any(|generator| generator.supply.falls_short()) {
        Answer::No
    } else {
        Answer::Yes
    })
}

impl Args {
    fn origin(&self, method: Option<Method>) -> Origin {
        let folder = output::path(&self.common)
            .and_then(Path::parent)
            .filter(|folder| *folder != Path::new(""));
        Origin {
            input: relative(&self.input, folder.unwrap_or(Path::new("."))),
            profile: self.common.profile.clone(),
            method,
            parameters: self.common.parameters.iter().cloned().collect(),
        }
    }
}

/// The way from a folder to a file, written alike on every platform. A stream has none.
fn relative(file: &Path, folder: &Path) -> String {
    let way = || {
        pathdiff::diff_paths(
            file.canonicalize().ok().filter(|_| file != Path::new(STANDARD))?,
            folder.canonicalize().ok()?,
        )
    };
    way().map_or(STANDARD.to_owned(), |way| {
        way.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    })
}
