//! All that is known of one version of one program.

use std::sync::Arc;

use super::rules::{self, Allowed, Relation, Rules, Section};
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Result, list};
use crate::kubernetes::catalog::{Catalog, FlagSpec, Version};
use crate::kubernetes::store::Store;

pub(crate) struct Program<'a> {
    pub store: &'a Store,
    pub catalog: Arc<Catalog>,
    pub rules: Arc<Section>,
    pub all_rules: Arc<Rules>,
}

impl<'a> Program<'a> {
    pub(crate) fn load(store: &'a Store, component: &str, version: Option<Version>) -> Result<Self> {
        let all_rules = store.read::<Rules>(rules::FILE)?.unwrap_or_default();
        let rules = all_rules.programs.get(component).cloned().unwrap_or_default();
        let versions = store.versions(component)?;
        let Some(newest) = versions.last() else {
            let unknown = Diagnostic::new(Rule::Catalog, format!("there is no catalogue for `{component}`"));
            return Err(unknown.suggest(component, all_rules.programs.keys()));
        };
        let version = version.filter(|_| !rules.own_versions).unwrap_or(*newest);
        let catalog = store.catalog(component, version)?.ok_or_else(|| {
            Diagnostic::new(Rule::Catalog, format!("there is no catalogue for {component} {version}"))
                .note(format!("there are {}", list(versions.iter().map(Version::to_string))))
                .help("make one with `jobsmith flags import`")
        })?;
        if catalog.flags.is_empty() {
            return Err(Diagnostic::new(
                Rule::Catalog,
                format!("the catalogue of `{component}` has no flags"),
            ));
        }
        Ok(Self { store, catalog, rules, all_rules })
    }

    /// Such as `kubelet 1.34`.
    pub(crate) fn name(&self) -> String {
        format!("{} {}", self.catalog.component, self.catalog.version)
    }

    /// The name as the catalogue would have it.
    pub(crate) fn spelling(&self, name: &str) -> String {
        if self.rules.go_flags { name.to_owned() } else { name.replace('_', "-") }
    }

    pub(crate) fn flag(&self, name: &str) -> Option<(&String, &FlagSpec)> {
        self.catalog.flags.get_key_value(&self.spelling(name))
    }

    /// The catalogue that has a version's feature gates: its own, or else kube-apiserver's.
    pub(crate) fn with_gates(&self, version: Version) -> Result<Arc<Catalog>> {
        match self.store.catalog(&self.catalog.component, version)? {
            Some(own) if !own.gates.is_empty() || self.rules.own_versions => Ok(own),
            _ => Ok(self.store.catalog("kube-apiserver", version)?.unwrap_or_default()),
        }
    }

    /// Whether this version is within the bounds.
    pub(crate) fn is_between(&self, since: Option<Version>, until: Option<Version>) -> bool {
        let version = self.catalog.version;
        since.is_none_or(|since| since <= version) && until.is_none_or(|until| version <= until)
    }

    pub(crate) fn allowed(&self) -> impl Iterator<Item = &Allowed> {
        let all = self.all_rules.shared.values.iter().chain(&self.rules.values);
        all.filter(|allowed| self.is_between(allowed.since, allowed.until))
    }

    pub(crate) fn relations(&self) -> impl Iterator<Item = &Relation> {
        self.all_rules.shared.relations.iter().chain(&self.rules.relations)
    }

    /// The nearest versions below and above this one of which `has` is true.
    pub(crate) fn neighbours(&self, has: impl Fn(Version) -> Result<bool>) -> Result<[Option<Version>; 2]> {
        let mut found = [None, None];
        for version in self.store.versions(&self.catalog.component)? {
            if version < self.catalog.version && has(version)? {
                found[0] = Some(version);
            } else if version > self.catalog.version && found[1].is_none() && has(version)? {
                found[1] = Some(version);
            }
        }
        Ok(found)
    }
}
