//! Exact minimum-cost flow on a network without capacities (the transshipment problem).
//!
//! `primal_dual` describes the method. It alternates `dijkstra`, which moves the potentials, with
//! `leaves` and `push_relabel`, which move the flow.

mod adjacency;
mod dijkstra;
mod dual;
mod leaves;
mod primal_dual;
mod pseudoflow;
mod push_relabel;
mod radix_heap;
mod residual;
mod sieve;
#[cfg(test)]
mod tests;

use num_traits::{PrimInt, WrappingAdd, WrappingSub};

/// A directed graph with a cost on each arc and a supply at each node.
#[derive(Clone, Copy, Debug)]
pub struct Network<'a> {
    /// The arcs of node `i` are `first_arc[i]..first_arc[i + 1]`.
    pub first_arc: &'a [u32],
    /// The node that each arc leads to. Self-loops and parallel arcs are allowed.
    pub heads: &'a [u32],
    /// The cost of a unit of flow on each arc, from 0 to [`largest_cost`].
    pub costs: &'a [u128],
    /// Out-flow less in-flow at each node. They add up to 0.
    pub supplies: &'a [i64],
}

/// The largest cost that [`cheapest_flow`] takes on a network of so many nodes.
pub fn largest_cost(nodes: usize) -> u128 {
    largest_cost_in::<u128>(nodes)
}

/// The flow on each arc that meets the supplies at the least total cost.
///
/// The network must be strongly connected, apart from nodes with no arcs and no supply. Amounts
/// are held in an `i64` and some in passing exceed the total supply, so keep that under 2^40.
///
/// The same network always gives the same flow. Some of it may go round a cycle that costs nothing.
///
/// # Panics
///
/// If a cost is above [`largest_cost`], or no flow meets the supplies.
pub fn cheapest_flow(network: &Network<'_>) -> Vec<u64> {
    let nodes = network.supplies.len();
    let dearest = network.costs.iter().copied().max().unwrap_or(0);
    assert!(dearest <= largest_cost(nodes), "a cost is too large");
    assert_eq!(network.supplies.iter().sum::<i64>(), 0, "unequal supply and demand");
    if dearest <= largest_cost_in::<u32>(nodes) {
        primal_dual::solve::<u32>(network)
    } else if dearest <= largest_cost_in::<u64>(nodes) {
        primal_dual::solve::<u64>(network)
    } else {
        primal_dual::solve::<u128>(network)
    }
}

/// An unsigned integer type for costs, potentials and distances.
trait Cost: PrimInt + WrappingAdd + WrappingSub + Default + Into<u128> {}

impl<C: PrimInt + WrappingAdd + WrappingSub + Default + Into<u128>> Cost for C {}

/// A reduced distance is the cost of a path plus a difference of potentials, and neither is more
/// than `nodes` times the largest cost.
fn largest_cost_in<C: Cost>(nodes: usize) -> u128 {
    C::max_value().into() / (2 * nodes as u128 + 2)
}
