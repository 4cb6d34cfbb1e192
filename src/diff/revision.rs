//! Input files as they were at a git revision. Neither the work tree nor the index is touched.

use std::collections::BTreeSet;
use std::process::Command;

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};

use crate::deployment::Inputs;
use crate::diagnostic::{Diagnostic, Result};
use crate::files;
use crate::scratch::Scratch;
use crate::settings::Settings;
use crate::source::{Origin, Role, Source};

const SYMLINK: &str = "120000";
const SUBMODULE: &str = "160000";
/// All that is read of a release directory, unless a symlink leads further.
const RELEASE_PARTS: [&str; 3] = ["config", "jobs", "templates"];

/// A commit of the git repository that holds the deployment.
pub struct Revision {
    name: String,
    commit: String,
    /// The top of the work tree.
    top: Utf8PathBuf,
    /// Files from the commit go here, laid out as below `top`.
    copy: Utf8PathBuf,
    scratch: Scratch,
}

impl Revision {
    /// Finds `name` in the repository of the current directory, or else in that of `manifest`.
    pub fn open(name: &str, manifest: &Utf8Path) -> Result<Self> {
        let top = |directory: &Utf8Path| output(git(directory).args(["rev-parse", "--show-toplevel"]));
        let beside = Utf8Path::new(".").join(manifest).with_file_name("");
        let top = Utf8PathBuf::from(top(".".into()).or_else(|_| top(&beside))?.trim_end_matches('\n'));
        let commit = output(git(&top).args([
            "rev-parse",
            "--verify",
            "--end-of-options",
            &format!("{name}^{{commit}}"),
        ]));
        let commit = commit.map_err(|_| {
            let help = "in CI, fetch it first: a shallow clone has no other commits";
            Diagnostic::error("file", format!("the git repository has no revision `{name}`")).help(help)
        })?;
        let scratch = Scratch::within(std::env::temp_dir())
            .map_err(|error| Diagnostic::io("make", "a temporary directory", &error))?;
        let copy = Utf8PathBuf::from(scratch.path().to_string_lossy().into_owned()).join("tree");
        Ok(Self { name: name.to_owned(), commit: commit.trim().to_owned(), top, copy, scratch })
    }

    /// The settings file at `path` as it was; nothing if it was not there.
    pub fn settings(&self, path: &Utf8Path) -> Result<Option<Settings>> {
        self.check_out(self.inside(path).into_iter().collect())?;
        let read = |copy: Utf8PathBuf| Settings::parse(&files::read(&copy, Role::Other)?, path);
        self.copy_of(path).map(read).transpose().map_err(|error| self.relabel(error))
    }

    /// Points `inputs` at the revision's files. What git does not keep, such as a vars store, stays as it is now.
    pub(super) fn relocate(&self, inputs: &mut Inputs, notes: &mut Vec<String>) -> Result<()> {
        let releases = inputs.releases.paths.iter().filter_map(|(_, path)| self.inside(path));
        let releases = releases.flat_map(|path| match self.top.join(&path).is_dir() {
            true => RELEASE_PARTS.map(|part| path.join(part)).to_vec(),
            false => vec![path],
        });
        let mut wanted: BTreeSet<_> = releases.collect();
        wanted.extend(paths(inputs).filter_map(|path| self.inside(path)));
        self.check_out(wanted)?;

        if self.copy_of(&inputs.manifest).is_none() {
            return Err(Diagnostic::error(
                "file",
                format!("{} is not in the revision `{}`", inputs.manifest, self.name),
            ));
        }
        let mut is_old = |path: &Utf8PathBuf| {
            let is_new = self.copy_of(path).is_none() && self.is_for_git(path);
            notes.extend(
                is_new.then(|| format!("{path} is not in `{}`, so all that it does is a change", self.name)),
            );
            !is_new
        };
        inputs.ops_files.retain(&mut is_old);
        inputs.runtime_configs.retain(&mut is_old);
        inputs.patches.take_if(|path| !is_old(path));
        let mut move_back = |path: &mut Utf8PathBuf| match self.copy_of(path) {
            Some(copy) => *path = copy,
            None if self.is_for_git(path) => {
                notes.push(format!("{path} is not in `{}`, so it is read as it is now", self.name))
            }
            None => {}
        };
        paths(inputs).for_each(&mut move_back);
        inputs.releases.paths.iter_mut().for_each(|(_, path)| move_back(path));
        Ok(())
    }

    /// Names the files of a diagnostic `REV:path`, as git does, since their copies will be gone.
    pub(super) fn relabel(&self, mut found: Diagnostic) -> Diagnostic {
        let rename = |text: &str| text.replace(&format!("{}/", self.copy), &format!("{}:", self.name));
        let moved = |origin: &Origin| {
            origin
                .source()
                .map(|source| Source::new(rename(&source.name), source.role, &source.text).at(origin.bytes()))
                .unwrap_or_default()
        };
        (found.message, found.origin) = (rename(&found.message), moved(&found.origin));
        found.notes = found.notes.iter().map(|(note, origin)| (rename(note), moved(origin))).collect();
        found
    }

