//! Finds a file, tells its format, and loads the models that it names.

mod decode;
mod loader;
mod records;
mod search;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc as Shared;
use std::{fs, io};

use loader::{Loader, Parsed};

use crate::Limits;
use crate::diagnostic::{Diagnostics, Reported, Span};
use crate::model::Model;
use crate::record::Header;
use crate::tgl::Script;

/// What loading needs to know besides the file.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// More folders to search for the models that a file names.
    pub model_path: Vec<PathBuf>,
    /// Files that stand in for the models of a record.
    pub models: Vec<PathBuf>,
    /// The value of each `${NAME}`.
    pub parameters: BTreeMap<String, String>,
    /// How large and deep a file may be.
    pub limits: Limits,
}

/// Something that yields tests.
#[derive(Debug)]
pub enum Input {
    /// A usage model.
    Model(Shared<Model>),
    /// A TGL script, with its models.
    Script(Script),
    /// Saved tests, with their models.
    Record {
        /// It replays them.
        script: Script,
        /// How they were drawn, unless they are text.
        header: Option<Box<Header>>,
        /// The model or script that they were drawn from, if that is known and still there.
        origin: Option<PathBuf>,
        /// Whether it holds results too.
        has_verdicts: bool,
    },
}

/// A file without errors.
#[derive(Debug)]
pub struct Loaded {
    /// What it holds.
    pub input: Input,
    /// What may be wrong with it all the same.
    pub warnings: Diagnostics,
    /// The name of each `${NAME}` in it and in its models.
    pub parameters: Vec<String>,
    /// It and the files that it names.
    pub files: Vec<PathBuf>,
}

/// Why a file could not be loaded.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It is missing or closed to us.
    #[error("cannot read `{}`", .0.display())]
    Unreadable(PathBuf, #[source] io::Error),
    /// It, or a model that it names, has errors.
    #[error("{0}")]
    Invalid(Diagnostics),
}

/// Loads a model, a script or a record.
///
/// # Errors
///
/// If the file cannot be read, or with all the problems found in it and in its models.
pub fn file(path: &Path, options: &Options) -> Result<Loaded, Error> {
    let content = fs::read(path).map_err(|error| Error::Unreadable(path.to_owned(), error))?;
    bytes(path, content, options)
}

/// Loads a model, a script or a record from memory, as if it were the file at `path`.
///
/// # Errors
///
/// With all the problems found in it and in its models.
pub fn bytes(path: &Path, content: Vec<u8>, options: &Options) -> Result<Loaded, Error> {
    let mut loader = Loader::new(options);
    match loader.input(path, content) {
        Ok(input) if loader.diagnostics.errors() == 0 => {
            let parameters = loader.parameters.into_asked().into_iter().collect();
            Ok(Loaded { input, warnings: loader.diagnostics, parameters, files: loader.files })
        }
        _ => Err(Error::Invalid(loader.diagnostics)),
    }
}

impl Loader<'_> {
    fn input(&mut self, path: &Path, content: Vec<u8>) -> Result<Input, Reported> {
        let given = &self.options.models;
        let (source, parsed) = self.parse(path, content, !given.is_empty())?;
        match parsed {
            Parsed::Record(record) => {
                let given = given.iter().map(|path| self.model_at(path, record.header_at, &source));
                let given: Vec<_> = given.collect::<Result<_, _>>()?;
                let saved = self.record(&record, &given, &source)?;
                let origin = match (&record.header, saved.sole_model()) {
                    (Some(header), _) if header.models.iter().any(|model| model.file.is_some()) => {
                        records::locate(&header.input, &source)
                    }
                    (_, model) => model.map(|model| model.file().to_owned()),
                };
                Ok(Input::Record {
                    script: Script::of_record(source.stem(), saved),
                    has_verdicts: record.has_verdicts,
                    header: record.header.map(Box::new),
                    origin,
                })
            }
            _ if !given.is_empty() => {
                let message = "--model gives the model of saved tests, and these are none";
                Err(self.diagnostics.about(&source).error(Span::default(), message, "leave it out"))
            }
            Parsed::Model(draft) => self.model(*draft, &source).map(Input::Model),
            Parsed::Script(script) => {
                let models = self.named(script.models(), &source, Self::model_at);
                let mut records = Vec::new();
                for (file, model) in script.records() {
                    let given = model
                        .map(|model| models.get(&model.name).cloned().ok_or(Reported))
                        .transpose();
                    records.push(
                        given.and_then(|given| self.named_record(file, given.as_slice(), &source)),
                    );
                }
                script
                    .bind(&models, records, &mut self.diagnostics.about(&source))
                    .map(Input::Script)
            }
        }
    }
}
