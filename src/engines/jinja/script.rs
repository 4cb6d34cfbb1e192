//! The files that a job's templates can run, each as a [`Script`] under the name that the engine uses.

use std::sync::{Arc, LazyLock, OnceLock};

use foldhash::HashMap;
use minijinja::Error;

use super::quoting::{Language, Site};
use super::rewrite::Rewrite;
use super::syntax::mark_length;
use crate::bosh::release::{Job, Template};
use crate::source::{Origin, Role, Source};

/// Keeps a template that jobsmith starts apart from the same file as an import.
const TEMPLATE_PREFIX: &str = "template:";

/// The macros that run a job's `process`, which every release can import.
const PROCESS_MACROS: &str = "process.j2";

static BUILT_IN: LazyLock<Arc<Script>> = LazyLock::new(|| {
    let source = Source::new("process.j2 (built in)", Role::Other, include_str!("process.j2"));
    Arc::new(Script::new(&source, PROCESS_MACROS, PROCESS_MACROS))
});

pub(super) struct Script {
    pub source: Arc<Source>,
    pub language: Option<Language>,
    /// Made when the script is first used.
    prepared: OnceLock<Prepared>,
}

struct Prepared {
    rewrite: Rewrite,
    sites: Vec<Arc<Site>>,
}

impl Script {
    fn new(source: &Arc<Source>, name: &str, destination: &str) -> Self {
        let language = Language::of(name, destination, &source.text[mark_length(&source.text)..]);
        Self { source: source.clone(), language, prepared: OnceLock::new() }
    }

    /// The text that the engine compiles.
    pub(super) fn text(&self) -> String {
        self.prepared().rewrite.apply(&self.source.text)
    }

    pub(super) fn site(&self, number: usize) -> Option<Arc<Site>> {
        self.prepared().sites.get(number).cloned()
    }

    /// The place in the source of an error in [`Script::text`].
    pub(super) fn place(&self, error: &Error) -> Option<Origin> {
        let rewrite = &self.prepared().rewrite;
        match error.range().map(|bytes| rewrite.in_source(bytes.start)..rewrite.in_source(bytes.end)) {
            Some(bytes) if self.source.text.get(bytes.clone()).is_some_and(|text| !text.is_empty()) => {
                Some(self.source.at(bytes))
            }
            _ => Some(self.source.at_line(error.line()?)),
        }
    }

    fn prepared(&self) -> &Prepared {
        self.prepared.get_or_init(|| {
            let rewrite = Rewrite::of(&self.source.text);
            let sites = rewrite.tags.iter().map(|tag| {
                let origin = self.source.at(tag.bytes.clone());
                Arc::new(Site { origin, is_indented: tag.is_indented, is_safe: tag.is_safe })
            });
            Prepared { sites: sites.collect(), rewrite }
        })
    }
}

/// A job's scripts. An import looks in the release's `templates/`, then among the job's own, and
/// then at what is built in.
pub(super) struct Scripts(HashMap<String, Arc<Script>>);

impl Scripts {
    pub(super) fn of(job: &Job) -> Self {
        let mut scripts = HashMap::default();
        scripts.insert(PROCESS_MACROS.to_owned(), BUILT_IN.clone());
        for template in &job.templates {
            let script = Arc::new(Script::new(&template.source, &template.name, &template.destination));
            scripts.insert(Self::name_of(template), script.clone());
            scripts.insert(template.name.clone(), script);
        }
        for (name, source) in job.macros.iter() {
            scripts.insert(name.clone(), Arc::new(Script::new(source, name, name)));
        }
        Self(scripts)
    }

    /// The name under which a template is started.
    pub(super) fn name_of(template: &Template) -> String {
        format!("{TEMPLATE_PREFIX}{}", template.name)
    }

    pub(super) fn is_import(name: &str) -> bool {
        !name.starts_with(TEMPLATE_PREFIX)
    }

    pub(super) fn get(&self, name: &str) -> Option<&Script> {
        self.0.get(name).map(Arc::as_ref)
    }

    /// The names that a template can import.
    pub(super) fn importable(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str).filter(|name| Self::is_import(name))
    }
}
