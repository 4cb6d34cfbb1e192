//! The vars store: a YAML map of the credentials that were generated.
//!
//! Anyone may read a [`Store`]. To change it, a run takes a [`LockedStore`], which waits for other writers. `edit`
//! works out the new text, keeping comments and layout, and `write` saves it so that no fault loses a value.
//!
//! Two of its keys are not variables, and bosh passes them by. `jobsmith_previous` holds the values that `certs`
//! replaced, and `jobsmith_rotations` the state of each CA that is being rotated.

mod edit;
mod journal;
mod write;

use std::sync::Arc;

use camino::Utf8Path;
use time::OffsetDateTime;

use self::write::StoreFile;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::{Files, Name, Role, Source, limits};
use crate::yaml::{self, Map, Node};

const PREVIOUS: &str = "jobsmith_previous";
const ROTATIONS: &str = "jobsmith_rotations";

#[derive(Clone)]
pub(crate) struct Store {
    source: Arc<Source>,
    /// With the changes that are not saved yet.
    entries: Map,
    /// Whether a writer was killed, and left the file to be finished.
    pub(super) is_interrupted: bool,
}

/// How far the rotation of a CA has come.
#[derive(Clone)]
pub(crate) struct Rotation {
    /// The last step that was taken: 1 or 2.
    pub step: usize,
    /// The value that does not sign: the new one after step 1, and the old one after step 2.
    pub other: Node,
    /// Whether the CA's `certificate` field holds both certificates, as `ca` fields do.
    pub bundles_certificate: bool,
}

/// The variables of a vars file or a store.
pub(super) fn variables(document: &Node) -> Result<Vec<(Name, Node)>> {
    if !document.is_null() && document.as_map().is_none() {
        return Err(document.mismatch("a file of variables", "a map of names to values").unread());
    }
    Ok(without_records(document.entries()))
}

fn without_records<'a>(entries: impl Iterator<Item = (&'a Node, &'a Node)>) -> Vec<(Name, Node)> {
    let variables = entries.filter(|(key, _)| !matches!(key.as_str(), Some(PREVIOUS | ROTATIONS)));
    variables.map(|(key, value)| (key.to_name(), value.clone())).collect()
}

impl Store {
    /// A missing file is an empty store.
    pub(crate) fn read(files: &Files, path: &Utf8Path) -> Result<Self> {
        files.derive(path.as_str(), |files| {
            let bytes = if files.exists(path) { files.bytes(path)? } else { Arc::default() };
            Self::parse(&files.name(path), &bytes)
        })
    }

    fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        let recovered = journal::recover(bytes);
        let source = Source::decode(name, Role::VarsFile, recovered.as_deref().unwrap_or(bytes))?;
        let document = yaml::parse(&source)?;
        variables(&document)?;
        let entries = document.as_map().cloned().unwrap_or_default();
        Ok(Self { source, entries, is_interrupted: recovered.is_some() })
    }

    /// How messages name the file.
    pub(crate) fn name(&self) -> &str {
        &self.source.name
    }

    pub(crate) fn variables(&self) -> Vec<(Name, Node)> {
        without_records(self.entries.iter())
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Node> {
        self.entries.get(name)
    }

    pub(crate) fn set(&mut self, name: &str, value: Node) {
        self.entries.insert(name.into(), value);
    }

    /// Puts `value` first among the previous values of a variable.
    pub(crate) fn keep_previous(&mut self, name: &str, value: Node) {
        let today = OffsetDateTime::now_utc().date().to_string();
        let record = Node::map([("replaced", today.into()), ("value", value)]);
        let older = self.record(PREVIOUS, name).map_or(&[][..], Node::items);
        let records = Node::list([record].into_iter().chain(older.iter().cloned()));
        self.set_record(PREVIOUS, name, Some(records));
    }

    pub(crate) fn rotation(&self, ca: &str) -> Option<Rotation> {
        let record = self.record(ROTATIONS, ca)?;
        Some(Rotation {
            step: if record.get("step")?.as_i64()? == 1 { 1 } else { 2 },
            other: record.get("other")?.clone(),
            bundles_certificate: record.get("bundles_certificate").and_then(Node::as_bool) == Some(true),
        })
    }

    /// `None` ends the rotation.
    pub(crate) fn set_rotation(&mut self, ca: &str, rotation: Option<Rotation>) {
        let record = rotation.map(|Rotation { step, other, bundles_certificate }| {
            Node::map([
                ("step", step.into()),
                ("bundles_certificate", bundles_certificate.into()),
                ("other", other),
            ])
        });
        self.set_record(ROTATIONS, ca, record);
    }

    fn record(&self, section: &str, name: &str) -> Option<&Node> {
        self.get(section)?.get(name)
    }

    fn set_record(&mut self, section: &str, name: &str, record: Option<Node>) {
        let mut records = self.get(section).and_then(Node::as_map).cloned().unwrap_or_default();
        match record {
            Some(record) => records.insert(name.into(), record),
            None => records.shift_remove(name),
        };
        if records.is_empty() {
            self.entries.shift_remove(section);
        } else {
            self.set(section, records.into());
        }
    }
}

impl Rotation {
    /// The certificate that is trusted beside the one that signs.
    pub(crate) fn other_certificate(&self) -> &str {
        self.other.get("certificate").and_then(Node::as_str).unwrap_or("")
    }
}

/// The sole right to change a store, with the store as it was when the right was granted.
pub(crate) struct LockedStore {
    pub store: Store,
    file: StoreFile,
}

impl LockedStore {
    /// Waits for other writers, and finishes the work of one that was killed.
    pub(crate) fn acquire(path: &Utf8Path) -> Result<Self> {
        let file = StoreFile::open(path).map_err(|error| write_failure(path.as_str(), &error))?;
        Ok(Self { store: Store::parse(path.as_str(), file.bytes())?, file })
    }

    /// Whether users other than its owner and its group may read the file.
    pub(crate) fn is_world_readable(&self) -> bool {
        self.file.is_world_readable()
    }

    /// Writes the changes that were made to [`LockedStore::store`].
    pub(crate) fn save(self) -> Result<()> {
        let Store { source, entries, .. } = self.store;
        let text = edit::rewrite(&source, &entries.into())?;
        if text.len() > limits::FILE_BYTES {
            let what = "with its new values the vars store";
            return Err(Diagnostic::over_limit(what, limits::FILE_BYTES, "bytes"));
        }
        self.file.replace(text.as_bytes()).map_err(|error| write_failure(&source.name, &error))
    }
}

fn write_failure(name: &str, error: &std::io::Error) -> Diagnostic {
    Diagnostic::io("write the vars store", name, error)
}
