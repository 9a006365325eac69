//! The flags that say which tests to make, and the plan that they stand for.

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use mbt::generate::{self, Method, Order};
use mbt::load::Input;
use mbt::number::parse_whole;
use mbt::tgl::{Numbers, Script, Selection, Shard};

use super::{say, warn};

const DEFAULT_COUNT: u64 = 10;

#[derive(clap::Args)]
pub struct Choice {
    /// How to choose a model's tests [default: random]
    #[arg(long, ignore_case = true)]
    method: Option<MethodName>,
    /// How many tests [default: 10; all of a script, of coverage and of --mass]
    #[arg(short = 'n', value_name = "N", value_parser = parse_whole)]
    count: Option<u64>,
    /// What ranks weighted tests [default: probability]
    #[arg(long, ignore_case = true)]
    by: Option<OrderName>,
    /// Go on until the weighted tests hold this share of all use, such as 0.9
    #[arg(long, value_name = "SHARE", value_parser = generate::parse_mass)]
    mass: Option<f64>,
    /// Fix the random choices [default: the script's, or a new one, which is printed]
    #[arg(long, value_parser = parse_whole)]
    seed: Option<u64>,
    /// Only tests I, I+N, I+2N and so on, for machine I of N
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Only the tests with these numbers, such as 7,12-15
    #[arg(long, value_name = "LIST")]
    only: Option<Numbers>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum MethodName {
    /// Walks drawn with the arcs' probabilities
    Random,
    /// The most probable tests, in order
    Weighted,
    /// The cheapest suite that takes every arc
    Coverage,
}

#[derive(Clone, Copy, ValueEnum)]
enum OrderName {
    Probability,
    Cost,
}

/// The tests that the flags ask for.
pub struct Wanted {
    pub script: Script,
    pub seed: u64,
    pub selection: Selection,
    /// None if the input is a script.
    pub method: Option<Method>,
}

impl Choice {
    pub fn resolve(&self, input: Input, profile: Option<&str>) -> Result<Wanted> {
        // A record's tests keep their own numbers, which -n does not bound.
        let counts_from_one = !matches!(input, Input::Record { .. });
        let (mut script, method, first) = match input {
            Input::Model(model) => {
                let method = self.method()?;
                let count = self.count(method);
                (Script::of_model(model, method, count), Some(method), count)
            }
            _ if self.method.is_some() || self.by.is_some() || self.mass.is_some() => {
                bail!(
                    "--method, --by and --mass apply to a model; a script gives them on each <GenTest>"
                );
            }
            Input::Script(script) | Input::Record { script, .. } => (script, None, self.count),
        };
        if let Some(profile) = profile {
            script.use_profile(profile)?;
        }
        if let Some((only, first)) = self
            .only
            .as_ref()
            .zip(first.filter(|_| counts_from_one))
            .filter(|(only, first)| only.last() > *first)
        {
            bail!("--only picks test {}, but -n makes only {first}", only.last());
        }
        let selection = Selection { first, only: self.only.clone(), shard: self.shard };
        Ok(Wanted { seed: self.seed(&script)?, script, selection, method })
    }

    fn method(&self) -> Result<Method> {
        let by = match self.by {
            Some(OrderName::Cost) => Order::Cost,
            _ => Order::Probability,
        };
        Ok(match self.method {
            Some(MethodName::Weighted) => Method::Weighted { by, mass: self.mass },
            _ if self.by.is_some() || self.mass.is_some() => {
                bail!("--by and --mass apply only to ranked tests; add --method weighted")
            }
            Some(MethodName::Coverage) => Method::Coverage,
            Some(MethodName::Random) | None => Method::Random,
        })
    }

    fn count(&self, method: Method) -> Option<u64> {
        if method == Method::Coverage && self.count.is_some() {
            warn(
                "coverage writes its whole suite, whatever -n says; --only picks some of its tests",
            );
            return None;
        }
        let enough = self.only.as_ref().map_or(0, Numbers::last).max(DEFAULT_COUNT);
        self.count.or((!method.ends_by_itself()).then_some(enough))
    }

    fn seed(&self, script: &Script) -> Result<u64> {
        match self.seed.or(script.seed()) {
            Some(seed) => Ok(seed),
            None if !script.is_random() => Ok(0),
            None if self.shard.is_some() => {
                bail!("--shard needs --seed, so that all shards divide the same random tests")
            }
            None => {
                let seed = mbt::fresh_seed().context("cannot pick a seed; give one with --seed")?;
                say(format!("--seed {seed} gives these tests again"));
                Ok(seed)
            }
        }
    }
}
