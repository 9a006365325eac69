//! Permutations of the states.

/// An order of the states, and its inverse.
pub(super) struct Order {
    /// The state at each position.
    pub states: Vec<u32>,
    /// The position of each state.
    pub positions: Vec<u32>,
}

impl Order {
    pub fn new(states: Vec<u32>) -> Self {
        let mut positions = vec![0; states.len()];
        for (position, &state) in states.iter().enumerate() {
            positions[state as usize] = position as u32;
        }
        Self { states, positions }
    }

    /// Values by position, from values by state.
    pub fn arrange(&self, by_state: &[f64]) -> Vec<f64> {
        gather(by_state, &self.states).collect()
    }

    /// Values by state, from values by position.
    pub fn restore(&self, by_position: &[f64]) -> Vec<f64> {
        gather(by_position, &self.positions).collect()
    }
}

/// The values at the given indices.
pub(super) fn gather(values: &[f64], indices: &[u32]) -> impl Iterator<Item = f64> {
    indices.iter().map(|&index| values[index as usize])
}
