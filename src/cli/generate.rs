//! `mbt gen`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::ValueEnum;
use mbt::load::Input;
use mbt::record::{self, Origin};
use mbt::report;
use mbt::tgl::Plan;

use super::common::{Common, TestLimits};
use super::output::{self, Output};
use super::selection::{Choice, Wanted};
use super::timings::{Phase, Timings};
use super::{Answer, say, warn};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mbt gen models/phone.xml -n 1000 --seed 7 -o suite.jsonl
  mbt gen models/phone.xml --method coverage
  mbt gen tgl/phones.tgl --seed 1 --shard 2/8")]
pub struct Args {
    /// A model, a script or saved tests; `-` is standard input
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
    /// The same record as XML
    Xml,
    /// The model's labels under --key, joined along each test
    Script,
}

pub fn run(args: &Args, timings: &mut Timings) -> Result<Answer> {
    let format =
        output::format(args.format.or(args.key.as_ref().map(|_| Format::Script)), &args.common)?;
    let loaded = args.common.load(&args.input)?;
    if matches!(loaded.input, Input::Record { has_verdicts: true, .. }) {
        warn("only the tests are written; their verdicts stay in the input");
    }
    let mut origin = args.origin(&loaded.input);
    let Wanted { script, seed, selection, method } =
        args.choice.resolve(loaded.input, args.common.profile.as_deref())?;
    origin.method = method;
    let format = match (format, &args.key) {
        (Format::Text, None) => record::Format::Text,
        (Format::Jsonl, None) => record::Format::Jsonl(origin),
        (Format::Xml, None) => record::Format::Xml(origin),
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
    let is_whole_supply = method.is_some() && selection.only.is_none() && selection.shard.is_none();
    let written = output.write(|out| {
        Ok(record::write(&plan, seed, selection, &format, args.common.threads(), out)?)
    })?;

    let falls_short = plan.generators().iter().any(|generator| generator.supply.falls_short());
    if written.is_some() || falls_short {
        let mut lines: Vec<String> = plan
            .generators()
            .iter()
            .filter_map(|generator| report::suite::summary(&plan, generator))
            .collect();
        let is_news = |written: &record::Written| {
            written.stranded > 0 || !(is_whole_supply || lines.is_empty())
        };
        lines.extend(written.filter(is_news).map(report::suite::written));
        lines.into_iter().for_each(say);
    }
    if let Some(tests) = written.map(|written| written.gone_round).filter(|&tests| tests > 0) {
        warn(format!(
            "in {}, trajectories could only go round until others started or ended; more channels avoid those steps",
            report::count(tests, "test")
        ));
    }
    Ok(if falls_short { Answer::No } else { Answer::Yes })
}

impl Args {
    fn origin(&self, input: &Input) -> Origin {
        let (input, earlier) = match input {
            Input::Record { header, origin, .. } => {
                (origin.clone().unwrap_or_default(), header.as_deref().cloned())
            }
            _ => (self.input.clone(), None),
        };
        Origin {
            input,
            folder: output::path(&self.common)
                .and_then(Path::parent)
                .map(Path::to_owned)
                .unwrap_or_default(),
            profile: self.common.profile.clone(),
            method: None,
            parameters: self.common.parameters.iter().cloned().collect(),
            earlier,
        }
    }
}
