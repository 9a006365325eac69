//! A saved combined test, as the holder of one channel.

use super::{Entries, Seat};
use crate::tgl::{Company, Entry, Error, Step};

pub(super) struct Replay<'p> {
    pub seat: Seat,
    pub ahead: &'p [Entry],
    /// The plan's chain for each of the record's models.
    pub chains: &'p [usize],
    /// What is added to its trajectories' numbers.
    pub offset: u64,
}

impl Replay<'_> {
    fn renumber(&self, entry: Entry) -> Entry {
        match entry {
            Entry::Start { chain } => Entry::Start { chain: self.chains[chain] },
            Entry::Step(step) => Entry::Step(Step {
                chain: self.chains[step.chain],
                trajectory: step.trajectory + self.offset,
                channel: self.seat.channel.unwrap_or(step.channel),
                company: step
                    .company
                    .partner()
                    .map_or(step.company, |partner| Company::with(partner + self.offset)),
                ..step
            }),
            Entry::Stranded { chain, trajectory, state } => Entry::Stranded {
                chain: self.chains[chain],
                trajectory: trajectory + self.offset,
                state,
            },
        }
    }
}

impl Entries<'_> {
    /// Replays one move. Steps that were taken together stay together.
    pub(super) fn replay(&mut self, id: usize) -> Result<(), Error> {
        let (mut taken, mut together) = (0, 1);
        while let [entry, rest @ ..] = self.replays[id].ahead
            && (taken < together || matches!(entry, Entry::Stranded { .. }))
        {
            self.made.push(self.replays[id].renumber(*entry));
            self.replays[id].ahead = rest;
            if let Entry::Step(step) = entry {
                together = if taken == 0 { step.company.steps() } else { together };
                taken += 1;
                self.note_step(self.replays[id].seat);
            }
        }
        if !self.replays[id].ahead.is_empty() {
            return Ok(());
        }
        // Arrivals come first, while their closures are sure to exist.
        self.settle()?;
        let seat = self.replays.remove(id).seat;
        self.vacate(seat)
    }
}
