//! One [`Job`] of a release: the properties and links that its spec declares, and its [`Template`]s.

use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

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
    /// For [`Job::spells`].
    pub(super) words: OnceLock<HashSet<Box<str>>>,
}

/// The files of a release's own `templates/`, by their names below it, for Jinja to import.
pub(crate) type Macros = Arc<[(String, Arc<Source>)]>;

impl Job {
    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties.get(*self.positions.get(name)?)
    }

    /// Whether its spec or a template has this word. A dotted name counts whole, and so does each of its parts.
    pub fn spells(&self, word: &str) -> bool {
        let words = self.words.get_or_init(|| {
            let sources =
                self.templates.iter().map(|template| &template.source).chain(self.name.origin.source());
            let is_gap = |character: char| !character.is_alphanumeric() && !"_-.".contains(character);
            let whole: HashSet<&str> = sources.flat_map(|source| source.text.split(is_gap)).collect();
            let words = whole.into_iter().flat_map(|word| word.split('.').chain([word]));
            words.filter(|word| !word.is_empty()).map(Box::from).collect()
        });
        words.contains(word)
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
