//! Variables that are used and have no value, or have a value and are not used.

use foldhash::HashSet;
use indexmap::{IndexMap, IndexSet};

use super::generate::Generator;
use super::placeholder;
use super::values::{SUGGESTIONS, Variable};
use super::variables::Variables;
use crate::diagnostic::{Diagnostic, Rule, Subject, nearest};
use crate::source::Origin;

impl Variables {
    /// An error for each placeholder name without a value.
    pub(crate) fn undefined(&self) -> Vec<Diagnostic> {
        let mut missing = IndexMap::<&str, Vec<&Origin>>::new();
        for used in self.uses.iter().filter(|used| !used.found) {
            missing.entry(&used.name).or_default().push(&used.origin);
        }
        missing.sort_keys();
        let unused: Vec<&str> = self.unused().map(|(name, _)| name.as_str()).collect();
        let or_external = match self.generator {
            Generator::CredHub => "; if CredHub has it, list it under `external-vars` in jobsmith.yml",
            Generator::BoshCli => "",
        };
        let error = |(count, (name, places)): (usize, (&str, Vec<&Origin>))| {
            let root = placeholder::root(name);
            let known = self
                .values
                .0
                .keys()
                .map(String::as_str)
                .chain(self.definitions.iter().map(|definition| definition.name.as_str()));
            let mut error = Diagnostic::new(Rule::UndefinedVariable, format!("(({name})) has no value"))
                .at(places[0])
                .about(Subject::Variable(name.to_owned()));
            if let [_, second, rest @ ..] = places.as_slice() {
                let more = if rest.is_empty() {
                    String::new()
                } else {
                    format!(" and in {} more places", rest.len())
                };
                error = error.note(format!("it is also used at {second}{more}"));
            }
            let near = || {
                nearest(root, known).or_else(|| unused.iter().copied().find(|other| is_renamed(root, other)))
            };
            let near = if count < SUGGESTIONS { near() } else { None };
            error.help(match near {
                _ if root.is_empty() => "a name cannot start with a dot".to_owned(),
                _ if self.external.contains_key(root) => format!("it is external, and hosts need its real value: supply it with -v {root}=VALUE or in a vars file"),
                _ if self.definition(root).is_some() => "it is defined: to generate it, pass --vars-store FILE and supply the variables in its options".to_owned(),
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("supply it with -v {root}=VALUE or in a vars file, or define it under `variables:`{or_external}"),
            })
        };
        missing.into_iter().enumerate().map(error).collect()
    }

    /// An error for each definition that has no value and no placeholder to say so.
    pub(crate) fn unresolved(&self) -> Vec<Diagnostic> {
        let used = self.used();
        let unresolved = self.definitions.iter().map(|definition| &definition.name);
        unresolved
            .filter(|name| self.values.get(name).is_none() && !used.contains(name.as_str()))
            .map(|name| {
                Diagnostic::new(
                    Rule::UndefinedVariable,
                    format!("the variable `{name}` is defined but has no value"),
                )
                .at(&name.origin)
                .help("supply it, or pass --vars-store FILE to generate it")
            })
            .collect()
    }

    /// A warning for each supplied value that is neither used nor defined.
    pub(crate) fn unused_values(&self) -> Vec<Diagnostic> {
        let missing: IndexSet<&str> =
            self.uses.iter().filter(|used| !used.found).map(|used| placeholder::root(&used.name)).collect();
        let warning = |(count, (name, variable)): (usize, (&String, &Variable))| {
            let warning = Diagnostic::new(
                Rule::UnusedVariable,
                format!("the variable `{name}` is supplied but never used"),
            )
            .at(&variable.origin);
            let near =
                || nearest(name, &missing).or_else(|| missing.iter().find(|other| is_renamed(name, other)));
            let near = if count < SUGGESTIONS { near() } else { None };
            match near {
                Some(near) => warning.help(format!("(({near})) has no value; did you mean that?")),
                None => warning,
            }
        };
        self.unused().enumerate().map(warning).collect()
    }

    /// A warning for each definition that nothing refers to.
    pub(crate) fn unused_definitions(&self) -> Vec<Diagnostic> {
        let used = self.used();
        let names = self.definitions.iter().map(|definition| &definition.name);
        names
            .filter(|name| !used.contains(name.as_str()))
            .map(|name| {
                Diagnostic::new(
                    Rule::UnusedVariable,
                    format!("the variable `{name}` is defined but never used"),
                )
                .at(&name.origin)
            })
            .collect()
    }

    /// The supplied values that are neither used nor defined.
    fn unused(&self) -> impl Iterator<Item = (&String, &Variable)> {
        let mut used = self.used();
        used.extend(self.left_alone.iter().map(String::as_str));
        used.extend(self.definitions.iter().map(|definition| definition.name.as_str()));
        self.values
            .0
            .iter()
            .filter(move |(name, variable)| variable.origin.is_known() && !used.contains(name.as_str()))
    }

    fn used(&self) -> HashSet<&str> {
        let authorities =
            self.definitions.iter().filter_map(|definition| definition.options.get("ca")?.text());
        self.uses.iter().map(|used| placeholder::root(&used.name)).chain(authorities).collect()
    }
}

/// Whether one name is most of the other, as `queue_host` is of `queue_hostname`.
fn is_renamed(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    short.len() * 2 > long.len() && (long.starts_with(short) || long.ends_with(short))
}
