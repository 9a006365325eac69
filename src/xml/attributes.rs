//! The attributes of an element, and their values as numbers and the like.

use std::borrow::Cow;

use quick_xml::XmlVersion;
use quick_xml::events::attributes::{AttrError, Attribute, Attributes};

use super::{Document, ESCAPE_REMEDY, Element};
use crate::diagnostic::{Reported, Span, suggestion};
use crate::number;

/// An attribute's value, with entities and parameters replaced and no space around it.
#[derive(Debug)]
pub(crate) struct Value<'a> {
    pub text: Cow<'a, str>,
    pub at: Span,
}

impl<'a> Document<'a> {
    /// The values of the `known` attributes, in that order. Any other is reported.
    #[inline]
    pub fn attributes<const N: usize>(
        &mut self,
        element: &Element<'a>,
        known: [&str; N],
    ) -> Result<[Option<Value<'a>>; N], Reported> {
        let mut values = [const { None }; N];
        for attribute in Attributes::new(element.attributes, 0).with_checks(false) {
            let attribute =
                attribute.map_err(|error| self.report_attribute_syntax(element, &error))?;
            let name = attribute.key.into_inner();
            match known.iter().position(|known| name.eq_ignore_ascii_case(known)) {
                Some(place) if values[place].is_none() => {
                    values[place] = Some(self.value(&attribute)?)
                }
                place => self.report_surplus(element, name, place.is_some(), &known),
            }
        }
        Ok(values)
    }

    /// An attribute that an element cannot do without.
    pub fn required(
        &mut self,
        element: &Element<'a>,
        name: &str,
        value: Option<Value<'a>>,
    ) -> Option<Value<'a>> {
        let value = value.filter(|value| !value.text.is_empty());
        if value.is_none() {
            self.report_missing(element, name);
        }
        value
    }

    pub fn report_missing(&mut self, element: &Element<'a>, name: &str) {
        self.reporter.error(
            element.at,
            format!("<{}> has no `{name}`", element.name),
            format!("add {name}=\"…\""),
        );
        self.reporter.note_gap();
    }

    /// What `parse` makes of a value, or none if it is not `what` it should be, which is reported.
    pub fn parse<T>(
        &mut self,
        value: &Value<'_>,
        what: &str,
        parse: impl Fn(&str) -> Result<T, &'static str>,
    ) -> Option<T> {
        let report = |remedy| {
            self.reporter.error(value.at, format!("`{}` is not {what}", value.text), remedy)
        };
        parse(&value.text).map_err(report).ok()
    }

    pub fn number(&mut self, value: &Value<'_>) -> Option<f64> {
        self.parse(value, "a number", number::parse)
    }

    /// What a word stands for, in any letter case, or none if it is unknown, which is reported.
    pub fn choice<T: Copy>(&mut self, value: &Value<'_>, choices: &[(&str, T)]) -> Option<T> {
        let chosen = choices.iter().find(|(word, _)| value.text.eq_ignore_ascii_case(word));
        if chosen.is_none() {
            let remedy = suggestion(&value.text, choices.iter().map(|choice| choice.0));
            self.reporter.error(value.at, format!("`{}` is not a choice here", value.text), remedy);
        }
        chosen.map(|choice| choice.1)
    }

    #[inline]
    fn value(&mut self, attribute: &Attribute<'a>) -> Result<Value<'a>, Reported> {
        let at = self.reporter.source().span_of(&attribute.value);
        let raw = self.slice(at);
        let is_special =
            |byte: u8| (byte < b' ') | (byte == b'&') | (byte == b'$') | (byte == b'<');
        if !raw.bytes().fold(false, |any, byte| any | is_special(byte)) {
            return Ok(Value { text: Cow::Borrowed(raw.trim()), at });
        }
        if raw.contains('<') {
            return Err(self.reporter.error(
                at,
                "this value runs into a `<`",
                "close its quote, or write `&lt;` for `<`",
            ));
        }
        let text = attribute.normalized_value(XmlVersion::Implicit1_0);
        let text = text.map_err(|_| {
            self.reporter.error(
                at,
                "this value has an `&` that starts no known entity",
                ESCAPE_REMEDY,
            )
        })?;
        if self.is_data {
            return Ok(Value { text: Cow::Owned(text.into_owned()), at });
        }
        let text = self.parameters.substitute(&text, at, &mut self.reporter)?;
        Ok(Value { text: Cow::Owned(text.trim().to_owned()), at })
    }

    #[cold]
    fn report_surplus(
        &mut self,
        element: &Element<'a>,
        name: &'a str,
        is_known: bool,
        known: &[&str],
    ) {
        let at = self.reporter.source().span_of(name);
        let prefix = name.split(':').next().unwrap_or(name);
        if is_known {
            self.reporter.error(at, format!("`{name}` is given twice"), "remove one");
        } else if !self.is_data
            && prefix != "xmlns"
            && (prefix == name || known.contains(&&name[prefix.len() + 1..]))
        {
            // Other attributes with a prefix, such as xsi:schemaLocation, are for other programs.
            let remedy = suggestion(name, known.iter().copied());
            self.reporter.error(
                at,
                format!("<{}> has no attribute `{name}`", element.name),
                remedy,
            );
        }
    }

    #[cold]
    fn report_attribute_syntax(&mut self, element: &Element<'a>, error: &AttrError) -> Reported {
        let (AttrError::ExpectedEq(offset)
        | AttrError::ExpectedName(offset)
        | AttrError::ExpectedValue(offset)
        | AttrError::UnquotedValue(offset)
        | AttrError::ExpectedQuote(offset, _)
        | AttrError::Duplicated(offset, _)) = *error;
        let start = self.reporter.source().span_of(element.attributes).start + offset;
        let remedy = "write name=\"value\" with straight quotes, and end the tag with `>` or `/>`";
        self.reporter.error(Span::new(start, start + 1), "this attribute is malformed", remedy)
    }
}
