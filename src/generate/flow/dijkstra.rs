//! Dual ascent by Dijkstra's algorithm, from many senders at once.
//!
//! Each node's potential rises by its distance in the residual network, up to the radius at which
//! the search stops. That opens a path from some sender to every deficit within the radius. The
//! search goes on only while the settled nodes together have something left to send, so each unit
//! of radius raises the dual objective. It takes O(m log nC) time at worst, for costs up to C.

use std::hint::select_unpredictable;

use super::Cost;
use super::dual::Dual;
use super::pseudoflow::{Arc, Direction, Pseudoflow};
use super::radix_heap::RadixHeap;
use super::sieve::Sieve;

/// The nodes that a search starts from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Senders {
    /// All that have something to send.
    All,
    /// Those with at least so much to send, which also take over from other suppliers.
    ///
    /// A large sender that reached its rivals' customers back along one thin flow could serve only
    /// a few of them in each phase. So, as in Bertsekas and Tseng's relaxation method, the search
    /// cancels such flows and does not follow them, as long as the sender can replace them.
    Large(i64),
}

#[derive(Clone, Copy)]
struct Label<C> {
    /// Negated in a backward search, so that slacks are worked out alike both ways.
    potential: C,
    distance: C,
}

/// A node, and the place in `spare` of the sender that reached it.
#[derive(Clone, Copy, Default)]
struct Visit {
    node: u32,
    sender: u32,
}

/// Working memory for [`Self::raise_potentials`].
pub(super) struct Dijkstra<C> {
    labels: Vec<Label<C>>,
    heap: RadixHeap<C, Visit>,
    /// Entries on their way to the heap.
    reached: Sieve<(C, Visit)>,
    /// What each sender would have left after serving the nodes that it has settled.
    spare: Vec<i64>,
    inflows: Inflows,
}

impl<C: Cost> Dijkstra<C> {
    pub(super) fn new() -> Self {
        Self {
            labels: Vec::new(),
            heap: RadixHeap::new(),
            reached: Sieve::default(),
            spare: Vec::new(),
            inflows: Inflows::default(),
        }
    }

    /// Makes no slack negative, and none greater on an arc that still carries flow.
    pub(super) fn raise_potentials(
        &mut self,
        dual: &mut Dual<C>,
        flow: &mut Pseudoflow,
        direction: Direction,
        senders: Senders,
    ) {
        let orient = |potential: C| match direction {
            Direction::Forward => potential,
            Direction::Backward => C::zero().wrapping_sub(&potential),
        };
        self.labels.clear();
        self.labels.extend(
            dual.potentials
                .iter()
                .map(|&potential| Label { potential: orient(potential), distance: C::max_value() }),
        );
        self.inflows.rebuild(&dual.open, flow, direction);
        self.start(flow, direction, senders);
        let radius = self.search(dual, flow, direction, senders);
        for (potential, label) in dual.potentials.iter_mut().zip(&self.labels) {
            *potential = orient(label.potential.wrapping_add(&label.distance.min(radius)));
        }
    }

    fn start(&mut self, flow: &Pseudoflow, direction: Direction, senders: Senders) {
        let least = match senders {
            Senders::All => 1,
            Senders::Large(least) => least,
        };
        self.heap.clear();
        self.spare.clear();
        for (node, &excess) in (0..).zip(&flow.excesses) {
            if excess * direction.sign() >= least {
                let sender = self.spare.len() as u32;
                self.spare.push(0);
                self.labels[node as usize].distance = C::zero();
                self.heap.push(C::zero(), Visit { node, sender });
            }
        }
    }

    /// Settles nodes until they have nothing left to send, and returns the last distance.
    fn search(
        &mut self,
        dual: &Dual<C>,
        flow: &mut Pseudoflow,
        direction: Direction,
        senders: Senders,
    ) -> C {
        let mut unsent = 0;
        let mut ties = Vec::new();
        loop {
            let distance = self.heap.pop_ties(&mut ties);
            let distance = distance.expect("the network should be strongly connected");
            // Flows at distance 0 are mostly the sender's own.
            let takes_over = senders != Senders::All && distance > C::zero();
            self.reached.clear();
            for &(_, visit) in &ties {
                if self.labels[visit.node as usize].distance < distance {
                    continue;
                }
                let before = self.spare[visit.sender as usize];
                let mut spare = before + flow.excesses[visit.node as usize] * direction.sign();
                for arc in self.inflows.at(visit.node, &dual.open) {
                    let node = arc.tail ^ arc.head ^ visit.node;
                    let supplier = &mut self.labels[node as usize];
                    if supplier.distance <= distance {
                        continue;
                    }
                    if takes_over && flow.on(arc) < spare {
                        spare -= flow.on(arc);
                        flow.cancel(arc);
                    } else {
                        supplier.distance = distance;
                        self.heap.push(distance, Visit { node, ..visit });
                    }
                }
                self.spare[visit.sender as usize] = spare;
                unsent += spare - before;
                self.relax(visit, dual, direction);
            }
            if unsent <= 0 {
                return distance;
            }
            for &(distance, visit) in self.reached.iter() {
                self.heap.push(distance, visit);
            }
        }
    }

    #[inline]
    fn relax(&mut self, visit: Visit, dual: &Dual<C>, direction: Direction) {
        let labels = &mut self.labels[..];
        let here = labels[visit.node as usize];
        let links = dual.links(direction).of(visit.node as usize);
        self.reached.sift(links.iter().map(|link| {
            let node = link.to;
            let there = &mut labels[node as usize];
            let distance = here.distance + link.slack(here.potential, there.potential);
            let nearer = distance < there.distance;
            there.distance = select_unpredictable(nearer, distance, there.distance);
            (nearer, (distance, Visit { node, ..visit }))
        }));
    }
}

/// The arcs whose flow comes into each node (leaves it, going backward), as linked lists of places
/// among the open arcs.
#[derive(Default)]
struct Inflows {
    first: Vec<u32>,
    next: Vec<u32>,
}

impl Inflows {
    const END: u32 = u32::MAX;

    fn rebuild(&mut self, open: &[Arc], flow: &Pseudoflow, direction: Direction) {
        // Listing the empty arcs under a node that does not exist saves a branch.
        let nowhere = flow.excesses.len();
        self.first.clear();
        self.first.resize(nowhere + 1, Self::END);
        self.next.clear();
        self.next.extend((0..).zip(open).map(|(place, &arc)| {
            let end = match direction {
                Direction::Forward => arc.head,
                Direction::Backward => arc.tail,
            };
            let node = select_unpredictable(flow.on(arc) > 0, end as usize, nowhere);
            std::mem::replace(&mut self.first[node], place)
        }));
    }

    fn at(&self, node: u32, open: &[Arc]) -> impl Iterator<Item = Arc> {
        let mut place = self.first[node as usize] as usize;
        std::iter::from_fn(move || {
            let arc = *open.get(place)?;
            place = self.next[place] as usize;
            Some(arc)
        })
    }
}
