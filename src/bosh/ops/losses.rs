//! [`Losses`] remembers what operations took away, to explain later failures and to warn of surprises.

use std::fmt::Write as _;

use foldhash::HashMap;

use super::index::field;
use super::operation::{Action, Operation};
use super::pointer::{Pointer, Segment, Token};
use super::walk::{Walk, child, label, walk};
use crate::diagnostic::{Diagnostic, Findings, Rule, list};
use crate::source::{Origin, Role};
use crate::yaml::Node;

#[derive(Default)]
pub(super) struct Losses {
    /// By path, the last value that was removed or replaced there.
    lost: HashMap<String, Loss>,
    /// By the origin of a replaced value, the operation. A value that is still in the document
    /// after that is a copy made by an alias.
    replaced: HashMap<Origin, Origin>,
}

struct Loss {
    value: Node,
    operation: Origin,
    removed: bool,
}

impl Losses {
    pub(crate) fn lost(&mut self, operation: &Operation, value: &Node) {
        let tokens = &operation.path.tokens;
        // Later operations know an item by its name, however this one found it.
        let path = match (tokens.split_last(), field(value, "name")) {
            (Some((last, parents)), Some(name))
                if matches!(last.segment, Segment::Index(_)) || last.shift != 0 =>
            {
                format!("{}/name={name}", spell(parents))
            }
            _ => spell(tokens),
        };
        let removed = matches!(operation.action, Action::Remove);
        self.lost.insert(path, Loss { value: value.clone(), operation: operation.origin.clone(), removed });
    }

    pub(crate) fn replaced(
        &mut self,
        root: &Node,
        operation: &Operation,
        walked: &Walk,
        new: &Node,
        findings: &Findings,
    ) {
        let old = walked.node;
        self.lost(operation, old);
        if old.origin.role() == Some(Role::Manifest)
            && !old.is_collection()
            && old != new
            && !is_copy(root, &walked.positions)
        {
            self.replaced.insert(old.origin.clone(), operation.path_origin.clone());
        }
        // Replacing a whole list item, or emptying a map, is plainly meant.
        let at_key = matches!(operation.path.tokens.last(), Some(Token { segment: Segment::Key(_), .. }));
        let Some(kept) = new.as_map().filter(|kept| at_key && !kept.is_empty()) else { return };
        let dropped: Vec<_> = old
            .entries()
            .filter(|(key, _)| !kept.contains_key(*key))
            .map(|(key, _)| key.key_text())
            .collect();
        // A value that restates much of the old map is a rewrite. A small or unrelated one was meant to be added.
        let is_unrelated = dropped.len() == old.entries().count();
        if !dropped.is_empty() && (is_unrelated || dropped.len() >= 2 * kept.len()) {
            let path = operation.path.to_string();
            let key = Pointer::escape(&new.keys().next().unwrap_or_default());
            let message = format!("this replaces the whole map and drops {}", list(dropped));
            findings.push(
                Diagnostic::new(Rule::ReplaceDropsKeys, message)
                    .at(&operation.path_origin)
                    .note_at("the map that it replaces", &old.origin)
                    .help(format!(
                        "to keep them, set one key at a time: `{}/{key}?`",
                        path.trim_end_matches('?')
                    )),
            );
        }
    }

    /// The earlier operation that took away what `path` misses.
    pub(crate) fn taken_by(&self, path: &Pointer, walked: &Walk) -> Option<&Origin> {
        self.loss(path, walked).map(|loss| &loss.operation)
    }

    fn loss(&self, path: &Pointer, walked: &Walk) -> Option<&Loss> {
        walked.miss?;
        let wanted = &path.tokens[..=walked.positions.len()];
        let held_it = |length: usize| {
            self.lost
                .get(&spell(&wanted[..length]))
                .filter(|loss| walk(&loss.value, &wanted[length..], true).miss.is_none())
        };
        (0..=wanted.len()).rev().find_map(held_it).or_else(|| match &wanted.last()?.segment {
            // The item was renamed.
            Segment::Match { key, .. } => self.lost.get(&format!("{}/{key}", spell(wanted))),
            _ => None,
        })
    }

    pub(crate) fn warn_of_stub(&self, operation: &Operation, walked: &Walk, findings: &Findings) {
        let rest = &operation.path.tokens[walked.positions.len()..];
        if let [Token { segment: item @ Segment::Match { .. }, .. }, _, ..] = rest
            && let Some(loss) = self.loss(&operation.path, walked).filter(|loss| loss.removed)
        {
            let message =
                format!("this optional path brings back `{item}` as a stub, without its other keys");
            findings.push(
                Diagnostic::new(Rule::RemovedItemReturns, message)
                    .at(&operation.path_origin)
                    .note_at("this operation removed it", &loss.operation)
                    .help("apply the removal last, or leave this operation out"),
            );
        }
    }

    pub(crate) fn warn_of_stale_aliases(&self, document: &Node, findings: &Findings) {
        if self.replaced.is_empty() {
            return;
        }
        let mut copies = indexmap::IndexMap::<&Origin, (&Origin, Vec<String>)>::new();
        self.find_copies(document, &mut Vec::new(), &mut |operation, anchor, path| {
            copies.entry(operation).or_insert((anchor, Vec::new())).1.push(path);
        });
        for (operation, (anchor, paths)) in copies {
            let message =
                format!("this changes an anchored value, but its alias keeps the old one at {}", list(paths));
            findings.push(
                Diagnostic::new(Rule::AliasNotPatched, message)
                    .at(operation)
                    .note_at("the anchored value", anchor)
                    .help("aliases are copied before operations run: patch each copy, or use a ((variable))"),
            );
        }
    }

    fn find_copies<'a>(
        &'a self,
        node: &'a Node,
        above: &mut Vec<(&'a Node, usize)>,
        found: &mut impl FnMut(&'a Origin, &'a Origin, String),
    ) {
        let length = node.as_map().map_or(node.items().len(), |map| map.len());
        if !node.is_collection()
            && let Some(operation) = self.replaced.get(&node.origin)
        {
            let segment = |&(parent, position): &(&Node, usize)| match parent
                .as_map()
                .and_then(|map| map.get_index(position))
            {
                Some((key, _)) => format!("/{}", Pointer::escape(&key.key_text())),
                None => format!("/{}", label(position, child(parent, position))),
            };
            found(operation, &node.origin, above.iter().map(segment).collect());
        }
        for position in 0..length {
            above.push((node, position));
            self.find_copies(child(node, position), above, found);
            above.pop();
        }
    }
}

/// Whether the walk passes through an alias, which shows as a value written above its own key or list.
fn is_copy(root: &Node, positions: &[usize]) -> bool {
    let mut node = root;
    positions.iter().any(|&position| {
        let (parent, key) = (node, node.as_map().and_then(|map| map.get_index(position)));
        node = child(parent, position);
        node.origin.is_above(&parent.origin) || key.is_some_and(|(key, _)| node.origin.is_above(&key.origin))
    })
}

fn spell(tokens: &[Token]) -> String {
    tokens.iter().fold(String::new(), |mut text, token| {
        let _ = write!(text, "/{}", token.segment);
        text
    })
}
