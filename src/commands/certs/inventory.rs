//! What the `certs` commands read: the store, the other sources of variables, and the manifest if there is one.

use camino::Utf8PathBuf;

use super::holders::Holders;
use crate::bosh::vars::{Credentials, Store, Variables};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::workspace::deployment::{Deployment, Documents, Purpose};
use crate::workspace::{Inputs, Run};
use crate::yaml::Node;

pub(super) struct Inventory {
    pub store_path: Option<Utf8PathBuf>,
    pub store: Option<Store>,
    /// With the manifest's definitions.
    pub variables: Variables,
    /// The manifest and the runtime configs, with their placeholders.
    pub written: Vec<Node>,
    /// `None` without a manifest that can be planned.
    pub holders: Option<Holders>,
}

impl Inventory {
    /// Returns `None` after an error.
    pub(super) fn read(inputs: &Inputs, run: &Run, findings: &Findings) -> Option<Self> {
        let sources = &inputs.variables;
        let store_path = sources.store.clone();
        let mut store = None;
        if let Some(path) = &store_path {
            // A misspelt path must not look like a store in which nothing expires.
            if !run.files.exists(path) {
                let error = Diagnostic::new(Rule::File, format!("the vars store {path} does not exist"));
                findings.push(error.help("`render` and `interpolate` create it"));
                return None;
            }
            store = Some(findings.ok(Store::read(&run.files, path))?);
        }
        if inputs.manifest == "" {
            let variables =
                Variables::resolve(&run.files, sources, &[], &[], Credentials::Unresolved, &(), findings);
            let inventory = Self { store_path, store, variables, written: Vec::new(), holders: None };
            return (findings.errors() == 0).then_some(inventory);
        }
        // Its warnings are about the certificates as they are, which is what these commands are for.
        let read = || run.documents(&run.files, inputs, Purpose::Inspect).retain(Diagnostic::is_error);
        let Documents { variables, written, .. } = read().report(findings)?;
        if findings.errors() > 0 {
            return None;
        }
        // What is wrong with the plan is for `lint` to say, and must not stand in the way of a renewal.
        let deployment = read().value.and_then(|documents| Deployment::plan(inputs, documents, &|| ()).value);
        match &deployment {
            None => run.skip("skipped which instances hold each certificate: the manifest cannot be planned"),
            Some(deployment) if !deployment.plan.complete => {
                run.skip(
                    "skipped the instances that get a certificate only through a link: releases are missing",
                );
            }
            Some(_) => {}
        }
        let written = [written.manifest].into_iter().chain(written.runtime).collect();
        Some(Self { store_path, store, variables, written, holders: deployment.as_ref().map(Holders::of) })
    }

    /// The variables that are stored or supplied, each once and in the order of their names.
    pub(super) fn given(&self) -> Vec<(&str, &Node)> {
        let names: std::collections::BTreeSet<&str> = self.variables.names().collect();
        let given = names.into_iter().filter(|name| self.variables.origin(name).is_some());
        given.filter_map(|name| Some((name, self.variables.value(name)?))).collect()
    }
}
