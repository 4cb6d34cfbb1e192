//! Lenient reading of the filled YAML. A value of the wrong shape counts as absent, since it is reported already.

use crate::workspace::deployment::Deployment;
use crate::yaml::Node;

/// The items of the list under `key`.
pub(super) fn items<'a>(node: &'a Node, key: &str) -> &'a [Node] {
    node.get(key).map_or(&[], Node::items)
}

/// The text under `key`.
pub(super) fn text<'a>(node: &'a Node, key: &str) -> Option<&'a str> {
    node.get(key)?.text()
}

/// The nodes of the keys that lead to a dotted name, outermost first. It stops at one that is absent.
pub(super) fn keys_along<'a>(mut node: &'a Node, dotted: &'a str) -> impl Iterator<Item = &'a Node> {
    dotted.split('.').map_while(move |name| {
        let (key, value) = node.entry(name)?;
        node = value;
        Some(key)
    })
}

/// Whether a job's entry in an addon is on some instance group.
pub(super) fn is_placed(deployment: &Deployment, job: &Node) -> bool {
    let mut placed = deployment.plan.groups.iter().flat_map(|group| &group.listed);
    job.get("name").is_some_and(|name| placed.any(|placed| placed.entry.name.origin == name.origin))
}
