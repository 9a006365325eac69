//! Checks drafted tests against their models.

use std::collections::BTreeMap;

use super::follow::Follower;
use super::{Draft, DraftStep, DraftTest, KnownModel, MANUAL, NameId, Saved, SavedBody, SavedTest};
use crate::diagnostic::{Reported, Reporter, Span, suggestion};
use crate::tgl::{Entry, Step};

struct Binder<'a> {
    draft: &'a Draft,
    models: &'a [KnownModel],
    followers: Vec<Follower<'a>>,
}

impl Draft {
    /// Reports every test that does not fit. A test that stands twice, as in resumed results,
    /// counts once.
    pub fn bind(
        &self,
        models: Vec<KnownModel>,
        reporter: &mut Reporter<'_>,
    ) -> Result<Saved, Reported> {
        let followers =
            models.iter().map(|known| Follower::new(&known.model, &self.names)).collect();
        let binder = Binder { draft: self, models: &models, followers };
        let (mut tests, mut number, mut outcome) =
            (BTreeMap::<u64, SavedTest>::new(), 0_u64, Ok(()));
        for test in &self.tests {
            number = test.number.unwrap_or(number.saturating_add(1));
            let Ok(body) = binder.body(test, reporter) else {
                outcome = Err(Reported);
                continue;
            };
            if number == 0 || tests.get(&number).is_some_and(|earlier| earlier.body != body) {
                let message = format!("the number {number} is not free for this test");
                outcome =
                    Err(reporter.error(test.at, message, "give each test its own number, from 1"));
            }
            let method = test.method.clone().unwrap_or_else(|| MANUAL.to_owned());
            tests.entry(number).or_insert(SavedTest {
                number,
                method,
                probability: test.probability,
                body,
            });
        }
        drop(binder);
        outcome.map(|()| Saved { models, tests: tests.into_values().collect() })
    }
}

impl Binder<'_> {
    fn body(&self, test: &DraftTest, reporter: &mut Reporter<'_>) -> Result<SavedBody, Reported> {
        if test.is_deadlocked {
            return Err(reporter.error(
                test.at,
                "this test ended in a deadlock",
                "mend its script, and generate it again",
            ));
        }
        check_partners(&test.steps, reporter)?;
        if test.steps.iter().any(|step| step.trajectory.is_some()) || !test.stranded.is_empty() {
            return self.combined(test, reporter);
        }
        let name = test.model.or_else(|| test.steps.first()?.model);
        let model = self.model(name, test.profile, test.at, reporter)?;
        let arcs = self.followers[model].follow(test.steps.iter(), true, test.at, reporter)?;
        Ok(SavedBody::Plain { model, arcs: arcs.into() })
    }

    fn combined(
        &self,
        test: &DraftTest,
        reporter: &mut Reporter<'_>,
    ) -> Result<SavedBody, Reported> {
        let mut trajectories: BTreeMap<u32, Vec<&DraftStep>> = BTreeMap::new();
        for step in &test.steps {
            let Some(trajectory @ 1..) = step.trajectory else {
                return Err(reporter.error(
                    step.at,
                    "this step of a combined test has no trajectory",
                    "give it a number, from 1",
                ));
            };
            trajectories.entry(trajectory).or_default().push(step);
        }
        let mut stranded: BTreeMap<u32, _> =
            test.stranded.iter().map(|&trajectory| (trajectory, None)).collect();
        let mut followed = BTreeMap::new();
        for (trajectory, steps) in trajectories {
            let chain =
                self.model(steps[0].model.or(test.model), test.profile, steps[0].at, reporter)?;
            let must_end = !stranded.contains_key(&trajectory);
            let arcs =
                self.followers[chain].follow(steps.iter().copied(), must_end, test.at, reporter)?;
            let state = self.models[chain].model.arc(arcs[arcs.len() - 1]).to;
            stranded.entry(trajectory).and_modify(|end| *end = Some((chain, state)));
            followed.insert(trajectory, (chain, arcs.into_iter().enumerate()));
        }

        let mut entries = Vec::with_capacity(test.steps.len());
        for (step, number) in test.steps.iter().filter_map(|step| Some((step, step.trajectory?))) {
            let Some((chain, (done, arc))) =
                followed.get_mut(&number).and_then(|(chain, arcs)| Some((*chain, arcs.next()?)))
            else {
                continue;
            };
            let (channel, is_first) = (step.channel.unwrap_or(number), done == 0);
            entries.extend(is_first.then_some(Entry::Start { chain }));
            entries.push(Entry::Step(Step {
                chain,
                arc,
                trajectory: number.into(),
                channel,
                is_first,
                company: step.company,
            }));
        }
        for (&trajectory, &end) in &stranded {
            // One that never moved has left no trace of its model.
            entries.extend(end.is_none().then_some(Entry::Start { chain: 0 }));
            let (chain, state) = end.unwrap_or((0, self.models[0].model.source()));
            entries.push(Entry::Stranded { chain, trajectory: trajectory.into(), state });
        }
        let trajectories = followed.keys().chain(stranded.keys()).copied().max().unwrap_or(0);
        Ok(SavedBody::Combined { entries: entries.into(), trajectories })
    }

    fn model(
        &self,
        name: Option<NameId>,
        profile: Option<NameId>,
        at: Span,
        reporter: &mut Reporter<'_>,
    ) -> Result<usize, Reported> {
        let [name, profile] = [name, profile].map(|id| id.map(|id| self.draft.names.get(id)));
        let names = || self.models.iter().map(|known| known.name.as_str());
        let Some(name) =
            name.or_else(|| names().next().filter(|&first| names().all(|other| other == first)))
        else {
            return Err(reporter.error(
                at,
                "this does not say which of several models it belongs to",
                "name it first, as in `# Model: phone`",
            ));
        };
        let with_profile = self
            .models
            .iter()
            .position(|known| known.name == name && known.profile.as_deref() == profile);
        with_profile.or_else(|| names().position(|known| known == name)).ok_or_else(|| {
            reporter.error(at, format!("there is no model `{name}`"), suggestion(name, names()))
        })
    }
}

/// The two steps of a pair stand next to each other, and name each other.
fn check_partners(mut steps: &[DraftStep], reporter: &mut Reporter<'_>) -> Result<(), Reported> {
    let names = |step: &DraftStep, other: &DraftStep| {
        step.company.partner() == other.trajectory.map(u64::from)
    };
    loop {
        steps = match steps {
            [] => return Ok(()),
            [alone, rest @ ..] if alone.company.partner().is_none() => rest,
            [first, second, rest @ ..]
                if names(first, second) && names(second, first) && first.trajectory.is_some() =>
            {
                rest
            }
            [lone, ..] => {
                let remedy = "put the partner's step next, with each step's trajectory, or remove the partner";
                return Err(reporter.error(
                    lone.at,
                    "this step's partner does not take part",
                    remedy,
                ));
            }
        };
    }
}
