//! Filtering without branches.

use std::ops::Deref;

/// A list for loops that keep some items and drop others unpredictably. Writing every item and
/// then counting only the kept ones is much faster than a mispredicted branch.
#[derive(Default)]
pub(super) struct Sieve<T> {
    slots: Vec<T>,
    kept: usize,
}

impl<T: Copy + Default> Sieve<T> {
    pub(super) fn clear(&mut self) {
        self.kept = 0;
    }

    /// Appends the items that come with `true`.
    #[inline(always)]
    pub(super) fn sift(&mut self, items: impl IntoIterator<Item = (bool, T)>) {
        // Local copies stay in registers.
        let mut kept = self.kept;
        let mut slots = &mut self.slots[..];
        for (keep, item) in items {
            if kept >= slots.len() {
                slots = grow(&mut self.slots);
            }
            slots[kept] = item;
            kept += usize::from(keep);
        }
        self.kept = kept;
    }
}

#[cold]
fn grow<T: Copy + Default>(slots: &mut Vec<T>) -> &mut [T] {
    slots.resize(slots.len() + slots.len() / 4 + 16, T::default());
    slots
}

impl<T> Deref for Sieve<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.slots[..self.kept]
    }
}
