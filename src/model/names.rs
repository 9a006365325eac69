//! A numbered set of names.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// Distinct names, numbered from 0 in the order of their arrival.
#[derive(Clone, Debug, Default)]
pub struct Names {
    text: String,
    ends: Vec<usize>,
    index: HashTable<u32>,
    hasher: RandomState,
}

impl Names {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The name with this number.
    pub fn get(&self, id: u32) -> &str {
        name_in(&self.text, &self.ends, id)
    }

    /// The number of this name.
    pub fn find(&self, name: &str) -> Option<u32> {
        self.index.find(self.hasher.hash_one(name), |&id| self.get(id) == name).copied()
    }

    /// The names, in order.
    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len() as u32).map(|id| self.get(id))
    }

    /// The number of this name, which is added if it is new.
    pub(crate) fn intern(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| {
            let id = self.len() as u32;
            let Self { text, ends, index, hasher } = self;
            text.push_str(name);
            ends.push(text.len());
            let rehash = |&id: &u32| hasher.hash_one(name_in(text, ends, id));
            index.insert_unique(hasher.hash_one(name), id, rehash);
            id
        })
    }

    /// Renumbers the names: `order` lists the old numbers, and `rank` is its inverse.
    pub(crate) fn reorder(&mut self, order: &[u32], rank: &[u32]) {
        let mut text = String::with_capacity(self.text.len());
        let append = |&id: &u32| {
            text.push_str(self.get(id));
            text.len()
        };
        self.ends = order.iter().map(append).collect();
        self.text = text;
        self.index.iter_mut().for_each(|id| *id = rank[*id as usize]);
    }
}

fn name_in<'a>(text: &'a str, ends: &[usize], id: u32) -> &'a str {
    let start = id.checked_sub(1).map_or(0, |before| ends[before as usize]);
    &text[start..ends[id as usize]]
}
