//! Judges certificates by how jobs use them.
//!
//! `holdings` finds the certificates and keys in each job's properties, and pairs them. Stand-ins are real
//! certificates, so generated, stored and inline values are all read alike. `keys`, `purpose` and `trust` each check
//! one thing about them, and `pem` checks the text of values and of rendered files.

mod holdings;
mod keys;
mod pem;
mod purpose;
mod trust;

use crate::diagnostic::Findings;
use crate::workspace::deployment::Deployment;
use crate::workspace::render::RenderedJob;

pub(super) fn check(deployment: &Deployment, jobs: &[RenderedJob], findings: &Findings) {
    let holdings = holdings::of_jobs(deployment);
    for job in &holdings {
        keys::check(job, findings);
    }
    purpose::check(deployment, &holdings, findings);
    trust::check(deployment, &holdings, findings);
    pem::check(&holdings, jobs, findings);
}
