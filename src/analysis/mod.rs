//! Usage statistics: how long a test is, where use goes, and what is seldom reached.
//!
//! Every figure is right to about 1e-9 of itself, or is left unknown. Where a formula would
//! subtract its digits away, another route is taken.

mod figures;
mod milestones;
mod occurrence;
mod passage;
mod rounding;
mod sensitivity;
mod tables;
mod totals;
mod transient;

pub use figures::{
    Analysis, ArcFigures, Entropy, EventFigures, Figure, FirstPassage, Moments, NamedArc,
    Sensitivity, Size, StateFigures, Usage,
};
use milestones::Milestones;
use totals::Totals;
use transient::Transient;

use crate::chain::Chain;
pub use crate::solve::Unsolved;
use crate::solve::{Need, Solution, Solver, System};

/// Predicted seconds of one core, past which a kind of figure is left out by default.
const PATIENCE: f64 = 60.0;
/// Predicted seconds that may by default go into figures that have lost their digits.
const MENDING_PATIENCE: f64 = 2.0;
/// The memory that details may take by default.
const AFFORDABLE_BYTES: f64 = 2e9;
/// Predicted seconds of work that pay for starting threads.
const WORTH_THREADS: f64 = 1e-3;

/// What to work out. The summary always is.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// The table of states.
    pub states: bool,
    /// The table of arcs.
    pub arcs: bool,
    /// The table of events.
    pub events: bool,
    /// The table of sensitivities.
    pub sensitivity: bool,
    /// How much of the tables.
    pub depth: Depth,
    /// Whether the variances of visits are worth solves of their own.
    pub variances: bool,
    /// How many events, the most used first, need more than their means.
    pub detailed_events: usize,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            states: true,
            arcs: true,
            events: true,
            sensitivity: false,
            depth: Depth::Affordable,
            variances: true,
            detailed_events: usize::MAX,
        }
    }
}

/// Whether to work out the *details*, which take more than a few solves: the variances of visits,
/// the chances of occurring and the first passages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// No details.
    Means,
    /// Those that do not take minutes.
    Affordable,
    /// All, however long they take.
    Full,
}

/// Details that [`Depth::Affordable`] leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Omission {
    /// Those of states and arcs, which would take minutes, or gigabytes.
    SlowStates,
    /// Those of states and arcs, which would not fit in memory.
    HugeStates,
    /// Those of events with several arcs, which would take minutes.
    SlowEvents,
    /// Some that lost their digits on the quick route, and would take long on the careful one.
    Delicate,
}

/// What all the figures start from.
#[derive(Clone, Copy)]
struct Solved<'a> {
    chain: &'a Transient<'a>,
    solver: &'a Solver<'a>,
    system: &'a System<'a>,
    /// v: the mean visits to each state in a test.
    visits: &'a Solution,
    wants_variances: bool,
}

/// Predicted seconds that are left to spend. It is no clock, so results are repeatable.
struct Allowance(f64);

impl Allowance {
    fn spend(&mut self, effort: f64) -> bool {
        self.0 -= effort;
        self.0 >= 0.0
    }
}

impl Solved<'_> {
    fn mean_visits(&self, tail: usize, arc: usize) -> f64 {
        self.visits.values[tail] * self.chain.probabilities[arc]
    }

    fn is_worth_threads(&self, solves: usize) -> bool {
        self.solver.effort().solve * solves as f64 > WORTH_THREADS
    }
}

