//! A [`Program`] is all that is known of one version of one program: its catalogue, and its rules.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result, Rule, list};
use crate::kubernetes::catalog::{Allowed, Catalog, FlagSpec, Relation, Rules, Section, Store, Version};

pub(super) struct Program<'a> {
    pub store: &'a Store,
    /// Later than the catalogue's, if the program is newer than every catalogue.
    pub version: Version,
    /// Nobody said which version it is.
    pub is_version_assumed: bool,
    pub catalog: Arc<Catalog>,
    pub rules: Arc<Section>,
    all_rules: Arc<Rules>,
}

/// The nearest other versions that have something.
#[derive(Default)]
pub(super) struct OtherVersions {
    pub last_before: Option<Version>,
    pub first_after: Option<Version>,
}

impl<'a> Program<'a> {
    /// Takes the version of Kubernetes, or the `own` one if the program is numbered apart. Without that, it
    /// takes the newest catalogue that was made from a real program.
    pub(super) fn load(
        store: &'a Store,
        component: &str,
        kubernetes: Option<Version>,
        own: Option<Version>,
    ) -> Result<Self> {
        let all_rules = store.rules()?;
        let rules = all_rules.programs.get(component).cloned().unwrap_or_default();
        let versions = store.versions(component)?;
        let Some(&newest) = versions.last() else {
            let unknown = Diagnostic::new(Rule::Catalog, format!("there is no catalogue for `{component}`"));
            return Err(unknown.suggest(component, all_rules.programs.keys()));
        };
        let stated = if rules.own_versions { own } else { kubernetes };
        let version = match stated {
            Some(version) => version,
            None => newest_imported(store, component, &versions)?.unwrap_or(newest),
        };
        let catalogued = if version.major == newest.major { version.min(newest) } else { version };
        let catalog = store.catalog(component, catalogued)?.ok_or_else(|| {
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
        Ok(Self { store, version, is_version_assumed: stated.is_none(), catalog, rules, all_rules })
    }

    /// Such as `kubelet 1.34`.
    pub(super) fn name(&self) -> String {
        format!("{} {}", self.catalog.component, self.version)
    }

    /// A flag's name as the catalogue would have it.
    pub(super) fn spelling(&self, name: &str) -> String {
        if self.rules.go_flags { name.to_owned() } else { name.replace('_', "-") }
    }

    pub(super) fn flag(&self, name: &str) -> Option<(&String, &FlagSpec)> {
        self.catalog.flags.get_key_value(&self.spelling(name))
    }

    /// The catalogue that has this version's feature gates.
    pub(super) fn gates(&self) -> Result<Arc<Catalog>> {
        self.gates_of(self.catalog.version)
    }

    /// The catalogue that has a version's feature gates: the program's own, or else kube-apiserver's.
    pub(super) fn gates_of(&self, version: Version) -> Result<Arc<Catalog>> {
        match self.store.catalog(&self.catalog.component, version)? {
            Some(own) if !own.gates.is_empty() || self.rules.own_versions => Ok(own),
            _ => Ok(self.store.catalog("kube-apiserver", version)?.unwrap_or_default()),
        }
    }

    /// Whether this version is within the bounds.
    pub(super) fn is_between(&self, since: Option<Version>, until: Option<Version>) -> bool {
        since.is_none_or(|since| since <= self.version) && until.is_none_or(|until| self.version <= until)
    }

    pub(super) fn allowed(&self) -> impl Iterator<Item = &Allowed> {
        let all = self.all_rules.shared.values.iter().chain(&self.rules.values);
        all.filter(|allowed| self.is_between(allowed.since, allowed.until))
    }

    pub(super) fn relations(&self) -> impl Iterator<Item = &Relation> {
        self.all_rules.shared.relations.iter().chain(&self.rules.relations)
    }

    /// The nearest catalogued versions of which `has` is true.
    pub(super) fn other_versions(&self, has: impl Fn(Version) -> Result<bool>) -> Result<OtherVersions> {
        let mut found = OtherVersions::default();
        for version in self.store.versions(&self.catalog.component)? {
            if version < self.catalog.version && has(version)? {
                found.last_before = Some(version);
            } else if version > self.catalog.version && found.first_after.is_none() && has(version)? {
                found.first_after = Some(version);
            }
        }
        Ok(found)
    }

    /// Weakens the finding that `catalog` lacks a name to a warning, if the program may have it all the same.
    pub(super) fn as_sure_as(&self, catalog: &Catalog, finding: Diagnostic) -> Diagnostic {
        let reason = if catalog.version < self.version {
            format!("the newest catalogue is that of {}", catalog.version)
        } else if catalog.from_references {
            "this version's catalogue comes from its source and documentation, not from the program"
                .to_owned()
        } else {
            return finding;
        };
        finding.into_warning().note(reason).with_fix(None)
    }
}

fn newest_imported(store: &Store, component: &str, versions: &[Version]) -> Result<Option<Version>> {
    for &version in versions.iter().rev() {
        if store.catalog(component, version)?.is_some_and(|catalog| !catalog.from_references) {
            return Ok(Some(version));
        }
    }
    Ok(None)
}
