//! A [`Release`] that has been opened: a source directory, a tarball, or a directory that `fetch` wrote.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::{Arc, OnceLock};

use camino::Utf8Path;

use super::cache::FETCHED_MARK;
use super::contents::Contents;
use super::digest::Digest;
use super::job::{Job, Macros};
use super::manifest::{ReleaseManifest, manifest_paths};
use super::names::check_directory_name;
use super::{archive, spec};
use crate::diagnostic::{Diagnostic, Findings, Result, Rule, Staged};
use crate::source::{Files, Name, Role, Source};
use crate::yaml::{self, Node};

#[derive(Clone)]
pub(crate) struct Release {
    /// `None` for a directory that does not say.
    name: Option<String>,
    /// `None` for a source directory, whose files may be of any version.
    pub version: Option<String>,
    form: Form,
    contents: Contents,
    /// Each is read when it is first wanted.
    jobs: BTreeMap<String, OnceLock<Option<Arc<Job>>>>,
    /// The version that the deployment asks for, which picks a source directory's manifest.
    pinned_version: Option<String>,
    manifest: OnceLock<Option<Arc<ReleaseManifest>>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    SourceDirectory,
    Tarball,
    Fetched,
}

impl Release {
    pub(crate) fn open(files: &Files, path: &Utf8Path) -> Result<Self> {
        if !files.is_directory(path) {
            let (unpacked, manifest) = files.derive(path.as_str(), |files| archive::read(files, path))?;
            return Self::built(Form::Tarball, Contents::memory(files, path, unpacked), manifest);
        }
        let contents = Contents::directory(files, path)?;
        if files.is_file(&path.join(FETCHED_MARK))
            && let Some(manifest) = read_manifest(&contents, "release.MF")?
        {
            return Self::built(Form::Fetched, contents, manifest);
        }
        if !files.is_directory(&path.join("jobs")) {
            return Err(Diagnostic::io("read the release", path, &"it has no `jobs` directory"));
        }
        let config = contents.text("config/final.yml", Role::Spec)?;
        let config = config.as_ref().map(yaml::parse).transpose()?.unwrap_or_default();
        let name = config.get("name").or(config.get("final_name")).and_then(Node::text);
        Self::new(Form::SourceDirectory, name.map(str::to_owned), contents)
    }

    fn built(form: Form, contents: Contents, manifest: Arc<ReleaseManifest>) -> Result<Self> {
        let release = Self::new(form, manifest.name.clone(), contents)?;
        Ok(Self { version: manifest.version.clone(), manifest: Some(manifest).into(), ..release })
    }

    fn new(form: Form, name: Option<String>, contents: Contents) -> Result<Self> {
        let mut jobs = BTreeMap::new();
        for (name, is_directory) in contents.list("jobs")? {
            let links_to_directory = || contents.files.is_directory(&contents.path.join("jobs").join(&name));
            if !name.starts_with('.') && (is_directory || links_to_directory()) {
                jobs.insert(name, OnceLock::new());
            }
        }
        Ok(Self {
            name,
            version: None,
            form,
            contents,
            jobs,
            pinned_version: None,
            manifest: OnceLock::new(),
        })
    }

    /// The same release under the name that the user gave it.
    pub(super) fn renamed(self, name: Option<&String>) -> Self {
        Self { name: name.cloned().or(self.name), ..self }
    }

