//! Puts the models and records that a script names into it, and checks it against them.

use std::collections::BTreeMap;
use std::sync::Arc as Shared;

use super::syncs::{self, DraftScope};
use crate::diagnostic::{Reported, Reporter, Span, suggestion};
use crate::generate::Method;
use crate::model::Model;
use crate::model::draft::Mention;
use crate::tgl::Numbers;
use crate::tgl::saved::{Draft, KnownModel, Saved, SavedBody};
use crate::tgl::script::{Request, Script};
use crate::tgl::sync::find_event;

/// A script whose models and records are still only names.
pub(crate) struct Unbound {
    pub(super) script: Script,
    pub(super) named: Named,
}

#[derive(Default)]
pub(super) struct Named {
    pub requests: Vec<NamedRequest>,
    pub saved: Vec<NamedSaved>,
    pub scopes: Vec<DraftScope>,
}

pub(super) struct NamedRequest {
    pub model: Mention,
    pub profile: Option<Mention>,
    pub method: Method,
    pub most: u64,
    pub scope: Option<usize>,
}

pub(super) struct NamedSaved {
    pub kept: Kept,
    pub scope: Option<usize>,
}

/// Where fixed tests are.
pub(super) enum Kept {
    InScript { model: Mention, test: Draft },
    InRecord { file: Mention, model: Option<Mention>, only: Option<(Numbers, Span)> },
}

type Models = BTreeMap<String, Shared<Model>>;

impl Unbound {
    pub fn models(&self) -> impl Iterator<Item = &Mention> {
        let of_saved = self.named.saved.iter().filter_map(|saved| match &saved.kept {
            Kept::InScript { model, .. } => Some(model),
            Kept::InRecord { model, .. } => model.as_ref(),
        });
        self.named.requests.iter().map(|request| &request.model).chain(of_saved)
    }

    /// Each record's file, and the model that the script gives for it.
    pub fn records(&self) -> impl Iterator<Item = (&Mention, Option<&Mention>)> {
        self.named.saved.iter().filter_map(|saved| match &saved.kept {
            Kept::InScript { .. } => None,
            Kept::InRecord { file, model, .. } => Some((file, model.as_ref())),
        })
    }

    /// Models that are missing have been reported. `records` is in the order of [`Self::records`].
    pub fn bind(
        self,
        models: &Models,
        records: Vec<Result<Saved, Reported>>,
        reporter: &mut Reporter<'_>,
    ) -> Result<Script, Reported> {
        let Named { requests: named_requests, saved: named_saved, scopes } = &self.named;
        let mut records = records.into_iter();
        let requests: Vec<_> =
            named_requests.iter().map(|named| request(named, models, reporter)).collect();
        let saved: Vec<_> = named_saved
            .iter()
            .map(|named| saved(&named.kept, models, &mut records, reporter))
            .collect();
        let requests: Vec<Request> = requests.into_iter().collect::<Result<_, _>>()?;
        let saved: Vec<Saved> = saved.into_iter().collect::<Result<_, _>>()?;

        let mut by_name = BTreeMap::new();
        let mut under = vec![BTreeMap::new(); scopes.len()];
        let generated = requests
            .iter()
            .zip(named_requests)
            .map(|(request, named)| (&request.model, named.model.at, named.scope));
        let fixed = saved.iter().zip(named_saved).flat_map(|(saved, named)| {
            saved.models.iter().map(|known| (&known.model, named.kept.at(), named.scope))
        });
        for (model, at, scope) in generated.chain(fixed) {
            if !Shared::ptr_eq(by_name.entry(model.name()).or_insert(model), model) {
                let message =
                    format!("another model of this script is also called `{}`", model.name());
                reporter.error(at, message, "steps go by names, so give each model its own `name`");
            }
            syncs::outwards(scopes, scope)
                .for_each(|scope| _ = under[scope].insert(model.name(), &**model));
        }
        let (bound_scopes, syncs) = syncs::bind(scopes, &under, reporter);

        for (saved, named) in saved.iter().zip(named_saved) {
            let around = syncs::outwards(scopes, named.scope)
                .flat_map(|scope| &syncs[bound_scopes[scope].syncs.clone()]);
            let is_concerned = |event: &String| {
                saved.models.iter().any(|known| find_event(&known.model, event).is_some())
            };
            if saved.tests.iter().any(|test| matches!(test.body, SavedBody::Combined { .. }))
                && let Some(event) = around.flat_map(syncs::events).find(is_concerned)
            {
                let message = format!(
                    "a saved combined test has its order fixed, so it cannot share `{event}`"
                );
                reporter.error(
                    named.kept.at(),
                    message,
                    "move it out of the element that shares the event",
                );
            }
        }
        Ok(Script { requests, saved, scopes: bound_scopes, syncs, ..self.script })
    }
}

impl Kept {
    fn at(&self) -> Span {
        let (Self::InScript { model: named, .. } | Self::InRecord { file: named, .. }) = self;
        named.at
    }
}

fn request(
    named: &NamedRequest,
    models: &Models,
    reporter: &mut Reporter<'_>,
) -> Result<Request, Reported> {
    let model = models.get(&named.model.name).ok_or(Reported)?;
    if let Some(Mention { name, at }) = &named.profile
        && !model.profiles().any(|known| known == name)
    {
        reporter.error(
            *at,
            format!("`{}` has no profile `{name}`", model.name()),
            suggestion(name, model.profiles()),
        );
    }
    let profile = named.profile.as_ref().map(|profile| profile.name.clone());
    Ok(Request { model: Shared::clone(model), profile, method: named.method, most: named.most })
}

fn saved(
    kept: &Kept,
    models: &Models,
    records: &mut impl Iterator<Item = Result<Saved, Reported>>,
    reporter: &mut Reporter<'_>,
) -> Result<Saved, Reported> {
    match kept {
        Kept::InScript { model, test } => {
            let model = Shared::clone(models.get(&model.name).ok_or(Reported)?);
            test.bind(
                vec![KnownModel { name: model.name().to_owned(), profile: None, model }],
                reporter,
            )
        }
        Kept::InRecord { file, only, .. } => {
            let mut saved = records.next().ok_or(Reported)??;
            if let Some((only, at)) = only {
                if let Some(missing) = saved.first_missing(only) {
                    return Err(reporter.error(
                        *at,
                        format!("`{}` has no test {missing}", file.name),
                        "pick among its tests' own numbers",
                    ));
                }
                saved.tests.retain(|test| only.contains(test.number));
            }
            if saved.tests.is_empty() {
                return Err(reporter.error(
                    file.at,
                    format!("`{}` holds no tests", file.name),
                    "name another record, or remove this",
                ));
            }
            Ok(saved)
        }
    }
}
