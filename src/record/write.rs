//! Generates tests and writes them, on many threads. The bytes never depend on how many.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use super::header::{Header, Origin};
use super::jsonl::Jsonl;
use super::script::Labelled;
use super::text::Text;
use super::turnstile::{Closed, Turnstile};
use super::{Opening, Style};
use crate::generate::{Method, Trajectory};
use crate::model::ArcId;
use crate::tgl::{self, Body, Plan, Selection, Steps, Test, Tests};

/// The bytes that a thread aims to make between two turns: few locks, yet within its cache.
const CHUNK_BYTES: usize = 1 << 18;
/// Past this, a thread waits for its turn in the middle of a test.
const MOST_HELD_BYTES: usize = 1 << 22;
/// The steps of a walk that are drawn before any of them is written.
const WALK_AHEAD: usize = 1 << 20;
const STEPS_BETWEEN_CHECKS: usize = 1 << 10;

/// How tests are written.
#[derive(Clone, Debug)]
pub enum Format {
    /// One line a step.
    Text,
    /// A record: a header, then one line of JSON a test.
    Jsonl(Origin),
    /// The labels under a key.
    Script(String),
}

/// How much was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Written {
    /// Tests.
    pub tests: u64,
    /// Steps of all tests.
    pub steps: u64,
}

/// Why tests could not be written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The output failed.
    #[error("the output failed")]
    Io(#[from] io::Error),
    /// A test could not be made.
    #[error(transparent)]
    Test(#[from] tgl::Error),
    /// The script format was asked for under a key that nothing has.
    #[error("no label has the key `{key}`; {remedy}")]
    UnknownKey {
        /// The key.
        key: String,
        /// What to do about it.
        remedy: String,
    },
    /// A test was picked by a number beyond the last, which is given.
    #[error("--only picks a test that does not exist: the last is number {0}")]
    NoSuchTest(u64),
}

/// Writes the selected tests of a plan. Memory does not grow with their number or length.
///
/// # Errors
///
/// If the output fails or a test goes past a limit. The tests before it have been written.
pub fn write(
    plan: &Plan,
    seed: u64,
    selection: Selection,
    format: &Format,
    threads: NonZeroUsize,
    out: &mut (dyn Write + Send),
) -> Result<Written, Error> {
    let style: Box<dyn Style> = match format {
        Format::Text => Box::new(Text::new(plan)),
        Format::Jsonl(origin) => {
            Box::new(Jsonl::new(plan, Header::new(plan, seed, &selection, origin)))
        }
        Format::Script(key) => Box::new(Labelled::new(plan, key)?),
    };
    let mut preamble = Vec::new();
    style.preamble(&mut preamble);
    out.write_all(&preamble)?;

    let dealer = Mutex::new(Dealer {
        tests: plan.tests(seed, selection),
        next_ticket: 0,
        written: Written::default(),
    });
    let turnstile = Turnstile::new(out, threads.get());
    let worker = || Worker {
        style: &*style,
        dealer: &dealer,
        turnstile: &turnstile,
        ticket: 0,
        quota: 1,
        bytes: Vec::new(),
        arcs: Vec::new(),
        made: 0,
        steps: 0,
    };
    thread::scope(|scope| {
        // A small job is over before threads could start.
        let mut first = worker();
        while first.made < CHUNK_BYTES / 4 {
            first.write_chunk()?;
        }
        for _ in 1..threads.get() {
            // If the system refuses a thread, the others do its work.
            _ = thread::Builder::new().spawn_scoped(scope, || worker().write_all());
        }
        first.write_all()
    });
    turnstile.into_result()?;
    let Dealer { tests, written, .. } = dealer.into_inner().unwrap_or_else(PoisonError::into_inner);
    tests.shortfall().map_or(Ok(written), |last| Err(Error::NoSuchTest(last)))
}

/// Deals out the tests in chunks, each with a ticket for its place in the output.
struct Dealer<'p> {
    tests: Tests<'p>,
    next_ticket: u64,
    written: Written,
}

struct Worker<'a, 'p, 'w> {
    style: &'a dyn Style,
    dealer: &'a Mutex<Dealer<'p>>,
    turnstile: &'a Turnstile<'w, Error>,
    ticket: u64,
    /// How many tests to take for the next chunk.
    quota: usize,
    bytes: Vec<u8>,
    arcs: Vec<ArcId>,
    /// The bytes of the latest chunk that have left `bytes`.
    made: usize,
    /// The steps that the dealer has not yet been told of.
    steps: u64,
}

