//! Statistical, model-based testing.
//!
//! A **model** says how a system is used: **states**, and **arcs** between them that each carry an
//! **event** and a probability. A **test** is a path of **steps** from the **source** to a
//! **sink**. A **profile** changes the probabilities. A script combines tests; each test within a
//! combined one is a **trajectory**, and runs in a **channel**.
//!
//! Data flows one way. [`load`] reads a [`model`] or a script. A [`chain`] is a model under one
//! profile, on which [`analysis`] and [`generate`] work. A plan ([`tgl`]) says which tests to make,
//! [`record`] writes them, and [`report`] presents results. The library never prints.
//!
//! ```
//! use mbt::generate::Method;
//! use mbt::load::{self, Input};
//! use mbt::tgl::{Plan, Script, Selection};
//! use mbt::{Limits, analysis};
//!
//! let door = r#"model door
//!     [Enter] "open" [Open]
//!     [Open] ($ 0.75 $) "wait" [Open] "leave" [Exit]
//! end"#;
//! let loaded = load::bytes("door.tml".as_ref(), door.into(), &load::Options::default())?;
//! let Input::Model(model) = loaded.input else { unreachable!() };
//!
//! let plan = Plan::new(Script::of_model(model.clone(), Method::Coverage, None), Limits::default())?;
//! for numbered in plan.tests(0, Selection::default()) {
//!     let (_number, test) = numbered?;
//!     let steps = test.steps().collect::<Result<Vec<_>, _>>()?;
//!     let events: Vec<&str> = steps.iter().map(|step| model.arc_names(step.arc)[1]).collect();
//!     assert_eq!(events, ["open", "wait", "leave"]);
//! }
//!
//! let usage = analysis::analyze(&plan.chains()[0], analysis::Request::default(), |_| {})?;
//! assert_eq!(usage.length.mean, 5.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod analysis;
pub mod chain;
pub mod diagnostic;
mod escape;
mod exact;
mod format;
pub mod generate;
mod graph;
mod limits;
pub mod load;
pub mod model;
pub mod number;
mod random;
pub mod record;
pub mod report;
mod solve;
mod sum;
pub mod tgl;
mod xml;

pub use limits::Limits;
pub use random::fresh_seed;
