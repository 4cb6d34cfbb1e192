//! Variables that only CredHub has, of which jobsmith knows at most the [`Shape`].
//!
//! A variable is external if its name is absolute, or matches an [`ExternalVar`] of the settings. Where no shape is
//! declared, it is worked out from the subkeys that placeholders ask for, or else guessed from names.

use indexmap::IndexMap;
use wildmatch::WildMatch;

use super::placeholder;
use crate::diagnostic::{Diagnostic, Result, Rule, words};
use crate::source::{Name, Origin, limits};
use crate::yaml::{Node, Value};

/// One entry of `external-vars`: the variables whose names match a pattern, and their shape.
#[derive(Clone, Debug)]
pub struct ExternalVar {
    pattern: WildMatch,
    pub(super) shape: Shape,
    pub(super) origin: Origin,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Whole(CredentialType),
    /// As in `certificate.private_key`.
    Field(CredentialType, String),
    /// CredHub's `value` and `json`, which can hold anything.
    Unknown,
    /// A number, a boolean or a well-formed example, which stands for itself.
    Literal(Value),
    List(Vec<Shape>),
    Map(Vec<(String, Shape)>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum CredentialType {
    Password,
    Certificate,
    /// A certificate that signs others.
    Ca,
    Rsa,
    Ssh,
    User,
}

/// Each type with its fields.
const TYPES: [(&str, CredentialType, &[&str]); 5] = [
    ("password", CredentialType::Password, &[]),
    ("certificate", CredentialType::Certificate, &["ca", "certificate", "private_key"]),
    ("rsa", CredentialType::Rsa, &["private_key", "public_key"]),
    ("ssh", CredentialType::Ssh, &["private_key", "public_key", "public_key_fingerprint"]),
    ("user", CredentialType::User, &["username", "password", "password_hash"]),
];

impl ExternalVar {
    /// Reads one entry. In `pattern`, `*` stands for any text.
    pub(crate) fn new(pattern: &Name, shape: &Node) -> Result<Self> {
        Ok(Self {
            pattern: WildMatch::new(pattern),
            shape: Shape::read(shape)?,
            origin: pattern.origin.clone(),
        })
    }

    /// The entry for a variable. A name without `*` wins over a pattern, and a later entry over an earlier.
    pub(super) fn find<'a>(entries: &'a [Self], name: &str) -> Option<&'a Self> {
        let matching = entries.iter().filter(|entry| entry.pattern.matches(name));
        matching.max_by_key(|entry| !entry.pattern.pattern_chars().contains(&'*'))
    }
}

impl Shape {
    fn read(node: &Node) -> Result<Self> {
        match &node.value {
            Value::List(items) => items.iter().map(Self::read).collect::<Result<_>>().map(Self::List),
            Value::Map(map) => {
                let entries = map.iter().map(|(key, value)| Ok((key.key_text().into(), Self::read(value)?)));
                entries.collect::<Result<_>>().map(Self::Map)
            }
            Value::Number(_) | Value::Bool(_) => Ok(Self::Literal(node.value.clone())),
            Value::String(text) => Self::named(text).map_err(|error| error.at(&node.origin)),
            _ => Err(node.mismatch("the shape of an external variable", "a type, or a list or map of types")),
        }
    }

    fn named(text: &str) -> Result<Self> {
        if matches!(text, "value" | "json") {
            return Ok(Self::Unknown);
        }
        let name = placeholder::root(text);
        let Some((_, kind, fields)) = TYPES.iter().find(|(known, ..)| *known == name) else {
            // It is not quoted, since it may be a secret that was written in place of its type.
            let known = TYPES.iter().map(|(known, ..)| *known).chain(["value", "json"]);
            return Err(
                Diagnostic::new(Rule::Variable, "this is not a type of credential").suggest(name, known)
            );
        };
        match text.get(name.len() + 1..) {
            None => Ok(Self::Whole(*kind)),
            Some(field) if fields.contains(&field) => Ok(Self::Field(*kind, field.to_owned())),
            Some(field) => {
                let message = format!("a credential of type `{name}` has no field `{field}`");
                Err(Diagnostic::new(Rule::Variable, message).suggest(field, *fields))
            }
        }
    }

