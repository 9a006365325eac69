//! Searches and groupings on graphs whose nodes are numbered from 0. Nothing here recurses.

/// The items `0..n`, grouped by a small key: for instance, arcs by the state that they enter.
#[derive(Debug)]
pub(crate) struct Groups {
    /// Group `k` is `items[first[k]..first[k + 1]]`, in rising order.
    pub first: Vec<u32>,
    pub items: Vec<u32>,
}

impl Groups {
    /// A counting sort of the items by their `keys`, which are all below `groups`.
    pub fn new(groups: usize, keys: impl Iterator<Item = u32> + Clone) -> Self {
        let mut first = vec![0_u32; groups + 2];
        keys.clone().for_each(|key| first[key as usize + 2] += 1);
        for key in 2..first.len() {
            first[key] += first[key - 1];
        }
        let mut items = vec![0; first[groups + 1] as usize];
        for (item, key) in keys.enumerate() {
            let next = &mut first[key as usize + 1];
            items[*next as usize] = item as u32;
            *next += 1;
        }
        first.pop();
        Self { first, items }
    }

    pub fn of(&self, key: u32) -> &[u32] {
        &self.items[self.first[key as usize] as usize..self.first[key as usize + 1] as usize]
    }
}

/// The node that each arc leaves, if those of node `i` are `first_arc[i]..first_arc[i + 1]`.
pub(crate) fn tails(first_arc: &[u32]) -> Vec<u32> {
    let mut tails = Vec::with_capacity(first_arc.last().map_or(0, |&arcs| arcs as usize));
    (0..).zip(&first_arc[1..]).for_each(|(node, &end)| tails.resize(end as usize, node));
    tails
}

/// Marks what `starts` lead to without passing a marked node, and returns it, nearest first.
pub(crate) fn flood<I: Iterator<Item = u32>>(
    marked: &mut [bool],
    starts: impl IntoIterator<Item = u32>,
    next: impl Fn(u32) -> I,
) -> Vec<u32> {
    let mut is_new = |node: &u32| !std::mem::replace(&mut marked[*node as usize], true);
    let mut found: Vec<u32> = starts.into_iter().filter(&mut is_new).collect();
    let mut done = 0;
    while let Some(&node) = found.get(done) {
        found.extend(next(node).filter(&mut is_new));
        done += 1;
    }
    found
}

/// Which of `nodes` nodes `start` leads to.
pub(crate) fn reachable<I: Iterator<Item = u32>>(
    nodes: usize,
    start: u32,
    next: impl Fn(u32) -> I,
) -> Vec<bool> {
    let mut marked = vec![false; nodes];
    flood(&mut marked, [start], next);
    marked
}

/// Splits the unmarked nodes into as few floods as possible. Each starts with a node that no
/// other flood leads to.
pub(crate) fn fewest_floods<I: Iterator<Item = u32>>(
    marked: &[bool],
    next: impl Fn(u32) -> I,
) -> Vec<Vec<u32>> {
    let floods = |starts: &mut dyn Iterator<Item = u32>| -> Vec<Vec<u32>> {
        let mut marked = marked.to_vec();
        let floods = starts.map(|start| flood(&mut marked, [start], &next));
        floods.filter(|found| !found.is_empty()).collect()
    };
    // A later start can lead to an earlier one, but not the other way round.
    let candidates = floods(&mut (0..marked.len() as u32));
    let mut fewest = floods(&mut candidates.iter().rev().map(|found| found[0]));
    fewest.reverse();
    fewest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_keep_their_items_in_order() {
        let groups = Groups::new(4, [2, 0, 2, 3].into_iter());
        let all: Vec<_> = (0..4).map(|key| groups.of(key).to_vec()).collect();
        assert_eq!(all, [vec![1], vec![], vec![0, 2], vec![3]]);
    }

    #[test]
    fn a_flood_that_another_leads_to_is_merged_into_it() {
        let next: [&[u32]; 5] = [&[], &[0], &[1, 4], &[], &[]];
        let marked = [false, false, false, false, true];
        let floods = fewest_floods(&marked, |node| next[node as usize].iter().copied());
        assert_eq!(floods, [vec![2, 1, 0], vec![3]]);
    }
}
