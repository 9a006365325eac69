//! Finds a file, tells its format, and loads the models that it names.

mod decode;
mod search;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc as Shared;
use std::{fs, io};

use search::Search;

use crate::diagnostic::{Diagnostics, Reported, Source, suggestion};
use crate::model::draft::{Draft, Mention};
use crate::model::{self, Model, Part};
use crate::tgl::{self, Script};
use crate::xml::{Document, Parameters};
use crate::{Limits, format};

/// What loading needs to know besides the file.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// More folders to search for the models that a file names.
    pub model_path: Vec<PathBuf>,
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

/// Loads a model or a script.
///
/// # Errors
///
/// If the file cannot be read, or with all the problems found in it and in its models.
pub fn file(path: &Path, options: &Options) -> Result<Loaded, Error> {
    let content = fs::read(path).map_err(|error| Error::Unreadable(path.to_owned(), error))?;
    bytes(path, content, options)
}

/// Loads a model or a script from memory, as if it were the file at `path`.
///
/// # Errors
///
/// With all the problems found in it and in its models.
pub fn bytes(path: &Path, content: Vec<u8>, options: &Options) -> Result<Loaded, Error> {
    let mut loader = Loader {
        options,
        parameters: Parameters::new(options.parameters.clone()),
        diagnostics: Diagnostics::default(),
        parts: HashMap::new(),
        open: Vec::new(),
        files: Vec::new(),
    };
    match loader.input(path, content) {
        Ok(input) if loader.diagnostics.errors() == 0 => {
            let parameters = loader.parameters.into_asked().into_iter().collect();
            Ok(Loaded { input, warnings: loader.diagnostics, parameters, files: loader.files })
        }
        _ => Err(Error::Invalid(loader.diagnostics)),
    }
}

struct Loader<'a> {
    options: &'a Options,
    parameters: Parameters,
    diagnostics: Diagnostics,
    /// By canonical path, so that each file is read once.
    parts: HashMap<PathBuf, Result<Rc<Part>, Reported>>,
    /// The models whose submodels are being loaded, outermost first: canonical path and name.
    open: Vec<(PathBuf, String)>,
    files: Vec<PathBuf>,
}

enum Parsed {
    Model(Box<Draft>),
    Script(tgl::Unbound),
}

