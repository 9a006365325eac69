//! The record format: JSON Lines. Keys that are not known are passed over.

use std::borrow::Cow;

use serde::Deserialize;

use super::{Record, check_version, company};
use crate::diagnostic::{Reported, Reporter, Source, Span};
use crate::record::Header;
use crate::tgl::saved::{Draft, DraftStep, DraftTest};

/// All that any version of a header has.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Mark {
    format: String,
    version: u64,
}

/// Borrowed from the file, unless it has escapes.
#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Deserialize)]
struct Test<'a> {
    test: u64,
    method: Option<String>,
    probability: Option<f64>,
    #[serde(borrow)]
    model: Option<Name<'a>>,
    profile: Option<Name<'a>>,
    steps: Vec<Step<'a>>,
    #[serde(default)]
    stranded: Vec<u32>,
    #[serde(default)]
    deadlock: bool,
    verdict: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
struct Step<'a> {
    #[serde(borrow)]
    from: Option<Name<'a>>,
    event: Name<'a>,
    to: Option<Name<'a>>,
    arc: Option<u32>,
    model: Option<Name<'a>>,
    trajectory: Option<u32>,
    channel: Option<u32>,
    partner: Option<u32>,
    barrier: Option<u32>,
}

pub(crate) fn read(mut reporter: Reporter<'_>) -> Result<Record, Reported> {
    let source = reporter.source();
    let mut lines = source.text.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
    let first = lines.next().unwrap_or(&source.text);
    let mut has_verdicts = false;
    let (mut header, mut draft) = (header(first, &mut reporter)?, Draft::default());
    while let Some(line) = lines.next() {
        let at = source.span_of(line);
        match serde_json::from_str::<Test<'_>>(line) {
            Ok(test) => {
                has_verdicts |= test.verdict.is_some();
                add(&mut draft, test, at, source);
            }
            Err(error) if error.is_eof() && lines.peek().is_none() => {
                reporter.warning(
                    at,
                    "the last line is torn, and is left out",
                    "whatever wrote the file was cut short",
                );
            }
            Err(error) => match serde_json::from_str::<Header>(line) {
                // Shards of one suite may have been joined.
                Ok(later) if later.format == header.format => {
                    if (later.version, later.seed, &later.fingerprint)
                        != (header.version, header.seed, &header.fingerprint)
                    {
                        return Err(reporter.error(
                            at,
                            "another suite starts here",
                            "keep each in its own file, and name both in a script",
                        ));
                    }
                    header
                        .options
                        .shard
                        .take_if(|shard| later.options.shard.as_ref() != Some(shard));
                    header.options.only.take_if(|only| later.options.only.as_ref() != Some(only));
                }
                _ => _ = report(&error, at, &mut reporter),
            },
        }
    }
    Ok(Record { header: Some(header), header_at: source.span_of(first), draft, has_verdicts })
}

fn header(line: &str, reporter: &mut Reporter<'_>) -> Result<Header, Reported> {
    let at = reporter.source().span_of(line);
    let Mark { format, version } = serde_json::from_str(line).unwrap_or_default();
    check_version(&format, version, at, reporter)?;
    serde_json::from_str(line).map_err(|error| report(&error, at, reporter))
}

fn add(draft: &mut Draft, test: Test<'_>, at: Span, source: &Source) {
    let names = &mut draft.names;
    let mut steps = Vec::with_capacity(test.steps.len());
    for step in test.steps {
        let at = if let Cow::Borrowed(event) = step.event.0 { source.span_of(event) } else { at };
        let [from, to, model] =
            [step.from, step.to, step.model].map(|name| name.map(|name| names.intern(&name.0)));
        let Step { arc: twin, trajectory, channel, partner, barrier, .. } = step;
        let (event, company) = (names.intern(&step.event.0), company(partner, barrier));
        steps.push(DraftStep { at, from, event, to, twin, model, trajectory, channel, company });
    }
    let [model, profile] =
        [test.model, test.profile].map(|name| name.map(|name| names.intern(&name.0)));
    let Test { test: number, method, probability, stranded, deadlock: is_deadlocked, .. } = test;
    draft.tests.push(DraftTest {
        at,
        number: Some(number),
        method,
        probability,
        model,
        profile,
        steps,
        stranded,
        is_deadlocked,
    });
}

fn report(error: &serde_json::Error, line: Span, reporter: &mut Reporter<'_>) -> Reported {
    let (start, text) = (line.start + error.column().saturating_sub(1), error.to_string());
    let cause = text.rsplit_once(" at line ").map_or(&text[..], |(cause, _)| cause);
    reporter.error(
        Span::new(start, start + 1),
        format!("this line is damaged: {cause}"),
        "a record has one whole JSON object on each line",
    )
}
