//! Diagnostics as a compiler shows them.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::count;
use crate::diagnostic::{Diagnostic, Diagnostics, Severity};
use crate::escape::printable;

/// Each problem with its place, excerpt, cause and remedy. The text has ANSI colours.
pub fn diagnostics(diagnostics: &Diagnostics) -> String {
    let mut text: String =
        diagnostics.sorted().into_iter().map(|diagnostic| one(diagnostic) + "\n\n").collect();
    if diagnostics.not_kept() > 0 {
        text += &format!("{} not shown\n", count(diagnostics.not_kept(), "more problem"));
    }
    text
}

/// The place comes first, where editors and CI servers look for it.
fn one(Diagnostic { severity, place, message, remedy }: &Diagnostic) -> String {
    let level = match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let renderer = Renderer::styled();
    let title =
        renderer.render(&[Group::with_title(level.clone().primary_title(printable(message)))]);
    let excerpt = Snippet::source(&place.excerpt)
        .line_start(place.line)
        .annotation(AnnotationKind::Primary.span(place.mark.clone()));
    let body =
        Group::with_level(level).element(excerpt).element(Level::HELP.message(printable(remedy)));
    format!("{}: {title}\n{}", printable(&place.to_string()), renderer.render(&[body]))
}
