//! Symbolic factorisation: which states each front holds.
//!
//! Fronts are relaxed supernodes (Ashcraft and Grimes): a child joins its parent wherever the zeros
//! that this stores cost less than a front of its own. The time is near-linear in the arcs and the
//! borders' total length.

use std::ops::Range;

use super::cost::Shape;
use super::ordering::{EliminationTree, NO_PARENT};
use super::panel::Panel;
use crate::solve::buckets::Buckets;
use crate::solve::order::Order;

/// Beyond this, a front alone takes most of the memory that elimination may use.
const LARGEST_FRONT: usize = 16_384;

/// The fronts in postorder. States go by their positions in the order of elimination.
pub struct Fronts {
    /// The pivots of front f are `first_pivots[f]..first_pivots[f + 1]`.
    pub first_pivots: Vec<u32>,
    /// Sorted, and empty for the last front of a component.
    pub borders: Buckets<u32>,
}

impl Fronts {
    /// `None` as soon as a front is too large, or the borders exceed `most_entries`.
    /// The order that comes with them differs from the tree's, but fills in no more.
    pub fn new(tree: &EliminationTree, most_entries: usize) -> Option<(Self, Order)> {
        let (fronts, order) = Self::along_paths(tree, most_entries)?.amalgamated(tree);
        let fits = (0..fronts.len()).all(|front| fronts.size(front) <= LARGEST_FRONT);
        fits.then_some((fronts, order))
    }

    fn empty() -> Self {
        Self { first_pivots: vec![0], borders: Buckets::new() }
    }

    /// Fronts in which a state can join only its last child. Their borders are not yet sorted.
    fn along_paths(tree: &EliminationTree, most_entries: usize) -> Option<Self> {
        let states = tree.parents.len();
        let mut fronts = Self::empty();
        // The states that the open front touches, among them some that it has since taken.
        let mut touched: Vec<u32> = Vec::new();
        // Equal to `leaf` for those states, so that nothing has to be cleared.
        let mut marks = vec![NO_PARENT; states];
        let mut leaf = 0;
        // Closed fronts whose parents are still to come.
        let mut waiting: Vec<usize> = Vec::new();
        let mut border = 0;

        for pivot in 0..states as u32 {
            let has_child = pivot > 0 && tree.parents[pivot as usize - 1] == pivot;
            if !has_child {
                if pivot > 0 {
                    fronts.close(pivot, &touched);
                    waiting.extend((border > 0).then_some(fronts.len() - 1));
                }
                touched.clear();
                (leaf, border) = (pivot, 1);
            }

            let known = touched.len();
            let mut touch = |other: u32| {
                if other > pivot && std::mem::replace(&mut marks[other as usize], leaf) != leaf {
                    touched.push(other);
                }
            };
            for &other in &tree.neighbours[tree.order.states[pivot as usize] as usize] {
                touch(tree.order.positions[other as usize]);
            }
            while let Some(child) = waiting.pop_if(|child| fronts.parent(*child, tree) == pivot) {
                fronts.borders[child].iter().copied().for_each(&mut touch);
            }

            let added = touched.len() - known;
            let pivots = (pivot - fronts.first_pivots[fronts.len()]) as usize;
            let open = Shape { pivots, border };
            border = border + added - 1;
            if has_child && added > 0 && (Shape { pivots: 1, border }).absorbing(open).is_none() {
                fronts.close(pivot, &touched[..known]);
                touched.retain(|&other| other > pivot);
            }
            if border >= LARGEST_FRONT || fronts.borders.items.len() > most_entries {
                return None;
            }
        }
        fronts.close(states as u32, &touched);
        Some(fronts)
    }

    /// Ends the open front before the pivot `end`.
    fn close(&mut self, end: u32, touched: &[u32]) {
        self.first_pivots.push(end);
        self.borders.push(touched.iter().copied().filter(|&other| other >= end));
    }

    /// The state above a front's last pivot.
    fn parent(&self, front: usize, tree: &EliminationTree) -> u32 {
        tree.parents[self.pivots(front).end - 1]
    }

    /// Merges children into their parents, and moves their pivots to just before the parents'.
    fn amalgamated(self, tree: &EliminationTree) -> (Self, Order) {
        let front_of = self.front_of_each_pivot();
        let mut shapes: Vec<Shape> = (0..self.len()).map(|front| self.shape(front)).collect();
        let mut owners: Vec<usize> = (0..self.len()).collect();
        for front in 0..self.len() {
            if let Some(&parent) = front_of.get(self.parent(front, tree) as usize)
                && let Some(merged) = shapes[parent as usize].absorbing(shapes[front])
            {
                (owners[front], shapes[parent as usize]) = (parent as usize, merged);
            }
        }
        for front in (0..self.len()).rev() {
            owners[front] = owners[owners[front]];
        }
        let owned = front_of.iter().map(|&front| owners[front as usize]);
        let pivots = Buckets::group(self.len(), owned.zip(tree.order.states.iter().copied()));
        let order = Order::new(pivots.items);

        let mut fronts = Self::empty();
        let moved = |&old: &u32| order.positions[tree.order.states[old as usize] as usize];
        for front in (0..self.len()).filter(|&front| owners[front] == front) {
            let start = fronts.borders.items.len();
            fronts.first_pivots.push(pivots.starts[front + 1] as u32);
            fronts.borders.push(self.borders[front].iter().map(moved));
            fronts.borders.items[start..].sort_unstable();
        }
        (fronts, order)
    }

    pub fn front_of_each_pivot(&self) -> Vec<u32> {
        let mut fronts = vec![0; self.first_pivots[self.len()] as usize];
        (0..self.len()).for_each(|front| fronts[self.pivots(front)].fill(front as u32));
        fronts
    }

    pub fn shape(&self, front: usize) -> Shape {
        Shape { pivots: self.pivots(front).len(), border: self.borders[front].len() }
    }

    pub fn len(&self) -> usize {
        self.borders.len()
    }

    pub fn pivots(&self, front: usize) -> Range<usize> {
        self.first_pivots[front] as usize..self.first_pivots[front + 1] as usize
    }

    /// The number of pivots and border states.
    pub fn size(&self, front: usize) -> usize {
        self.pivots(front).len() + self.borders[front].len()
    }

    /// The numbers in an update: a row for each border state, with a last column for exits.
    pub fn update_len(&self, front: usize) -> usize {
        let border = self.borders[front].len();
        border * (border + 1)
    }

    #[inline]
    pub fn panels(&self, front: usize) -> impl DoubleEndedIterator<Item = Panel> + use<> {
        Panel::split(self.pivots(front).len(), self.size(front))
    }
}
