//! Packages of two releases that have one name. All packages of an instance share `/var/vcap/packages`.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use super::nodes::{items, text};
use crate::bosh::plan::{Group, PlannedJob};
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject};
use crate::source::Role;
use crate::workspace::deployment::Deployment;
use crate::yaml::{self, Node};

/// As much as is known of what tells one package from another.
#[derive(Default)]
struct Identity {
    fingerprint: Option<String>,
    dependencies: Option<BTreeSet<String>>,
    /// The script in a source directory. It is part of the fingerprint, as are sources that are not at hand.
    packaging: Option<Arc<[u8]>>,
}

pub(super) fn check_collisions(deployment: &Deployment, group: &Group, findings: &Findings) {
    let mut first_users = HashMap::<&str, &PlannedJob>::default();
    for job in &group.jobs {
        for name in &job.spec.packages {
            let first = *first_users.entry(name).or_insert(job);
            let identity = |job: &PlannedJob| Identity::of(deployment, &job.release, name);
            if first.release == job.release || !identity(first).differs_from(&identity(job)) {
                continue;
            }
            let message = format!(
                "on `{}`, the jobs `{}` of `{}` and `{}` of `{}` need different packages called `{name}`",
                group.name, first.spec.name, first.release, job.spec.name, job.release
            );
            let error = Diagnostic::new(Rule::PackageCollision, message)
                .at(&job.origin)
                .about(Subject::Name(name.value.clone()))
                .note_at("the other job", &first.origin);
            findings.push(error.help("put them on different instance groups, or use versions that share it"));
        }
    }
}

impl Identity {
    fn of(deployment: &Deployment, release: &str, name: &str) -> Self {
        let Some(release) = deployment.releases.get(release) else { return Self::default() };
        if let Some(package) = release.manifest().and_then(|manifest| manifest.packages.get(name)) {
            return Self {
                fingerprint: Some(package.fingerprint.clone()),
                dependencies: Some(package.dependencies.iter().cloned().collect()),
                packaging: None,
            };
        }
        if name.contains('/') {
            return Self::default();
        }
        let (files, directory) = (&deployment.documents.files, release.path().join("packages").join(name));
        let load = |file: &str| yaml::load(files, &directory.join(file), Role::Spec).ok();
        let dependencies = |spec: &Node| {
            items(spec, "dependencies").iter().map(|name| name.key_text().into_owned()).collect()
        };
        match load("spec.lock") {
            // A package that is vendored from another release.
            Some(lock) => {
                Self { fingerprint: text(&lock, "fingerprint").map(str::to_owned), ..Self::default() }
            }
            None => Self {
                fingerprint: None,
                dependencies: load("spec").as_ref().map(dependencies),
                packaging: files.bytes(&directory.join("packaging")).ok(),
            },
        }
    }

    fn differs_from(&self, other: &Self) -> bool {
        fn both_differ<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> bool {
            a.is_some() && b.is_some() && a != b
        }
        both_differ(&self.fingerprint, &other.fingerprint)
            || both_differ(&self.dependencies, &other.dependencies)
            || both_differ(&self.packaging, &other.packaging)
    }
}
