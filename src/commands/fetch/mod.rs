//! `fetch` gets the job files of the releases that deployments pin. No other command uses the network.
//!
//! `needs` lists each pinned release and whether it is at hand. For the others, `download` streams a tarball or `git`
//! searches a repository, and `store` writes what they verified into the cache or a directory of the user's.

mod download;
mod git;
mod needs;
mod network;
mod remote;
mod store;

use std::sync::Mutex;
use std::thread;

use camino::Utf8PathBuf;

use self::download::Downloader;
pub use self::needs::ReleaseState;
use self::needs::{Need, Needs};
use self::network::Network;
pub use self::remote::FetchFrom;
use self::remote::{Remote, digest_to_check, version_in_git};
use crate::bosh::release::{JobFiles, Pin, Url, cache_directory};
use crate::diagnostic::{Diagnostic, Findings, Outcome, Result, Rule, Staged, Subject};
use crate::source::{Progress, lock};
use crate::workspace::{Inputs, Revision, Run, Workspace};

/// How many releases are fetched at once.
const AT_ONCE: usize = 6;

/// What to fetch, from where and to where.
#[derive(Default)]
pub struct Fetch {
    /// Where a release with an `http` or `https` URL is taken from.
    pub from: FetchFrom,
    /// Keep the releases in this directory, in place of the cache.
    pub into: Option<Utf8PathBuf>,
    /// Only say what is needed and what is there.
    pub list: bool,
    /// Also fetch for these deployments, whose files are read as they were at the revision.
    pub earlier: Option<(Revision, Vec<Inputs>)>,
}

/// A release that some deployment pins.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct PinnedRelease {
    /// Its name in the manifest.
    pub name: String,
    /// Its version in the manifest.
    pub version: Option<String>,
    /// Whether it is at hand.
    pub state: ReleaseState,
    /// The URL that it is fetched from, without credentials.
    pub source: Option<String>,
    /// Where it is, unless it is missing.
    pub path: Option<Utf8PathBuf>,
}

/// Hears how each release is getting on, from several threads. `release` is its position in the result.
pub trait FetchProgress: Progress {
    /// Work on a release begins.
    fn started(&self, _release: usize, _name: &str) {}
    /// So many bytes of its tarball have come, of the `total` that the server announced.
    fn received(&self, _release: usize, _bytes: u64, _total: Option<u64>) {}
    /// Work on it is over.
    fn ended(&self, _release: usize) {}
}

impl FetchProgress for () {}
impl FetchProgress for crate::source::Cancellation {}

impl Fetch {
    /// Fetches what the deployments need. A release that fails is an error, and does not stop the others.
    pub fn run(&self, deployments: &[Inputs], progress: &dyn FetchProgress) -> Outcome<Vec<PinnedRelease>> {
        let workspace = Workspace::new();
        let run = Run::new(&workspace, progress);
        let result = Staged::run(|findings| {
            let directory = findings.ok(self.into.clone().or_else(cache_directory).ok_or_else(no_cache))?;
            let mut needs = Needs::new(&run, directory, self.into.is_some());
            for inputs in deployments {
                needs.add(&run.files, inputs, findings);
            }
            if let Some((revision, deployments)) = &self.earlier {
                for mut inputs in deployments.iter().cloned() {
                    if let Some(files) = findings.ok(revision.files(&mut inputs, &run)) {
                        needs.add(&files, &inputs, findings);
                    }
                }
            }
            let mut needs = needs.into_list();
            if !self.list {
                self.fetch_all(&mut needs, progress, findings);
            }
            Some(needs.iter().map(|need| self.describe(need)).collect())
        });
        run.finish(result)
    }

