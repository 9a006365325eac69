//! Symbolic factorisation: which states each front holds.
//!
//! Fronts are relaxed supernodes (Ashcraft and Grimes): a state joins the front of its last child
//! if that stores few zeros. The time is near-linear in the arcs and the borders' total length.

use std::ops::Range;

use super::ordering::{EliminationTree, NO_PARENT};
use super::panel::Panel;
use crate::solve::buckets::Buckets;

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
    pub fn new(tree: &EliminationTree, most_entries: usize) -> Option<Self> {
        let states = tree.parents.len();
        let mut fronts = Self {
            first_pivots: vec![0],
            borders: Buckets::new(),
        };
        // The states that the open front touches, among them some that it has since taken.
        let mut touched: Vec<u32> = Vec::new();
        // Equal to `leaf` for those states, so that nothing has to be cleared.
        let mut marks = vec![NO_PARENT; states];
        let mut leaf = 0;
        // Closed fronts whose parents are still to come.
        let mut waiting: Vec<usize> = Vec::new();
        let (mut border, mut zeros) = (0, 0);

        for pivot in 0..states as u32 {
            let has_child = pivot > 0 && tree.parents[pivot as usize - 1] == pivot;
            if !has_child {
                if pivot > 0 {
                    fronts.close(pivot, &touched);
                    waiting.extend((border > 0).then_some(fronts.len() - 1));
                }
                touched.clear();
                (leaf, border, zeros) = (pivot, 1, 0);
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
            while let Some(child) = waiting.pop_if(|child| fronts.borders[*child][0] == pivot) {
                fronts.borders[child].iter().copied().for_each(&mut touch);
            }

            let added = touched.len() - known;
            let pivots = (pivot - fronts.first_pivots[fronts.len()]) as usize;
            zeros += pivots * added;
            if has_child && added > 0 && zeros > tolerated_zeros(pivots, border) {
                fronts.close(pivot, &touched[..known]);
                touched.retain(|&other| other > pivot);
                zeros = 0;
            }
            border = border + added - 1;
            if pivots + border >= LARGEST_FRONT || fronts.borders.items.len() > most_entries {
                return None;
            }
        }
        fronts.close(states as u32, &touched);
        Some(fronts)
    }

    /// Ends the open front before the pivot `end`.
    fn close(&mut self, end: u32, touched: &[u32]) {
        let start = self.borders.items.len();
        self.first_pivots.push(end);
        self.borders
            .push(touched.iter().copied().filter(|&other| other >= end));
        self.borders.items[start..].sort_unstable();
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

    pub fn panels(&self, front: usize) -> impl DoubleEndedIterator<Item = Panel> + use<> {
        Panel::split(self.pivots(front).len(), self.size(front))
    }
}

/// The zeros whose arithmetic costs about as much as a further front would.
fn tolerated_zeros(pivots: usize, border: usize) -> usize {
    8 + 2 * border + pivots * border / 16
}
