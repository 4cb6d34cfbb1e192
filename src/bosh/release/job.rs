//! One [`Job`] of a release: the properties and links that its spec declares, and its [`Template`]s.

use std::sync::Arc;

use foldhash::HashMap;

use crate::source::{Name, Source};
use crate::yaml::Node;

#[derive(Clone)]
pub struct Job {
    pub name: Name,
    /// The spec as it is written.
    pub spec: Node,
    /// The packages that its spec lists.
    pub packages: Vec<Name>,
    /// In the spec's order.
    pub properties: Vec<Property>,
    /// The position of each property, by name.
    pub(super) positions: HashMap<String, usize>,
    pub provides: Vec<Provided>,
    pub consumes: Vec<Consumed>,
    /// `monit` first, then the spec's order, which is the order that the director runs them in.
    pub templates: Vec<Template>,
    /// `properties_schema.json`.
    pub schema: Option<Node>,
    /// The spec's `process`, not yet interpreted.
    pub process: Option<Node>,
    pub macros: Macros,
}

/// The files of a release's own `templates/`, by their names below it, for Jinja to import.
pub(crate) type Macros = Arc<[(String, Arc<Source>)]>;

impl Job {
    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties.get(*self.positions.get(name)?)
    }
}

#[derive(Clone)]
pub struct Property {
    /// The dotted name.
    pub name: Name,
    pub description: Option<String>,
    pub default: Option<Node>,
    /// Its `type`, such as `certificate`. A director ignores it.
    pub kind: Option<Name>,
}

#[derive(Clone)]
pub struct Provided {
    pub name: Name,
    pub kind: Name,
    pub properties: Vec<Name>,
}

#[derive(Clone)]
pub struct Consumed {
    pub name: Name,
    pub kind: Name,
    pub optional: bool,
}

#[derive(Clone)]
pub struct Template {
    /// The name below the job's `templates/`, or `monit`.
    pub name: String,
    /// The path below the job's directory. It is relative and has no `..`.
    pub destination: String,
    pub engine: Engine,
    /// The file as it is: an ERB template need not be UTF-8.
    pub bytes: Arc<[u8]>,
    /// The file as text.
    pub source: Arc<Source>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// An ERB template without a tag, which is its own output.
    Verbatim,
    Erb,
    Jinja,
}
