//! Gives every defined variable a value, and fills documents in.

use camino::Utf8Path;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::definition::{self, Definition};
use super::generate::{self, Recipe};
use super::store::{Locked, Store};
use super::substitute::{Substituter, Use};
use super::values::Values;
use super::{VarSources, inspect, placeholder, stand_in};
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings, Result, Severity};
use crate::source::Progress;
use crate::source::{Files, Name, Origin};
use crate::yaml::Node;

/// What a defined variable gets when nothing supplies it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Credentials {
    /// A new value, saved in the vars store. Without a store it stays unresolved.
    Generate,
    /// A stand-in. Nothing is written.
    StandIn,
    /// Nothing: it stays unresolved.
    Unresolved,
}

/// The variables of one run.
pub(crate) struct Variables {
    pub(super) values: Values,
    pub(super) definitions: Vec<Definition>,
    /// Where each name is first defined.
    defined: HashMap<String, Origin>,
    /// The placeholders that [`Variables::fill`] has met.
    pub uses: Vec<Use>,
}

impl Variables {
    /// Reads the sources, and resolves the definitions of `documents`. `built_in` is weakest of all.
    pub(crate) fn resolve(
        files: &Files,
        sources: &VarSources,
        built_in: &[(&str, &str)],
        documents: &[&Node],
        credentials: Credentials,
        progress: &dyn Progress,
        findings: &Findings,
    ) -> Self {
        let supplied = sources.read(files, findings);
        let combine = |store: Option<&Store>| {
            let mut values = Values::default();
            built_in.iter().for_each(|(name, text)| values.set(name, (*text).into(), &Origin::default()));
            store
                .iter()
                .flat_map(|store| &store.entries)
                .for_each(|(name, value)| values.set(name, value.clone(), &name.origin));
            for (name, value) in &supplied {
                findings.ok(values.supply(name, value));
            }
            values
        };
        let store = sources.store.as_ref().and_then(|path| findings.ok(Store::read(files, path)));
        let definitions: Vec<_> =
            documents.iter().flat_map(|document| definition::read(document, findings)).collect();
        let defined =
            definitions.iter().rev().map(|it| (it.name.value.clone(), it.name.origin.clone())).collect();
        let mut variables = Self { values: combine(store.as_ref()), definitions, defined, uses: Vec::new() };
        let all: Vec<_> = variables.definitions.iter().collect();
        findings.ok(definition::in_waves(&all, |definition| {
            definition.references().into_iter().map(str::to_owned).collect()
        }));
        variables.check_duplicates(sources.store.is_some(), findings);

        let can_generate = credentials == Credentials::Generate
            && sources.store.is_some()
            && findings.errors() == 0
            && !variables.pending(findings).is_empty();
        match (credentials, &sources.store) {
            (Credentials::StandIn, _) => variables.stand_in(findings),
            // As with bosh, this throws the values away after the run.
            (_, Some(path)) if can_generate && path == "/dev/null" => {
                drop(variables.generate(progress, findings))
            }
            (_, Some(path)) if can_generate => {
                if let Some(locked) = findings.ok(Locked::acquire(path)) {
                    // Another writer may have been first, and then its values stand.
                    variables.values = combine(Some(&locked.store));
                    let added = variables.generate(progress, findings);
                    if findings.errors() == 0 && !added.is_empty() {
                        findings.ok(locked.add(Node::map(added)));
                    }
                }
            }
            _ => {}
        }
        if credentials == Credentials::Generate && findings.errors() > 0 {
            // The run has failed, and what it could not generate is not also missing.
            variables.stand_in(&Findings::default());
        }
        variables.inspect(sources.store.as_deref(), findings);
        variables
    }

    /// Replaces placeholders, drops the definitions that have a value, and sorts keys, as bosh does.
    pub(crate) fn fill(&mut self, document: &mut Node, findings: &Findings) {
        let name = |item: &Node| item.get("name").and_then(Node::as_str).map(str::to_owned);
        let resolved = |item: &Node| name(item).is_some_and(|name| self.values.get(&name).is_some());
        let keep: Vec<bool> = document
            .get("variables")
            .map_or(&[][..], Node::items)
            .iter()
            .map(|item| !resolved(item))
            .collect();
        let mut substituter = Substituter::new(&self.values, findings);
        substituter.node(document);
        self.uses.append(&mut substituter.uses);
        if !substituter.fits() {
            return;
        }
        if let Some(list) = document.as_map_mut().and_then(|map| map.get_mut("variables")?.as_list_mut()) {
            let mut keep = keep.into_iter();
            list.retain(|_| keep.next().unwrap_or(true));
        }
        document.sort_keys();
    }

    /// A copy of any value with its placeholders replaced.
    pub(crate) fn filled(&self, node: &Node, findings: &Findings) -> Node {
        let mut node = node.clone();
        Substituter::new(&self.values, findings).node(&mut node);
        node.sort_keys();
        node
    }

    /// Whether the variable behind a placeholder has a value that is neither supplied nor defined.
    pub(crate) fn is_built_in(&self, name: &str) -> bool {
        self.values.get(placeholder::root(name)).is_some()
            && self.origin(name).is_none()
            && self.definition(name).is_none()
    }

    /// Takes `other`'s value in place of each stand-in of the same shape, so that the two cannot differ by it.
    pub(crate) fn align_stand_ins(&mut self, other: &Self) {
        for Definition { name, .. } in &self.definitions {
            if let Some(own) = self.values.0.get_mut(name.as_str()).filter(|own| !own.origin.is_known())
                && let Some(theirs) = other.values.get(name)
                && own.value.keys().all(|key| theirs.value.get(&key).is_some())
                && own.value.is_collection() == theirs.value.is_collection()
            {
                own.value = theirs.value.clone();
            }
        }
    }

