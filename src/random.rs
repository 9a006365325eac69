//! Random numbers that stay the same on every platform and in every release.
//!
//! Only the raw output of a named generator is used, since rand's distributions may change.

use rand::rngs::{SysError, SysRng};
use rand::{Rng, TryRng};
use rand_pcg::Pcg64Mcg;
use xxhash_rust::xxh3::xxh3_128;

/// A seed from the operating system, short enough to type.
///
/// # Errors
///
/// If the system has no source of randomness.
pub fn fresh_seed() -> Result<u64, SysError> {
    SysRng.try_next_u32().map(u64::from)
}

/// Names one random stream by its place under a seed, so that it depends on no other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key(u128);

impl Key {
    pub fn new(seed: u64) -> Self {
        Self(0).child(seed)
    }

    #[inline]
    pub fn child(self, index: u64) -> Self {
        let mut bytes = [0; 24];
        bytes[..16].copy_from_slice(&self.0.to_le_bytes());
        bytes[16..].copy_from_slice(&index.to_le_bytes());
        Self(xxh3_128(&bytes))
    }

    #[inline]
    pub fn stream(self) -> Stream {
        Stream(Pcg64Mcg::new(self.0))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Stream(Pcg64Mcg);

impl Stream {
    /// Scales one draw by `bound`: a whole number below it, and the fraction left, in 2^-64ths.
    #[inline]
    pub fn split(&mut self, bound: u64) -> (u64, u64) {
        let scaled = u128::from(self.0.next_u64()) * u128::from(bound);
        ((scaled >> 64) as u64, scaled as u64)
    }

    /// A whole number below `bound`. Each has its fair chance to within 2^-64.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        self.split(bound).0
    }

    /// One of some items, in proportion to their weights, unless none has any.
    pub fn choose<T>(&mut self, items: impl Iterator<Item = (T, f64)> + Clone) -> Option<T> {
        let mut rest = self.unit() * items.clone().map(|(_, weight)| weight).sum::<f64>();
        let mut chosen = None;
        for (item, weight) in items.filter(|&(_, weight)| weight > 0.0) {
            chosen = Some(item);
            rest -= weight;
            if rest < 0.0 {
                break;
            }
        }
        chosen
    }

    /// A number from 0 up to, but not including, 1.
    pub fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }
}
