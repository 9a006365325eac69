//! The means that follow from a script's tree: each element counts as often as it is evaluated.

use std::collections::{BTreeMap, BTreeSet};

use super::{Error, Numbering};
use crate::analysis::{self, Depth, Request};
use crate::chain::Chain;
use crate::generate::Supply;
use crate::model::ArcId;
use crate::random::Key;
use crate::tgl::count::Count;
use crate::tgl::element::{Element, Mix};
use crate::tgl::saved::SavedBody;
use crate::tgl::{Entry, Generator, Plan};

pub(super) struct Structure<'p> {
    pub tests: f64,
    pub trajectories: f64,
    /// Of all trajectories that no `Sync` has a hold on.
    pub events: Vec<f64>,
    /// In the order of the script.
    pub parts: Vec<Part<'p>>,
}

/// An element that has to be simulated.
pub(super) struct Part<'p> {
    pub element: &'p Element,
    pub mix: &'p Mix,
    /// Whether its tests are those of the script.
    pub is_outermost: bool,
    /// Whether it is an outermost one with a `Sync`.
    pub is_floor: bool,
    /// The mean number of its tests.
    pub tests: f64,
    pub content: Content,
}

/// What all the tests of a part hold together, were there no `Sync`.
#[derive(Default)]
pub(super) struct Content {
    /// By chain.
    pub loads: BTreeMap<usize, Load>,
    /// The chains that have an event of a `Sync` around them.
    pub involved: BTreeSet<usize>,
    pub can_strand: bool,
    pub has_replays: bool,
    events: BTreeMap<usize, f64>,
}

/// Sums over some trajectories.
#[derive(Clone, Copy, Default)]
pub(super) struct Load {
    pub trajectories: f64,
    pub steps: f64,
    /// Of their lengths.
    pub squares: f64,
}

/// What is around an element.
#[derive(Clone, Copy, Default)]
struct Context {
    /// The mean number of its evaluations.
    times: f64,
    outermost: Option<usize>,
    floor: Option<usize>,
    /// The innermost scope with a `Sync`.
    synced: Option<usize>,
    ends_stranded: bool,
}

/// Of one random test.
struct Means {
    events: Vec<f64>,
    square_of_length: f64,
}

struct Survey<'a, 'p> {
    plan: &'p Plan,
    numbering: &'a Numbering<'p>,
    /// By chain, once they have been needed.
    means: BTreeMap<usize, Means>,
    found: Structure<'p>,
}

impl<'p> Structure<'p> {
    pub fn new(plan: &'p Plan, numbering: &Numbering<'p>) -> Result<Self, Error> {
        let found = Self {
            tests: 0.0,
            trajectories: 0.0,
            events: vec![0.0; numbering.len],
            parts: Vec::new(),
        };
        let mut survey = Survey { plan, numbering, means: BTreeMap::new(), found };
        for element in &plan.script.children {
            survey.visit(element, Context { times: 1.0, ..Context::default() })?;
        }
        let mut found = survey.found;
        for floor in found.parts.iter_mut().filter(|part| part.is_floor) {
            numbering
                .of_chains(&floor.content.involved)
                .for_each(|event| _ = floor.content.events.remove(&event));
            floor.content.events.iter().for_each(|(&event, times)| found.events[event] += times);
        }
        let all = found.tests + found.trajectories + found.events.iter().sum::<f64>();
        if all.is_finite() { Ok(found) } else { Err(Error::Overflow) }
    }
}

