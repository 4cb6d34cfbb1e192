//! A release's `release.MF`, which lists its jobs and packages with their fingerprints.

use std::collections::BTreeMap;
use std::fmt;

use crate::diagnostic::Result;
use crate::source::{Role, Source};
use crate::yaml::{self, Node, Value};

#[derive(Clone)]
pub(crate) struct ReleaseManifest {
    pub name: Option<String>,
    pub version: Option<String>,
    /// The abbreviated id of the commit that it was built from.
    pub commit: Option<String>,
    /// The fingerprint of each job, by name.
    pub jobs: BTreeMap<String, String>,
    /// Source packages and compiled ones, by name.
    pub packages: BTreeMap<String, Package>,
}

#[derive(Clone)]
pub(crate) struct Package {
    pub fingerprint: String,
    pub dependencies: Vec<String>,
    /// What it was compiled on, such as `ubuntu-jammy/1.400`. `None` if the release has its source.
    pub stemcell: Option<String>,
}

impl ReleaseManifest {
    /// `name` is how messages name the file.
    pub(crate) fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        let document = yaml::parse(&Source::decode(name, Role::Spec, bytes)?)?;
        let entries = |key| {
            let items = document.get(key).map_or(&[][..], Node::items);
            items.iter().filter_map(|entry| Some((text(entry, "name")?, entry)))
        };
        let package = |entry: &Node| Package {
            fingerprint: fingerprint(entry),
            dependencies: entry
                .get("dependencies")
                .map_or(&[][..], Node::items)
                .iter()
                .filter_map(written)
                .collect(),
            stemcell: text(entry, "stemcell"),
        };
        let is_hex =
            |commit: &String| !commit.is_empty() && commit.bytes().all(|digit| digit.is_ascii_hexdigit());
        let packages = entries("compiled_packages").chain(entries("packages"));
        Ok(Self {
            name: text(&document, "name"),
            version: text(&document, "version"),
            commit: text(&document, "commit_hash").filter(is_hex),
            jobs: entries("jobs").map(|(name, entry)| (name, fingerprint(entry))).collect(),
            packages: packages.map(|(name, entry)| (name, package(entry))).collect(),
        })
    }
}

/// The name and the version, for a message.
impl fmt::Display for ReleaseManifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, version) = (self.name.as_deref(), self.version.as_deref());
        write!(f, "`{}` {}", name.unwrap_or_default(), version.unwrap_or("with no version"))
    }
}

/// Where a release's repository keeps the manifest of a version, below `releases` or `dev_releases`. Old
/// repositories have no directory for the name.
pub(crate) fn manifest_paths(top: &str, name: &str, version: &str) -> [String; 2] {
    [format!("{top}/{name}/{name}-{version}.yml"), format!("{top}/{name}-{version}.yml")]
}

fn fingerprint(entry: &Node) -> String {
    text(entry, "fingerprint").or_else(|| text(entry, "version")).unwrap_or_default()
}

fn text(map: &Node, key: &str) -> Option<String> {
    map.get(key).and_then(written)
}

/// An unquoted `1.10` is still that version, and `12e3456` still that commit.
fn written(node: &Node) -> Option<String> {
    match node.value {
        Value::String(_) | Value::Binary(_) => Some(node.key_text().into_owned()),
        Value::Number(_) | Value::Bool(_) => Some(node.origin.text().to_owned()),
        _ => None,
    }
}
