//! A job's fingerprint, which proves that files from a repository are those that a release was built from.

use super::tree::File;
use crate::bosh::release::Algorithm;

/// Whether `bosh create-release` gave these files this fingerprint. Each path is below the job's directory.
/// The templates come first, in the spec's order, and the spec comes last.
pub(super) fn matches(files: &[(String, File)], fingerprint: &str) -> bool {
    let algorithm = if fingerprint.len() == 40 { Algorithm::Sha1 } else { Algorithm::Sha256 };
    let hash = |parts: String| algorithm.digest(format!("v2{parts}").as_bytes()).hex;
    let part = |name: &str, file: &File, is_executable: bool| {
        format!("{name}{}{}", algorithm.digest(&file.bytes), if is_executable { "100755" } else { "100644" })
    };

    let mut by_path: Vec<(&str, &File)> =
        files.iter().map(|(path, file)| (if path == "spec" { "job.MF" } else { path }, file)).collect();
    by_path.sort_by_key(|(path, _)| *path);
    // The bosh CLI takes the mode of a symlink itself, which has every bit set.
    let current = by_path.iter().map(|(path, file)| part(path, file, file.is_executable || file.is_link));

    // Its predecessor, in Ruby, left the files unsorted and took only the last part of each path.
    let ruby = files
        .iter()
        .map(|(path, file)| part(path.rsplit('/').next().unwrap_or(path), file, file.is_executable));

    hash(current.collect()) == fingerprint || hash(ruby.collect()) == fingerprint
}
