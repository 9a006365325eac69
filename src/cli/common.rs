//! The flags that every command has, and loading an input by them.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use mbt::diagnostic::suggestion;
use mbt::load::{self, Loaded};
use mbt::{Limits, number, report};

use super::say;

/// The path that stands for standard input or output.
pub const STANDARD: &str = "-";
const MOST_THREADS: u64 = 1024;
/// Nesting is followed by recursion, and this much fits the smallest stack.
const MOST_DEPTH: u64 = 1000;
/// States, arcs and ranked tests are numbered in 32 bits, with room to spare.
const MOST_ITEMS: u64 = 1_000_000_000;

#[derive(clap::Args)]
pub struct Common {
    /// Write to this file, which is replaced only by a complete one
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace the output file even if it holds test results
    #[arg(long)]
    pub force: bool,
    /// Use this usage profile
    #[arg(long, value_name = "NAME")]
    pub profile: Option<String>,
    /// Also look for models in this folder, and in those of MODELPATH [repeatable]
    #[arg(long, value_name = "DIR")]
    model_path: Vec<PathBuf>,
    /// The model of saved tests, in place of the one that they name [repeatable]
    #[arg(long = "model", value_name = "FILE")]
    models: Vec<PathBuf>,
    /// Set ${NAME} in XML models and scripts [repeatable]
    #[arg(short = 'D', value_name = "NAME=VALUE", value_parser = definition)]
    pub parameters: Vec<(String, String)>,
    /// Compute on at most N threads; the output is the same [default: all cores]
    #[arg(long, value_name = "N", value_parser = within(1, MOST_THREADS))]
    threads: Option<u64>,
    /// End standard error with the seconds spent reading, computing and writing, as JSON
    #[arg(long)]
    pub timings: bool,

    /// The most states of a model, with its submodels
    #[arg(long, value_name = "N", help_heading = "Limits", default_value_t = Limits::DEFAULT.states.into(), value_parser = within(1, MOST_ITEMS))]
    max_states: u64,
    /// The most arcs of a model, with its submodels
    #[arg(long, value_name = "N", help_heading = "Limits", default_value_t = Limits::DEFAULT.arcs.into(), value_parser = within(1, MOST_ITEMS))]
    max_arcs: u64,
    /// The most levels of submodels, or of a script's elements
    #[arg(long, value_name = "N", help_heading = "Limits", default_value_t = Limits::DEFAULT.depth as u64, value_parser = within(1, MOST_DEPTH))]
    max_depth: u64,
}

/// The limits on making tests.
#[derive(clap::Args)]
pub struct TestLimits {
    /// The most steps of a random test, of a ranked or covering suite, or of a simulation
    #[arg(long, value_name = "N", help_heading = "Limits", default_value_t = Limits::DEFAULT.steps, value_parser = within(1, u64::MAX))]
    max_steps: u64,
    /// The most tests that are ranked, or held to be shuffled
    #[arg(long, value_name = "N", help_heading = "Limits", default_value_t = Limits::DEFAULT.tests.into(), value_parser = within(1, MOST_ITEMS))]
    max_tests: u64,
    /// The most trajectories that run at once
    #[arg(long, value_name = "N", help_heading = "Limits", default_value_t = Limits::DEFAULT.channels.into(), value_parser = within(1, MOST_ITEMS))]
    max_channels: u64,
}

impl TestLimits {
    pub fn limits(&self) -> Limits {
        Limits {
            steps: self.max_steps,
            tests: self.max_tests as u32,
            channels: self.max_channels as u32,
            ..Limits::DEFAULT
        }
    }
}

/// A parser for a whole number in a range.
pub fn within(least: u64, most: u64) -> impl Fn(&str) -> Result<u64, String> + Clone {
    move |text| match number::parse_whole(text)? {
        number if number < least => Err(format!("it must be at least {least}")),
        number if number > most => Err(format!("it must be at most {most}")),
        number => Ok(number),
    }
}

fn definition(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.trim().to_owned(), value.to_owned()))
        .ok_or("write NAME=VALUE")
}

impl Common {
    pub fn threads(&self) -> NonZeroUsize {
        let asked = self.threads.and_then(|threads| NonZeroUsize::new(threads as usize));
        asked.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
    }

    /// Loads the one input of a command, and prints its warnings.
    pub fn load(&self, path: &Path) -> Result<Loaded> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads as usize)
                .build_global()
                .context("cannot start the threads")?;
        }
        let loaded = self.load_quietly(path)?;
        if loaded.warnings.warnings() > 0 {
            say(report::diagnostics(&loaded.warnings).trim_end());
        }
        self.require_parameters(&loaded.parameters.iter().map(String::as_str).collect())?;
        Ok(loaded)
    }

    pub fn load_quietly(&self, path: &Path) -> Result<Loaded, load::Error> {
        let from_environment = std::env::var_os("MODELPATH").unwrap_or_default();
        let from_environment =
            std::env::split_paths(&from_environment).filter(|folder| folder != Path::new(""));
        let options = load::Options {
            model_path: self.model_path.iter().cloned().chain(from_environment).collect(),
            models: self.models.clone(),
            parameters: self.parameters.iter().cloned().collect(),
            limits: Limits {
                states: self.max_states as u32,
                arcs: self.max_arcs as u32,
                depth: self.max_depth as usize,
                ..Limits::DEFAULT
            },
        };
        if path != Path::new(STANDARD) {
            return load::file(path, &options);
        }
        let mut content = Vec::new();
        io::stdin()
            .read_to_end(&mut content)
            .map_err(|error| load::Error::Unreadable(path.to_owned(), error))?;
        load::bytes(Path::new("stdin"), content, &options)
    }

    /// A misspelt `-D` must not leave a default in force unnoticed.
    pub fn require_parameters(&self, used: &BTreeSet<&str>) -> Result<()> {
        match self.parameters.iter().find(|(name, _)| !used.contains(name.as_str())) {
            Some((name, _)) => bail!(
                "-D sets `{name}`, but there is no ${{{name}}}; {}",
                suggestion(name, used.iter().copied())
            ),
            None => Ok(()),
        }
    }
}
