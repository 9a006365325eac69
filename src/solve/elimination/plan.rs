//! All that elimination can prepare from the shape of a chain alone.

use super::fronts::Fronts;
use super::ordering::EliminationTree;
use super::schedule::{Stage, stages};
use crate::solve::buckets::Buckets;
use crate::solve::components::Components;
use crate::solve::order::Order;
use crate::solve::{Arcs, Effort};

/// The numbers that one factorisation may hold at once: 4 GiB.
const MOST_NUMBERS: usize = 1 << 29;

// Rough seconds, measured on one core of a recent server.
const SECONDS_PER_MULTIPLY_ADD: f64 = 5e-11;
const SECONDS_PER_FRONT_ENTRY: f64 = 2e-9;
const SECONDS_PER_FACTOR_ENTRY: f64 = 1.5e-9;
const SECONDS_PER_ARC: f64 = 8e-9;

/// Where an arc goes in a front.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub arc: u32,
    pub row: u16,
    pub column: u16,
}

/// An arc, with the positions of its ends.
#[derive(Clone, Copy, Default)]
pub struct PlacedArc {
    pub arc: u32,
    pub tail: u32,
    pub head: u32,
}

/// The order of elimination, the fronts, and the maps that fill them.
pub struct Plan {
    pub(super) order: Order,
    pub(super) fronts: Fronts,
    pub(super) children: Buckets<u32>,
    /// For each item of the fronts' borders, its row in the parent front.
    rows_in_parent: Vec<u16>,
    /// By front.
    pub(super) entries: Buckets<Entry>,
    /// The arcs between components, by the component of the tail.
    pub(super) bridges: Buckets<PlacedArc>,
    /// The first front of each component, and then the number of fronts.
    pub(super) first_fronts: Vec<u32>,
    /// Where each front's factors start, and then their total length.
    pub(super) first_factors: Vec<usize>,
    pub(super) stages: Vec<Stage>,
    effort: Effort,
}

impl Plan {
    /// `None` if elimination would not fit in memory.
    pub fn new(arcs: Arcs, components: &Components) -> Option<Self> {
        let tree = EliminationTree::new(arcs, components)?;
        let fronts = Fronts::new(&tree, MOST_NUMBERS / 2)?;
        let order = tree.order;
        let count = fronts.len();

        let mut front_of = vec![0; arcs.states()];
        let (mut first_fronts, mut first_factors) = (vec![0], vec![0]);
        for front in 0..count {
            front_of[fronts.pivots(front)].fill(front as u32);
            let stored: usize = fronts.panels(front).map(|panel| panel.stored()).sum();
            first_factors.push(first_factors[front] + stored);
            if fronts.borders[front].is_empty() {
                first_fronts.push(front as u32 + 1);
            }
        }
        let parents = (0..count).filter_map(|front| {
            let &first = fronts.borders[front].first()?;
            Some((front_of[first as usize] as usize, front as u32))
        });
        let children = Buckets::group(count, parents);
        if first_factors[count] + working_numbers(&fronts, &children) > MOST_NUMBERS {
            return None;
        }

        // Arcs by front, and after the fronts the bridges by component.
        let keyed = arcs.links().map(|(arc, from, to)| {
            let (arc, tail, head) = (arc as u32, order.positions[from], order.positions[to]);
            let key = match components.joins(from, to) {
                true => front_of[tail.min(head) as usize] as usize,
                false => count + components.of_state[from] as usize,
            };
            (key, PlacedArc { arc, tail, head })
        });
        let placed = Buckets::group(count + components.count, keyed);
        let mut bridges = Buckets::new();
        (count..placed.len()).for_each(|key| bridges.push(placed[key].iter().copied()));
        let (entries, rows_in_parent) = scatter_maps(&fronts, &children, &placed, arcs.states());

        let seconds: Vec<f64> = (0..count).map(|front| seconds(&fronts, front)).collect();
        let linear = SECONDS_PER_ARC * arcs.size();
        let system = seconds.iter().sum::<f64>() + linear;
        let solve = SECONDS_PER_FACTOR_ENTRY * first_factors[count] as f64 + linear;
        let returns = Some(2.0 * (system + solve));
        Some(Self {
            stages: stages(&fronts, &children, &seconds),
            order,
            fronts,
            children,
            rows_in_parent,
            entries,
            bridges,
            first_fronts,
            first_factors,
            effort: Effort {
                system,
                solve,
                returns,
            },
        })
    }

    pub fn effort(&self) -> Effort {
        self.effort
    }

    /// The row in the parent front of each of a front's border states.
    pub(super) fn rows_in_parent(&self, front: usize) -> &[u16] {
        &self.rows_in_parent[self.fronts.borders.range(front)]
    }
}

/// The most numbers that a front and the waiting updates take together.
fn working_numbers(fronts: &Fronts, children: &Buckets<u32>) -> usize {
    let (mut waiting, mut most) = (0, 0);
    for front in 0..fronts.len() {
        most = most.max(waiting + fronts.size(front).pow(2));
        for &child in &children[front] {
            waiting -= fronts.update_len(child as usize);
        }
        waiting += fronts.update_len(front);
    }
    most
}

/// Turns the positions of arcs' ends and of children's borders into rows of fronts.
fn scatter_maps(
    fronts: &Fronts,
    children: &Buckets<u32>,
    placed: &Buckets<PlacedArc>,
    states: usize,
) -> (Buckets<Entry>, Vec<u16>) {
    let mut entries = Buckets::new();
    entries.items.reserve(placed.starts[fronts.len()]);
    let mut rows_in_parent = vec![0; fronts.borders.items.len()];
    let mut rows = vec![0; states];
    for front in 0..fronts.len() {
        let border = fronts.borders[front].iter().map(|&at| at as usize);
        for (row, position) in fronts.pivots(front).chain(border).enumerate() {
            rows[position] = row as u16;
        }
        entries.push(placed[front].iter().map(|link| Entry {
            arc: link.arc,
            row: rows[link.tail as usize],
            column: rows[link.head as usize],
        }));
        for &child in &children[front] {
            for item in fronts.borders.range(child as usize) {
                rows_in_parent[item] = rows[fronts.borders.items[item] as usize];
            }
        }
    }
    (entries, rows_in_parent)
}

/// The rough time to assemble and eliminate a front.
fn seconds(fronts: &Fronts, front: usize) -> f64 {
    let work = fronts
        .panels(front)
        .map(|panel| panel.width * panel.size().pow(2));
    SECONDS_PER_MULTIPLY_ADD * work.sum::<usize>() as f64
        + SECONDS_PER_FRONT_ENTRY * fronts.size(front).pow(2) as f64
}
