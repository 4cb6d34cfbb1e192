//! The spellings of a path that reports and baselines use.

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};

/// The same path without `.`, and without each `..` that only undoes the directory before it.
pub(crate) fn simplified(path: &Utf8Path) -> Utf8PathBuf {
    let mut simple = Utf8PathBuf::new();
    for part in path.components() {
        match part {
            Utf8Component::CurDir => {}
            // After a symlink, `..` leads to the parent of its target.
            Utf8Component::ParentDir if simple.file_name().is_some() && !simple.is_symlink() => {
                simple.pop();
            }
            part => simple.push(part),
        }
    }
    if simple == "" && path != "" { ".".into() } else { simple }
}

pub(crate) fn absolute(path: &Utf8Path) -> Utf8PathBuf {
    simplified(&camino::absolute_utf8(Utf8Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned()))
}

/// `path` as it is reached from `directory`.
pub(crate) fn relative(path: &Utf8Path, directory: &Utf8Path) -> Utf8PathBuf {
    let (path, directory) = (absolute(path), absolute(directory));
    let shared = path.components().zip(directory.components()).take_while(|(a, b)| a == b).count();
    let up = directory.components().skip(shared).map(|_| Utf8Component::ParentDir);
    simplified(
        &[Utf8Component::CurDir]
            .into_iter()
            .chain(up)
            .chain(path.components().skip(shared))
            .collect::<Utf8PathBuf>(),
    )
}

/// The top of the git work tree that the current directory is in, or else that directory.
pub(crate) fn repository_top() -> Utf8PathBuf {
    let here = absolute(".".into());
    here.ancestors().find(|above| above.join(".git").exists()).unwrap_or(&here).to_owned()
}
