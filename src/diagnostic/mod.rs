//! Problems in users' files, as data: what is wrong, where, and what to do about it.

mod source;
mod suggest;

use std::fmt;

use serde::Serialize;

pub use source::Place;
pub(crate) use source::{Source, Span};
pub use suggest::suggestion;
pub(crate) use suggest::{listing, nearest};

/// How many errors, and how many warnings, are kept in full. The rest are counted.
const MOST_KEPT: usize = 200;

/// Whether a problem stops the job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The file cannot be used.
    Error,
    /// The file can be used, but may not say what its author meant.
    Warning,
}

/// One problem.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diagnostic {
    /// Whether it stops the job.
    pub severity: Severity,
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// The cause.
    pub message: String,
    /// What to do about it.
    pub remedy: String,
}

/// All the problems found in a file and in those that it names.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    kept: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
}

impl Diagnostics {
    /// By file and line. Of each input, the first 200 errors and 200 warnings are kept.
    pub fn sorted(&self) -> Vec<&Diagnostic> {
        let mut sorted: Vec<&Diagnostic> = self.kept.iter().collect();
        sorted.sort_by_key(|d| (&d.place.file, d.place.line, d.place.column));
        sorted
    }

    /// The number of errors, kept or not.
    pub fn errors(&self) -> usize {
        self.errors
    }

    /// The number of warnings, kept or not.
    pub fn warnings(&self) -> usize {
        self.warnings
    }

    /// The number of problems that were only counted.
    pub fn not_kept(&self) -> usize {
        self.errors + self.warnings - self.kept.len()
    }

    /// Adds the problems of another file. Those of a submodel that both use count once.
    pub fn merge(&mut self, mut other: Self) {
        for known in other.kept.extract_if(.., |diagnostic| self.kept.contains(diagnostic)) {
            match known.severity {
                Severity::Error => other.errors -= 1,
                Severity::Warning => other.warnings -= 1,
            }
        }
        self.kept.append(&mut other.kept);
        self.errors += other.errors;
        self.warnings += other.warnings;
    }

    /// Reports on one file.
    pub(crate) fn about<'a>(&'a mut self, source: &'a Source) -> Reporter<'a> {
        Reporter { diagnostics: self, source, has_gaps: false }
    }
}

impl fmt::Display for Diagnostics {
    /// One line a problem. [`crate::report::diagnostics`] also shows excerpts.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Diagnostic { place, message, remedy, .. } in self.sorted() {
            writeln!(f, "{place}: {message}; {remedy}")?;
        }
        Ok(())
    }
}

/// Says that the job cannot go on, and that the reason is already among the diagnostics.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reported;

/// Adds the problems of one file to the diagnostics.
pub(crate) struct Reporter<'a> {
    diagnostics: &'a mut Diagnostics,
    source: &'a Source,
    has_gaps: bool,
}

impl<'a> Reporter<'a> {
    pub fn source(&self) -> &'a Source {
        self.source
    }

    pub fn errors(&self) -> usize {
        self.diagnostics.errors
    }

    /// Notes that a faulty piece of the file was passed over.
    pub fn note_gap(&mut self) {
        self.has_gaps = true;
    }

    /// Whether something that seems to be missing may only have been passed over.
    pub fn has_gaps(&self) -> bool {
        self.has_gaps
    }

    #[cold]
    pub fn error(&mut self, at: Span, message: impl ToString, remedy: impl ToString) -> Reported {
        self.add(Severity::Error, at, &message, &remedy);
        Reported
    }

    #[cold]
    pub fn warning(&mut self, at: Span, message: impl ToString, remedy: impl ToString) {
        self.add(Severity::Warning, at, &message, &remedy);
    }

    fn add(&mut self, severity: Severity, at: Span, message: &dyn ToString, remedy: &dyn ToString) {
        let count = match severity {
            Severity::Error => &mut self.diagnostics.errors,
            Severity::Warning => &mut self.diagnostics.warnings,
        };
        if *count < MOST_KEPT {
            let diagnostic = Diagnostic {
                severity,
                place: self.source.place(at),
                message: message.to_string(),
                remedy: remedy.to_string(),
            };
            // A model that is used in several places has its problems only once.
            if self.diagnostics.kept.contains(&diagnostic) {
                return;
            }
            self.diagnostics.kept.push(diagnostic);
        }
        *count += 1;
    }
}
