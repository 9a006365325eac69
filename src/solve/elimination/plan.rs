//! All that elimination can prepare from the shape of a chain alone.

use super::cost::{PER_ARC, Shape};
use super::fronts::Fronts;
use super::ordering::EliminationTree;
use super::schedule::{Stage, stages};
use super::screening::is_hopeless;
use crate::solve::buckets::Buckets;
use crate::solve::components::Components;
use crate::solve::order::Order;
use crate::solve::{Arcs, Effort};

/// The numbers that one factorisation may hold at once: 4 GiB.
const MOST_NUMBERS: usize = 1 << 29;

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
        if is_hopeless(arcs, components, |arcs, components| fronts(arcs, components).is_some()) {
            return None;
        }
        let (fronts, order) = fronts(arcs, components)?;
        let count = fronts.len();

        let front_of = fronts.front_of_each_pivot();
        let (mut first_fronts, mut first_factors) = (vec![0], vec![0]);
        for front in 0..count {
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
        let numbers = first_factors[count] + working_numbers(&fronts, &children);
        if numbers > MOST_NUMBERS {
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

        let shapes = (0..count).map(|front| fronts.shape(front));
        let seconds: Vec<f64> = shapes.clone().map(Shape::factorising).collect();
        let system = seconds.iter().sum::<f64>() + PER_ARC * arcs.size();
        let solve = shapes.map(Shape::solving).sum::<f64>() + PER_ARC * arcs.size();
        let returns = Some(2.0 * (system + solve));
        // The inverse has as many entries as the factors.
        let bytes = (size_of::<f64>() * (numbers + first_factors[count])) as f64;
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
            effort: Effort { system, solve, returns, bytes },
        })
    }

    pub fn effort(&self) -> Effort {
        self.effort
    }

    /// The most panels on a way from a leaf to a root.
    pub(super) fn depth(&self) -> usize {
        let mut depths = Vec::with_capacity(self.fronts.len());
        for front in 0..self.fronts.len() {
            let below = self.children[front].iter().map(|&at| depths[at as usize]);
            depths.push(below.max().unwrap_or(0) + self.fronts.panels(front).count());
        }
        depths.into_iter().max().unwrap_or(0)
    }

    pub(super) fn is_worth_threads(&self) -> bool {
        self.stages.len() > 1
    }

    /// The row in the parent front of each of a front's border states.
    pub(super) fn rows_in_parent(&self, front: usize) -> &[u16] {
        &self.rows_in_parent[self.fronts.borders.range(front)]
    }
}

fn fronts(arcs: Arcs, components: &Components) -> Option<(Fronts, Order)> {
    Fronts::new(&EliminationTree::new(arcs, components)?, MOST_NUMBERS / 4)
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
