//! Tests get channels, and give them up again.

use std::cmp::Reverse;

use super::{Entries, Gate, Group, GroupId, Member, Mover, Replay, Runner, RunnerId, Seat, Synced};
use crate::random::Stream;
use crate::tgl::batches::Batches;
use crate::tgl::element::{Kind, Mix};
use crate::tgl::sync::SyncId;
use crate::tgl::test::{Form, Plain};
use crate::tgl::{Entry, Error, Test};

impl<'p> Group<'p> {
    pub(super) fn new(kind: Kind, waiting: Batches<'p>, mut stream: Stream) -> Self {
        let cap = match kind {
            Kind::Tangle { channels } => channels.draw(&mut stream),
            Kind::Compose => u64::MAX,
            // Arrivals go beyond it.
            Kind::Closure { .. } | Kind::Sequence => 1,
        };
        Self {
            kind,
            seat: None,
            busy: Vec::new(),
            cap,
            freed_channels: Default::default(),
            waiting,
            stream,
            ends_stranded: false,
            synced: None,
            gates: Vec::new(),
            first_sync: 0,
            odds: Default::default(),
            floor: None,
            queued_at: 0,
        }
    }

    pub(super) fn has_gate(&self, sync: SyncId) -> bool {
        (self.first_sync..self.first_sync + self.gates.len()).contains(&sync)
    }
}

impl<'p> Entries<'p> {
    /// Starts waiting tests up to a group's cap.
    pub(super) fn fill(&mut self, id: GroupId) -> Result<(), Error> {
        while (self.groups[id].busy.len() as u64) < self.groups[id].cap && self.start_next(id)? {}
        Ok(())
    }

    /// Gives a channel to a group's next test, if it has one.
    pub(super) fn start_next(&mut self, id: GroupId) -> Result<bool, Error> {
        let group = &mut self.groups[id];
        let Some(test) = group.waiting.next_test()? else { return Ok(false) };
        if self.runners.len() + self.replays.len() >= self.plan.limits.channels as usize {
            return Err(Error::ManyChannels(self.plan.limits.channels));
        }
        let place = group.busy.len();
        let channel = group.freed_channels.pop().map_or(place as u32 + 1, |Reverse(lowest)| lowest);
        let own = (!matches!(group.kind, Kind::Sequence)).then_some(channel);
        let seat =
            Seat { group: id, place, channel: group.seat.and_then(|seat| seat.channel).or(own) };
        let member = match test.form() {
            Form::Plain(plain) => Member::Mover(Mover::Runner(self.start_runner(plain, seat))),
            Form::Mix(mix) => Member::Group(self.start_group(mix, &test, seat)),
            Form::Replay { entries, chains, trajectories } => {
                let replay = Replay { seat, ahead: entries, chains, offset: self.trajectories };
                self.trajectories += u64::from(trajectories);
                Member::Mover(Mover::Replay(self.replays.insert(replay)))
            }
        };
        self.groups[id].busy.push((member, channel));
        self.note_change(seat);
        if let Member::Group(inner) = member {
            self.fill(inner)?;
        }
        Ok(true)
    }

    fn start_runner(&mut self, Plain { chain, trajectory, .. }: Plain<'p>, seat: Seat) -> RunnerId {
        self.trajectories += 1;
        self.made.push(Entry::Start { chain });
        let roles =
            self.groups[seat.group].synced.map(|synced| self.plan.roles(synced.scope, chain));
        let (stands, links) = Default::default();
        let id = self.runners.insert(Runner {
            seat,
            number: self.trajectories,
            chain,
            trajectory,
            roles,
            stands,
            links,
        });
        if roles.is_some() {
            self.join_barriers(id, 1);
            self.stand_at_gates(id);
            self.unsettled.push(id);
        }
        id
    }

    fn start_group(&mut self, mix: &'p Mix, test: &Test<'p>, seat: Seat) -> GroupId {
        let (id, around) = (self.groups.vacant_key(), &self.groups[seat.group]);
        let syncs = self.plan.script.scopes[mix.scope].syncs.clone();
        let floor = around.synced.map_or(id, |synced| synced.floor);
        self.groups.insert(Group {
            seat: Some(seat),
            ends_stranded: mix.ends_stranded,
            synced: if syncs.is_empty() {
                around.synced
            } else {
                Some(Synced { scope: mix.scope, floor })
            },
            first_sync: syncs.start,
            gates: syncs.map(|_| Gate::default()).collect(),
            ..Group::new(
                mix.kind,
                Batches::new(self.plan, &mix.children, test.key),
                test.key.stream(),
            )
        });
        if !matches!(mix.kind, Kind::Sequence) {
            self.queue_as_crowded(id);
        }
        id
    }

    /// A channel has a new holder, or none.
    fn note_change(&mut self, seat: Seat) {
        if let Some(synced) = self.groups[seat.group].synced {
            self.floor(synced.floor).watch.restart();
            self.reweigh(seat);
        }
    }

    /// Before each step of a closure, its next test may arrive.
    #[inline]
    pub(super) fn note_step(&mut self, seat: Seat) {
        let mut id = seat.group;
        while let Group { kind, seat: Some(outer), .. } = &self.groups[id] {
            if matches!(kind, Kind::Closure { .. }) {
                self.arrivals.push(id);
            }
            id = outer.group;
        }
    }

    /// After a move: frees the channels of those who have ended, and starts whoever is next.
    #[inline]
    pub(super) fn settle(&mut self) -> Result<(), Error> {
        if self.arrivals.is_empty() && self.unsettled.is_empty() {
            return Ok(());
        }
        // A closure whose arrival does not come is refilled like any group, once it is empty.
        while let Some(id) = self.arrivals.pop() {
            let group = &mut self.groups[id];
            if matches!(group.kind, Kind::Closure { arrival } if group.stream.unit() < arrival) {
                self.start_next(id)?;
            }
        }
        while let Some(id) = self.unsettled.pop() {
            match self.runners.get(id) {
                Some(runner) if runner.trajectory.has_ended() => self.end_runner(id)?,
                Some(_) if self.is_forsaken(id) => self.strand(id)?,
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn end_runner(&mut self, id: RunnerId) -> Result<(), Error> {
        if self.runners[id].roles.is_some() {
            self.leave_gates(id);
            self.join_barriers(id, -1);
            self.unlink_all(id);
        }
        let seat = self.runners.remove(id).seat;
        self.vacate(seat)
    }

    /// Frees a channel and refills it. A group that is left with nothing ends too.
    pub(super) fn vacate(&mut self, seat: Seat) -> Result<(), Error> {
        let group = &mut self.groups[seat.group];
        let (_, channel) = group.busy.swap_remove(seat.place);
        group.freed_channels.push(Reverse(channel));
        let last = Seat { place: group.busy.len(), ..seat };
        match group.busy.get(seat.place) {
            Some(&(Member::Mover(Mover::Runner(moved)), _)) => {
                self.runners[moved].seat.place = seat.place
            }
            Some(&(Member::Mover(Mover::Replay(moved)), _)) => {
                self.replays[moved].seat.place = seat.place
            }
            Some(&(Member::Group(moved), _)) => {
                self.groups[moved].seat =
                    self.groups[moved].seat.map(|own| Seat { place: seat.place, ..own })
            }
            None => {}
        }
        self.note_change(seat);
        self.reweigh(last);
        self.fill(seat.group)?;
        match self.groups[seat.group] {
            Group { seat: Some(outer), ref busy, .. } if busy.is_empty() => {
                self.leave_queue(seat.group);
                self.groups.remove(seat.group);
                self.vacate(outer)
            }
            _ => Ok(()),
        }
    }
}
