//! A short name for the distribution of a plan's tests.

use std::fmt::Write;

use xxhash_rust::xxh3::xxh3_64;

use super::element::{Element, Kind, Mix};
use super::saved::SavedBody;
use super::sync::{Link, SyncRule};
use super::{Entry, Generator, Plan};
use crate::generate::Method;

impl Plan {
    /// Takes the fingerprint of each chain. For plain random tests of one chain it is that
    /// chain's own, however many there are.
    pub(crate) fn fingerprint(&self, of_chains: &[u64]) -> u64 {
        if let [Element::GenTest { request, .. }] = self.script.children[..]
            && let Generator { chain, method: Method::Random, .. } = self.generator(request)
        {
            return of_chains[*chain];
        }
        let mut text = String::new();
        let mut ahead: Vec<&Element> = self.script.children.iter().rev().collect();
        while let Some(element) = ahead.pop() {
            _ = match element {
                Element::GenTest { request, count } => {
                    let Generator { chain, method, .. } = self.generator(*request);
                    write!(text, "GenTest {count} {method} {:x}", of_chains[*chain])
                }
                Element::Saved { saved } => write!(text, "Saved {:x}", self.of_saved(*saved)),
                Element::Repeat { count, .. } => write!(text, "Repeat {count}"),
                Element::Random { chances, .. } => {
                    chances.iter().try_for_each(|chance| write!(text, "Random {chance:.11e}"))
                }
                Element::Shuffle { .. } => write!(text, "Shuffle"),
                Element::Mix(mix) => write!(text, "{}", self.of_mix(mix)),
            };
            _ = write!(text, " {};", element.children().len());
            ahead.extend(element.children().iter().rev());
        }
        xxh3_64(text.as_bytes())
    }

    fn of_mix(&self, mix: &Mix) -> String {
        let setting = match mix.kind {
            Kind::Tangle { channels } => channels.to_string(),
            Kind::Closure { arrival } => format!("{arrival:.11e}"),
            Kind::Compose | Kind::Sequence => String::new(),
        };
        let of_sync = |sync: &SyncRule| match sync {
            SyncRule::Barrier { event } => format!("\0all {event}"),
            SyncRule::Pair { send, from, receive, link } => {
                let link = match link {
                    Link::None => String::new(),
                    Link::Makes(link) => format!("link {link}"),
                    Link::Over(link) => format!("over {link}"),
                };
                format!("\0send {send}\0{}\0{receive}\0{link}", from.as_deref().unwrap_or(""))
            }
        };
        let syncs: String = self.script.syncs[self.script.scopes[mix.scope].syncs.clone()]
            .iter()
            .map(of_sync)
            .collect();
        format!("{} {setting} {}{syncs}", mix.kind.name(), mix.ends_stranded)
    }

    fn of_saved(&self, saved: usize) -> u64 {
        let saved = &self.script.saved[saved];
        let add = |hash: u64, model: usize, arc, trajectory: u64| {
            let names = saved.models[model].model.arc_names(arc).join("\0");
            xxh3_64(format!("{hash} {trajectory} {names}").as_bytes())
        };
        saved.tests.iter().fold(0, |hash, test| match &test.body {
            SavedBody::Plain { model, arcs } => {
                arcs.iter().fold(hash, |hash, &arc| add(hash, *model, arc, 0))
            }
            SavedBody::Combined { entries, .. } => {
                entries.iter().fold(hash, |hash, entry| match entry {
                    Entry::Step(step) => add(hash, step.chain, step.arc, step.trajectory),
                    _ => hash,
                })
            }
        })
    }
}
