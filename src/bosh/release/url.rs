//! A release's `url`: which kind of place it names, and how it is shown without its credentials.

use std::fmt;

use camino::Utf8PathBuf;

/// A URL as the user wrote it. Displaying it leaves out the user, the password and the query's values.
#[derive(Clone)]
pub(crate) struct Url {
    text: String,
    /// What to display instead, if a secret variable is part of it.
    masked: Option<String>,
}

/// Where a URL leads, as the bosh CLI decides it.
pub(crate) enum Location {
    /// A tarball to download.
    Http,
    /// A repository, under the URL that git takes.
    Git(Url),
    /// A tarball or a directory on this machine.
    Local(Utf8PathBuf),
}

impl Url {
    pub(crate) fn new(text: &str) -> Self {
        Self { text: text.trim().to_owned(), masked: None }
    }

    /// Makes it display as `masked`, which is its text with `((name))` in place of each secret.
    pub(crate) fn mask(&mut self, masked: &str) {
        let masked = Self::new(masked).to_string();
        if masked != self.to_string() {
            self.masked = Some(masked);
        }
    }

    /// Whether displaying it leaves out anything but credentials and the query.
    pub(crate) fn is_masked(&self) -> bool {
        self.masked.is_some()
    }

    /// Whether displaying it leaves anything out.
    pub(crate) fn may_hold_credentials(&self) -> bool {
        self.to_string() != self.text
    }

    /// The whole URL, which may hold credentials.
    pub(crate) fn with_credentials(&self) -> &str {
        &self.text
    }

    pub(crate) fn location(&self) -> Location {
        let scheme = self.text.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
        if matches!(scheme.as_deref(), Some("http" | "https")) {
            Location::Http
        } else if ["git+", "git://", "git@"].iter().any(|prefix| self.text.starts_with(prefix)) {
            Location::Git(self.for_git())
        } else {
            let path = self.text.strip_prefix("file://").unwrap_or(&self.text);
            let home = || Utf8PathBuf::from_path_buf(std::env::home_dir()?).ok();
            let from_home = path.strip_prefix("~/").and_then(|rest| Some(home()?.join(rest)));
            Location::Local(from_home.unwrap_or_else(|| path.into()))
        }
    }

    /// The same URL without the `git+` that only bosh knows.
    pub(crate) fn for_git(&self) -> Self {
        Self {
            text: self.text.strip_prefix("git+").unwrap_or(&self.text).to_owned(),
            masked: self.masked.clone(),
        }
    }

    /// The repository that this URL names, or that a download from bosh.io or GitHub was built from.
    pub(crate) fn repository(&self) -> Option<Self> {
        if let Location::Git(repository) = self.location() {
            return Some(repository);
        }
        let address = self.address()?;
        let segments: Vec<&str> = address.split_once("://")?.1.trim_end_matches('/').split('/').collect();
        match segments.as_slice() {
            ["bosh.io" | "www.bosh.io", "d", host, owner, name]
            | [host @ "github.com", owner, name, "releases", "download", ..] => {
                Some(Self::new(&format!("https://{host}/{owner}/{name}")))
            }
            _ => None,
        }
    }

    /// The version that bosh.io's `?v=` asks for.
    pub(crate) fn version(&self) -> Option<String> {
        let encoded = self.query().find_map(|pair| pair.strip_prefix("v="))?;
        Some(percent_encoding::percent_decode_str(encoded).decode_utf8_lossy().into_owned())
    }

    /// What tells it from other URLs, and stays the same when credentials change.
    pub(crate) fn identity(&self) -> String {
        match self.address() {
            Some(address) => format!("{address}?v={}", self.version().unwrap_or_default()),
            None => self.text.clone(),
        }
    }

    /// The scheme, host and path. Returns `None` if it is unclear where a password ends.
    fn address(&self) -> Option<String> {
        let (scheme, rest) = match self.text.split_once("://") {
            Some((scheme, rest)) => (&self.text[..scheme.len() + "://".len()], rest),
            None if self.text.starts_with("git@") => self.text.split_at("git@".len()),
            None => ("", self.text.as_str()),
        };
        let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
        // After a colon, a later `@` may end a password that holds an unescaped `/`, `?` or `#`.
        if authority.contains(':') && rest[authority.len()..].contains('@') {
            return None;
        }
        let rest = authority.rfind('@').map_or(rest, |end_of_credentials| &rest[end_of_credentials + 1..]);
        Some(format!("{scheme}{}", rest.split(['?', '#']).next().unwrap_or_default()))
    }

    fn query(&self) -> impl Iterator<Item = &str> {
        let before_fragment = self.text.split('#').next().unwrap_or_default();
        before_fragment.split_once('?').into_iter().flat_map(|(_, query)| query.split('&'))
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(masked) = &self.masked {
            return f.write_str(masked);
        }
        let Some(address) = self.address() else { return f.write_str("its URL") };
        f.write_str(&address)?;
        match self.query().collect::<Vec<_>>().as_slice() {
            [] => Ok(()),
            [version] if version.starts_with("v=") => write!(f, "?{version}"),
            _ => f.write_str("?…"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_shown_without_its_credentials() {
        for (written, shown) in [
            ("https://bosh.io/d/github.com/a/b?v=1.10", "https://bosh.io/d/github.com/a/b?v=1.10"),
            ("https://me:secret@host:8443/a.tgz", "https://host:8443/a.tgz"),
            ("https://secret@host/a.tgz", "https://host/a.tgz"),
            ("https://me:se@cret@host/a.tgz", "https://host/a.tgz"),
            ("https://me:se/cret@host/a.tgz", "its URL"),
            ("https://me:12#34@host/a.tgz", "its URL"),
            ("https://host/a@1.tgz", "https://host/a@1.tgz"),
            ("https://host/a.tgz?v=1&signature=secret", "https://host/a.tgz?…"),
            ("https://host/a.tgz#secret", "https://host/a.tgz"),
            ("git+https://me:secret@host/a.git", "git+https://host/a.git"),
            ("git@host:a/b.git", "git@host:a/b.git"),
        ] {
            assert_eq!(Url::new(written).to_string(), shown);
        }
    }

    #[test]
    fn a_repository_is_known_from_the_urls_that_name_one() {
        for (written, repository) in [
            ("https://bosh.io/d/github.com/a/b?v=1.10", Some("https://github.com/a/b")),
            ("https://github.com/a/b/releases/download/v1/b-1.tgz", Some("https://github.com/a/b")),
            ("git+https://me:secret@host/a.git", Some("https://me:secret@host/a.git")),
            ("git@host:a/b.git", Some("git@host:a/b.git")),
            ("https://bosh.io/d/stemcells/a?v=1", None),
            ("https://host/d/github.com/a/b?v=1", None),
            ("file://a.tgz", None),
        ] {
            assert_eq!(Url::new(written).repository().as_ref().map(Url::with_credentials), repository);
        }
    }
}
