//! An entry of a manifest's `stemcells`, which instance groups name by its alias.

use crate::diagnostic::Findings;
use crate::source::Name;
use crate::yaml::{Fields, Node};

#[derive(Clone)]
pub(crate) struct Stemcell {
    pub alias: Name,
    pub os: Option<Name>,
    pub name: Option<Name>,
    pub version: Option<Name>,
}

impl Stemcell {
    pub(super) fn read(node: &Node, findings: &Findings) -> Option<Self> {
        let fields = Fields::of(node, "a stemcell", findings)?;
        let alias = fields.required_text("alias");
        let (os, name, version) = (fields.text("os"), fields.text("name"), fields.text("version"));
        fields.advise_unknown();
        Some(Self { alias: alias?, os, name, version })
    }

    /// Whether it is of this operating system. One that is given by name is judged by that name,
    /// which is like `bosh-aws-xen-hvm-ubuntu-jammy-go_agent`.
    pub(crate) fn has_os(&self, wanted: &str) -> bool {
        match (&self.os, &self.name) {
            (Some(os), _) => **os == wanted,
            (None, Some(name)) => name.trim_end_matches("-go_agent").ends_with(&format!("-{wanted}")),
            (None, None) => false,
        }
    }

    /// Whether both name the same image, leaving the version aside.
    pub(crate) fn is_same_line(&self, other: &Self) -> bool {
        if let (Some(name), Some(other)) = (&self.name, &other.name) {
            return **name == **other;
        }
        match (&self.os, &other.os) {
            (Some(os), _) => other.has_os(os),
            (None, Some(os)) => self.has_os(os),
            (None, None) => self.name.is_none() && other.name.is_none(),
        }
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.is_same_line(other) && self.version.as_deref() == other.version.as_deref()
    }
}
