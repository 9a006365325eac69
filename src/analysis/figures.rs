//! What an analysis finds. These types are also its JSON form.

use serde::Serialize;

/// A number that is right to about nine digits, or else unknown: infinite, not computed, or not
/// known to be right. In JSON an unknown one is `null`.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(transparent)]
pub struct Figure(f64);

impl Figure {
    pub(crate) const UNKNOWN: Self = Self(f64::NAN);

    /// The number, if it is known.
    pub fn get(self) -> Option<f64> {
        Some(self.0).filter(|value| value.is_finite())
    }
}

impl From<f64> for Figure {
    fn from(value: f64) -> Self {
        Self(value)
    }
}

impl From<Option<f64>> for Figure {
    fn from(value: Option<f64>) -> Self {
        value.map_or(Self::UNKNOWN, Self)
    }
}

/// What use of a model looks like. A list that was not asked for is `None`.
#[derive(Debug, Serialize)]
pub struct Analysis<'m> {
    /// The model's name.
    pub model: &'m str,
    /// The profile, if it is not the default one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<&'m str>,
    /// Whether the figures were solved for, and not simulated.
    pub exact: bool,
    /// How large the model is.
    pub size: Size,
    /// The steps in a test.
    pub length: Moments,
    /// The cost of a test.
    pub cost: Moments,
    /// How unpredictable use is.
    pub entropy: Entropy,
    /// In the model's order, sinks included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub states: Option<Vec<StateFigures<'m>>>,
    /// In the model's order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arcs: Option<Vec<ArcFigures<'m>>>,
    /// In the order of their first use in the model's file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub events: Option<Vec<EventFigures<'m>>>,
    /// For each arc, in the model's order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sensitivity: Option<Vec<Sensitivity<'m>>>,
}

/// How many of each a model has, with its submodels flattened.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Size {
    /// Sinks included.
    pub states: usize,
    /// Reachable or not.
    pub arcs: usize,
    /// Distinct names.
    pub events: usize,
}

/// Of some amount that adds up over one test.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Moments {
    /// Its expected value.
    pub mean: f64,
    /// Its variance.
    pub variance: Figure,
}

/// In bits.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Entropy {
    /// Of one step, counting the return from sink to source.
    pub source: f64,
    /// Of a whole test.
    pub trajectory: f64,
}

/// The use of one state.
#[derive(Clone, Debug, Serialize)]
pub struct StateFigures<'m> {
    /// Its name.
    pub name: &'m str,
    /// Its share of all visits to states.
    pub stationary: f64,
    /// The visits to it in one test.
    pub visits: Moments,
    /// The chance that a test holds it.
    pub occurs: Figure,
    /// The wait until it first occurs.
    pub first_passage: FirstPassage,
}

/// The mean wait for a state, with one test run after another.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct FirstPassage {
    /// In tests, the one that holds it included.
    pub tests: Figure,
    /// In steps.
    pub steps: Figure,
}

/// An arc, by its names.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct NamedArc<'m> {
    /// The state that it leaves.
    pub from: &'m str,
    /// Its event.
    pub event: &'m str,
    /// The state that it enters.
    pub to: &'m str,
    /// Its probability.
    pub probability: f64,
}

/// How much an arc or an event is used.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Usage {
    /// Its share of all steps.
    pub occupancy: f64,
    /// How often one test takes it.
    pub visits: Moments,
    /// The chance that a test holds it.
    pub occurs: Figure,
}

/// The use of one arc.
#[derive(Clone, Debug, Serialize)]
pub struct ArcFigures<'m> {
    /// Which it is.
    #[serde(flatten)]
    pub arc: NamedArc<'m>,
    /// Its cost.
    pub cost: f64,
    /// Its use.
    #[serde(flatten)]
    pub usage: Usage,
    /// Whether a random test can take it. Its figures may be too small for a float all the same.
    #[serde(skip)]
    pub is_possible: bool,
}

impl Usage {
    /// The chance that a test holds it or, where that was left out, a bound above it.
    pub fn chance_at_most(&self) -> f64 {
        self.occurs.get().unwrap_or(self.visits.mean.min(1.0))
    }

    /// How many random tests give this chance that one holds it, going by [`Self::chance_at_most`].
    pub fn tests_for(&self, confidence: f64) -> f64 {
        ((-confidence).ln_1p() / (-self.chance_at_most()).ln_1p()).abs().ceil().max(1.0)
    }
}

/// The use of all arcs with one event.
#[derive(Clone, Debug, Serialize)]
pub struct EventFigures<'m> {
    /// Its name.
    pub name: &'m str,
    /// Its use.
    #[serde(flatten)]
    pub usage: Usage,
}

/// How much one probability matters.
#[derive(Clone, Debug, Serialize)]
pub struct Sensitivity<'m> {
    /// Whose it is.
    #[serde(flatten)]
    pub arc: NamedArc<'m>,
    /// The derivative of the mean length by it, with the other arcs of its state rescaled.
    pub length: Figure,
    /// The derivative by the logarithm of its weight: 100 times the effect of 1% more weight.
    pub length_by_weight: Figure,
}
