//! Certificates that take a name from a link, with `consumes: {alternative_name: {from: LINK}}`.
//!
//! The name is the link's address in BOSH DNS, which only a plan knows. So a deployment that has such a certificate
//! is planned once with stand-ins, and [`with_link_names`] then writes the names into the options.

use crate::yaml::{Map, Node};

/// Whether any variable of the manifest consumes a link.
pub(crate) fn consumes_links(manifest: &Node) -> bool {
    let definitions = manifest.get("variables").map_or(&[][..], Node::items);
    definitions.iter().any(|definition| definition.get("consumes").is_some_and(|links| !links.is_null()))
}

/// The manifest with each consumed link moved into its certificate's options, as a director does before it asks
/// CredHub. `address` takes the link's name and type, and whether a wildcard is wanted. A link that it has no
/// answer for stays under `consumes`.
pub(crate) fn with_link_names(manifest: &Node, address: impl Fn(&str, &str, bool) -> Option<String>) -> Node {
    let mut manifest = manifest.clone();
    let definitions = manifest.as_map_mut().and_then(|map| map.get_mut("variables")?.as_list_mut());
    for definition in definitions.into_iter().flatten() {
        if definition.get("type").and_then(Node::as_str) != Some("certificate") {
            continue;
        }
        let consumes = definition.get("consumes").cloned().unwrap_or_default();
        for (key, link) in consumes.entries() {
            let key = key.key_text();
            let text = |field: &str| link.get(field).and_then(Node::text);
            let wildcard = link.dig("properties.wildcard").and_then(Node::as_bool) == Some(true);
            if let Some(name) =
                address(text("from").unwrap_or(&key), text("link_type").unwrap_or("address"), wildcard)
            {
                add_name(definition, &key, Node::new(name, &link.origin));
            }
        }
    }
    manifest
}

/// Returns `None`, and leaves the link under `consumes`, if the definition has no place for the name.
fn add_name(definition: &mut Node, key: &str, name: Node) -> Option<()> {
    let definition = definition.as_map_mut()?;
    let options = definition.entry("options".into()).or_default();
    if options.is_null() {
        *options = Node::new(Map::default(), &name.origin);
    }
    let option = match key {
        "common_name" => "common_name",
        "alternative_name" => "alternative_names",
        _ => return None,
    };
    let given = options.as_map_mut()?.entry(option.into()).or_default();
    if key == "alternative_name" {
        let mut names = match given.as_list() {
            Some(items) => items.to_vec(),
            None if given.is_null() => Vec::new(),
            // A placeholder for a list, which is spliced in once it is filled.
            None => vec![given.clone()],
        };
        let origin = given.origin.or(&name.origin).clone();
        names.push(name);
        *given = Node::new(names, &origin);
    } else if given.is_null() {
        *given = name;
    }
    definition.get_mut("consumes")?.as_map_mut()?.shift_remove(key).map(drop)
}
