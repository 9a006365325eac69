//! Sparse elimination without subtraction.
//!
//! Eliminating a state reroutes the arcs into it along the arcs out of it. With each pivot taken
//! as the sum of what leaves (Grassmann, Taksar and Heyman), this only adds, multiplies and
//! divides non-negative numbers: it needs no pivoting, and zeros stay exact.
//!
//! Each strongly connected component is factored by itself, by Duff and Reid's multifrontal
//! method. A *front* is a dense matrix over some *pivots*, which it eliminates, and its *border*,
//! the later states that they touch. What is left on the border, the *update*, goes to the
//! parent front. Pivots are taken a *panel* at a time.

mod accuracy;
mod cost;
mod dense;
mod factors;
mod fronts;
mod inverse;
mod ordering;
mod panel;
mod plan;
mod schedule;
mod screening;
mod substitution;

pub(super) use factors::Factors;
pub(super) use plan::Plan;
