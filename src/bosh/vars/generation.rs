//! Generates the credentials that are missing, in the order that they need each other, and saves them.

use camino::Utf8Path;
use foldhash::HashSet;
use rayon::prelude::*;

use super::definition::while_making;
use super::generate::{self, Authority, Generator, Recipe};
use super::store::{LockedStore, Store};
use super::stored;
use super::values::Values;
use super::variables::Variables;
use crate::diagnostic::{Diagnostic, Findings, Result, count, list};
use crate::source::{Name, Origin, Progress};

/// How a run generates credentials, and where it reports.
#[derive(Clone, Copy)]
pub(super) struct Generation<'a> {
    /// Whether they are for hosts. What the bosh CLI would let pass is refused then.
    pub deploys: bool,
    pub progress: &'a dyn Progress,
    pub findings: &'a Findings,
}

impl Variables {
    /// Generates what is missing, and saves all of it or none. `combine` gives the values with a store's among them.
    pub(super) fn generate_into(
        &mut self,
        path: &Utf8Path,
        store: Store,
        combine: impl Fn(Option<&Store>) -> Values,
        run: &Generation,
    ) {
        // As with bosh, this throws the values away after the run.
        if path == "/dev/null" {
            self.generate(&store, run);
            return;
        }
        let Some(mut locked) = run.findings.ok(LockedStore::acquire(path)) else { return };
        // Another writer may have been first, and then its values stand.
        self.values = combine(Some(&locked.store));
        self.store_name = Some(locked.store.name().to_owned());
        let was_empty = locked.store.variables().is_empty();
        let added = self.generate(&locked.store, run);
        if run.findings.errors() > 0 || added.is_empty() {
            return;
        }
        for name in &added {
            locked.store.set(name, self.value(name).cloned().unwrap_or_default());
        }
        let is_world_readable = locked.is_world_readable();
        if run.findings.ok(locked.save()).is_some() {
            let state = if was_empty { ", which had none" } else { "" };
            self.notes.push(format!(
                "generated {} into {path}{state}: {}",
                count(added.len(), "credential"),
                list(&added)
            ));
            if is_world_readable {
                self.notes.push(format!("every user of this machine can read {path}; `chmod o-r` ends that"));
            }
        }
    }

    /// Returns the names of the new values.
    fn generate(&mut self, store: &Store, run: &Generation) -> Vec<String> {
        let Generation { deploys, progress, findings } = *run;
        stored::check_lost_authorities(self, deploys, findings);
        let waves = self.pending(findings);
        let mut added = Vec::new();
        let mut waiting = HashSet::<&str>::default();
        progress.begin("Generating credentials", waves.iter().map(Vec::len).sum());
        for wave in &waves {
            let mut recipes = Vec::new();
            for definition in wave {
                let (options, complete) = self.options(definition);
                // As in bosh, a variable stays unresolved while its options are.
                if !complete || self.ca_of(definition).is_some_and(|ca| waiting.contains(ca.as_str())) {
                    waiting.insert(&definition.name);
                } else if let Some(kind) = &definition.kind
                    && let Some(recipe) = Recipe::read(kind, &options, self.generator, findings)
                {
                    // The bosh CLI leaves out a link's name and goes on.
                    let lacks_link = definition.check_links().err();
                    findings.extend(lacks_link.map(|error| self.unless_deploying(error, deploys)));
                    recipes.push((&definition.name, recipe));
                }
            }
            if findings.errors() > 0 {
                break;
            }
            let make = |(name, recipe): &(&Name, Recipe)| {
                let value = generate::generate(recipe, |ca| self.authority(ca, store));
                progress.step();
                let value = findings.ok(value.map_err(|error| while_making(name, error)))?;
                Some((name.value.clone(), value))
            };
            // One at a time, since a key can take ten times as long as the next.
            for (name, value) in recipes.par_iter().with_max_len(1).filter_map(make).collect::<Vec<_>>() {
                self.values.set(&name, value, &Origin::default());
                added.push(name);
            }
        }
        progress.end();
        added
    }

    fn unless_deploying(&self, error: Diagnostic, deploys: bool) -> Diagnostic {
        match deploys && self.generator == Generator::CredHub {
            true => error,
            false => {
                error.into_warning().help("the bosh CLI ignores `consumes`: add the name to its options")
            }
        }
    }

    fn authority(&self, name: &Name, store: &Store) -> Result<Authority> {
        Ok(Authority::load(name, self.value(name).ok_or_else(|| self.missing_ca(name))?)?.in_store(store))
    }
}
