//! Looks for the release that a [`Pin`] asks for.
//!
//! What the user gave comes first: `--release`, then `--releases-dir`. Then come the pin's own `file://` URL and the
//! cache. A tarball of another version is the last resort, and is never used without a warning.

use std::sync::{Arc, OnceLock};

use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

use super::cache::{FETCHED_MARK, cache_directory};
use super::opened::Release;
use super::pin::Pin;
use super::url::Location;
use super::version;
use crate::diagnostic::{Diagnostic, Findings, Result, Rule, list};
use crate::source::{Disk, Files};

/// Where releases come from, besides the cache and the manifest's `file://` URLs.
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
        match text.split_once('=') {
            // A file saved from bosh.io is called `NAME?v=VERSION`.
            Some((name, path)) if !name.is_empty() && !name.contains(['/', '?']) => {
                (Some(name.to_owned()), path.into())
            }
            _ => (None, text.into()),
        }
    }
}

pub(crate) struct Finder<'a> {
    files: &'a Files,
    /// The cache is no part of a git revision, wherever it is.
    disk: Files,
    sources: &'a ReleaseSources,
    manifest: &'a Utf8Path,
    findings: &'a Findings,
    /// The releases of `sources.paths`.
    given: Vec<Release>,
    /// The releases in `sources.directories`, which are opened only if one is needed.
    scanned: OnceLock<Vec<Release>>,
}

impl<'a> Finder<'a> {
    /// `manifest` is the deployment's, beside which `bosh create-env` looks for a `file://` URL.
    pub(crate) fn new(
        files: &'a Files,
        sources: &'a ReleaseSources,
        manifest: &'a Utf8Path,
        findings: &'a Findings,
    ) -> Self {
        let given = sources.paths.par_iter().filter_map(|(name, path)| {
            Some(findings.ok(Release::open(files, path).map_err(Diagnostic::unread))?.renamed(name.as_ref()))
        });
        let (disk, given) = (files.beside(Arc::new(Disk)), given.collect());
        Self { files, disk, sources, manifest, findings, given, scanned: OnceLock::new() }
    }

    /// The release to use for `pin`, which may be of another version. `all` are the pins of its deployment.
    pub(crate) fn find(&self, pin: &Pin, all: &[Pin]) -> Option<Release> {
        let found = match self.given(pin, all) {
            Some(given) => Ok(Some(given.clone())),
            None => self.search(pin),
        };
        Some(self.findings.ok(found)??.pinned_at(pin.version.as_ref()))
    }

    /// A release by its name alone, for a command that has no manifest. The cache gives its highest version
    /// that `pin` takes, from whichever source.
    pub(crate) fn find_by_name(&self, pin: &Pin) -> Option<Release> {
        let cached = || {
            let cache = cache_directory()?;
            let entries = self.disk.list(&cache).ok()?;
            let named = entries.iter().filter(|entry| entry.name.starts_with(&format!("{}-", pin.name)));
            let opened: Vec<Release> =
                named.filter_map(|entry| Release::open(&self.disk, &cache.join(&entry.name)).ok()).collect();
            best(opened.iter().filter(|release| release.goes_by(&pin.name)), pin).cloned()
        };
        let found = self.find(pin, std::slice::from_ref(pin));
        found.filter(|found| found.version.as_ref().is_none_or(|version| pin.takes(version))).or_else(cached)
    }

    /// A directory that has no name stands for the deployment's only release.
    fn given(&self, pin: &Pin, all: &[Pin]) -> Option<&Release> {
        let named = self.given.iter().rfind(|release| release.goes_by(&pin.name));
        match self.given.as_slice() {
            [only] if only.name().is_none() && all.iter().all(|other| *other.name == *pin.name) => Some(only),
            _ => named,
        }
    }

