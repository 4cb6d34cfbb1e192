//! The operator's side of a process: the job's properties, which a section of `process` names with `from`.

use super::flags::problem;
use super::model::Setting;
use crate::bosh::plan::PlannedJob;
use crate::diagnostic::Findings;
use crate::source::{Name, Origin};
use crate::yaml::{Fields, Node};

/// Looks up what the operator gave one job.
#[derive(Clone, Copy)]
pub(super) struct Operator<'a> {
    pub job: &'a PlannedJob,
    pub findings: &'a Findings,
}

impl Operator<'_> {
    /// The property that a section's `from` names: its name for messages, and its value or null.
    pub(super) fn property(&self, section: &Fields) -> (String, Node) {
        match section.text("from") {
            Some(name) => (format!("`{name}`"), self.declared(&name)),
            None => Default::default(),
        }
    }

    /// A property's value or null. It is an error if the spec does not declare it.
    pub(super) fn declared(&self, name: &Name) -> Node {
        let value = self.job.properties.dig(name);
        if value.is_none() {
            let declared = self.job.spec.properties.iter().map(|property| property.name.as_str());
            let undeclared = problem(format!("the spec declares no property `{name}`"), &name.origin);
            self.findings.push(undeclared.suggest(name, declared));
        }
        value.cloned().unwrap_or_default()
    }

    /// Where `key` is written, if the flag's value is a map.
    pub(super) fn key_of(&self, flag: &Setting, key: &str) -> Option<Origin> {
        let mut found = None;
        self.job.properties.walk(&mut |node| {
            if node.origin == flag.value_origin {
                found = found.or(node.entry(key));
            }
        });
        found.map(|(key, _)| key.origin.clone()).filter(Origin::is_known)
    }
}
