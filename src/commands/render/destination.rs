//! The output directory: replaced in one step, and only if all that it holds is jobsmith's.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use camino::Utf8Path;
use indexmap::IndexSet;
use rayon::prelude::*;
use rustix::fs::{CWD, RenameFlags};

use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Scratch;

/// Lists the groups that a render wrote.
const MARKER: &str = ".jobsmith";
const HEADER: &str = "# `jobsmith render` replaces this directory whole. It wrote these instance groups:\n";

pub(crate) struct Destination<'a> {
    given: &'a Utf8Path,
    /// Absolute, and past any symlink, so that the link itself stays.
    path: PathBuf,
}

impl<'a> Destination<'a> {
    pub(crate) fn new(given: &'a Utf8Path) -> Result<Self> {
        let path = given.canonicalize().or_else(|_| std::path::absolute(given));
        let path = path.map_err(|error| Diagnostic::io("write", given, &error))?.components().collect();
        let destination = Self { given, path };
        destination.check()?;
        Ok(destination)
    }

    /// Has `fill` write the new contents beside the old, then swaps the two.
    pub(crate) fn replace(
        &self,
        groups: &IndexSet<&str>,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<()> {
        let failed = |error: io::Error| Diagnostic::io("write", self.given, &error);
        let parent = self.path.parent().unwrap_or(&self.path);
        let scratch = fs::create_dir_all(parent).and_then(|()| Scratch::within(parent)).map_err(failed)?;
        let staging = scratch.path().join("out");
        DirBuilder::new().mode(0o700).create(&staging).map_err(failed)?;
        fill(&staging)?;
        let marker: String =
            [HEADER.to_owned()].into_iter().chain(groups.iter().map(|group| format!("{group}\n"))).collect();
        fs::write(staging.join(MARKER), marker).map_err(failed)?;

        // Two renders take turns from the check to the swap.
        let turn = File::open(parent).and_then(|turn| turn.lock().map(|()| turn)).map_err(failed)?;
        let old = self.check()?;
        match self.path.exists() {
            true => rustix::fs::renameat_with(CWD, &staging, CWD, &self.path, RenameFlags::EXCHANGE)
                .map_err(Into::into),
            false => fs::rename(&staging, &self.path),
        }
        .map_err(|error| {
            failed(error)
                .help("the output is swapped into place, so it must be below a mount point, on a local disk")
        })?;
        drop(turn);
        // The scratch directory would remove these too, but on one core.
        old.par_iter().with_max_len(1).for_each(|instance| drop(fs::remove_dir_all(staging.join(instance))));
        Ok(())
    }

    /// The instances that are there now, unless there is anything else.
    fn check(&self) -> Result<Vec<PathBuf>> {
        let foreign = |path: &Path| {
            let message = format!("{} holds {}, which jobsmith did not write", self.given, path.display());
            Diagnostic::new(Rule::File, message)
                .help("a render replaces the whole directory: move that away, or choose another --out")
        };
        let list = |below: &Path| {
            let names = fs::read_dir(self.path.join(below))
                .and_then(|entries| entries.map(|entry| Ok(below.join(entry?.file_name()))).collect());
            let names: Vec<PathBuf> = match names {
                Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
                names => names.map_err(|error| {
                    Diagnostic::io("replace", self.given.as_std_path().join(below).display(), &error)
                })?,
            };
            // The Finder leaves one wherever it looks.
            Ok::<_, Diagnostic>(names.into_iter().filter(|name| !name.ends_with(".DS_Store")))
        };
        let marker = fs::read_to_string(self.path.join(MARKER)).unwrap_or_default();
        let groups: IndexSet<&Path> = marker.lines().map(Path::new).collect();
        let mut instances = Vec::new();
        for group in list(Path::new(""))?.filter(|name| marker.is_empty() || name != Path::new(MARKER)) {
            if !groups.contains(group.as_path()) {
                return Err(foreign(&group));
            }
            for instance in list(&group)? {
                let name = instance.file_name().unwrap_or_default().to_string_lossy();
                let archive = name.strip_suffix(".tgz");
                if archive.unwrap_or(&name).parse::<usize>().is_err() {
                    return Err(foreign(&instance));
                }
                // An instance that has been run in place has its data beside `jobs`.
                if archive.is_none()
                    && let Some(other) = list(&instance)?.find(|entry| !entry.ends_with("jobs"))
                {
                    return Err(foreign(&other));
                }
                instances.push(instance);
            }
        }
        Ok(instances)
    }
}
