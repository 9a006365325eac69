//! A script with all the work done that comes before its first test.

use std::sync::Arc as Shared;
use std::sync::OnceLock;

use super::sync::Roles;
use super::{Error, Script, Selection, Tests};
use crate::Limits;
use crate::chain::Chain;
use crate::generate::{Method, Supply};
use crate::model::Model;

/// A script that is ready to yield its tests.
#[derive(Debug)]
pub struct Plan {
    pub(super) script: Script,
    pub(super) limits: Limits,
    chains: Vec<Chain>,
    generators: Vec<Generator>,
    /// The generator that serves each of the script's requests.
    served_by: Vec<usize>,
    /// For each set of saved tests, the chain of each of its models.
    saved_chains: Vec<Vec<usize>>,
    /// By scope, and then by chain. Only the pairs that occur are worked out.
    roles: Vec<Vec<OnceLock<Roles>>>,
}

/// One method on one chain. All the `GenTest`s that ask for the same share it.
#[derive(Debug)]
pub struct Generator {
    /// An index into [`Plan::chains`].
    pub chain: usize,
    /// How it chooses tests.
    pub method: Method,
    /// Its tests.
    pub supply: Supply,
}

impl Plan {
    /// Builds the script's chains, and ranks and covers them as it asks.
    ///
    /// # Errors
    ///
    /// If that goes past a limit.
    pub fn new(script: Script, limits: Limits) -> Result<Self, Error> {
        let mut chains = Vec::new();
        let mut wanted: Vec<(usize, Method, u64)> = Vec::new();
        let mut served_by = Vec::new();
        for request in &script.requests {
            let asked = (
                chain_of(&mut chains, &request.model, request.profile.as_deref())?,
                request.method,
            );
            let known = wanted
                .iter()
                .position(|&(chain, method, _)| (chain, method) == asked)
                .unwrap_or(wanted.len());
            match wanted.get_mut(known) {
                Some((_, _, most)) => *most = request.most.max(*most),
                None => wanted.push((asked.0, asked.1, request.most)),
            }
            served_by.push(known);
        }
        let mut saved_chains = Vec::new();
        for saved in &script.saved {
            let own = saved
                .models
                .iter()
                .map(|known| chain_of(&mut chains, &known.model, known.profile.as_deref()));
            saved_chains.push(own.collect::<Result<_, _>>()?);
        }
        let generator = |(chain, method, most): (usize, Method, u64)| {
            Supply::new(&chains[chain], method, most, &limits).map(|supply| Generator {
                chain,
                method,
                supply,
            })
        };
        let generators = wanted.into_iter().map(generator).collect::<Result<_, _>>()?;
        let for_each_chain = |is_synced: bool| {
            chains.iter().filter(|_| is_synced).map(|_| OnceLock::new()).collect()
        };
        let roles =
            script.scopes.iter().map(|scope| for_each_chain(!scope.syncs.is_empty())).collect();
        Ok(Self { script, limits, chains, generators, served_by, saved_chains, roles })
    }

    /// The script behind it.
    pub fn script(&self) -> &Script {
        &self.script
    }

    /// Each model under each profile that the script uses it with.
    pub fn chains(&self) -> &[Chain] {
        &self.chains
    }

    /// Each method that the script uses on each chain.
    pub fn generators(&self) -> &[Generator] {
        &self.generators
    }

    /// The selected tests, in order, with their numbers.
    pub fn tests(&self, seed: u64, selection: Selection) -> Tests<'_> {
        Tests::new(self, seed, selection)
    }

    pub(super) fn generator(&self, request: usize) -> &Generator {
        &self.generators[self.served_by[request]]
    }

    pub(super) fn chains_of_saved(&self, saved: usize) -> &[usize] {
        &self.saved_chains[saved]
    }

    /// The scope must have a sync of its own.
    pub(super) fn roles(&self, scope: usize, chain: usize) -> &Roles {
        self.roles[scope][chain].get_or_init(|| {
            let Script { scopes, syncs, .. } = &self.script;
            let outwards =
                std::iter::successors(Some(&scopes[scope]), |scope| Some(&scopes[scope.parent?]));
            Roles::new(
                &self.chains[chain],
                outwards.flat_map(|scope| scope.syncs.clone()).map(|id| (id, &syncs[id])),
            )
        })
    }
}

/// The index of a chain, which is added if it is new.
fn chain_of(
    chains: &mut Vec<Chain>,
    model: &Shared<Model>,
    profile: Option<&str>,
) -> Result<usize, Error> {
    let is_it = |chain: &Chain| std::ptr::eq(chain.model(), &**model) && chain.profile() == profile;
    if let Some(known) = chains.iter().position(is_it) {
        return Ok(known);
    }
    chains.push(Chain::new(Shared::clone(model), profile)?);
    Ok(chains.len() - 1)
}
