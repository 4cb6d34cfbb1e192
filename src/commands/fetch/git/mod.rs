//! Takes a release's jobs from its git repository.
//!
//! `releases/NAME/NAME-VERSION.yml` is the release's `release.MF`, and gives each job's fingerprint. A [`Search`]
//! looks for that file, and then for commits whose jobs have those fingerprints. It starts with the version's
//! tag and the default branch, and fetches more history only while something is missing.

mod fingerprint;
mod repository;
mod tree;

use std::collections::{BTreeMap, BTreeSet};

use self::repository::Repository;
use self::tree::{Blobs, File, Tree};
use super::network::Network;
use crate::bosh::release::{JobFiles, ReleaseManifest, Url, confined, manifest_paths, version};
use crate::diagnostic::{Diagnostic, Result, Rule, list};
use crate::source::{Role, Source};
use crate::yaml::{self, Node};

/// git's own number for a history without end.
const WHOLE_HISTORY: u32 = i32::MAX as u32;
const DEPTHS: [u32; 3] = [1, 50, WHOLE_HISTORY];

/// The jobs of the release `name` at the version that `asked` names, which may be `latest`.
pub(super) fn jobs(url: &Url, name: &str, asked: &str, network: &Network) -> Result<JobFiles> {
    let repository = Repository::new(url, network)?;
    let version = if version::is_exact(asked) {
        asked.to_owned()
    } else {
        highest_version(&repository, url, name, asked)?
    };
    let names = ["v", "", &format!("{name}-v"), &format!("{name}-")]
        .map(|prefix| format!("refs/tags/{prefix}{version}"));
    let tips = repository.remote_references(&[&["HEAD".to_owned()], &names[..]].concat())?;
    let mut refspecs: Vec<String> = tips.iter().map(|tip| format!("+{tip}:{}", local_name(tip))).collect();
    let mut search = Search {
        repository: &repository,
        blobs: Blobs::default(),
        manifest_paths: manifest_paths("releases", name, &version).to_vec(),
        found: None,
        unproven: BTreeMap::new(),
        tried: BTreeSet::new(),
    };
    for depth in DEPTHS {
        if depth == WHOLE_HISTORY {
            refspecs.extend(
                ["+refs/heads/*:refs/remotes/origin/*", "+refs/tags/*:refs/tags/*"].map(String::from),
            );
        } else if refspecs.is_empty() {
            continue;
        }
        repository.fetch_commits(&refspecs, depth)?;
        let tips: Vec<String> = tips.iter().filter_map(|tip| repository.commit(&local_name(tip))).collect();
        if search.look(&tips, depth)? {
            break;
        }
    }
    match search.found {
        Some(found) if search.unproven.is_empty() => Ok(found),
        Some(_) => Err(unproven(url, search.unproven.keys())),
        None => {
            Err(Diagnostic::new(Rule::Fetch, format!("{url} has never had {}", search.manifest_paths[0]))
                .help("check the name and version; only a final release is recorded in its repository"))
        }
    }
}

fn local_name(reference: &str) -> String {
    if reference == "HEAD" { "refs/default-branch".to_owned() } else { reference.to_owned() }
}

/// The highest final release on the default branch that `asked` takes.
fn highest_version(repository: &Repository, url: &Url, name: &str, asked: &str) -> Result<String> {
    repository.fetch_commits(&[format!("+HEAD:{}", local_name("HEAD"))], 1)?;
    let tree = Tree::of(repository, &local_name("HEAD"))?;
    let prefix = format!("{name}-");
    let versions = tree.paths().filter_map(|path| {
        let version = path.rsplit('/').next()?.strip_prefix(&prefix)?.strip_suffix(".yml")?;
        manifest_paths("releases", name, version).iter().any(|known| known == path).then_some(version)
    });
    let highest =
        versions.filter(|found| version::satisfies(found, asked)).max_by_key(|found| version::order(found));
    highest
        .map(str::to_owned)
        .ok_or_else(|| Diagnostic::new(Rule::Fetch, format!("{url} has no such final release")))
}

fn unproven<'a>(url: &Url, jobs: impl Iterator<Item = &'a String>) -> Diagnostic {
    let message = format!("{url} does not have the released files of {}", list(jobs));
    Diagnostic::new(Rule::ReleaseFingerprint, message)
        .note("the release may have been built with uncommitted changes, or keep these jobs in a submodule")
        .help("fetch it with `--from tarball`")
}

