//! The XML that models and scripts share: names in any letter case, `${NAME}` parameters, and a
//! place in the file for everything.

mod attributes;
mod parameters;

use quick_xml::Reader;
use quick_xml::errors::{Error, IllFormedError};
use quick_xml::events::{BytesStart, Event};

use crate::diagnostic::{Reported, Reporter, Span, suggestion};

pub(crate) use attributes::Value;
pub(crate) use parameters::Parameters;

const ESCAPE_REMEDY: &str =
    "write `&amp;` for `&` and `&lt;` for `<`; other entities than XML's own are not read";

/// A file that is read element by element. A fault in the XML itself ends the reading.
pub(crate) struct Document<'a> {
    reader: Reader<&'a [u8]>,
    parameters: &'a Parameters,
    pub reporter: Reporter<'a>,
    /// Whether a program wrote it. Then `${` is plain text, and unknown names are passed over.
    pub is_data: bool,
    /// An offset, and its line.
    counted_lines: (usize, usize),
}

/// A start tag.
#[derive(Clone, Copy)]
pub(crate) struct Element<'a> {
    /// Without its namespace prefix.
    pub name: &'a str,
    pub at: Span,
    /// What follows the name.
    attributes: &'a str,
    is_empty: bool,
}

impl Element<'_> {
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

impl<'a> Document<'a> {
    pub fn new(parameters: &'a Parameters, reporter: Reporter<'a>) -> Self {
        Self {
            reader: Reader::from_str(&reporter.source().text),
            parameters,
            reporter,
            is_data: false,
            counted_lines: (0, 1),
        }
    }

