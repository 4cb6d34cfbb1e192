//! The entries of `variables:` that come, go or are generated again.

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};

use super::causes::{Cause, Sides};
use super::model::VariableChanges;
use crate::bosh::manifest::Deployer;
use crate::bosh::vars::placeholder;
use crate::source::Origin;
use crate::workspace::deployment::Deployment;
use crate::yaml::Node;

/// The variables that get a new value from the director's config server.
#[derive(Default)]
pub(super) struct Regenerated<'a> {
    /// By the origin of a value that holds one, its name and its definition.
    uses: HashMap<&'a Origin, (&'a str, &'a Origin)>,
}

impl Regenerated<'_> {
    /// A cause for each of them that these values hold.
    pub(super) fn causes(&self, values: &[&Node]) -> impl Iterator<Item = Cause> {
        let mut found = IndexSet::new();
        if !self.uses.is_empty() {
            for value in values {
                value.walk(&mut |node| found.extend(self.uses.get(&node.origin)));
            }
        }
        found
            .into_iter()
            .map(|(name, definition)| Cause::at(format!("(({name})) is generated again"), definition))
    }
}

pub(super) fn compare<'a>(sides: &Sides<'a>) -> (VariableChanges, Regenerated<'a>) {
    let (before, after) = (definitions(sides.old), definitions(sides.new));
    let only_in = |these: &IndexMap<&str, &Node>, those: &IndexMap<&str, &Node>| {
        these.keys().filter(|name| !those.contains_key(*name)).map(|name| name.to_string()).collect()
    };
    let mut again = after.clone();
    again.retain(|name, is| before.get(name).is_some_and(|was| is_generated_again(sides.new, name, was, is)));
    let uses = sides.new.documents.variables.uses.iter().filter_map(|used| {
        let (name, definition) = again.get_key_value(placeholder::root(&used.name))?;
        Some((&used.origin, (*name, &definition.origin)))
    });
    let regenerated = Regenerated { uses: uses.collect() };
    let changes = VariableChanges {
        added: only_in(&after, &before),
        removed: only_in(&before, &after),
        regenerated: again.keys().map(|name| name.to_string()).collect(),
    };
    (changes, regenerated)
}

fn definitions(side: &Deployment) -> IndexMap<&str, &Node> {
    let written = &side.documents.written;
    let lists = [&written.manifest].into_iter().chain(&written.runtime).filter_map(|it| it.get("variables"));
    lists.flat_map(Node::items).filter_map(|entry| Some((entry.get("name")?.text()?, entry))).collect()
}

fn is_generated_again(new: &Deployment, name: &str, was: &Node, is: &Node) -> bool {
    // The bosh CLI fills in a value from a file or the vars store, and the director's is never used.
    if new.plan.deployer != Deployer::Director || new.documents.variables.origin(name).is_some() {
        return false;
    }
    let converges =
        new.manifest.node.dig("features.converge_variables").and_then(Node::as_bool) == Some(true);
    match is.get("update_mode").and_then(Node::as_str) {
        Some("overwrite") => true,
        Some(mode) if mode != "converge" => false,
        None if !converges => false,
        _ => ["type", "options", "consumes"].into_iter().any(|key| was.get(key) != is.get(key)),
    }
}
