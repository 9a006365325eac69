//! The radix heap of Ahuja, Mehlhorn, Orlin and Tarjan.

use super::Cost;

/// A priority queue of nodes in which no key is pushed below the last one popped.
///
/// An entry moves at most once for each bit of its key, and not at all if it ties with the last
/// one popped, as most do here.
pub(super) struct RadixHeap<C> {
    /// By the number of bits in `key ^ floor`.
    buckets: Vec<Vec<(C, u32)>>,
    floor: C,
}

impl<C: Cost> RadixHeap<C> {
    const BITS: usize = 8 * size_of::<C>();

    pub(super) fn new() -> Self {
        Self {
            buckets: vec![Vec::new(); Self::BITS + 1],
            floor: C::zero(),
        }
    }

    pub(super) fn clear(&mut self) {
        self.buckets.iter_mut().for_each(Vec::clear);
        self.floor = C::zero();
    }

    #[inline]
    pub(super) fn push(&mut self, key: C, node: u32) {
        let bucket = Self::BITS - (key ^ self.floor).leading_zeros() as usize;
        self.buckets[bucket].push((key, node));
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<(C, u32)> {
        if self.buckets[0].is_empty() {
            let lowest = self.buckets.iter().position(|bucket| !bucket.is_empty())?;
            let mut entries = std::mem::take(&mut self.buckets[lowest]);
            self.floor = entries.iter().map(|&(key, _)| key).min()?;
            for (key, node) in entries.drain(..) {
                self.push(key, node);
            }
            self.buckets[lowest] = entries;
        }
        self.buckets[0].pop()
    }
}