    /// The shape that `mentions` of one variable ask for, and whether part of it is a guess.
    pub(super) fn infer(name: &str, mentions: &[Mention]) -> (Self, bool) {
        let mut is_guess = false;
        let shape = Self::infer_below(name, &Vec::from_iter(mentions), 0, &mut is_guess);
        (shape, is_guess)
    }

    fn infer_below(name: &str, mentions: &[&Mention], depth: usize, is_guess: &mut bool) -> Self {
        let mut by_subkey = IndexMap::<&str, Vec<&Mention>>::new();
        for mention in mentions {
            if let Some(subkey) = mention.subkeys.get(depth) {
                by_subkey.entry(subkey).or_default().push(mention);
            }
        }
        if by_subkey.is_empty() {
            let keys: Option<Vec<&str>> = mentions.iter().map(|mention| mention.key).collect();
            // What is part of a longer string can only be text.
            let Some(keys) = keys else { return Self::Unknown };
            let guess = keys.iter().find_map(|key| Self::guess(key)).or_else(|| Self::guess(name));
            *is_guess |= !matches!(guess, Some(Self::Whole(CredentialType::Password)));
            return guess.unwrap_or(Self::Unknown);
        }
        let has_all = |fields: &[&str]| by_subkey.keys().all(|subkey| fields.contains(subkey));
        if let Some((_, kind, _)) = TYPES.iter().find(|(.., fields)| has_all(fields)) {
            return Self::Whole(*kind);
        }
        let below = by_subkey.iter().map(|(subkey, mentions)| {
            ((*subkey).to_owned(), Self::infer_below(subkey, mentions, depth + 1, is_guess))
        });
        Self::Map(below.collect())
    }

    /// What the name of a property or a variable suggests.
    fn guess(name: &str) -> Option<Self> {
        let field = |field: &str| Self::Field(CredentialType::Certificate, field.to_owned());
        let words = words(name);
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        Some(match words.as_slice() {
            [.., "password" | "secret" | "token" | "passphrase"] => Self::Whole(CredentialType::Password),
            [.., "tls" | "ssl"] => Self::Whole(CredentialType::Certificate),
            [.., "ca"] | [.., "ca", "cert" | "certificate"] => field("ca"),
            [.., "cert" | "certificate" | "crt" | "chain"] => field("certificate"),
            [.., "private" | "client" | "server" | "tls" | "ssl" | "signing", "key"] => field("private_key"),
            [.., "port"] => Self::Literal(443_i64.into()),
            [.., "instances" | "count"] => Self::Literal(1_i64.into()),
            [.., "ip"] => Self::Literal("192.0.2.1".into()),
            [.., "url" | "uri"] => Self::Literal("https://stand-in.invalid".into()),
            _ => return None,
        })
    }
}

/// One placeholder in a document that is not filled in.
pub(super) struct Mention<'a> {
    subkeys: Vec<&'a str>,
    /// The key whose value it is. `None` if it is only a part of a string.
    key: Option<&'a str>,
    pub origin: &'a Origin,
}

/// The placeholders of `documents`, by their variable.
pub(super) fn mentions<'a>(documents: &[&'a Node]) -> IndexMap<&'a str, Vec<Mention<'a>>> {
    fn collect<'a>(node: &'a Node, key: &'a str, all: &mut IndexMap<&'a str, Vec<Mention<'a>>>) {
        for item in node.items() {
            collect(item, key, all);
        }
        for (key, value) in node.entries() {
            collect(key, "", all);
            collect(value, key.as_str().unwrap_or(""), all);
        }
        let text = node.as_str().unwrap_or("");
        for found in placeholder::find(text) {
            all.entry(found.root()).or_default().push(Mention {
                subkeys: found.name.split('.').skip(1).take(limits::DEPTH).collect(),
                key: (found.bytes.len() == text.len()).then_some(key),
                origin: &node.origin,
            });
        }
    }
    let mut all = IndexMap::new();
    for document in documents {
        collect(document, "", &mut all);
    }
    all
}
