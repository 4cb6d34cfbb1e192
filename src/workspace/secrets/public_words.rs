//! The words that jobs spell out in their specs and templates, such as `postgres`. Anyone can read them there.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::bosh::plan::Plan;
use crate::bosh::release::Job;
use crate::bosh::vars::placeholder;
use crate::source::Origin;
use crate::yaml::Node;

pub(super) struct PublicWords<'a> {
    plan: Option<&'a Plan>,
    /// The jobs that each variable reaches, in their properties or through a link.
    jobs_of: HashMap<String, Vec<&'a Arc<Job>>>,
    /// The words of each job that has been asked about, by its address.
    words: HashMap<*const Job, HashSet<&'a str>>,
}

impl<'a> PublicWords<'a> {
    pub(super) fn new(plan: Option<&'a Plan>) -> Self {
        Self { plan, jobs_of: HashMap::default(), words: HashMap::default() }
    }

    /// `placeholders` are the strings that hold one, by their place.
    pub(super) fn learn_uses(&mut self, placeholders: &HashMap<Origin, Node>) {
        let mut seen = HashSet::default();
        for (_, job) in self.plan.into_iter().flat_map(Plan::jobs) {
            let linked = job.links.iter().filter_map(|(_, link)| link.data.get("properties"));
            for properties in linked.chain([&job.properties]) {
                properties.walk(&mut |node| {
                    let written = placeholders.get(&node.origin).and_then(Node::as_str).unwrap_or("");
                    for found in placeholder::find(written) {
                        if seen.insert((found.root(), Arc::as_ptr(&job.spec))) {
                            self.jobs_of.entry(found.root().to_owned()).or_default().push(&job.spec);
                        }
                    }
                });
            }
        }
    }

    pub(super) fn its_jobs_spell(&mut self, variable: &str, word: &str) -> bool {
        let jobs = self.jobs_of.get(variable).into_iter().flatten();
        spell(&mut self.words, jobs.copied(), word)
    }

    pub(super) fn any_job_spells(&mut self, word: &str) -> bool {
        spell(&mut self.words, self.plan.into_iter().flat_map(Plan::jobs).map(|(_, job)| &job.spec), word)
    }
}

fn spell<'a>(
    known: &mut HashMap<*const Job, HashSet<&'a str>>,
    mut jobs: impl Iterator<Item = &'a Arc<Job>>,
    word: &str,
) -> bool {
    jobs.any(|job| known.entry(Arc::as_ptr(job)).or_insert_with(|| words(job)).contains(word))
}

/// A dotted name counts whole, and so does each of its parts.
fn words(job: &Job) -> HashSet<&str> {
    let sources = job.templates.iter().map(|template| &template.source).chain(job.name.origin.source());
    let is_gap = |character: char| !character.is_alphanumeric() && !"_-.".contains(character);
    let whole = sources.flat_map(|source| source.text.split(is_gap));
    whole.flat_map(|word| word.split('.').chain([word])).filter(|word| !word.is_empty()).collect()
}
