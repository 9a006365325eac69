//! Tests in random order.

use super::Error;
use super::batches::{Batch, Batches};
use super::sum_tree::SumTree;
use crate::random::Stream;

/// Each draw picks a pile by its size. The random tests of one `GenTest` need no shuffling among
/// themselves, so they are one pile, however many. Any other test is a pile of its own.
pub(super) struct Shuffle<'p> {
    piles: Vec<Batch<'p>>,
    sizes: SumTree,
    stream: Stream,
}

impl<'p> Shuffle<'p> {
    pub fn new(tests: &mut Batches<'p>, stream: Stream, most_piles: u32) -> Result<Self, Error> {
        let (mut piles, mut sizes) = (Vec::new(), SumTree::default());
        while let Some(batch) = tests.current()? {
            if piles.len() == most_piles as usize {
                return Err(Error::ManyShuffled(most_piles));
            }
            let mut pile = batch.clone();
            if !batch.is_random() {
                pile.indices.end = pile.indices.start + 1;
            }
            batch.indices.start = pile.indices.end;
            sizes.set(piles.len(), pile.len() as f64);
            piles.push(pile);
        }
        Ok(Self { piles, sizes, stream })
    }

    pub fn is_empty(&self) -> bool {
        self.sizes.total() == 0.0
    }

    /// One test. There must be one left.
    pub fn draw(&mut self) -> Option<Batch<'p>> {
        let place = self.sizes.draw(&mut self.stream);
        let test = self.piles[place].take_first();
        self.sizes.set(place, self.piles[place].len() as f64);
        test
    }
}
