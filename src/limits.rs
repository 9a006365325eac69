//! How large a job may get before it is refused.

/// The limits of a job. Each has a flag that raises it, which its message names.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// States of a model, with its submodels flattened (`--max-states`).
    pub states: u32,
    /// Arcs of a model, with its submodels flattened (`--max-arcs`).
    pub arcs: u32,
    /// Levels of submodels, or of a script's elements (`--max-depth`).
    pub depth: usize,
    /// Steps of one random walk, of a ranked or covering suite, or of a simulation (`--max-steps`).
    pub steps: u64,
    /// Tests that are ranked, or held to be shuffled (`--max-tests`).
    pub tests: u32,
    /// Trajectories of one test that run at once (`--max-channels`).
    pub channels: u32,
}

impl Limits {
    /// The limits unless the user raises them.
    pub const DEFAULT: Self = Self {
        states: 10_000_000,
        arcs: 100_000_000,
        depth: 200,
        steps: 100_000_000,
        tests: 1_000_000,
        channels: 1_000_000,
    };
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}
