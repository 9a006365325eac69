//! `${NAME}` and `${NAME:-default}` in attributes.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::{Reported, Reporter, Span};

/// The values that the user defined, and the names that the files have asked for.
#[derive(Debug)]
pub(crate) struct Parameters {
    values: BTreeMap<String, String>,
    /// Those with which records were made.
    defaults: BTreeMap<String, String>,
    asked: RefCell<BTreeSet<String>>,
}

impl Parameters {
    pub fn new(values: BTreeMap<String, String>) -> Self {
        Self { values, defaults: BTreeMap::new(), asked: RefCell::default() }
    }

    /// Gives values to the names that the user did not. Returns those that the files have asked
    /// for, and that already have another such value.
    pub fn add_defaults(&mut self, defaults: &BTreeMap<String, String>) -> Vec<String> {
        let mut conflicts = Vec::new();
        for (name, value) in defaults.iter().filter(|(name, _)| !self.values.contains_key(*name)) {
            let earlier = self.defaults.entry(name.clone()).or_insert_with(|| value.clone());
            if earlier != value && self.asked.get_mut().contains(name) {
                conflicts.push(name.clone());
            }
        }
        conflicts
    }

    pub fn into_asked(self) -> BTreeSet<String> {
        self.asked.into_inner()
    }

    /// Replaces each parameter. `$${` stands for a plain `${`.
    pub(super) fn substitute(
        &self,
        text: &str,
        at: Span,
        reporter: &mut Reporter<'_>,
    ) -> Result<String, Reported> {
        let mut done = String::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once("${") {
            done += before;
            if before.ends_with('$') {
                done.push('{');
                rest = after;
                continue;
            }
            let Some((inside, after)) = after.split_once('}') else {
                return Err(reporter.error(
                    at,
                    "this `${` is never closed",
                    "add `}`, or write `$${` for a plain `${`",
                ));
            };
            let (name, default) = inside
                .split_once(":-")
                .map_or((inside, None), |(name, default)| (name, Some(default)));
            let name = name.trim();
            self.asked.borrow_mut().insert(name.to_owned());
            done += self
                .values
                .get(name)
                .or(self.defaults.get(name))
                .map(String::as_str)
                .or(default)
                .ok_or_else(|| {
                    let remedy =
                        format!("pass -D {name}=VALUE, or give a default: ${{{name}:-VALUE}}");
                    reporter.error(at, format!("the parameter `{name}` has no value"), remedy)
                })?;
            rest = after;
        }
        Ok(done + rest)
    }
}
