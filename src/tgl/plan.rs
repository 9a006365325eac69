//! A script with all the work done that comes before its first test.

use std::sync::Arc as Shared;

use xxhash_rust::xxh3::Xxh3Default;

use super::script::{Element, Request};
use super::{Error, Script, Selection, Tests};
use crate::Limits;
use crate::chain::Chain;
use crate::generate::{Method, Supply};

/// A script that is ready to yield its tests.
#[derive(Debug)]
pub struct Plan {
    pub(super) script: Script,
    pub(super) limits: Limits,
    chains: Vec<Chain>,
    generators: Vec<Generator>,
    /// The generator that serves each of the script's requests.
    served_by: Vec<usize>,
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
        let same_chain =
            |a: &Request, b: &Request| Shared::ptr_eq(&a.model, &b.model) && a.profile == b.profile;
        let (chained, chain_of) = distinct(&script.requests, same_chain);
        let (served, served_by) =
            distinct(&script.requests, |a, b| same_chain(a, b) && a.method == b.method);

        let chain = |request: &Request| {
            Chain::new(Shared::clone(&request.model), request.profile.as_deref())
        };
        let chains: Vec<Chain> = chained
            .iter()
            .map(|&first| chain(&script.requests[first]))
            .collect::<Result<_, _>>()?;
        let mut most = vec![0; served.len()];
        for (request, &generator) in script.requests.iter().zip(&served_by) {
            most[generator] = request.most.max(most[generator]);
        }
        let generator = |(&first, most): (&usize, u64)| {
            let (chain, method) = (chain_of[first], script.requests[first].method);
            Supply::new(&chains[chain], method, most, &limits).map(|supply| Generator {
                chain,
                method,
                supply,
            })
        };
        let generators = served.iter().zip(most).map(generator).collect::<Result<_, _>>()?;
        Ok(Self { script, limits, chains, generators, served_by })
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

    /// Identifies the distribution of the tests, given the fingerprint of each chain. For plain
    /// random tests of one chain it is that chain's own, however many there are.
    pub(crate) fn fingerprint(&self, of_chains: &[u64]) -> u64 {
        if let [Element::GenTest { request, .. }] = self.script.children[..] {
            return of_chains[self.generator(request).chain];
        }
        let mut hasher = Xxh3Default::new();
        let mut ahead: Vec<&Element> = self.script.children.iter().rev().collect();
        while let Some(element) = ahead.pop() {
            let (text, children) = match element {
                Element::GenTest { request, count } => {
                    let Generator { chain, method, .. } = self.generator(*request);
                    (format!("GenTest {count} {method} {:x}", of_chains[*chain]), &[][..])
                }
                Element::Repeat { count, children } => (format!("Repeat {count}"), &children[..]),
                Element::Random { bounds, children } => (
                    bounds.iter().map(|bound| format!("Random {bound:.11e}")).collect(),
                    &children[..],
                ),
                Element::Tangle { channels, children } => {
                    (format!("Tangle {channels}"), &children[..])
                }
            };
            hasher.update(format!("{text} {};", children.len()).as_bytes());
            ahead.extend(children.iter().rev());
        }
        hasher.digest()
    }

    pub(super) fn generator(&self, request: usize) -> &Generator {
        &self.generators[self.served_by[request]]
    }
}

/// The index of the first of each kind of request, and each request's kind.
fn distinct(
    requests: &[Request],
    alike: impl Fn(&Request, &Request) -> bool,
) -> (Vec<usize>, Vec<usize>) {
    let mut firsts: Vec<usize> = Vec::new();
    let mut kinds = Vec::with_capacity(requests.len());
    for (index, request) in requests.iter().enumerate() {
        let kind = firsts
            .iter()
            .position(|&first| alike(&requests[first], request))
            .unwrap_or(firsts.len());
        if kind == firsts.len() {
            firsts.push(index);
        }
        kinds.push(kind);
    }
    (firsts, kinds)
}
