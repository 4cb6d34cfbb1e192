//! Runs the Kubernetes rules on a deployment.
//!
//! Each job that starts a catalogued program becomes an `Invocation`: a `native` job by its `process`, and any
//! other by the `k8s-args` that it has `pasted` into a launcher. A patched static `pod` is one more invocation.
//! All are then checked together, so that the relations between programs are judged too.

mod native;
mod pasted;
mod pod;
mod settings;

use std::collections::BTreeSet;

use rayon::prelude::*;

use self::native::NativeJob;
use super::Lint;
use crate::bosh::vars::{Provider, Variables, placeholder};
use crate::diagnostic::{Diagnostic, Findings, Result, Rule, Staged, list};
use crate::kubernetes::Version;
use crate::kubernetes::flags::{Catalogs, Deployed, Invocation, Overlap};
use crate::workspace::deployment::Deployment;
use crate::workspace::render::RenderedJob;

/// What one job adds to the check of the cluster.
#[derive(Default)]
struct JobResult {
    invocations: Vec<Invocation>,
    deployed: Option<Deployed>,
    /// A line that says that a catalogue of an earlier version judges it.
    caveat: Option<String>,
    /// It has flags, and no catalogue describes its program.
    is_skipped: bool,
}

/// Returns lines on what was not checked, or was checked by an earlier version's catalogue.
pub(crate) fn check(
    lint: &Lint,
    deployment: &Deployment,
    jobs: &[RenderedJob],
    findings: &Findings,
) -> Result<Vec<String>> {
    let catalogs = Catalogs::new(&deployment.documents.files, lint.catalogs.as_deref());
    let wanted = lint.kubernetes_version.as_deref().map(str::parse::<Version>).transpose();
    let wanted = wanted.map_err(|message| Diagnostic::new(Rule::Catalog, message))?;
    let results: Vec<_> =
        jobs.par_iter().map(|job| read_job(deployment, job, wanted, &catalogs, findings)).collect();

    let (mut invocations, mut deployed, mut skipped, mut lines) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (job, result) in jobs.iter().zip(results) {
        let result = result?;
        invocations.extend(result.invocations);
        deployed.extend(result.deployed);
        lines.extend(result.caveat.filter(|line| !lines.contains(line)));
        if result.is_skipped {
            skipped.push(job.name());
        }
    }
    if !skipped.is_empty() {
        lines.push(format!("skipped the flags of {}: no catalogue describes their programs", list(skipped)));
    }
    // A deployment with no Kubernetes in it need not parse the rules.
    if !deployed.is_empty() {
        catalogs.check_skew(&deployed, findings)?;
    }
    if !invocations.is_empty() {
        let checked = Staged::run(|own| catalogs.check_together(&invocations, own));
        let mut external = BTreeSet::new();
        for finding in checked.diagnostics {
            match external_variable_behind(&finding, &deployment.documents.variables) {
                Some(name) => drop(external.insert(name.to_owned())),
                None => findings.push(finding),
            }
        }
        checked.value?;
        if !external.is_empty() {
            lines.push(format!(
                "skipped the values of {} in Kubernetes settings: only CredHub has them",
                list(external)
            ));
        }
    }
    Ok(lines)
}

/// The variable in CredHub whose stand-in a finding refuses, if it does. That says nothing of the real value.
fn external_variable_behind<'a>(finding: &'a Diagnostic, variables: &Variables) -> Option<&'a str> {
    if ![Rule::ConfigValue, Rule::FlagValue, Rule::DoubtfulValue].iter().any(|rule| finding.is(*rule)) {
        return None;
    }
    let mut names = placeholder::find(finding.origin.text()).map(|used| used.root());
    names.find(|name| variables.provider(name) == Provider::External)
}

/// The flags of a native job that meet its configuration file, each with the one that the program obeys.
pub(crate) fn overlaps(deployment: &Deployment, job: &RenderedJob, catalogs: &Catalogs) -> Vec<Overlap> {
    let native = NativeJob::read(deployment, job, None, catalogs).ok().flatten();
    native.and_then(|native| catalogs.overlaps(&native.invocation).ok()).unwrap_or_default()
}

/// `wanted` is the version that the user asked to check against, in place of the job's own.
fn read_job(
    deployment: &Deployment,
    job: &RenderedJob,
    wanted: Option<Version>,
    catalogs: &Catalogs,
    findings: &Findings,
) -> Result<JobResult> {
    pod::check_structure(job, findings);
    let Some(native) = NativeJob::read(deployment, job, wanted, catalogs)? else {
        let Some(version) = wanted else { return Ok(JobResult::default()) };
        return Ok(match pasted::invocation(job.task.job, version, catalogs)? {
            Some(invocation) => JobResult {
                caveat: catalogs.coverage(&invocation)?,
                invocations: vec![invocation],
                ..JobResult::default()
            },
            None => JobResult { is_skipped: pasted::args(job.task.job).is_some(), ..JobResult::default() },
        });
    };
    let mut result = JobResult { deployed: native.deployed(), ..JobResult::default() };
    pod::check_image(job, &native, findings);
    match catalogs.coverage(&native.invocation) {
        Ok(caveat) => result.caveat = caveat,
        // A job may run a version that has no catalogue. One that was asked for must have one.
        Err(mut lacking) if lacking.unread.is_none() && (wanted.is_none() || native.has_own_versions) => {
            lacking.set_rule(Rule::NoCatalog);
            findings.push(lacking.at(&native.version_origin));
            return Ok(result);
        }
        Err(error) => return Err(error),
    }
    let in_pod = pod::invocation(job, &native, catalogs, findings)?;
    result.invocations = [native.invocation].into_iter().chain(in_pod).collect();
    Ok(result)
}
