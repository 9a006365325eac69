//! `mbt analyze`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use mbt::analysis::{self, Depth, Omission, Request};
use mbt::chain::Chain;
use mbt::load::Input;
use mbt::report::{self, Layout, Parts};
use mbt::tgl::{self, Plan};
use serde::Serialize;

use super::common::{Common, TestLimits, within};
use super::output::{self, Output};
use super::timings::{Phase, Timings};
use super::{Answer, warn};

/// The width of a report that goes to a file or a pipe.
const PAGE_WIDTH: u16 = 100;
/// A report should not change from one run to the next.
const DEFAULT_SEED: u64 = 1;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  mbt analyze models/shop.xml --profile buyer --show summary,sensitivity"
)]
pub struct Args {
    /// A model, a script or saved tests; `-` is standard input
    input: PathBuf,
    /// The parts of the report
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        ignore_case = true,
        default_value = "summary,states,arcs,events"
    )]
    show: Vec<Part>,
    /// The most rows of each table in the text report, or `all`
    #[arg(long, value_name = "N", default_value = "10", value_parser = rows)]
    rows: usize,
    /// Leave out what takes more than a few solves: variances of visits, chances, first passages
    #[arg(long, conflicts_with = "full")]
    means: bool,
    /// Work those out even where that takes minutes
    #[arg(long)]
    full: bool,
    /// Fix the simulations of a script [default: the script's, or 1]
    #[arg(long, value_parser = mbt::number::parse_whole)]
    seed: Option<u64>,
    /// [default: by the extension of --output, else text]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    limits: TestLimits,
}

/// The formats of a report.
#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Summary,
    States,
    Arcs,
    Events,
    Sensitivity,
}

fn rows(text: &str) -> Result<usize, String> {
    if text.eq_ignore_ascii_case("all") {
        Ok(usize::MAX)
    } else {
        within(1, u32::MAX.into())(text).map(|rows| rows as usize)
    }
}

pub fn run(args: &Args, timings: &mut Timings) -> Result<Answer> {
    let format = output::format(args.format, &args.common)?;
    let loaded = args.common.load(&args.input)?;
    let output = Output::open(&args.common, &loaded.files)?;
    timings.enter(Phase::Compute);
    match loaded.input {
        Input::Model(model) => {
            let chain = Chain::new(model, args.common.profile.as_deref())?;
            let analysis = analysis::analyze(&chain, args.request(format), explain)
                .with_context(|| format!("cannot analyze `{}`", chain.model().name()))?;
            let text = || report::analysis::text(&analysis, args.parts().summary, args.layout());
            write(output, format, &analysis, text, timings)
        }
        Input::Script(mut script) | Input::Record { mut script, .. } => {
            if args.show.contains(&Part::Sensitivity) {
                bail!("sensitivity is of one model; analyze each of the script's models");
            }
            args.common
                .profile
                .as_deref()
                .map(|profile| script.use_profile(profile))
                .transpose()?;
            let seed = args.seed.or(script.seed()).unwrap_or(DEFAULT_SEED);
            let plan = Plan::new(script, args.limits.limits())?;
            let analysis = tgl::analysis::analyze(&plan, seed)?;
            analysis.gaps.iter().map(report::script::gap).for_each(warn);
            let text = || report::script::text(&analysis, args.parts(), args.layout());
            write(output, format, &analysis, text, timings)
        }
    }
}

fn write(
    output: Output,
    format: Format,
    analysis: &impl Serialize,
    text: impl FnOnce() -> String,
    timings: &mut Timings,
) -> Result<Answer> {
    timings.enter(Phase::Write);
    output.write(|out| match format {
        Format::Json => Ok(report::json(analysis, out)?),
        Format::Text => Ok(out.write_all(text().as_bytes())?),
    })?;
    Ok(Answer::Yes)
}

impl Args {
    fn request(&self, format: Format) -> Request {
        Request {
            states: self.show.contains(&Part::States),
            arcs: self.show.contains(&Part::Arcs),
            events: self.show.contains(&Part::Events),
            sensitivity: self.show.contains(&Part::Sensitivity),
            depth: match (self.means, self.full) {
                (true, _) => Depth::Means,
                (_, true) => Depth::Full,
                _ => Depth::Affordable,
            },
            variances: format != Format::Text,
            detailed_events: if format == Format::Text { self.rows } else { usize::MAX },
        }
    }

    fn parts(&self) -> Parts {
        let [summary, states, events] =
            [Part::Summary, Part::States, Part::Events].map(|part| self.show.contains(&part));
        Parts { summary, states, events }
    }

    fn layout(&self) -> Layout {
        let terminal = terminal_size::terminal_size_of(std::io::stdout())
            .filter(|_| output::path(&self.common).is_none());
        Layout { width: terminal.map_or(PAGE_WIDTH, |(width, _)| width.0), rows: self.rows }
    }
}

fn explain(omission: Omission) {
    warn(match omission {
        Omission::SlowStates => {
            "states and arcs get only their means: the rest would take minutes or gigabytes; --full works it out"
        }
        Omission::HugeStates => {
            "states and arcs get only their means: the model is so interconnected that the rest would not fit in memory"
        }
        Omission::SlowEvents => {
            "events get only their means: the rest would take minutes; --full works it out"
        }
        Omission::Delicate => {
            "some variances or first passages are left out: each needs solves of its own to be right; --full works them out"
        }
    });
}