    fn search(&self, pin: &Pin) -> Result<Option<Release>> {
        let scanned = self.scanned.get_or_init(|| scan(self.files, &self.sources.directories, self.findings));
        let named = || scanned.iter().filter(|release| release.goes_by(&pin.name));
        if let Some(release) = best(named(), pin) {
            return Ok(Some(release.clone()));
        }
        // What `fetch --into` wrote for an earlier pin is of no use.
        let others: Vec<&Release> = named().filter(|release| !release.is_fetched()).collect();
        if let [only] = others.as_slice()
            && only.version.is_none()
        {
            return Ok(Some((*only).clone()));
        }
        if let Some(release) = self.at_local_url(pin)? {
            return Ok(Some(release));
        }
        if let Some(release) = self.cached(pin)? {
            return Ok(Some(release));
        }
        match others.as_slice() {
            [] => Ok(None),
            [only] => Ok(Some((*only).clone())),
            _ => Err(ambiguous(pin, &others)),
        }
    }

    /// `bosh deploy` starts a relative path from the current directory, and `bosh create-env` from the manifest's.
    fn at_local_url(&self, pin: &Pin) -> Result<Option<Release>> {
        let Some(Location::Local(path)) = pin.url.as_ref().map(|url| url.location()) else { return Ok(None) };
        let beside_manifest = self.manifest.parent().map(|directory| directory.join(&path));
        for path in [path].into_iter().chain(beside_manifest) {
            if self.files.is_file(&path) || self.files.is_directory(&path.join("jobs")) {
                let release = Release::open(self.files, &path)?;
                if release.name().is_none_or(|name| name == *pin.name) {
                    return Ok(Some(release.renamed(Some(&pin.name))));
                }
            }
        }
        Ok(None)
    }

    fn cached(&self, pin: &Pin) -> Result<Option<Release>> {
        let Some((cache, name)) = cache_directory().zip(pin.fetched_name()) else { return Ok(None) };
        let path = cache.join(name);
        if !self.disk.is_file(&path.join(FETCHED_MARK)) {
            return Ok(None);
        }
        Release::open(&self.disk, &path)
            .map(Some)
            .map_err(|error| error.help("run `jobsmith fetch` to mend the cache"))
    }
}

/// The highest version that `pin` takes. What was fetched for this very pin wins over its equals.
fn best<'r>(releases: impl Iterator<Item = &'r Release>, pin: &Pin) -> Option<&'r Release> {
    let own_name = pin.fetched_name();
    let ranked = releases.filter_map(|release| {
        let version = release.version.as_deref().filter(|version| pin.takes(version))?;
        Some(((release.path().file_name() == own_name.as_deref(), version::order(version)), release))
    });
    ranked.max_by(|(a, _), (b, _)| a.cmp(b)).map(|(_, release)| release)
}

fn ambiguous(pin: &Pin, releases: &[&Release]) -> Diagnostic {
    let name = &pin.name;
    Diagnostic::new(
        Rule::Release,
        format!("several releases are called `{name}`, and none has the manifest's version"),
    )
    .at(&name.origin)
    .note(list(releases.iter().map(|release| release.path().as_str())))
    .help(format!("run `jobsmith fetch`, or choose one with --release {name}=PATH"))
}

fn scan(files: &Files, directories: &[Utf8PathBuf], findings: &Findings) -> Vec<Release> {
    let mut paths = Vec::new();
    for directory in directories {
        let entries = findings.ok(files.list(directory)).unwrap_or_default();
        paths.extend(entries.iter().map(|entry| directory.join(&entry.name)));
    }
    paths.retain(|path| {
        let name = path.file_name().unwrap_or_default();
        files.is_directory(&path.join("jobs"))
            || files.is_file(&path.join(FETCHED_MARK))
            || [".tgz", ".tar.gz", ".tar"].iter().any(|suffix| name.ends_with(suffix))
            || name.contains("?v=")
    });
    paths.sort();
    // Such a directory often holds stemcells too, so a file that is not a release is no error.
    let open = |path: &Utf8PathBuf| {
        findings.ok(Release::open(files, path).map_err(|mut error| {
            error.message += "; it is left out";
            error.into_warning()
        }))
    };
    paths.par_iter().filter_map(open).collect()
}
