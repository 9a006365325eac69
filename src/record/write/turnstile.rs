//! Lets many threads write to one output, in the order of their tickets and in bounded memory.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// Writing has failed, here or at an earlier ticket.
pub(super) struct Closed;

/// Tickets count from 0, and each must be finished or failed.
pub(super) struct Turnstile<'w, E> {
    queue: Mutex<Queue<'w, E>>,
    turn_changed: Condvar,
    most_parked: usize,
}

struct Queue<'w, E> {
    out: &'w mut (dyn Write + Send),
    turn: u64,
    /// The bytes of tickets that were finished before their turn.
    parked: BTreeMap<u64, Vec<u8>>,
    spare: Vec<Vec<u8>>,
    failure: Option<E>,
}

impl<'w, E: From<io::Error>> Turnstile<'w, E> {
    pub fn new(out: &'w mut (dyn Write + Send), most_parked: usize) -> Self {
        let queue =
            Queue { out, turn: 0, parked: BTreeMap::new(), spare: Vec::new(), failure: None };
        Self { queue: Mutex::new(queue), turn_changed: Condvar::new(), most_parked }
    }

    /// Waits for the ticket's turn, then writes and empties `bytes`. The turn stays with it.
    pub fn write(&self, ticket: u64, bytes: &mut Vec<u8>) -> Result<(), Closed> {
        let mut queue = self.wait(|queue| queue.turn == ticket)?;
        self.drain(&mut queue, bytes)
    }

    /// Hands over the ticket's last bytes, and leaves `bytes` empty.
    pub fn finish(&self, ticket: u64, bytes: &mut Vec<u8>) -> Result<(), Closed> {
        let mut queue =
            self.wait(|queue| queue.turn == ticket || queue.parked.len() < self.most_parked)?;
        let fresh = queue.spare.pop().unwrap_or_default();
        queue.parked.insert(ticket, std::mem::replace(bytes, fresh));
        while let turn = queue.turn
            && let Some(mut next) = queue.parked.remove(&turn)
        {
            self.drain(&mut queue, &mut next)?;
            queue.spare.push(next);
            queue.turn += 1;
        }
        self.turn_changed.notify_all();
        Ok(())
    }

    /// Ends all writing, once it is the ticket's turn. So the first failure in order is kept.
    pub fn fail(&self, ticket: u64, failure: E) -> Closed {
        self.wait(|queue| queue.turn == ticket)
            .map_or(Closed, |mut queue| self.close(&mut queue, failure))
    }

    pub fn into_result(self) -> Result<(), E> {
        let queue = self.queue.into_inner().unwrap_or_else(PoisonError::into_inner);
        queue.out.flush()?;
        queue.failure.map_or(Ok(()), Err)
    }

    fn wait(
        &self,
        is_ready: impl Fn(&Queue<'w, E>) -> bool,
    ) -> Result<MutexGuard<'_, Queue<'w, E>>, Closed> {
        let queue = self.queue.lock().map_err(|_| Closed)?;
        let must_wait = |queue: &mut Queue<'w, E>| queue.failure.is_none() && !is_ready(queue);
        let queue = self.turn_changed.wait_while(queue, must_wait).map_err(|_| Closed)?;
        if queue.failure.is_none() { Ok(queue) } else { Err(Closed) }
    }

    fn drain(&self, queue: &mut Queue<'w, E>, bytes: &mut Vec<u8>) -> Result<(), Closed> {
        let written = queue.out.write_all(bytes);
        bytes.clear();
        written.map_err(|error| self.close(queue, error.into()))
    }

    fn close(&self, queue: &mut Queue<'w, E>, failure: E) -> Closed {
        queue.failure = Some(failure);
        self.turn_changed.notify_all();
        Closed
    }
}
