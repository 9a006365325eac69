//! A tiny map between small numbers.

use smallvec::SmallVec;

/// A few numbers, sorted by their keys. They lie within their runner, since with many channels a
/// step's time goes into waiting for memory.
#[derive(Default)]
pub(super) struct SmallMap(SmallVec<[(u32, u32); 2]>);

impl SmallMap {
    pub fn get(&self, key: usize) -> Option<usize> {
        self.find(key).ok().map(|place| self.0[place].1 as usize)
    }

    pub fn set(&mut self, key: usize, value: usize) {
        match self.find(key) {
            Ok(place) => self.0[place].1 = value as u32,
            Err(place) => self.0.insert(place, (key as u32, value as u32)),
        }
    }

    pub fn remove(&mut self, key: usize) {
        if let Ok(place) = self.find(key) {
            self.0.remove(place);
        }
    }

    fn find(&self, key: usize) -> Result<usize, usize> {
        self.0.binary_search_by_key(&(key as u32), |pair| pair.0)
    }

    pub fn pop(&mut self) -> Option<(usize, usize)> {
        self.0.pop().map(|(key, value)| (key as usize, value as usize))
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0.iter().map(|&(key, value)| (key as usize, value as usize))
    }
}
