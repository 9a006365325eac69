//! The primal-dual method of Ford and Fulkerson.

use super::graph::{Arc, Direction, Graph};
use super::max_flow::{MaxFlow, Pseudoflow};
use super::radix_heap::RadixHeap;
use super::{Cost, Network};

pub(super) fn solve<C: Cost + Default>(network: &Network<'_>) -> Vec<u64> {
    let nodes = network.supplies.len();
    let mut arcs = Vec::with_capacity(network.heads.len());
    for (tail, range) in (0..).zip(network.first_arc.windows(2)) {
        arcs.extend((range[0] as usize..range[1] as usize).map(|arc| Arc {
            tail,
            head: network.heads[arc],
            value: C::from(network.costs[arc]).expect("the type was chosen to fit"),
        }));
    }
    let mut graph = Graph::new();
    graph.rebuild(nodes, arcs.iter().copied());
    let mut flow = Pseudoflow {
        open: Graph::new(),
        flows: vec![0; arcs.len()],
        excesses: network.supplies.to_vec(),
    };
    flow.open.rebuild(nodes, std::iter::empty());
    let mut potentials = vec![C::zero(); nodes];
    let mut distances = potentials.clone();
    let mut heap = RadixHeap::new();
    let mut max_flow = MaxFlow::default();
    let mut open = Vec::new();
    let mut direction = Direction::Forward;
    while flow.excesses.iter().any(|&excess| excess != 0) {
        heap.clear();
        distances.fill(C::max_value());
        let mut targets = 0;
        for (node, &excess) in flow.excesses.iter().enumerate() {
            if excess * direction.sign() > 0 {
                distances[node] = C::zero();
                heap.push(C::zero(), node as u32);
            } else if excess != 0 {
                targets += 1;
            }
        }
        assert!(targets > 0, "the supplies do not add up to 0");
        let mut radius = C::zero();
        while targets > 0 {
            let (distance, node) = heap.pop().expect("the network is strongly connected");
            let node = node as usize;
            if distance > distances[node] {
                continue;
            }
            radius = distance;
            targets -= usize::from(flow.excesses[node] * direction.sign() < 0);
            let mut reach = |to: u32, distance: C| {
                if distance < distances[to as usize] {
                    distances[to as usize] = distance;
                    heap.push(distance, to);
                }
            };
            for link in flow.open.links(node, direction.opposite()) {
                if flow.flows[link.value as usize] > 0 {
                    reach(link.to, distance);
                }
            }
            for link in graph.links(node, direction) {
                let slack = link.value.wrapping_add(&potentials[node]);
                reach(
                    link.to,
                    distance + slack.wrapping_sub(&potentials[link.to as usize]),
                );
            }
        }
        for (potential, &distance) in potentials.iter_mut().zip(&distances) {
            *potential = potential.wrapping_add(&distance.min(radius));
            if direction == Direction::Backward {
                *potential = C::zero().wrapping_sub(potential);
            }
        }
        open.clear();
        for (value, arc) in (0..).zip(&arcs) {
            let Arc {
                tail,
                head,
                value: cost,
            } = *arc;
            if cost.wrapping_add(&potentials[tail as usize]) == potentials[head as usize] {
                open.push(Arc { tail, head, value });
            }
        }
        flow.open.rebuild(nodes, open.iter().copied());
        direction = direction.opposite();
        max_flow.run(&mut flow, direction);
        if direction == Direction::Backward {
            for potential in &mut potentials {
                *potential = C::zero().wrapping_sub(potential);
            }
        }
    }
    flow.flows.into_iter().map(i64::cast_unsigned).collect()
}
