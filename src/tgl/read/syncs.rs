//! `Sync` elements: reading them, and checking them against the models under them.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::{Reported, Reporter, Span, suggestion};
use crate::model::draft::Mention;
use crate::model::{Model, Names};
use crate::tgl::sync::{Link, Scope, SyncRule, find_event, without_partner};
use crate::xml::{Document, Element};

/// An element that combines tests, before its models are known.
pub(super) struct DraftScope {
    pub parent: Option<usize>,
    pub is_compose: bool,
    pub syncs: Vec<DraftSync>,
}

pub(super) enum DraftSync {
    Pair {
        send: Mention,
        from: Option<Mention>,
        receive: Mention,
        link: Option<Mention>,
        over: Option<Mention>,
    },
    Barrier(Mention),
}

/// None if it is faulty, which is reported.
pub(super) fn read<'a>(
    document: &mut Document<'a>,
    element: &Element<'a>,
) -> Result<Option<DraftSync>, Reported> {
    let values =
        document.attributes(element, ["send", "receive", "from", "link", "over", "all"])?;
    document.close(element)?;
    let remedy = match values.map(|value| value.map(Mention::from)) {
        [None, None, None, None, None, Some(all)] => return Ok(Some(DraftSync::Barrier(all))),
        [.., Some(_)] => "`all` stands alone: use another <Sync> for a pair",
        [.., Some(_), Some(_), _] => "a pair either makes a `link`, or goes `over` one",
        [Some(send), Some(receive), from, link, over, _] => {
            return Ok(Some(DraftSync::Pair { send, from, receive, link, over }));
        }
        _ => "give both `send` and `receive`, or only `all`",
    };
    document.reporter.error(element.at, "this is neither a pair nor a barrier", remedy);
    Ok(None)
}

/// The scopes from one outwards.
pub(super) fn outwards(
    scopes: &[DraftScope],
    innermost: Option<usize>,
) -> impl Iterator<Item = usize> {
    std::iter::successors(innermost, |&scope| scopes[scope].parent)
}

/// The syncs of all scopes, those that `Compose` implies included. `models` has those under each.
pub(super) fn bind(
    drafts: &[DraftScope],
    models: &[BTreeMap<&str, &Model>],
    reporter: &mut Reporter<'_>,
) -> (Vec<Scope>, Vec<SyncRule>) {
    let mut links = Names::default();
    let mut paired = vec![BTreeSet::new(); drafts.len()];
    for (scope, sync) in drafts
        .iter()
        .enumerate()
        .flat_map(|(scope, draft)| draft.syncs.iter().map(move |sync| (scope, sync)))
    {
        if let DraftSync::Pair { send, receive, link, .. } = sync {
            link.iter().for_each(|link| _ = links.intern(&link.name));
            outwards(drafts, Some(scope)).for_each(|outer| {
                paired[outer].extend([without_partner(&send.name), without_partner(&receive.name)])
            });
        }
    }

    let (mut scopes, mut syncs) = (Vec::<Scope>::new(), Vec::new());
    for (scope, draft) in drafts.iter().enumerate() {
        let first = syncs.len();
        // The syncs in force here, by their events.
        let mut claims = BTreeMap::<String, Vec<usize>>::new();
        for id in outwards(drafts, draft.parent).flat_map(|outer| scopes[outer].syncs.clone()) {
            claim(&mut claims, &syncs, id);
        }
        let models: Vec<&Model> = models[scope].values().copied().collect();
        for sync in &draft.syncs {
            let (sync, at) = check(sync, &models, &links, reporter);
            let mut rivals =
                events(&sync).into_iter().filter_map(|event| claims.get(&event)).flatten();
            match rivals.find_map(|&rival| Some((rival, clash(&sync, &syncs[rival])?))) {
                // A barrier further out holds all that this one would.
                Some((rival, _))
                    if rival < first
                        && syncs[rival] == sync
                        && matches!(sync, SyncRule::Barrier { .. }) =>
                {
                    continue;
                }
                Some((_, (event, remedy))) => {
                    _ = reporter.error(
                        at,
                        format!("another <Sync> here or further out already has `{event}`"),
                        remedy,
                    )
                }
                None => {}
            }
            syncs.push(sync);
            claim(&mut claims, &syncs, syncs.len() - 1);
        }
        if draft.is_compose {
            let is_free = |event: &&str| {
                let event = without_partner(event);
                !claims.contains_key(&event) && !paired[scope].contains(&event)
            };
            syncs.extend(
                shared_events(&models)
                    .filter(is_free)
                    .map(|event| SyncRule::Barrier { event: event.to_owned() }),
            );
        }
        scopes.push(Scope { parent: draft.parent, syncs: first..syncs.len() });
    }
    (scopes, syncs)
}

