//! The choice between elimination and iteration.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::arcs::Side;
use super::components::Components;
use super::elimination::{Factors, Plan};
use super::iteration::{self, Iteration};
use super::{Arcs, Effort, Need, Returns, Solution, Unsolved};

/// Below this many states even a dense chain is eliminated at once.
const FEWEST_TO_ITERATE: usize = 500;
/// Below this many states an ordering costs too little to be worth avoiding.
const FEWEST_TO_SKIP_ORDERING: usize = 5_000;
/// Elimination is the more accurate, so iteration must be this many times cheaper.
const ITERATION_HANDICAP: f64 = 2.0;
/// The passes over the chain that a trial may predict for a solve, if no ordering is to be made.
const QUICK_PASSES: f64 = 200.0;
/// Iteration hardly ever takes fewer passes, so a trial for fewer is not made.
const BEST_CASE_PASSES: f64 = 50.0;
/// The rough seconds after which iteration gives up.
const PATIENCE: f64 = 4.0;
/// The passes that iteration may make however large the chain.
const FEWEST_PASSES: f64 = 600.0;

/// What is known about the shape of a chain. It serves any number of [`System`]s.
pub struct Solver<'a> {
    arcs: Arcs<'a>,
    components: Components,
    /// Holds `None` if elimination would not fit in memory.
    plan: OnceLock<Option<Plan>>,
    /// Whether `plan` was made at the start.
    planned: bool,
    /// Present if iteration is the first choice.
    trial: Option<Trial>,
    /// The passes after which a solve gives up iterating.
    most_passes: usize,
}

/// Iteration on the chain with no arc diverted.
struct Trial {
    iteration: Arc<Iteration>,
    /// The predicted passes of one solve.
    passes: f64,
}

impl<'a> Solver<'a> {
    /// Studies a chain and chooses a method.
    ///
    /// A large chain that needs only solves is iterated if a short trial converges quickly.
    /// Any other is ordered, and eliminated unless a trial shows iteration to be much cheaper.
    pub fn new(arcs: Arcs<'a>, need: Need) -> Self {
        let pass = iteration::seconds_per_pass(arcs);
        let mut solver = Self {
            arcs,
            components: Components::new(arcs),
            plan: OnceLock::new(),
            planned: false,
            trial: None,
            most_passes: (PATIENCE / pass).max(FEWEST_PASSES) as usize,
        };
        if need == Need::Solves
            && arcs.states() >= FEWEST_TO_SKIP_ORDERING
            && solver.components.look_well_mixed(arcs)
        {
            solver.trial = solver.try_iteration(QUICK_PASSES, None);
            if solver.trial.is_some() {
                return solver;
            }
        }
        solver.planned = true;
        let Some(effort) = solver.plan().map(Plan::effort) else {
            solver.trial = solver.try_iteration(FEWEST_PASSES, Some(solver.most_passes as f64));
            return solver;
        };
        // A system is expected to serve two solves.
        let break_even = effort.system / pass / 2.0;
        let affordable = break_even / ITERATION_HANDICAP;
        if arcs.states() >= FEWEST_TO_ITERATE && affordable >= BEST_CASE_PASSES {
            solver.most_passes = solver.most_passes.min(4 * break_even as usize);
            solver.trial = solver.try_iteration(affordable.min(solver.most_passes as f64), None);
        }
        solver
    }

    /// The predicted work of each step.
    pub fn effort(&self) -> Effort {
        // A plan that a fallback made later must not change the answer.
        let planned = self.planned.then(|| self.plan()).flatten();
        let eliminating = planned.map(Plan::effort);
        match (self.trial.as_ref().map(|trial| trial.passes), eliminating) {
            (None, Some(effort)) => effort,
            (passes, _) => {
                let pass = iteration::seconds_per_pass(self.arcs);
                Effort {
                    system: iteration::SETUP_PASSES * pass,
                    solve: passes.unwrap_or_default() * pass,
                    returns: eliminating.and_then(|effort| Some(effort.system + effort.returns?)),
                    bytes: eliminating.map_or(0.0, |effort| effort.bytes),
                }
            }
        }
    }

