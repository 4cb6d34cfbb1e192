//! Puts a render into the output directory, and deletes nothing there that jobsmith did not write.
//!
//! New files are written to a scratch directory first. If the output can be replaced whole, the two are then
//! exchanged in one step. That is not so with `--only`, or when the output is a mount point, the current directory,
//! or holds hidden files of the user's. Then each instance is exchanged on its own.

use std::collections::BTreeSet;
use std::fs::{self, DirBuilder, OpenOptions, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use camino::Utf8Path;
use rayon::prelude::*;
use rustix::fs::{Access, CWD, RenameFlags};
use rustix::io::Errno;

use super::layout::DIRECTORY_MODE;
use super::record::{self, Instances, Paths};
use super::survey::{IsPlanned, Survey};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::Scratch;
use crate::source::lock::Turn;

/// Rendered files hold secrets.
const PRIVATE: u32 = 0o700;

pub(super) struct Destination<'a> {
    given: &'a Utf8Path,
    /// Absolute, and past any symlink, so that the link itself stays.
    path: PathBuf,
}

/// What a render is about to write.
pub(super) struct Update<'a> {
    pub instances: &'a Instances,
    /// Whether other instances stay.
    pub is_partial: bool,
    pub is_planned: IsPlanned<'a>,
}

impl<'a> Destination<'a> {
    /// Refuses at once a directory that is plainly not an output, before any credential is generated.
    pub(super) fn new(given: &'a Utf8Path) -> Result<Self> {
        let path = given.canonicalize().or_else(|_| std::path::absolute(given));
        let path: PathBuf =
            path.map_err(|error| Diagnostic::io("write", given, &error))?.components().collect();
        let destination = Self { given, path };
        if destination.path.exists() {
            let _turn = destination.wait_for_turn()?;
            let (survey, _) =
                Survey::of_top(&destination.path).map_err(|error| destination.unreadable(&error))?;
            destination.refuse(survey.foreign.iter().find(|path| !path.contains('/')))?;
        }
        Ok(destination)
    }

    /// Has `fill` write the new instances into a scratch directory, then moves them into place.
    pub(super) fn write(&self, update: &Update, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let failed = |error: io::Error| Diagnostic::io("write", self.given, &error);
        let turn = self.wait_for_turn()?;
        let exists = turn.existing().is_some();
        let (survey, _) = Survey::of_top(&self.path).map_err(|error| self.unreadable(&error))?;
        let is_whole = !exists || (!update.is_partial && !survey.has_bystanders && self.can_be_renamed());

        let scratch = Scratch::within(if is_whole { self.parent() } else { &self.path }).map_err(failed)?;
        let staging = scratch.path().join("new");
        DirBuilder::new().mode(PRIVATE).create(&staging).map_err(failed)?;
        fill(&staging)?;

        // As late as can be, since the user does not take turns.
        let old = Survey::of(&self.path, update.is_planned).map_err(|error| self.unreadable(&error))?;
        let outgoing = self.outgoing(&old, update)?;
        if is_whole && !old.has_bystanders {
            fs::write(staging.join(record::FILE), record::text(update.instances)).map_err(failed)?;
            Renames::default()
                .all_or_none(|renames| renames.exchange(&staging, &self.path))
                .map_err(failed)?;
        } else {
            self.exchange_instances(&staging, &old, &outgoing, update).map_err(failed)?;
        }
        // The scratch directory would remove the old instances too, but on one core.
        outgoing
            .par_iter()
            .with_max_len(1)
            .for_each(|instance| drop(fs::remove_dir_all(staging.join(instance))));
        Ok(())
    }

