//! Weights that change, and draws in proportion to them, each in logarithmic time.

use crate::random::Stream;

/// Each node is worked out afresh from its two children, so rounding never builds up, and the
/// total of nothing is exactly 0.
#[derive(Clone, Default)]
pub(super) struct SumTree {
    /// The root is node 1, and the second half are the weights.
    nodes: Vec<f64>,
}

impl SumTree {
    pub fn total(&self) -> f64 {
        self.nodes.get(1).copied().unwrap_or(0.0)
    }

    /// Places that were never set have the weight 0.
    pub fn set(&mut self, place: usize, weight: f64) {
        if self.nodes.get(self.nodes.len() / 2 + place).copied().unwrap_or(0.0) == weight {
            return;
        }
        if place >= self.nodes.len() / 2 {
            self.grow((place + 1).next_power_of_two());
        }
        let mut node = self.nodes.len() / 2 + place;
        let mut sum = weight;
        self.nodes[node] = sum;
        while node > 1 {
            sum += self.nodes[node ^ 1];
            node /= 2;
            self.nodes[node] = sum;
        }
    }

    /// A place with a weight above 0. There must be one.
    pub fn draw(&self, stream: &mut Stream) -> usize {
        let (places, mut node, mut rest) = (self.nodes.len() / 2, 1, stream.unit() * self.total());
        while node < places {
            let (left, right) = (self.nodes[2 * node], self.nodes[2 * node + 1]);
            let goes_right = (rest >= left) & (right > 0.0);
            rest -= f64::from(u8::from(goes_right)) * left;
            node = 2 * node + usize::from(goes_right);
        }
        node - places
    }

    fn grow(&mut self, places: usize) {
        let mut nodes = vec![0.0; places];
        nodes.extend(&self.nodes[self.nodes.len() / 2..]);
        nodes.resize(2 * places, 0.0);
        for node in (1..places).rev() {
            nodes[node] = nodes[2 * node] + nodes[2 * node + 1];
        }
        self.nodes = nodes;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Key;

    #[test]
    fn a_draw_picks_what_a_scan_of_the_weights_would() {
        let mut stream = Key::new(1).stream();
        let (mut tree, mut weights) = (SumTree::default(), [0.0; 37]);
        for _ in 0..2000 {
            let (place, weight) = (stream.below(37) as usize, stream.below(3) as f64);
            tree.set(place, weight);
            weights[place] = weight;
            assert_eq!(tree.total(), weights.iter().sum::<f64>());
            if let Some(scanned) = stream.clone().choose(weights.iter().copied().enumerate()) {
                assert_eq!(tree.draw(&mut stream), scanned);
            }
        }
    }
}