    pub fn root(&mut self) -> Result<Element<'a>, Reported> {
        let errors_before = self.reporter.errors();
        match self.next_element(None)? {
            Some(root) => Ok(root),
            None if self.reporter.errors() > errors_before => Err(Reported),
            None => Err(self.reporter.error(
                Span::default(),
                "the file is empty",
                "start it with <Model> or <TestGenerator>",
            )),
        }
    }

    /// Makes sure that nothing follows the root.
    pub fn finish(&mut self) -> Result<(), Reported> {
        match self.next_element(None)? {
            Some(extra) => {
                let message = format!("<{}> stands after the end of the document", extra.name);
                Err(self.reporter.error(
                    extra.at,
                    message,
                    "move it inside the root element, or to its own file",
                ))
            }
            None => Ok(()),
        }
    }

    /// The next child of an element whose earlier children have been read to their ends, with its
    /// name as `known` spells it. Others are reported and skipped.
    pub fn child(
        &mut self,
        parent: &Element<'a>,
        known: &[&'static str],
    ) -> Result<Option<(&'static str, Element<'a>)>, Reported> {
        if parent.is_empty {
            return Ok(None);
        }
        while let Some(child) = self.next_element(Some(parent))? {
            if let Some(name) = known.iter().find(|name| child.is(name)) {
                return Ok(Some((name, child)));
            }
            if self.is_data {
                self.skip(&child)?;
                continue;
            }
            let message = format!("<{}> cannot hold <{}>", parent.name, child.name);
            let remedy = match known {
                [] => format!("close <{}> before it, as in <{0} … />", parent.name),
                _ => suggestion(child.name, known.iter().copied()),
            };
            self.reporter.error(child.at, message, remedy);
            self.reporter.note_gap();
            self.skip(&child)?;
        }
        Ok(None)
    }

    /// Reads to the end of an element that holds nothing.
    pub fn close(&mut self, element: &Element<'a>) -> Result<(), Reported> {
        self.child(element, &[]).map(|_| ())
    }

    /// The text of an element that holds nothing else.
    pub fn text(&mut self, element: &Element<'a>) -> Result<String, Reported> {
        let mut text = String::new();
        if element.is_empty {
            return Ok(text);
        }
        loop {
            match self.next_event(Some(element))? {
                (Event::Text(piece), _) => text += &piece.xml10_content(),
                (Event::CData(piece), _) => text += &piece.xml10_content(),
                (Event::GeneralRef(_), at) => match quick_xml::escape::unescape(self.slice(at)) {
                    Ok(character) => text += &character,
                    Err(_) => _ = self.reporter.error(at, "this entity is unknown", ESCAPE_REMEDY),
                },
                (Event::Start(_) | Event::Empty(_), at) => {
                    let message = format!("<{}> holds only text", element.name);
                    return Err(self.reporter.error(
                        at,
                        message,
                        "close it, write `&lt;` for `<`, or use <![CDATA[…]]>",
                    ));
                }
                (Event::End(_), _) => return Ok(text),
                _ => {}
            }
        }
    }

    /// The line of an element. Asked in the order of the file, all calls together read it once.
    pub fn line(&mut self, element: &Element<'a>) -> usize {
        let (counted, line) = self.counted_lines;
        let between = self.slice(Span::new(counted, element.at.start));
        self.counted_lines = (element.at.start, line + between.matches('\n').count());
        self.counted_lines.1
    }

    fn skip(&mut self, element: &Element<'a>) -> Result<(), Reported> {
        let mut depth = usize::from(!element.is_empty);
        while depth > 0 {
            match self.next_event(Some(element))?.0 {
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }

    /// The next start tag, or none at the end of `parent`, or of the file if there is no parent.
    fn next_element(
        &mut self,
        parent: Option<&Element<'a>>,
    ) -> Result<Option<Element<'a>>, Reported> {
        loop {
            match self.next_event(parent)? {
                (Event::Start(tag), at) => return Ok(Some(self.element(&tag, at, false))),
                (Event::Empty(tag), at) => return Ok(Some(self.element(&tag, at, true))),
                (Event::End(_) | Event::Eof, _) => return Ok(None),
                (Event::Text(_) | Event::CData(_) | Event::GeneralRef(_), at) => {
                    let stray = self.slice(at).trim();
                    if !stray.is_empty() {
                        let at = self.reporter.source().span_of(stray);
                        self.reporter.error(
                            at,
                            "this text is not part of any tag",
                            "check the `<` and `>` around it; a comment is <!-- … -->",
                        );
                        self.reporter.note_gap();
                    }
                }
                _ => {}
            }
        }
    }

    #[inline]
    fn next_event(&mut self, inside: Option<&Element<'a>>) -> Result<(Event<'a>, Span), Reported> {
        let start = self.reader.buffer_position() as usize;
        match (self.reader.read_event(), inside) {
            (Ok(Event::Eof), Some(open)) => {
                let remedy = format!("add </{}>, or check that the file is complete", open.name);
                Err(self.reporter.error(
                    open.at,
                    format!("<{}> is never closed", open.name),
                    remedy,
                ))
            }
            (Ok(event), _) => Ok((event, Span::new(start, self.reader.buffer_position() as usize))),
            (Err(error), _) => Err(self.report_malformed(&error)),
        }
    }

    fn report_malformed(&mut self, error: &Error) -> Reported {
        let start = self.reader.error_position() as usize;
        let remedy = match error {
            Error::IllFormed(IllFormedError::MismatchedEndTag { expected, .. }) => {
                format!(
                    "close <{expected}> with `/>`, or with </{expected}> in the same letter case"
                )
            }
            Error::IllFormed(IllFormedError::UnclosedReference) => ESCAPE_REMEDY.to_owned(),
            _ => "check the quotes and brackets from here on, and that the file is complete"
                .to_owned(),
        };
        self.reporter.error(Span::new(start, start + 1), error, remedy)
    }

    fn element(&self, tag: &BytesStart<'a>, at: Span, is_empty: bool) -> Element<'a> {
        let source = self.reporter.source();
        let name = self.slice(source.span_of(tag.local_name().into_inner()));
        Element { name, at, attributes: self.slice(source.span_of(tag.attributes_raw())), is_empty }
    }

    fn slice(&self, span: Span) -> &'a str {
        &self.reporter.source().text[span.start..span.end]
    }
}