impl<'a, 'p> Worker<'a, 'p, '_> {
    /// Ends when the tests run out or writing fails.
    fn write_all(&mut self) -> Option<()> {
        loop {
            self.write_chunk()?;
        }
    }

    fn write_chunk(&mut self) -> Option<()> {
        let mut dealer: MutexGuard<'a, _> = self.dealer.lock().ok()?;
        let (mut runs, mut count) = (Vec::new(), 0);
        while count < self.quota
            && let Some(run) = dealer.tests.next_run(self.quota - count)
        {
            count += run.len();
            runs.push(run);
        }
        dealer.written.tests += count as u64;
        dealer.written.steps += std::mem::take(&mut self.steps);
        if count == 0 {
            return None;
        }
        self.ticket = dealer.next_ticket;
        dealer.next_ticket += 1;
        drop(dealer);

        self.made = 0;
        runs.into_iter()
            .flatten()
            .try_for_each(|(number, test)| self.write_test(number, &test))
            .ok()?;
        self.made += self.bytes.len();
        // Some formats write next to nothing for a test.
        let size = self.made.max(16 * count);
        self.quota = (count * CHUNK_BYTES / size).clamp(1, 8 * count);
        self.turnstile.finish(self.ticket, &mut self.bytes).ok()
    }

    #[inline]
    fn write_test(&mut self, number: u64, test: &Test<'p>) -> Result<(), Closed> {
        let steps = match test.start().map_err(|error| self.fail(error))? {
            Body::Plain(generator, trajectory) => {
                self.write_plain(number, generator, trajectory)?
            }
            Body::Combined(steps) => self.write_combined(number, steps)?,
        };
        self.style.close(&mut self.bytes);
        self.steps += steps;
        Ok(())
    }

    #[inline]
    fn write_plain(
        &mut self,
        number: u64,
        generator: &tgl::Generator,
        mut trajectory: Trajectory<'p>,
    ) -> Result<u64, Closed> {
        let is_ranked = matches!(generator.method, Method::Weighted { .. });
        let probability = is_ranked.then(|| trajectory.probability()).flatten();
        self.walk_ahead(&mut trajectory)?;
        if self.arcs.len() == WALK_AHEAD {
            // No part of a test that is too long should come out.
            trajectory.rehearse().map_err(|error| self.fail(error.into()))?;
        }
        self.style
            .open(&Opening { number, generator: Some(generator), probability }, &mut self.bytes);
        let mut done = 0;
        loop {
            for first in (0..self.arcs.len()).step_by(STEPS_BETWEEN_CHECKS) {
                let arcs = &self.arcs[first..self.arcs.len().min(first + STEPS_BETWEEN_CHECKS)];
                self.style.plain_steps(generator.chain, arcs, done, &mut self.bytes);
                done += arcs.len() as u64;
                self.relieve()?;
            }
            if self.arcs.len() < WALK_AHEAD {
                return Ok(done);
            }
            self.walk_ahead(&mut trajectory)?;
        }
    }

    #[inline]
    fn walk_ahead(&mut self, trajectory: &mut Trajectory<'p>) -> Result<(), Closed> {
        self.arcs.clear();
        trajectory
            .take(WALK_AHEAD, |arc| self.arcs.push(arc))
            .map_err(|error| self.fail(error.into()))
    }

    fn write_combined(&mut self, number: u64, steps: Steps<'p>) -> Result<u64, Closed> {
        self.style.open(&Opening { number, generator: None, probability: None }, &mut self.bytes);
        let mut done = 0;
        for step in steps {
            let step = step.map_err(|error| self.fail(error))?;
            self.style.combined_step(&step, done, &mut self.bytes);
            done += 1;
            self.relieve()?;
        }
        Ok(done)
    }

    #[inline]
    fn relieve(&mut self) -> Result<(), Closed> {
        if self.bytes.len() < MOST_HELD_BYTES {
            return Ok(());
        }
        self.made += self.bytes.len();
        self.turnstile.write(self.ticket, &mut self.bytes)
    }

    /// Writes all that came before a failure, so that even then the chunks do not show.
    #[cold]
    fn fail(&mut self, error: tgl::Error) -> Closed {
        match self.turnstile.write(self.ticket, &mut self.bytes) {
            Ok(()) => self.turnstile.fail(self.ticket, error.into()),
            Err(closed) => closed,
        }
    }
}
