//! Stepping through a chain, one arc at a time.

use super::{Chain, SILENT, alias};
use crate::model::{ArcId, StateId};
use crate::random::Stream;

/// Where a state's slots are. A state with none ends the walk.
#[derive(Clone, Copy, Debug, Default)]
struct Row {
    first: u32,
    count: u32,
}

/// An arc, and all that a walk needs to go on from its head.
#[derive(Clone, Copy, Debug)]
struct Move {
    arc: ArcId,
    next: Row,
}

/// A column of an alias table. A step reads one, so it must not straddle two cache lines.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Slot {
    threshold: u64,
    moves: [Move; 2],
}

/// The alias tables of all states.
#[derive(Debug)]
pub(super) struct Table {
    slots: Vec<Slot>,
    rows: Vec<Row>,
}

impl Table {
    fn new(chain: &Chain) -> Self {
        let mut rows = vec![Row::default(); chain.states()];
        let mut first = 0;
        for (state, row) in (0..).zip(&mut rows) {
            let only_ends = |arc| chain.drawn(arc).is_none() && chain.head(arc) == chain.end();
            if !chain.likely_arcs_from(state).all(only_ends) {
                *row = Row { first, count: chain.likely_arcs_from(state).count() as u32 };
                first += row.count;
            }
        }
        let mut slots = Vec::with_capacity(first as usize);
        let (mut builder, mut moves) = (alias::Builder::default(), Vec::new());
        for state in (0..chain.end()).filter(|&state| rows[state as usize].count > 0) {
            let arcs = chain.likely_arcs_from(state);
            moves.clear();
            moves.extend(arcs.clone().map(|arc| Move {
                arc: chain.drawn[arc as usize],
                next: rows[chain.head(arc) as usize],
            }));
            let columns = builder.build(arcs.map(|arc| chain.probability(arc)));
            let slot = |(column, &own): (&alias::Column, &Move)| Slot {
                threshold: column.threshold,
                moves: [own, moves[column.alias]],
            };
            slots.extend(columns.iter().zip(&moves).map(slot));
        }
        Self { slots, rows }
    }
}

/// A random walk from the start of a chain to its end. It yields the arcs that the user drew.
#[derive(Clone, Debug)]
pub(crate) struct Walker<'c> {
    table: &'c Table,
    row: Row,
    stream: Stream,
}

impl<'c> Walker<'c> {
    #[inline]
    pub fn new(chain: &'c Chain, stream: Stream) -> Self {
        let table = chain.table.get_or_init(|| Table::new(chain));
        Self { table, row: table.rows[chain.start() as usize], stream }
    }

    /// Draws the next arc, but does not take it.
    #[inline]
    pub fn draw(&mut self) -> Option<ArcId> {
        let here = self.row;
        let arc = self.next();
        self.row = here;
        arc
    }

    /// Goes to a state, whether or not it was drawn.
    #[inline]
    pub fn stand_at(&mut self, state: StateId) {
        self.row = self.table.rows[state as usize];
    }
}

impl Iterator for Walker<'_> {
    type Item = ArcId;

    #[inline]
    fn next(&mut self) -> Option<ArcId> {
        while self.row.count > 0 {
            let (column, fraction) = self.stream.split(self.row.count.into());
            let slot = &self.table.slots[self.row.first as usize + column as usize];
            let Move { arc, next } = slot.moves[usize::from(fraction >= slot.threshold)];
            self.row = next;
            if arc != SILENT {
                return Some(arc);
            }
        }
        None
    }
}
