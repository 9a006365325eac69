//! Parses files, and follows the names of models in them.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc as Shared;

use super::search::Search;
use super::{Options, decode};
use crate::diagnostic::{Diagnostics, Reported, Source, Span, suggestion};
use crate::model::draft::{Draft, Mention};
use crate::model::{self, Model, Part};
use crate::record::read::{self, Record};
use crate::xml::{Document, Parameters};
use crate::{format, tgl};

pub(super) struct Loader<'a> {
    pub options: &'a Options,
    pub parameters: Parameters,
    pub diagnostics: Diagnostics,
    pub files: Vec<PathBuf>,
    /// By canonical path, so that each file is read, and flattened, once.
    parts: HashMap<PathBuf, Result<Rc<Part>, Reported>>,
    models: HashMap<PathBuf, Result<Shared<Model>, Reported>>,
    /// The models whose submodels are being loaded, outermost first: canonical path and name.
    open: Vec<(PathBuf, String)>,
}

pub(super) enum Parsed {
    Model(Box<Draft>),
    Script(Box<tgl::Unbound>),
    Record(Box<Record>),
}

impl<'a> Loader<'a> {
    pub fn new(options: &'a Options) -> Self {
        let (diagnostics, files, parts, models, open) = Default::default();
        let parameters = Parameters::new(options.parameters.clone());
        Self { options, parameters, diagnostics, files, parts, models, open }
    }

    /// Tells a file's format by its start, and then by its extension or by what is expected.
    pub fn parse(
        &mut self,
        path: &Path,
        content: Vec<u8>,
        expects_tests: bool,
    ) -> Result<(Rc<Source>, Parsed), Reported> {
        self.files.push(path.to_owned());
        let source = Rc::new(decode::decode(path, content, &mut self.diagnostics)?);
        let reporter = self.diagnostics.about(&source);
        let starts =
            |with: &[&str]| with.iter().any(|start| source.text.trim_start().starts_with(start));
        let ends = |with: &[&str]| {
            with.iter().any(|end| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(end)))
        };
        let is_tml = ends(&["tml"]) || starts(&["model ", "($", "//", "/*"]);
        let parsed = if starts(&["<"]) || ends(&["xml", "tgl"]) {
            parse_xml(Document::new(&self.parameters, reporter), self.options)?
        } else if starts(&["{"]) || ends(&["jsonl"]) {
            Parsed::Record(Box::new(read::jsonl::read(reporter)?))
        } else if !is_tml && (expects_tests || starts(&["#"]) || ends(&["txt"])) {
            Parsed::Record(Box::new(read::text::read(reporter)))
        } else {
            Parsed::Model(Box::new(format::tml::read(reporter)?))
        };
        Ok((source, parsed))
    }

    /// Reads and parses a file that another names at some place.
    pub fn parse_named(
        &mut self,
        path: &Path,
        expects_tests: bool,
        at: Span,
        naming: &Source,
    ) -> Result<(Rc<Source>, Parsed), Reported> {
        match fs::read(path) {
            Ok(content) => self.parse(path, content, expects_tests),
            Err(error) => {
                let message = format!("cannot read `{}`: {error}", path.display());
                Err(self.diagnostics.about(naming).error(
                    at,
                    message,
                    "a path is relative to the file that it stands in",
                ))
            }
        }
    }

    pub fn model(&mut self, draft: Draft, source: &Rc<Source>) -> Result<Shared<Model>, Reported> {
        let part = self.part(draft, source)?;
        model::flatten(part, &self.options.limits, &mut self.diagnostics).map(Shared::new)
    }

    /// The model in a file that another names at some place.
    pub fn model_at(
        &mut self,
        path: &Path,
        at: Span,
        naming: &Source,
    ) -> Result<Shared<Model>, Reported> {
        let identity = canonical(path);
        if !self.models.contains_key(&identity) {
            let part = self.part_at(path, at, naming);
            let model = part
                .and_then(|part| model::flatten(part, &self.options.limits, &mut self.diagnostics));
            self.models.insert(identity.clone(), model.map(Shared::new));
        }
        self.models[&identity].clone()
    }

    /// What `load` makes of each model that a file names, less those that fail.
    pub fn named<'m, T>(
        &mut self,
        names: impl Iterator<Item = &'m Mention>,
        naming: &Source,
        load: impl Fn(&mut Self, &Path, Span, &Source) -> Result<T, Reported>,
    ) -> BTreeMap<String, T> {
        let (search, mut loaded) = (self.search(naming), BTreeMap::new());
        for Mention { name, at } in names {
            loaded.entry(name).or_insert_with(|| match search.find(name) {
                Some(path) => load(self, &path, *at, naming),
                None => Err(self.diagnostics.about(naming).error(
                    *at,
                    format!("the model `{name}` is not found"),
                    search.remedy(name),
                )),
            });
        }
        loaded.into_iter().filter_map(|(name, loaded)| Some((name.clone(), loaded.ok()?))).collect()
    }

    pub fn search(&self, naming: &Source) -> Search {
        Search::new(naming.folder(), &self.options.model_path)
    }

    fn part(&mut self, mut draft: Draft, source: &Rc<Source>) -> Result<Rc<Part>, Reported> {
        if draft.name.is_empty() {
            draft.name = source.stem();
        }
        self.open.push((canonical(&source.path), draft.name.clone()));
        let submodels = self.named(draft.submodels(), source, Self::part_at);
        self.open.pop();
        model::validate(draft, source, &submodels, &mut self.diagnostics.about(source)).map(Rc::new)
    }

    fn part_at(&mut self, path: &Path, at: Span, naming: &Source) -> Result<Rc<Part>, Reported> {
        let mut refuse = |message: String, remedy: &str| {
            Err(self.diagnostics.about(naming).error(at, message, remedy))
        };
        let identity = canonical(path);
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
        let depth = self.open.len() + if let Some(Ok(part)) = &known { part.depth } else { 1 };
        if depth > self.options.limits.depth {
            let message =
                format!("submodels are nested more than {} deep", self.options.limits.depth);
            return refuse(message, "nest them less, or raise --max-depth");
        }
        known.unwrap_or_else(|| {
            let part = self.parse_named(path, false, at, naming).and_then(|parsed| match parsed {
                (source, Parsed::Model(draft)) => self.part(*draft, &source),
                _ => {
                    let message = format!("`{}` is not a model", path.display());
                    Err(self.diagnostics.about(naming).error(
                        at,
                        message,
                        "give scripts and records other names than models",
                    ))
                }
            });
            self.parts.insert(identity, part.clone());
            part
        })
    }
}

fn parse_xml(mut document: Document<'_>, options: &Options) -> Result<Parsed, Reported> {
    let root = document.root()?;
    if root.is(format::xml::ROOT) {
        Ok(Parsed::Model(Box::new(format::xml::read(&mut document, &root)?)))
    } else if root.is(tgl::ROOT) {
        Ok(Parsed::Script(Box::new(tgl::read(&mut document, &root, &options.limits)?)))
    } else if root.is(read::xml::ROOT) {
        Ok(Parsed::Record(Box::new(read::xml::read(&mut document, &root)?)))
    } else {
        let remedy = suggestion(root.name, [format::xml::ROOT, tgl::ROOT, read::xml::ROOT]);
        Err(document.reporter.error(
            root.at,
            format!("<{}> starts no model, script or record", root.name),
            remedy,
        ))
    }
}

/// Standard input has no canonical path.
fn canonical(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}