impl Loader<'_> {
    fn input(&mut self, path: &Path, content: Vec<u8>) -> Result<Input, Reported> {
        let (source, parsed) = self.parse(path, content)?;
        match parsed {
            Parsed::Model(draft) => {
                let part = self.part(*draft, &source)?;
                self.flatten(part).map(Input::Model)
            }
            Parsed::Script(script) => {
                let models = self.models(script.models(), &source);
                script.bind(&models, &mut self.diagnostics.about(&source)).map(Input::Script)
            }
        }
    }

    fn parse(&mut self, path: &Path, content: Vec<u8>) -> Result<(Rc<Source>, Parsed), Reported> {
        self.files.push(path.to_owned());
        let source = Rc::new(decode::decode(path, content, &mut self.diagnostics)?);
        let reporter = self.diagnostics.about(&source);
        let text = source.text.trim_start();
        let has_extension =
            |end: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(end));
        let parsed = if text.starts_with('<') || has_extension("xml") || has_extension("tgl") {
            let mut document = Document::new(&self.parameters, reporter);
            let root = document.root()?;
            if root.is(format::xml::ROOT) {
                Parsed::Model(Box::new(format::xml::read(&mut document, &root)?))
            } else if root.is(tgl::ROOT) {
                Parsed::Script(tgl::read(&mut document, &root, &self.options.limits)?)
            } else {
                let remedy = suggestion(root.name, [format::xml::ROOT, tgl::ROOT]);
                let message = format!("<{}> starts neither a model nor a script", root.name);
                return Err(document.reporter.error(root.at, message, remedy));
            }
        } else {
            Parsed::Model(Box::new(format::tml::read(reporter)?))
        };
        Ok((source, parsed))
    }

    fn part(&mut self, mut draft: Draft, source: &Rc<Source>) -> Result<Rc<Part>, Reported> {
        if draft.name.is_empty() {
            draft.name = source.stem();
        }
        self.open.push((canonical(&source.path), draft.name.clone()));
        let submodels = self.parts(draft.submodels(), source);
        self.open.pop();
        model::validate(draft, source, &submodels, &mut self.diagnostics.about(source)).map(Rc::new)
    }

    fn flatten(&mut self, part: Rc<Part>) -> Result<Shared<Model>, Reported> {
        model::flatten(part, &self.options.limits, &mut self.diagnostics).map(Shared::new)
    }

    /// The models that a script names, less those that cannot be loaded.
    fn models<'m>(
        &mut self,
        names: impl Iterator<Item = &'m Mention>,
        script: &Source,
    ) -> BTreeMap<String, Shared<Model>> {
        let mut by_part = HashMap::new();
        let mut models = BTreeMap::new();
        for (name, part) in self.parts(names, script) {
            let model = by_part.entry(Rc::as_ptr(&part)).or_insert_with(|| self.flatten(part));
            models.extend(model.clone().map(|model| (name, model)));
        }
        models
    }

    /// The parts that a file names, less those that cannot be loaded.
    fn parts<'m>(
        &mut self,
        names: impl Iterator<Item = &'m Mention>,
        naming: &Source,
    ) -> BTreeMap<String, Rc<Part>> {
        let mut parts = BTreeMap::new();
        for name in names {
            if !parts.contains_key(&name.name) {
                parts.insert(name.name.clone(), self.named_part(name, naming));
            }
        }
        parts.into_iter().filter_map(|(name, part)| Some((name, part.ok()?))).collect()
    }

    fn named_part(&mut self, mention: &Mention, naming: &Source) -> Result<Rc<Part>, Reported> {
        let Mention { name, at } = mention;
        let mut refuse = |message: String, remedy: &str| {
            Err(self.diagnostics.about(naming).error(*at, message, remedy))
        };
        let search = Search::new(&naming.path, &self.options.model_path);
        let Some(path) = search.find(name) else {
            return refuse(format!("the model `{name}` is not found"), &search.remedy(name));
        };
        let identity = canonical(&path);
        if let Some(first) = self.open.iter().position(|(open, _)| *open == identity) {
            let cycle: Vec<&str> = self.open[first..]
                .iter()
                .chain([&self.open[first]])
                .map(|open| open.1.as_str())
                .collect();
            return refuse(
                format!("a model uses itself: {}", cycle.join(" → ")),
                "draw the repetition as a loop of arcs",
            );
        }
        let known = self.parts.get(&identity).cloned();
        let depth = self.open.len() + known.iter().flatten().next().map_or(1, |part| part.depth);
        if depth > self.options.limits.depth {
            let message =
                format!("submodels are nested more than {} deep", self.options.limits.depth);
            return refuse(message, "nest them less, or raise --max-depth");
        }
        known.unwrap_or_else(|| {
            let part = self.read_part(&path, mention, naming);
            self.parts.insert(identity, part.clone());
            part
        })
    }

    fn read_part(
        &mut self,
        path: &Path,
        mention: &Mention,
        naming: &Source,
    ) -> Result<Rc<Part>, Reported> {
        let (message, remedy) = match fs::read(path).map(|content| self.parse(path, content)) {
            Ok(parsed) => match parsed? {
                (source, Parsed::Model(draft)) => return self.part(*draft, &source),
                _ => (
                    format!("`{}` is a script, not a model", path.display()),
                    "give the script another name than the model",
                ),
            },
            Err(error) => {
                (format!("cannot read `{}`: {error}", path.display()), "check its permissions")
            }
        };
        Err(self.diagnostics.about(naming).error(mention.at, message, remedy))
    }
}

/// Standard input has no canonical path.
fn canonical(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}
