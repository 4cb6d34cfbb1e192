//! Whether the releases fit the stemcells that they are put on, and the manifest's digests.

use foldhash::HashMap;

use super::nodes::{items, text};
use super::packages;
use crate::bosh::manifest::Stemcell;
use crate::bosh::release::{Digest, Location, Release, Url};
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject};
use crate::workspace::deployment::Deployment;
use crate::yaml::Node;

/// The checks of a director, which hold for each instance group.
pub(super) fn check_groups(deployment: &Deployment, findings: &Findings) {
    let mut entries = HashMap::default();
    for entry in entries_of(deployment) {
        entries.entry(text(entry, "name").unwrap_or("")).or_insert(entry);
    }
    for (written, group) in deployment.manifest.groups.iter().zip(&deployment.plan.groups) {
        packages::check_collisions(deployment, group, findings);
        let Some(stemcell) = deployment.manifest.stemcell_of(written) else { continue };
        for job in &group.listed {
            let name = job.entry.release.as_str();
            let Some(entry) = entries.get(name) else { continue };
            let placed = Placed { name, entry, release: deployment.releases.get(name), stemcell };
            if !items(entry, "exported_from").is_empty() {
                placed.check_exported_from(findings);
            } else if job.spec.as_ref().map_or(!job.from_addon, |spec| !spec.packages.is_empty()) {
                placed.check_compiled(findings);
            }
        }
    }
}

/// The entries of `releases` in the manifest, and then in the runtime configs.
fn entries_of(deployment: &Deployment) -> impl Iterator<Item = &Node> {
    let filled = &deployment.documents.filled;
    [&filled.manifest].into_iter().chain(&filled.runtime).flat_map(|document| items(document, "releases"))
}

/// A release with a job on some stemcell.
struct Placed<'a> {
    name: &'a str,
    /// Its entry under `releases`.
    entry: &'a Node,
    release: Option<&'a Release>,
    stemcell: &'a Stemcell,
}

/// The stemcell that packages were compiled on.
#[derive(Clone, Copy, PartialEq)]
struct Build<'a> {
    os: &'a str,
    version: &'a str,
}

impl<'a> Build<'a> {
    fn read(node: &'a Node) -> Option<Self> {
        Some(Self { os: text(node, "os")?, version: text(node, "version")? })
    }

    /// A director takes compiled packages for any stemcell of the same OS and major version.
    fn runs_on(self, stemcell: &Stemcell) -> bool {
        let major = |version: &str| version.split('.').next().and_then(|major| major.parse::<u64>().ok());
        let wanted = stemcell.version.as_ref().and_then(|version| major(version));
        stemcell.has_os(self.os) && (wanted.is_none() || wanted == major(self.version))
    }
}

impl Placed<'_> {
    /// What the given release was compiled on. `None` for a release with sources, or one that was not given.
    fn build(&self) -> Option<Build<'_>> {
        let packages = &self.release?.manifest()?.packages;
        let (os, version) =
            packages.values().find_map(|package| package.stemcell.as_ref()?.split_once('/'))?;
        Some(Build { os, version })
    }

    /// A finding at the stemcell, which is the line that usually changed.
    fn mismatch(&self, rule: Rule, build: Build, message: String) -> Diagnostic {
        let stemcell = self.stemcell;
        let differing = match stemcell.has_os(build.os) {
            true => stemcell.version.as_ref(),
            false => stemcell.os.as_ref().or(stemcell.name.as_ref()),
        };
        Diagnostic::new(rule, message)
            .at(&differing.unwrap_or(&stemcell.alias).origin)
            .about(Subject::Name(self.name.to_owned()))
            .note_at("the release", &self.entry.origin)
    }

    fn check_compiled(&self, findings: &Findings) {
        let declared = self.entry.get("stemcell").and_then(Build::read);
        let Some(build) = self.build().or(declared).filter(|build| !build.runs_on(self.stemcell)) else {
            return;
        };
        let message = format!(
            "the release `{}` is compiled for {}/{}, and cannot be put on the stemcell `{}`",
            self.name, build.os, build.version, self.stemcell.alias
        );
        let error = self.mismatch(Rule::CompiledStemcell, build, message);
        let error = error.help("use the release's sources, or a build for this stemcell");
        // With only the manifest's word for it, the director may well have the sources too.
        findings.push(if self.build().is_some() { error } else { error.into_warning() });
    }

    fn check_exported_from(&self, findings: &Findings) {
        let listed = items(self.entry, "exported_from");
        let builds: Vec<Build> = listed.iter().filter_map(Build::read).collect();
        let Some(&first) = builds.first() else { return };
        let usable: Vec<&Build> = builds.iter().filter(|build| build.runs_on(self.stemcell)).collect();
        if usable.is_empty() {
            let message = format!(
                "the release `{}` is pinned to packages from {}/{}, which do not run on the stemcell `{}`",
                self.name, first.os, first.version, self.stemcell.alias
            );
            let error = self.mismatch(Rule::ExportedFrom, first, message);
            findings
                .push(error.help("add this stemcell to the release's `exported_from`, or remove that key"));
        } else if let Some(actual) = self.build().filter(|actual| !builds.contains(actual)) {
            let message = format!(
                "the release `{}` was compiled on {}/{}, which its `exported_from` does not list",
                self.name, actual.os, actual.version
            );
            findings.push(Diagnostic::new(Rule::ExportedFrom, message).at(&listed[0].origin));
        }
    }
}

pub(super) fn check_digests(deployment: &Deployment, findings: &Findings) {
    for entry in entries_of(deployment) {
        let (Some(name), Some(url), Some(digest)) =
            (text(entry, "name"), text(entry, "url"), entry.get("sha1"))
        else {
            continue;
        };
        let Some(written) = digest.text().filter(|written| !written.is_empty()) else { continue };
        let error = |problem: &str| {
            Diagnostic::new(Rule::ReleaseDigest, format!("the `sha1` of the release `{name}` {problem}"))
                .at(&digest.origin)
        };
        match Url::new(url).location() {
            Location::Http if !Digest::parse(written).is_some_and(|digest| digest.is_well_formed()) => {
                let help = "write the 40 hex digits of a SHA-1, or `sha256:` and 64";
                // A director that already has the release never reads it.
                findings.push(error("is not a digest").help(help).into_warning());
            }
            // Any other tarball of this version may rightly differ, as a compiled one does.
            Location::Local(path) => {
                let Some(release) = deployment.releases.get(name) else { continue };
                if let Some(tarball) =
                    release.tarball().filter(|tarball| tarball.file_name() == path.file_name())
                    && release.check_digest(written).and_then(|matches| findings.ok(matches)) == Some(false)
                {
                    findings.push(error(&format!("is not the digest of {tarball}")));
                }
            }
            _ => {}
        }
    }
}
