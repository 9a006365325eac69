//! A tiny map between small numbers.

use smallvec::SmallVec;

/// A few numbers, each under a key. They lie within their runner, since with many channels a
/// step's time goes into waiting for memory.
#[derive(Default)]
pub(super) struct Pairs(SmallVec<[(u32, u32); 2]>);

impl Pairs {
    pub fn get(&self, key: usize) -> Option<usize> {
        self.iter().find(|pair| pair.0 == key).map(|pair| pair.1)
    }

    pub fn set(&mut self, key: usize, value: usize) {
        match self.0.iter_mut().find(|pair| pair.0 as usize == key) {
            Some(pair) => pair.1 = value as u32,
            None => self.0.push((key as u32, value as u32)),
        }
    }

    pub fn remove(&mut self, key: usize) {
        self.0.retain(|pair| pair.0 as usize != key);
    }

    pub fn pop(&mut self) -> Option<(usize, usize)> {
        self.0.pop().map(|(key, value)| (key as usize, value as usize))
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0.iter().map(|&(key, value)| (key as usize, value as usize))
    }
}
