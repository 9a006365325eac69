//! Euler trails, by van Aardenne-Ehrenfest and de Bruijn's last-exit rule.
//!
//! Each node keeps for last its arc in a tree that leads to the end. Then a plain walk cannot get
//! stuck before all is used. It takes O(arcs + length), and no stack.

use crate::graph::{self, Groups};

#[derive(Clone, Copy)]
struct Exit {
    arc: u32,
    head: u32,
    uses: u64,
}

/// Visits the arcs of a trail from `start` to `end` that takes each arc as often as `uses` says.
///
/// The arcs of node `i` are `first_arc[i]..first_arc[i + 1]`. Those in use must be connected, and
/// as many must enter each node as leave it, but for one more out of `start` and into `end`.
pub(super) fn trail(
    first_arc: &[u32],
    heads: &[u32],
    uses: &[u64],
    (start, end): (u32, u32),
    mut visit: impl FnMut(u32),
) {
    let mut exits: Vec<Exit> =
        (0..).zip(heads).zip(uses).map(|((arc, &head), &uses)| Exit { arc, head, uses }).collect();
    for (node, arc) in last_exits(first_arc, heads, uses, end) {
        exits.swap(arc as usize, first_arc[node as usize + 1] as usize - 1);
    }
    let mut next_exit = first_arc.to_vec();
    let mut node = start as usize;
    for _ in 0..uses.iter().sum() {
        let next = &mut next_exit[node];
        while exits[*next as usize].uses == 0 {
            *next += 1;
        }
        let exit = &mut exits[*next as usize];
        exit.uses -= 1;
        *next += u32::from(exit.uses == 0);
        visit(exit.arc);
        node = exit.head as usize;
    }
}

/// For each node but the end, an arc in use that leads nearer to it.
fn last_exits(first_arc: &[u32], heads: &[u32], uses: &[u64], end: u32) -> Vec<(u32, u32)> {
    let nodes = first_arc.len() - 1;
    let tails = graph::tails(first_arc);
    let entering = Groups::new(nodes, heads.iter().copied());
    let mut is_joined = vec![false; nodes];
    is_joined[end as usize] = true;
    let mut tree = vec![(end, 0)];
    let mut done = 0;
    while let Some(&(node, _)) = tree.get(done) {
        for &arc in entering.of(node) {
            let tail = tails[arc as usize];
            if !is_joined[tail as usize] && uses[arc as usize] > 0 {
                is_joined[tail as usize] = true;
                tree.push((tail, arc));
            }
        }
        done += 1;
    }
    tree.split_off(1)
}
