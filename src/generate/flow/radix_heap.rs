//! The radix heap of Ahuja, Mehlhorn, Orlin and Tarjan.

use super::Cost;

/// A priority queue in which no key may be pushed below the last one popped.
///
/// An entry moves at most once for each bit of its key, and not at all if it ties with the last
/// one popped, as most do here.
pub(super) struct RadixHeap<C, T> {
    /// By the number of bits in `key ^ floor`.
    buckets: Vec<Vec<(C, T)>>,
    /// A bit for each bucket with entries, as searching 129 of them would dominate a pop.
    occupied: [u64; 3],
    floor: C,
}

impl<C: Cost, T: Copy> RadixHeap<C, T> {
    const BITS: usize = 8 * size_of::<C>();

    pub(super) fn new() -> Self {
        Self { buckets: vec![Vec::new(); Self::BITS + 1], occupied: [0; 3], floor: C::zero() }
    }

    pub(super) fn clear(&mut self) {
        self.buckets.iter_mut().for_each(Vec::clear);
        self.occupied = [0; 3];
        self.floor = C::zero();
    }

    #[inline]
    pub(super) fn push(&mut self, key: C, item: T) {
        let bucket = Self::BITS - (key ^ self.floor).leading_zeros() as usize;
        self.buckets[bucket].push((key, item));
        self.occupied[bucket / 64] |= 1 << (bucket % 64);
    }

    /// Replaces `ties` with all the entries that have the least key, and returns that key.
    pub(super) fn pop_ties(&mut self, ties: &mut Vec<(C, T)>) -> Option<C> {
        if self.buckets[0].is_empty() {
            let word = self.occupied.iter().position(|&bits| bits != 0)?;
            let bit = self.occupied[word].trailing_zeros() as usize;
            self.occupied[word] ^= 1 << bit;
            let mut entries = std::mem::take(&mut self.buckets[64 * word + bit]);
            self.floor = entries.iter().map(|&(key, _)| key).min()?;
            for (key, item) in entries.drain(..) {
                self.push(key, item);
            }
            self.buckets[64 * word + bit] = entries;
        }
        ties.clear();
        std::mem::swap(ties, &mut self.buckets[0]);
        self.occupied[0] &= !1;
        Some(self.floor)
    }
}