    pub(super) fn pinned_at(self, version: Option<&Name>) -> Self {
        Self { pinned_version: version.map(|version| version.value.clone()), ..self }
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub(crate) fn path(&self) -> &Utf8Path {
        &self.contents.path
    }

    /// Its path, if it is a tarball.
    pub(crate) fn tarball(&self) -> Option<&Utf8Path> {
        (self.form == Form::Tarball).then(|| self.path())
    }

    /// Whether `fetch` wrote it.
    pub(crate) fn is_fetched(&self) -> bool {
        self.form == Form::Fetched
    }

    /// A directory that does not name itself goes by its own name, with or without the usual suffix.
    pub(super) fn goes_by(&self, wanted: &str) -> bool {
        if let Some(name) = &self.name {
            return name == wanted;
        }
        let real = self.contents.files.real_path(self.path()).unwrap_or_default();
        let suffix = real.file_name().and_then(|own| own.strip_prefix(wanted));
        matches!(suffix, Some("" | "-release" | "-boshrelease"))
    }

    pub(crate) fn job_names(&self) -> impl Iterator<Item = &str> {
        self.jobs.keys().map(String::as_str)
    }

    /// Returns `None`, and reports why, if the job does not exist or cannot be read.
    pub(crate) fn job(&self, name: &Name, findings: &Findings) -> Option<Arc<Job>> {
        findings.ok(check_directory_name("a job", name))?;
        let Some(slot) = self.jobs.get(name.as_str()) else {
            let message =
                format!("the release `{}` has no job `{name}`", self.name().unwrap_or(self.path().as_str()));
            findings.push(
                Diagnostic::new(Rule::UnknownJob, message).at(&name.origin).suggest(name, self.job_names()),
            );
            return None;
        };
        let read = || self.contents.derive(&format!("the job {name}"), |contents| read_job(contents, name));
        slot.get_or_init(|| read().report(findings)).clone()
    }

    /// Every file below a job's `templates/`, whether or not its spec lists it.
    pub(crate) fn template_files(&self, job: &str) -> Vec<String> {
        self.contents.files_below(&format!("jobs/{job}/templates")).unwrap_or_default()
    }

    /// Its `release.MF`. A source directory has one only if it records the version that the deployment asks for.
    pub(crate) fn manifest(&self) -> Option<&ReleaseManifest> {
        let recorded = || {
            let (name, version) = (self.name.as_ref()?, self.pinned_version.as_ref()?);
            let mut paths =
                ["releases", "dev_releases"].into_iter().flat_map(|top| manifest_paths(top, name, version));
            paths.find_map(|path| read_manifest(&self.contents, &path).ok()?)
        };
        self.manifest.get_or_init(recorded).as_deref()
    }

    /// The names of its packages, or `None` if a source directory has no `packages`.
    pub(crate) fn package_names(&self) -> Option<BTreeSet<String>> {
        if self.form != Form::SourceDirectory {
            return Some(self.manifest()?.packages.keys().cloned().collect());
        }
        let names = self.contents.list("packages").ok()?;
        (!names.is_empty()).then(|| names.into_keys().collect())
    }

    /// Whether a tarball has the digest that a `sha1:` gives. Returns `None` if it is no tarball, or that is no digest.
    pub(crate) fn check_digest(&self, written: &str) -> Option<Result<bool>> {
        let (path, expected) = (self.tarball()?, Digest::parse(written)?);
        let algorithm = expected.algorithm;
        let actual: Result<Digest> = self.contents.files.derive(format!("{algorithm:?} {path}"), |files| {
            let mut hasher = algorithm.hasher();
            let mut tarball = io::BufReader::with_capacity(1 << 18, files.open(path)?);
            io::copy(&mut tarball, &mut hasher).map_err(|error| Diagnostic::io("read", path, &error))?;
            Ok(hasher.finish())
        });
        Some(actual.map(|actual| actual == expected))
    }
}

/// Returns `None` if there is no such file.
fn read_manifest(contents: &Contents, path: &str) -> Result<Option<Arc<ReleaseManifest>>> {
    contents.derive(path, |contents| {
        let parse = |bytes: Arc<[u8]>| ReleaseManifest::parse(&contents.name(path), &bytes).map(Arc::new);
        contents.bytes(path)?.map(parse).transpose()
    })
}

/// The errors of a job that cannot be used leave it unread.
fn read_job(contents: &Contents, name: &str) -> Staged<Option<Arc<Job>>> {
    let mut read = Staged::run(|findings| {
        let macros = || contents.derive("the macros", read_macros).report(findings);
        spec::read(contents, name, &macros, findings).map(Arc::new)
    });
    if read.value.is_none() {
        read.diagnostics = read.diagnostics.into_iter().map(Diagnostic::unread).collect();
    }
    read
}

fn read_macros(contents: &Contents) -> Staged<Macros> {
    Staged::run(|findings| {
        let read = |name: String| -> Option<(String, Arc<Source>)> {
            let source = findings.ok(contents.text(&format!("templates/{name}"), Role::Template))??;
            Some((name, source))
        };
        findings
            .ok(contents.files_below("templates"))
            .unwrap_or_default()
            .into_iter()
            .filter_map(read)
            .collect()
    })
}