    fn fetch_all(&self, needs: &mut [Need], progress: &dyn FetchProgress, findings: &Findings) {
        let network = Network::new(progress.cancellation());
        let downloader = Downloader::new(&network);
        let wanted: Vec<_> = needs.iter_mut().enumerate().filter(|(_, need)| need.is_wanted()).collect();
        let thread_count = wanted.len().min(AT_ONCE);
        progress.begin("Fetching releases", wanted.len());
        let queue = Mutex::new(wanted.into_iter());
        let work = || {
            for (position, need) in std::iter::from_fn(|| lock(&queue).next()) {
                progress.started(position, &need.pin.name);
                let received = |bytes, total| progress.received(position, bytes, total);
                let from_network = |remote: Remote| match remote {
                    Remote::Tarball(url) => {
                        downloader.jobs(&url, digest_to_check(&need.pin)?.as_ref(), &received)
                    }
                    Remote::Git(url) => {
                        git::jobs(&url, &need.pin.name, &version_in_git(&need.pin)?, &network)
                    }
                };
                match self.fetch_one(need, from_network) {
                    Ok(()) => need.state = ReleaseState::Fetched,
                    Err(error) => findings.push(blame(error, &need.pin)),
                }
                progress.ended(position);
                progress.step();
            }
        };
        thread::scope(|threads| {
            for _ in 0..thread_count {
                threads.spawn(work);
            }
        });
        progress.end();
    }

    fn fetch_one(&self, need: &Need, from_network: impl FnOnce(Remote) -> Result<JobFiles>) -> Result<()> {
        if let Some((path, contents)) = need.path.as_ref().zip(need.copy_at_hand()) {
            return store::write(path, &contents);
        }
        let uses_url = self.from == FetchFrom::Tarball || need.pin.repository.is_none();
        if let Some((key, variable)) = need.unset_variables.iter().find(|(key, _)| *key != "url" || uses_url)
        {
            let error = Diagnostic::new(Rule::Fetch, format!("its `{key}` needs the variable `{variable}`"));
            return Err(error.help("give it a value with --var, --vars-file or --vars-env"));
        }
        let jobs = from_network(Remote::of(&need.pin, self.from)?)?;
        check_identity(&jobs, &need.pin)?;
        store::write(
            need.path.as_ref().expect("a release that has a remote has a place"),
            &store::contents(jobs),
        )
    }

    fn describe(&self, need: &Need) -> PinnedRelease {
        let source = match Remote::of(&need.pin, self.from) {
            Ok(Remote::Tarball(url) | Remote::Git(url)) if need.state != ReleaseState::Local => {
                Some(url.to_string())
            }
            _ => None,
        };
        PinnedRelease {
            name: need.pin.name.value.clone(),
            version: need.pin.version.as_ref().map(|version| version.value.clone()),
            state: need.state,
            source,
            path: if need.state == ReleaseState::Missing { None } else { need.path.clone() },
        }
    }
}

fn no_cache() -> Diagnostic {
    Diagnostic::new(Rule::Fetch, "there is no home directory to keep a cache in")
        .help("set JOBSMITH_CACHE, or pass --into DIR")
}

/// A director would upload the other release, and then fail to find the one that the manifest pins.
fn check_identity(jobs: &JobFiles, pin: &Pin) -> Result<()> {
    let found = &jobs.manifest;
    if found.name.as_deref() == Some(&pin.name)
        && found.version.as_ref().is_some_and(|version| pin.takes(version))
    {
        return Ok(());
    }
    Err(Diagnostic::new(Rule::Fetch, format!("its `url` leads to {found}"))
        .help("make `name`, `version` and `url` agree"))
}

/// Makes an error say which release it stopped, and where that is pinned.
fn blame(mut error: Diagnostic, pin: &Pin) -> Diagnostic {
    error.message = format!("cannot fetch {pin}: {}", error.message);
    let error = error.about(Subject::Name(pin.name.value.clone()));
    // A report quotes the line that it points at, which may hold the URL too.
    if pin.url.as_ref().is_some_and(Url::may_hold_credentials) {
        error.note(format!("it is pinned at {}", pin.name.origin))
    } else {
        error.at(&pin.name.origin)
    }
}
