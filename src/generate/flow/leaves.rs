//! Maximum flow on the tree-like parts of a graph, in linear time.
//!
//! A leaf can do no better than to pass as much of its excess or deficit as it can over its one
//! arc, after which both can be removed. What remains in the end is the graph's 2-core.

use super::pseudoflow::{Arc, Pseudoflow};
use super::sieve::Sieve;

/// The arcs that remain at a node, combined by exclusive or. At a leaf that names the one arc, so
/// no adjacency lists are needed.
#[derive(Clone, Copy, Default)]
struct Incidence {
    degree: u32,
    places: u32,
    neighbours: u32,
}

impl Incidence {
    fn toggle(&mut self, place: u32, neighbour: u32) {
        self.places ^= place;
        self.neighbours ^= neighbour;
    }
}

/// Working memory for [`Self::prune`].
#[derive(Default)]
pub(super) struct Leaves {
    incidences: Vec<Incidence>,
    queue: Sieve<u32>,
    core: Sieve<Arc>,
}

impl Leaves {
    /// Moves flow on the arcs outside the 2-core, and returns those inside it.
    pub(super) fn prune(&mut self, arcs: &[Arc], flow: &mut Pseudoflow) -> &[Arc] {
        self.incidences.clear();
        self.incidences.resize(flow.excesses.len(), Incidence::default());
        let incidences = &mut self.incidences[..];
        for (place, arc) in (0..).zip(arcs) {
            for (end, neighbour) in [(arc.tail, arc.head), (arc.head, arc.tail)] {
                incidences[end as usize].degree += 1;
                incidences[end as usize].toggle(place, neighbour);
            }
        }

        self.queue.clear();
        let degrees = incidences.iter().map(|incidence| incidence.degree);
        self.queue.sift(degrees.map(|degree| degree == 1).zip(0..));
        let mut next = 0;
        while let Some(&leaf) = self.queue.get(next) {
            next += 1;
            let last = std::mem::take(&mut incidences[leaf as usize]);
            if last.degree == 0 {
                continue;
            }
            let parent = &mut incidences[last.neighbours as usize];
            parent.degree -= 1;
            parent.toggle(last.places, leaf);
            self.queue.sift([(parent.degree == 1, last.neighbours)]);

            let arc = arcs[last.places as usize];
            let excess = flow.excesses[leaf as usize];
            let wanted = if arc.tail == leaf { excess } else { -excess };
            flow.add(arc, wanted.max(-flow.on(arc)));
        }

        self.core.clear();
        let remains = |node: u32| incidences[node as usize].degree > 0;
        let in_core = |arc: Arc| remains(arc.tail) & remains(arc.head);
        self.core.sift(arcs.iter().map(|&arc| (in_core(arc), arc)));
        &self.core
    }
}
