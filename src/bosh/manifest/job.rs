//! A job as an instance group or an addon lists it, and a release as `releases` does.

use crate::bosh::release::{Provided, report_duplicates};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::Name;
use crate::yaml::{Fields, Node};

#[derive(Clone)]
pub(crate) struct ReleaseRef {
    pub name: Name,
    pub version: Option<Name>,
}

#[derive(Clone, Default)]
pub(crate) struct JobEntry {
    pub name: Name,
    pub release: Name,
    /// Present, even as `{}`, it shuts out the group's and the global properties.
    pub properties: Option<Node>,
    pub provides: Vec<(Name, Provide)>,
    pub consumes: Vec<(Name, Consume)>,
    pub custom_providers: Vec<Provided>,
    /// The entry as it is written.
    pub node: Node,
}

#[derive(Clone)]
pub(crate) enum Provide {
    /// The string `nil`.
    Blocked,
    As {
        alias: Option<Name>,
        shared: bool,
    },
}

#[derive(Clone)]
pub(crate) enum Consume {
    /// The string `nil`.
    Blocked,
    /// The manifest spells the link out.
    Manual(Node),
    From {
        from: Option<Name>,
        deployment: Option<Name>,
        network: Option<Name>,
        ip_addresses: Option<bool>,
    },
    /// Already reported.
    Invalid,
}

impl ReleaseRef {
    pub(super) fn read_all(parent: &Fields, findings: &Findings) -> Vec<Self> {
        let read = |node| {
            let fields = Fields::of(node, "a release", findings)?;
            let (name, version) = (fields.required_text("name"), fields.text("version"));
            fields.allow(&["url", "sha1", "stemcell", "exported_from"]);
            fields.advise_unknown();
            Some(Self { name: name?, version })
        };
        let releases: Vec<Self> = parent.list("releases").iter().filter_map(read).collect();
        report_duplicates("release", releases.iter().map(|release| &release.name), findings);
        releases
    }
}

impl JobEntry {
    pub(super) fn read(node: &Node, in_addon: bool, findings: &Findings) -> Option<Self> {
        let fields = Fields::of(node, "a job", findings)?;
        let (name, release) = (fields.required_text("name"), fields.required_text("release"));
        if !in_addon && let Some(null) = fields.raw("properties").filter(|properties| properties.is_null()) {
            findings.push(
                null.mismatch("`properties` of a job", "a map")
                    .help("write `properties: {}`, or leave the key out"),
            );
        }
        let links = |key| {
            fields.map(key).into_iter().flat_map(Node::entries).map(|(name, how)| (name.to_name(), how))
        };
        let custom: Vec<_> = fields
            .list("custom_provider_definitions")
            .iter()
            .filter_map(|node| Provided::read(node, findings))
            .collect();
        let job = Self {
            properties: fields.map("properties").cloned(),
            provides: links("provides")
                .filter_map(|(name, how)| provide(&name, how, findings).map(|how| (name, how)))
                .collect(),
            consumes: links("consumes")
                .map(|(name, how)| (name.clone(), consume(&name, how, findings).unwrap_or(Consume::Invalid)))
                .collect(),
            // The director drops them from an addon's job.
            custom_providers: if in_addon { Vec::new() } else { custom },
            node: node.clone(),
            name: name?,
            release: release?,
        };
        fields.advise_unknown();
        Some(job)
    }
}

/// The fields of a link's entry, which the director wants to be a map without `name` or `type`.
fn link_fields<'a>(what: &'a str, node: &'a Node, findings: &'a Findings) -> Option<Fields<'a>> {
    if node.as_map().is_none() {
        findings.push(
            node.mismatch(what, "a map or the word `nil`")
                .help("to turn a link off, write `nil`; YAML's null is not it"),
        );
        return None;
    }
    let fields = Fields::of(node, what, findings)?;
    for fixed in ["name", "type"].into_iter().filter_map(|key| fields.raw(key)) {
        findings.push(
            Diagnostic::new(Rule::Link, format!("only the release can set the name or type of {what}"))
                .at(&fixed.origin),
        );
    }
    Some(fields)
}

fn provide(name: &Name, node: &Node, findings: &Findings) -> Option<Provide> {
    if node.as_str() == Some("nil") {
        return Some(Provide::Blocked);
    }
    let what = format!("the provided link `{name}`");
    let fields = link_fields(&what, node, findings)?;
    let provide = Provide::As {
        alias: fields.text("as"),
        shared: fields.any("shared").and_then(Node::as_bool) == Some(true),
    };
    fields.allow(&["aliases"]);
    fields.advise_unknown();
    Some(provide)
}

fn consume(name: &Name, node: &Node, findings: &Findings) -> Option<Consume> {
    if node.as_str() == Some("nil") {
        return Some(Consume::Blocked);
    }
    let what = format!("the consumed link `{name}`");
    let fields = link_fields(&what, node, findings)?;
    let [instances, properties, address] =
        ["instances", "properties", "address"].map(|key| fields.raw(key).is_some());
    let consume = Consume::From {
        from: fields.text("from"),
        deployment: fields.text("deployment"),
        network: fields.text("network"),
        ip_addresses: fields.bool("ip_addresses"),
    };
    fields.advise_unknown();
    let problem = match (instances, properties) {
        (true, _) | (_, true) if node.get("from").is_some() => {
            "has both `from` and the `instances` or `properties` of a manual link"
        }
        (false, true) => "has `properties` without `instances`",
        _ if instances || address => {
            fields.map("properties");
            fields.list("instances");
            return Some(Consume::Manual(node.clone()));
        }
        _ => return Some(consume),
    };
    findings.push(Diagnostic::new(Rule::Link, format!("{what} {problem}")).at(&name.origin));
    None
}
