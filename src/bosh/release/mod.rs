//! Releases: job specs and their templates, from directories, tarballs and the cache.
//!
//! A [`Pin`] is what a manifest says of a release. A [`Finder`] looks for it among the user's
//! [`ReleaseSources`], at its `file://` URL and in the cache, and [`Releases`] holds what was found for one run.
//! A [`Release`] reads each [`Job`] when it is first wanted. Its [`ReleaseManifest`] is its `release.MF`.

mod archive;
mod cache;
mod contents;
mod digest;
mod finder;
mod job;
mod manifest;
mod names;
mod opened;
mod pin;
mod releases;
mod spec;
mod url;
pub(crate) mod version;

pub(crate) use archive::{JobFiles, read_tarball};
pub(crate) use cache::{FETCHED_MARK, cache_directory};
pub(crate) use contents::confined;
pub(crate) use digest::{Algorithm, Digest};
pub(crate) use finder::Finder;
pub use finder::ReleaseSources;
pub(crate) use job::{Consumed, Engine, Job, Property, Provided, Template};
pub(crate) use manifest::{ReleaseManifest, manifest_paths};
pub(crate) use names::{check_directory_name, report_duplicates};
pub(crate) use opened::Release;
pub(crate) use pin::Pin;
pub(crate) use releases::Releases;
pub(crate) use url::{Location, Url};