/// Analyses a chain. `on_omission` hears what is left out, if it can before the long work starts.
///
/// # Errors
///
/// If not even the means can be found to the stated accuracy, or under [`Depth::Full`], if the
/// details do not fit in memory.
pub fn analyze<'m>(
    chain: &'m Chain,
    request: Request,
    mut on_omission: impl FnMut(Omission),
) -> Result<Analysis<'m>, Unsolved> {
    let transient = Transient::new(chain);
    let wants_returns = request.depth != Depth::Means && (request.states || request.arcs);
    let solver =
        Solver::new(transient.as_arcs(), if wants_returns { Need::Returns } else { Need::Solves });
    let (has_returns, detailed_events) =
        afford(&transient, &solver, request, wants_returns, &mut on_omission);

    let system = solver.system(&[]);
    let find_visits = || system.visits(&transient.unit(transient.start));
    let find_lengths = || Totals::new(&transient, &system, |arc| transient.steps(arc));
    let (visits, lengths) = match solver.effort().solve > WORTH_THREADS {
        true => rayon::join(find_visits, find_lengths),
        false => (find_visits(), find_lengths()),
    };
    let (visits, mut lengths) = (visits?, lengths?);
    let solved = Solved {
        chain: &transient,
        solver: &solver,
        system: &system,
        visits: &visits,
        wants_variances: request.variances,
    };

    let model = chain.model();
    let length = lengths.moments(&visits);
    let cost = match model.arcs().iter().all(|arc| arc.cost == 1.0) {
        true => length,
        false => Totals::new(&transient, &system, |arc| chain.cost(transient.origins[arc]))?
            .moments(&visits),
    };
    let trajectory = (0..transient.states())
        .fold(0.0, |sum, state| sum + visits.values[state] * transient.entropy(state));

    let (mut of_states, mut of_arcs) = (None, None);
    if has_returns {
        let (returns, milestones) = (system.returns()?, Milestones::new(&transient));
        let seconds = if request.depth == Depth::Full { f64::INFINITY } else { MENDING_PATIENCE };
        let [mut for_passages, mut for_variances] = [(); 2].map(|()| Allowance(seconds));
        of_states = request.states.then(|| {
            let passages = passage::steps(
                &solved,
                &lengths.solution,
                &returns,
                &milestones,
                &mut for_passages,
            );
            (occurrence::of_states(&solved, &returns, &milestones, &mut for_variances), passages)
        });
        of_arcs = (request.arcs || request.events)
            .then(|| occurrence::of_arcs(&solved, &returns, &milestones, &mut for_variances));
        if for_passages.0 < 0.0 || for_variances.0 < 0.0 {
            on_omission(Omission::Delicate);
        }
    }
    let (of_states, of_arcs) = (
        of_states.as_ref().map(|(found, passages)| (&found[..], &passages[..])),
        of_arcs.as_deref(),
    );

    Ok(Analysis {
        model: model.name(),
        profile: chain.profile(),
        exact: true,
        size: Size {
            states: model.states().len(),
            arcs: model.arcs().len(),
            events: model.events().len(),
        },
        length,
        cost,
        entropy: Entropy { source: trajectory / (length.mean + 1.0), trajectory },
        states: request.states.then(|| tables::states(chain, &solved, of_states)),
        arcs: request.arcs.then(|| tables::arcs(chain, &solved, of_arcs, length.mean)),
        events: request
            .events
            .then(|| tables::events(chain, &solved, of_arcs, detailed_events, length.mean)),
        sensitivity: request
            .sensitivity
            .then(|| tables::sensitivities(chain, &sensitivity::of_length(&solved, &mut lengths))),
    })
}

/// Whether to find the details of states and arcs, and for how many events.
fn afford(
    transient: &Transient<'_>,
    solver: &Solver<'_>,
    request: Request,
    wants_returns: bool,
    mut omit: impl FnMut(Omission),
) -> (bool, usize) {
    match request.depth {
        Depth::Means => return (false, 0),
        Depth::Full => return (wants_returns, request.detailed_events),
        Depth::Affordable => {}
    }
    let effort = solver.effort();
    let has_returns = wants_returns
        && effort
            .returns
            .is_some_and(|seconds| seconds <= PATIENCE && effort.bytes <= AFFORDABLE_BYTES);
    if wants_returns && !has_returns {
        omit(effort.returns.map_or(Omission::HugeStates, |_| Omission::SlowStates));
    }
    if request.events {
        let groups = tables::arcs_by_event(transient);
        let events = 0..transient.chain.model().events().len() as u32;
        let systems = events
            .filter(|&event| groups.of(event).len() > usize::from(has_returns))
            .take(request.detailed_events)
            .count();
        if systems as f64 * (effort.system + 2.0 * effort.solve) > PATIENCE {
            omit(Omission::SlowEvents);
            return (has_returns, 0);
        }
    }
    (has_returns, request.detailed_events)
}
