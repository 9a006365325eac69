//! Adjacency lists that can be followed with or against the arcs.

/// Which way to follow arcs. Searches and pushes work alike both ways: going backward, deficits
/// play the part of excesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Forward,
    Backward,
}

impl Direction {
    pub(super) fn opposite(self) -> Self {
        match self {
            Self::Forward => Self::Backward,
            Self::Backward => Self::Forward,
        }
    }

    /// Times a node's excess, what the node has to send this way.
    pub(super) fn sign(self) -> i64 {
        match self {
            Self::Forward => 1,
            Self::Backward => -1,
        }
    }
}

/// An arc with both its ends.
#[derive(Clone, Copy, Default)]
pub(super) struct Arc<T> {
    pub(super) tail: u32,
    pub(super) head: u32,
    pub(super) value: T,
}

/// An arc as seen from one end.
#[derive(Clone, Copy)]
pub(super) struct Link<T> {
    pub(super) to: u32,
    pub(super) value: T,
}

/// A directed graph with a value on each arc.
pub(super) struct Graph<T> {
    first_link: [Vec<u32>; 2],
    links: [Vec<Link<T>>; 2],
}

impl<T: Copy + Default> Graph<T> {
    pub(super) fn new() -> Self {
        Self {
            first_link: Default::default(),
            links: Default::default(),
        }
    }

    /// Replaces the arcs, by a counting sort that reuses the memory.
    pub(super) fn rebuild(&mut self, nodes: usize, arcs: impl Iterator<Item = Arc<T>> + Clone) {
        for direction in [Direction::Forward, Direction::Backward] {
            let ends = |arc: &Arc<T>| match direction {
                Direction::Forward => (arc.tail as usize, arc.head),
                Direction::Backward => (arc.head as usize, arc.tail),
            };
            let first = &mut self.first_link[direction as usize];
            first.clear();
            first.resize(nodes + 2, 0);
            arcs.clone().for_each(|arc| first[ends(&arc).0 + 2] += 1);
            let mut total = 0;
            for count in first.iter_mut() {
                total += *count;
                *count = total;
            }
            let links = &mut self.links[direction as usize];
            links.resize(
                total as usize,
                Link {
                    to: 0,
                    value: T::default(),
                },
            );
            arcs.clone().for_each(|arc| {
                let (from, to) = ends(&arc);
                links[first[from + 1] as usize] = Link {
                    to,
                    value: arc.value,
                };
                first[from + 1] += 1;
            });
        }
    }

    #[inline]
    pub(super) fn links(&self, node: usize, direction: Direction) -> &[Link<T>] {
        let first = &self.first_link[direction as usize];
        &self.links[direction as usize][first[node] as usize..first[node + 1] as usize]
    }
}