fn claim(claims: &mut BTreeMap<String, Vec<usize>>, syncs: &[SyncRule], id: usize) {
    events(&syncs[id]).into_iter().for_each(|event| claims.entry(event).or_default().push(id));
}

/// The events of a sync, without `{partner}`.
pub(super) fn events(sync: &SyncRule) -> Vec<String> {
    match sync {
        SyncRule::Pair { send, receive, .. } => {
            vec![without_partner(send), without_partner(receive)]
        }
        SyncRule::Barrier { event } => vec![without_partner(event)],
    }
}

/// The event that two syncs would both decide about, and the remedy.
fn clash(a: &SyncRule, b: &SyncRule) -> Option<(String, &'static str)> {
    match (a, b) {
        (
            SyncRule::Pair { send, from, .. },
            SyncRule::Pair { send: other, from: elsewhere, .. },
        ) => {
            let overlap = from.is_none() || elsewhere.is_none() || from == elsewhere;
            (overlap && without_partner(send) == without_partner(other)).then(|| {
                (send.clone(), "remove one, or narrow each sender to its own state with `from`")
            })
        }
        _ => events(a)
            .into_iter()
            .find(|event| events(b).contains(event))
            .map(|event| (event, "a barrier needs an event of its own: remove one, or rename it")),
    }
}

fn shared_events<'m>(models: &[&'m Model]) -> impl Iterator<Item = &'m str> {
    let mut owners = BTreeMap::<&str, usize>::new();
    models
        .iter()
        .flat_map(|model| model.events().iter())
        .for_each(|event| *owners.entry(event).or_default() += 1);
    owners.into_iter().filter(|&(_, owners)| owners > 1).map(|(event, _)| event)
}

fn check(
    sync: &DraftSync,
    models: &[&Model],
    links: &Names,
    reporter: &mut Reporter<'_>,
) -> (SyncRule, Span) {
    let mut event = |Mention { name, at }: &Mention| {
        if !models.iter().any(|model| find_event(model, name).is_some()) {
            let known: BTreeSet<&str> =
                models.iter().flat_map(|model| model.events().iter()).collect();
            reporter.error(
                *at,
                format!("no model under this <Sync> has the event `{name}`"),
                suggestion(name, known),
            );
        }
        name.clone()
    };
    let (send, from, receive, link, over) = match sync {
        DraftSync::Barrier(all) => return (SyncRule::Barrier { event: event(all) }, all.at),
        DraftSync::Pair { send, from, receive, link, over } => (send, from, receive, link, over),
    };
    let (sent, received) = (event(send), event(receive));
    let senders: BTreeSet<&str> = models
        .iter()
        .filter(|_| from.is_some())
        .flat_map(|model| states_with(model, &sent))
        .collect();
    if let Some(Mention { name, at }) =
        from.as_ref().filter(|from| !senders.is_empty() && !senders.contains(from.name.as_str()))
    {
        reporter.error(
            *at,
            format!("no state `{name}` has the event `{sent}`"),
            suggestion(name, senders),
        );
    }
    let mut number = |Mention { name, at }: &Mention| {
        let unknown = || {
            reporter.error(
                *at,
                format!("no <Sync> makes the link `{name}`"),
                suggestion(name, links.iter()),
            )
        };
        links.find(name).ok_or_else(unknown).unwrap_or_default() as usize
    };
    let link = match (link, over) {
        (Some(link), _) => Link::Makes(number(link)),
        (_, Some(over)) => Link::Over(number(over)),
        _ => Link::None,
    };
    (
        SyncRule::Pair {
            send: sent,
            from: from.as_ref().map(|from| from.name.clone()),
            receive: received,
            link,
        },
        send.at,
    )
}

fn states_with<'m>(model: &'m Model, event: &str) -> impl Iterator<Item = &'m str> + use<'m> {
    let event = find_event(model, event);
    model
        .arcs()
        .iter()
        .filter(move |arc| Some(arc.event) == event)
        .map(|arc| model.states().get(arc.from))
}
