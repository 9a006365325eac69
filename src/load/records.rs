//! Loads saved tests, with the models that they were made from.

use std::path::{Path, PathBuf};
use std::sync::Arc as Shared;

use super::loader::{Loader, Parsed};
use crate::chain::Chain;
use crate::diagnostic::{Reported, Source, Span};
use crate::model::Model;
use crate::model::draft::Mention;
use crate::record::Header;
use crate::record::read::Record;
use crate::tgl::saved::{KnownModel, Saved};

impl Loader<'_> {
    /// The record that a script's `Record` names.
    pub(super) fn named_record(
        &mut self,
        file: &Mention,
        given: &[Shared<Model>],
        script: &Source,
    ) -> Result<Saved, Reported> {
        let path = script.folder().join(&file.name);
        match self.parse_named(&path, true, file.at, script)? {
            (source, Parsed::Record(record)) => self.record(&record, given, &source),
            _ => {
                let message = format!("`{}` holds no saved tests", file.name);
                Err(self.diagnostics.about(script).error(
                    file.at,
                    message,
                    "use <GenTest> for a model",
                ))
            }
        }
    }

    /// A model that is `given` stands in for the one of its name, or for the only one.
    pub(super) fn record(
        &mut self,
        record: &Record,
        given: &[Shared<Model>],
        source: &Source,
    ) -> Result<Saved, Reported> {
        let header = record.header.clone().unwrap_or_default();
        for name in self.parameters.add_defaults(&header.options.parameters) {
            let message = format!(
                "an earlier record was made with another value of `{name}`, which holds for this one too"
            );
            self.diagnostics.about(source).warning(
                record.header_at,
                message,
                "give each its own model with model=\"…\"",
            );
        }
        let mut wanted = wanted_models(record, &header);
        if wanted.is_empty() && given.is_empty() {
            let message = "nothing says which model these tests belong to";
            return Err(self.diagnostics.about(source).error(
                record.header_at,
                message,
                "start with a line `# Model: NAME`, or use --model",
            ));
        } else if wanted.is_empty() {
            wanted.push(Wanted { at: record.header_at, ..Wanted::default() });
        }
        let is_one = wanted.iter().all(|model| model.name == wanted[0].name) && given.len() == 1;
        let known = |wanted: Wanted| {
            let model = match given.iter().find(|model| is_one || model.name() == wanted.name) {
                Some(model) => Shared::clone(model),
                None => self.wanted_model(&wanted, source)?,
            };
            let name = if wanted.name.is_empty() { model.name().to_owned() } else { wanted.name };
            // The steps are fixed, so a profile that is gone does them no harm.
            let profile =
                wanted.profile.filter(|profile| model.profiles().any(|known| known == profile));
            Ok(KnownModel { name, profile, model })
        };
        let known_models: Vec<Result<KnownModel, Reported>> =
            wanted.into_iter().map(known).collect();
        let models: Vec<KnownModel> = known_models.into_iter().collect::<Result<_, _>>()?;
        let mut reporter = self.diagnostics.about(source);
        for (entry, known) in header.models.iter().zip(&models) {
            if Chain::new(Shared::clone(&known.model), known.profile.as_deref())
                .is_ok_and(|chain| entry.differs_from(&chain))
            {
                let message =
                    format!("`{}` has changed since these tests were drawn from it", entry.name);
                reporter.warning(
                    record.header_at,
                    message,
                    "they can still be replayed, but are no sample of its use now",
                );
            }
        }
        record.draft.bind(models, &mut reporter)
    }

    /// By its path if that still holds, and else by its name.
    fn wanted_model(
        &mut self,
        wanted: &Wanted,
        record: &Source,
    ) -> Result<Shared<Model>, Reported> {
        let by_name = || self.search(record).find(&wanted.name);
        match wanted.file.as_deref().and_then(|file| locate(file, record)).or_else(by_name) {
            Some(path) => self.model_at(&path, wanted.at, record),
            None => {
                let name = wanted.file.as_deref().unwrap_or(&wanted.name);
                let remedy = self
                    .search(record)
                    .near(&wanted.name)
                    .unwrap_or_else(|| "give its file with --model".to_owned());
                Err(self.diagnostics.about(record).error(
                    wanted.at,
                    format!("the model `{name}` is not found"),
                    remedy,
                ))
            }
        }
    }
}

/// A header's path is relative to the record, or to the current folder if that went through a pipe.
pub(super) fn locate(file: &str, record: &Source) -> Option<PathBuf> {
    [record.folder().join(file), Path::new(file).to_owned()].into_iter().find(|path| path.is_file())
}

#[derive(Default)]
struct Wanted {
    name: String,
    profile: Option<String>,
    file: Option<String>,
    at: Span,
}

/// The header's models, in order, and then any other that a test names.
fn wanted_models(record: &Record, header: &Header) -> Vec<Wanted> {
    let (input, at) =
        (Some(header.input.clone()).filter(|input| !input.is_empty()), record.header_at);
    let listed = header.models.iter().map(|model| Wanted {
        name: model.name.clone(),
        profile: model.profile.clone(),
        file: model.file.clone().or(input.clone()),
        at,
    });
    let mut wanted: Vec<Wanted> = listed.collect();
    for (name, at) in record.draft.models() {
        if !wanted.iter().any(|model| model.name == name) {
            wanted.push(Wanted { name: name.to_owned(), at, ..Wanted::default() });
        }
    }
    if wanted.is_empty() && input.is_some() {
        wanted.push(Wanted {
            profile: header.profile.clone(),
            file: input,
            at,
            ..Wanted::default()
        });
    }
    wanted
}
