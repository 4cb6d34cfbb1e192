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
}

impl<'a> PublicWords<'a> {
    pub(super) fn new(plan: Option<&'a Plan>) -> Self {
        Self { plan, jobs_of: HashMap::default() }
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

    pub(super) fn its_jobs_spell(&self, variable: &str, word: &str) -> bool {
        self.jobs_of.get(variable).into_iter().flatten().any(|job| job.spells(word))
    }

    pub(super) fn any_job_spells(&self, word: &str) -> bool {
        self.plan.into_iter().flat_map(Plan::jobs).any(|(_, job)| job.spec.spells(word))
    }
}
