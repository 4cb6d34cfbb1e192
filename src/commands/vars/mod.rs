//! `vars`: every variable of a deployment, with where its value comes from and where it is used. It shows no value.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::Serialize;

use crate::bosh::vars::{Provider, Variables, placeholder};
use crate::diagnostic::report::layout::table;
use crate::diagnostic::{Diagnostic, Outcome, Staged};
use crate::source::{Origin, Progress};
use crate::workspace::deployment::Purpose;
use crate::workspace::{Inputs, Run, Workspace};

/// Lists the variables that are used, defined or supplied. It needs no releases, and writes no store.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Vars {
    /// List only those that are used, and that nothing gives a value.
    pub missing: bool,
}

/// What [`Vars`] lists.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct VariableList {
    /// In the order of their names.
    pub variables: Vec<ListedVariable>,
}

/// One variable of a [`VariableList`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ListedVariable {
    /// Without subkeys.
    pub name: String,
    /// The `type` of its definition.
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// What gives it its value.
    pub source: VariableSource,
    /// Where it is supplied or stored, or else where it is defined or said to be external.
    pub place: Option<String>,
    /// The places that use it, as `file:line`. Naming it as a `ca` is a use.
    pub uses: Vec<String>,
}

/// What gives a variable its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum VariableSource {
    /// A flag, a vars file, the settings or the environment.
    Supplied,
    /// The vars store.
    Stored,
    /// Its definition: `render` or CredHub will generate it.
    Generated,
    /// CredHub has it.
    External,
    /// jobsmith gives it to every deployment.
    BuiltIn,
    /// Nothing.
    Missing,
}

impl Vars {
    /// Lists the variables of the manifest, its ops files and the configs.
    pub fn run(&self, inputs: &Inputs, progress: &dyn Progress) -> Outcome<VariableList> {
        let workspace = Workspace::new();
        let run = Run::new(&workspace, progress);
        let listed = Staged::run(|findings| {
            let read = run.documents(&run.files, inputs, Purpose::Inspect).retain(Diagnostic::is_error);
            let mut variables = list(&read.report(findings)?.variables);
            if self.missing {
                variables
                    .retain(|listed| listed.source == VariableSource::Missing && !listed.uses.is_empty());
            }
            Some(VariableList { variables })
        });
        run.finish(listed)
    }
}

fn list(variables: &Variables) -> Vec<ListedVariable> {
    let mut uses: BTreeMap<String, IndexSet<String>> =
        variables.names().map(|name| (name.to_owned(), IndexSet::new())).collect();
    for used in &variables.uses {
        uses.entry(placeholder::root(&used.name).to_owned()).or_default().insert(used.origin.to_string());
    }
    for ca in variables.authorities() {
        uses.entry(ca.value).or_default().insert(ca.origin.to_string());
    }
    let listed = |(name, uses): (String, IndexSet<String>)| ListedVariable {
        kind: variables.type_of(&name).map(str::to_owned),
        source: match variables.provider(&name) {
            Provider::Supplied => VariableSource::Supplied,
            Provider::Stored => VariableSource::Stored,
            Provider::Generated => VariableSource::Generated,
            Provider::External => VariableSource::External,
            Provider::BuiltIn => VariableSource::BuiltIn,
            Provider::Missing => VariableSource::Missing,
        },
        place: variables.origin(&name).or(variables.definition(&name)).map(Origin::to_string),
        uses: uses.into_iter().collect(),
        name,
    };
    uses.into_iter().map(listed).collect()
}

impl VariableList {
    /// A table for a terminal. It is empty if the list is.
    pub fn text(&self) -> String {
        if self.variables.is_empty() {
            return String::new();
        }
        let row = |listed: &ListedVariable| {
            let source = match listed.source {
                VariableSource::Supplied => "supplied",
                VariableSource::Stored => "stored",
                VariableSource::Generated => "generated",
                VariableSource::External => "external",
                VariableSource::BuiltIn => "built in",
                VariableSource::Missing => "missing",
            };
            [
                listed.name.clone(),
                listed.kind.clone().unwrap_or_else(|| "-".to_owned()),
                source.to_owned(),
                listed.place.clone().unwrap_or_else(|| "-".to_owned()),
                match listed.uses.as_slice() {
                    [] => "unused".to_owned(),
                    [only] => only.clone(),
                    [first, rest @ ..] => format!("{first} and {} more", rest.len()),
                },
            ]
        };
        let heading = ["NAME", "TYPE", "SOURCE", "FROM", "USED AT"].map(str::to_owned);
        table("", [heading].into_iter().chain(self.variables.iter().map(row)))
    }
}
