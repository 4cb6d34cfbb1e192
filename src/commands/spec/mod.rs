//! `spec`: what a job declares, or which jobs a release has. It needs no manifest.
//!
//! [`Spec`] finds the release, and [`Declarations`] is what it says.

mod declarations;

use camino::Utf8Path;

pub use self::declarations::Declarations;
use crate::bosh::release::{Finder, Pin, Release, Releases};
use crate::diagnostic::{Diagnostic, Findings, Outcome, Rule, Staged};
use crate::source::{Files, Name};
use crate::workspace::deployment::Purpose;
use crate::workspace::{Inputs, Run, Workspace};

/// Looks up a job's properties and links.
#[derive(Clone, Debug)]
pub struct Spec {
    /// `RELEASE/JOB`, or `RELEASE` for its jobs. A release is a name, a directory or a tarball.
    pub subject: String,
    /// Only the names that hold this text, in any case. With a `*` it must match the whole name.
    pub pattern: Option<String>,
}

impl Spec {
    /// `inputs` say where releases are. Their manifest may be empty; if not, its version of the release is used.
    pub fn run(&self, inputs: &Inputs) -> Outcome<Declarations> {
        let workspace = Workspace::new();
        let run = Run::new(&workspace, &());
        let declarations = Staged::run(|findings| {
            let (release, job) = split(&self.subject, &run.files);
            let release = if is_release(release.into(), &run.files) {
                findings.ok(Release::open(&run.files, release.into()))?
            } else {
                find_by_name(release, inputs, &run, findings)?
            };
            let pattern = self.pattern.as_deref();
            match job {
                Some(job) => {
                    let job = release.job(&unplaced(job), findings)?;
                    findings.ok(Declarations::of_job(&release, &job, pattern))
                }
                None => findings.ok(Declarations::of_release(&release, pattern, findings)),
            }
        });
        run.finish(declarations)
    }
}

/// The release and the job. A job's own directory, `RELEASE/jobs/JOB`, names it too, as does its spec.
fn split<'a>(subject: &'a str, files: &Files) -> (&'a str, Option<&'a str>) {
    let mut subject = subject.trim_end_matches('/');
    if files.is_file(subject.into()) {
        subject = subject.strip_suffix("/spec").unwrap_or(subject);
    }
    match subject.rsplit_once('/') {
        Some(("jobs", job)) => (".", Some(job)),
        Some((release, job)) if !is_release(subject.into(), files) => {
            (release.strip_suffix("/jobs").unwrap_or(release), Some(job))
        }
        _ => (subject, None),
    }
}

fn is_release(path: &Utf8Path, files: &Files) -> bool {
    files.is_file(path) || (path != "" && files.is_directory(&path.join("jobs")))
}

fn find_by_name(name: &str, inputs: &Inputs, run: &Run, findings: &Findings) -> Option<Release> {
    let name = unplaced(name);
    let mut pins = Vec::new();
    if inputs.manifest != "" {
        let read = run.documents(&run.files, inputs, Purpose::Inspect);
        let filled = read.retain(|found| found.unread.is_some()).report(findings)?.filled;
        for document in [&filled.manifest].into_iter().chain(&filled.runtime) {
            pins.extend(Pin::read_all(document, &inputs.release_sources));
        }
    }
    let pinned: Vec<String> = pins.iter().map(|pin| pin.name.value.clone()).collect();
    pins.retain(|pin| *pin.name == *name);
    let finder = Finder::new(&run.files, &inputs.releases, &inputs.manifest, findings);
    if !pins.is_empty() {
        let releases = Releases::find(&finder, &pins, findings);
        return findings.ok(releases.get(&name).cloned().ok_or_else(|| releases.missing(&name).into_error()));
    }
    findings.ok(finder.find_by_name(&Pin::named(&name)).ok_or_else(|| {
        Diagnostic::new(Rule::MissingRelease, format!("there is no release `{name}`"))
            .into_error()
            .help("write the path of its directory or tarball, pass --releases-dir, or run `jobsmith fetch`")
            .suggest(&name, pinned)
    }))
}

fn unplaced(name: &str) -> Name {
    Name { value: name.to_owned(), ..Name::default() }
}
