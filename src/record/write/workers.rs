//! Threads that each take a chunk of tests, generate it into a buffer, and hand that in in turn.

use std::io::Write;
use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};
use std::thread;

use super::turnstile::{Closed, Turnstile};
use super::{COMBINED, Closing, Error, Opening, Style, Written};
use crate::generate::Trajectory;
use crate::model::ArcId;
use crate::tgl::{self, Entry, Form, Plain, Test, Tests};

/// The bytes that a thread aims to make between two turns: few locks, yet within its cache.
const CHUNK_BYTES: usize = 1 << 18;
/// Past this, a thread waits for its turn in the middle of a test.
const MOST_HELD_BYTES: usize = 1 << 22;
/// The steps of a walk that are drawn before any of them is written.
const WALK_AHEAD: usize = 1 << 20;
const STEPS_BETWEEN_CHECKS: usize = 1 << 10;

pub(super) fn write(
    style: &dyn Style,
    tests: Tests<'_>,
    threads: NonZeroUsize,
    out: &mut (dyn Write + Send),
) -> Result<Written, Error> {
    let dealer = Mutex::new(Dealer { tests, next_ticket: 0, written: Written::default() });
    let turnstile = Turnstile::new(out, threads.get());
    let worker = || Worker::new(style, &dealer, &turnstile);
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
    Ok(dealer.into_inner().unwrap_or_else(PoisonError::into_inner).written)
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
    /// What the dealer has not yet been told of.
    written: Written,
}

impl<'a, 'p, 'w> Worker<'a, 'p, 'w> {
    fn new(
        style: &'a dyn Style,
        dealer: &'a Mutex<Dealer<'p>>,
        turnstile: &'a Turnstile<'w, Error>,
    ) -> Self {
        let (bytes, arcs, written) = Default::default();
        Self { style, dealer, turnstile, ticket: 0, quota: 1, bytes, arcs, made: 0, written }
    }

    /// Ends when the tests run out or writing fails.
    fn write_all(&mut self) -> Option<()> {
        loop {
            self.write_chunk()?;
        }
    }

    fn write_chunk(&mut self) -> Option<()> {
        let mut dealer = self.dealer.lock().ok()?;
        let (mut runs, mut count, mut failure) = (Vec::new(), 0, None);
        while count < self.quota && failure.is_none() {
            match dealer.tests.next_run(self.quota - count) {
                Ok(Some(run)) => {
                    count += run.left;
                    runs.push(run);
                }
                Ok(None) => break,
                Err(error) => failure = Some(error),
            }
        }
        dealer.written += std::mem::take(&mut self.written);
        if count == 0 && failure.is_none() {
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
        if let Some(error) = failure {
            self.fail(Error::Plan(error));
            return None;
        }
        self.made += self.bytes.len();
        // Some formats write next to nothing for a test.
        let size = self.made.max(16 * count);
        self.quota = (count * CHUNK_BYTES / size).clamp(1, 8 * count);
        self.turnstile.finish(self.ticket, &mut self.bytes).ok()
    }

    #[inline]
    fn write_test(&mut self, number: u64, test: &Test<'p>) -> Result<(), Closed> {
        self.written.tests += 1;
        self.written.steps += match test.form() {
            Form::Plain(plain) => self.write_plain(number, plain)?,
            Form::Mix(_) | Form::Replay { .. } => self.write_combined(number, test)?,
        };
        Ok(())
    }

    #[inline]
    fn write_plain(&mut self, number: u64, plain: Plain<'p>) -> Result<u64, Closed> {
        let Plain { chain, method, probability, mut trajectory } = plain;
        self.walk_ahead(number, &mut trajectory)?;
        if !trajectory.has_ended() {
            // No part of a test that is too long should come out.
            trajectory.rehearse().map_err(|error| self.fail(Error::Test(number, error.into())))?;
        }
        self.style
            .open(&Opening { number, method, chain: Some(chain), probability }, &mut self.bytes);
        let mut done = 0;
        loop {
            for first in (0..self.arcs.len()).step_by(STEPS_BETWEEN_CHECKS) {
                let arcs = &self.arcs[first..self.arcs.len().min(first + STEPS_BETWEEN_CHECKS)];
                self.style.plain_steps(chain, arcs, done, &mut self.bytes);
                done += arcs.len() as u64;
                self.relieve()?;
            }
            if trajectory.has_ended() {
                self.style.close(&Closing::default(), &mut self.bytes);
                return Ok(done);
            }
            self.walk_ahead(number, &mut trajectory)?;
        }
    }

    #[inline]
    fn walk_ahead(&mut self, number: u64, trajectory: &mut Trajectory<'p>) -> Result<(), Closed> {
        self.arcs.clear();
        let walked = trajectory.take(WALK_AHEAD, |arc| self.arcs.push(arc));
        walked.map_err(|error| self.fail(Error::Test(number, error.into())))
    }

    fn write_combined(&mut self, number: u64, test: &Test<'p>) -> Result<u64, Closed> {
        let start = (self.made, self.bytes.len());
        self.style.open(
            &Opening { number, method: COMBINED, chain: None, probability: None },
            &mut self.bytes,
        );
        let (mut entries, mut closing, mut done) = (test.entries(), Closing::default(), 0);
        let failure = loop {
            match entries.next_batch() {
                Ok([]) => break None,
                Ok(batch) => batch.iter().for_each(|entry| match entry {
                    Entry::Step(step) => {
                        self.style.combined_step(step, done, &mut self.bytes);
                        done += 1;
                    }
                    Entry::Stranded { trajectory, .. } => closing.stranded.push(*trajectory),
                    Entry::Start { .. } => {}
                }),
                Err(error) => break Some(error),
            }
            self.relieve()?;
        };
        closing.is_deadlocked = matches!(failure, Some(tgl::Error::Deadlock(_)));
        if failure.is_none() || closing.is_deadlocked {
            self.style.close(&closing, &mut self.bytes);
        } else if done == 0 && self.made == start.0 {
            self.bytes.truncate(start.1);
        }
        self.written.gone_round += u64::from(entries.has_gone_round());
        self.written.stranded += closing.stranded.len() as u64;
        failure.map_or(Ok(done), |error| Err(self.fail(Error::Test(number, error))))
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
    fn fail(&mut self, error: Error) -> Closed {
        match self.turnstile.write(self.ticket, &mut self.bytes) {
            Ok(()) => self.turnstile.fail(self.ticket, error),
            Err(closed) => closed,
        }
    }
}
