//! The directories of a rendered job, as the BOSH agent would make them.

use std::collections::BTreeSet;

use crate::workspace::render::RenderedJob;

pub(super) const DIRECTORY_MODE: u32 = 0o750;

/// The directories that a job's files are in, each after its parent.
pub(super) fn directories<'a>(job: &'a RenderedJob) -> BTreeSet<&'a str> {
    job.files(0).flat_map(|file| parents(file.path)).collect()
}

/// `a` and `a/b` of `a/b/c`.
pub(super) fn parents(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..slash])
}