impl<'p> Survey<'_, 'p> {
    fn visit(&mut self, element: &'p Element, mut context: Context) -> Result<(), Error> {
        match element {
            _ if context.times == 0.0 => return Ok(()),
            Element::GenTest { request, count } => {
                self.generated(self.plan.generator(*request), *count, context)?
            }
            Element::Saved { saved } => self.saved(*saved, context),
            Element::Mix(mix) => context = self.enter(element, mix, context),
            Element::Repeat { .. } | Element::Random { .. } | Element::Shuffle { .. } => {}
        }
        element.evaluations().try_for_each(|(child, times)| {
            self.visit(child, Context { times: context.times * times, ..context })
        })
    }

    fn enter(&mut self, element: &'p Element, mix: &'p Mix, context: Context) -> Context {
        let tests = context.times * element.chance_of_tests();
        let has_sync = !self.plan.script.scopes[mix.scope].syncs.is_empty();
        let (is_outermost, is_floor) =
            (context.outermost.is_none(), context.floor.is_none() && has_sync);
        self.count_tests(tests, context);
        let own = (tests > 0.0 && (is_outermost || is_floor)).then_some(self.found.parts.len());
        if own.is_some() {
            self.found.parts.push(Part {
                element,
                mix,
                is_outermost,
                is_floor,
                tests,
                content: Content::default(),
            });
        }
        Context {
            times: if tests > 0.0 { context.times } else { 0.0 },
            outermost: context.outermost.or(own),
            floor: context.floor.or(own.filter(|_| is_floor)),
            synced: if has_sync { Some(mix.scope) } else { context.synced },
            ends_stranded: mix.ends_stranded,
        }
    }

    fn generated(
        &mut self,
        generator: &'p Generator,
        count: Count,
        context: Context,
    ) -> Result<(), Error> {
        let Generator { chain, ref supply, .. } = *generator;
        let tests = context.times * count.mean_up_to(supply.len());
        self.count_tests(tests, context);
        if !matches!(supply, Supply::Random) {
            let mut arcs = Vec::new();
            for index in 0..supply.len().min(count.most) {
                let (mut test, _) =
                    supply.test(&self.plan.chains()[chain], Key::new(0), index, &self.plan.limits);
                arcs.clear();
                // Only a random walk can go past a limit.
                _ = test.take(usize::MAX, |arc| arcs.push(arc));
                self.count_fixed(
                    chain,
                    &arcs,
                    Context { times: context.times * count.chance_above(index), ..context },
                );
            }
        } else if tests > 0.0 {
            let means = self
                .means
                .remove(&chain)
                .map_or_else(|| Means::of(&self.plan.chains()[chain]), Ok)?;
            self.count_trajectories(chain, tests, means.square_of_length, context);
            (0..)
                .zip(&means.events)
                .for_each(|(event, mean)| self.count_event(chain, event, tests * mean, context));
            self.means.insert(chain, means);
        }
        Ok(())
    }

    fn saved(&mut self, saved: usize, context: Context) {
        let (tests, chains) =
            (&self.plan.script.saved[saved].tests, self.plan.chains_of_saved(saved));
        self.count_tests(context.times * tests.len() as f64, context);
        for test in tests {
            match &test.body {
                SavedBody::Plain { model, arcs } => self.count_fixed(chains[*model], arcs, context),
                SavedBody::Combined { entries, .. } => self.count_replay(chains, entries, context),
            }
        }
    }

    fn count_replay(&mut self, chains: &[usize], entries: &[Entry], context: Context) {
        self.update_parts(context, |content| content.has_replays = true);
        for entry in entries {
            match *entry {
                Entry::Start { chain } => {
                    self.count_trajectories(chains[chain], context.times, 0.0, context)
                }
                Entry::Step(step) => self.count_step(chains[step.chain], step.arc, context),
                Entry::Stranded { .. } => {}
            }
        }
    }

    fn count_tests(&mut self, tests: f64, context: Context) {
        if context.outermost.is_none() {
            self.found.tests += tests;
        }
    }

    fn count_fixed(&mut self, chain: usize, arcs: &[ArcId], context: Context) {
        self.count_trajectories(chain, context.times, (arcs.len() as f64).powi(2), context);
        arcs.iter().for_each(|&arc| self.count_step(chain, arc, context));
    }

    fn count_trajectories(
        &mut self,
        chain: usize,
        times: f64,
        square_of_length: f64,
        context: Context,
    ) {
        self.found.trajectories += times;
        let is_involved =
            context.synced.is_some_and(|scope| self.plan.roles(scope, chain).is_involved);
        self.update_parts(context, |content| {
            let load = content.loads.entry(chain).or_default();
            load.trajectories += times;
            load.squares += times * square_of_length;
            content.involved.extend(is_involved.then_some(chain));
            content.can_strand |= context.ends_stranded && is_involved;
        });
    }

    fn count_step(&mut self, chain: usize, arc: ArcId, context: Context) {
        self.count_event(
            chain,
            self.plan.chains()[chain].model().arc(arc).event,
            context.times,
            context,
        );
    }

    fn count_event(&mut self, chain: usize, event: u32, times: f64, context: Context) {
        let event = self.numbering.number(chain, event);
        match context.floor {
            Some(floor) => {
                *self.found.parts[floor].content.events.entry(event).or_default() += times
            }
            None => self.found.events[event] += times,
        }
        self.update_parts(context, |content| {
            content.loads.entry(chain).or_default().steps += times
        });
    }

    fn update_parts(&mut self, context: Context, mut update: impl FnMut(&mut Content)) {
        let floor = context.floor.filter(|_| context.floor != context.outermost);
        context
            .outermost
            .into_iter()
            .chain(floor)
            .for_each(|part| update(&mut self.found.parts[part].content));
    }
}

impl Means {
    fn of(chain: &Chain) -> Result<Self, Error> {
        let request =
            Request { states: false, arcs: false, depth: Depth::Means, ..Request::default() };
        let found = analysis::analyze(chain, request, |_| {})
            .map_err(|error| Error::Model(chain.model().name().to_owned(), error))?;
        let events = found.events.iter().flatten().map(|event| event.usage.visits.mean).collect();
        Ok(Self {
            events,
            square_of_length: found.length.variance.get().unwrap_or(0.0)
                + found.length.mean.powi(2),
        })
    }
}
