//! Lists of items by node, in one array.

use std::ops::Range;

/// The items of node `i` are `items[first[i]..first[i + 1]]`.
#[derive(Default)]
pub(super) struct Adjacency<T> {
    first: Vec<u32>,
    pub(super) items: Vec<T>,
}

impl<T: Copy + Default> Adjacency<T> {
    /// Starts a counting sort: makes room for an item at each of `owners`. The lists are ready once
    /// [`Self::claim`] has been called for each of them.
    pub(super) fn reserve(&mut self, nodes: usize, owners: impl Iterator<Item = u32>) {
        self.first.clear();
        self.first.resize(nodes + 2, 0);
        owners.for_each(|node| self.first[node as usize + 2] += 1);
        let mut total = 0;
        for count in &mut self.first {
            total += *count;
            *count = total;
        }
        self.items.resize(total as usize, T::default());
    }

    /// The next free place in the node's list.
    pub(super) fn claim(&mut self, node: u32) -> usize {
        let next = &mut self.first[node as usize + 1];
        *next += 1;
        *next as usize - 1
    }

    pub(super) fn places(&self, node: usize) -> Range<usize> {
        self.first[node] as usize..self.first[node + 1] as usize
    }

    pub(super) fn of(&self, node: usize) -> &[T] {
        &self.items[self.places(node)]
    }
}
