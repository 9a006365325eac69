//! What a record says about where its tests came from. It holds no clock time and no absolute
//! path, so that the same seed gives the same bytes.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::generate::Method;
use crate::tgl::{Plan, Selection};

/// The mark of a record.
pub(super) const FORMAT: &str = "mbt-record";

/// What a record's header says that its plan does not know.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The model or script, as a path relative to the record.
    pub input: String,
    /// The profile that was asked for.
    pub profile: Option<String>,
    /// The method that was asked for, if the input is a model.
    pub method: Option<Method>,
    /// The value of each `${NAME}`.
    pub parameters: BTreeMap<String, String>,
}

#[derive(Serialize)]
pub(super) struct Header<'a> {
    format: &'static str,
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    input: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    profile: Option<&'a str>,
    options: Options<'a>,
    fingerprint: String,
    pub models: Vec<ModelEntry<'a>>,
}

#[derive(Serialize)]
pub(super) struct ModelEntry<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<&'a str>,
    fingerprint: String,
}

#[derive(Serialize)]
struct Options<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    method: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mass: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    n: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    only: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    parameters: &'a BTreeMap<String, String>,
}

impl<'a> Header<'a> {
    pub fn new(plan: &'a Plan, seed: u64, selection: &Selection, origin: &'a Origin) -> Self {
        let hex = |fingerprint: u64| format!("{fingerprint:016x}");
        let fingerprints: Vec<u64> =
            plan.chains().iter().map(|chain| chain.fingerprint()).collect();
        let (by, mass) = match origin.method {
            Some(Method::Weighted { by, mass }) => (Some(by.name()), mass),
            _ => (None, None),
        };
        let models = plan.chains().iter().zip(&fingerprints);
        Self {
            format: FORMAT,
            version: 1,
            seed: plan.script().is_random().then_some(seed),
            input: &origin.input,
            profile: origin.profile.as_deref(),
            options: Options {
                method: origin.method.map(|method| method.name()),
                by,
                mass,
                n: selection.first,
                shard: selection.shard.map(|shard| shard.to_string()),
                only: selection.only.as_ref().map(ToString::to_string),
                parameters: &origin.parameters,
            },
            fingerprint: hex(plan.fingerprint(&fingerprints)),
            models: models
                .map(|(chain, &own)| ModelEntry {
                    name: chain.model().name(),
                    profile: chain.profile(),
                    fingerprint: hex(own),
                })
                .collect(),
        }
    }
}
