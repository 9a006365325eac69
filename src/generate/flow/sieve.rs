//! Filtering without branches.

use std::ops::Deref;

/// A list for loops that keep some items and drop others unpredictably. Writing every item and
/// then counting only the kept ones is much faster than a mispredicted branch.
#[derive(Default)]
pub(super) struct Sieve<T> {
    slots: Vec<T>,
    kept: usize,
}

impl<T: Copy> Sieve<T> {
    pub(super) fn clear(&mut self) {
        self.kept = 0;
    }

    #[inline]
    pub(super) fn push_if(&mut self, keep: bool, item: T) {
        match self.slots.get_mut(self.kept) {
            Some(slot) => *slot = item,
            None => self.grow(item),
        }
        self.kept += usize::from(keep);
    }

    #[cold]
    fn grow(&mut self, item: T) {
        self.slots.resize(self.kept + self.kept / 4 + 16, item);
    }
}

impl<T> Deref for Sieve<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.slots[..self.kept]
    }
}
