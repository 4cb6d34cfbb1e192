//! BOSH DNS names: the long form made of labels, and the short form made of the director's row numbers.

use std::sync::Arc;

use foldhash::HashMap;

use crate::bosh::manifest::Manifest;
use crate::diagnostic::{Diagnostic, Findings, Result, Rule};
use crate::source::Name;

pub(super) const DOMAIN: &str = "bosh";

/// The criteria of `link.address`.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default)]
pub struct Query {
    pub azs: Vec<String>,
    pub status: Option<String>,
    pub initial_health_check: Option<String>,
    /// The id of one instance.
    pub uuid: Option<String>,
}

/// The row numbers that a director gives. Each counts from 1 in the order met, and is never given again.
#[derive(Clone, Default)]
pub(super) struct Ids {
    pub azs: Numbers,
    pub networks: Numbers,
    pub instances: Numbers,
    /// Instance groups and link groups share one sequence; see [`group_key`].
    pub groups: Numbers,
}

#[derive(Clone, Default)]
pub(super) struct Numbers(HashMap<String, usize>);

impl Numbers {
    pub(super) fn add(&mut self, name: &str) {
        let next = self.0.len() + 1;
        self.0.entry(name.to_owned()).or_insert(next);
    }

    pub(super) fn add_all<'a>(&mut self, names: impl Iterator<Item = &'a String>) {
        for name in names {
            self.add(name);
        }
    }

    pub(super) fn get(&self, name: &str) -> Option<usize> {
        self.0.get(name).copied()
    }
}

pub(super) fn group_key(deployment: &str, is_link: bool, name: &str) -> String {
    format!("{deployment}/{is_link}/{name}")
}

/// How the names of a group on one network are made.
#[derive(Clone)]
pub struct GroupAddress(pub(super) Form);

#[derive(Clone)]
pub(super) enum Form {
    /// A manual link's address, or a disk link's lack of one.
    Fixed(Option<String>),
    /// `<group>.<network>.<deployment>`.
    Long {
        ids: Arc<Ids>,
        labels: String,
    },
    Short {
        ids: Arc<Ids>,
        group: usize,
        network: usize,
    },
}

impl GroupAddress {
    pub fn encode(&self, query: &Query) -> Result<Option<String>, String> {
        let (ids, tail, mut parts) = match (&self.0, &query.uuid) {
            (Form::Fixed(address), _) => return Ok(address.clone()),
            (Form::Long { labels, .. }, Some(id)) => return Ok(Some(format!("{id}.{labels}.{DOMAIN}"))),
            (Form::Long { ids, labels }, None) => (ids, labels.clone(), Vec::new()),
            (Form::Short { ids, group, network }, id) => {
                let number = |id: &String| {
                    ids.instances
                        .get(id)
                        .map(|number| format!("m{number}"))
                        .ok_or(format!("Unknown instance UUID: '{id}'"))
                };
                let instance = id.as_ref().map(number).transpose()?;
                (ids, format!("q-g{group}"), instance.into_iter().chain([format!("n{network}")]).collect())
            }
        };
        for az in &query.azs {
            parts.push(format!("a{}", ids.azs.get(az).ok_or_else(|| format!("Unknown AZ: '{az}'"))?));
        }
        parts.push(
            match query.status.as_deref() {
                Some("unhealthy") => "s1",
                Some("healthy") => "s3",
                Some("all") => "s4",
                _ => "s0",
            }
            .into(),
        );
        parts.extend(match query.initial_health_check.as_deref() {
            Some("asynchronous") => Some("y0".into()),
            Some("synchronous") => Some("y1".into()),
            _ => None,
        });
        parts.sort();
        Ok(Some(format!("q-{}.{tail}.{DOMAIN}", parts.concat())))
    }

    pub(super) fn of_instance(&self, id: &str) -> Option<String> {
        self.encode(&Query { uuid: Some(id.to_owned()), ..Query::default() }).ok().flatten()
    }
}

/// A name as one label of a DNS name.
pub(crate) fn label(name: &str) -> String {
    let kept = |character: &char| matches!(character, 'a'..='z' | '0'..='9' | '-');
    name.to_lowercase().replace('_', "-").chars().filter(kept).collect()
}

/// Checks the names of a manifest that become parts of DNS names.
pub(super) fn check_names(manifest: &Manifest, findings: &Findings) {
    let groups = || manifest.groups.iter().map(|group| &group.name);
    let networks = manifest.groups.iter().flat_map(|group| &group.networks).map(|used| &used.name);
    for name in groups().chain(networks).chain([&manifest.name]) {
        findings.ok(check_label(name));
    }
    check_distinct(groups(), findings);
}

fn check_label(name: &Name) -> Result<()> {
    let label = label(name);
    if label.starts_with('-') || label.ends_with('-') {
        let message =
            format!("`{name}` becomes `{label}` in DNS names, which cannot start or end with a hyphen");
        return Err(Diagnostic::new(Rule::Manifest, message).at(&name.origin));
    }
    Ok(())
}

/// Instance groups whose names differ must also differ in DNS.
fn check_distinct<'a>(groups: impl Iterator<Item = &'a Name>, findings: &Findings) {
    let mut seen = HashMap::<String, &Name>::default();
    for name in groups {
        if let Some(other) = seen.insert(label(name), name).filter(|other| ***other != **name) {
            let message =
                format!("the instance groups `{other}` and `{name}` are both `{}` in DNS names", label(name));
            let error = Diagnostic::new(Rule::DuplicateName, message);
            findings.push(error.at(&name.origin).note_at("the other", &other.origin));
        }
    }
}
