//! [`Patches`] applies the patches of a directory to a document, in kubeadm's order.

use std::sync::Arc;

use camino::Utf8Path;

use super::model::{Applied, Strategy, TARGETS, Target};
use super::{directory, json, merge, reencode, strategic};
use crate::diagnostic::{Diagnostic, Findings, Result, Rule};
use crate::kubernetes::catalog::{Catalog, Store, Type, check_fields};
use crate::source::{Files, Origin, Role};
use crate::yaml::Node;

/// The patches of a directory, in the order in which they apply.
#[derive(Default)]
pub(crate) struct Patches {
    patches: Vec<(Applied, Node)>,
    store: Store,
}

impl Patches {
    /// Reads every file below `dir`. One that cannot be a patch is reported and left out.
    pub(crate) fn load(files: &Files, dir: &Utf8Path, findings: &Findings) -> Self {
        Self { patches: directory::read(files, dir, findings), store: Store::new(files, None) }
    }

    /// Each target that has a patch, with the place of its first.
    pub(crate) fn targets(&self) -> Vec<(&'static str, &Origin)> {
        let first = |target: &Target| self.patches.iter().find(|(patch, _)| patch.target == target.name);
        TARGETS.iter().filter_map(first).map(|(patch, _)| (patch.target, &patch.origin)).collect()
    }

    /// Returns the patched document and the patches that applied. Whatever a patch wrote has its origin there.
    pub(crate) fn apply(&self, target: &str, mut document: Node) -> Result<(Node, Vec<Applied>)> {
        let target = Target::named(target)?;
        let (applied, bodies): (Vec<_>, Vec<_>) =
            self.patches.iter().filter(|(patch, _)| patch.target == target.name).cloned().unzip();
        if applied.is_empty() {
            return Ok((document, applied));
        }
        // No list of a configuration has a merge key, so its fields need not be known.
        let catalog = if target.is_object() { self.catalog(target)? } else { Arc::default() };
        let root = Type::Record(target.record.to_owned());
        let mut copied = json::Copied::default();
        for (patch, body) in applied.iter().zip(&bodies) {
            match patch.strategy {
                Strategy::Strategic => strategic::apply(&mut document, body, &catalog.types, &root)?,
                Strategy::Merge => merge::apply(&mut document, body),
                Strategy::Json => json::apply(&mut document, body, &mut copied)?,
            }
        }
        if target.is_object() {
            let problems = check_fields(&catalog.types, target.record, &document);
            if let Some(problem) = problems.into_iter().find(|problem| !problem.is(Rule::UnknownField)) {
                return Err(problem);
            }
            reencode::reencode(&mut document, &root, &catalog.types);
        }
        Ok((document, applied))
    }

    /// Warnings for the fields that patches wrote and the newest Kubernetes known here would not read.
    pub(crate) fn field_warnings(&self, target: &str, patched: &Node) -> Result<Vec<Diagnostic>> {
        let target = Target::named(target)?;
        let problems = check_fields(&self.catalog(target)?.types, target.record, patched).into_iter();
        let in_patches = problems.filter(|problem| problem.origin.role() == Some(Role::Patch));
        Ok(in_patches.map(Diagnostic::into_warning).collect())
    }

    fn catalog(&self, target: &Target) -> Result<Arc<Catalog>> {
        Ok(self.store.newest(target.catalog)?.unwrap_or_default())
    }
}