    /// Where the variable behind a placeholder was supplied.
    pub(crate) fn origin(&self, name: &str) -> Option<&Origin> {
        self.values
            .get(placeholder::root(name))
            .map(|variable| &variable.origin)
            .filter(|origin| origin.is_known())
    }

    /// Where the variable behind a placeholder is defined.
    pub(crate) fn definition(&self, name: &str) -> Option<&Origin> {
        self.defined.get(placeholder::root(name))
    }

    fn check_duplicates(&self, has_store: bool, findings: &Findings) {
        let mut seen = HashSet::default();
        for Definition { name, kind, .. } in &self.definitions {
            if let Some(first) = self.defined.get(name.as_str()).filter(|_| !seen.insert(name.as_str())) {
                let error =
                    Diagnostic::new(Rule::DuplicateName, format!("the variable `{name}` is defined twice"));
                let error = error.at(&name.origin).note_at("first defined here", first);
                // bosh minds only once the variable has a value.
                if self.values.get(name).is_some() || (has_store && kind.is_some()) {
                    findings.push(error)
                } else {
                    findings.advise(error)
                }
            }
        }
    }

    /// The typed definitions without a value, each wave needing only earlier ones.
    fn pending(&self, findings: &Findings) -> Vec<Vec<Definition>> {
        let lacks_value = |definition: &&Definition| {
            definition.kind.is_some() && self.values.get(&definition.name).is_none()
        };
        let pending: Vec<_> = self.definitions.iter().filter(lacks_value).collect();
        let needs = |definition: &Definition| {
            let ca = self.options(definition).0.get("ca").and_then(Node::text).map(str::to_owned);
            definition.references().into_iter().map(str::to_owned).chain(ca).collect()
        };
        let waves = findings.ok(definition::in_waves(&pending, needs)).unwrap_or_default();
        waves.into_iter().map(|wave| wave.into_iter().cloned().collect()).collect()
    }

    /// A definition's options filled in, and whether they are complete. Filling the document reports their problems.
    fn options(&self, definition: &Definition) -> (Node, bool) {
        let (mut options, problems) = (definition.options.clone(), Findings::default());
        let mut substituter = Substituter::new(&self.values, &problems);
        substituter.node(&mut options);
        (options, problems.errors() == 0 && substituter.uses.iter().all(|used| used.found))
    }

    fn generate(&mut self, progress: &dyn Progress, findings: &Findings) -> Vec<(String, Node)> {
        let waves = self.pending(findings);
        let mut added = Vec::new();
        let mut waiting = HashSet::<&str>::default();
        progress.begin("Generating credentials", waves.iter().map(Vec::len).sum());
        for wave in &waves {
            let mut recipes = Vec::new();
            for definition in wave {
                let (options, complete) = self.options(definition);
                // As in bosh, a variable stays unresolved while its options are.
                if !complete || options.get("ca").and_then(Node::text).is_some_and(|ca| waiting.contains(ca))
                {
                    waiting.insert(&definition.name);
                } else if let Some(recipe) =
                    definition.kind.as_ref().and_then(|kind| Recipe::read(kind, &options, findings))
                {
                    recipes.push((&definition.name, recipe));
                }
            }
            if findings.errors() > 0 {
                break;
            }
            let make = |(name, recipe): &(&Name, Recipe)| {
                let value = generate::generate(recipe, &self.values).map_err(|error| about(name, error));
                progress.step();
                findings.ok(value).map(|value| (name.value.clone(), value))
            };
            // One at a time, since a key can take ten times as long as the next.
            for (name, value) in recipes.par_iter().with_max_len(1).filter_map(make).collect::<Vec<_>>() {
                self.values.set(&name, value.clone(), &Origin::default());
                added.push((name, value));
            }
        }
        progress.end();
        added
    }

    fn stand_in(&mut self, findings: &Findings) {
        for definition @ Definition { name, kind, .. } in self.pending(findings).iter().flatten() {
            let Some(kind) = kind else { continue };
            let problems = Findings::default();
            let (options, complete) = self.options(definition);
            let recipe = Recipe::read(kind, &options, &problems);
            if let Some(Recipe::Certificate(generate::Certificate { ca: Some(ca), .. })) = &recipe
                && self.values.get(ca).is_none()
            {
                findings.advise(generate::missing_ca(ca, &self.values));
            }
            // A director's CredHub has more types and options, so these are only warnings.
            for mut problem in problems.take().into_iter().filter(|_| complete).chain(problems.take_advice())
            {
                problem.severity = Severity::Warning;
                findings.advise(problem);
            }
            let made: Result<Node> = recipe.map_or_else(
                || Ok(stand_in::for_type(name, kind)),
                |recipe| stand_in::for_recipe(name, &recipe, &self.values),
            );
            if let Some(value) = findings.ok(made.map_err(|error| about(name, error))) {
                self.values.set(name, value, &Origin::default());
            }
        }
    }

    fn inspect(&self, store: Option<&Utf8Path>, findings: &Findings) {
        for definition in self.definitions.iter().filter(|definition| self.origin(&definition.name).is_some())
        {
            if let Some(kind) = definition.kind.as_ref().filter(|kind| kind.value == "certificate")
                && let (options, true) = self.options(definition)
                && let Some(Recipe::Certificate(options)) = Recipe::read(kind, &options, &Findings::default())
            {
                let stored = self.origin(&definition.name).map(Origin::file) == store.map(Utf8Path::as_str);
                inspect::check(&definition.name, &options, stored, &self.values, findings);
            }
        }
    }
}

fn about(name: &Name, error: Diagnostic) -> Diagnostic {
    let origin = error.origin.or(&name.origin).clone();
    error.at(&origin).note(format!("while making the variable `{name}`"))
}
