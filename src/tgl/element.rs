//! The elements of a script.

use super::count::Count;

/// Something that yields a sequence of tests each time that it is evaluated.
#[derive(Debug)]
pub(crate) enum Element {
    GenTest {
        request: usize,
        count: Count,
    },
    /// A `Record`, or a `Test` written by hand.
    Saved {
        saved: usize,
    },
    Repeat {
        count: Count,
        children: Vec<Element>,
    },
    Random {
        chances: Vec<f64>,
        children: Vec<Element>,
    },
    Shuffle {
        children: Vec<Element>,
    },
    Mix(Mix),
}

/// An element that makes one test of all its children's.
#[derive(Debug)]
pub(crate) struct Mix {
    pub kind: Kind,
    pub children: Vec<Element>,
    /// Its own, among the script's scopes.
    pub scope: usize,
    /// Whether a trajectory that waits in vain to receive ends where it stands.
    pub ends_stranded: bool,
    pub line: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Tangle { channels: Count },
    Compose,
    Closure { arrival: f64 },
    Sequence,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tangle { .. } => "Tangle",
            Self::Compose => "Compose",
            Self::Closure { .. } => "Closure",
            Self::Sequence => "Sequence",
        }
    }
}

impl Element {
    pub fn children(&self) -> &[Self] {
        match self {
            Self::GenTest { .. } | Self::Saved { .. } => &[],
            Self::Repeat { children, .. }
            | Self::Random { children, .. }
            | Self::Shuffle { children }
            | Self::Mix(Mix { children, .. }) => children,
        }
    }

    /// Each child, with the mean number of its evaluations in one of this element.
    pub fn evaluations(&self) -> impl Iterator<Item = (&Self, f64)> {
        let times = move |child: usize| match self {
            Self::Repeat { count, .. } => count.mean(),
            Self::Random { chances, .. } => chances[child],
            _ => 1.0,
        };
        self.children().iter().enumerate().map(move |(place, child)| (child, times(place)))
    }

    /// The chance that an evaluation yields any test.
    pub fn chance_of_tests(&self) -> f64 {
        // The logarithm of the chance that no child yields one.
        let none = || self.children().iter().map(|child| (-child.chance_of_tests()).ln_1p()).sum();
        match self {
            Self::GenTest { count, .. } => count.chance_above(0),
            Self::Saved { .. } => 1.0,
            Self::Repeat { count, .. } => count.chance_of_any(none()),
            Self::Random { .. } => {
                let chances =
                    self.evaluations().map(|(child, times)| times * child.chance_of_tests());
                chances.sum::<f64>().min(1.0)
            }
            Self::Shuffle { .. } | Self::Mix(_) => Count::exactly(1).chance_of_any(none()),
        }
    }

    /// Whether it, or an element in it, draws random numbers of its own.
    pub fn draws(&self) -> bool {
        let itself = match self {
            Self::GenTest { count, .. } | Self::Repeat { count, .. } => count.least < count.most,
            Self::Saved { .. } | Self::Mix(Mix { kind: Kind::Sequence, .. }) => false,
            Self::Random { .. } | Self::Shuffle { .. } | Self::Mix(_) => true,
        };
        itself || self.children().iter().any(Self::draws)
    }
}
