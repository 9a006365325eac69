//! From a file's bytes to its text.

use std::borrow::Cow;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::Reader;
use quick_xml::events::Event;

use crate::diagnostic::{Diagnostics, Reported, Source, Span};

/// Decodes by the byte-order mark, else by the XML declaration, else as UTF-8.
pub(super) fn decode(
    path: &Path,
    bytes: Vec<u8>,
    diagnostics: &mut Diagnostics,
) -> Result<Source, Reported> {
    let (text, encoding, is_damaged) = declared_encoding(&bytes).unwrap_or(UTF_8).decode(&bytes);
    let text = match text {
        // A large model is not worth a copy.
        Cow::Borrowed(same) if same.len() == bytes.len() => {
            String::from_utf8(bytes).unwrap_or_default()
        }
        converted => converted.into_owned(),
    };
    let source = Source { path: path.to_owned(), text };
    let damage = if is_damaged {
        source.text.find(char::REPLACEMENT_CHARACTER)
    } else {
        source.text.find('\0')
    };
    // A file that was cut inside its last character is for its reader to judge.
    let is_last = |&start: &usize| {
        is_damaged && start + char::REPLACEMENT_CHARACTER.len_utf8() == source.text.len()
    };
    match damage.filter(|start| !is_last(start)) {
        Some(start) => {
            let message = format!("the file is not text in {}", encoding.name());
            Err(diagnostics.about(&source).error(
                Span::new(start, start),
                message,
                "save it as UTF-8",
            ))
        }
        None => Ok(source),
    }
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    match Reader::from_reader(bytes).read_event().ok()? {
        // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        Event::Decl(declaration) => declaration.encoder().map(Encoding::output_encoding),
        _ => None,
    }
}
