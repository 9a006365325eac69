//! The order of elimination, and its elimination tree.

use feral_amd::{AmdOptions, CscPattern, amd_order_opts};

use crate::solve::Arcs;
use crate::solve::buckets::Buckets;
use crate::solve::components::Components;
use crate::solve::order::Order;

/// The parent of a root.
pub const NO_PARENT: u32 = u32::MAX;

/// A state with more neighbours than this times the root of the number of states goes last.
/// Minimum degree would scan its long list at nearly every step.
const HUB_FACTOR: f64 = 1.0;
/// A hub also has this many times the mean number of neighbours.
const HUB_CONTRAST: f64 = 10.0;

/// An order in which every subtree is contiguous, and the components follow their numbers.
pub struct EliminationTree {
    pub order: Order,
    /// By position, the position of the parent.
    pub parents: Vec<u32>,
    /// By state, the states of its component that an arc joins it to, either way.
    pub neighbours: Buckets<i32>,
}

impl EliminationTree {
    /// Orders by approximate minimum degree (Amestoy, Davis and Duff), in near-linear time
    /// unless the fill is heavy. `None` if the chain overflows that method's 32-bit indices.
    pub fn new(arcs: Arcs, components: &Components) -> Option<Self> {
        let neighbours = neighbours(arcs, components);
        let by_degree = minimum_degree(&neighbours)?;
        let parents = parents(&neighbours, &by_degree);
        let places = postorder(&parents, &by_degree, components);

        let mut states = vec![0; places.len()];
        let mut placed_parents = vec![NO_PARENT; places.len()];
        for (position, &place) in places.iter().enumerate() {
            states[place as usize] = by_degree.states[position];
            if parents[position] != NO_PARENT {
                placed_parents[place as usize] = places[parents[position] as usize];
            }
        }
        Some(Self { order: Order::new(states), parents: placed_parents, neighbours })
    }
}

/// Sorted lists without repeats.
fn neighbours(arcs: Arcs, components: &Components) -> Buckets<i32> {
    let states = arcs.states();
    let inner = arcs.links().filter(|&(_, tail, head)| components.joins(tail, head));
    let both_ways = inner.flat_map(|(_, tail, head)| [(tail, head as i32), (head, tail as i32)]);
    let unsorted = Buckets::group(states, both_ways);
    // Transposing a symmetric pattern sorts it.
    let transposed = (0..states).flat_map(|state| {
        let others = unsorted[state].iter();
        others.map(move |&other| (other as usize, state as i32))
    });
    let sorted = Buckets::group(states, transposed);
    let mut distinct = unsorted;
    distinct.items.clear();
    distinct.starts.truncate(1);
    for state in 0..states {
        distinct.push(sorted[state].chunk_by(i32::eq).map(|run| run[0]));
    }
    distinct
}

fn minimum_degree(neighbours: &Buckets<i32>) -> Option<Order> {
    let states = neighbours.len();
    if neighbours.items.is_empty() {
        return Some(Order::new((0..states as u32).collect()));
    }
    i32::try_from(neighbours.items.len()).ok()?;
    let starts: Vec<i32> = neighbours.starts.iter().map(|&at| at as i32).collect();
    let pattern = CscPattern::new(states, &starts, &neighbours.items)?;
    let mean_degree = neighbours.items.len() as f64 / states as f64;
    let options = AmdOptions {
        dense_alpha: HUB_FACTOR.max(HUB_CONTRAST * mean_degree / (states as f64).sqrt()),
        ..AmdOptions::default()
    };
    let (order, _) = amd_order_opts(&pattern, &options).ok()?;
    Some(Order::new(order.into_iter().map(|at| at as u32).collect()))
}

/// Liu's algorithm with path compression, in O(arcs log states).
fn parents(neighbours: &Buckets<i32>, order: &Order) -> Vec<u32> {
    let mut parents = vec![NO_PARENT; neighbours.len()];
    let mut ancestors = parents.clone();
    for (position, &state) in (0..).zip(&order.states) {
        for &other in &neighbours[state as usize] {
            let mut node = order.positions[other as usize];
            while node < position {
                let next = std::mem::replace(&mut ancestors[node as usize], position);
                if next == NO_PARENT {
                    parents[node as usize] = position;
                }
                node = next;
            }
        }
    }
    parents
}

/// The place of each node in a postorder that keeps the order of siblings.
fn postorder(parents: &[u32], order: &Order, components: &Components) -> Vec<u32> {
    let component = |node: usize| components.of_state[order.states[node] as usize] as usize;
    let mut sizes = vec![1; parents.len()];
    let mut component_ends = vec![0; components.count];
    for (node, &parent) in parents.iter().enumerate() {
        match parent {
            NO_PARENT => component_ends[component(node)] = sizes[node],
            _ => sizes[parent as usize] += sizes[node],
        }
    }
    for index in 1..components.count {
        component_ends[index] += component_ends[index - 1];
    }
    // Each subtree takes the last places that its parent has left.
    let mut places = vec![0; parents.len()];
    let mut free_ends = vec![0; parents.len()];
    for (node, &parent) in parents.iter().enumerate().rev() {
        let end = match parent {
            NO_PARENT => &mut component_ends[component(node)],
            _ => &mut free_ends[parent as usize],
        };
        places[node] = *end - 1;
        *end -= sizes[node];
        free_ends[node] = places[node];
    }
    places
}
