//! What a director refuses, though a deployment can be rendered in spite of it.
//!
//! Reading the typed manifest reports what stops rendering. The modules here go over the same filled YAML for
//! the rest of the director's checks, one kind of document each.

mod cloud_config;
mod groups;
pub(crate) mod job_spec;
mod keys;
mod manifest;
mod networks;
mod runtime_config;
mod update;
mod variables;

use foldhash::HashSet;

use crate::diagnostic::Findings;
use crate::workspace::deployment::Deployment;

pub(super) fn check(deployment: &Deployment, findings: &Findings) {
    let filled = &deployment.documents.filled;
    manifest::check(&filled.manifest, findings);
    cloud_config::check(&filled.cloud, findings);
    runtime_config::check(deployment, findings);
    variables::check(&deployment.documents, findings);
    let mut checked = HashSet::default();
    for (_, job) in deployment.plan.jobs() {
        if checked.insert(&job.spec.name.origin) {
            job_spec::check(&job.spec, findings);
        }
    }
}
