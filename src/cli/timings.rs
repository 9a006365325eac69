//! Where the time of a run went.

use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub enum Phase {
    Read,
    Compute,
    Write,
}

/// The run is always in one phase, so that the three add up to the whole.
pub struct Timings {
    spent: [Duration; 3],
    phase: Phase,
    since: Instant,
}

impl Timings {
    pub fn start() -> Self {
        Self { spent: [Duration::ZERO; 3], phase: Phase::Read, since: Instant::now() }
    }

    pub fn enter(&mut self, phase: Phase) {
        let now = Instant::now();
        self.spent[self.phase as usize] += now - self.since;
        (self.phase, self.since) = (phase, now);
    }

    pub fn json(mut self) -> String {
        self.enter(self.phase);
        let [read, compute, write] = self.spent.map(|spent| spent.as_secs_f64());
        format!(r#"{{"read":{read:.6},"compute":{compute:.6},"write":{write:.6}}}"#)
    }
}