    /// The chain in which the listed arcs leave the chain instead of going to their heads.
    ///
    /// # Panics
    ///
    /// If an index is not that of an arc.
    pub fn system(&self, diverted: &[u32]) -> System<'_> {
        let mut heads = Cow::Borrowed(self.arcs.heads);
        for &arc in diverted {
            heads.to_mut()[arc as usize] = self.arcs.states() as u32;
        }
        let mut system = System { solver: self, heads, iteration: None, factors: OnceLock::new() };
        if let Some(trial) = &self.trial {
            system.iteration = Some(match diverted {
                [] => Arc::clone(&trial.iteration),
                _ => Arc::new(Iteration::new(system.arcs(), &self.components.postorder)),
            });
        } else {
            // Now, so that concurrent solves share the work. They report any failure.
            let _ = system.factors();
        }
        system
    }

    fn plan(&self) -> Option<&Plan> {
        let plan = || Plan::new(self.arcs, &self.components);
        self.plan.get_or_init(plan).as_ref()
    }

    /// `otherwise` is the prediction to make, if any, where a solve needs over `most_passes`.
    fn try_iteration(&self, most_passes: f64, otherwise: Option<f64>) -> Option<Trial> {
        let iteration = Arc::new(Iteration::new(self.arcs, &self.components.postorder));
        let passes = iteration.predict_passes(most_passes).or(otherwise)?;
        Some(Trial { iteration, passes })
    }
}

/// One variant of a chain, ready to be solved.
pub struct System<'a> {
    solver: &'a Solver<'a>,
    heads: Cow<'a, [u32]>,
    iteration: Option<Arc<Iteration>>,
    factors: OnceLock<Result<Factors<'a>, Unsolved>>,
}

impl<'a> System<'a> {
    /// N b: from each state, the expected total of the amounts b >= 0 at the states visited.
    ///
    /// # Panics
    ///
    /// Unless there is one amount for each state.
    pub fn totals(&self, amounts: &[f64]) -> Result<Solution, Unsolved> {
        self.solve(Side::Totals, amounts)
    }

    /// b N: the expected visits to each state, where b >= 0 walks start at each.
    ///
    /// # Panics
    ///
    /// Unless there is one number for each state.
    pub fn visits(&self, start: &[f64]) -> Result<Solution, Unsolved> {
        self.solve(Side::Visits, start)
    }

    /// The diagonal of N, and its entry against each arc. This always takes elimination.
    pub fn returns(&self) -> Result<Returns, Unsolved> {
        self.factors()?.returns(self.arcs())
    }

    pub(super) fn solve(&self, side: Side, given: &[f64]) -> Result<Solution, Unsolved> {
        let arcs = self.arcs();
        assert_eq!(given.len(), arcs.states(), "one number for each state");
        if !given.iter().all(|value| value.is_finite()) {
            return Err(Unsolved::OutOfRange);
        }
        if given.iter().all(|&value| value == 0.0) {
            let values = vec![0.0; given.len()];
            return Ok(Solution { values, error: 0.0 });
        }
        if let Some(iteration) = &self.iteration
            && let Some(solution) = iteration.solve(arcs, side, given, self.solver.most_passes)
        {
            return Ok(solution);
        }
        self.factors()?.solve(arcs, side, given)
    }

    fn arcs(&self) -> Arcs<'_> {
        Arcs { heads: &self.heads, ..self.solver.arcs }
    }

    fn factors(&self) -> Result<&Factors<'a>, Unsolved> {
        let factors = self.factors.get().unwrap_or_else(|| {
            // Outside the lock: a rayon thread that waits in here may take up a task that
            // asks for the same factors, and would then wait for itself.
            let plan = self.solver.plan().ok_or(Unsolved::TooLarge);
            let components = &self.solver.components;
            let factors = plan.and_then(|plan| Factors::new(plan, self.arcs(), components));
            self.factors.get_or_init(|| factors)
        });
        factors.as_ref().map_err(|&reason| reason)
    }
}
