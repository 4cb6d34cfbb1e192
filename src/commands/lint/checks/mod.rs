//! The rules that `lint` adds to what loading and rendering report.

mod blame;
mod documents;
mod passed_flags;
pub(crate) mod properties;
mod scalars;
mod shell;
mod variables;

pub(crate) use blame::operator as blame_operator;

use crate::diagnostic::Findings;
use crate::workspace::deployment::Deployment;
use crate::workspace::render::RenderedJob;

/// The checks that need no rendered file. Ruby is starting meanwhile.
pub(crate) fn before_render(deployment: &Deployment, findings: &Findings) {
    properties::check(deployment, findings);
    scalars::check(deployment, findings);
    variables::check(deployment, findings);
}

pub(crate) fn after_render(
    _deployment: &Deployment,
    _run: &crate::workspace::Run,
    jobs: &[RenderedJob],
    findings: &Findings,
) {
    documents::check(jobs, findings);
    passed_flags::check(jobs, findings);
}