    /// The instances that the update replaces or removes. It is refused if they hold anything foreign.
    fn outgoing<'s>(&self, old: &'s Survey, update: &Update) -> Result<Vec<&'s str>> {
        let incoming: BTreeSet<&str> =
            update.instances.keys().map(|name| record::without_extension(name)).collect();
        let is_touched = |path: &str| {
            let instance = path.match_indices('/').nth(1).map_or(path, |(slash, _)| &path[..slash]);
            !update.is_partial
                || !path.contains('/')
                || incoming.contains(record::without_extension(instance))
        };
        self.refuse(old.foreign.iter().find(|path| is_touched(path)))?;
        Ok(old.instances.keys().map(String::as_str).filter(|instance| is_touched(instance)).collect())
    }

    /// Leaves the outgoing instances in `staging`. The record names the old files and the new while they are mixed, so
    /// that the next render can go on after a kill.
    fn exchange_instances(
        &self,
        staging: &Path,
        old: &Survey,
        outgoing: &[&str],
        update: &Update,
    ) -> io::Result<()> {
        let (mut mixed, mut finished) = (old.instances.clone(), old.instances.clone());
        for instance in outgoing {
            finished.remove(*instance);
        }
        for (instance, paths) in update.instances {
            let both = mixed.entry(instance.clone()).or_insert_with(|| paths.clone());
            if both != paths {
                *both = Paths::new(both.union(paths).cloned().collect());
            }
            finished.insert(instance.clone(), paths.clone());
        }
        let [mixed_record, finished_record] = [".mixed", ".finished"].map(|name| staging.join(name));
        fs::write(&mixed_record, record::text(&mixed))?;
        fs::write(&finished_record, record::text(&finished))?;
        // Only its owner can make the directory private. For anyone else, the groups inside it are.
        let is_private = fs::set_permissions(&self.path, Permissions::from_mode(PRIVATE)).is_ok();
        let group_mode = Permissions::from_mode(if is_private { DIRECTORY_MODE } else { PRIVATE });

        let groups: BTreeSet<&str> = finished.keys().map(|instance| record::group_of(instance)).collect();
        Renames::default().all_or_none(|renames| {
            renames.exchange(&mixed_record, &self.path.join(record::FILE))?;
            for group in groups.iter().filter(|group| !old.groups.contains(**group)) {
                fs::set_permissions(staging.join(group), group_mode.clone())?;
                renames.rename(&staging.join(group), &self.path.join(group))?;
            }
            for instance in update.instances.keys().filter(|name| old.groups.contains(record::group_of(name)))
            {
                renames.exchange(&staging.join(instance), &self.path.join(instance))?;
            }
            let dropped =
                old.groups.iter().filter(|group| !update.is_partial && !groups.contains(group.as_str()));
            for group in dropped {
                renames.rename(&self.path.join(group), &staging.join(group))?;
            }
            for instance in outgoing.iter().filter(|name| groups.contains(record::group_of(name))) {
                if !update.instances.contains_key(*instance) {
                    renames.rename(&self.path.join(instance), &staging.join(instance))?;
                }
            }
            renames.exchange(&finished_record, &self.path.join(record::FILE))
        })
    }

    /// Whether a rename can replace the directory, and would strand no shell in it.
    fn can_be_renamed(&self) -> bool {
        let device = |path: &Path| fs::metadata(path).map(|found| found.dev()).ok();
        // `.` can never be renamed. Linux first says whether two places are on one mount, even of one device.
        let is_mount_point = rustix::fs::rename(self.path.join("."), self.parent().join("."))
            == Err(Errno::XDEV)
            || device(&self.path) != device(self.parent());
        let is_own =
            fs::metadata(&self.path).is_ok_and(|found| found.uid() == rustix::process::geteuid().as_raw());
        let is_current = std::env::current_dir().is_ok_and(|current| current == self.path);
        is_own
            && !is_mount_point
            && !is_current
            && rustix::fs::access(self.parent(), Access::WRITE_OK).is_ok()
    }

    fn wait_for_turn(&self) -> Result<Turn> {
        Turn::wait_for(&self.path, OpenOptions::new().read(true)).map_err(|error| self.unreadable(&error))
    }

    fn parent(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    fn refuse(&self, foreign: Option<&String>) -> Result<()> {
        let Some(path) = foreign else { return Ok(()) };
        let message = format!("{} holds {path}, which jobsmith did not write", self.given);
        let help = "a render replaces what is there: move that away, or choose another --out";
        Err(Diagnostic::new(Rule::File, message).help(help))
    }

    fn unreadable(&self, error: &io::Error) -> Diagnostic {
        Diagnostic::io("replace", self.given, error)
    }
}

/// The renames of one change so far, so that they can be taken back.
#[derive(Default)]
struct Renames(Vec<(PathBuf, PathBuf, RenameFlags)>);

impl Renames {
    fn all_or_none(mut self, change: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<()> {
        change(&mut self).inspect_err(|_| {
            for (from, to, flags) in self.0.iter().rev() {
                let _ = rustix::fs::renameat_with(CWD, to, CWD, from, *flags);
            }
        })
    }

    fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        Ok(self.record(from, to, RenameFlags::empty())?)
    }

    /// Moves `new` to `place`. What was there, if anything, is left in the scratch directory.
    fn exchange(&mut self, new: &Path, place: &Path) -> io::Result<()> {
        if fs::symlink_metadata(place).is_err() {
            return self.rename(new, place);
        }
        match self.record(new, place, RenameFlags::EXCHANGE) {
            // Network file systems and the volumes of some container runtimes cannot exchange.
            Err(Errno::INVAL | Errno::NOTSUP) if new.is_file() => fs::rename(new, place),
            Err(Errno::INVAL | Errno::NOTSUP) => {
                self.rename(place, &new.with_added_extension("old"))?;
                self.rename(new, place)
            }
            exchanged => Ok(exchanged?),
        }
    }

    fn record(&mut self, from: &Path, to: &Path, flags: RenameFlags) -> rustix::io::Result<()> {
        rustix::fs::renameat_with(CWD, from, CWD, to, flags)?;
        self.0.push((from.to_owned(), to.to_owned(), flags));
        Ok(())
    }
}
