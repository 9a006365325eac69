//! Many short lists in one allocation.

use std::ops::{Index, Range};

/// Lists numbered from 0 and stored end to end.
pub(super) struct Buckets<T> {
    pub starts: Vec<usize>,
    pub items: Vec<T>,
}

impl<T: Copy + Default> Buckets<T> {
    /// No lists yet.
    pub fn new() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }

    /// Groups items by keys below `count`, keeping their order. Linear time.
    pub fn group(count: usize, keyed: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        // Shifted by one, so that the cursors of the second pass end up as the starts.
        let mut starts = vec![0; count + 2];
        keyed.clone().for_each(|(key, _)| starts[key + 2] += 1);
        for key in 2..starts.len() {
            starts[key] += starts[key - 1];
        }
        let mut items = vec![T::default(); starts[count + 1]];
        keyed.for_each(|(key, item)| {
            items[starts[key + 1]] = item;
            starts[key + 1] += 1;
        });
        starts.pop();
        Self { starts, items }
    }

    /// Adds a list at the end.
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.starts.push(self.items.len());
    }

    /// The number of lists.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }
}

impl<T> Buckets<T> {
    /// Where a list lies among all the items.
    pub fn range(&self, key: usize) -> Range<usize> {
        self.starts[key]..self.starts[key + 1]
    }
}

impl<T> Index<usize> for Buckets<T> {
    type Output = [T];

    fn index(&self, key: usize) -> &[T] {
        &self.items[self.range(key)]
    }
}
