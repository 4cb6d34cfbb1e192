//! Finds each release that a manifest names among those that the user gave.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

use super::contents::Contents;
use super::job::Macros;
use super::{Job, archive, check_directory_name, spec, version};
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings, Result, Staged, list};
use crate::source::limits;
use crate::source::{Files, Name, Role, Source};
use crate::yaml::{self, Node};

/// Where releases come from.
#[derive(Clone, Debug, Default)]
pub struct ReleaseSources {
    /// Directories or tarballs, each with the name that it goes by if not its own. The last of a name wins.
    pub paths: Vec<(Option<String>, Utf8PathBuf)>,
    /// Directories that hold releases. `paths` win over these.
    pub directories: Vec<Utf8PathBuf>,
}

impl ReleaseSources {
    /// Splits `[NAME=]PATH`. A path that has `=` in its first part is written with `./` before it.
    pub fn named(text: &str) -> (Option<String>, Utf8PathBuf) {
        match text.split_once('=').filter(|(name, _)| !name.is_empty() && !name.contains('/')) {
            Some((name, path)) => (Some(name.to_owned()), path.into()),
            None => (None, text.into()),
        }
    }
}

pub(crate) struct Release {
    /// Nothing for a directory that does not say.
    name: Option<String>,
    /// Only a tarball has one.
    pub version: Option<String>,
    contents: Contents,
    /// Each is read when it is first wanted.
    jobs: BTreeMap<String, OnceLock<Option<Arc<Job>>>>,
}

impl Release {
    pub(crate) fn open(files: &Files, path: &Utf8Path) -> Result<Self> {
        let text = |node: Option<&Node>| node.and_then(Node::text).map(str::to_owned);
        let (contents, name, version) = if files.is_directory(path) {
            let contents = Contents::directory(files, path)?;
            let config = contents
                .text("config/final.yml", Role::Spec)?
                .as_ref()
                .map(yaml::parse)
                .transpose()?
                .unwrap_or_default();
            (contents, text(config.get("name").or(config.get("final_name"))), None)
        } else {
            let (unpacked, manifest) = files.derive(path.as_str(), |files| archive::read(files, path))?;
            let contents = Contents::memory(files, path, unpacked);
            // An unquoted 1.10 is still that version.
            let version = manifest
                .get("version")
                .map(|version| version.as_str().unwrap_or(version.origin.text()).to_owned());
            (contents, text(manifest.get("name")), version)
        };
        if files.is_directory(path) && !files.is_directory(&path.join("jobs")) {
            return Err(Diagnostic::io("read the release", path, &"it has no `jobs` directory"));
        }
        let jobs = contents
            .list("jobs")?
            .into_keys()
            .filter(|name| !name.starts_with('.'))
            .map(|name| (name, OnceLock::new()));
        Ok(Self { name, version, jobs: jobs.collect(), contents })
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub(crate) fn job_names(&self) -> impl Iterator<Item = &str> {
        self.jobs.keys().map(String::as_str)
    }

    /// Nothing, and an error, if the job does not exist or cannot be read.
    pub(crate) fn job(&self, name: &Name, findings: &Findings) -> Option<Arc<Job>> {
        findings.ok(check_directory_name("a job", name))?;
        let slot = findings.ok(self.jobs.get(name.as_str()).ok_or_else(|| {
            let message = format!(
                "the release `{}` has no job `{name}`",
                self.name().unwrap_or(self.contents.path.as_str())
            );
            Diagnostic::new(Rule::UnknownJob, message).at(&name.origin).suggest(name, self.job_names())
        }))?;
        let read = || self.contents.derive(&format!("the job {name}"), |contents| read_job(contents, name));
        slot.get_or_init(|| read().report(findings)).clone()
    }

    /// A directory that does not name itself goes by its own name, with or without the usual suffix.
    fn goes_by(&self, wanted: &str) -> bool {
        let real = || self.contents.files.real_path(&self.contents.path).ok();
        self.name.as_ref().map_or_else(
            || {
                real()
                    .as_deref()
                    .and_then(Utf8Path::file_name)
                    .and_then(|own| own.strip_prefix(wanted))
                    .is_some_and(|rest| ["", "-release", "-boshrelease"].contains(&rest))
            },
            |name| name == wanted,
        )
    }
}

/// The releases of one run, by the names that manifests use.
#[derive(Default)]
pub(crate) struct Releases(BTreeMap<String, Arc<Release>>);

impl Releases {
    /// Picks a release for each of the `wanted` names and versions. One that is not found is left out.
    pub(crate) fn open(
        files: &Files,
        sources: &ReleaseSources,
        wanted: &[(&Name, Option<&Name>)],
        findings: &Findings,
    ) -> Self {
        let given = sources.paths.par_iter().filter_map(|(name, path)| {
            let release = findings.ok(Release::open(files, path).map_err(Diagnostic::unread))?;
            Some(Arc::new(Release { name: name.clone().or(release.name), ..release }))
        });
        let given: Vec<Arc<Release>> = given.collect();
        let found = OnceLock::new();
        let mut releases = BTreeMap::new();
        for &(name, version) in wanted {
            if releases.contains_key(name.as_str()) {
                continue;
            }
            let nameless_and_alone = || match given.as_slice() {
                [only] if only.name.is_none() && wanted.iter().all(|(other, _)| ***other == **name) => {
                    Some(only)
                }
                _ => None,
            };
            let chosen = given
                .iter()
                .rfind(|release| release.goes_by(name))
                .or_else(nameless_and_alone)
                .or_else(|| {
                    let found: &Vec<_> = found.get_or_init(|| scan(files, &sources.directories, findings));
                    findings.ok(choose(found, name, version))?
                });
            if let Some((release, asked)) = chosen.zip(version)
                && let Some(actual) =
                    release.version.as_ref().filter(|actual| !version::satisfies(actual, asked))
            {
                let path = &release.contents.path;
                let message =
                    format!("the release `{name}` should be version {asked}, but {path} is {actual}");
                findings.push(Diagnostic::new(Rule::ReleaseVersion, message).at(&asked.origin));
            }
            releases.extend(chosen.map(|release| (name.value.clone(), release.clone())));
        }
        Self(releases)
    }

