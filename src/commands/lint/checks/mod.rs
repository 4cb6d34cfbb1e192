//! The rules that `lint` adds to what loading and rendering report.
//!
//! [`before_render`] looks at the filled documents and the plan: what a director would refuse, and what it would
//! ignore. [`after_render`] looks at the rendered files, one job at a time and then one instance at a time.
//! [`blame_operator`] comes last, and leads each failure of a template to the operator's line.

mod blame;
mod certificates;
mod dead_references;
mod director;
mod documents;
mod host;
pub(crate) mod monit;
mod nodes;
mod packages;
mod passed_flags;
pub(crate) mod properties;
mod reads;
mod releases;
mod rendered;
mod spelling;
mod undeclared_reads;
mod values;
mod variables;

pub(crate) use blame::operator as blame_operator;
pub(crate) use director::job_spec;
use foldhash::HashSet;
use rayon::prelude::*;

use crate::bosh::manifest::Deployer;
use crate::bosh::vars::Provider;
use crate::diagnostic::{Findings, Staged};
use crate::source::Origin;
use crate::workspace::Run;
use crate::workspace::deployment::Deployment;
use crate::workspace::render::RenderedJob;

/// The checks that need no rendered file. Ruby is starting meanwhile.
pub(crate) fn before_render(deployment: &Deployment, findings: &Findings) {
    properties::check(deployment, findings);
    values::scalars::check(deployment, findings);
    variables::check(deployment, findings);
    with_known_values(deployment, findings, |findings| {
        dead_references::check_filters(deployment, findings);
        if deployment.plan.deployer != Deployer::Neither {
            values::read_differently::check_variables(deployment, findings);
            releases::check_digests(deployment, findings);
        }
        if deployment.plan.deployer == Deployer::Director {
            director::check(deployment, findings);
            releases::check_groups(deployment, findings);
            values::read_differently::check_properties(deployment, findings);
        }
    });
}

pub(crate) fn after_render(deployment: &Deployment, run: &Run, jobs: &[RenderedJob], findings: &Findings) {
    with_known_values(deployment, findings, |of_known_values| {
        jobs.par_iter().for_each(|job| {
            documents::check(job, findings);
            passed_flags::check(job, findings);
            let printed = values::structure_as_text::check(job);
            let mut misshapen = values::shapes::check(job);
            misshapen.retain(|found| printed.iter().all(|other| other.origin != found.origin));
            of_known_values.extend(misshapen);
            findings.extend(printed);
        });
        values::quoted::check(deployment, run, jobs, of_known_values);
        host::check(deployment, jobs, of_known_values);
        certificates::check(deployment, jobs, of_known_values);
        dead_references::check_aliases(deployment, jobs, of_known_values);
    });
}

/// Runs `check`, and drops what it says of a variable that has no value, or whose value only CredHub knows.
fn with_known_values(deployment: &Deployment, findings: &Findings, check: impl FnOnce(&Findings)) {
    let variables = &deployment.documents.variables;
    let uses = variables
        .uses
        .iter()
        .filter(|used| !used.found || variables.provider(&used.name) == Provider::External);
    let unknown: HashSet<&Origin> = uses.map(|used| &used.origin).collect();
    let checked = Staged::run(check).retain(|found| {
        !unknown.contains(&found.origin) && found.notes.iter().all(|(_, place)| !unknown.contains(place))
    });
    checked.report(findings);
}