    /// The path from the top of the work tree, if it is below that.
    fn inside(&self, path: &Utf8Path) -> Option<Utf8PathBuf> {
        let within = |path: Utf8PathBuf| Some(normalized(&path).strip_prefix(&self.top).ok()?.to_owned());
        within(camino::absolute_utf8(path).ok()?).or_else(|| within(path.canonicalize_utf8().ok()?))
    }

    fn copy_of(&self, path: &Utf8Path) -> Option<Utf8PathBuf> {
        Some(self.copy.join(self.inside(path)?)).filter(|copy| copy.exists())
    }

    fn is_for_git(&self, path: &Utf8Path) -> bool {
        let is_ignored =
            |path: &Utf8Path| output(git(&self.top).args(["check-ignore", "--", path.as_str()])).is_ok();
        self.inside(path).is_some_and(|path| !is_ignored(&path))
    }

    fn check_out(&self, wanted: BTreeSet<Utf8PathBuf>) -> Result<()> {
        self.check_out_below("".into(), &self.commit, wanted)
    }

    /// Copies what is `wanted` of the repository at `below`, with what its symlinks and submodules lead to.
    fn check_out_below(
        &self,
        below: &Utf8Path,
        commit: &str,
        mut wanted: BTreeSet<Utf8PathBuf>,
    ) -> Result<()> {
        let (repository, copy) = (self.top.join(below), self.copy.join(below));
        let with_index = || {
            let mut git = git(&repository);
            git.env("GIT_INDEX_FILE", self.scratch.path().join("index")).args([
                "-c",
                "core.sparseCheckout=false",
                "-c",
                "core.splitIndex=false",
            ]);
            git
        };
        output(with_index().args(["read-tree", commit]))?;
        let listing = output(with_index().args(["ls-files", "--stage", "-z"]))?;
        let entries = listing.split('\0').filter_map(|entry| {
            let (facts, path) = entry.split_once('\t')?;
            let mut facts = facts.split(' ');
            Some((facts.next()?, facts.next()?, Utf8Path::new(path)))
        });
        let (mut rest, mut submodules): (Vec<_>, _) = (entries.collect(), Vec::new());
        loop {
            let is_wanted = |(mode, _, path): &mut (&str, &str, &Utf8Path)| {
                path.ancestors().any(|above| wanted.contains(above))
                    || ([SYMLINK, SUBMODULE].contains(mode)
                        && wanted.iter().any(|wanted| wanted.starts_with(&path)))
            };
            let batch: Vec<_> = rest.extract_if(.., is_wanted).collect();
            if batch.is_empty() {
                break;
            }
            for chunk in batch.chunks(500) {
                let paths = chunk.iter().map(|(.., path)| path.as_str());
                output(
                    with_index()
                        .args(["checkout-index", "--force", &format!("--prefix={copy}/"), "--"])
                        .args(paths),
                )?;
            }
            let links = batch.iter().filter(|(mode, ..)| *mode == SYMLINK);
            wanted.extend(links.filter_map(|(.., link)| {
                Some(normalized(&link.with_file_name(copy.join(link).read_link_utf8().ok()?)))
            }));
            submodules.extend(
                batch.into_iter().filter(|(mode, _, path)| {
                    *mode == SUBMODULE && repository.join(path).join(".git").exists()
                }),
            );
        }
        for (_, commit, path) in submodules {
            let whole = path.ancestors().any(|above| wanted.contains(above)).then(Utf8PathBuf::new);
            let parts = wanted.iter().filter_map(|wanted| Some(wanted.strip_prefix(path).ok()?.to_owned()));
            let done = self.check_out_below(&below.join(path), commit, parts.chain(whole).collect());
            done.map_err(|error| error.help(format!("fetch the commit {commit} in the submodule {path}")))?;
        }
        Ok(())
    }
}

/// Every path of the inputs but those of single releases.
fn paths(inputs: &mut Inputs) -> impl Iterator<Item = &mut Utf8PathBuf> {
    let Inputs {
        manifest,
        ops_files,
        variables,
        releases,
        cloud_configs,
        runtime_configs,
        linked,
        instances,
        patches,
        ..
    } = inputs;
    let lists = [
        ops_files,
        cloud_configs,
        runtime_configs,
        linked,
        instances,
        &mut variables.vars_files,
        &mut releases.directories,
    ];
    let values = variables.var_files.iter_mut().map(|(_, path)| path);
    lists.into_iter().flatten().chain(values).chain(&mut variables.store).chain(patches).chain([manifest])
}

/// Without `.` and `..`, by the text alone: the files may no longer exist.
fn normalized(path: &Utf8Path) -> Utf8PathBuf {
    path.components().fold(Utf8PathBuf::new(), |mut plain, part| {
        match part {
            Utf8Component::CurDir => {}
            Utf8Component::ParentDir if plain.file_name().is_some() => drop(plain.pop()),
            part => plain.push(part),
        }
        plain
    })
}

fn git(directory: &Utf8Path) -> Command {
    let mut git = Command::new("git");
    // A hook sets these, and they would hold for submodules too.
    git.arg("-C").arg(directory).env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    git
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(|error| Diagnostic::io("run", "git", &error))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(Diagnostic::error(
            "file",
            format!("git failed: {}", String::from_utf8_lossy(&output.stderr).trim()),
        )),
    }
}
