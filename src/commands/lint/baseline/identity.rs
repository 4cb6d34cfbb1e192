//! What tells one finding from another, and stays the same when lines move or messages are reworded.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::bosh::ops::Pointer;
use crate::diagnostic::{Diagnostic, Secrets};
use crate::source::{Origin, Role, Source, paths};
use crate::yaml::{self, Node};

/// Longer text, such as a certificate, is known by its place alone.
const LONGEST_TEXT: usize = 200;

/// A finding as a baseline lists it. An empty field is left out.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Identity {
    /// From the baseline's directory. A release's file is named from its `jobs/` on.
    pub file: String,
    pub rule: String,
    /// The keys and names that lead to its place in a YAML file.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub at: String,
    /// What is written there, unless it is secret.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// Its subject.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub about: String,
    /// What its template said.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub said: String,
}

pub(super) struct Identifier {
    baseline_directory: Utf8PathBuf,
    repository: Utf8PathBuf,
    secrets: Secrets,
    /// For each file met so far, the path of each value by where it starts.
    places: HashMap<*const Source, HashMap<usize, String>>,
}

impl Identifier {
    pub(crate) fn new(baseline: &Utf8Path, secrets: Secrets) -> Self {
        let baseline_directory = paths::absolute(baseline).with_file_name("");
        Self { baseline_directory, repository: paths::repository_top(), secrets, places: HashMap::default() }
    }

    pub(crate) fn identify(&mut self, found: &Diagnostic) -> Identity {
        let origin = &found.origin;
        let text = self.secrets.quotable(origin).filter(|text| text.len() <= LONGEST_TEXT);
        let about = match &found.subject {
            Some(subject) => subject.to_string(),
            // With neither a place nor a subject, its words are all that it has.
            None if !origin.is_known() => found.message.clone(),
            None => String::new(),
        };
        Identity {
            file: self.file(origin),
            rule: found.rule.to_owned(),
            text: text.unwrap_or("").to_owned(),
            at: self.place(origin),
            about,
            said: found.derived.clone().unwrap_or_default(),
        }
    }

    /// Releases and temporary files lie elsewhere on each machine.
    fn file(&self, origin: &Origin) -> String {
        let path = Utf8Path::new(origin.file());
        let name = path.file_name().unwrap_or("").to_owned();
        match origin.role() {
            None | Some(Role::Variable) => path.to_string(),
            Some(Role::Spec | Role::Template) => {
                format!("/{path}").rsplit_once("/jobs/").map_or(name, |(_, below)| format!("jobs/{below}"))
            }
            _ if path.is_absolute() && !path.starts_with(&self.repository) => name,
            _ => paths::relative(path, &self.baseline_directory).into_string(),
        }
    }

    fn place(&mut self, origin: &Origin) -> String {
        let source = origin.source().filter(|source| !matches!(source.role, Role::Template | Role::Variable));
        let Some(source) = source else { return String::new() };
        let places = self.places.entry(Arc::as_ptr(source)).or_insert_with(|| {
            let mut places = HashMap::default();
            for document in yaml::parse_all(source).unwrap_or_default() {
                index(&document, "", source.role, &mut places);
            }
            places
        });
        places.get(&origin.bytes().start).cloned().unwrap_or_default()
    }
}

/// An item goes by its `name`, and an operation by its `path`. A position would change with its neighbours.
fn index(node: &Node, path: &str, role: Role, places: &mut HashMap<usize, String>) {
    let start = |node: &Node| node.origin.bytes().start;
    // An alias has been met already, at its anchor.
    if !node.is_collection() {
        places.entry(start(node)).or_insert_with(|| path.to_owned());
    }
    for item in node.items() {
        let label = match (item.get("path").and_then(Node::text), item.get("name").and_then(Node::text)) {
            (Some(target), _) if role == Role::OpsFile && path.is_empty() => format!("[{target}]"),
            (_, Some(name)) if !role.is_secret() => format!("/name={}", Pointer::escape(name)),
            _ => "/*".to_owned(),
        };
        index(item, &format!("{path}{label}"), role, places);
    }
    for (key, value) in node.entries() {
        // The keys inside a variable may be secret.
        let below = if role.is_secret() && !path.is_empty() {
            path.to_owned()
        } else {
            format!("{path}/{}", Pointer::escape(&key.key_text()))
        };
        index(key, &below, role, places);
        index(value, &below, role, places);
    }
    places.entry(start(node)).or_insert_with(|| path.to_owned());
}
