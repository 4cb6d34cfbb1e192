//! The [`Variables`] of one run: the value of each, where it comes from, and where it is used.

use foldhash::{HashMap, HashSet};

use super::definition::{self, Definition};
use super::generate::{CertificateOptions, Generator, Profile, Recipe};
use super::placeholder;
use super::substitute::{Substituter, Use};
use super::values::Values;
use crate::diagnostic::{Diagnostic, Findings, Result, Rule, Staged};
use crate::source::{Name, Origin};
use crate::yaml::Node;

#[derive(Clone)]
pub(crate) struct Variables {
    pub(super) values: Values,
    pub(super) definitions: Vec<Definition>,
    /// The position in `definitions` where each name is first defined.
    defined: HashMap<String, usize>,
    /// The variables that only CredHub has, and that nothing supplies.
    pub(super) external: HashMap<String, External>,
    pub(super) generator: Generator,
    /// How messages name the store.
    pub(super) store_name: Option<String>,
    /// The placeholders that [`Variables::fill`] has met.
    pub uses: Vec<Use>,
    /// The variables that it has met in a form that stays as it is.
    pub(super) left_alone: HashSet<String>,
    /// What the run must tell its user, such as that it generated credentials.
    pub notes: Vec<String>,
}

#[derive(Clone)]
pub(super) struct External {
    /// Its entry in `external-vars`, or else its first use.
    pub origin: Origin,
    /// Whether the shape of its stand-in is a guess.
    pub is_guess: bool,
}

/// What gives a variable its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Provider {
    /// A flag, a vars file or the environment.
    Supplied,
    Stored,
    /// Its definition. Unless the run generated it, it has a stand-in.
    Generated,
    /// CredHub.
    External,
    BuiltIn,
    Missing,
}

impl Variables {
    pub(super) fn new(values: Values, definitions: Vec<Definition>, generator: Generator) -> Self {
        let positions = definitions.iter().enumerate().rev();
        let defined =
            positions.map(|(position, definition)| (definition.name.value.clone(), position)).collect();
        let (external, store_name, uses, left_alone, notes) = Default::default();
        Self { values, definitions, defined, external, generator, store_name, uses, left_alone, notes }
    }

    /// Replaces placeholders, drops the definitions that have a value, and sorts keys, as bosh does.
    pub(crate) fn fill(&mut self, document: &mut Node, findings: &Findings) {
        let has_value = |item: &Node| {
            item.get("name").and_then(Node::as_str).is_some_and(|name| self.value(name).is_some())
        };
        let definitions = document.get("variables").map_or(&[][..], Node::items);
        let keep: Vec<bool> = definitions.iter().map(|item| !has_value(item)).collect();
        let mut substituter = Substituter::new(&self.values, findings);
        substituter.node(document);
        self.uses.append(&mut substituter.uses);
        self.left_alone.extend(substituter.left_alone.drain());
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

    /// The value of a whole variable, which may be a stand-in.
    pub(crate) fn value(&self, name: &str) -> Option<&Node> {
        self.values.get(name).map(|variable| &variable.value)
    }

    /// The name of every variable that is used, defined or supplied. A name may come more than once.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let given = self.values.0.keys().filter(|name| !self.is_built_in(name)).chain(self.defined.keys());
        given.map(String::as_str).chain(self.uses.iter().map(|used| placeholder::root(&used.name)))
    }

    /// What gives the variable behind a placeholder its value.
    pub(crate) fn provider(&self, name: &str) -> Provider {
        let name = placeholder::root(name);
        match self.origin(name) {
            Some(origin) if Some(origin.file()) == self.store_name.as_deref() => Provider::Stored,
            Some(_) => Provider::Supplied,
            None if self.external.contains_key(name) => Provider::External,
            None if self.type_of(name).is_some() => Provider::Generated,
            None if self.value(name).is_some() => Provider::BuiltIn,
            None => Provider::Missing,
        }
    }

    /// Whether the variable behind a placeholder is one that every deployment has.
    pub(crate) fn is_built_in(&self, name: &str) -> bool {
        self.provider(name) == Provider::BuiltIn
    }

    /// Where the variable behind a placeholder was supplied.
    pub(crate) fn origin(&self, name: &str) -> Option<&Origin> {
        let variable = self.values.get(placeholder::root(name))?;
        variable.origin.is_known().then_some(&variable.origin)
    }

    /// Where the variable behind a placeholder is defined, or said to be external.
    pub(crate) fn definition(&self, name: &str) -> Option<&Origin> {
        let name = placeholder::root(name);
        let defined = self.first_definition(name).map(|definition| &definition.name.origin);
        defined.or_else(|| Some(&self.external.get(name)?.origin))
    }

    /// The `type` that a variable is defined with.
    pub(crate) fn type_of(&self, name: &str) -> Option<&str> {
        Some(self.first_definition(name)?.kind.as_ref()?.as_str())
    }

