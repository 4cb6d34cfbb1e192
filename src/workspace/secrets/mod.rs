//! Which values of a deployment are secret, and how each is shown. Both follow a value's origin.
//!
//! [`survey`] decides, and the result is a [`Masking`]. It shows a value with `((name))` for each secret in it.
//! Text that a template or a check made of values is beyond that, so [`StandIns`] take the secrets' places for a
//! second run, and [`findings`] words a stage's diagnostics from that run.

mod findings;
mod public_words;
mod stand_ins;
mod survey;

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

pub(crate) use self::stand_ins::{StandIns, Variant};
pub(crate) use self::survey::Survey;
use crate::bosh::vars::{Variables, placeholder};
use crate::diagnostic::{Findings, Secrets};
use crate::source::Origin;
use crate::yaml::{Map, Node, Value};

/// One secret scalar.
struct Secret {
    /// What is shown for it: its variable and subkeys, or the key that it is written under.
    name: Arc<str>,
    real: Node,
    is_key: bool,
}

/// The secrets of one deployment. A secret goes by its position in `secrets`.
pub(crate) struct Masking {
    secrets: Vec<Secret>,
    /// Those that are written in a manifest, an ops file or a config, by their place.
    inline: HashMap<Origin, usize>,
    /// For each variable with a secret in it, which each of its scalars is, in the order of [`Node::replace_scalars`].
    in_variables: HashMap<String, Vec<Option<usize>>>,
    /// The strings that hold a placeholder, by their place.
    placeholders: HashMap<Origin, Node>,
    /// The lines of `test` operations, whose failures quote the manifest.
    tests: Vec<Origin>,
    /// Whether knowing the jobs could make more values public.
    pub depends_on_jobs: bool,
    variables: Variables,
    named_variables: OnceLock<Variables>,
    texts: OnceLock<Secrets>,
}

impl Masking {
    pub(crate) fn is_empty(&self) -> bool {
        self.secrets.is_empty()
    }

    /// A value as it is written, filled in for display.
    pub(crate) fn show_written(&self, node: &Node) -> Node {
        let named = self.named_variables.get_or_init(|| self.variables_with(|secret| self.name_of(secret)));
        named.filled(&self.inline_with(node, |secret| self.name_of(secret)), &Findings::default())
    }

    /// Any part of the filled documents or of the plan, for display.
    pub(crate) fn show(&self, node: &Node) -> Node {
        if self.is_empty() { node.clone() } else { self.show_part(node, false) }
    }

    fn show_part(&self, node: &Node, is_key: bool) -> Node {
        let written = self.placeholders.get(&node.origin);
        if let Some(written) = written {
            let whole = self.variables.filled(written, &Findings::default());
            // A director may have respelt a scalar since, and it is as secret as it was.
            if whole == *node || (!whole.is_collection() && !node.is_collection()) {
                let shown = self.show_written(written);
                return if shown == whole { node.clone() } else { shown };
            }
        }
        let value = match &node.value {
            Value::List(items) => {
                items.iter().map(|item| self.show_part(item, false)).collect::<Vec<_>>().into()
            }
            Value::Map(map) => {
                let entry = |(key, value)| (self.show_part(key, true), self.show_part(value, false));
                map.iter().map(entry).collect::<Map>().into()
            }
            _ => {
                let is_it = |secret: &usize| {
                    self.secrets[*secret].is_key == is_key && self.secrets[*secret].real == *node
                };
                let secret = self
                    .inline
                    .get(&node.origin)
                    .copied()
                    .or_else(|| self.filled_at(&node.origin).find(is_it));
                secret.map_or(node.value.clone(), |secret| self.name_of(secret))
            }
        };
        Node::new(value, &node.origin)
    }

    /// The texts of the secrets and the places where they are written, for an outcome.
    pub(crate) fn secrets(&self) -> &Secrets {
        self.texts.get_or_init(|| {
            let mut all = Secrets::default();
            for Secret { name, real, .. } in &self.secrets {
                all.add(name, &real.key_text());
                if let Value::Number(number) = &real.value {
                    all.add(name, &number.as_bosh_prints());
                }
                all.add_place(name, &real.origin);
            }
            for (origin, secret) in &self.inline {
                all.add_place(&self.secrets[*secret].name, origin);
            }
            all
        })
    }

    /// The secrets that the value at `origin` may hold.
    fn at(&self, origin: &Origin) -> impl Iterator<Item = usize> {
        self.inline.get(origin).copied().into_iter().chain(self.filled_at(origin))
    }

    /// The secrets of the variables that the string at `origin` names.
    fn filled_at(&self, origin: &Origin) -> impl Iterator<Item = usize> {
        let found = placeholder::find(self.placeholders.get(origin).and_then(Node::as_str).unwrap_or(""));
        found.filter_map(|found| self.in_variables.get(found.root())).flatten().flatten().copied()
    }

    fn name_of(&self, secret: usize) -> Value {
        format!("(({}))", self.secrets[secret].name).into()
    }

    /// The variables with `replace`'s value for each secret.
    pub(super) fn variables_with(&self, replace: impl Fn(usize) -> Value) -> Variables {
        self.variables.with_values(|name, value| match self.in_variables.get(name) {
            Some(marks) => {
                let mut marks = marks.iter();
                value.replace_scalars(&mut |_, _| marks.next().copied().flatten().map(&replace))
            }
            None => value.clone(),
        })
    }

    /// A written value with `replace`'s value for each secret that is written in it.
    pub(super) fn inline_with(&self, node: &Node, replace: impl Fn(usize) -> Value) -> Node {
        if self.inline.is_empty() {
            return node.clone();
        }
        node.replace_scalars(&mut |scalar, _| self.inline.get(&scalar.origin).copied().map(&replace))
    }
}
