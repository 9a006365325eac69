//! Tests as text, one event a line: as `gen` writes them, or as a person does.

use std::borrow::Cow;
use std::collections::HashSet;
use std::str::FromStr;

use super::{Record, company};
use crate::diagnostic::{Reporter, Span};
use crate::escape;
use crate::tgl::saved::{Draft, DraftStep, DraftTest, NameId};

#[derive(Default)]
struct Reader {
    draft: Draft,
    test: Option<DraftTest>,
    numbers: HashSet<u64>,
    /// From the latest `# Model:` line.
    model: Option<NameId>,
    /// From a `# Step:` line, for the next step.
    trajectory: Option<u32>,
}

/// `[from]."event" [to] with partner`, of which only the event is required.
struct Line<'a> {
    from: Option<Cow<'a, str>>,
    event: Cow<'a, str>,
    to: Option<Cow<'a, str>>,
    partner: Option<u32>,
}

pub(crate) fn read(mut reporter: Reporter<'_>) -> Record {
    let (source, mut reader) = (reporter.source(), Reader::default());
    let lines = source.text.lines().flat_map(|line| line.split('\r'));
    for line in lines.map(str::trim) {
        let at = source.span_of(line);
        if let Some(comment) = line.strip_prefix('#') {
            reader.comment(comment.trim_start(), at, &mut reporter);
        } else if line.is_empty() {
            // A test with a heading lasts until the next heading.
            reader.draft.tests.extend(reader.test.take_if(|test| test.number.is_none()));
        } else if let Some(step) = Line::parse(line) {
            reader.step(step, at);
        } else {
            reporter.error(
                at,
                "this line is not a step",
                "write the event alone, or as in [State].\"event\"",
            );
        }
    }
    reader.draft.tests.extend(reader.test);
    if reader.draft.tests.is_empty() {
        reporter.error(Span::default(), "the file holds no tests", "write one event on each line");
    }
    Record { draft: reader.draft, ..Record::default() }
}

impl Reader {
    /// The comments that `gen` writes have a meaning. Any other is only a comment.
    fn comment(&mut self, comment: &str, at: Span, reporter: &mut Reporter<'_>) {
        if let Some(number) = number_after("Test", comment) {
            if !self.numbers.insert(number) {
                reporter.error(
                    at,
                    format!("there is already a test {number}"),
                    "give each its own number",
                );
            }
            let next = DraftTest { at, number: Some(number), ..DraftTest::default() };
            self.draft.tests.extend(self.test.replace(next));
        } else if let Some(name) = after("Model:", comment) {
            self.model = Some(self.draft.names.intern(name));
        } else if let Some(trajectory) =
            comment.split(',').find_map(|part| number_after("Trajectory", part))
        {
            self.trajectory = Some(trajectory);
        } else if let Some(test) = &mut self.test {
            test.stranded.extend(number_after::<u32>("Stranded", comment));
            test.is_deadlocked |= comment == "Deadlock";
        }
    }

    fn step(&mut self, line: Line<'_>, at: Span) {
        let names = &mut self.draft.names;
        let [from, to] =
            [line.from, line.to].map(|state| state.map(|state| names.intern(state.trim())));
        let (model, trajectory, company) =
            (self.model, self.trajectory.take(), company(line.partner, None));
        let step = DraftStep {
            from,
            to,
            model,
            trajectory,
            company,
            ..DraftStep::new(at, names.intern(line.event.trim()))
        };
        self.test.get_or_insert_with(|| DraftTest { at, ..DraftTest::default() }).steps.push(step);
    }
}

impl<'a> Line<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        if !line.starts_with(['[', '"']) {
            return Some(Self { from: None, event: line.into(), to: None, partner: None });
        }
        let state = |text: &'a str| match text.trim_start().strip_prefix('[') {
            Some(inside) => {
                escape::read(inside, ']').map(|(name, rest)| (Some(name), rest.trim_start()))
            }
            None => Some((None, text.trim_start())),
        };
        let (from, rest) = state(line)?;
        let (event, rest) = escape::read(
            rest.strip_prefix('.').unwrap_or(rest).trim_start().strip_prefix('"')?,
            '"',
        )?;
        let (to, rest) = state(rest)?;
        let partner = if rest.is_empty() { None } else { Some(after("with", rest)?.parse().ok()?) };
        Some(Self { from, event, to, partner })
    }
}

/// The text after a word, in any letter case.
fn after<'a>(word: &str, text: &'a str) -> Option<&'a str> {
    let (first, rest) = text.trim_start().split_at_checked(word.len())?;
    first.eq_ignore_ascii_case(word).then(|| rest.trim())
}

/// The number after a word. A title may follow it.
fn number_after<T: FromStr>(word: &str, text: &str) -> Option<T> {
    let rest = after(word, text)?.trim_start_matches([':', ' ']);
    rest.split([' ', ':', ',']).next()?.parse().ok()
}
