//! Every figure of a sample from its definition, in exact arithmetic.

use num_rational::BigRational as Exact;
use num_traits::{One, ToPrimitive, Zero};

use crate::sample::{Arc, Sample};

fn whole(number: u64) -> Exact {
    Exact::from_integer(number.into())
}

struct Oracle<'a> {
    sample: &'a Sample,
    probabilities: Vec<Exact>,
}

impl Oracle<'_> {
    /// Solves x = amounts + Q x by Gauss-Jordan elimination. A walk ends on an arc that `stops`.
    fn totals(
        &self,
        amount: impl Fn(usize, &Arc) -> Exact,
        stops: impl Fn(usize, &Arc) -> bool,
    ) -> Vec<Exact> {
        let size = self.sample.states;
        let mut rows: Vec<Vec<Exact>> =
            (0..size).map(|i| (0..=size).map(|j| whole((i == j).into())).collect()).collect();
        for (id, (arc, p)) in self.sample.arcs.iter().zip(&self.probabilities).enumerate() {
            rows[arc.from][size] += p * amount(id, arc);
            if !stops(id, arc) {
                rows[arc.from][arc.to] -= p;
            }
        }
        for column in 0..size {
            let pivot: Vec<Exact> =
                rows[column].iter().map(|x| x / &rows[column][column]).collect();
            for row in rows.iter_mut().filter(|row| !row[column].is_zero()) {
                let factor = row[column].clone();
                row.iter_mut().zip(&pivot).for_each(|(x, y)| *x -= &factor * y);
            }
            rows[column] = pivot;
        }
        rows.into_iter().map(|row| row[size].clone()).collect()
    }

    fn moments(&self, amount: impl Fn(usize, &Arc) -> Exact) -> (Exact, Exact) {
        let means = self.totals(&amount, |_, _| false);
        let squares = self.totals(
            |id, arc| amount(id, arc) * (amount(id, arc) + whole(2) * &means[arc.to]),
            |_, _| false,
        );
        (means[0].clone(), &squares[0] - &means[0] * &means[0])
    }

    fn chance(&self, is_member: impl Fn(usize, &Arc) -> bool) -> Exact {
        self.totals(|id, arc| whole(is_member(id, arc).into()), &is_member).swap_remove(0)
    }

    fn length(&self) -> Exact {
        self.totals(|_, _| Exact::one(), |_, _| false).swap_remove(0)
    }

    /// By a difference so small that it is the derivative to some 60 digits.
    fn sensitivity(&self, id: usize) -> Exact {
        let is_other = |other: &usize| {
            *other != id && self.sample.arcs[*other].from == self.sample.arcs[id].from
        };
        let others: Vec<usize> = (0..self.probabilities.len()).filter(is_other).collect();
        let (rest, step) = (Exact::one() - &self.probabilities[id], whole(2).pow(-300));
        let mut probabilities = self.probabilities.clone();
        for &other in &others {
            let part = if rest.is_zero() {
                whole(others.len() as u64).recip()
            } else {
                &probabilities[other] / &rest
            };
            probabilities[other] -= &step * &part;
            probabilities[id] += &step * &part;
        }
        (Oracle { sample: self.sample, probabilities }.length() - self.length()) / step
    }
}

/// JSON pointers into an analysis, each with its value, or none for infinity.
pub fn figures(
    sample: &Sample,
    events: &[char],
    with_sensitivity: bool,
) -> Vec<(String, Option<f64>)> {
    let probabilities = sample
        .arcs
        .iter()
        .map(|arc| whole(arc.weight) / whole(sample.total_weight(arc.from)))
        .collect();
    let oracle = Oracle { sample, probabilities };
    let length = oracle.length();
    let mut all: Vec<(String, Option<Exact>)> = Vec::new();
    let mut put = |pointer: String, value: Exact| all.push((pointer, Some(value)));

    for (name, (mean, variance)) in [
        ("length", oracle.moments(|_, _| Exact::one())),
        ("cost", oracle.moments(|_, arc| whole(arc.cost) / whole(10))),
    ] {
        put(format!("/{name}/mean"), mean);
        put(format!("/{name}/variance"), variance);
    }
    let mut group = |pointer: String, is_member: &dyn Fn(usize, &Arc) -> bool| {
        let (mean, variance) = oracle.moments(|id, arc| whole(is_member(id, arc).into()));
        put(format!("{pointer}/occupancy"), &mean / &length);
        put(format!("{pointer}/visits/mean"), mean);
        put(format!("{pointer}/visits/variance"), variance);
        put(format!("{pointer}/occurs"), oracle.chance(is_member));
    };
    (0..sample.arcs.len()).for_each(|own| group(format!("/arcs/{own}"), &|id, _| id == own));
    events.iter().enumerate().for_each(|(place, &event)| {
        group(format!("/events/{place}"), &|_, arc| arc.event == event)
    });
    for id in (0..sample.arcs.len()).filter(|_| with_sensitivity) {
        put(format!("/sensitivity/{id}/length"), oracle.sensitivity(id));
    }
    for state in 0..sample.states {
        let enters = |_: usize, arc: &Arc| arc.to == state;
        let (entries, variance) = oracle.moments(|id, arc| whole(enters(id, arc).into()));
        let mean = entries + whole((state == 0).into());
        let (chance, until) = match state {
            0 => (Exact::one(), Exact::zero()),
            _ => (oracle.chance(enters), oracle.totals(|_, _| Exact::one(), enters).swap_remove(0)),
        };
        let per_chance = |value: Exact| (!chance.is_zero()).then(|| value / &chance);
        let values = [
            ("stationary", Some(&mean / (&length + Exact::one()))),
            ("visits/mean", Some(mean)),
            ("visits/variance", Some(variance)),
            ("first_passage/tests", per_chance(Exact::one())),
            ("first_passage/steps", per_chance(until)),
            ("occurs", Some(chance)),
        ];
        all.extend(values.map(|(key, value)| (format!("/states/{state}/{key}"), value)));
    }
    all.into_iter()
        .map(|(pointer, value)| (pointer, value.map(|value| value.to_f64().unwrap())))
        .collect()
}
