use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{Network, cheapest_flow, largest_cost};

/// Tail, head and cost.
type Arc = (usize, usize, u128);

/// The arcs in order of tail, each with its flow, which is checked to meet the supplies.
fn solve(mut arcs: Vec<Arc>, supplies: &[i64]) -> Vec<(Arc, u64)> {
    arcs.sort_by_key(|arc| arc.0);
    let first_arc: Vec<_> =
        (0..=supplies.len()).map(|node| arcs.partition_point(|arc| arc.0 < node) as u32).collect();
    let flows = cheapest_flow(&Network {
        first_arc: &first_arc,
        heads: &arcs.iter().map(|arc| arc.1 as u32).collect::<Vec<_>>(),
        costs: &arcs.iter().map(|arc| arc.2).collect::<Vec<_>>(),
        supplies,
    });
    assert_eq!(flows.len(), arcs.len());
    let mut sent = vec![0; supplies.len()];
    for (&(tail, head, _), &flow) in arcs.iter().zip(&flows) {
        sent[tail] += i128::from(flow);
        sent[head] -= i128::from(flow);
    }
    assert!(sent.into_iter().eq(supplies.iter().map(|&supply| i128::from(supply))));
    arcs.into_iter().zip(flows).collect()
}

/// A flow is cheapest if and only if Bellman-Ford finds no negative residual cycle.
fn assert_cheapest(arcs: Vec<Arc>, supplies: &[i64]) {
    let mut residual = Vec::new();
    for ((tail, head, cost), flow) in solve(arcs, supplies) {
        residual.push((tail, head, cost as i128));
        if flow > 0 {
            residual.push((head, tail, -(cost as i128)));
        }
    }
    let mut distances = vec![0; supplies.len()];
    for _ in 0..=supplies.len() {
        let before = distances.clone();
        for &(from, to, cost) in &residual {
            distances[to] = distances[to].min(before[from] + cost);
        }
        if distances == before {
            return;
        }
    }
    panic!("a residual cycle is negative");
}

/// A ring with chords, loops and parallel arcs, then up to two nodes with no arcs.
fn check_random_networks(count: u64, most_nodes: usize, cost: impl Fn(&mut Pcg64, usize) -> u128) {
    for seed in 0..count {
        let rng = &mut Pcg64::seed_from_u64(seed);
        let ring = rng.random_range(1..=most_nodes);
        let nodes = ring + rng.random_range(0..3);
        let span = rng.random_range(1..=ring);
        let mut arcs: Vec<_> =
            (0..ring).map(|tail| (tail, (tail + 1) % ring, cost(rng, nodes))).collect();
        for _ in 0..rng.random_range(0..4 * ring) {
            let tail = rng.random_range(0..ring);
            let head = (tail + ring - span / 2 + rng.random_range(0..span)) % ring;
            arcs.push((tail, head, cost(rng, nodes)));
        }
        let mut supplies = vec![0; nodes];
        let most_supply = [1, 5, 1 << 28][rng.random_range(0..3)];
        let senders = rng.random_range(1..=ring);
        for _ in 0..rng.random_range(0..2 * ring) {
            let amount = rng.random_range(1..=most_supply);
            supplies[rng.random_range(0..senders)] += amount;
            supplies[rng.random_range(0..ring)] -= amount;
        }
        assert_cheapest(arcs, &supplies);
    }
}

#[test]
fn an_empty_network_has_no_flow() {
    assert!(solve(Vec::new(), &[]).is_empty());
    assert!(solve(Vec::new(), &[0, 0]).is_empty());
}

#[test]
fn flow_takes_a_longer_path_that_costs_less() {
    let arcs = vec![(0, 2, 5), (0, 1, 2), (1, 2, 2), (2, 0, 0)];
    let flows: Vec<_> = solve(arcs, &[3, 0, -3]).iter().map(|arc| arc.1).collect();
    assert_eq!(flows, [0, 3, 3, 0]);
}

#[test]
fn flows_are_cheapest_with_zero_and_small_costs() {
    for most in [0, 1, 2, 20] {
        check_random_networks(500, 40, |rng, _| rng.random_range(0..=most));
    }
}

#[test]
fn flows_are_cheapest_with_costs_of_every_magnitude() {
    check_random_networks(500, 40, |rng, nodes| {
        rng.random_range(0..=largest_cost(nodes)) >> rng.random_range(0..128)
    });
}

#[test]
fn flows_are_cheapest_with_costs_at_the_limit_of_each_integer_type() {
    for unused_bits in [0, 64, 96] {
        check_random_networks(500, 20, |rng, nodes| {
            let largest = largest_cost(nodes) >> unused_bits;
            [0, largest, largest - rng.random_range(0..9)][rng.random_range(0..3)]
        });
    }
}

#[test]
fn flows_are_cheapest_on_larger_networks() {
    for most in [9, 1 << 30, 1 << 70] {
        check_random_networks(20, 600, |rng, _| rng.random_range(1..=most));
    }
}

#[test]
fn a_deep_path_carries_a_unit_to_each_node() {
    let nodes = 200_000;
    let arcs = (0..nodes).map(|tail| (tail, (tail + 1) % nodes, 2)).collect();
    let mut supplies = vec![-1; nodes];
    supplies[0] += nodes as i64;
    for ((tail, ..), flow) in solve(arcs, &supplies) {
        assert_eq!(flow as usize, nodes - 1 - tail);
    }
}

#[test]
fn a_few_large_senders_share_out_a_lattice() {
    let side = 30;
    for (seed, most) in [(0, 1), (1, 9), (2, 1 << 70)] {
        for sign in [1, -1] {
            let rng = &mut Pcg64::seed_from_u64(seed);
            let senders: [usize; 5] = std::array::from_fn(|_| rng.random_range(0..side * side));
            let mut supplies = vec![-sign; side * side];
            let mut arcs = Vec::new();
            for node in 0..side * side {
                supplies[senders[rng.random_range(0..senders.len())]] += sign;
                for neighbour in [node + 1, node + side].map(|next| next % (side * side)) {
                    arcs.push((node, neighbour, rng.random_range(1..=most)));
                    arcs.push((neighbour, node, rng.random_range(1..=most)));
                }
            }
            assert_cheapest(arcs, &supplies);
        }
    }
}

#[test]
#[should_panic(expected = "strongly connected")]
fn a_supply_with_no_way_out_is_refused() {
    solve(vec![(1, 0, 1)], &[1, -1]);
}
