//! Decides which [`Remote`] a pinned release is fetched from, and what to ask it for.

use crate::bosh::release::{Digest, Location, Pin, Url, version};
use crate::diagnostic::{Diagnostic, Result, Rule};

/// Where a release's jobs are taken from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FetchFrom {
    /// The tarball at its `url`, checked against its `sha1`.
    #[default]
    Tarball,
    /// Its git repository, checked against the fingerprints of its jobs.
    Git,
}

pub(super) enum Remote {
    Tarball(Url),
    Git(Url),
}

impl Remote {
    /// A release that has no tarball to download comes from git, whatever `from` says.
    pub(super) fn of(pin: &Pin, from: FetchFrom) -> Result<Self> {
        let refusal = |message: &str| Diagnostic::new(Rule::Fetch, message);
        let name = &pin.name;
        let name_repository =
            format!("name its repository under `release-sources` in jobsmith.yml, as `{name}: URL`");
        let location = pin.url.as_ref().map(|url| (url, url.location()));
        match (location, pin.repository.clone()) {
            _ if pin.version.as_ref().is_some_and(|version| version.as_str() == "create") => {
                Err(refusal("it is built from a directory, and its `url` names none that holds this release")
                    .help(format!("pass --release {name}=PATH")))
            }
            (Some((url, Location::Http)), _) if from == FetchFrom::Tarball => Ok(Self::Tarball(url.clone())),
            (_, Some(repository)) => Ok(Self::Git(repository)),
            (Some((url, Location::Local(_))), None) => {
                Err(refusal(&format!("{url} is no tarball or directory of this release"))
                    .help(format!("put it there, or {name_repository}")))
            }
            (Some((url, _)), None) => url.repository().map(Self::Git).ok_or_else(|| {
                refusal(&format!("{url} does not say which repository it was built from"))
                    .help(format!("{name_repository}; or fetch it with `--from tarball`"))
            }),
            (None, None) => {
                Err(refusal("it has no `url`").help(format!("give it one, or {name_repository}")))
            }
        }
    }
}

/// A digest that no file can have is refused before the download, which may be long.
pub(super) fn digest_to_check(pin: &Pin) -> Result<Option<Digest>> {
    match pin.download_digest() {
        Some(digest) if digest.is_well_formed() => Ok(Some(digest)),
        None if pin.digest.is_none() => Ok(None),
        _ => Err(Diagnostic::new(Rule::ReleaseDigest, "its `sha1` is not a digest")
            .help("write 40 hex digits for SHA-1, or `sha256:` and 64 of them")),
    }
}

/// The version to look for in the repository, which may be `latest`.
pub(super) fn version_in_git(pin: &Pin) -> Result<String> {
    let in_url = pin.url.as_ref().and_then(Url::version);
    let asked = pin.version.as_ref().map_or("latest", |version| version.as_str());
    match in_url {
        Some(in_url) if pin.takes(&in_url) => Ok(in_url),
        Some(in_url) if pin.url.as_ref().and_then(Url::repository).is_some() => {
            Err(Diagnostic::new(Rule::Fetch, format!("its `url` asks for version {in_url}"))
                .help("make `version` and `url` agree"))
        }
        _ if !version::is_exact(asked) && pin.download_digest().is_some() => {
            Err(Diagnostic::new(Rule::Fetch, "only its tarball says which version it is")
                .help("give it an exact `version`, or fetch it with `--from tarball`"))
        }
        _ => Ok(asked.to_owned()),
    }
}