struct Search<'a> {
    repository: &'a Repository<'a>,
    blobs: Blobs,
    /// Where the release's manifest may be.
    manifest_paths: Vec<String>,
    /// The manifest once it is found, and the jobs that are proven so far.
    found: Option<JobFiles>,
    /// The fingerprints of the other jobs, by name.
    unproven: BTreeMap<String, String>,
    /// The commits whose jobs have been looked at.
    tried: BTreeSet<String>,
}

impl Search<'_> {
    /// Looks through what has been fetched. `tips` has the default branch before the tags, since that is where
    /// bosh reads the manifest. Returns whether the search is over.
    fn look(&mut self, tips: &[String], depth: u32) -> Result<bool> {
        let changes = if depth > 1 { self.commits_that_change_the_manifest()? } else { Vec::new() };
        for commit in tips.iter().chain(&changes) {
            if self.found.is_none() {
                self.read_manifest(commit)?;
            }
        }
        let Some(found) = &self.found else { return Ok(false) };
        let built_from = found.manifest.commit.as_ref().and_then(|commit| self.repository.commit(commit));
        for commit in built_from.iter().chain(tips.iter().rev()).chain(&changes) {
            if !self.unproven.is_empty() && self.tried.insert(commit.clone()) {
                self.prove_jobs(commit)?;
            }
        }
        Ok(self.unproven.is_empty())
    }

    /// The newest comes first.
    fn commits_that_change_the_manifest(&self) -> Result<Vec<String>> {
        let mut arguments = vec!["rev-list", "--all", "--full-history", "--no-merges", "--"];
        arguments.extend(self.manifest_paths.iter().map(String::as_str));
        Ok(self.repository.local(&arguments)?.lines().map(str::to_owned).collect())
    }

    fn read_manifest(&mut self, commit: &str) -> Result<()> {
        let files = Tree::of(self.repository, commit)?.read(
            self.repository,
            &mut self.blobs,
            &self.manifest_paths,
        )?;
        if let Some((path, file)) =
            self.manifest_paths.iter().zip(files).find_map(|(path, file)| Some((path, file?)))
        {
            let manifest = ReleaseManifest::parse(path, &file.bytes)?;
            self.unproven = manifest.jobs.clone();
            self.found =
                Some(JobFiles { manifest, files: BTreeMap::from([("release.MF".into(), file.bytes)]) });
        }
        Ok(())
    }

    /// Keeps each job that has its fingerprint at this commit.
    fn prove_jobs(&mut self, commit: &str) -> Result<()> {
        let tree = Tree::of(self.repository, commit)?;
        let mut read = |paths: &[String]| tree.read(self.repository, &mut self.blobs, paths);
        let jobs: Vec<String> = self.unproven.keys().cloned().collect();
        let specs = read(&Vec::from_iter(jobs.iter().map(|job| format!("jobs/{job}/spec"))))?;
        let listed: Vec<Vec<String>> =
            specs.iter().map(|spec| spec.as_ref().map(job_paths).unwrap_or_default()).collect();
        let in_repository = jobs
            .iter()
            .zip(&listed)
            .flat_map(|(job, paths)| paths.iter().map(move |path| format!("jobs/{job}/{path}")));
        let mut contents = read(&Vec::from_iter(in_repository))?.into_iter();
        for (job, paths) in jobs.iter().zip(listed) {
            let files: Vec<(String, File)> =
                paths.into_iter().zip(&mut contents).filter_map(|(path, file)| Some((path, file?))).collect();
            if let Some(found) = &mut self.found
                && !files.is_empty()
                && fingerprint::matches(&files, &self.unproven[job])
            {
                self.unproven.remove(job);
                found
                    .files
                    .extend(files.into_iter().map(|(path, file)| (format!("jobs/{job}/{path}"), file.bytes)));
            }
        }
        Ok(())
    }
}

/// The paths below its directory that a job may be made of, in the order that [`fingerprint::matches`] takes.
fn job_paths(spec: &File) -> Vec<String> {
    let source = Source::decode("spec", Role::Spec, &spec.bytes).ok();
    let spec = source.and_then(|source| yaml::parse(&source).ok()).unwrap_or_default();
    let templates = spec.get("templates").into_iter().flat_map(Node::keys);
    let mut paths: Vec<String> = templates.filter_map(|name| template_path(&name)).collect();
    paths.extend(["monit", "properties_schema.json", "spec"].map(String::from));
    paths
}

/// bosh takes a template's name from `templates/`, which it may leave with `..`.
fn template_path(name: &str) -> Option<String> {
    match name.strip_prefix("../") {
        Some(beside) => confined(beside),
        None => confined(&format!("templates/{name}")),
    }
}