    /// The name and version of each tarball.
    pub(crate) fn versions(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter_map(|(name, release)| Some((name.as_str(), release.version.as_deref()?)))
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Release> {
        self.0.get(name).map(Arc::as_ref)
    }
}

/// The errors of a job that cannot be used leave it unread.
fn read_job(contents: &Contents, name: &str) -> Staged<Option<Arc<Job>>> {
    let mut read = Staged::run(|findings| {
        let all = |contents: &Contents| {
            Staged::run(|findings| Macros::from(macros_below(contents, "templates", findings)))
        };
        let macros = || contents.derive("the macros", all).report(findings);
        spec::read(contents, name, &macros, findings).map(Arc::new)
    });
    if read.value.is_none() {
        read.diagnostics = read.diagnostics.into_iter().map(Diagnostic::unread).collect();
    }
    read
}

fn macros_below(contents: &Contents, directory: &str, findings: &Findings) -> Vec<(String, Arc<Source>)> {
    let mut macros = Vec::new();
    for (name, is_directory) in findings.ok(contents.list(directory)).unwrap_or_default() {
        let path = format!("{directory}/{name}");
        if name.starts_with('.') {
            continue;
        } else if is_directory && path.matches('/').count() < limits::DEPTH {
            macros.extend(macros_below(contents, &path, findings));
        } else if let Some(source) = findings.ok(contents.text(&path, Role::Template)).flatten() {
            macros.push((path["templates/".len()..].to_owned(), source));
        }
    }
    macros
}

fn scan(files: &Files, directories: &[Utf8PathBuf], findings: &Findings) -> Vec<Arc<Release>> {
    let mut paths = Vec::new();
    for directory in directories {
        let entries = findings.ok(files.list(directory)).unwrap_or_default();
        paths.extend(entries.iter().map(|entry| directory.join(&entry.name)));
    }
    paths.retain(|path| {
        files.is_directory(&path.join("jobs"))
            || [".tgz", ".tar.gz", ".tar"].iter().any(|suffix| path.as_str().ends_with(suffix))
    });
    paths.sort();
    // Such a directory often holds stemcells too, so a file that is not a release is no error.
    let open = |path: &Utf8PathBuf| {
        findings.ok(Release::open(files, path).map_err(|mut error| {
            error.message += "; it is left out";
            error.into_warning()
        }))
    };
    paths.par_iter().filter_map(open).map(Arc::new).collect()
}

fn choose<'a>(
    found: &'a [Arc<Release>],
    name: &Name,
    version: Option<&Name>,
) -> Result<Option<&'a Arc<Release>>> {
    let named: Vec<_> = found.iter().filter(|release| release.goes_by(name)).collect();
    let fitting = named.iter().filter_map(|release| {
        let actual = release.version.as_deref()?;
        version::satisfies(actual, version?).then(|| (version::order(actual), release))
    });
    let exact = fitting.max_by(|(a, _), (b, _)| a.cmp(b)).map(|(_, release)| release);
    match (exact, named.as_slice()) {
        (Some(&release), _) | (None, &[release]) => Ok(Some(release)),
        (None, []) => Ok(None),
        (None, _) => Err(Diagnostic::new(
            Rule::Release,
            format!("several releases are called `{name}`, and none has the manifest's version"),
        )
        .at(&name.origin)
        .note(list(named.iter().map(|release| release.contents.path.as_str())))
        .help(format!("choose one with --release {name}=PATH"))),
    }
}
