//! Reads the sources of variables, and gives each defined variable a credential or a stand-in.

use foldhash::HashSet;

use super::definition::{self, Definition, while_making};
use super::external::{self, CredentialType, ExternalVar, Shape};
use super::generate::{Generator, Recipe};
use super::generation::Generation;
use super::store::Store;
use super::supplied::VarSources;
use super::values::Values;
use super::variables::{External, Variables};
use super::{stand_in, stored};
use crate::diagnostic::{Diagnostic, Findings, Rule, Staged};
use crate::source::{Files, Name, Origin, Progress};
use crate::yaml::Node;

/// What a defined variable gets when nothing supplies it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Credentials {
    /// As with `bosh interpolate`: a new value, saved in the vars store. Without a store it stays unresolved.
    Generate,
    /// A new value for hosts, with CredHub's types and options too. Stored certificates that would break them are
    /// refused. Without a store it gets a stand-in, which the caller must refuse.
    Deploy,
    /// A stand-in, as external variables do. Nothing is written.
    StandIn,
    /// Nothing: it stays unresolved.
    Unresolved,
}

impl Variables {
    /// Reads the sources, and resolves the definitions of `documents`. The first of those is the manifest.
    /// `built_in` is weakest of all.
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
            for (name, text) in built_in {
                values.set(name, (*text).into(), &Origin::default());
            }
            for (name, value) in store.map(Store::variables).unwrap_or_default() {
                values.set(&name, value, &name.origin);
            }
            for (name, value) in &supplied {
                findings.ok(values.supply(name, value));
            }
            values
        };
        let store = sources.store.as_ref().and_then(|path| findings.ok(Store::read(files, path)));
        let definitions =
            documents.iter().flat_map(|document| definition::read(document, findings)).collect();
        let is_for_create_env =
            documents.first().is_some_and(|manifest| manifest.get("cloud_provider").is_some());
        let generator = match credentials == Credentials::Generate || is_for_create_env {
            true => Generator::BoshCli,
            false => Generator::CredHub,
        };
        let mut variables = Self::new(combine(store.as_ref()), definitions, generator);
        variables.store_name = store.as_ref().map(|store| store.name().to_owned());
        variables.check_definitions(sources.store.is_some(), findings);
        if credentials != Credentials::Generate {
            variables.find_external(&sources.external, documents, credentials, findings);
            stored::check_expiry(&variables, documents, credentials == Credentials::Deploy, findings);
        }

        let generates = matches!(credentials, Credentials::Generate | Credentials::Deploy);
        if let (Some(path), Some(store)) = (&sources.store, store)
            && generates
            && findings.errors() == 0
            && (store.is_interrupted || !variables.pending(findings).is_empty())
        {
            let run = Generation { deploys: credentials == Credentials::Deploy, progress, findings };
            variables.generate_into(path, store, combine, &run);
        }
        if credentials == Credentials::StandIn {
            variables.add_stand_ins(documents, findings);
        } else if generates
            && (findings.errors() > 0 || (credentials == Credentials::Deploy && sources.store.is_none()))
        {
            // The run will fail, and what it could not generate is not also missing.
            variables.add_stand_ins(documents, &Findings::default());
        }
        stored::check_options(&variables, findings);
        variables
    }

    fn check_definitions(&self, has_store: bool, findings: &Findings) {
        let all: Vec<_> = self.definitions.iter().collect();
        findings.ok(definition::in_waves(&all, |definition| {
            definition.references().into_iter().map(str::to_owned).collect()
        }));
        let mut seen = HashSet::default();
        for Definition { name, kind, .. } in &self.definitions {
            if !seen.insert(name.as_str())
                && let Some(first) = self.definition(name)
            {
                let error =
                    Diagnostic::new(Rule::DuplicateName, format!("the variable `{name}` is defined twice"));
                let error = error.at(&name.origin).note_at("first defined here", first);
                // bosh minds only once the variable has a value.
                if self.value(name).is_some() || (has_store && kind.is_some()) {
                    findings.push(error);
                } else {
                    findings.advise(error);
                }
            }
        }
    }

    /// Notes which of the variables that are used and not supplied are external, and gives those their stand-ins.
    fn find_external(
        &mut self,
        declared: &[ExternalVar],
        documents: &[&Node],
        credentials: Credentials,
        findings: &Findings,
    ) {
        let authorities: Vec<Name> = self.authorities().collect();
        let signs: HashSet<&str> = authorities.iter().map(|ca| ca.as_str()).collect();
        let mentions = external::mentions(documents);
        let used = mentions.iter().map(|(name, mentions)| (*name, mentions[0].origin));
        for (name, first_use) in used.chain(authorities.iter().map(|ca| (ca.as_str(), &ca.origin))) {
            if self.value(name).is_some() || self.external.contains_key(name) {
                continue;
            }
            let entry = ExternalVar::find(declared, name);
            let is_external = match self.type_of(name) {
                Some(kind) => self.generator == Generator::CredHub && Recipe::SUPPLIED_TYPES.contains(&kind),
                // Only a director looks an absolute name up in CredHub.
                None => entry.is_some() || (name.starts_with('/') && self.generator == Generator::CredHub),
            };
            if !is_external {
                continue;
            }
            let (shape, is_guess) = match entry.map(|entry| &entry.shape) {
                _ if signs.contains(name) => (Shape::Whole(CredentialType::Ca), false),
                None | Some(Shape::Unknown) => Shape::infer(name, &mentions[name]),
                Some(shape) => (shape.clone(), false),
            };
            let origin = entry.map_or(first_use, |entry| &entry.origin).clone();
            self.external.insert(name.to_owned(), External { origin, is_guess });
            if credentials == Credentials::StandIn
                && let Some(value) = findings.ok(stand_in::for_shape(name, &shape))
            {
                self.values.set(name, value, &Origin::default());
            }
        }
    }

    fn add_stand_ins(&mut self, documents: &[&Node], findings: &Findings) {
        let mentions = std::cell::LazyCell::new(|| external::mentions(documents));
        for wave in self.pending(findings) {
            let (mut recipes, mut made) = (Vec::new(), Vec::new());
            for definition @ Definition { name, .. } in &wave {
                match self.stand_in_recipe(definition, findings) {
                    Some(recipe) => recipes.push((name, recipe)),
                    None => {
                        let (shape, _) =
                            Shape::infer(name, mentions.get(name.as_str()).map_or(&[], Vec::as_slice));
                        made.push((name, stand_in::for_shape(name, &shape)));
                    }
                }
            }
            made.extend(
                recipes.iter().map(|(name, _)| *name).zip(stand_in::for_recipes(&recipes, &self.values)),
            );
            for (name, value) in made {
                if let Some(value) = findings.ok(value.map_err(|error| while_making(name, error))) {
                    self.values.set(name, value, &Origin::default());
                }
            }
        }
    }

    fn stand_in_recipe(&self, definition: &Definition, findings: &Findings) -> Option<Recipe> {
        let kind = definition.kind.as_ref()?;
        let (options, complete) = self.options(definition);
        let read = Staged::run(|findings| Recipe::read(kind, &options, self.generator, findings));
        if let Some(Recipe::Certificate(options)) = &read.value
            && options.ca.is_some()
            && let Some(ca) = self.ca_of(definition)
            && self.value(&ca).is_none()
        {
            findings.advise(self.missing_ca(&ca));
        }
        // The value may exist where the deploy looks, and then nothing reads its options. So these only warn.
        let problems = if complete { read.diagnostics } else { Vec::new() };
        for problem in problems.into_iter().chain(read.advice) {
            findings.advise(problem.into_warning());
        }
        read.value
    }
}
