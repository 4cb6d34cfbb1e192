//! Kubernetes' version skew policy: how far the version of each [`Deployed`] program may be from the others'.

use crate::diagnostic::{Diagnostic, Findings, Rule, Subject, count};
use crate::kubernetes::catalog::{Rules, Version};
use crate::source::{Origin, Role};

/// A program of the cluster, at a version of Kubernetes.
pub(crate) struct Deployed {
    pub component: String,
    pub version: Version,
    /// Where the version is written.
    pub origin: Origin,
}

pub(super) fn check(rules: &Rules, deployed: &[Deployed], findings: &Findings) {
    for (position, program) in deployed.iter().enumerate() {
        let section = rules.programs.get(&program.component);
        let Some(skew) = section.and_then(|section| section.skew.as_ref()) else { continue };
        // Two of one kind are compared only once.
        let others = if skew.from == program.component { &deployed[..position] } else { deployed };
        for server in others.iter().filter(|other| other.component == skew.from) {
            let (limit, side) =
                if program.version > server.version { (skew.ahead, "newer") } else { (skew.behind, "older") };
            let distance = program.version.minor.abs_diff(server.version.minor);
            if program.version.major == server.version.major && distance <= limit {
                continue;
            }
            let [own, servers] = [program, server].map(|it| format!("{} {}", it.component, it.version));
            let message = match limit {
                0 => format!("{own} cannot be {side} than {servers}"),
                _ => format!(
                    "{own} can be at most {} {side} than {servers}",
                    count(limit as usize, "minor version")
                ),
            };
            // A version that the operator wrote is the one to change, rather than a spec's default.
            let is_default = program.origin.role() == Some(Role::Spec);
            let (blamed, other) = if is_default { (server, program) } else { (program, server) };
            findings.push(
                Diagnostic::new(Rule::VersionSkew, message)
                    .at(&blamed.origin)
                    .about(Subject::Name(program.component.clone()))
                    .note_at(format!("the version of {}", other.component), &other.origin)
                    .help(format!("upgrade {} first, and by one minor version at a time", skew.from)),
            );
        }
    }
}
