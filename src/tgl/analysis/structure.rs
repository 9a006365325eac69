//! The means that follow from a script's tree: each element counts as often as it is evaluated.

use std::collections::BTreeSet;

use super::{Error, Numbering};
use crate::analysis::{self, Depth, Request};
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
    /// Of all trajectories that are under no `Sync`.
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
    /// Whether any of its trajectories may end stranded.
    pub can_strand: bool,
    /// The mean number of its tests.
    pub tests: f64,
    /// The mean steps of all its tests together, were there no `Sync`.
    pub steps: f64,
    pub chains: BTreeSet<usize>,
}

/// What is around an element.
#[derive(Clone, Copy, Default)]
struct Context {
    /// The mean number of its evaluations.
    times: f64,
    outermost: Option<usize>,
    floor: Option<usize>,
    ends_stranded: bool,
}

struct Survey<'a, 'p> {
    plan: &'p Plan,
    numbering: &'a Numbering<'p>,
    /// By chain: the mean count of each event in a random test, once it has been needed.
    random_means: Vec<Option<Vec<f64>>>,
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
        let mut survey =
            Survey { plan, numbering, random_means: vec![None; plan.chains().len()], found };
        for element in &plan.script.children {
            survey.visit(element, Context { times: 1.0, ..Context::default() })?;
        }
        Ok(survey.found)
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
        let is_outermost = context.outermost.is_none();
        let is_floor =
            context.floor.is_none() && !self.plan.script.scopes[mix.scope].syncs.is_empty();
        self.count_tests(tests, context);
        let own = (tests > 0.0 && (is_outermost || is_floor)).then_some(self.found.parts.len());
        if own.is_some() {
            let chains = BTreeSet::new();
            self.found.parts.push(Part {
                element,
                mix,
                is_outermost,
                is_floor,
                can_strand: false,
                tests,
                steps: 0.0,
                chains,
            });
        }
        Context {
            outermost: context.outermost.or(own),
            floor: context.floor.or(own.filter(|_| is_floor)),
            ends_stranded: mix.ends_stranded,
            times: if tests > 0.0 { context.times } else { 0.0 },
        }
    }

    fn generated(
        &mut self,
        generator: &'p Generator,
        count: Count,
        context: Context,
    ) -> Result<(), Error> {
        let (chain, supply) = (&self.plan.chains()[generator.chain], &generator.supply);
        let tests = context.times * count.mean_up_to(supply.len());
        self.count_tests(tests, context);
        self.found.trajectories += tests;
        if let Supply::Random = supply {
            let means = self.random_means[generator.chain]
                .take()
                .map_or_else(|| random_means(chain), Ok)?;
            (0..).zip(&means).for_each(|(event, mean)| {
                self.count_event(generator.chain, event, tests * mean, context)
            });
            self.random_means[generator.chain] = Some(means);
            return Ok(());
        }
        for index in 0..supply.len().min(count.most) {
            let times = context.times * count.chance_above(index);
            let (mut test, _) = supply.test(chain, Key::new(0), index, &self.plan.limits);
            // Only a random walk can go past a limit.
            _ = test.take(usize::MAX, |arc| self.count_step(generator.chain, arc, times, context));
        }
        Ok(())
    }

    fn saved(&mut self, saved: usize, context: Context) {
        let (tests, chains) =
            (&self.plan.script.saved[saved].tests, self.plan.chains_of_saved(saved));
        self.count_tests(context.times * tests.len() as f64, context);
        for test in tests {
            match &test.body {
                SavedBody::Plain { model, arcs } => {
                    self.found.trajectories += context.times;
                    arcs.iter().for_each(|&arc| {
                        self.count_step(chains[*model], arc, context.times, context)
                    });
                }
                SavedBody::Combined { entries, .. } => {
                    entries.iter().for_each(|entry| match entry {
                        Entry::Start { .. } => self.found.trajectories += context.times,
                        Entry::Step(step) => {
                            self.count_step(chains[step.chain], step.arc, context.times, context)
                        }
                        Entry::Stranded { .. } => context
                            .outermost
                            .into_iter()
                            .for_each(|part| self.found.parts[part].can_strand = true),
                    })
                }
            }
        }
    }

    fn count_tests(&mut self, tests: f64, context: Context) {
        if context.outermost.is_none() {
            self.found.tests += tests;
        }
    }

    fn count_step(&mut self, chain: usize, arc: ArcId, times: f64, context: Context) {
        self.count_event(chain, self.plan.chains()[chain].model().arc(arc).event, times, context);
    }

    fn count_event(&mut self, chain: usize, event: u32, times: f64, context: Context) {
        if context.floor.is_none() {
            self.found.events[self.numbering.number(chain, event)] += times;
        }
        for part in context
            .outermost
            .into_iter()
            .chain(context.floor.filter(|_| context.floor != context.outermost))
        {
            let part = &mut self.found.parts[part];
            part.steps += times;
            part.chains.insert(chain);
            part.can_strand |= context.ends_stranded && context.floor.is_some();
        }
    }
}

fn random_means(chain: &crate::chain::Chain) -> Result<Vec<f64>, Error> {
    let request = Request { states: false, arcs: false, depth: Depth::Means, ..Request::default() };
    let found = analysis::analyze(chain, request, |_| {})
        .map_err(|error| Error::Model(chain.model().name().to_owned(), error))?;
    Ok(found.events.iter().flatten().map(|event| event.usage.visits.mean).collect())
}
