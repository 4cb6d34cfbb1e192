//! `lint RELEASE`: checks a release directory or tarball with no manifest.
//!
//! Nothing is rendered. [`contents`] checks each job's spec against the release's files, and
//! [`names`] checks it against what the parsed code of its templates asks for.

mod contents;
mod names;

use std::io::Read;

use camino::Utf8Path;

use self::names::Inspected;
use crate::bosh::release::{Engine, Job, Release};
use crate::commands::lint::checks;
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::engines::jinja;
use crate::source::{Files, Name};
use crate::workspace::Run;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Whether what was given as a manifest is a release. A tarball from bosh.io has no telling name.
pub(crate) fn is_release(path: &Utf8Path, files: &Files) -> bool {
    match path.extension() {
        _ if !files.is_file(path) => files.is_directory(path),
        Some("yml" | "yaml" | "json") => false,
        Some("tar" | "tgz" | "gz") => true,
        _ => {
            let mut start = [0; 2];
            files.open(path).is_ok_and(|mut file| file.read_exact(&mut start).is_ok()) && start == GZIP_MAGIC
        }
    }
}

pub(crate) fn check(path: &Utf8Path, run: &Run, findings: &Findings) {
    let Some(release) = findings.ok(Release::open(&run.files, path).map_err(Diagnostic::unread)) else {
        return;
    };
    let packages = release.package_names();
    let mut has_ruby = true;
    run.progress.begin("Checking jobs", release.job_names().count());
    for name in release.job_names() {
        if run.is_cancelled() {
            break;
        }
        if let Some(job) = release.job(&Name { value: name.to_owned(), ..Name::default() }, findings) {
            checks::job_spec::check(&job, findings);
            contents::check(&job, &release, packages.as_ref(), findings);
            check_templates(&job, &mut has_ruby, run, findings);
        }
        run.progress.step();
    }
    run.progress.end();
}

/// Compiles the job's templates, and compares what they name with its spec.
fn check_templates(job: &Job, has_ruby: &mut bool, run: &Run, findings: &Findings) {
    let (mut inspected, mut is_complete) = (Vec::new(), true);
    for template in &job.templates {
        let names = match template.engine {
            Engine::Verbatim => continue,
            Engine::Jinja => findings.ok(jinja::inspect(job, template)),
            Engine::Erb if *has_ruby => {
                let result = run.renderer.ruby.inspect(job, template);
                *has_ruby = !result.as_ref().is_err_and(|error| error.is(Rule::Ruby));
                findings.ok(result)
            }
            Engine::Erb => None,
        };
        is_complete &= names.is_some();
        inspected.extend(names.map(|names| Inspected { source: template.source.clone(), names }));
    }
    if let Some(source) = job.process.as_ref().and_then(|process| process.origin.source()) {
        let names = findings.ok(jinja::inspect_process(job));
        is_complete &= names.is_some();
        inspected.extend(names.map(|names| Inspected { source: source.clone(), names }));
    }
    names::report_undeclared(job, &inspected, findings);
    if is_complete {
        names::report_unused(job, &inspected, findings);
    } else if *has_ruby {
        run.skip(format!(
            "did not look for unused properties and links of `{}`, since a template does not compile",
            job.name
        ));
    } else {
        run.skip("did not check ERB templates, since there is no Ruby");
    }
}
