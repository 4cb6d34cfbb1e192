//! What a test gives its job: properties, links and an instance.
//!
//! A file, a fixture, a test and a case each have a [`Setup`], and [`Setup::over`] layers them. The doc
//! comments on fields are the descriptions in `schemas/job-test.json`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use wildmatch::WildMatch;

use super::section::Section;
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::Name;
use crate::yaml::{Fields, Node};

pub(super) type Object = serde_json::Map<String, serde_json::Value>;

#[derive(Clone, Default, JsonSchema)]
pub(super) struct Setup {
    /// Files in `spec/fixtures/`, without `.yml`, that give any of the keys beside this one.
    #[schemars(with = "Option<Vec<String>>")]
    pub fixtures: Vec<Name>,
    /// The job's properties, as in a manifest. A test's merge into the file's, and null unsets one.
    #[schemars(with = "Option<Object>")]
    pub properties: Option<Node>,
    /// The links that the job consumes, by name. Null takes one away.
    #[schemars(with = "Option<BTreeMap<String, Option<Link>>>")]
    pub links: Vec<(Name, Option<Link>)>,
    #[schemars(with = "Option<Instance>")]
    pub instance: Instance,
    /// Where native jobs live on their host. The default is /var/vcap.
    #[schemars(with = "Option<String>")]
    pub root: Option<Name>,
    /// Files that must render besides those that the expectations name, by destination. `*` stands for any text.
    #[schemars(with = "Option<Vec<String>>")]
    pub templates: Vec<Name>,
    /// The file of each expectation that names neither a file nor a process.
    #[schemars(with = "Option<String>")]
    pub file: Option<Name>,
    pub section: Option<Section>,
}

#[derive(Clone, Default, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(super) struct Link {
    /// The default is one instance.
    pub instances: Option<Vec<Peer>>,
    #[schemars(with = "Option<Object>")]
    pub properties: Option<Node>,
    /// The answer to `link.address`.
    #[schemars(with = "Option<String>")]
    pub address: Option<Name>,
    /// The provider's instance group. The default is the link's name.
    #[schemars(with = "Option<String>")]
    pub instance_group: Option<Name>,
}

/// An instance as a link shows it.
#[derive(Clone, Default, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(super) struct Peer {
    /// The instance group.
    #[schemars(with = "Option<String>")]
    pub name: Option<Name>,
    pub index: Option<usize>,
    #[schemars(with = "Option<String>")]
    pub id: Option<Name>,
    #[schemars(with = "Option<String>")]
    pub az: Option<Name>,
    /// The default is whether the index is 0.
    pub bootstrap: Option<bool>,
    #[schemars(with = "Option<String>")]
    pub address: Option<Name>,
}

/// The instance that the job is rendered for, which templates see as `spec`.
#[derive(Clone, Default, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(super) struct Instance {
    #[schemars(flatten)]
    pub peer: Peer,
    /// It is the address too, unless that is given.
    #[schemars(with = "Option<String>")]
    pub ip: Option<Name>,
    #[schemars(with = "Option<String>")]
    pub deployment: Option<Name>,
    /// In place of the one network, `default`.
    #[schemars(with = "Option<Object>")]
    pub networks: Option<Node>,
}

impl Setup {
    pub(super) fn read(fields: &Fields, findings: &Findings) -> Self {
        let link = |(name, link): (&Node, &Node)| {
            (name.to_name(), if link.is_null() { None } else { Link::read(link, findings) })
        };
        let root = fields.text("root");
        if let Some(relative) = root.as_ref().filter(|root| !root.starts_with('/')) {
            findings.push(
                Diagnostic::new(Rule::WrongType, "`root` must be an absolute path").at(&relative.origin),
            );
        }
        Self {
            fixtures: fields.texts("fixtures"),
            properties: fields.map("properties").cloned(),
            links: fields.map("links").into_iter().flat_map(Node::entries).map(link).collect(),
            instance: fields
                .any("instance")
                .and_then(|node| Instance::read(node, findings))
                .unwrap_or_default(),
            root,
            templates: fields.texts("templates"),
            file: fields.text("file"),
            section: fields.any("section").and_then(|node| Section::read(node, findings)),
        }
    }

    /// Whether `templates` has this destination.
    pub(super) fn lists(&self, destination: &str) -> bool {
        self.templates.iter().any(|pattern| WildMatch::new(pattern).matches(destination))
    }

    /// This setup, with what it leaves out taken from the `shared` one.
    pub(super) fn over(&self, shared: &Self) -> Self {
        let (own, shared) = (self.clone(), shared.clone());
        let mut links = shared.links;
        for (name, link) in own.links {
            let below = links.extract_if(.., |(other, _)| **other == *name).last().and_then(|(_, link)| link);
            links.push((name, link.map(|link| link.over(below.unwrap_or_default()))));
        }
        Self {
            fixtures: Vec::new(),
            properties: layered(own.properties, shared.properties),
            links,
            instance: own.instance.over(shared.instance),
            root: own.root.or(shared.root),
            templates: if own.templates.is_empty() { shared.templates } else { own.templates },
            // A section belongs to the file that it was named for.
            section: if own.file.is_some() { own.section } else { own.section.or(shared.section) },
            file: own.file.or(shared.file),
        }
    }
}

fn layered(over: Option<Node>, below: Option<Node>) -> Option<Node> {
    match (over, below) {
        (Some(over), Some(below)) => Some(below.merged(&over)),
        (over, below) => over.or(below),
    }
}

impl Link {
    fn read(node: &Node, findings: &Findings) -> Option<Self> {
        let fields = Fields::of(node, "a link", findings)?;
        let peer = |node| {
            let fields = Fields::of(node, "an instance of a link", findings)?;
            let peer = Peer::read(&fields);
            fields.deny_unknown();
            Some(peer)
        };
        let link = Self {
            instances: fields
                .any("instances")
                .map(|_| fields.list("instances").iter().filter_map(peer).collect()),
            properties: fields.map("properties").cloned(),
            address: fields.text("address"),
            instance_group: fields.text("instance_group"),
        };
        fields.deny_unknown();
        Some(link)
    }

    fn over(self, below: Self) -> Self {
        Self {
            instances: self.instances.or(below.instances),
            properties: layered(self.properties, below.properties),
            address: self.address.or(below.address),
            instance_group: self.instance_group.or(below.instance_group),
        }
    }
}

impl Peer {
    fn read(fields: &Fields) -> Self {
        Self {
            name: fields.text("name"),
            index: fields.count("index").map(|index| index.value),
            id: fields.text("id"),
            az: fields.text("az"),
            bootstrap: fields.bool("bootstrap"),
            address: fields.text("address"),
        }
    }

    fn over(self, below: Self) -> Self {
        Self {
            name: self.name.or(below.name),
            index: self.index.or(below.index),
            id: self.id.or(below.id),
            az: self.az.or(below.az),
            bootstrap: self.bootstrap.or(below.bootstrap),
            address: self.address.or(below.address),
        }
    }
}

impl Instance {
    fn read(node: &Node, findings: &Findings) -> Option<Self> {
        let fields = Fields::of(node, "`instance`", findings)?;
        let instance = Self {
            peer: Peer::read(&fields),
            ip: fields.text("ip"),
            deployment: fields.text("deployment"),
            networks: fields.map("networks").cloned(),
        };
        fields.deny_unknown();
        Some(instance)
    }

    fn over(self, below: Self) -> Self {
        Self {
            peer: self.peer.over(below.peer),
            ip: self.ip.or(below.ip),
            deployment: self.deployment.or(below.deployment),
            networks: self.networks.or(below.networks),
        }
    }
}
