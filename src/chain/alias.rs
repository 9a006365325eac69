//! Walker's alias method, built as Vose does: a draw among n outcomes takes constant time.
//!
//! Seeds depend on every detail of this construction.

/// One of n equally likely columns. Its own outcome holds below the threshold, the alias above.
#[derive(Clone, Copy)]
pub(super) struct Column {
    /// In 2^-64ths.
    pub threshold: u64,
    pub alias: usize,
}

/// Builds one table after another in the same memory.
#[derive(Default)]
pub(super) struct Builder {
    heights: Vec<f64>,
    short: Vec<usize>,
    tall: Vec<usize>,
    columns: Vec<Column>,
}

impl Builder {
    /// The columns for probabilities that add up to 1, in O(n).
    pub fn build(&mut self, probabilities: impl Iterator<Item = f64>) -> &[Column] {
        let Self { heights, short, tall, columns } = self;
        heights.clear();
        heights.extend(probabilities);
        let count = heights.len();
        short.clear();
        tall.clear();
        for (outcome, height) in heights.iter_mut().enumerate() {
            *height *= count as f64;
            if *height < 1.0 { &mut *short } else { &mut *tall }.push(outcome);
        }
        columns.clear();
        columns.extend((0..count).map(|outcome| Column { threshold: u64::MAX, alias: outcome }));
        while let (Some(outcome), Some(&donor)) = (short.pop(), tall.last()) {
            let threshold = (heights[outcome] * (1_u128 << 64) as f64) as u64;
            columns[outcome] = Column { threshold, alias: donor };
            heights[donor] -= 1.0 - heights[outcome];
            if heights[donor] < 1.0 {
                short.extend(tall.pop());
            }
        }
        columns
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Key;

    #[test]
    fn the_columns_add_up_to_the_probabilities_however_small() {
        let mut stream = Key::new(1).stream();
        let mut builder = Builder::default();
        for count in 1..60 {
            let weights: Vec<f64> = (0..count).map(|_| 1e-9_f64.powf(stream.unit())).collect();
            let total: f64 = weights.iter().sum();
            let mut implied = vec![0.0; count];
            for (outcome, column) in
                builder.build(weights.iter().map(|w| w / total)).iter().enumerate()
            {
                let own = column.threshold as f64 / 2_f64.powi(64);
                implied[outcome] += own / count as f64;
                implied[column.alias] += (1.0 - own) / count as f64;
            }
            for (implied, weight) in implied.iter().zip(&weights) {
                assert!((implied * total / weight - 1.0).abs() < 1e-9);
            }
        }
    }
}
