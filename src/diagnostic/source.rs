//! The text of a file, and places in it.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Serialize;

/// The most bytes of an excerpt before its mark, and from the mark on. Some files are one line.
const CONTEXT: (usize, usize) = (100, 160);

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// From the start of this span to the end of a later one.
    pub fn to(self, last: Self) -> Self {
        Self::new(self.start, last.end)
    }
}

/// A decoded file.
#[derive(Debug)]
pub(crate) struct Source {
    pub path: PathBuf,
    pub text: String,
}

/// A place in a file, with the text around it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Place {
    /// The file, as the user named it.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// The line, or a part of it if it is very long.
    pub excerpt: String,
    /// The bytes of the excerpt that are at fault.
    #[serde(skip)]
    pub mark: Range<usize>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl Source {
    /// The file's name without its extension, for a model or script that gives none.
    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// The span of a slice of this very text.
    pub fn span_of(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        Span::new(start, start + part.len())
    }

    pub fn place(&self, span: Span) -> Place {
        let text = self.text.as_str();
        let start = text.floor_char_boundary(span.start);
        let (before, after) = text.as_bytes().split_at(start);
        let line_start = memchr::memrchr2(b'\n', b'\r', before).map_or(0, |end| end + 1);
        let line_end = start + memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len());
        let from = text.floor_char_boundary(line_start.max(start.saturating_sub(CONTEXT.0)));
        let to = text.floor_char_boundary(line_end.min(start + CONTEXT.1));
        let end = text.floor_char_boundary(span.end.clamp(start, to));
        let count = |byte: u8| memchr::memchr_iter(byte, before).count();
        Place {
            file: self.path.display().to_string(),
            line: 1 + count(b'\n').max(count(b'\r')),
            column: 1 + text[line_start..start].chars().count(),
            excerpt: text[from..to].to_owned(),
            mark: start - from..end - from,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place_of(text: &str, word: &str) -> Place {
        let start = text.find(word).unwrap();
        let source = Source { path: "m".into(), text: text.into() };
        source.place(Span::new(start, start + word.len()))
    }

    #[test]
    fn lines_and_columns_hold_for_any_line_end_and_script() {
        for end in ["\n", "\r\n", "\r"] {
            let place = place_of(&format!("a{end}{end}été x y{end}z"), "x");
            assert_eq!((place.line, place.column), (3, 5));
            assert_eq!(place.excerpt, "été x y");
        }
    }

    #[test]
    fn a_long_line_is_cut_around_the_mark() {
        let place = place_of(&format!("{0}x{0}", "é".repeat(5000)), "x");
        assert_eq!(place.column, 5001);
        assert_eq!(&place.excerpt[place.mark], "x");
        assert!(place.excerpt.len() < 300);
    }
}