    /// The `options` that a variable is defined with, as they are written.
    pub(crate) fn written_options(&self, name: &str) -> Option<&Node> {
        Some(&self.first_definition(name)?.options)
    }

    /// The placeholders whose stand-ins have a guessed shape. A template that fails on one may be right.
    pub(crate) fn guessed_uses(&self) -> impl Iterator<Item = &Use> {
        let is_guess = |name: &str| self.external.get(placeholder::root(name)).is_some_and(|it| it.is_guess);
        self.uses.iter().filter(move |used| used.found && is_guess(&used.name))
    }

    /// What today's definition of a certificate asks for, and the CA that it names. Returns `None` if the variable
    /// is not defined as a certificate.
    pub(crate) fn certificate_profile(&self, name: &str) -> Option<Result<(Profile, Option<Name>)>> {
        let definition = self.first_definition(name).filter(|_| self.type_of(name) == Some("certificate"))?;
        let lacks_value = |name: &&str| self.origin(name).is_none() && !self.is_built_in(name);
        if let Some(lacking) = definition.references().into_iter().find(lacks_value) {
            let message = format!("the options of `{name}` need (({lacking})), which has no value");
            let error = Diagnostic::new(Rule::UndefinedVariable, message).at(&definition.name.origin);
            return Some(Err(error.help(format!("supply it with -v {lacking}=VALUE or in a vars file"))));
        }
        let read = Staged::run(|findings| {
            findings.ok(definition.check_links());
            let options = self.filled(&definition.options, findings);
            Recipe::read(definition.kind.as_ref()?, &options, self.generator, findings)
        });
        match (read.diagnostics.into_iter().find(Diagnostic::is_error), read.value) {
            (Some(error), _) => Some(Err(error)),
            (None, Some(Recipe::Certificate(options))) => Some(options.profile().map(|it| (it, options.ca))),
            (None, _) => None,
        }
    }

    pub(super) fn first_definition(&self, name: &str) -> Option<&Definition> {
        self.defined.get(name).map(|position| &self.definitions[*position])
    }

    /// A definition's options filled in, and whether they are complete. Filling the document reports their problems.
    pub(super) fn options(&self, definition: &Definition) -> (Node, bool) {
        let mut options = definition.options.clone();
        let filled = Staged::run(|findings| {
            let mut substituter = Substituter::new(&self.values, findings);
            substituter.node(&mut options);
            substituter.uses.iter().all(|used| used.found)
        });
        (options, filled.value && !filled.has_errors())
    }

    /// The `ca` of each definition that has one.
    pub(crate) fn authorities(&self) -> impl Iterator<Item = Name> {
        self.definitions.iter().filter_map(|definition| self.ca_of(definition))
    }

    /// The CA that a definition names.
    pub(super) fn ca_of(&self, definition: &Definition) -> Option<Name> {
        let ca = self.filled(definition.options.get("ca")?, &Findings::default());
        ca.text().filter(|name| !name.is_empty() && !placeholder::is_in(name))?;
        Some(ca.to_name())
    }

    /// The options of a certificate's definition, if they are complete.
    pub(super) fn certificate_options(&self, definition: &Definition) -> Option<CertificateOptions> {
        let (options, true) = self.options(definition) else { return None };
        match Recipe::read(definition.kind.as_ref()?, &options, self.generator, &Findings::default())? {
            Recipe::Certificate(options) => Some(options),
            _ => None,
        }
    }

    /// The typed definitions without a value, each wave needing only earlier ones.
    pub(super) fn pending(&self, findings: &Findings) -> Vec<Vec<Definition>> {
        let lacks_value =
            |definition: &&Definition| definition.kind.is_some() && self.value(&definition.name).is_none();
        let pending: Vec<_> = self.definitions.iter().filter(lacks_value).collect();
        let needs = |definition: &Definition| {
            let ca = self.ca_of(definition).map(|ca| ca.value);
            definition.references().into_iter().map(str::to_owned).chain(ca).collect()
        };
        let waves = findings.ok(definition::in_waves(&pending, needs)).unwrap_or_default();
        waves.into_iter().map(|wave| wave.into_iter().cloned().collect()).collect()
    }

    /// The error for a `ca` that has no value.
    pub(super) fn missing_ca(&self, name: &Name) -> Diagnostic {
        let message = format!("the CA `{name}` is neither defined nor supplied");
        let error = Diagnostic::new(Rule::UnknownCa, message).at(&name.origin);
        if self.external.contains_key(name.as_str()) {
            return error.help(format!(
                "it is external, and signing needs its key: supply its `certificate` and `private_key` as `{name}` in a vars file"
            ));
        }
        let certificates =
            self.values.0.iter().filter(|(_, variable)| variable.value.get("certificate").is_some());
        error.suggest(name, certificates.map(|(name, _)| name))
    }
}
