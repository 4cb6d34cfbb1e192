//! Lints several environments in one run, and reports a finding that they share once.

use std::sync::Mutex;
use std::thread;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::Found;
use crate::diagnostic::{Diagnostic, Result, Rule, list};
use crate::source::lock;
use crate::workspace::{Inputs, Settings};

/// One deployment of several that are checked together.
#[derive(Clone, Debug)]
pub struct Environment {
    /// Its name in the settings. It is empty if they have no environments.
    pub name: String,
    /// What it reads.
    pub inputs: Inputs,
}

impl Environment {
    /// The environment of `settings` that `only` names, or else all of them. Without any, that is their top.
    pub fn all_of(settings: &Settings, only: Option<&str>) -> Result<Vec<Self>> {
        let mut names: Vec<_> = settings.environment_names().map(Some).collect();
        if only.is_some() || names.is_empty() {
            names = vec![only];
        }
        let environment = |name: Option<&str>| {
            Ok(Self {
                name: name.unwrap_or_default().to_owned(),
                inputs: settings.environment(name)?.inputs(),
            })
        };
        names.into_iter().map(environment).collect()
    }
}

/// What `find` finds in all of `environments`.
pub(super) fn find_in_all(environments: &[Environment], find: impl Fn(&Inputs) -> Found + Sync) -> Found {
    // The first fills the workspace with what the others share.
    let Some((first, rest)) = environments.split_first() else { return Found::default() };
    let first = find(&first.inputs);
    if rest.is_empty() {
        return first;
    }
    let (queue, done) = (Mutex::new((1..).zip(rest)), Mutex::new(vec![(0, first)]));
    // Threads of their own, since each waits for Ruby and for work on the pool.
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from).min(rest.len()) {
            scope.spawn(|| {
                for (position, environment) in std::iter::from_fn(|| lock(&queue).next()) {
                    let found = find(&environment.inputs);
                    lock(&done).push((position, found));
                }
            });
        }
    });
    let mut done = std::mem::take(&mut *lock(&done));
    done.sort_by_key(|(position, _)| *position);
    merge(environments, done.into_iter().map(|(_, found)| found))
}

fn merge(environments: &[Environment], each: impl Iterator<Item = Found>) -> Found {
    let mut merged = IndexMap::<_, (Diagnostic, Vec<&str>)>::new();
    let mut is_complete = true;
    for (environment, found) in environments.iter().zip(each) {
        is_complete &= found.is_complete;
        // Notes count instances, which differ between environments. Within one, they tell findings apart.
        let mut repeats = HashMap::<_, usize>::default();
        for found in found.diagnostics {
            let key = (
                found.origin.file().to_owned(),
                found.origin.bytes(),
                found.rule,
                found.severity,
                found.headline(),
            );
            let repeat = *repeats.entry(key.clone()).and_modify(|count| *count += 1).or_default();
            merged.entry((key, repeat)).or_insert((found, Vec::new())).1.push(&environment.name);
        }
    }
    let mut diagnostics = Vec::new();
    for (found, names) in merged.into_values() {
        if names.len() == environments.len() {
            diagnostics.push(found);
        } else if !is_used_elsewhere(&found, names.len(), environments) {
            let plural = if names.len() == 1 { "" } else { "s" };
            diagnostics.push(found.note(format!("in the environment{plural} {}", list(names))));
        }
    }
    Found { diagnostics, is_complete }
}

/// Whether `found` calls a value unused in some environments, while more than those are given it.
fn is_used_elsewhere(found: &Diagnostic, unused_in: usize, environments: &[Environment]) -> bool {
    let is_given_it = |environment: &&Environment| {
        let sources = &environment.inputs.variables;
        sources.from_settings.iter().any(|setting| setting.name.origin == found.origin)
            || sources.vars_files.iter().any(|path| path == found.origin.file())
    };
    found.is(Rule::UnusedVariable) && environments.iter().filter(is_given_it).count() > unused_in
}
