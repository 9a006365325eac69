//! `mbt analyze`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use mbt::analysis::{self, Depth, Omission, Request};
use mbt::chain::Chain;
use mbt::load::Input;
use mbt::report::{self, analysis::Layout};

use super::common::{Common, within};
use super::output::{self, Output};
use super::timings::{Phase, Timings};
use super::{Answer, warn};

/// The width of a report that goes to a file or a pipe.
const PAGE_WIDTH: u16 = 100;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  mbt analyze models/shop.xml --profile buyer --show summary,sensitivity"
)]
pub struct Args {
    /// A model; `-` is standard input
    #[arg(value_name = "MODEL")]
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
    /// [default: by the extension of --output, else text]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    pub common: Common,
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
    let Input::Model(model) = loaded.input else {
        bail!("`{}` is a script; analyze one of its models", args.input.display());
    };
    let output = Output::open(&args.common, &loaded.files)?;

    timings.enter(Phase::Compute);
    let chain = Chain::new(model, args.common.profile.as_deref())?;
    let analysis = analysis::analyze(&chain, args.request(format), explain)
        .with_context(|| format!("cannot analyze `{}`", chain.model().name()))?;

    timings.enter(Phase::Write);
    output.write(|out| {
        Ok(match format {
            Format::Json => report::json(&analysis, out),
            Format::Text => out.write_all(
                report::analysis::text(
                    &analysis,
                    args.show.contains(&Part::Summary),
                    args.layout(),
                )
                .as_bytes(),
            ),
        }?)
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
            detailed_events: if format == Format::Text { self.rows } else { usize::MAX },
        }
    }

    fn layout(&self) -> Layout {
        let terminal = terminal_size::terminal_size_of(std::io::stdout())
            .filter(|_| output::path(&self.common).is_none());
        Layout { width: terminal.map_or(PAGE_WIDTH, |(width, _)| width.0), rows: self.rows }
    }
}

fn explain(omission: Omission) {
    let (whose, reason) = match omission {
        Omission::SlowStates => {
            ("states and arcs", "they would take minutes; --full works them out")
        }
        Omission::HugeStates => {
            ("states and arcs", "the model is so interconnected that they would not fit in memory")
        }
        Omission::SlowEvents => ("events", "they would take minutes; --full works them out"),
    };
    warn(format!("only the means of {whose} are given, and not the other figures: {reason}"));
}
