//! The [`Version`] of a program, as far as it decides which flags there are.

use std::fmt;
use std::str::FromStr;

use super::text::stored_as_text;

/// A minor version, such as 1.34. It parses from `1.34`, `1.34.3` and `v1.34.3`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    /// The 1 of 1.34.
    pub major: u32,
    /// The 34 of 1.34.
    pub minor: u32,
}

stored_as_text!(Version);

impl Version {
    pub(crate) const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor }
    }

    /// The version in the tag of a container image, such as `registry.k8s.io/etcd:3.6.5-0`.
    pub(crate) fn of_image(image: &str) -> Option<Self> {
        let without_digest = image.split('@').next()?;
        let (_, tag) = without_digest.rsplit('/').next()?.split_once(':')?;
        tag.split('-').next()?.parse().ok()
    }
}

impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut parts = text.strip_prefix('v').unwrap_or(text).split('.').map(str::parse);
        match (parts.next(), parts.next()) {
            (Some(Ok(major)), Some(Ok(minor))) => Ok(Self { major, minor }),
            _ => Err(format!("`{text}` is not a version such as 1.34")),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}
