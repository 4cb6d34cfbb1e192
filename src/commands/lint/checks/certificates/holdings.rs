//! The certificates and keys that each job is given.

use std::rc::Rc;

use foldhash::HashMap;

use crate::bosh::plan::PlannedJob;
use crate::bosh::vars::{Certificate, placeholder, public_key_of};
use crate::diagnostic::words;
use crate::source::Origin;
use crate::workspace::deployment::Deployment;
use crate::yaml::Node;

/// What one job of one group is given.
pub(super) struct Holdings<'a> {
    pub group: &'a str,
    pub job: &'a str,
    /// `None` without its release.
    pub planned: Option<&'a PlannedJob>,
    pub values: Vec<PemValue<'a>>,
    /// The values that reach it through its links.
    pub linked: Vec<PemValue<'a>>,
}

/// A string that holds PEM.
pub(super) struct PemValue<'a> {
    /// The keys that lead to it.
    pub path: Vec<&'a str>,
    /// The map that it is in. Values with the same are each other's neighbours.
    map: *const Node,
    pub text: &'a str,
    pub origin: &'a Origin,
    /// The variable that it comes from.
    pub variable: Option<&'a str>,
    pub contents: Rc<Contents>,
    /// Whether it comes with a key, so that the job presents it or signs with it. Otherwise the job trusts it.
    pub has_key: bool,
}

pub(super) struct Contents {
    pub certificates: Vec<Certificate>,
    /// The public half of its private key.
    pub private_key: Option<Vec<u8>>,
}

/// The words that tell a certificate from its key, and not one pair from another.
const PART_WORDS: [&str; 11] =
    ["cert", "certs", "certificate", "crt", "chain", "key", "private", "public", "pem", "tls", "ssl"];

impl PemValue<'_> {
    /// Its property, as in `tls.certificate`.
    pub(super) fn name(&self) -> String {
        self.path.join(".")
    }

    /// How a message names its certificate.
    pub(super) fn title(&self) -> String {
        match self.variable {
            Some(variable) => format!("the certificate `{variable}`"),
            None => format!("the certificate in `{}`", self.name()),
        }
    }

    /// The certificate that the job presents, if this is one.
    pub(super) fn presented(&self) -> Option<&Certificate> {
        self.contents.certificates.first().filter(|certificate| self.has_key && !certificate.is_ca)
    }

    /// The certificates that the job trusts, if this is such a value.
    pub(super) fn trusted(&self) -> &[Certificate] {
        if self.has_key { &[] } else { &self.contents.certificates }
    }

    /// Whether its name says that `key` is its key: `client_cert` and `client_key`, or both in one string.
    pub(super) fn is_paired_with(&self, key: &Self) -> bool {
        if self.contents.certificates.is_empty() || key.contents.private_key.is_none() || self.map != key.map
        {
            return false;
        }
        // Strings that each hold both are pairs of their own.
        if self.contents.private_key.is_some() || !key.contents.certificates.is_empty() {
            return std::ptr::eq(self, key);
        }
        let (own, theirs) = (self.stem(), key.stem());
        own == theirs || (!theirs.is_empty() && own.strip_suffix(&["ca".to_owned()]) == Some(&theirs))
    }

    /// Whether `key` holds the private key of one of its certificates.
    pub(super) fn matches(&self, key: &Self) -> bool {
        let certificates = &self.contents.certificates;
        certificates
            .iter()
            .any(|certificate| Some(&certificate.public_key) == key.contents.private_key.as_ref())
    }

    fn stem(&self) -> Vec<String> {
        let mut stem = words(self.path.last().unwrap_or(&""));
        stem.retain(|word| !PART_WORDS.contains(&word.as_str()));
        stem
    }
}

impl<'a> Holdings<'a> {
    /// The values that share a map, a map at a time.
    pub(super) fn neighbours(&self) -> impl Iterator<Item = &[PemValue<'a>]> {
        self.values.chunk_by(|a, b| a.map == b.map).filter(|values| values.len() <= NEIGHBOURS)
    }
}

/// Each is compared with each, and a map with more than these is a trust store, which has no pairs.
const NEIGHBOURS: usize = 64;

pub(super) fn of_jobs(deployment: &Deployment) -> Vec<Holdings<'_>> {
    let mut collector = Collector { variables: HashMap::default(), contents: HashMap::default() };
    for used in &deployment.documents.variables.uses {
        collector.variables.entry(&used.origin).or_insert(placeholder::root(&used.name));
    }
    let mut all = Vec::new();
    for group in &deployment.plan.groups {
        for listed in &group.listed {
            let job = listed.entry.name.as_str();
            let planned = group.jobs.iter().find(|planned| *planned.spec.name == job);
            let mut holdings =
                Holdings { group: &group.name, job, planned, values: Vec::new(), linked: Vec::new() };
            let properties = planned.map_or(&listed.given, |planned| &planned.properties);
            collector.collect(properties, &mut Vec::new(), &mut holdings.values);
            for (_, link) in planned.iter().flat_map(|planned| &planned.links) {
                if let Some(properties) = link.data.get("properties") {
                    collector.collect(properties, &mut Vec::new(), &mut holdings.linked);
                }
            }
            all.push(holdings);
        }
    }
    all
}

struct Collector<'a> {
    /// By the place of a placeholder.
    variables: HashMap<&'a Origin, &'a str>,
    /// By their text, since most are given to many jobs.
    contents: HashMap<&'a str, Rc<Contents>>,
}

impl<'a> Collector<'a> {
    /// Adds the values of one map together, and then those of the maps below it.
    fn collect(&mut self, map: &'a Node, path: &mut Vec<&'a str>, all: &mut Vec<PemValue<'a>>) {
        let start = all.len();
        let children = || {
            let entries = map.entries().map(|(key, value)| (key.text().unwrap_or(""), value));
            entries.flat_map(|(key, value)| {
                value.as_list().unwrap_or(std::slice::from_ref(value)).iter().map(move |item| (key, item))
            })
        };
        for (key, node) in children() {
            if let Some(text) = node.as_str().filter(|text| text.contains("-----BEGIN ")) {
                let read =
                    || Contents { certificates: Certificate::all(text), private_key: public_key_of(text) };
                all.push(PemValue {
                    path: [path.as_slice(), &[key]].concat(),
                    map,
                    text,
                    origin: &node.origin,
                    variable: self.variables.get(&node.origin).copied(),
                    contents: self.contents.entry(text).or_insert_with(|| Rc::new(read())).clone(),
                    has_key: false,
                });
            }
        }
        let neighbours = &mut all[start..];
        if neighbours.len() <= NEIGHBOURS {
            for position in 0..neighbours.len() {
                let value = &neighbours[position];
                // `ca` may repeat a CA's own certificate, and is trusted all the same.
                let is_its_key =
                    |key| value.is_paired_with(key) || (value.matches(key) && value.stem() != ["ca"]);
                neighbours[position].has_key = neighbours.iter().any(is_its_key);
            }
        }
        for (key, node) in children().filter(|(_, node)| node.as_map().is_some()) {
            path.push(key);
            self.collect(node, path, all);
            path.pop();
        }
    }
}
