//! A job's fingerprint, which proves that files from a repository are those that a release was built from.

use super::tree::File;
use crate::bosh::release::Algorithm;

/// Whether `bosh create-release` gave these files this fingerprint. Each path is below the job's directory.
/// The templates come first, in the spec's order, and the spec comes last.
pub(super) fn matches(files: &[(String, File)], fingerprint: &str) -> bool {
    let algorithm = if fingerprint.len() == 40 { Algorithm::Sha1 } else { Algorithm::Sha256 };
    let mut by_path: Vec<(&str, &File)> =
        files.iter().map(|(path, file)| (if path == "spec" { "job.MF" } else { path }, file)).collect();
    by_path.sort_by_key(|(path, _)| *path);
    // The first bosh CLI, in Ruby, left the files unsorted and took only the last part of each path.
    let by_name = files.iter().map(|(path, file)| (path.rsplit('/').next().unwrap_or(path), file));
    compute(by_path, algorithm) == fingerprint || compute(by_name, algorithm) == fingerprint
}

fn compute<'a>(files: impl IntoIterator<Item = (&'a str, &'a File)>, algorithm: Algorithm) -> String {
    let mut text = String::from("v2");
    for (name, file) in files {
        let mode = if file.is_executable { "100755" } else { "100644" };
        text += &format!("{name}{}{mode}", algorithm.digest(&file.bytes));
    }
    algorithm.digest(text.as_bytes()).hex
}
