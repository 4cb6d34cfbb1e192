//! One entry of `releases:`, which says what release a deployment needs and where it comes from.

use std::collections::BTreeMap;
use std::fmt;

use indexmap::IndexMap;

use super::digest::{Algorithm, Digest};
use super::url::{Location, Url};
use super::version;
use crate::source::Name;
use crate::yaml::Node;

/// Hex digits of the hash that ends the name of a fetched release.
const HASH_DIGITS: usize = 16;

#[derive(Clone)]
pub(crate) struct Pin {
    pub name: Name,
    pub version: Option<Name>,
    pub url: Option<Url>,
    /// The entry's `sha1`, as it is written.
    pub digest: Option<Name>,
    /// The release's entry in `release-sources`.
    pub repository: Option<Url>,
}

impl Pin {
    /// The entries of a manifest or a runtime config. The typed manifest reports those that are malformed.
    pub(crate) fn read_all(document: &Node, repositories: &BTreeMap<String, String>) -> Vec<Self> {
        let entries = document.get("releases").map_or(&[][..], Node::items);
        entries.iter().filter_map(|entry| Self::read(entry, repositories)).collect()
    }

    pub(crate) fn read(entry: &Node, repositories: &BTreeMap<String, String>) -> Option<Self> {
        let text = |key| entry.get(key).filter(|value| value.text().is_some_and(|text| !text.is_empty()));
        let [name, version, url, digest] =
            ["name", "version", "url", "sha1"].map(|key| text(key).map(Node::to_name));
        let name = name?;
        let repository = repositories.get(name.as_str()).map(|url| Url::new(url).for_git());
        Some(Self { name, version, url: url.map(|url| Url::new(&url)), digest, repository })
    }

    /// A release that is known only by its name.
    pub(crate) fn named(name: &Name) -> Self {
        Self { name: name.clone(), version: None, url: None, digest: None, repository: None }
    }

    /// The first pin of each name, or a later one of the same version if only that has a URL. A runtime
    /// config often repeats a release of the manifest.
    pub(crate) fn one_for_each_name(pins: &[Self]) -> Vec<&Self> {
        let mut chosen = IndexMap::<&str, &Self>::new();
        for pin in pins {
            let first = chosen.entry(&pin.name).or_insert(pin);
            if first.url.is_none() && pin.url.is_some() && first.version.as_deref() == pin.version.as_deref()
            {
                *first = pin;
            }
        }
        chosen.into_values().collect()
    }

    /// Whether a release of this version will do.
    pub(crate) fn takes(&self, actual: &str) -> bool {
        self.version.as_ref().is_none_or(|asked| version::satisfies(actual, asked))
    }

    /// The digest that a download must have. bosh checks none for other kinds of URL.
    pub(crate) fn download_digest(&self) -> Option<Digest> {
        match self.url.as_ref()?.location() {
            Location::Http => Digest::parse(self.digest.as_ref()?),
            Location::Git(_) | Location::Local(_) => None,
        }
    }

    /// The name of the directory that `fetch` keeps it in, or `None` if there is nowhere to fetch it from.
    ///
    /// One cache serves every project, and a fork or a compiled release has the name and version of its original.
    /// So the name ends with a hash of the digest, or else of the URL without its credentials.
    pub(crate) fn fetched_name(&self) -> Option<String> {
        let remote = self.url.as_ref().filter(|url| !matches!(url.location(), Location::Local(_)));
        let source = match self.download_digest() {
            Some(digest) => digest.to_string(),
            None => remote.or(self.repository.as_ref())?.identity(),
        };
        let label = match &self.version {
            Some(version) if version.as_str() == "create" => return None,
            Some(version) => format!("{}-{version}", self.name),
            None => self.name.to_string(),
        };
        let hash = Algorithm::Sha256.digest(format!("{label}\0{source}").as_bytes()).hex;
        let label = label.replace(|c: char| !c.is_ascii_alphanumeric() && !"._+-".contains(c), "_");
        Some(format!("{}-{}", label.trim_start_matches('.'), &hash[..HASH_DIGITS]))
    }
}

/// The name and the version, for a message.
impl fmt::Display for Pin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.version {
            Some(version) => write!(f, "`{}` {version}", self.name),
            None => write!(f, "`{}`", self.name),
        }
    }
}
