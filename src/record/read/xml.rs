//! The record as XML. Elements and attributes that are not known are passed over.

use std::str::FromStr;

use super::{Record, check_version, company};
use crate::diagnostic::Reported;
use crate::record::Header;
use crate::record::header::{FORMAT, ModelEntry, Options, VERSION};
use crate::tgl::saved::{Draft, DraftStep, DraftTest, NameId};
use crate::xml::{Document, Element, Value};

pub(crate) const ROOT: &str = "record";

struct Reader<'d, 'a> {
    document: &'d mut Document<'a>,
    draft: Draft,
    has_verdicts: bool,
}

/// Reads the rest of a document whose root is `record`.
pub(crate) fn read<'a>(
    document: &mut Document<'a>,
    root: &Element<'a>,
) -> Result<Record, Reported> {
    document.is_data = true;
    let mut reader = Reader { document, draft: Draft::default(), has_verdicts: false };
    let mut header = reader.header(root)?;
    while let Some((kind, child)) =
        reader.document.child(root, &["testcase", "options", "parameter", "model"])?
    {
        match kind {
            "testcase" => reader.test(&child)?,
            _ => reader.add_to_header(kind, &child, &mut header)?,
        }
    }
    reader.document.finish()?;
    Ok(Record {
        header: Some(header),
        header_at: root.at,
        draft: reader.draft,
        has_verdicts: reader.has_verdicts,
    })
}

fn text(value: Option<Value<'_>>) -> Option<String> {
    value.map(|value| value.text.into_owned())
}

impl<'a> Reader<'_, 'a> {
    fn header(&mut self, root: &Element<'a>) -> Result<Header, Reported> {
        let known = ["format", "version", "seed", "input", "profile", "fingerprint"];
        let [format, version, seed, input, profile, fingerprint] =
            self.document.attributes(root, known)?;
        let (format, version) =
            (text(format).unwrap_or(FORMAT.to_owned()), self.number(version).unwrap_or(VERSION));
        check_version(&format, version, root.at, &mut self.document.reporter)?;
        let (seed, input) = (self.number(seed), text(input).unwrap_or_default());
        Ok(Header {
            format,
            version,
            seed,
            input,
            profile: text(profile),
            fingerprint: text(fingerprint),
            ..Header::default()
        })
    }

    fn add_to_header(
        &mut self,
        kind: &str,
        element: &Element<'a>,
        header: &mut Header,
    ) -> Result<(), Reported> {
        match kind {
            "options" => {
                let [mass, n, words @ ..] = self
                    .document
                    .attributes(element, ["mass", "n", "method", "by", "shard", "only"])?;
                let ([method, by, shard, only], parameters) =
                    (words.map(text), std::mem::take(&mut header.options.parameters));
                header.options = Options {
                    method,
                    by,
                    mass: self.number(mass),
                    n: self.number(n),
                    shard,
                    only,
                    parameters,
                };
            }
            "parameter" => {
                let [name, value] = self.document.attributes(element, ["name", "value"])?.map(text);
                header.options.parameters.extend(name.zip(value));
            }
            _ => {
                let [name, file, profile, fingerprint] = self
                    .document
                    .attributes(element, ["name", "file", "profile", "fingerprint"])?
                    .map(text);
                header.models.push(ModelEntry {
                    name: name.unwrap_or_default(),
                    file,
                    profile,
                    fingerprint,
                });
            }
        }
        self.document.close(element)
    }

    fn test(&mut self, element: &Element<'a>) -> Result<(), Reported> {
        let known = ["test", "method", "probability", "model", "profile", "verdict"];
        let [number, method, probability, model, profile, verdict] =
            self.document.attributes(element, known)?;
        self.has_verdicts |= verdict.is_some();
        let mut test = DraftTest {
            at: element.at,
            number: self.number(number),
            method: text(method),
            probability: self.number(probability),
            model: self.name(model),
            profile: self.name(profile),
            ..DraftTest::default()
        };
        while let Some((kind, child)) =
            self.document.child(element, &["event", "stranded", "deadlock"])?
        {
            match kind {
                "event" => test.steps.push(self.step(&child)?),
                "stranded" => {
                    let [trajectory] = self.document.attributes(&child, ["trajectory"])?;
                    test.stranded.extend(self.number::<u32>(trajectory));
                }
                _ => test.is_deadlocked = true,
            }
            self.document.close(&child)?;
        }
        self.draft.tests.push(test);
        Ok(())
    }

    fn step(&mut self, element: &Element<'a>) -> Result<DraftStep, Reported> {
        let known =
            ["from", "name", "to", "model", "trajectory", "channel", "partner", "barrier", "arc"];
        let [from, event, to, model, numbers @ ..] = self.document.attributes(element, known)?;
        let [from, event, to, model] = [from, event, to, model].map(|name| self.name(name));
        let [trajectory, channel, partner, barrier, twin] =
            numbers.map(|number| self.number(number));
        let Some(event) = event else {
            self.document.report_missing(element, "name");
            return Err(Reported);
        };
        Ok(DraftStep {
            at: element.at,
            from,
            event,
            to,
            twin,
            model,
            trajectory,
            channel,
            company: company(partner, barrier),
        })
    }

    fn name(&mut self, value: Option<Value<'a>>) -> Option<NameId> {
        value.map(|value| self.draft.names.intern(&value.text))
    }

    fn number<T: FromStr>(&mut self, value: Option<Value<'a>>) -> Option<T> {
        self.document.parse(&value?, "a number that fits here", |text| {
            text.parse().map_err(|_| "correct it, or leave it out")
        })
    }
}
