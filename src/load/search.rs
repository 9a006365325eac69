//! Where a model is looked for when a file names it.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use crate::diagnostic::nearest;

const EXTENSIONS: [&str; 2] = ["xml", "tml"];

/// The folders in which one file's models are sought, in order.
pub(super) struct Search {
    folders: Vec<PathBuf>,
}

impl Search {
    pub fn new(beside: &Path, model_path: &[PathBuf]) -> Self {
        let above = match (beside.components().next_back(), beside.parent()) {
            (Some(Component::Normal(_)), Some(parent)) => parent.to_owned(),
            _ => beside.join(".."),
        };
        let folders =
            [&[beside.to_owned()], model_path, &[beside.join("models"), above.join("models")]];
        Self { folders: folders.concat() }
    }

    pub fn find(&self, name: &str) -> Option<PathBuf> {
        let file_names = match has_model_extension(Path::new(name)) {
            true => vec![name.to_owned()],
            false => EXTENSIONS
                .iter()
                .flat_map(|end| [format!("{name}.{end}"), format!("{name}.{}", end.to_uppercase())])
                .collect(),
        };
        let mut candidates =
            self.folders.iter().flat_map(|folder| file_names.iter().map(|file| folder.join(file)));
        candidates.find(|path| path.is_file())
    }

    /// A remedy that names a model with nearly this name, if there is one.
    pub fn near(&self, name: &str) -> Option<String> {
        let files = self
            .folders()
            .flat_map(std::fs::read_dir)
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let models = files.filter(|path| has_model_extension(path));
        let names: BTreeSet<String> =
            models.filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned())).collect();
        nearest(name, names.iter().map(String::as_str))
            .map(|near| format!("did you mean `{near}`?"))
    }

    /// What to do about a name that was not found.
    pub fn remedy(&self, name: &str) -> String {
        self.near(name).unwrap_or_else(|| {
            let folders: Vec<String> =
                self.folders().map(|folder| format!("`{}`", folder.display())).collect();
            format!(
                "there is no {name}.xml or {name}.tml in {}; add its folder with --model-path",
                folders.join(", ")
            )
        })
    }

    fn folders(&self) -> impl Iterator<Item = &Path> {
        self.folders
            .iter()
            .map(|folder| if folder == Path::new("") { Path::new(".") } else { folder })
    }
}

fn has_model_extension(path: &Path) -> bool {
    path.extension()
        .is_some_and(|end| EXTENSIONS.iter().any(|known| end.eq_ignore_ascii_case(known)))
}
