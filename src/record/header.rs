//! What a record says about where its tests came from. It holds no clock time and no absolute
//! path, so that the same seed gives the same bytes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::chain::Chain;
use crate::generate::Method;
use crate::tgl::{Plan, Selection};

/// The mark of a record.
pub(super) const FORMAT: &str = "mbt-record";
pub(super) const VERSION: u64 = 1;
/// The path of an input that has none.
const NO_PATH: &str = "-";

/// What a record's header says that its plan does not know.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The model or script.
    pub input: PathBuf,
    /// The folder of the record, to which its paths are relative.
    pub folder: PathBuf,
    /// The profile that was asked for.
    pub profile: Option<String>,
    /// The method that was asked for, if the input is a model.
    pub method: Option<Method>,
    /// The value of each `${NAME}`.
    pub parameters: BTreeMap<String, String>,
    /// If the input is itself a record, its header, which still tells how the tests were drawn.
    pub earlier: Option<Header>,
}

/// The first line of a record.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Header {
    pub(super) format: String,
    pub(super) version: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) seed: Option<u64>,
    pub(crate) input: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) profile: Option<String>,
    pub(crate) options: Options,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) fingerprint: Option<String>,
    pub(crate) models: Vec<ModelEntry>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ModelEntry {
    pub name: String,
    /// Unless it is the input itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Options {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mass: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub n: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub parameters: BTreeMap<String, String>,
}

impl Header {
    pub(super) fn new(plan: &Plan, seed: u64, selection: &Selection, origin: &Origin) -> Self {
        let mut header =
            origin.earlier.clone().unwrap_or_else(|| Self::of_plan(plan, seed, selection, origin));
        (header.format, header.version) = (FORMAT.to_owned(), VERSION);
        header.options.shard =
            selection.shard.map(|shard| shard.to_string()).or(header.options.shard);
        header.options.only =
            selection.only.as_ref().map(ToString::to_string).or(header.options.only);
        header.options.parameters.extend(origin.parameters.clone());

        header.input = relative(&origin.input, &origin.folder);
        let drawn_from = std::mem::take(&mut header.models);
        for chain in plan.chains() {
            let file = Some(relative(chain.model().file(), &origin.folder))
                .filter(|file| *file != header.input);
            let (name, profile) =
                (chain.model().name().to_owned(), chain.profile().map(str::to_owned));
            // A model that was renamed is still the only one.
            let is_it = |entry: &&ModelEntry| {
                (entry.name == name && entry.profile == profile) || drawn_from.len() == 1
            };
            let fingerprint =
                drawn_from.iter().find(is_it).and_then(|entry| entry.fingerprint.clone());
            header.models.push(ModelEntry { name, file, profile, fingerprint });
        }
        header
    }

    /// How the tests are drawn. It leaves the paths to the caller.
    fn of_plan(plan: &Plan, seed: u64, selection: &Selection, origin: &Origin) -> Self {
        let fingerprints: Vec<u64> =
            plan.chains().iter().map(|chain| chain.fingerprint()).collect();
        let (by, mass) = match origin.method {
            Some(Method::Weighted { by, mass }) => (Some(by.name().to_owned()), mass),
            _ => (None, None),
        };
        let entry = |(chain, &own): (&Chain, &u64)| ModelEntry {
            name: chain.model().name().to_owned(),
            file: None,
            profile: chain.profile().map(str::to_owned),
            fingerprint: Some(hex(own)),
        };
        let method = origin.method.map(|method| method.name().to_owned());
        Self {
            seed: plan.script().is_random().then_some(seed),
            profile: origin.profile.clone(),
            options: Options { method, by, mass, n: selection.first, ..Options::default() },
            fingerprint: Some(hex(plan.fingerprint(&fingerprints))),
            models: plan.chains().iter().zip(&fingerprints).map(entry).collect(),
            ..Self::default()
        }
    }
}

impl ModelEntry {
    /// Whether the tests were drawn from another distribution than this chain's.
    pub fn differs_from(&self, chain: &Chain) -> bool {
        self.fingerprint.as_ref().is_some_and(|own| *own != hex(chain.fingerprint()))
    }
}

fn hex(fingerprint: u64) -> String {
    format!("{fingerprint:016x}")
}

/// The way from a folder to a file, written alike on every platform.
fn relative(file: &Path, folder: &Path) -> String {
    let way = || {
        pathdiff::diff_paths(
            file.canonicalize().ok()?,
            Path::new(".").join(folder).canonicalize().ok()?,
        )
    };
    let parts =
        |way: PathBuf| way.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
    way().map_or(NO_PATH.to_owned(), parts)
}
